//! Plays inputs, unseats clients, and notes what each then is owed.

use super::classic::Farewell;
use super::owed::Owed;
use super::{Address, Departure, Event, Observer, OneOffReply, Server};
use crate::capacity::{Capacity, MAX_PLAYERS};
use crate::features::sync;
use crate::game::Letters;
use crate::round::{Input, Outcome};
use crate::time::Millis;

impl<A: Address, C: Capacity> Server<A, C> {
    /// Plays any input but a client's join.
    pub(crate) fn play(
        &mut self,
        now: Millis,
        input: Input<'_>,
        observer: Observer<'_, A, C>,
    ) -> Outcome {
        self.tell_time(now, Some(input), observer);
        let outcome = self.round.apply(input);
        if !matches!(outcome, Outcome::Refused | Outcome::Full) {
            self.announce_input(now, input, outcome, observer);
        }
        // A round stays open for all 26 letters, but nobody can join past the capacity.
        let game = &self.round.game;
        if C::LIMITS.players < MAX_PLAYERS
            && matches!(input, Input::Leave(_))
            && !game.has_letter_left()
            && game.playing == Letters::NONE
        {
            self.play(now, Input::End, observer);
        }
        outcome
    }

    /// Returns whether the seat was taken. A sync client is told when it next speaks.
    pub(crate) fn dismiss(
        &mut self,
        now: Millis,
        number: u8,
        why: Departure,
        observer: Observer<'_, A, C>,
    ) -> bool {
        let seated = self.sessions.get_mut(number).filter(|session| session.is_seated());
        let Some(session) = seated else { return false };
        session.departure = Some(why);
        let seat = session.seat();
        match (session.classic(), seat.letter()) {
            (Some(owed), Some(_)) => *owed = Owed::GOODBYE,
            // The next spectator may have this seat at once.
            (Some(owed), None) => {
                *owed = Owed::NOTHING;
                self.answer(seat.address, OneOffReply::Classic(Farewell::Spectator(why)));
            }
            (None, _) => {}
        }
        self.count_spectators();
        self.serve_first(number);
        if let Some(letter) = seat.letter() {
            self.play(now, Input::Leave(letter), observer);
        }
        observer(self, Event::Unseated(seat, why));
        true
    }

    pub(super) fn owed(&mut self, number: u8) -> Option<&mut Owed> {
        self.sessions.get_mut(number)?.classic()
    }

    /// Whoever acted hears of it first, unless others are still waiting to hear of something else.
    pub(super) fn serve_first(&mut self, number: u8) {
        if !self.turn.is_under_way {
            self.turn.seat = number;
        }
    }

    /// Tells the host of an input, and notes what each client is owed for it.
    pub(super) fn announce_input(
        &mut self,
        now: Millis,
        input: Input<'_>,
        outcome: Outcome,
        observer: Observer<'_, A, C>,
    ) {
        self.follow_clock(now);
        observer(self, Event::Played(input, outcome));
        let mover = if let Input::Move(letter, _) = input { Some(letter) } else { None };
        let newcomer = if let Outcome::Joined(letter) = outcome { Some(letter) } else { None };
        let news = Owed::news_of(&self.round);
        for session in self.sessions.iter_mut().filter(|session| session.is_seated()) {
            let letter = session.letter();
            if let Some(owed) = session.classic() {
                owed.note(news);
                owed.note_heist(&self.round, letter);
            } else if let Some(replicator) = session.replicator_mut() {
                replicator.note(now, &self.round, letter, newcomer);
            }
        }
        if let Some(mover) = mover {
            let (number, collected) = (mover.index() as u8, self.round.game.changes.collected);
            if let Some(owed) = self.owed(number) {
                owed.collect(collected);
            }
            self.serve_first(number);
        }
        if let Some(sync_settings) = sync::get_mut(&mut self.sync_settings) {
            sync_settings.played_at = now;
        }
    }
}
