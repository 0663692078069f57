//! Serves classic clients.

use super::owed::{Owed, goodbye};
use super::rate_limit::Limited;
use super::request::Command;
use super::{Address, Departure, Objection, Observer, Server};
use crate::bytes::Writer;
use crate::capacity::Capacity;
use crate::game::Letter;
use crate::round::{Input, Outcome};
use crate::time::Millis;
use crate::wire::classic::Reply;

/// A `QUIT` to someone without a seat.
#[derive(Clone, Copy)]
pub(super) enum Farewell {
    /// With the length of their request, which the answer to a distrusted address mustn't pass.
    Refused(Objection, u8),
    Spectator(Departure),
}

impl Farewell {
    pub(super) fn emit(self, out: &mut Writer<'_>) {
        let explanation = match self {
            Self::Refused(why @ (Objection::NoClassic | Objection::Far), room) => {
                [why.classic_text(), "sync only"]
                    .into_iter()
                    .find(|text| "QUIT ".len() + text.len() <= room.into())
                    .unwrap_or_default()
            }
            Self::Refused(why, _) => why.classic_text(),
            Self::Spectator(why) => goodbye(Some(why), false),
        };
        Reply::Quit(explanation.as_bytes()).emit(out);
    }
}

impl<A: Address, C: Capacity> Server<A, C> {
    /// Does as the classic client in seat `number` asks, or owes it an `ERROR`.
    pub(crate) fn serve_classic(
        &mut self,
        now: Millis,
        from: A,
        (number, command): (u8, Result<Command, Objection>),
        observer: Observer<'_, A, C>,
    ) -> Result<(), Objection> {
        if self.round.is_over() {
            return Err(Objection::AlreadyOver);
        }
        // The address is equal, but may carry more, such as where the datagram arrived.
        if let Some(session) = self.sessions.get_mut(number) {
            session.address = from;
        }
        let result = command.and_then(|command| self.obey(now, from, (number, command), observer));
        if let Err(why) = result
            && !matches!(why, Objection::Blocked | Objection::TooOften)
            && self.limiter.allows(now, Limited::Error, from)
            && let Some(owed) = self.owed(number)
        {
            owed.complain(why);
        }
        result
    }

    fn obey(
        &mut self,
        now: Millis,
        from: A,
        (number, command): (u8, Command),
        observer: Observer<'_, A, C>,
    ) -> Result<(), Objection> {
        let letter = Letter::from_index(number.into());
        match command {
            Command::Move(key) => {
                let letter = letter.ok_or(Objection::SpectatorKey)?;
                match self.play(now, Input::Move(letter, key), observer) {
                    Outcome::Waiting => return Err(Objection::Waiting),
                    Outcome::Blocked => return Err(Objection::Blocked),
                    _ => {}
                }
            }
            Command::Quit => _ = self.dismiss(now, number, Departure::Quit, observer),
            Command::WelcomeAgain => {
                if !self.limiter.allows(now, Limited::Welcome, from) {
                    return Err(Objection::TooOften);
                }
                if let Some(owed) = self.owed(number) {
                    *owed = Owed::welcome(letter.is_some());
                }
            }
        }
        Ok(())
    }
}
