//! The run loop: carries datagrams between a socket and the core's table.

use crate::log::Log;
use crate::net::{Endpoint, FLOOD_WINDOW_MS, Neighbours, Peer};
use crate::owner::Owner;
use crate::remote::{Command, Order, Remote};
use crate::rota::Rota;
use crate::rounds::Rounds;
use crate::settings::Settings;
use crate::state::State;
use anyhow::{Context, Result};
use nuggets_core::server::Transmit;
use nuggets_core::{Millis, Round, Table};
use nuggets_desktop::Clock;
use nuggets_desktop::random::random_bytes;
use nuggets_session::{Gate, Incoming, Password, Via};
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::{Arc, mpsc};

/// How long a finished game waits for a send buffer that stays full.
const FLUSH_PATIENCE_MS: Millis = 10_000;
/// While the send buffer is full, timers are looked at this often.
const BLOCKED_NAP_MS: Millis = 100;
/// Timers may run this late. In a busy game a key then wakes the server first, and serves them all.
const TIMER_SLACK_MS: Millis = 12;

/// A round that can't be resumed is ended, and its standings have this long to be acknowledged.
const SUSPEND_GRACE_MS: Millis = 2000;

/// A table on a socket.
pub struct Host {
    endpoint: Endpoint,
    neighbours: Neighbours,
    gate: Gate,
    table: Box<Table<Via<Peer>>>,
    rounds: Rounds,
    clock: Clock,
    remote: Remote,
    orders: mpsc::Receiver<Order>,
    stop_at: Option<Millis>,
}

impl Host {
    /// Listens, and deals the first round. What goes wrong later without stopping the game, such as
    /// a full disk, comes as a line on the channel.
    ///
    /// # Errors
    /// If it can't listen, or can't record.
    pub fn new(rota: Rota, settings: Settings) -> Result<(Self, mpsc::Receiver<String>)> {
        let (log, warnings) = Log::warnings_only();
        Ok((Self::with_state(rota, settings, None, log)?, warnings))
    }

    pub(crate) fn with_state(
        rota: Rota,
        settings: Settings,
        state: Option<State>,
        log: Log,
    ) -> Result<Self> {
        let mut table = Box::<Table<Via<Peer>>>::default();
        let rounds = Rounds::new(&mut table, rota, settings, state, log)?;
        Self::listen(table, rounds)
    }

    /// Brings back the game that was being recorded to `path`.
    pub(crate) fn resume(path: &Path, password: Option<Password>, log: Log) -> Result<Self> {
        let mut table = Box::<Table<Via<Peer>>>::default();
        let rounds = Rounds::resuming(&mut table, path, password, log)?;
        Self::listen(table, rounds)
    }

    fn listen(mut table: Box<Table<Via<Peer>>>, mut rounds: Rounds) -> Result<Self> {
        let endpoint = Endpoint::bind(rounds.settings.bind, rounds.settings.port)?;
        let secret = rounds.settings.options.secret.context("the table has no secret")?;
        let gate = Gate::new(&secret, rounds.settings.password.clone(), random_bytes()?);
        let mut neighbours = Neighbours::new(&rounds.settings.classic_from);
        rounds.begin(&mut table, endpoint.port(), &mut neighbours)?;
        let (sender, orders) = mpsc::channel();
        let remote = Remote { orders: sender, waker: Arc::new(endpoint.waker()?) };
        Ok(Self {
            endpoint,
            neighbours,
            gate,
            table,
            rounds,
            clock: Clock::default(),
            remote,
            orders,
            stop_at: None,
        })
    }

    /// The port that it listens on.
    pub fn port(&self) -> u16 {
        self.endpoint.port()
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
        &mut self.rounds.sinks.log
    }

    /// Serves until the last round is over and everyone has been told. It sleeps whenever there is
    /// nothing to do.
    ///
    /// # Errors
    /// If the socket fails, or a later round can't be dealt.
    pub fn run(&mut self) -> Result<()> {
        let served = self.serve();
        self.rounds.close();
        served
    }

    fn serve(&mut self) -> Result<()> {
        let (mut stuck_since, mut sent_at) = (None, 0);
        loop {
            self.endpoint.read_ahead();
            let now = self.clock.now();
            if self.obey(now).is_break() {
                return Ok(());
            }
            if self.table.wants_round(now) && self.stop_at.is_none() {
                self.rounds.next_round(now, &mut self.table)?;
            }
            let is_flood = self.receive(now);
            if is_flood && now < sent_at + FLOOD_WINDOW_MS {
                self.nap(Some(sent_at + FLOOD_WINDOW_MS))?;
                continue;
            }
            self.table.handle_timeouts(now, self.rounds.sinks.at(now));
            self.rounds.commit(now, &mut self.table);
            let is_flushed = self.transmit(now)?;
            sent_at = now;

            let must_stop = self.stop_at.is_some_and(|stop_at| now >= stop_at);
            if is_flushed {
                stuck_since = None;
            } else {
                stuck_since.get_or_insert(now);
            }
            if self.round().is_over() {
                let is_stuck = stuck_since.is_some_and(|since| now > since + FLUSH_PATIENCE_MS);
                if must_stop || is_stuck || (is_flushed && self.table.server().is_finished(now)) {
                    self.rounds.finish(now, &mut self.table);
                    let has_rounds_left = self.table.has_rounds_left();
                    let is_suspending = has_rounds_left && self.stop_at.is_some();
                    if self.table.is_finished(now)
                        || (is_stuck && !has_rounds_left)
                        || is_suspending
                    {
                        return Ok(());
                    }
                }
            }
            if must_stop {
                return Ok(());
            }
            let timers = self.table.poll_at(now).into_iter().chain(self.rounds.poll_at());
            let due_at = timers.min().map(|at| if at <= now { at } else { at + TIMER_SLACK_MS });
            self.nap(if is_flushed { due_at } else { Some(now + BLOCKED_NAP_MS) })?;
        }
    }

