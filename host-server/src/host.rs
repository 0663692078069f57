//! The run loop: carries datagrams between a socket and the core's table.

use crate::cli::random_bytes;
use crate::clock::Clock;
use crate::log::Log;
use crate::net::{Endpoint, Peer};
use crate::recording::{Interrupted, Recorder, free_name};
use crate::rota::Rota;
use crate::witnesses::Witnesses;
use anyhow::Result;
use nuggets_core::server::Options;
use nuggets_core::table::Plan;
use nuggets_core::{MAX_DATAGRAM, Millis, Round, Table};
use std::net::IpAddr;
use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};

/// How long a finished game waits for a send buffer that stays full.
const FLUSH_PATIENCE_MS: Millis = 10_000;
/// While the send buffer is full, timers are looked at this often.
const BLOCKED_NAP_MS: Millis = 100;
/// Timers may run this late. In a busy game a key then wakes the server first, and serves them all.
const TIMER_SLACK_MS: Millis = 12;

/// Where and how a [`Host`] serves. The default is one round, on any free port of every address.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Settings {
    /// The one address to listen on.
    pub bind: Option<IpAddr>,
    /// 0 takes any free one.
    pub port: u16,
    /// Who is let in. The host draws the secret.
    pub options: Options,
    /// The rounds and the bots.
    pub plan: Plan,
    /// Whether each round waits for [`Command::Hold`] to let it begin.
    pub starts_held: bool,
}

/// What another thread can tell a running [`Host`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Command {
    /// Stop everyone from moving, or let them.
    Hold(bool),
    /// End the round, or the interval.
    Skip,
    /// End the round, and make it the last.
    Close,
    /// Return from `run` after this long at most.
    StopWithin(Millis),
}

/// Sends [`Command`]s. Each takes effect before any datagram that is sent after it.
#[derive(Clone, Debug)]
pub struct Remote {
    commands: mpsc::Sender<Command>,
    waker: Arc<mio::Waker>,
}

impl Remote {
    /// Does nothing if the host is gone.
    pub fn send(&self, command: Command) {
        let _ = self.commands.send(command);
        let _ = self.waker.wake();
    }
}

/// A table on a socket.
pub struct Host {
    endpoint: Endpoint,
    table: Box<Table<Peer>>,
    /// `None` for a resumed game, which has no next round.
    rota: Option<Rota>,
    settings: Settings,
    witnesses: Witnesses,
    clock: Clock,
    remote: Remote,
    commands: mpsc::Receiver<Command>,
}

impl Host {
    /// Listens, and deals the first round. What goes wrong later without stopping the game, such as
    /// a full disk, comes as a line on the channel.
    ///
    /// # Errors
    /// If it can't listen, or can't record.
    pub fn new(rota: Rota, settings: Settings) -> Result<(Self, mpsc::Receiver<String>)> {
        let (log, warnings) = Log::warnings_only();
        Ok((Self::with_log(rota, settings, log)?, warnings))
    }

    pub(crate) fn with_log(rota: Rota, mut settings: Settings, log: Log) -> Result<Self> {
        if settings.plan.rounds != Some(1) {
            rota.check_that_it_lasts()?;
        }
        settings.options.secret = Some(random_bytes()?);
        let (mut table, record) = (Box::<Table<Peer>>::default(), rota.record.clone());
        table.open(settings.plan);
        let mut host = Self::listen(table, Some(rota), settings, log)?;
        host.deal(0, record)?;
        Ok(host)
    }

    /// Brings back the game that was being recorded to `path`.
    pub(crate) fn resume(path: &Path, mut log: Log) -> Result<Self> {
        let mut table = Box::<Table<Peer>>::default();
        let interrupted = Interrupted::restore(path, &mut table)?;
        interrupted.notes().for_each(|note| log.warn(note));
        let (bind, port) = interrupted.place();
        let mut host =
            Self::listen(table, None, Settings { bind, port, ..Settings::default() }, log)?;
        host.witnesses.recorder = Some(interrupted.carry_on()?);
        Ok(host)
    }

    fn listen(
        table: Box<Table<Peer>>,
        rota: Option<Rota>,
        settings: Settings,
        log: Log,
    ) -> Result<Self> {
        let endpoint = Endpoint::bind(settings.bind, settings.port)?;
        let (sender, commands) = mpsc::channel();
        let remote = Remote { commands: sender, waker: Arc::new(endpoint.waker()?) };
        let (witnesses, clock) = (Witnesses { log, recorder: None }, Clock::default());
        Ok(Self { endpoint, table, rota, settings, witnesses, clock, remote, commands })
    }

