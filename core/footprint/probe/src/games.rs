//! What a typical program does with each of the four types.

use crate::{Choices, Game, Host, Played, Turn, Work};
use core::net::{Ipv4Addr, SocketAddrV4};
use nuggets_core::bot::{Crew, Router, Skill};
use nuggets_core::client::Phase;
use nuggets_core::map::{MapSource, Pos};
use nuggets_core::server::{Event, Options, Transmit};
use nuggets_core::table::Plan;
use nuggets_core::view::{Storage, Viewpoint};
use nuggets_core::{BufferTooSmall, Capacity, Client, Input, Letter, Millis, Move, Name, Outcome};
use nuggets_core::{Round, Server, Setup, Standing, Table, nb};

/// The address of the client that a tape knows by `port`.
pub fn address(port: u16) -> SocketAddrV4 {
    SocketAddrV4::new(Ipv4Addr::LOCALHOST, port)
}

fn message(turn: Turn, buffer: &[u8]) -> &[u8] {
    buffer.get(..turn.len.into()).unwrap_or_default()
}

/// Draws the known tiles, lights those in sight, and adds who is there.
#[inline(never)]
fn draw<'a>(
    view: &impl Viewpoint,
    standings: impl Iterator<Item = Standing<'a>>,
    host: &mut impl Host,
) {
    let place = |pos: Pos| u32::from(pos.row) << 16 | u32::from(pos.column);
    view.size().positions().for_each(|pos| host.show(view.tile(pos).symbol().into()));
    // Only the last is shown, as the order and the repeats differ with a sight table.
    let mut last_in_sight = 0;
    view.look(|pos| last_in_sight = place(pos).max(last_in_sight));
    host.show(last_in_sight);
    view.occupants().for_each(|(pos, it)| host.show(place(pos) ^ u32::from(it.symbol()) << 24));
    standings.for_each(|row| host.show(row.purse.into()));
}

#[inline(never)]
fn join<C: Capacity>(round: &mut Round<C>, name: &[u8]) {
    if let Some(name) = Name::new(name) {
        round.apply(Input::Join(&name));
    }
}

/// A message is one key, `Q` to leave, or else a name to join with.
impl<C: Capacity, M: MapSource<C> + ?Sized> Game<M> for Round<C> {
    fn start(&mut self, _: Millis, setup: &Setup<'_, M>, _: Choices) -> bool {
        Round::start(self, setup).is_ok()
    }

    fn turn(&mut self, turn: Turn, buffer: &mut [u8], choices: Choices, host: &mut impl Host) {
        let (player, name) = (Letter::from_index(turn.from.into()), message(turn, buffer));
        if choices.is_timed {
            self.apply(Input::Time(turn.now as u32));
        }
        host.time(Work::Input, &mut || {
            match (name, player) {
                ([], _) | (_, None) => {}
                (b"Q", Some(player)) => _ = self.apply(Input::Leave(player)),
                (&[key], Some(player)) => {
                    let key = Move::from_key(key.into())?;
                    return Some((key, self.apply(Input::Move(player, key))));
                }
                _ => join(self, name),
            }
            None
        });
        if turn.from == 0 {
            draw(&self.vantage(player), self.standings(), host);
        }
    }
}

/// A round, and the bots that sit in it.
pub struct RoundWithBots<C: Capacity, const BOTS: usize> {
    /// The round.
    pub round: Round<C>,
    crew: Crew<C, BOTS>,
    router: Router<C>,
}

impl<C: Capacity, const BOTS: usize> RoundWithBots<C, BOTS> {
    /// It is all zeros.
    pub const fn new() -> Self {
        Self { round: Round::new(), crew: Crew::new(), router: Router::new() }
    }
}

impl<C: Capacity, const BOTS: usize> Default for RoundWithBots<C, BOTS> {
    fn default() -> Self {
        const { Self::new() }
    }
}

impl<C: Capacity, M: MapSource<C> + ?Sized, const BOTS: usize> Game<M> for RoundWithBots<C, BOTS> {
    fn start(&mut self, _: Millis, setup: &Setup<'_, M>, _: Choices) -> bool {
        self.crew.clear();
        self.round.start(setup).is_ok()
    }

    fn turn(&mut self, turn: Turn, buffer: &mut [u8], choices: Choices, host: &mut impl Host) {
        let Self { round, crew, router } = self;
        let is_first_join = round.standings().next().is_none() && turn.len > 1;
        Game::<M>::turn(round, turn, buffer, choices, host);
        for _ in 0..if is_first_join { choices.bots } else { 0 } {
            crew.hire(Skill::Hard, turn.now, |name| round.apply(Input::Join(name)));
        }
        while crew.poll_at(turn.now, round) == Some(turn.now) {
            let mut chosen = None;
            host.time(Work::Bot, &mut || {
                chosen = crew.poll_move(turn.now, round, router);
                None
            });
            if let Some((bot, key)) = chosen {
                host.time(Work::Input, &mut || Some((key, round.apply(Input::Move(bot, key)))));
            }
        }
    }
}

