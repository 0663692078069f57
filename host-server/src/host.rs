//! The run loop: carries datagrams between a socket and the core.

use crate::cli::random_bytes;
use crate::clock::Clock;
use crate::game::Game;
use crate::log::Log;
use crate::net::{Endpoint, Peer};
use crate::recording::{Interrupted, Recorder};
use anyhow::Result;
use nuggets_core::server::{Event, Options};
use nuggets_core::{MAX_DATAGRAM, Millis, Round, Server};
use std::path::Path;
use std::sync::{Arc, mpsc};

/// How long a finished game waits for a send buffer that stays full.
const FLUSH_PATIENCE_MS: Millis = 10_000;
/// While the send buffer is full, timers are looked at this often.
const BLOCKED_NAP_MS: Millis = 100;
/// Timers may run this late. In a busy game a key then wakes the server first, and serves them all.
const TIMER_SLACK_MS: Millis = 12;

/// What another thread can tell a running [`Host`].
#[derive(Clone, Copy, Debug)]
pub enum Command {
    /// Stop everyone from moving, or let them.
    Hold(bool),
    /// End the game, and send the summary.
    End,
    /// Return from `run` once everyone has the summary, or after this long at most.
    StopWithin(Millis),
}

/// Sends [`Command`]s. Each takes effect before any datagram that is sent after it.
#[derive(Clone)]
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

/// When `run` returns.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Until {
    /// When everyone has the summary.
    Finished,
    /// On [`Command::StopWithin`] only, telling latecomers that the round is over.
    Stopped,
}

/// Everything that hears the core's events.
struct Witnesses {
    log: Log,
    recorder: Option<Recorder>,
}

impl Witnesses {
    fn at(&mut self, now: Millis) -> impl FnMut(&Server<Peer>, Event<'_, Peer>) {
        move |server, event| {
            if let Some(Err(error)) = self.recorder.as_mut().map(|r| r.observe(now, server, event))
            {
                self.log.warn(format_args!("{error}; the game goes on, but is no longer recorded"));
                if let Some(recorder) = self.recorder.take() {
                    recorder.abandon();
                }
            }
            self.log.event(now, server.round(), event);
        }
    }

    fn finish(&mut self, round: &Round) {
        if let Some(Err(error)) = self.recorder.take().map(|recorder| recorder.finish(round)) {
            self.log.warn(error);
        }
    }
}

/// A server on a socket.
pub struct Host {
    endpoint: Endpoint,
    server: Box<Server<Peer>>,
    witnesses: Witnesses,
    clock: Clock,
    remote: Remote,
    commands: mpsc::Receiver<Command>,
}

impl Host {
    /// A host with no game yet.
    pub fn new(endpoint: Endpoint, log: Log) -> Result<Self> {
        let (sender, commands) = mpsc::channel();
        Ok(Self {
            remote: Remote { commands: sender, waker: Arc::new(endpoint.waker()?) },
            endpoint,
            server: Box::default(),
            witnesses: Witnesses { log, recorder: None },
            clock: Clock::default(),
            commands,
        })
    }

    /// Starts a game with a fresh secret, in place of any before it.
    pub fn start(
        &mut self,
        game: &Game,
        mut options: Options,
        record: Option<&Path>,
    ) -> Result<()> {
        self.commands.try_iter().for_each(drop);
        options.secret = Some(random_bytes()?);
        self.server.start(&game.setup(), options)?;
        let (now, place, round) = (self.clock.now(), self.endpoint.place(), self.server.round());
        let create = |path| Recorder::create(path, now, game, round, place, options);
        self.witnesses.recorder = record.map(create).transpose()?;
        Ok(())
    }

    /// Brings back the game that was being recorded to `path`.
    pub(crate) fn resume(path: &Path, mut log: Log) -> Result<Self> {
        let mut server = Box::<Server<Peer>>::default();
        let interrupted = Interrupted::restore(path, &mut server)?;
        let (address, port) = interrupted.place();
        let endpoint = Endpoint::bind(address, port)?;
        interrupted.notes().for_each(|note| log.warn(note));
        let mut host = Self { server, ..Self::new(endpoint, log)? };
        // Only the solo game holds, and its player went down with it.
        if interrupted.is_held() {
            host.remote.send(Command::Hold(false));
        }
        host.witnesses.recorder = Some(interrupted.carry_on()?);
        Ok(host)
    }

    /// The port that it listens on.
    pub fn port(&self) -> u16 {
        self.endpoint.place().1
    }

    /// For other threads.
    pub fn remote(&self) -> Remote {
        self.remote.clone()
    }

    pub(crate) fn round(&self) -> &Round {
        self.server.round()
    }

    pub(crate) fn log(&mut self) -> &mut Log {
        &mut self.witnesses.log
    }

    /// Serves the game. It sleeps whenever there is nothing to do.
    pub fn run(&mut self, until: Until) -> Result<()> {
        let mut datagram = vec![0; MAX_DATAGRAM + 1];
        let (mut over_at, mut stop_at) = (None, None);
        loop {
            let received = self.endpoint.receive(&mut datagram);
            let now = self.clock.now();
            stop_at = self.obey(now).or(stop_at);
            let must_stop = stop_at.is_some_and(|stop_at| now >= stop_at);
            if let Some((len, from)) = received {
                self.witnesses.log.message(now, "from", from, &datagram[..len]);
                self.server.handle(now, from, &datagram[..len], self.witnesses.at(now));
            }
            self.server.handle_timeouts(now, self.witnesses.at(now));
            let is_flushed = self.transmit(now);

            if self.round().is_over() {
                let is_stuck = now - *over_at.get_or_insert(now) > FLUSH_PATIENCE_MS;
                if (is_flushed && self.server.is_finished(now)) || is_stuck || must_stop {
                    self.witnesses.finish(self.server.round());
                    if until == Until::Finished || stop_at.is_some() {
                        return Ok(());
                    }
                }
            }
            if must_stop {
                return Ok(());
            }
            if received.is_none() {
                let due_at = self.server.poll_at(now).map(|at| at + TIMER_SLACK_MS);
                let wake_at = if is_flushed { due_at } else { Some(now + BLOCKED_NAP_MS) };
                self.clock
                    .nap(wake_at.into_iter().chain(stop_at).min(), |nap| self.endpoint.wait(nap))?;
            }
        }
    }

    /// Returns when to stop, if it is told to.
    fn obey(&mut self, now: Millis) -> Option<Millis> {
        for command in self.commands.try_iter() {
            match command {
                Command::Hold(is_held) => self.server.hold(now, is_held, self.witnesses.at(now)),
                Command::End => self.server.end(now, self.witnesses.at(now)),
                Command::StopWithin(grace) => return Some(now + grace),
            }
        }
        None
    }

    /// Sends all that is due. Returns `false` if the send buffer filled first.
    fn transmit(&mut self, now: Millis) -> bool {
        let (server, log) = (&mut self.server, &mut self.witnesses.log);
        loop {
            let is_drained = self.endpoint.outbox.fill(|space| {
                let transmit = server.poll_transmit(now, space).ok()?;
                log.message(now, "to", transmit.to, &space[..transmit.len]);
                Some(transmit)
            });
            let lost = |to, error| log.note(now, format_args!("{to}: can't send: {error}"));
            let is_flushed = self.endpoint.flush(lost);
            if is_drained || !is_flushed {
                return is_flushed;
            }
        }
    }
}
