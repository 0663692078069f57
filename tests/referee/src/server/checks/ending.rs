//! The ways out of a game, and messages that have no place in one.

use crate::finding::{Fault, Stop, Symptom};
use crate::plain;
use crate::rules::{ROBUSTNESS, Rule};
use crate::scenario::{MEMORY_RULES, Scenario};
use crate::server::bench::Bench;
use crate::server::game::{END, Game};
use crate::server::port;
use std::time::Duration;

/// Some servers pause before they exit.
const EXIT: Duration = Duration::from_secs(4);
/// Lines on stdout beside the summary: the port, and a greeting or two.
const FEW_LINES: usize = 6;

pub(super) fn leaving<'a>(bench: &'a Bench) -> Vec<Scenario<'a>> {
    vec![
        bench.scenario(&[Rule::Goodbye, Rule::LeaverStays, Rule::LeaveUpdate], |game| {
            let (ada, grace) = (game.join("Ada")?, game.join("Grace")?);
            game.collect(grace)?;
            let place = game.at(grace);
            game.leave(grace)?;
            game.walk_to(ada, place)?;
            game.rules_are_judged();
            let edsger = game.join("Edsger")?;
            game.finish(&[ada, edsger])
        }),
        bench.scenario(&[], |game| {
            let ada = game.join("Ada")?;
            game.leave(ada)?;
            if game.link.await_exit(EXIT / 8)? {
                game.rest(ada)?;
                game.accuse(Rule::Deserted, ada, "It exited when its only player quit.");
            }
            Ok(())
        }),
    ]
}

const ENDING: &[Rule] = &[
    Rule::GameEnd,
    Rule::SummaryTitle,
    Rule::SummaryRows,
    Rule::SummaryPrinted,
    Rule::ServerExit,
    Rule::Announcement,
    Rule::Chatter,
];

pub(super) fn ending<'a>(bench: &'a Bench) -> Vec<Scenario<'a>> {
    vec![
        bench.scenario(ENDING, |game| {
            let was_announced = port::is_announced(game.link.port, &game.link.process);
            let players = [game.join("Ada")?, game.join("Grace")?, game.join("Edsger")?];
            game.finish(&players[..2])?;
            if !game.link.await_exit(EXIT)? {
                let fault = Fault::new(Rule::ServerExit, "It sent the summary, and still runs.");
                game.link.record(fault.with_symptom(Symptom::Hang), 0);
            }
            game.rest(0)?;
            judge_output(game, was_announced);
            Ok(())
        }),
        // A sprint may go on after the game has been taken down.
        bench.scenario(&[], |game| {
            let ada = game.join("Ada")?;
            game.sprint_over_last_pile(ada)?;
            game.link.await_exit(EXIT / 4).map(drop)
        }),
    ]
}

/// Leaks show only when it exits.
pub(super) fn whole_game<'a>(bench: &'a Bench) -> Scenario<'a> {
    bench.scenario(MEMORY_RULES, |game| {
        let players = [game.join("Ada")?, game.join("Grace")?];
        game.finish(&players)?;
        if !game.link.await_exit(EXIT)? {
            let fault = Fault::new(Rule::ServerExit, "It sent the summary, and still runs.");
            return Err(game.link.record(fault.with_symptom(Symptom::Hang), 0));
        }
        game.rest(0)?;
        game.link.process.crash(END).map_or(Ok(()), |_| Err(Stop::Broken(Rule::Crash, END)))
    })
}

fn judge_output(game: &Game, was_announced: bool) {
    let process = &game.link.process;
    let accuse = |rule, detail: String| {
        let mut observation = game.link.observe(Fault::new(rule, detail), 0);
        observation.last_output = process.last_output();
        game.link.case.record(observation);
    };
    if let Some(code) = process.ending.and_then(|ending| ending.code()).filter(|code| *code != 0)
        && process.crash(END).is_none()
    {
        accuse(Rule::ExitCode, format!("After a whole game, it exited with {code}."));
    }
    let (stdout, stderr) = (process.stdout.text(), process.stderr.text());
    let summary = game.summary.as_deref().unwrap_or_default();
    let has_summary = |text: &str| {
        let last_row = summary.trim_end().lines().last().unwrap_or_default().trim();
        text.to_uppercase().contains("GAME OVER") && text.contains("Grace")
            || text.contains(last_row)
    };
    let is_printed = has_summary(&stdout) || has_summary(&stderr);
    if process.crash(END).is_some() {
        game.link.case.leave_unjudged(Rule::ServerExit, Stop::Broken(Rule::Crash, END));
        if !is_printed {
            game.link.case.leave_unjudged(Rule::SummaryPrinted, Stop::Broken(Rule::Crash, END));
        }
    } else if !is_printed {
        accuse(Rule::SummaryPrinted, "The summary is on neither stdout nor stderr.".into());
    }
    if !was_announced {
        let port = game.link.port;
        let has_gap = process.stdout.has_gap || process.stderr.has_gap;
        if has_gap || port::is_announced(port, process) {
            accuse(Rule::LateAnnouncement, "It had not shown its port when play began.".into())
        } else {
            accuse(Rule::Announcement, format!("It listened on {port}, and never said so."))
        }
    }
    let lines = stdout.lines().filter(|line| !line.trim().is_empty()).count();
    if lines > summary.lines().count() + FEW_LINES {
        accuse(
            Rule::Chatter,
            format!("In one game it printed {} there.", plain::count(lines, "line")),
        );
    }
}

pub(super) fn malformed<'a>(bench: &'a Bench) -> Vec<Scenario<'a>> {
    let (long, binary) = ("long ".repeat(280), b"\xff \xfe\x00\x01\x80\n\r");
    let from_strangers: [(_, &[&[u8]]); 4] = [
        ("a stranger's KEY", &[b"KEY h", b"KEY L", b"KEY Q"]),
        ("an empty datagram", &[b""]),
        ("an unknown message", &[b"HELLO there", b"%s%s %s%s%n", binary, long.as_bytes()]),
        ("a misspelt join", &[b"play Eve", b"PLAYER Eve", b"SPECTATES"]),
    ];
    let from_players: [(_, &[&[u8]]); 3] = [
        ("an unknown message", &[b"HELLO there", b"GOLD 9 9 0", b"key h"]),
        ("a KEY with no key", &[b"KEY ", b"KEY"]),
        ("a KEY with more than a key", &[b"KEY hh", b"KEY ll", b"KEY Quit"]),
    ];
    let groups = from_strangers.map(|group| (true, group)).into_iter();
    let mut scenarios = Vec::new();
    for (is_stranger, (cause, messages)) in groups.chain(from_players.map(|group| (false, group))) {
        let messages: Vec<Vec<u8>> = messages.iter().map(|message| message.to_vec()).collect();
        scenarios.push(bench.scenario(ROBUSTNESS, move |game| {
            let ada = game.join("Ada")?;
            game.shuffle(ada, None)?;
            for message in &messages {
                let sender = if is_stranger { game.stranger()? } else { ada };
                game.ignore((sender, message), ada, Rule::Obeyed, cause)?;
            }
            // A late answer to the last of them is seen with one more step.
            game.shuffle(ada, None)
        }));
    }
    scenarios.push(bench.scenario(&[], |game| {
        let ada = game.join("Ada")?;
        let (old, new) = (game.watch()?, game.watch()?);
        game.ignore((new, b"KEY h"), ada, Rule::UnknownKey, "a spectator's move")?;
        game.ignore((old, b"KEY Q"), ada, Rule::Obeyed, "a stranger's KEY")
    }));
    scenarios
}
