//! Who is at a table, as the owner sees and names them.

use crate::control::Whom;
use crate::net::Peer;
use anyhow::{Result, bail};
use nuggets_core::lobby::Speaker;
use nuggets_core::{Letter, Millis, Table};
use nuggets_desktop::names::look_of;
use nuggets_desktop::printable;
use nuggets_session::Via;
use std::fmt;

pub(super) struct Person {
    /// `None` for someone who is only in the lobby, or has gone.
    pub(super) seat: Option<u8>,
    /// `None` for a spectator.
    pub(super) name: Option<String>,
    /// `None` for a bot.
    pub(super) address: Option<Via<Peer>>,
    /// Chat calls a spectator by this.
    spectator: Option<u16>,
    is_here: bool,
}

impl fmt::Display for Person {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.seat, self.name.as_deref().map(printable)) {
            (Some(seat), Some(name)) => write!(f, "{} \"{name}\"", label(seat)),
            (Some(seat), None) => write!(f, "spectator {seat}"),
            (None, Some(name)) => write!(f, "\"{name}\""),
            (None, None) => f.write_str("a spectator"),
        }
    }
}

impl Person {
    fn is_called(&self, name: &str) -> bool {
        let own = self.name.clone().or(self.spectator.map(watcher));
        own.is_some_and(|own| look_of(&own) == look_of(name))
    }
}

fn watcher(number: u16) -> String {
    format!("watcher {number}")
}

/// A player's letter, or a spectator's number.
fn label(seat: u8) -> String {
    Letter::from_index(seat.into()).map_or(seat.to_string(), |letter| letter.to_string())
}

/// Those with a seat in this round, and then all others whom the lobby knows.
pub(super) fn everyone(now: Millis, table: &Table<Via<Peer>>) -> Vec<Person> {
    let seated = |seat, name| {
        let address = table.server().seats().find(|it| it.number == seat).map(|it| it.address);
        Person { seat: Some(seat), name, address, spectator: None, is_here: true }
    };
    let players = table.round().standings().filter(|row| row.is_playing);
    let spectators = table.server().seats().filter(|seat| seat.letter().is_none());
    let mut people =
        Vec::from_iter(players.map(|it| seated(it.letter.index() as u8, Some(it.name.into()))));
    people.extend(spectators.map(|seat| seated(seat.number, None)));
    people.sort_by_key(|person| person.seat);
    for visitor in table.visitors(now) {
        let (name, spectator) = match visitor.speaker {
            Speaker::Player(name) => (Some(name.as_str().into()), None),
            Speaker::Spectator(number) => (None, Some(*number)),
            _ => continue,
        };
        let (address, is_here) = (Some(visitor.address), visitor.is_here);
        match people.iter_mut().find(|person| person.address == address) {
            Some(person) => person.spectator = spectator,
            None => people.push(Person { seat: None, name, address, spectator, is_here }),
        }
    }
    people
}

pub(super) fn find(mut people: Vec<Person>, whom: &Whom) -> Result<Person> {
    let (Whom::Anyone(text) | Whom::Seat(text)) = whom;
    people.retain(|person| {
        let has_seat = person.seat.is_some_and(|seat| label(seat).eq_ignore_ascii_case(text));
        has_seat || (matches!(whom, Whom::Anyone(_)) && person.is_called(text))
    });
    if people.iter().any(|person| person.is_here) {
        people.retain(|person| person.is_here);
    }
    if people.len() > 1 {
        let all = Vec::from_iter(people.iter().map(Person::to_string)).join(" or ");
        bail!("\"{text}\" is ambiguous, as it could be {all}; give --seat and a seat");
    }
    match people.pop() {
        Some(person) => Ok(person),
        None => bail!("nobody here is \"{text}\"; give a seat or a name that `who` shows"),
    }
}

pub(super) fn who(now: Millis, table: &Table<Via<Peer>>) -> String {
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
    let others = everyone(now, table).into_iter().filter(|person| person.is_here);
    let others = others.filter_map(|person| {
        let name = match (&person.name, person.spectator) {
            (Some(name), _) => printable(name),
            (None, Some(number)) => format!("(a spectator: {})", watcher(number)),
            (None, None) => "(a spectator)".into(),
        };
        match person.seat {
            Some(_) if person.name.is_some() => None,
            Some(seat) => Some(line(seat, String::new(), "", &name)),
            None => {
                Some(format!("-{:11}lobby    {:<21}  {name}\n", "", person.address?.to_string()))
            }
        }
    });
    let stage = match table.round() {
        round if round.is_over() => "is over".into(),
        _ if table.is_lobby_open() => "waits for its players to be ready".into(),
        round => format!("has {} nuggets unclaimed", round.unclaimed()),
    };
    let pause = if table.is_paused() { " Paused." } else { "" };
    let heading = format!(
        "Round {} {stage}.{pause}\nseat  gold  kind     address                name\n",
        table.round_number()
    );
    let lines: String = std::iter::once(heading).chain(players).chain(others).collect();
    lines.trim_end_matches('\n').into()
}
