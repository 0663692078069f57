//! What a resume needs and a friend mustn't get: the secret, and who is at which address.

use crate::files;
use crate::net::{Peer, Place};
use anyhow::{Result, anyhow, ensure};
use nuggets_core::bot::Skill;
use nuggets_core::server::{Options, Seat};
use nuggets_core::table::Plan;
use serde::{Deserialize, Serialize};
use std::fs::{self, File};
use std::io::{self, Write};
use std::net::IpAddr;
use std::path::{Path, PathBuf};

const VERSION: u32 = 2;

#[derive(Deserialize, Serialize)]
pub(super) struct Secrets {
    version: u32,
    recording: u32,
    bind: Option<IpAddr>,
    port: u16,
    secret: Option<[u8; 16]>,
    pub(super) restarts: u32,
    no_classic: bool,
    no_spectators: bool,
    timeout_seconds: u16,
    /// From version 2, as is a seat's version.
    #[serde(default)]
    bots: u8,
    #[serde(default)]
    skill: String,
    seats: Vec<SavedSeat>,
}

#[derive(Deserialize, Serialize)]
struct SavedSeat {
    number: u8,
    ticket: Option<[u8; 8]>,
    version: Option<u8>,
    address: Peer,
}

fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

impl Secrets {
    pub(super) fn new(recording: u32, (bind, port): Place, options: Options, plan: Plan) -> Self {
        let Options { secret, restarts, no_classic, no_spectators, timeout_seconds, .. } = options;
        let seats = Vec::new();
        Self {
            version: VERSION,
            recording,
            bind,
            port,
            secret,
            restarts,
            no_classic,
            no_spectators,
            timeout_seconds,
            bots: plan.bots,
            skill: plan.skill.name().into(),
            seats,
        }
    }

    pub(super) fn path(recording: &Path) -> PathBuf {
        with_suffix(recording, ".secrets")
    }

    fn draft_path(recording: &Path) -> PathBuf {
        with_suffix(recording, ".secrets.new")
    }

    pub(super) fn load(recording: &Path, identity: u32) -> Result<Self> {
        let path = Self::path(recording);
        let bytes = files::read(&path).map_err(|error| {
            anyhow!(
                "can't resume without its session secrets, so it can only be replayed ({error})"
            )
        })?;
        let secrets: Self = toml::from_slice(&bytes)
            .map_err(|error| anyhow!("{} is damaged: {}", path.display(), error.message()))?;
        ensure!(secrets.version <= VERSION, "{} is from a newer release", path.display());
        ensure!(secrets.recording == identity, "{} belongs to another recording", path.display());
        Ok(Self { version: VERSION, ..secrets })
    }

    /// Replaces the file in one step, so that a crash leaves the old one or the new.
    pub(super) fn save(&self, recording: &Path) -> io::Result<()> {
        let draft = Self::draft_path(recording);
        let _ = fs::remove_file(&draft);
        let mut options = File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let text = toml::to_string(self).map_err(io::Error::other)?;
        let written = options.write(true).create_new(true).open(&draft)?.write_all(text.as_bytes());
        written.and_then(|()| fs::rename(&draft, Self::path(recording))).inspect_err(|_| {
            let _ = fs::remove_file(&draft);
        })
    }

    pub(super) fn remove(recording: &Path) {
        let _ = fs::remove_file(Self::path(recording));
    }

    pub(super) fn place(&self) -> Place {
        (self.bind, self.port)
    }

    pub(super) fn options(&self) -> Options {
        let mut options = Options::default();
        (options.secret, options.restarts) = (self.secret, self.restarts);
        (options.no_classic, options.no_spectators) = (self.no_classic, self.no_spectators);
        options.timeout_seconds = self.timeout_seconds;
        options
    }

    pub(super) fn plan(&self) -> Plan {
        let mut plan = Plan::default();
        (plan.bots, plan.skill) = (self.bots, Skill::named(&self.skill).unwrap_or(plan.skill));
        plan
    }

    pub(super) fn seats(&self) -> impl Iterator<Item = Seat<Peer>> {
        self.seats.iter().map(|saved| {
            let mut seat = Seat::new(saved.number, saved.address, saved.ticket);
            seat.version = saved.version.unwrap_or(seat.version);
            seat
        })
    }

    pub(super) fn set_seats(&mut self, seats: impl Iterator<Item = Seat<Peer>>) {
        let save = |Seat { number, ticket, version, address, .. }| SavedSeat {
            number,
            ticket,
            version: Some(version),
            address,
        };
        self.seats = seats.map(save).collect();
    }
}