    /// The port that it listens on.
    pub fn port(&self) -> u16 {
        self.endpoint.place().1
    }

    /// For other threads.
    pub fn remote(&self) -> Remote {
        self.remote.clone()
    }

    /// The round that is being played, or was last.
    pub fn round(&self) -> &Round {
        self.table.round()
    }

    pub(crate) fn log(&mut self) -> &mut Log {
        &mut self.witnesses.log
    }

    /// Serves until the last round is over and everyone has been told. It sleeps whenever there is
    /// nothing to do.
    ///
    /// # Errors
    /// If the socket fails, or a later round can't be dealt.
    pub fn run(&mut self) -> Result<()> {
        let mut datagram = vec![0; MAX_DATAGRAM + 1];
        let (mut stuck_since, mut stop_at) = (None, None);
        loop {
            let received = self.endpoint.receive(&mut datagram);
            let now = self.clock.now();
            stop_at = self.obey(now).or(stop_at);
            if self.table.wants_round(now) {
                self.witnesses.finish(self.table.round());
                self.deal(
                    now,
                    self.rota.as_ref().and_then(|rota| rota.record.as_deref().map(free_name)),
                )?;
            }
            if let Some((len, from)) = received {
                self.witnesses.log.message(now, "from", from, &datagram[..len]);
                self.table.handle(now, from, &datagram[..len], self.witnesses.at(now));
                self.witnesses.log.objection(now, from, self.table.server().objection());
            }
            self.table.handle_timeouts(now, self.witnesses.at(now));
            let is_flushed = self.transmit(now)?;

            let is_over = self.table.round().is_over();
            stuck_since = stuck_since.or(Some(now)).filter(|_| is_over && !is_flushed);
            let is_stuck = stuck_since.is_some_and(|since| now > since + FLUSH_PATIENCE_MS);
            let is_told = is_stuck || (is_flushed && self.table.server().is_finished(now));
            let must_stop = stop_at.is_some_and(|stop_at| now >= stop_at);
            if is_told || (is_over && must_stop) {
                self.witnesses.finish(self.table.round());
            }
            if must_stop || (is_told && !self.table.has_rounds_left()) {
                return Ok(());
            }
            if received.is_none() {
                let due_at = self.table.poll_at(now).map(|at| at + TIMER_SLACK_MS);
                let wake_at = if is_flushed { due_at } else { Some(now + BLOCKED_NAP_MS) };
                self.clock
                    .nap(wake_at.into_iter().chain(stop_at).min(), |nap| self.endpoint.wait(nap))?;
            }
        }
    }

    fn deal(&mut self, now: Millis, record: Option<PathBuf>) -> Result<()> {
        let Some(rota) = &self.rota else { return Ok(()) };
        let Settings { options, plan, starts_held, .. } = self.settings;
        let game = rota.game(self.table.round_number());
        self.table.start(now, &game.setup(), options)?;
        let (place, round) = (self.endpoint.place(), self.table.round());
        let create =
            |path: PathBuf| Recorder::create(&path, now, game.seed, round, place, options, plan);
        self.witnesses.recorder = record.map(create).transpose()?;
        self.table.hold(now, starts_held, self.witnesses.at(now));
        Ok(())
    }

    /// Returns when to stop, if it is told to.
    fn obey(&mut self, now: Millis) -> Option<Millis> {
        for command in self.commands.try_iter() {
            match command {
                Command::Hold(is_held) => self.table.hold(now, is_held, self.witnesses.at(now)),
                Command::Skip => self.table.skip(now, self.witnesses.at(now)),
                Command::Close => self.table.close(now, self.witnesses.at(now)),
                Command::StopWithin(grace) => return Some(now + grace),
            }
        }
        None
    }

    /// Sends all that is due. Returns `false` if the send buffer filled first.
    fn transmit(&mut self, now: Millis) -> Result<bool> {
        let (table, log) = (&mut self.table, &mut self.witnesses.log);
        loop {
            let is_drained = self.endpoint.outbox.fill(|space| {
                let transmit = table.poll_transmit(now, space)?;
                log.message(now, "to", transmit.to, &space[..transmit.len]);
                Ok(transmit)
            })?;
            let lost = |to, error| log.note(now, format_args!("{to}: can't send: {error}"));
            let is_flushed = self.endpoint.flush(lost);
            if is_drained || !is_flushed {
                return Ok(is_flushed);
            }
        }
    }
}

impl std::fmt::Debug for Host {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Host")
            .field("port", &self.port())
            .field("table", &self.table)
            .finish_non_exhaustive()
    }
}
