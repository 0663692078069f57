//! Decides who gets which seat at a table. Every join of either protocol comes through here.

use super::queue::IDLE_ROUNDS;
use super::{Stage, Table};
use crate::capacity::Capacity;
use crate::game::{Letter, Letters, Name};
use crate::round::{Identity, Input};
use crate::server::{
    Address, Applicant, Distance, Entrant, Objection, Observer, PasswordCheck, Role, Seat,
};
use crate::time::Millis;
use crate::wire::sync::Key;

#[derive(Clone, Copy)]
enum Admission<'a> {
    Spectator,
    NewLetter(&'a Name),
    /// The letter of a bot, or of someone who left with nothing.
    TakeOver(Letter, &'a Name),
    /// The letter that their credential has in this round.
    Return(Letter),
}

impl<A: Address, C: Capacity, const BOTS: usize> Table<A, C, BOTS> {
    pub(super) fn admit(
        &mut self,
        now: Millis,
        from: A,
        applicant: &Applicant<'_>,
        observer: Observer<'_, A, C>,
    ) -> Result<(), Objection> {
        let identity = self.identity_of(from, applicant);
        // Those who are carried over from the last round have been counted once already.
        let is_expected = self.queue.has(from);
        let result = self.decide(from, applicant, identity).and_then(|admission| {
            if !is_expected {
                self.server.limit_joins(now, from, applicant)?;
            }
            if let Admission::NewLetter(name) = admission
                && is_expected
                && self.put_off_seating(from, applicant, name, identity)
            {
                return Ok(());
            }
            let entrant = Entrant { address: from, applicant, idle_rounds: self.queue.idle(from) };
            self.seat(now, entrant, (admission, identity), observer)
        });
        self.enter_lobby(now, from, applicant, identity, result);
        let Err(why) = result else { return Ok(()) };
        if why != Objection::TooOften && (is_expected || self.server.may_answer(now, from)) {
            self.server.refuse(from, applicant, why);
        }
        let is_sync_player = applicant.join().is_some_and(|join| join.name.is_some());
        match why {
            Objection::NextRound => _ = self.letter_wanted_since.get_or_insert(now),
            Objection::AlreadyOver if is_sync_player && self.has_rounds_left() => {
                self.queue.note(now, from, self.queue.idle(from));
            }
            Objection::AlreadyOver | Objection::Idle => self.queue.remove(from),
            _ => {}
        }
        result
    }

    fn decide<'a>(
        &self,
        from: A,
        applicant: &'a Applicant<'_>,
        identity: Option<Identity>,
    ) -> Result<Admission<'a>, Objection> {
        self.check_bans(from, applicant)?;
        // A table with a password has told its server to turn classic clients away.
        if applicant.join().is_some() {
            self.check_password(from)?;
        }
        let name = self.server.check_options(from, applicant)?;
        if let Some(own) = identity.and_then(|identity| self.registry.letter_of(identity)) {
            let is_kicked = self.registry.kicked.contains(own);
            return if is_kicked { Err(Objection::Removed) } else { Ok(Admission::Return(own)) };
        }
        if self.is_kept_out(from, name, identity) {
            return Err(Objection::Removed);
        }
        let Some(name) = name else { return Ok(Admission::Spectator) };
        if applicant.join().is_some() && self.queue.idle(from) >= IDLE_ROUNDS {
            let may_watch = self.server.has_spectator_seat();
            return if may_watch { Ok(Admission::Spectator) } else { Err(Objection::Idle) };
        }
        self.find_letter(from, name)
    }

    fn check_password(&self, from: A) -> Result<(), Objection> {
        match from.caller().map(|caller| caller.password) {
            _ if !self.plan.has_password => Ok(()),
            Some(PasswordCheck::Right) => Ok(()),
            Some(PasswordCheck::Wrong) => Err(Objection::WrongPassword),
            Some(PasswordCheck::Missing) => Err(Objection::NoPassword),
            None => Err(Objection::NotPrivate),
        }
    }

    /// `None` for a guest or a spectator. Both parts are digests, so they are safe to publish.
    fn identity_of(&self, from: A, applicant: &Applicant<'_>) -> Option<Identity> {
        let (Some(caller), Role::Player(name)) = (from.caller(), &applicant.role) else {
            return None;
        };
        if caller.is_guest {
            return None;
        }
        let key = Key(caller.key);
        Some(Identity {
            player: key.digest(name.as_str().as_bytes(), ()),
            // No name has this byte, which isn't UTF-8.
            credential: key.digest(&self.seed.to_le_bytes(), 0xff_u8),
        })
    }

    /// Whether the host has kicked this applicant in this round, under any name.
    fn is_kept_out(&self, from: A, name: Option<&Name>, identity: Option<Identity>) -> bool {
        if identity.is_some_and(|identity| self.registry.has_kicked(identity)) {
            return true;
        }
        self.server.kicked_seats().any(|kicked| match kicked.letter() {
            // Their credentials differ, so they are two people who share a machine.
            Some(letter) if identity.is_some() && self.registry.identity(letter).is_some() => false,
            // Someone who was kicked while watching may still play.
            None if name.is_some() => false,
            // All users of the server's own machine have one address, guests by ssh too.
            _ if identity.is_some() && from.distance() == Distance::Loopback => {
                self.has_port_or_name_of(kicked, from, name)
            }
            _ => from.host() == kicked.address.host(),
        })
    }

    fn has_port_or_name_of(&self, kicked: Seat<A>, from: A, name: Option<&Name>) -> bool {
        let player = kicked.letter().and_then(|letter| self.round().game.player(letter));
        from == kicked.address
            || player.zip(name).is_some_and(|(player, name)| player.name == *name)
    }

    fn find_letter<'a>(&self, from: A, name: &'a Name) -> Result<Admission<'a>, Objection> {
        let (game, letters) = (&self.round().game, C::LIMITS.players);
        let is_gathering = matches!(self.stage, Stage::Gathering { .. });
        let kept = if is_gathering { self.queue.players_other_than(from) } else { 0 };
        if game.has_free_spot() {
            if game.players.len() + kept < letters {
                return Ok(Admission::NewLetter(name));
            }
            if let Some(letter) = self.spare_letters().first() {
                return Ok(Admission::TakeOver(letter, name));
            }
        }
        if let Some(bot) = game.bots.within(game.playing).first() {
            return Ok(Admission::TakeOver(bot, name));
        }
        let next_round_has_room = !game.has_letter_left() && game.people().len() < letters;
        if next_round_has_room && self.has_rounds_left() {
            Err(Objection::NextRound)
        } else {
            Err(Objection::Full)
        }
    }

    /// The letters of those who left with nothing. A game of one round never uses a letter twice.
    fn spare_letters(&self) -> Letters {
        let mut spare = Letters::NONE;
        for row in self.round().players() {
            let is_kept_out = self.registry.kicked.contains(row.letter) && !row.is_bot;
            let is_spare = !row.is_playing && row.purse == 0 && !is_kept_out;
            spare.set(row.letter, is_spare && self.plan.lasts());
        }
        spare
    }

    fn seat(
        &mut self,
        now: Millis,
        entrant: Entrant<'_, A>,
        (admission, identity): (Admission<'_>, Option<Identity>),
        observer: Observer<'_, A, C>,
    ) -> Result<(), Objection> {
        let input = match admission {
            Admission::Spectator => return self.server.seat_spectator(now, entrant, observer),
            Admission::NewLetter(name) => Input::Join(name),
            Admission::TakeOver(letter, name) => Input::TakeOver(letter, name),
            Admission::Return(letter) => Input::Return(letter),
        };
        let letter = self.server.seat_player(now, entrant, input, observer)?;
        if !matches!(admission, Admission::Return(_)) {
            self.registry.begin(letter);
            self.pace.forget_keys(letter);
            // Anyone else who waits for a letter will say so again.
            self.letter_wanted_since = None;
        }
        self.registry.hear(now, letter);
        if let Some(identity) = identity {
            self.identify(now, letter, identity, observer);
        }
        Ok(())
    }
}
