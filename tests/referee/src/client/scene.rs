//! The game that the referee pretends to run for a client.

use super::session::Session;
use crate::case::Case;
use crate::finding::{Fault, Outcome, Symptom};
use crate::plain::{self, quoted};
use crate::process::Setup;
use crate::rules::Rule;

/// As wide as the course's main map, since some clients cut the status line to the map's width.
pub(super) const COLUMNS: usize = 79;
pub(super) const ROWS: usize = 7;
pub(super) const LETTER: &str = "K";
pub(super) const LOOPBACK: &str = "127.0.0.1";
pub(super) const PLAYER: Option<&str> = Some("Ada Lovelace");
pub(super) const SPECTATOR: Option<&str> = None;

const ROOMS: [&str; ROWS] = [
    "+--------------------+                                         +--------------+",
    "|....................|                                         |......*.......|",
    "|....................###########                               |..............|",
    "|......*.......B.....|         #################################..............|",
    "|....................|                                         |...C..........|",
    "|....................|                                         +--------------+",
    "+--------------------+",
];

/// Each number gives another picture. Odd ones lack the far room, which must then be wiped.
pub(super) fn picture(number: usize, name: Option<&str>) -> String {
    let width = if number % 2 == 1 { 30 } else { COLUMNS };
    let mut rows = ROOMS.map(|row| format!("{row:COLUMNS$.width$}\n"));
    let column = 1 + number % 20;
    rows[2].replace_range(column..=column, if name.is_some() { "@" } else { "A" });
    rows.concat()
}

/// Starts the client, and waits for it to ask to join.
pub(super) fn call<'a>(
    case: &'a Case,
    host: &str,
    name: Option<&str>,
    setup: &Setup,
) -> Outcome<Session<'a>> {
    let mut session = Session::start(case, host, name.as_slice(), setup)?;
    let right = name.map_or("SPECTATE".into(), |name| format!("PLAY {name}"));
    if !session.has_called()? {
        let silence = Fault::new(Rule::Join, format!("It runs, but never sent {}.", quoted(right)));
        let death = session.process.death(session.cause);
        return Err(session.record(death.unwrap_or(silence.with_symptom(Symptom::Silence))));
    }
    judge_message(&session, &session.heard[0], &right, Rule::Join);
    Ok(session)
}

pub(super) fn judge_message(session: &Session, sent: &[u8], right: &str, rule: Rule) {
    let fault = match sent.strip_prefix(right.as_bytes()) {
        Some([]) => return,
        Some([0, ..]) => Fault::new(Rule::AfterNul, format!("It sent {}.", quoted(sent))),
        _ => {
            Fault::new(rule, format!("It sent {}, where {} is right.", quoted(sent), quoted(right)))
        }
    };
    if !session.case.knows(&fault) {
        session.record(fault);
    }
}

pub(super) fn welcome(session: &mut Session, name: Option<&str>) -> Outcome {
    let ok = name.map(|_| format!("OK {LETTER}"));
    let rest = [
        format!("GRID {ROWS} {COLUMNS}"),
        "GOLD 0 0 250".into(),
        format!("DISPLAY\n{}", picture(0, name)),
    ];
    ok.iter().chain(&rest).try_for_each(|message| session.send(message, "the welcome"))
}

/// What is wrong if the picture doesn't come to be shown.
pub(super) fn await_picture(
    session: &mut Session,
    number: usize,
    name: Option<&str>,
) -> Outcome<Option<Fault>> {
    let picture = picture(number, name);
    if session.eventually(|session| session.screen.find(&picture).is_some())? {
        return Ok(None);
    }
    let sent = plain::lines(picture.as_bytes()).into_iter().map(|row| format!(": {row}"));
    let both = ["It was sent:".into()].into_iter().chain(sent).chain(session.screen.picture());
    let has_own_row = picture.lines().nth(2).is_some_and(|row| session.screen.find(row).is_some());
    Ok(Some(
        Fault::new(Rule::MapShown, "The screen doesn't have the picture.")
            .slight_if(has_own_row)
            .showing(both.collect()),
    ))
}

/// Whether the picture comes to be shown.
fn expect_picture(session: &mut Session, number: usize, name: Option<&str>) -> Outcome<bool> {
    let Some(fault) = await_picture(session, number, name)? else { return Ok(true) };
    session.record(fault);
    Ok(false)
}

pub(super) fn send_picture(session: &mut Session, number: usize, name: Option<&str>) -> Outcome {
    session.send(&format!("DISPLAY\n{}", picture(number, name)), session.cause)
}

/// Sends a new picture. A client takes messages in order, so once it shows, all before are done.
pub(super) fn redraw(session: &mut Session, number: usize, name: Option<&str>) -> Outcome<bool> {
    send_picture(session, number, name)?;
    expect_picture(session, number, name)
}

/// A client in a game, and whether it shows the map.
pub(super) fn seated<'a>(
    case: &'a Case,
    name: Option<&str>,
    window: Setup,
) -> Outcome<(Session<'a>, bool)> {
    let mut session = call(case, LOOPBACK, name, &window)?;
    welcome(&mut session, name)?;
    let is_drawn = expect_picture(&mut session, 0, name)?;
    Ok((session, is_drawn))
}
