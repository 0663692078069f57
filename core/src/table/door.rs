//! What a table does with a datagram before its server does: the status, the password, returning
//! players and the pace.

use super::{Stage, Table};
use crate::bytes::Writer;
use crate::capacity::Capacity;
use crate::features::sync;
use crate::game::{Letter, Move, Name};
use crate::round::{Input, Standing};
use crate::server::{Address, Event, Objection, Observer, Transmit};
use crate::time::Millis;
use crate::wire::classic::{self, Request};
use crate::wire::status::{self, Attendee, Status};
use crate::wire::sync::{Join, ToServer};

impl<A: Address, C: Capacity, const BOTS: usize> Table<A, C, BOTS> {
    pub(super) fn take_in(
        &mut self,
        now: Millis,
        from: A,
        datagram: &[u8],
        observer: Observer<'_, A, C>,
    ) {
        let is_gathering = matches!(self.stage, Stage::Gathering { .. });
        self.server.door.letters_kept = if is_gathering { self.queue.others_than(from) } else { 0 };
        match ToServer::parse(datagram) {
            Some(ToServer::Join(join)) if self.server.is_sealed(&join, datagram) => {
                return self.take_join(now, from, (&join, datagram), observer);
            }
            Some(ToServer::Report(report)) => {
                let player = Letter::from_index(report.seat.into());
                self.server.door.key_limit =
                    sync::field(player.and_then(|letter| self.pace.allowed(now, letter)));
            }
            _ if let Some(nonce) = Status::parse_request(datagram) => {
                let is_taken = self.server.may_answer(now, from)
                    && self.inquirers.push_back((from, nonce)).is_ok();
                return self.server.object((!is_taken).then_some(Objection::TooOften));
            }
            _ if let Some(was_kept) = self.put_off_classic_key(now, from, datagram) => {
                return self.server.object((!was_kept).then_some(Objection::TooOften));
            }
            _ => {}
        }
        self.pass_on(now, from, datagram, observer);
    }

    fn pass_on(&mut self, now: Millis, from: A, datagram: &[u8], observer: Observer<'_, A, C>) {
        self.server.handle(now, from, datagram, |server, event| {
            if let Event::Played(Input::Move(letter, _), _) = event {
                self.pace.charge(letter);
            }
            observer(server, event);
        });
    }

    fn take_join(
        &mut self,
        now: Millis,
        from: A,
        (join, datagram): (&Join<'_>, &[u8]),
        observer: Observer<'_, A, C>,
    ) {
        self.server.door.is_expected = sync::field(self.queue.has(from));
        let name = join.name.and_then(Name::new);
        let identity = join.claim.zip(name).map(|(claim, name)| claim.identity(name.as_str()));
        let own = self.identities.iter().find(|(_, known)| Some(*known) == identity);
        let own = own.map(|(letter, _)| *letter).filter(|_| !self.round().is_over());
        // Compared as one number, so the time taken says nothing of how much was right.
        let number = |proof: Option<[u8; 8]>| proof.map(u64::from_le_bytes);
        let proof = self.plan.password.map(|password| password.proof(&join.ticket));
        match own {
            _ if !self.server.is_newcomer(join, from) => {
                self.pass_on(now, from, datagram, observer)
            }
            _ if proof.is_some() && number(proof) != number(join.password_proof) => {
                self.server.turn_away(now, from, join, Objection::Password);
            }
            Some(letter) if self.removed.contains(letter) => {
                self.server.turn_away(now, from, join, Objection::Removed);
            }
            Some(letter) => self.server.give_back(now, letter, (from, join), observer),
            None => self.pass_on(now, from, datagram, observer),
        }
        if self.server.objection() == Some(Objection::AlreadyOver) && join.name.is_some() {
            if self.has_rounds_left() {
                self.queue.note(now, from)
            } else {
                self.queue.remove(from)
            }
        }
        let seat = self.server.seats().find(|seat| seat.ticket == Some(join.ticket));
        // One credential has one letter, however many sessions show it.
        if let (Some(letter), Some(identity), None) =
            (seat.and_then(|seat| seat.letter()), identity, own)
        {
            self.identify(letter, identity);
        }
    }

    fn put_off_classic_key(&mut self, now: Millis, from: A, datagram: &[u8]) -> Option<bool> {
        self.plan.max_pace?;
        let Request::Key(&[key]) = Request::parse(classic::split(datagram).0)? else { return None };
        let letter = Letter::from_index(self.server.classic_seat(from)?.into())?;
        (key == b'Q' || Move::from_key(key.into()).is_some()).then_some(())?;
        self.pace.put_off(now, letter, key)
    }

    pub(super) fn play_waiting_keys(&mut self, now: Millis, observer: Observer<'_, A, C>) {
        while let Some((letter, key)) = self.pace.next_due(now) {
            let seat = self.server.seats().find(|seat| seat.letter() == Some(letter));
            if let Some(seat) = seat {
                self.pass_on(now, seat.address, &[b'K', b'E', b'Y', b' ', key], observer);
            }
        }
    }

    pub(super) fn emit_status(&mut self, buffer: &mut [u8]) -> Option<Transmit<A>> {
        let (to, nonce) = self.inquirers.pop_front()?;
        let (round, mut out) = (self.round(), Writer::new(buffer));
        let stage = match self.stage {
            Stage::Playing if !round.game.is_waiting() => status::Stage::Playing,
            Stage::Over { .. } => status::Stage::Over,
            _ => status::Stage::Waiting,
        };
        let status = Status {
            map: self.map_name.clone(),
            round: self.round_number(),
            stage,
            unclaimed: round.unclaimed(),
            has_password: self.plan.password.is_some(),
            players: crate::bytes::Reader(&[]),
        };
        let players = self.results().filter(|_| !status.has_password).map(|placing| {
            let Standing { letter, name, purse, is_playing, .. } = placing.standing;
            let name = Name::recorded(name.as_bytes());
            Attendee { letter, name, purse, is_playing, is_bot: placing.is_bot }
        });
        status.emit(nonce, players, &mut out);
        Some(Transmit { to, len: out.len() })
    }
}
