//! What the client does: its arguments, its join, its keys, and the ways that it ends.

use super::scene::{self, LOOPBACK, PLAYER, SPECTATOR, judge_message, seated};
use super::session::{self, Session};
use super::showing;
use crate::case::Case;
use crate::finding::{Fault, Outcome, Stop, Symptom};
use crate::plain::quoted;
use crate::process::{Process, Setup, Stopwatch};
use crate::rules::Rule;
use crate::scenario::{MEMORY_RULES, Scenario};
use std::time::Duration;

const SUMMARY: &str = "GAME OVER:\nK        180 Ada Lovelace\nB         70 Grace";
/// A client that has a socket, and has had this long, is waiting for a game.
const SETTLED: Duration = Duration::from_secs(2);

pub(super) fn arguments() -> Vec<Scenario<'static>> {
    const PORT: &str = "PORT";
    let mistakes: [(&[&str], _, _); 3] = [
        (&[LOOPBACK], "no port", Rule::Defaults),
        (&[LOOPBACK, "seven", "Ada"], "a port that is no number", Rule::Arguments),
        (&[LOOPBACK, PORT, "Ada", "Lovelace"], "too many arguments", Rule::Arguments),
    ];
    let scenario = |(arguments, what, if_started): (&'static [&str], _, _)| {
        let play = move |case: &Case| {
            let (_sockets, port) = session::listen()?;
            let arguments: Vec<_> =
                arguments.iter().map(|it| if *it == PORT { &*port } else { it }).collect();
            let has_started = |process: &mut Process, watch: &Stopwatch| {
                watch.has_passed(SETTLED) && !process.sockets().is_empty()
            };
            case.expect_refusal(&arguments, what, if_started, has_started)
        };
        Scenario::new(&[Rule::Arguments], play).without_game()
    };
    mistakes.map(scenario).into()
}

pub(super) fn handshake(window: Setup) -> Vec<Scenario<'static>> {
    let scenario = |(host, name)| {
        Scenario::new(&[Rule::Join], move |case| scene::call(case, host, name, &window).map(drop))
            .without_game()
    };
    [(LOOPBACK, PLAYER), ("localhost", SPECTATOR)].map(scenario).into()
}

fn sent_keys<'a>(session: &'a Session) -> impl Iterator<Item = &'a Vec<u8>> {
    // A join may have been sent again before our answer was read.
    session.heard.iter().filter(|sent| !sent.starts_with(b"PLAY") && !sent.starts_with(b"SPECTATE"))
}

/// Returns what it sent, if anything.
pub(super) fn type_key(session: &mut Session, key: u8) -> Outcome<Option<Vec<u8>>> {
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

pub(super) fn keys(window: Setup) -> Vec<Scenario<'static>> {
    vec![Scenario::new(&[Rule::KeySent, Rule::KeyWithheld], move |case| {
        let (mut session, mut is_drawn) = seated(case, PLAYER, window)?;
        for (number, key) in (1..).zip(*b"hjklyubnHJKLYUBN") {
            expect_key(&mut session, key)?;
            // A server answers a move, and by the time that shows, any repeat of the key is here.
            is_drawn = is_drawn && scene::redraw(&mut session, 2 * number, PLAYER)?;
        }
        if type_key(&mut session, b'x')?.is_none() {
            session.record(Fault::new(Rule::KeyWithheld, "It sent nothing for `x`."));
        }
        expect_key(&mut session, b'Q')
    })]
}

pub(super) fn spectator(window: Setup) -> Vec<Scenario<'static>> {
    vec![Scenario::new(&[Rule::Watching], move |case| {
        let (mut session, is_drawn) = seated(case, SPECTATOR, window)?;
        if !is_drawn || !scene::redraw(&mut session, 1, SPECTATOR)? {
            return Err(Rule::Watching.into());
        }
        showing::follow_gold(&mut session, SPECTATOR, [[0, 0, 233], [0, 0, 8]])?;
        expect_key(&mut session, b'Q')
    })]
}

pub(super) fn eof(window: Setup) -> Vec<Scenario<'static>> {
    vec![Scenario::new(&[Rule::EndOfInput], move |case| {
        let setup = Setup { has_piped_input: true, ..window };
        let mut session = Session::start(case, LOOPBACK, PLAYER.as_slice(), &setup)?;
        let picture = scene::picture(0, PLAYER);
        if session.has_called()? {
            scene::welcome(&mut session, PLAYER)?;
            session.settles(|session| session.screen.find(&picture).is_some())?;
        }
        let is_stuck = session.process.has_unread_datagram() || session.cause == "starting";
        if session.process.ending.is_some() || is_stuck {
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
    })]
}

pub(super) fn ending(window: Setup) -> Vec<Scenario<'static>> {
    vec![
        Scenario::new(&[Rule::ClientExit, Rule::Explanation, Rule::Terminal], move |case| {
            quit(&mut seated(case, PLAYER, window)?.0, SUMMARY, "QUIT")
        }),
        Scenario::new(&[], move |case| {
            let mut session = scene::call(case, LOOPBACK, PLAYER, &window)?;
            let full = "Game is full: no more players can join.";
            quit(&mut session, full, "a QUIT in place of the welcome")
        }),
    ]
}

/// Leaks show only when it exits.
pub(super) fn whole_game(window: Setup) -> Scenario<'static> {
    Scenario::new(MEMORY_RULES, move |case| {
        let (mut session, _) = seated(case, PLAYER, window)?;
        type_key(&mut session, b'l')?;
        session.send("GOLD 17 17 233", "GOLD")?;
        scene::redraw(&mut session, 2, PLAYER)?;
        quit(&mut session, SUMMARY, "QUIT")
    })
}

fn quit(session: &mut Session, explanation: &str, cause: &'static str) -> Outcome {
    session.send(&format!("QUIT {explanation}"), cause)?;
    if !session.await_exit()? {
        let fault = Fault::new(Rule::ClientExit, "It still runs.").with_symptom(Symptom::Hang);
        return Err(session.record(fault.slight_if(explanation != SUMMARY)));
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
    let wrong = |detail| Fault::new(Rule::Explanation, detail);
    if state.alternate_screen() {
        session.case.leave_unjudged(Rule::Explanation, Rule::Terminal.into());
    } else if !has_all(&screen) && !is_on_stderr {
        let fault = wrong("It exited, and the explanation is not on the screen.");
        session.show(fault.slight_if(explanation != SUMMARY));
    } else if has_all(&screen) && state.cursor_position().1 != 0 {
        session.show(wrong("It printed no newline after the explanation.").slight_if(true));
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
