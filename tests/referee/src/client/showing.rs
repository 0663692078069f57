//! What the client shows: the status line, the map, errors, and a window that is too small.

use super::scene::{self, COLUMNS, LETTER, LOOPBACK, PLAYER, ROWS, redraw, seated};
use super::session::Session;
use crate::case::Case;
use crate::finding::{Fault, Outcome, Stop};
use crate::plain::{self, quoted};
use crate::process::Setup;
use crate::rules::{ROBUSTNESS, Rule};
use crate::scenario::Scenario;

fn status_line(name: Option<&str>, purse: i64, left: i64) -> String {
    match name {
        Some(_) => format!("Player {LETTER} has {purse} nuggets ({left} nuggets unclaimed)."),
        None => format!("Spectator: {left} nuggets unclaimed."),
    }
}

/// In any words.
fn has_status(line: &str, name: Option<&str>, purse: i64, left: i64) -> bool {
    let has = |number| plain::numbers(line).any(|other| other == number);
    has(left) && (name.is_none() || has(purse) && plain::words(line).any(|word| word == LETTER))
}

pub(super) fn status(window: Setup) -> Vec<Scenario<'static>> {
    let rules = &[Rule::Status, Rule::StatusAtOnce, Rule::StatusWords, Rule::Received];
    vec![Scenario::new(rules, move |case| {
        follow_gold(&mut seated(case, PLAYER, window)?.0, PLAYER, [[17, 17, 233], [0, 17, 8]])
    })]
}

/// The status line must be right at the start, and after each `GOLD`.
pub(super) fn follow_gold(
    session: &mut Session,
    name: Option<&str>,
    golds: [[i64; 3]; 2],
) -> Outcome {
    expect_status(session, name, 0, 250)?;
    for (number, [taken, purse, left]) in (1..).zip(golds) {
        let gold = format!("GOLD {taken} {purse} {left}");
        session.send(&gold, "GOLD")?;
        let late =
            Fault::new(Rule::StatusAtOnce, "The status changed only when a DISPLAY followed.");
        let is_prompt = session.case.knows(&late)
            || session.eventually(|it| has_status(&it.screen.status(), name, purse, left))?;
        let late = late.showing(session.screen.picture());
        let says_taken = |line: &String| plain::numbers(line).filter(|n| *n == taken).count() > 1;
        let has_said = |session: &Session| session.screen.status_lines.iter().any(says_taken);
        let had_said = has_said(session);
        scene::send_picture(session, 2 * number, name)?;
        expect_status(session, name, purse, left)?;
        if !is_prompt {
            session.record(late);
        }
        if taken > 0 && !had_said && !session.eventually(has_said)? {
            let detail = format!("After `{gold}`, it never said `GOLD received: {taken}`.");
            session.show(Fault::new(Rule::Received, detail));
        }
    }
    Ok(())
}

fn expect_status(session: &mut Session, name: Option<&str>, purse: i64, left: i64) -> Outcome {
    let right = status_line(name, purse, left);
    let differs = |session: &Session, rule| {
        let shown = quoted(session.screen.status());
        Fault::new(rule, format!("The first line is {shown}, for {}.", quoted(&right)))
    };
    if !session.eventually(|session| has_status(&session.screen.status(), name, purse, left))? {
        return Err(session.show(differs(session, Rule::Status)));
    }
    if !session.case.knows(&differs(session, Rule::StatusWords))
        && !session.eventually(|session| session.screen.status().starts_with(&right))?
    {
        session.show(differs(session, Rule::StatusWords));
    }
    Ok(())
}

pub(super) fn map(window: Setup) -> Vec<Scenario<'static>> {
    vec![Scenario::new(&[Rule::MapShown, Rule::MapPlace], move |case| {
        let (mut session, is_drawn) = seated(case, PLAYER, window)?;
        let place = session.screen.find(&scene::picture(0, PLAYER));
        if let Some((row, column)) = place.filter(|place| *place != (1, 0)) {
            let detail = format!("It begins on line {}, in column {}.", row + 1, column + 1);
            session.show(Fault::new(Rule::MapPlace, detail));
        }
        session.cause = "DISPLAY";
        if is_drawn && redraw(&mut session, 1, PLAYER)? {
            redraw(&mut session, 2, PLAYER)?;
        }
        Ok(())
    })]
}

