//! What a resume needs and a friend mustn't get: the secret, and who is at which address.

use crate::net::{AddressRange, Peer};
use crate::settings::Settings;
use anyhow::{Result, anyhow, ensure};
use nuggets_core::bot::Skill;
use nuggets_core::server::Seat;
use nuggets_core::{Identity, Letter};
use nuggets_desktop::files;
use nuggets_desktop::private;
use nuggets_desktop::private::Draft;
use nuggets_session::{Password, Via};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;
use std::net::IpAddr;
use std::path::{Path, PathBuf};

const VERSION: u32 = 3;

/// Version 1 has none of the fields with a default.
#[derive(Deserialize, Serialize)]
pub(crate) struct Secrets {
    version: u32,
    /// The checksum of the set-up, which ties this file to its recording.
    pub(super) recording: u32,
    pub(super) secret: Option<[u8; 16]>,
    pub(super) restarts: u32,
    /// For `--resume`, which takes no flags.
    #[serde(flatten)]
    flags: Flags,
    /// Only for a recording of version 2. Later ones hold the map's name and the identities.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub(super) map: String,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    identities: BTreeMap<char, [u8; 8]>,
    seats: Vec<SavedSeat>,
    /// As it was last saved.
    #[serde(skip)]
    file: Option<File>,
}

#[derive(Deserialize, Serialize)]
struct Flags {
    bind: Option<IpAddr>,
    port: u16,
    no_classic: bool,
    no_spectators: bool,
    timeout_seconds: u16,
    #[serde(default)]
    classic_from: Vec<AddressRange>,
    #[serde(default)]
    hide_piles: bool,
    #[serde(default)]
    bots: u8,
    #[serde(default)]
    skill: String,
    #[serde(default)]
    max_pace: u16,
    #[serde(default)]
    has_password: bool,
}

#[derive(Deserialize, Serialize)]
struct SavedSeat {
    number: u8,
    ticket: Option<[u8; 8]>,
    #[serde(default)]
    idle_rounds: u8,
    #[serde(default)]
    is_kicked: bool,
    /// Of the caller, if the seat was taken through a private session.
    key: Option<[u8; 16]>,
    address: Peer,
}

impl Secrets {
    pub(crate) fn new(settings: &Settings) -> Self {
        let Settings { options, plan, .. } = settings;
        Self {
            version: VERSION,
            recording: 0,
            secret: options.secret,
            restarts: options.restarts,
            flags: Flags {
                bind: settings.bind,
                port: settings.port,
                no_classic: options.no_classic,
                no_spectators: options.no_spectators,
                timeout_seconds: options.timeout_seconds,
                classic_from: settings.classic_from.clone(),
                hide_piles: options.hide_piles,
                bots: plan.bots,
                skill: plan.skill.name().into(),
                max_pace: plan.max_pace.map_or(0, Into::into),
                has_password: plan.has_password,
            },
            map: String::new(),
            identities: BTreeMap::new(),
            seats: Vec::new(),
            file: None,
        }
    }

    /// The same game, going on under other settings.
    pub(super) fn with_settings(self, settings: &Settings) -> Self {
        let Self { recording, map, identities, seats, .. } = self;
        Self { recording, map, identities, seats, ..Self::new(settings) }
    }

    /// The settings that the game had. Its password is never saved, so that is `given`.
    pub(super) fn settings(&self, given: Option<Password>) -> Result<Settings> {
        let flags = &self.flags;
        ensure!(
            given.is_some() || !flags.has_password,
            "the game has a password; set NUGGETS_PASSWORD again"
        );
        let mut settings = Settings {
            bind: flags.bind,
            port: flags.port,
            classic_from: flags.classic_from.clone(),
            ..Settings::default()
        };
        settings.options.no_classic = flags.no_classic;
        settings.options.no_spectators = flags.no_spectators;
        settings.options.hide_piles = flags.hide_piles;
        settings.options.timeout_seconds = flags.timeout_seconds;
        settings.plan.bots = flags.bots;
        settings.plan.skill = Skill::named(&flags.skill).unwrap_or(settings.plan.skill);
        settings.plan.max_pace = flags.max_pace.try_into().ok();
        settings.plan.has_password = given.is_some();
        settings.password = given;
        Ok(settings)
    }

    pub(super) fn port(&self) -> u16 {
        self.flags.port
    }

    pub(crate) fn path(recording: &Path) -> PathBuf {
        recording.with_added_extension("secrets")
    }

    pub(super) fn load(recording: &Path, checksum: u32) -> Result<Self> {
        let path = Self::path(recording);
        let bytes = files::read(&path).map_err(|error| {
            anyhow!(
                "can't resume without its session secrets, so it can only be replayed ({error:#})"
            )
        })?;
        ensure!(
            !bytes.is_empty(),
            "the game went on after its recording stopped, so it can only be replayed"
        );
        let secrets: Self = toml::from_slice(&bytes)
            .map_err(|error| anyhow!("{} is damaged: {}", path.display(), error.message()))?;
        ensure!(secrets.version <= VERSION, "{} is from a newer release", path.display());
        ensure!(secrets.recording == checksum, "{} belongs to another recording", path.display());
        Ok(secrets)
    }

    pub(super) fn save(&mut self, recording: &Path) -> io::Result<()> {
        let path = Self::path(recording);
        let draft = Draft::write(&path, &toml::to_string(self).map_err(io::Error::other)?)?;
        // Windows can't replace a file that is open.
        self.file = None;
        self.file = Some(draft.replace(&path)?);
        Ok(())
    }

    /// Empties the file, so that nobody resumes from a recording that lacks what players have seen.
    /// That works on a full disk, and after its folder has been renamed.
    pub(super) fn revoke(&mut self, recording: &Path) {
        let file = self.file.take().or_else(|| private::options().open(Self::path(recording)).ok());
        if let Some(file) = file {
            let _ = file.set_len(0);
        }
    }

    pub(super) fn remove(mut self, recording: &Path) {
        self.revoke(recording);
        let _ = fs::remove_file(Self::path(recording));
    }

    pub(super) fn identities(&self) -> impl Iterator<Item = (Letter, Identity)> {
        self.identities.iter().filter_map(|(letter, player)| {
            Some((Letter::from_char(*letter)?, Identity::of_player(*player)))
        })
    }

    /// For when the recording holds them. A letter may then change hands.
    pub(super) fn forget_identities(&mut self) {
        self.identities.clear();
    }

    pub(super) fn seats(&self) -> impl Iterator<Item = Seat<Via<Peer>>> {
        self.seats.iter().map(|saved| {
            let address = Via::restored(saved.address, saved.key);
            let mut seat = Seat::new(saved.number, address, saved.ticket);
            seat.idle_rounds = saved.idle_rounds;
            seat.is_kicked = saved.is_kicked;
            seat
        })
    }

    pub(super) fn set_seats(&mut self, seats: impl Iterator<Item = Seat<Via<Peer>>>) {
        let save = |seat: Seat<Via<Peer>>| SavedSeat {
            number: seat.number,
            ticket: seat.ticket,
            idle_rounds: seat.idle_rounds,
            is_kicked: seat.is_kicked,
            key: seat.address.key(),
            address: seat.address.address,
        };
        self.seats = seats.map(save).collect();
    }
}
