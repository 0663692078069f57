//! What the owner can ask of a table: who is there, to send someone away, and the next round.

use crate::control::{Answer, Request};
use crate::files::printable;
use crate::net::Peer;
use nuggets_core::server::Event;
use nuggets_core::{Letter, Millis, Server, Table};

pub(crate) fn serve(
    request: Request,
    now: Millis,
    table: &mut Table<Peer>,
    observer: impl FnMut(&Server<Peer>, Event<'_, Peer>),
) -> Answer {
    let (round, is_over) = (table.round_number(), table.round().is_over());
    match request {
        Request::Who => Ok(who(table)),
        Request::Kick(_) if is_over => Err("the round is over; try again in the next".into()),
        Request::Kick(whom) => {
            let seat = find(table, &whom)?;
            let was_there = table.unseat(now, seat, observer);
            was_there.then(|| format!("Sent {} away.\n", label(seat))).ok_or(nobody(&whom))
        }
        Request::Next if is_over && !table.has_rounds_left() => {
            Err("that was the last round".into())
        }
        Request::Next => {
            table.skip(now, observer);
            Ok(if is_over {
                "Ended the interval.\n".into()
            } else {
                format!("Ended round {round}.\n")
            })
        }
    }
}

/// A player's letter, or a spectator's number.
fn label(seat: u8) -> String {
    Letter::from_index(seat.into()).map_or(seat.to_string(), |letter| letter.to_string())
}

fn nobody(whom: &str) -> String {
    format!("nobody here is \"{whom}\"; give a seat or a name that `who` shows")
}

fn find(table: &Table<Peer>, whom: &str) -> Result<u8, String> {
    let playing = || table.round().standings().filter(|row| row.is_playing);
    let mut seats = playing()
        .map(|row| row.letter.index() as u8)
        .chain(table.server().seats().map(|seat| seat.number));
    if let Some(seat) = seats.find(|seat| label(*seat).eq_ignore_ascii_case(whom)) {
        return Ok(seat);
    }
    match &playing().filter(|row| row.name == whom).collect::<Vec<_>>()[..] {
        [row] => Ok(row.letter.index() as u8),
        [] => Err(nobody(whom)),
        _ => Err(format!("several players are \"{whom}\"; give a letter")),
    }
}

fn who(table: &Table<Peer>) -> String {
    let seat_of = |number: u8| table.server().seats().find(|seat| seat.number == number);
    let line = |number: u8, gold: String, otherwise: &str, name: &str| {
        let seat = seat_of(number);
        let kind =
            seat.map_or(otherwise, |seat| if seat.ticket.is_some() { "sync" } else { "classic" });
        let address = seat.map(|seat| seat.address.to_string()).unwrap_or_default();
        format!("{:<4} {gold:>5}  {kind:<7}  {address:<21}  {}\n", label(number), printable(name))
    };
    let players = table.results().map(|placing| {
        let (row, otherwise) = (placing.standing, if placing.is_bot { "bot" } else { "left" });
        line(row.letter.index() as u8, row.purse.to_string(), otherwise, row.name)
    });
    let spectators = table.server().seats().filter(|seat| seat.letter().is_none());
    let spectators = spectators.map(|seat| line(seat.number, String::new(), "", "(a spectator)"));
    let stage = match table.round() {
        round if round.is_over() => "is over".into(),
        round => format!("has {} nuggets unclaimed", round.unclaimed()),
    };
    let heading = format!(
        "Round {} {stage}.\nseat  gold  kind     address                name\n",
        table.round_number()
    );
    std::iter::once(heading).chain(players).chain(spectators).collect()
}
