//! Brings a table's round back after a restart.
//!
//! What happened comes from the round's inputs, who is at which address from the saved seats, and
//! who is let in from today's plan and options.

use super::Table;
use crate::bot::bot_name;
use crate::capacity::Capacity;
use crate::game::{Letter, Letters};
use crate::round::{Identity, Input, Outcome};
use crate::server::{Address, Event, Observer, Seat, Server};
use crate::time::Millis;

impl<A: Address, C: Capacity, const BOTS: usize> Table<A, C, BOTS> {
    /// The seats that [`Self::reseat`] needs after a restart: those that are taken, and those of
    /// the kicked.
    pub fn seats_to_save(&self) -> impl Iterator<Item = Seat<A>> {
        self.server.seats().chain(self.server.kicked_seats())
    }

    /// To resume a round: [`Self::start`] it as before, replay each input that was played, and then
    /// [`Self::reseat`] its clients.
    pub fn replay(&mut self, input: Input<'_>) -> Outcome {
        let outcome = self.server.replay(input);
        self.registry.follow(input, outcome);
        outcome
    }

    /// Says whose credential a letter has. A host needs this only for a round from a recording of
    /// version 2, which doesn't hold that. Call it before [`Self::reseat`].
    pub fn identify(
        &mut self,
        now: Millis,
        letter: Letter,
        identity: Identity,
        mut observer: impl FnMut(&Server<A, C>, Event<'_, A>),
    ) {
        if self.registry.identity(letter) != Some(identity) {
            self.play(now, Input::Identify(letter, &identity), &mut observer);
        }
    }

    /// Gives each client of a resumed round its seat back. A player who has none, or whom today's
    /// options turn away, leaves, and the round goes on without them.
    pub fn reseat(
        &mut self,
        now: Millis,
        seats: &[Seat<A>],
        mut observer: impl FnMut(&Server<A, C>, Event<'_, A>),
    ) {
        if self.round().rules().is_before_version_3 {
            self.mark_bots_by_name(now, seats, &mut observer);
        }
        let mut seated = Letters::NONE;
        for &seat in seats {
            let is_a_person = |letter| self.round().game.people().contains(letter);
            let lacks_password = self.plan.has_password && seat.address.caller().is_none();
            if seat.is_kicked {
                self.server.reseat_as_kicked(now, seat);
            } else if seat.letter().is_some_and(|letter| !is_a_person(letter)) {
                // It was saved before the player left.
            } else if lacks_password || !self.server.reseat(now, seat) {
                self.server.turn_out(now, seat, &mut observer);
            } else if let Some(letter) = seat.letter() {
                self.registry.hear(now, letter);
                seated.set(letter, true);
            }
        }
        for letter in self.round().game.people().without(seated).iter() {
            self.server.play(now, Input::Leave(letter), &mut observer);
        }
        self.settle(now, &mut observer);
    }

    /// Recordings before version 3 don't say who is a bot.
    fn mark_bots_by_name(&mut self, now: Millis, seats: &[Seat<A>], observer: Observer<'_, A, C>) {
        for name in (0..).map_while(bot_name) {
            let is_the_bot = |letter: Letter| {
                self.registry.identity(letter).is_none()
                    && seats.iter().all(|seat| seat.letter() != Some(letter))
            };
            let game = &self.round().game;
            let bot = game.players.iter().find(|it| it.name == name && is_the_bot(it.letter));
            if let Some(letter) = bot.map(|bot| bot.letter)
                && !game.bots.contains(letter)
            {
                self.play(now, Input::MarkBot(letter), observer);
            }
        }
    }
}
