//! What a resume needs and a friend mustn't get: the secret, and who is at which address.

use crate::net::{Peer, Place};
use crate::{files, private};
use anyhow::{Result, anyhow, ensure};
use nuggets_core::bot::Skill;
use nuggets_core::server::{Options, Seat};
use nuggets_core::table::Plan;
use nuggets_core::{Letter, Table};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;
use std::net::IpAddr;
use std::path::{Path, PathBuf};

const VERSION: u32 = 2;

/// The fields that have a default, and a seat's version, are from version 2.
#[derive(Deserialize, Serialize)]
pub(crate) struct Secrets {
    version: u32,
    /// The checksum of the set-up, which ties this file to its recording.
    pub(super) recording: u32,
    bind: Option<IpAddr>,
    port: u16,
    secret: Option<[u8; 16]>,
    pub(super) restarts: u32,
    no_classic: bool,
    no_spectators: bool,
    timeout_seconds: u16,
    #[serde(default)]
    pub(super) map: String,
    #[serde(default)]
    bots: u8,
    #[serde(default)]
    skill: String,
    #[serde(default)]
    max_pace: u16,
    #[serde(default)]
    has_password: bool,
    #[serde(default)]
    identities: BTreeMap<char, [u8; 8]>,
    seats: Vec<SavedSeat>,
    /// As it was last saved.
    #[serde(skip)]
    file: Option<File>,
}

#[derive(Deserialize, Serialize)]
struct SavedSeat {
    number: u8,
    ticket: Option<[u8; 8]>,
    version: Option<u8>,
    address: Peer,
}

impl Secrets {
    pub(crate) fn new((bind, port): Place, options: Options, plan: Plan, map: &str) -> Self {
        let Options { secret, restarts, no_classic, no_spectators, timeout_seconds, .. } = options;
        Self {
            version: VERSION,
            recording: 0,
            bind,
            port,
            secret,
            restarts,
            no_classic,
            no_spectators,
            timeout_seconds,
            map: map.into(),
            bots: plan.bots,
            skill: plan.skill.name().into(),
            max_pace: plan.max_pace.map_or(0, Into::into),
            has_password: plan.password.is_some(),
            identities: BTreeMap::new(),
            seats: Vec::new(),
            file: None,
        }
    }

    pub(crate) fn path(recording: &Path) -> PathBuf {
        recording.with_added_extension("secrets")
    }

    pub(super) fn load(recording: &Path, identity: u32) -> Result<Self> {
        let path = Self::path(recording);
        let bytes = files::read(&path).map_err(|error| {
            anyhow!(
                "can't resume without its session secrets, so it can only be replayed ({error})"
            )
        })?;
        ensure!(
            !bytes.is_empty(),
            "the game went on after its recording stopped, so it can only be replayed"
        );
        let secrets: Self = toml::from_slice(&bytes)
            .map_err(|error| anyhow!("{} is damaged: {}", path.display(), error.message()))?;
        ensure!(secrets.version <= VERSION, "{} is from a newer release", path.display());
        ensure!(secrets.recording == identity, "{} belongs to another recording", path.display());
        Ok(Self { version: VERSION, ..secrets })
    }

    pub(super) fn save(&mut self, recording: &Path) -> io::Result<()> {
        let text = toml::to_string(self).map_err(io::Error::other)?;
        self.file = Some(private::replace(&Self::path(recording), &text, false)?);
        Ok(())
    }

    /// The file is emptied too, which works even if its folder has been renamed.
    pub(super) fn destroy(self, recording: &Path) {
        self.file.iter().for_each(|file| _ = file.set_len(0));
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

    /// The plan that the game had. Its password is never saved, so that comes from `given`.
    pub(crate) fn plan(&self, given: Plan) -> Result<Plan> {
        ensure!(
            given.password.is_some() || !self.has_password,
            "the game has a password; set NUGGETS_PASSWORD again"
        );
        let mut plan = Plan::default();
        (plan.bots, plan.skill) = (self.bots, Skill::named(&self.skill).unwrap_or(plan.skill));
        plan.max_pace = self.max_pace.try_into().ok();
        plan.password = given.password.filter(|_| self.has_password);
        Ok(plan)
    }

    pub(super) fn identities(&self) -> impl Iterator<Item = (Letter, [u8; 8])> {
        self.identities.iter().filter_map(|(letter, id)| Some((Letter::from_char(*letter)?, *id)))
    }

    pub(super) fn set_identities(&mut self, table: &Table<Peer>) {
        let known =
            table.results().filter_map(|row| Some((row.standing.letter.to_char(), row.identity?)));
        self.identities = known.collect();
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