pub(super) fn window(enough: Setup) -> Vec<Scenario<'static>> {
    let too_short = Setup { rows: ROWS as u16 - 1, ..Setup::default() };
    let too_narrow = Setup { columns: COLUMNS as u16 - 9, ..Setup::default() };
    let scenario =
        |small| Scenario::new(&[Rule::Window], move |case| small_window(case, &small, enough));
    [too_short, too_narrow].map(scenario).into()
}

pub(super) fn is_about_size(line: &str) -> bool {
    let hints =
        ["window", "screen", "terminal", "size", "large", "small", "big", "wide", "col", "expand"];
    hints.iter().any(|hint| line.to_lowercase().contains(hint))
}

fn small_window(case: &Case, setup: &Setup, enough: Setup) -> Outcome {
    let mut session = scene::call(case, LOOPBACK, PLAYER, setup)?;
    scene::welcome(&mut session, PLAYER)?;
    session.cause = "a small window";
    // It may speak before it starts curses, on either stream.
    let said = |session: &Session| {
        let (screen, stderr) = (session.screen.text(), session.process.stderr.text());
        let below_status =
            screen.lines().filter(|line| !line.contains("unclaimed") || is_about_size(line));
        below_status
            .chain(stderr.lines().filter(|line| is_about_size(line)))
            .collect::<Vec<_>>()
            .join("\n")
    };
    let names_size = |session: &Session| {
        let needed = if usize::from(setup.rows) < ROWS { ROWS } else { COLUMNS } as i64;
        plain::numbers(&said(session)).any(|number| (needed..needed + 4).contains(&number))
    };
    let has_words =
        |session: &Session| plain::words(&said(session)).filter(|word| word.len() > 2).count() > 1;
    let is_told = session.settles(names_size)?;
    session.rest()?;
    if let Some(crash) = session.process.crash(session.cause) {
        return Err(session.record(crash));
    } else if session.process.ending.is_some() {
        return Err(session.show(Fault::new(Rule::Window, "It exited, and didn't wait.")));
    } else if !is_told && !has_words(&session) {
        return Err(session.show(Fault::new(Rule::Window, "It said nothing of the window.")));
    } else if !is_told {
        session.show(Fault::new(Rule::WindowSize, "Its message doesn't name the size."));
    }

    session.resize(enough.rows, enough.columns)?;
    let is_drawn = |session: &Session| {
        session.screen.text().contains('@') && session.screen.text().contains("#####")
    };
    // The course leaves open how the user says that it is done. Most clients ask for Enter.
    for (number, key) in (1..).zip(*b"\r\r c") {
        session.rest()?;
        if let Some(death) = session.process.death(session.cause) {
            return Err(session.record(death));
        } else if number > 1 && is_drawn(&session) {
            return Ok(());
        }
        session.press(key);
        session.rest()?;
        session.cause = "a resize";
        scene::send_picture(&mut session, 2 * number, PLAYER)?;
    }
    if session.settles(is_drawn)? {
        return Ok(());
    }
    let unjudged = Stop::Unjudged("it didn't go on in a larger window; try that by hand".into());
    Err(session.process.death(session.cause).map_or(unjudged, |death| session.record(death)))
}