fn options(choices: Choices) -> Options {
    let mut options = Options::default();
    // It is fixed so that a tape can be played again.
    options.secret = choices.has_sync.then_some(*b"for tapes alone!");
    options
}

fn note_move(played: &mut Played, event: Event<'_, SocketAddrV4>) {
    if let Event::Played(Input::Move(_, key), outcome) = event {
        *played = Some((key, outcome));
    }
}

fn send_all(
    buffer: &mut [u8],
    host: &mut impl Host,
    mut poll: impl FnMut(&mut [u8]) -> nb::Result<Transmit<SocketAddrV4>, BufferTooSmall>,
) {
    loop {
        let mut polled = None;
        host.time(Work::Output, &mut || {
            polled = poll(buffer).ok();
            None
        });
        let Some(Transmit { to, len, .. }) = polled else { return };
        host.send(to.port(), buffer.get(..len).unwrap_or_default());
    }
}

impl<C: Capacity, M: MapSource<C> + ?Sized> Game<M> for Server<SocketAddrV4, C> {
    fn start(&mut self, _: Millis, setup: &Setup<'_, M>, choices: Choices) -> bool {
        Server::start(self, setup, options(choices)).is_ok()
    }

    fn turn(&mut self, turn: Turn, buffer: &mut [u8], _: Choices, host: &mut impl Host) {
        if let datagram @ [_, ..] = message(turn, buffer) {
            host.time(Work::Input, &mut || {
                let mut played = None;
                self.handle(turn.now, address(turn.from), datagram, |_, it| {
                    note_move(&mut played, it)
                });
                played
            });
        }
        host.time(Work::Output, &mut || {
            self.handle_timeouts(turn.now, |_, _| {});
            None
        });
        send_all(buffer, host, |buffer| self.poll_transmit(turn.now, buffer));
        host.show(self.poll_at(turn.now).unwrap_or(0) as u32);
        host.show(self.is_finished(turn.now).into());
    }
}

impl<C: Capacity, M: MapSource<C> + ?Sized, const BOTS: usize> Game<M>
    for Table<SocketAddrV4, C, BOTS>
{
    fn start(&mut self, now: Millis, setup: &Setup<'_, M>, choices: Choices) -> bool {
        let mut plan = Plan::default();
        plan.bots = choices.bots;
        plan.skill = Skill::Hard;
        self.open(plan);
        self.wants_round(now) && Table::start(self, now, setup, options(choices)).is_ok()
    }

    fn turn(&mut self, turn: Turn, buffer: &mut [u8], _: Choices, host: &mut impl Host) {
        if let datagram @ [_, ..] = message(turn, buffer) {
            host.time(Work::Input, &mut || {
                let mut played = None;
                self.handle(turn.now, address(turn.from), datagram, |_, it| {
                    note_move(&mut played, it)
                });
                played
            });
        }
        loop {
            host.time(Work::Bot, &mut || {
                let mut played = None;
                self.handle_timeouts(turn.now, |_, it| note_move(&mut played, it));
                played
            });
            send_all(buffer, host, |buffer| self.poll_transmit(turn.now, buffer));
            if self.poll_at(turn.now) != Some(turn.now) {
                return host.show(self.is_finished(turn.now).into());
            }
        }
    }
}

impl<M: ?Sized, const CELLS: usize, S: Storage> Game<M> for Client<CELLS, S> {
    #[cfg_attr(not(feature = "sync"), expect(unused_variables))]
    fn start(&mut self, now: Millis, _: &Setup<'_, M>, choices: Choices) -> bool {
        #[cfg(feature = "sync")]
        if choices.has_sync {
            self.call_with_offer(now, Name::new(b"Ada"), [0; 8]);
            return true;
        }
        self.call(now, Name::new(b"Ada"));
        true
    }

    fn turn(&mut self, turn: Turn, buffer: &mut [u8], _: Choices, host: &mut impl Host) {
        host.time(Work::Input, &mut || {
            match message(turn, buffer) {
                b"Q" if turn.from == Turn::KEYBOARD => self.leave(turn.now),
                &[key] if turn.from == Turn::KEYBOARD => {
                    let key = Move::from_key(key.into())?;
                    return self.press(key).ok().map(|()| (key, Outcome::Done));
                }
                [] => {}
                datagram => self.handle(turn.now, datagram),
            }
            None
        });
        loop {
            let mut polled = None;
            host.time(Work::Output, &mut || {
                polled = self.poll_transmit(turn.now, buffer).ok();
                None
            });
            let Some(len) = polled else { break };
            host.send(0, buffer.get(..len).unwrap_or_default());
        }
        while self.poll_notice().is_some() {
            host.show(0);
        }
        if turn.from == Turn::KEYBOARD {
            draw(self.view(), self.view().standings(), host);
        }
        host.show(self.poll_at(turn.now).unwrap_or(0) as u32);
        host.show((self.phase() == Phase::Playing).into());
    }
}
