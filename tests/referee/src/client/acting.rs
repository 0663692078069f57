//! What the client does: its arguments, its join, its keys, and the ways that it ends.

use super::scene::{self, LOOPBACK, PLAYER, SPECTATOR, judge_message, seated};
use super::session::{self, Session};
use crate::finding::{Fault, Outcome, Stop, Symptom};
use crate::plain::quoted;
use crate::process::{Process, Setup, Stopwatch};
use crate::rules::Rule;
use crate::trial::Case;
use std::time::Duration;

const SUMMARY: &str = "GAME OVER:\nK        180 Ada Lovelace\nB         70 Grace";
/// A client that has a socket, and has slept for this long, is waiting for a game.
const SETTLED: Duration = Duration::from_secs(2);

pub(super) fn arguments(case: &Case) {
    case.attempt(|| {
        let (_sockets, port) = session::listen()?;
        let mistakes: [(&[&str], _, _); 3] = [
            (&[LOOPBACK], "no port", Rule::Defaults),
            (&[LOOPBACK, "seven", "Ada"], "a port that is no number", Rule::Arguments),
            (&[LOOPBACK, &port, "Ada", "Lovelace"], "too many arguments", Rule::Arguments),
        ];
        for (arguments, what, if_started) in mistakes {
            let has_started = |process: &mut Process, watch: &Stopwatch| {
                watch.asleep > SETTLED && !process.sockets().is_empty()
            };
            case.attempt(|| case.expect_refusal(arguments, what, if_started, has_started));
        }
        Ok(())
    });
}

pub(super) fn handshake(case: &Case) {
    for (host, name) in [(LOOPBACK, PLAYER), ("localhost", SPECTATOR)] {
        case.attempt(|| scene::call(case, host, name, &Setup::default()).map(drop));
    }
}

fn sent_keys<'a>(session: &'a Session) -> impl Iterator<Item = &'a Vec<u8>> {
    // A join may have been sent again before our answer was read.
    session.heard.iter().filter(|sent| !sent.starts_with(b"PLAY") && !sent.starts_with(b"SPECTATE"))
}

/// Returns what it sent, if anything.
fn type_key(session: &mut Session, key: u8) -> Outcome<Option<Vec<u8>>> {
    session.press(key);
    session.eventually(|session| sent_keys(session).next().is_some())?;
    Ok(sent_keys(session).next().cloned())
}

fn expect_key(session: &mut Session, key: u8) -> Outcome {
    let Some(sent) = type_key(session, key)? else {
        let fault = Fault::new(Rule::KeySent, format!("It sent nothing for {}.", quoted([key])));
        return Err(session.record(fault.with_symptom(Symptom::Silence)));
    };
    judge_message(session, &sent, &format!("KEY {}", char::from(key)), Rule::KeySent);
    Ok(())
}

pub(super) fn keys(case: &Case) {
    case.attempt(|| {
        let (mut session, is_drawn) = seated(case, PLAYER)?;
        for (number, key) in (1..).zip(*b"hjklyubnHJKLYUBN") {
            expect_key(&mut session, key)?;
            // A server answers a move, and by the time that shows, any repeat of the key is here.
            if is_drawn {
                scene::redraw(&mut session, 2 * number, PLAYER)?;
            }
        }
        if type_key(&mut session, b'x')?.is_none() {
            session.record(Fault::new(Rule::KeyWithheld, "It sent nothing for `x`."));
        }
        expect_key(&mut session, b'Q')
    });
    case.attempt(|| expect_key(&mut seated(case, SPECTATOR)?.0, b'Q'));
}

pub(super) fn eof(case: &Case) {
    case.attempt(|| {
        let setup = Setup { has_piped_input: true, ..Setup::default() };
        let mut session = Session::start(case, LOOPBACK, PLAYER.as_slice(), &setup)?;
        let picture = scene::picture(0, PLAYER);
        if session.has_called()? {
            scene::welcome(&mut session, PLAYER)?;
            session.settles(|session| session.screen.find(&picture).is_some())?;
        }
        if session.process.ending.is_some() || session.cause == "starting" {
            return Err(Stop::Unjudged("it won't play with a pipe for its input".into()));
        }
        session.end_input();
        let is_quit = |sent: &Vec<u8>| sent.starts_with(b"KEY Q");
        if session.settles(|session| session.heard.iter().any(is_quit))? {
            return Ok(());
        }
        let sent: Vec<_> = sent_keys(&session).collect();
        let mut detail = match sent[..] {
            [] => "It sent nothing".into(),
            [only] => format!("It sent only {}", quoted(only)),
            [first, ..] => format!("It sent {} over and over", quoted(first)),
        };
        detail += if session.process.ending.is_some() { ", and exited." } else { "." };
        let crash = session.process.crash(session.cause);
        Err(session.record(crash.unwrap_or(Fault::new(Rule::EndOfInput, detail))))
    });
}

pub(super) fn ending(case: &Case) {
    case.attempt(|| quit(&mut seated(case, PLAYER)?.0, SUMMARY, "QUIT"));
    case.attempt(|| {
        let mut session = scene::call(case, LOOPBACK, PLAYER, &Setup::default())?;
        quit(
            &mut session,
            "Game is full: no more players can join.",
            "a QUIT in place of the welcome",
        )
    });
}

fn quit(session: &mut Session, explanation: &str, cause: &'static str) -> Outcome {
    session.send(&format!("QUIT {explanation}"), cause)?;
    if !session.await_exit()? {
        let fault = Fault::new(Rule::ClientExit, "It still runs.").with_symptom(Symptom::Hang);
        return Err(session.show(fault));
    }
    let state = session.screen.state();
    let disorder = [
        (!session.has_shell_modes()?, "typing is no longer echoed and edited"),
        (state.alternate_screen(), "the game's screen is still up"),
        (state.hide_cursor(), "the cursor is hidden"),
    ];
    if let Some((_, what)) = disorder.into_iter().find(|(is_so, _)| *is_so) {
        session.record(Fault::new(Rule::Terminal, format!("It exited, and {what}.")));
    }

    let (screen, stderr) = (session.screen.text(), session.process.stderr.text());
    let has_all = |text: &str| explanation.lines().all(|line| text.contains(line));
    // The message module logs all that arrives, which is not the client's doing.
    let is_on_stderr = has_all(&stderr) && !stderr.contains("message_loop");
    let wrong = |detail| Fault::new(Rule::Explanation, detail).maybe_effect_of(&[Rule::Terminal]);
    if !has_all(&screen) && !is_on_stderr {
        session.show(wrong("It exited, and the explanation is not on the screen."));
    } else if has_all(&screen) && state.cursor_position().1 != 0 {
        session.show(wrong("It printed no newline after the explanation."));
    } else if screen.contains("QUIT ") {
        session.show(Fault::new(Rule::QuitWord, "It printed the whole message."));
    }
    let code = session.process.ending.and_then(|ending| ending.code());
    if let Some(code) = code.filter(|code| *code != 0 && explanation == SUMMARY) {
        session.record(Fault::new(
            Rule::ExitCode,
            format!("After the summary, it exited with {code}."),
        ));
    }
    Ok(())
}
