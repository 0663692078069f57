//! The table, and the player who holds the board that it is on.

use crate::baked::{self, Fitted};
use nuggets_core::bot::{Memory, Router, Skill};
use nuggets_core::server::Options;
use nuggets_core::table::Plan;
use nuggets_core::view::Vantage;
use nuggets_core::{Letter, Millis, Move, Name, Round, Table};
use nuggets_serial::{LONGEST_DATAGRAM, Link};

pub(crate) const PLAYERS: usize = 4;
/// The player joins first.
pub(crate) const ME: Letter = Letter::from_index(0).expect("A is a letter");
/// The one other board.
const GUEST_ADDRESS: u8 = 0;

pub(crate) struct Game {
    table: Table<u8, Fitted, { PLAYERS - 1 }>,
    /// For the next round that is dealt.
    pub(crate) skill: Skill,
    pub(crate) is_heist: bool,
    /// What a guest's session derives from. `None` for a player who is alone.
    pub(crate) secret: Option<[u8; 16]>,
    /// The bots wait for a lone player's first move, or for the guest.
    pub(crate) has_begun: bool,
    /// It has always observed the latest view.
    pub(crate) memory: Memory<Fitted>,
    is_changed: bool,
}

impl Game {
    pub(crate) const fn new() -> Self {
        Self {
            table: Table::new(),
            skill: Skill::Normal,
            is_heist: false,
            secret: None,
            has_begun: false,
            memory: Memory::new(),
            is_changed: false,
        }
    }

    pub(crate) fn round(&self) -> &Round<Fitted> {
        self.table.round()
    }

    pub(crate) fn view(&self) -> Vantage<'_, Fitted> {
        self.round().vantage(Some(ME))
    }

    pub(crate) fn is_dealt(&self) -> bool {
        self.table.round_number() > 0
    }

    pub(crate) fn awaits_guest(&self) -> bool {
        self.secret.is_some() && !self.has_begun
    }

    #[inline(never)]
    pub(crate) fn deal(&mut self, now: Millis, seed: u64) {
        let people = if self.secret.is_some() { 2 } else { 1 };
        let mut plan = Plan::default();
        plan.rounds = None;
        plan.interval = None;
        plan.first_round = self.table.round_number() + 1;
        plan.bots = PLAYERS as u8 - people;
        plan.skill = self.skill;
        self.table.open(plan);

        let (mut setup, mut options) = (baked::setup(seed), Options::default());
        setup.rules.heist = self.is_heist;
        setup.rules.wait_for = people;
        options.secret = self.secret;
        options.no_classic = self.secret.is_some();
        options.no_spectators = true;
        let started = self.table.start(now, &setup, options);
        assert!(started.is_ok(), "the build checked the map");
        if let Some(name) = Name::new(b"you") {
            self.table.join_locally(now, &name, |_, _| {});
        }
        self.has_begun = false;
        self.pause(now, false);
        self.memory.clear();
        self.note_change();
    }

    /// A win brings harder bots, and the last place easier ones.
    pub(crate) fn match_skill(&mut self) {
        let Some(mine) = self.table.results().find(|it| it.standing.letter == ME) else { return };
        self.skill = match (self.skill, mine.is_win, usize::from(mine.rank)) {
            (Skill::Easy, true, _) | (Skill::Hard, _, PLAYERS) => Skill::Normal,
            (_, true, _) => Skill::Hard,
            (_, _, PLAYERS) => Skill::Easy,
            (skill, ..) => skill,
        };
    }

    /// Stops the bots and the clock, or lets them go on.
    pub(crate) fn pause(&mut self, now: Millis, is_paused: bool) {
        let awaits_first_move = self.secret.is_none() && !self.has_begun;
        self.table.hold(now, is_paused || awaits_first_move, |_, _| {});
    }

    pub(crate) fn play(&mut self, now: Millis, key: Move) {
        self.has_begun = true;
        self.pause(now, false);
        self.table.press_locally(now, ME, key, |_, _| {});
        self.note_change();
    }

    pub(crate) fn end(&mut self, now: Millis) {
        self.table.skip(now, |_, _| {});
        self.note_change();
    }

    /// Lets the clock and a bot take the step that is due.
    pub(crate) fn advance(&mut self, now: Millis) {
        let mut has_news = false;
        self.table.handle_timeouts(now, |_, _| has_news = true);
        if has_news {
            self.note_change();
        }
    }

    pub(crate) fn poll_at(&self, now: Millis) -> Option<Millis> {
        self.table.poll_at(now)
    }

    /// Takes in a datagram from the guest.
    pub(crate) fn handle(&mut self, now: Millis, datagram: &[u8]) {
        let mut has_news = false;
        self.table.handle(now, GUEST_ADDRESS, datagram, |_, _| has_news = true);
        if has_news {
            self.has_begun |= self.table.server().seats().next().is_some();
            self.note_change();
        }
    }

    // Not inlined: the buffer and a bot's search would otherwise share the stack.
    #[inline(never)]
    pub(crate) fn transmit(&mut self, now: Millis, link: &mut impl Link) {
        let mut buffer = [0; LONGEST_DATAGRAM];
        while let Ok(out) = self.table.poll_transmit(now, &mut buffer) {
            let _repeated_if_lost = link.send(&buffer[..out.len]);
        }
    }

    /// Whether anything has happened since the last call.
    pub(crate) fn take_change(&mut self) -> bool {
        core::mem::take(&mut self.is_changed)
    }

    fn note_change(&mut self) {
        self.is_changed = true;
        self.memory.observe(&self.table.round().vantage(Some(ME)));
    }
}

/// The router is only scratch space, so it shares the stack with drawing and dealing.
#[inline(never)]
pub(crate) fn with_router<T>(work: impl FnOnce(&mut Router<Fitted>) -> T) -> T {
    work(&mut const { Router::new() })
}
