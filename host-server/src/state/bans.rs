//! `bans.json`: whom the owner keeps out.

use super::VERSION;
use super::results::parse;
use anyhow::{Context, Result, anyhow, ensure};
use nuggets_core::server::Address;
use nuggets_core::table::{Ban, MOST_BANS};
use nuggets_desktop::names::look_of;
use nuggets_desktop::private::{self, Draft};
use nuggets_desktop::{files, printable};
use serde::{Deserialize, Serialize};
use std::fmt;
use std::net::{IpAddr, SocketAddr};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

pub(super) const BANS: &str = "bans.json";

#[derive(Clone, Copy, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
enum Target {
    Credential([u8; 16]),
    Guests(IpAddr),
}

#[derive(Clone, Deserialize, Serialize)]
pub(crate) struct BanEntry {
    /// What they were called at the time.
    name: String,
    when: String,
    #[serde(flatten)]
    target: Target,
}

impl BanEntry {
    pub(crate) fn of_credential(name: &str, key: [u8; 16]) -> Self {
        Self::new(name, Target::Credential(key))
    }

    pub(crate) fn of_guests(name: &str, ip: IpAddr) -> Self {
        Self::new(name, Target::Guests(ip.to_canonical()))
    }

    fn new(name: &str, target: Target) -> Self {
        let when = humantime::format_rfc3339_seconds(SystemTime::now()).to_string();
        Self { name: name.into(), when, target }
    }

    pub(crate) fn ban(&self) -> Ban {
        match self.target {
            Target::Credential(key) => Ban::Credential(key),
            Target::Guests(ip) => Ban::Guests(SocketAddr::new(ip, 0).host()),
        }
    }

    /// How the owner names this ban and no other.
    fn label(&self) -> String {
        match self.target {
            Target::Credential(key) => key[..4].iter().map(|byte| format!("{byte:02x}")).collect(),
            Target::Guests(ip) => ip.to_string(),
        }
    }

    pub(crate) fn tell_lifted(entries: &[Self]) -> String {
        let lifted = Vec::from_iter(entries.iter().map(Self::to_string));
        format!("Lifted the ban on {}.", lifted.join(", and "))
    }
}

impl fmt::Display for BanEntry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.target {
            Target::Credential(_) => write!(f, "\"{}\", under any name", printable(&self.name)),
            Target::Guests(ip) => write!(f, "every guest at {ip}"),
        }
    }
}

#[derive(Deserialize, Serialize)]
struct BansFile {
    version: u32,
    bans: Vec<BanEntry>,
}

/// The default ones are kept only in memory.
#[derive(Default)]
pub(crate) struct Bans {
    folder: Option<PathBuf>,
    entries: Vec<BanEntry>,
}

impl Bans {
    pub(crate) fn load(folder: &Path) -> Result<Self> {
        let (path, mut entries) = (folder.join(BANS), Vec::new());
        if path.exists() {
            let (json, name) = (files::read(&path)?, || path.display().to_string());
            let file: BansFile = parse(&json).with_context(name)?.map_err(|error| {
                anyhow!("{} is damaged ({error}); mend it, or remove it to lift every ban", name())
            })?;
            ensure!(file.bans.len() <= MOST_BANS, "{} has over {MOST_BANS} bans", name());
            entries = file.bans;
        }
        Ok(Self { folder: Some(folder.into()), entries })
    }

    pub(crate) fn all(&self) -> impl Iterator<Item = Ban> {
        self.entries.iter().map(BanEntry::ban)
    }

    pub(crate) fn add(&mut self, new: &[BanEntry]) -> Result<()> {
        let is_kept = |old: &&BanEntry| new.iter().all(|entry| entry.ban() != old.ban());
        self.replace(self.entries.iter().filter(is_kept).chain(new).cloned().collect())
    }

    /// Lifts the ban with this label, or else all those of this name. Returns them.
    pub(crate) fn remove(&mut self, whom: &str) -> Result<Vec<BanEntry>> {
        let is_label = self.entries.iter().any(|entry| entry.label() == whom);
        let (lifted, kept): (Vec<_>, _) = self.entries.iter().cloned().partition(|entry| {
            if is_label { entry.label() == whom } else { look_of(&entry.name) == look_of(whom) }
        });
        ensure!(
            !lifted.is_empty(),
            "no ban is of \"{whom}\"; give a name or a ban that `bans` shows"
        );
        let credentials = lifted.iter().filter(|it| matches!(it.target, Target::Credential(_)));
        let labels = Vec::from_iter(credentials.map(BanEntry::label));
        ensure!(labels.len() <= 1, "\"{whom}\" is ambiguous; give {}", labels.join(" or "));
        self.replace(kept)?;
        Ok(lifted)
    }

    /// Changes nothing unless it is on the disk.
    fn replace(&mut self, bans: Vec<BanEntry>) -> Result<()> {
        let file = BansFile { version: VERSION, bans };
        if let Some(folder) = &self.folder {
            let path = folder.join(BANS);
            let write = || {
                let draft = Draft::write(&path, &serde_json::to_string(&file)?)?;
                private::give_to_owner_of(folder, &draft.file)?;
                draft.file.sync_data()?;
                draft.replace(&path)
            };
            write().map_err(|error| anyhow!("can't write {}: {error}", path.display()))?;
        }
        self.entries = file.bans;
        Ok(())
    }
}

/// The name comes last, where its width can't move a column.
impl fmt::Display for Bans {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "since                 by          ban              name")?;
        for entry in &self.entries {
            let by =
                if matches!(entry.target, Target::Guests(_)) { "address" } else { "credential" };
            let (when, name) = (printable(&entry.when), printable(&entry.name));
            writeln!(f, "{when:<20}  {by:<10}  {:<15}  {name}", entry.label())?;
        }
        Ok(())
    }
}