    /// Removes the recording of a round that will not be played after all.
    pub(crate) fn discard(mut self) {
        let recorder = self.rounds.sinks.recorder.take();
        if let Some(recorder) = recorder
            && self.table.results().next().is_none()
        {
            recorder.discard();
        }
    }

    /// Handles one datagram, if any waits. Returns whether it is part of a flood.
    fn receive(&mut self, now: Millis) -> bool {
        let Some((from, datagram, is_flood)) = self.endpoint.inbox.take(now) else { return false };
        let from = self.neighbours.locate(now, from);
        let in_lobby = self.table.visitors(now).filter(|it| it.is_here).map(|it| it.address);
        let Incoming { reply, message } =
            self.gate.receive(now, from, &datagram, self.table.addresses().chain(in_lobby));
        let sinks = &mut self.rounds.sinks;
        sinks.log.message(now, "from", from, &datagram);
        if let Some(reply) = reply {
            sinks.log.message(now, "to", from, &reply);
            self.endpoint.send_or_drop(now, from, &reply);
        }
        if let Some((sender, message)) = message {
            self.table.handle(now, sender, &message, sinks.at(now));
            sinks.log.objection(now, from, self.table.objection());
            self.rounds.commit(now, &mut self.table);
        }
        is_flood
    }

    fn nap(&mut self, until: Option<Millis>) -> std::io::Result<()> {
        if self.endpoint.has_unhandled() {
            return Ok(());
        }
        self.clock.nap(until.into_iter().chain(self.stop_at).min(), |nap| self.endpoint.wait(nap))
    }

    fn obey(&mut self, now: Millis) -> ControlFlow<()> {
        while let Ok(order) = self.orders.try_recv() {
            match order {
                Order::Command(command) => self.carry_out(now, command),
                Order::Ask(request, asker) => {
                    let mut owner = Owner { now, table: &mut self.table, rounds: &mut self.rounds };
                    let answer = owner.serve(request).map_err(|error| format!("{error:#}"));
                    self.rounds.commit(now, &mut self.table);
                    let _asker_is_gone = asker.send(answer);
                }
                Order::Recording(asker) => {
                    let transcript = self.rounds.sinks.transcript.as_ref();
                    let _asker_is_gone =
                        asker.send(transcript.and_then(|it| it.finish(self.round())));
                }
                Order::Suspend if self.rounds.can_suspend(&self.table) => {
                    return ControlFlow::Break(());
                }
                Order::Suspend => {
                    self.carry_out(now, Command::Skip);
                    self.carry_out(now, Command::StopWithin(SUSPEND_GRACE_MS));
                }
            }
        }
        ControlFlow::Continue(())
    }

    fn carry_out(&mut self, now: Millis, command: Command) {
        let (table, sinks) = (&mut self.table, &mut self.rounds.sinks);
        match command {
            Command::Hold(is_held) => table.hold(now, is_held, sinks.at(now)),
            Command::Grant(who, experience) => table.grant(now, who, experience, sinks.at(now)),
            Command::Skip => table.skip(now, sinks.at(now)),
            Command::Close => table.close(now, sinks.at(now)),
            Command::StopWithin(grace) => self.stop_at = Some(now + grace),
            Command::Heist(is_heist) => self.rounds.choose_heist(now, table, is_heist),
            Command::Begin => _ = table.begin_now(now, sinks.at(now)),
        }
    }

    /// Sends all that is due. Returns `false` if the send buffer filled first.
    fn transmit(&mut self, now: Millis) -> Result<bool> {
        let (table, log) = (&mut self.table, &mut self.rounds.sinks.log);
        loop {
            let has_more = self.endpoint.outbox.fill(|space| {
                loop {
                    let Transmit { to, len, .. } = table.poll_transmit(now, space)?;
                    if let Some(len) = self.gate.wrap(to, space, len) {
                        log.message(now, "to", to.address, &space[..len]);
                        return Ok((to.address, len));
                    }
                }
            })?;
            let lost = |to, error| log.note(now, format_args!("{to}: can't send: {error}"));
            let is_flushed = self.endpoint.flush(now, lost);
            if !has_more || !is_flushed {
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
