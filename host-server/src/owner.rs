//! What the owner can ask of a table: who is there, to send someone away, and the next round.

use crate::control::{Answer, Request};
use crate::net::Peer;
use nuggets_core::server::Event;
use nuggets_core::{Letter, Millis, Server, Table};
use nuggets_desktop::names::look_of;
use nuggets_desktop::printable;
use nuggets_session::Via;

pub(crate) fn serve(
    request: Request,
    now: Millis,
    table: &mut Table<Via<Peer>>,
    observer: impl FnMut(&Server<Via<Peer>>, Event<'_, Via<Peer>>),
) -> Answer {
    let (round, is_over) = (table.round_number(), table.round().is_over());
    match request {
        Request::Who => Ok(who(table)),
        Request::Kick(_) | Request::KickSeat(_) if is_over => {
            Err("the round is over; try again in the next".into())
        }
        Request::Kick(ref whom) | Request::KickSeat(ref whom) => {
            let seat = find(table, whom, matches!(request, Request::Kick(_)))?;
            let answer = format!("Sent {} away.\n", describe(table, seat));
            table.unseat(now, seat, observer);
            Ok(answer)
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

fn name_in(table: &Table<Via<Peer>>, seat: u8) -> Option<&str> {
    let mut players = table.round().standings();
    players.find(|row| row.letter.index() == usize::from(seat)).map(|row| row.name)
}

fn describe(table: &Table<Via<Peer>>, seat: u8) -> String {
    match name_in(table, seat) {
        Some(name) => format!("{} \"{}\"", label(seat), printable(name)),
        None => format!("spectator {seat}"),
    }
}

fn find(table: &Table<Via<Peer>>, whom: &str, may_be_name: bool) -> Result<u8, String> {
    let players = table.round().standings().filter(|row| row.is_playing);
    let spectators = table.server().seats().filter(|seat| seat.letter().is_none());
    let mut seats: Vec<u8> = players.map(|row| row.letter.index() as u8).collect();
    seats.extend(spectators.map(|seat| seat.number));
    seats.sort();
    seats.retain(|&seat| {
        let has_name = name_in(table, seat).is_some_and(|name| look_of(name) == look_of(whom));
        label(seat).eq_ignore_ascii_case(whom) || (may_be_name && has_name)
    });
    match seats[..] {
        [seat] => Ok(seat),
        [] => Err(format!("nobody here is \"{whom}\"; give a seat or a name that `who` shows")),
        _ => {
            let all: Vec<_> = seats.iter().map(|seat| describe(table, *seat)).collect();
            let all = all.join(" or ");
            Err(format!("\"{whom}\" is ambiguous, as it could be {all}; give --seat and a seat"))
        }
    }
}

fn who(table: &Table<Via<Peer>>) -> String {
    let seat_of = |number: u8| table.server().seats().find(|seat| seat.number == number);
    let line = |number: u8, gold: String, otherwise: &str, name: &str| {
        let seat = seat_of(number);
        let kind = match seat {
            Some(seat) if seat.address.key().is_some() => "sync",
            Some(seat) if seat.ticket.is_some() => "plain",
            Some(_) => "classic",
            None => otherwise,
        };
        let address = seat.map(|seat| seat.address.to_string()).unwrap_or_default();
        format!("{:<4} {gold:>5}  {kind:<7}  {address:<21}  {}\n", label(number), printable(name))
    };
    let players = table.results().map(|placing| {
        let (row, otherwise) = (
            placing.standing,
            if placing.standing.is_bot && placing.standing.is_playing { "bot" } else { "left" },
        );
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