/// Sends a message that the status line should tell of, and then a picture, in case it waits for
/// one.
fn expect_note(
    session: &mut Session,
    (message, cause): (&str, &'static str),
    is_note: impl Fn(&String) -> bool,
    if_missing: Fault,
) -> Outcome {
    let has_note = |session: &Session| session.screen.status_lines.iter().any(&is_note);
    session.send(message, cause)?;
    let is_prompt = session.eventually(has_note)?;
    let screen = session.screen.picture();
    scene::send_picture(session, 38, PLAYER)?;
    // If the client has died or hung, that is the finding.
    scene::await_picture(session, 38, PLAYER)?;
    if !is_prompt {
        let late = Fault::new(Rule::StatusAtOnce, "The note came only when a DISPLAY followed.");
        session.record(if has_note(session) { late } else { if_missing }.showing(screen));
    }
    Ok(())
}

pub(super) fn error(window: Setup) -> Vec<Scenario<'static>> {
    vec![Scenario::new(&[Rule::ErrorShown], move |case| {
        let missing = Fault::new(Rule::ErrorShown, "The first line never had `no way through`.");
        let is_note = |line: &String| line.contains("no way through");
        let (mut session, _) = seated(case, PLAYER, window)?;
        expect_note(&mut session, ("ERROR no way through", "ERROR"), is_note, missing)
    })]
}

pub(super) fn malformed(window: Setup) -> Vec<Scenario<'static>> {
    let long = "long ".repeat(280);
    let groups: [(_, &[&str]); 4] = [
        ("an unknown message", &["BANANA split", "QUITE so", "%s%s %s%s%n", &long]),
        ("a malformed GOLD", &["GOLD x", "GOLD 3 4"]),
        ("a malformed GRID", &["GRID x"]),
        ("a message of one word or none", &["", "BANANA", "DISPLAY"]),
    ];
    let mut scenarios = Vec::new();
    for (cause, messages) in groups {
        let messages: Vec<String> = messages.iter().map(|message| (*message).into()).collect();
        let play = move |case: &Case| ignore_all(case, window, &messages, cause);
        scenarios.push(Scenario::new(ROBUSTNESS, play));
    }
    // Two are enough to tell whether it makes notes. Many clients don't survive the second.
    scenarios.push(Scenario::new(&[Rule::Noted], move |case| {
        for (message, cause) in
            [("BANANA split", "an unknown message"), ("GOLD x", "a malformed GOLD")]
        {
            let (mut session, _) = seated(case, PLAYER, window)?;
            session.rest()?;
            let before = session.screen.status();
            let detail = format!("After {}, the first line stayed as it was.", quoted(message));
            let is_note = |line: &String| !before.contains(line.trim());
            let missing = Fault::new(Rule::Noted, detail);
            if !case.knows(&missing) {
                expect_note(&mut session, (message, cause), is_note, missing)?;
            }
            case.rules_are_judged();
        }
        Ok(())
    }));
    scenarios
}

/// It must play on after each message, as well as it did before.
fn ignore_all(case: &Case, window: Setup, messages: &[String], cause: &'static str) -> Outcome {
    let (mut session, is_drawn) = seated(case, PLAYER, window)?;
    let is_map_trusted = is_drawn && redraw(&mut session, 36, PLAYER)?;
    session.rest()?;
    let before = session.screen.status();
    for (number, message) in (1..).zip(messages) {
        session.send(message, cause)?;
        scene::send_picture(&mut session, 2 * number, PLAYER)?;
        if !is_map_trusted {
            session.rest()?;
            session.expect_alive()?;
        } else if let Some(fault) = scene::await_picture(&mut session, 2 * number, PLAYER)? {
            let detail = format!("After {}, it no longer shows the map.", quoted(message));
            return Err(session.record(Fault::new(Rule::Obeyed, detail).showing(fault.picture)));
        }
        expect_same_status(&mut session, &before, message)?;
    }
    Ok(())
}

/// A note may take the whole line, so only a line that is still a status is judged.
fn expect_same_status(session: &mut Session, before: &str, message: &str) -> Outcome {
    let is_unharmed = |session: &Session| {
        let line = session.screen.status();
        !line.contains("unclaimed") || has_status(&line, PLAYER, 0, 250)
    };
    if has_status(before, PLAYER, 0, 250) && !session.eventually(is_unharmed)? {
        let line = quoted(session.screen.status());
        let detail = format!("After {}, the first line is {line}.", quoted(message));
        return Err(session.show(Fault::new(Rule::Obeyed, detail)));
    }
    Ok(())
}
