//! The ways out of a game, and messages that have no place in one.

use crate::finding::{Fault, Symptom};
use crate::plain;
use crate::rules::Rule;
use crate::server::bench::Bench;
use crate::server::game::Game;
use crate::server::port;
use crate::trial::Case;
use std::time::Duration;

/// Some servers pause before they exit.
const EXIT: Duration = Duration::from_secs(4);
/// Lines on stdout beside the summary: the port, and a greeting or two.
const FEW_LINES: usize = 6;

pub(super) fn leaving(bench: &Bench, case: &Case) {
    bench.play(case, |game| {
        let (ada, grace) = (game.join("Ada")?, game.join("Grace")?);
        game.collect(grace)?;
        let place = game.at(grace);
        game.leave(grace)?;
        game.walk_to(ada, place)?;
        let edsger = game.join("Edsger")?;
        game.finish(&[ada, edsger])
    });
    bench.play(case, |game| {
        let ada = game.join("Ada")?;
        game.leave(ada)?;
        if game.link.await_exit(EXIT / 8)? {
            game.rest(ada)?;
            game.accuse(Rule::Deserted, ada, "It exited when its only player quit.");
        }
        Ok(())
    });
}

pub(super) fn ending(bench: &Bench, case: &Case) {
    bench.play(case, |game| {
        let was_announced = port::is_announced(game.link.port, &game.link.process);
        let players = [game.join("Ada")?, game.join("Grace")?, game.join("Edsger")?];
        game.finish(&players[..2])?;
        if !game.link.await_exit(EXIT)? {
            let fault = Fault::new(Rule::ServerExit, "It sent the summary, and still runs.");
            return Err(game.link.record(fault.with_symptom(Symptom::Hang), 0));
        }
        game.rest(0)?;
        judge_output(game, was_announced);
        Ok(())
    });
}

fn judge_output(game: &Game, was_announced: bool) {
    let process = &game.link.process;
    let accuse = |rule, detail: String| {
        let mut observation = game.link.observe(Fault::new(rule, detail), 0);
        observation.last_output = process.last_output();
        game.link.case.record(observation);
    };
    if let Some(code) = process.ending.and_then(|ending| ending.code()).filter(|code| *code != 0) {
        accuse(Rule::ExitCode, format!("After a whole game, it exited with {code}."));
    }
    let (stdout, stderr) = (process.stdout.text(), process.stderr.text());
    let summary = game.summary.as_deref().unwrap_or_default();
    let has_summary = |text: &str| {
        let last_row = summary.trim_end().lines().last().unwrap_or_default().trim();
        text.to_uppercase().contains("GAME OVER") && text.contains("Grace")
            || text.contains(last_row)
    };
    if !has_summary(&stdout) && !has_summary(&stderr) {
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

pub(super) fn malformed(bench: &Bench, case: &Case) {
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
    for (is_stranger, (cause, messages)) in groups.chain(from_players.map(|group| (false, group))) {
        bench.play(case, |game| {
            let ada = game.join("Ada")?;
            game.shuffle(ada, None)?;
            for message in messages {
                let sender = if is_stranger { game.stranger()? } else { ada };
                game.ignore((sender, message), ada, Rule::Obeyed, cause)?;
            }
            // A late answer to the last of them is seen with one more step.
            game.shuffle(ada, None)
        });
    }
}
