//! What a table does with a request: it admits, paces and tells its status, and leaves the rest to
//! its server.

use super::{Stage, Table};
use crate::bytes::Writer;
use crate::capacity::Capacity;
use crate::features::sync;
use crate::game::{Letter, Name};
use crate::round::{Input, Standing};
use crate::server::{Address, Command, Event, Objection, Observer, Request, Server, Transmit};
use crate::time::Millis;
use crate::wire::status::{self, Attendee, Status};

impl<A: Address, C: Capacity, const BOTS: usize> Table<A, C, BOTS> {
    pub(super) fn serve(
        &mut self,
        now: Millis,
        from: A,
        request: &Request<'_>,
        observer: Observer<'_, A, C>,
    ) -> Result<(), Objection> {
        match *request {
            Request::Seat(ref applicant) => self.admit(now, from, applicant, observer),
            Request::Status(nonce) => {
                let is_taken = self.server.may_answer(now, from)
                    && self.inquirers.push_back((from, nonce)).is_ok();
                if is_taken { Ok(()) } else { Err(Objection::TooOften) }
            }
            #[cfg(feature = "lobby")]
            Request::Ladder(nonce, first) => self.take_ladder_request(now, from, nonce, first),
            #[cfg(feature = "lobby")]
            Request::Lobby(ref report) => self.take_report(now, from, report, observer),
            Request::Classic(seat, command) => {
                if let Some(letter) = Letter::from_index(seat.into()) {
                    self.registry.hear(now, letter);
                    if let Ok(key @ (Command::Move(_) | Command::Quit)) = command
                        && let Some(was_kept) = self.pace.put_off(now, letter, key)
                    {
                        return if was_kept { Ok(()) } else { Err(Objection::TooOften) };
                    }
                }
                self.counting_moves(now, observer, |server, observer| {
                    server.serve_classic(now, from, (seat, command), observer)
                })
            }
            Request::Report(ref report) if sync::IS_ON => {
                let player = Letter::from_index(report.seat.into());
                let key_limit = player.and_then(|letter| self.pace.allowed(now, letter));
                self.counting_moves(now, observer, |server, observer| {
                    server.serve_report(now, from, report, key_limit, observer)
                })
            }
            _ => self.server.serve_handshake(now, from, request, observer),
        }
    }

    /// Has the server do something, and notes each move that a person makes in it.
    fn counting_moves<T>(
        &mut self,
        now: Millis,
        observer: Observer<'_, A, C>,
        work: impl FnOnce(&mut Server<A, C>, Observer<'_, A, C>) -> T,
    ) -> T {
        work(&mut self.server, &mut |server, event| {
            if let Event::Played(Input::Move(letter, _), _) = event {
                self.pace.charge(letter);
                self.moved_at = now;
            }
            observer(server, event);
        })
    }

    pub(super) fn play_waiting_keys(&mut self, now: Millis, observer: Observer<'_, A, C>) {
        while let Some((letter, key)) = self.pace.next_due(now) {
            let seat = self.server.seats().find(|seat| seat.letter() == Some(letter));
            if let Some(seat) = seat {
                // The client is told of a key that does nothing, and the host needn't be.
                let _objection = self.counting_moves(now, observer, |server, observer| {
                    server.serve_classic(now, seat.address, (seat.number, Ok(key)), observer)
                });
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
            has_password: self.plan.has_password,
            #[cfg(feature = "lobby")]
            info: Some(self.round_info()),
            players: crate::bytes::Reader(&[]),
        };
        let listed = if status.has_password { 0 } else { usize::MAX };
        let players = round.standings().take(listed).map(|standing| {
            let Standing { letter, name, purse, is_playing, is_bot, .. } = standing;
            Attendee { letter, name: Name::recorded(name.as_bytes()), purse, is_playing, is_bot }
        });
        status.emit(nonce, players, &mut out);
        Some(Transmit { to, len: out.len() })
    }
}
