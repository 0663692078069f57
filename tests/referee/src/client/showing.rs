//! What the client shows: the status line, the map, errors, and a window that is too small.

use super::scene::{self, COLUMNS, LETTER, LOOPBACK, PLAYER, ROWS, SPECTATOR, redraw, seated};
use super::session::Session;
use crate::finding::{Fault, Outcome, Stop};
use crate::plain::{self, quoted};
use crate::process::Setup;
use crate::rules::Rule;
use crate::trial::Case;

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

pub(super) fn status(case: &Case) {
    let steps = [(PLAYER, [[17, 17, 233], [0, 17, 8]]), (SPECTATOR, [[0, 0, 233], [0, 0, 8]])];
    for (name, golds) in steps {
        case.attempt(|| {
            let (mut session, _) = seated(case, name)?;
            expect_status(&mut session, name, 0, 250)?;
            for (number, [taken, purse, left]) in (1..).zip(golds) {
                session.send(&format!("GOLD {taken} {purse} {left}"), "GOLD")?;
                let late = Fault::new(Rule::StatusAtOnce, "The status changed only when a DISPLAY followed.");
                let is_prompt = case.knows(&late)
                    || session.eventually(|s| has_status(&s.screen.status(), name, purse, left))?;
                let late = late.showing(session.screen.picture());
                let says_taken = |line: &String| plain::numbers(line).filter(|n| *n == taken).count() > 1;
                let has_said = session.screen.status_lines.iter().any(says_taken);
                session.send(&format!("DISPLAY\n{}", scene::picture(2 * number, name)), "GOLD")?;
                expect_status(&mut session, name, purse, left)?;
                if !is_prompt {
                    session.record(late);
                }
                if taken > 0 && !has_said && !session.eventually(|s| s.screen.status_lines.iter().any(says_taken))? {
                    let detail = format!("After `GOLD {taken} {purse} {left}`, it never said `GOLD received: {taken}`.");
                    session.show(Fault::new(Rule::Received, detail));
                }
            }
            Ok(())
        });
    }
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

pub(super) fn map(case: &Case) {
    for name in [PLAYER, SPECTATOR] {
        case.attempt(|| {
            let (mut session, is_drawn) = seated(case, name)?;
            let place = session.screen.find(&scene::picture(0, name));
            if let Some((row, column)) = place.filter(|place| *place != (1, 0)) {
                let detail = format!("It begins on line {}, in column {}.", row + 1, column + 1);
                session.show(Fault::new(Rule::MapPlace, detail));
            }
            session.cause = "DISPLAY";
            if is_drawn && redraw(&mut session, 1, name)? {
                redraw(&mut session, 2, name)?;
            }
            Ok(())
        });
    }
}

pub(super) fn window(case: &Case) {
    let (too_short, too_narrow) = ((ROWS as u16 - 1, 100), (30, COLUMNS as u16 - 9));
    for (rows, columns) in [too_short, too_narrow] {
        case.attempt(|| small_window(case, &Setup { rows, columns, ..Setup::default() }));
    }
}

fn small_window(case: &Case, setup: &Setup) -> Outcome {
    let mut session = scene::call(case, LOOPBACK, PLAYER, setup)?;
    scene::welcome(&mut session, PLAYER)?;
    session.cause = "a small window";
    let is_about_size = |line: &&str| {
        let hints = [
            "window", "screen", "terminal", "size", "large", "small", "big", "wide", "col",
            "expand",
        ];
        hints.iter().any(|hint| line.to_lowercase().contains(hint))
    };
    // It may speak before it starts curses, on either stream.
    let said = |session: &Session| {
        let (screen, stderr) = (session.screen.text(), session.process.stderr.text());
        let below_status =
            screen.lines().filter(|line| !line.contains("unclaimed") || is_about_size(line));
        below_status.chain(stderr.lines().filter(is_about_size)).collect::<Vec<_>>().join("\n")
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

    let Setup { rows, columns, .. } = Setup::default();
    session.resize(rows, columns)?;
    // The course leaves open how the user says that it is done. Most clients ask for Enter.
    for (number, key) in (1..).zip(*b"\r\r c") {
        session.rest()?;
        session.press(key);
        session.rest()?;
        let picture = scene::picture(2 * number, PLAYER);
        session.send(&format!("DISPLAY\n{picture}"), "a resize")?;
        if session.settles(|session| session.screen.find(&picture).is_some())? {
            return Ok(());
        } else if let Some(death) = session.process.death(session.cause) {
            return Err(session.record(death));
        }
    }
    Err(Stop::Unjudged("it didn't go on in a larger window; try that by hand".into()))
}

/// Sends a message that the status line should tell of, and then a picture, which shows that the
/// client plays on. If it doesn't, that is the finding.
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
    redraw(session, 38, PLAYER)?;
    if !is_prompt {
        let late = Fault::new(Rule::StatusAtOnce, "The note came only when a DISPLAY followed.");
        session.record(if has_note(session) { late } else { if_missing }.showing(screen));
    }
    Ok(())
}

pub(super) fn error(case: &Case) {
    case.attempt(|| {
        let missing = Fault::new(Rule::ErrorShown, "The first line never had `no way through`.");
        let is_note = |line: &String| line.contains("no way through");
        expect_note(
            &mut seated(case, PLAYER)?.0,
            ("ERROR no way through", "ERROR"),
            is_note,
            missing,
        )
    });
}

pub(super) fn malformed(case: &Case) {
    let long = "long ".repeat(280);
    // Two are enough to tell whether it makes notes.
    let groups: [(_, &[&str], _); 4] = [
        ("an unknown message", &["BANANA split", "QUITE so", "%s%s %s%s%n", &long], true),
        ("a malformed GOLD", &["GOLD x", "GOLD 3 4"], true),
        ("a malformed GRID", &["GRID x"], false),
        ("a message of one word or none", &["", "BANANA", "DISPLAY"], false),
    ];
    for (cause, messages, wants_note) in groups {
        case.attempt(|| {
            let (mut session, is_drawn) = seated(case, PLAYER)?;
            session.rest()?;
            let before = session.screen.status();
            for (index, message) in messages.iter().enumerate() {
                if wants_note && index == 0 {
                    let detail =
                        format!("After {}, the first line stayed as it was.", quoted(message));
                    let is_note = |line: &String| !before.contains(line.trim());
                    expect_note(
                        &mut session,
                        (message, cause),
                        is_note,
                        Fault::new(Rule::Noted, detail),
                    )?;
                } else {
                    session.send(message, cause)?;
                }
                if !is_drawn || !redraw(&mut session, 2 * index + 2, PLAYER)? {
                    return Err(Stop::Broken(Rule::MapShown, ""));
                }
                expect_same_status(&mut session, &before, message)?;
            }
            Ok(())
        });
    }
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
