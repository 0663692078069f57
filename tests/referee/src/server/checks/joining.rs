//! Arguments, and the ways into a game.

use crate::finding::{Outcome, Stop};
use crate::map::at;
use crate::process::{Process, Stopwatch};
use crate::rules::Rule;
use crate::server::bench::Bench;
use crate::server::follow::MOST_PLAYERS;
use crate::server::game::Game;
use crate::server::{port, summary};
use crate::trial::Case;
use std::time::Duration;

/// A server may open its socket first, and look at its arguments after.
const SETTLED: Duration = Duration::from_secs(1);

pub(super) fn arguments(bench: &Bench, case: &Case) {
    let (map, nowhere) = (&*bench.hall.path, &*format!("{}.missing", bench.hall.path));
    let mistakes: [(&[&str], _, _); 5] = [
        (&[], "no arguments", Rule::Defaults),
        (&[nowhere, "1"], "a map that doesn't exist", Rule::Arguments),
        (&[map, "1", "2"], "too many arguments", Rule::Arguments),
        (&[map, "seven"], "a seed that is no number", Rule::Arguments),
        (&[map, "-5"], "a negative seed", Rule::Arguments),
    ];
    for (arguments, what, if_started) in mistakes {
        let mut since_socket = Stopwatch::start();
        let has_started = |process: &mut Process, _: &Stopwatch| {
            let is_listening = port::find(process, &mut since_socket).is_some();
            is_listening && (since_socket.asleep > SETTLED || since_socket.working > 3 * SETTLED)
        };
        case.attempt(|| case.expect_refusal(arguments, what, if_started, has_started));
    }
    case.attempt(|| Game::start(case, bench.hall.map, &[map], bench.habits)?.join("Ada").map(drop));
    case.attempt(|| same_seed_same_game(bench, case));
}

fn same_seed_same_game(bench: &Bench, case: &Case) -> Outcome {
    let opening = || {
        let mut game = bench.start(case, &bench.hall, bench.seed)?;
        let ada = game.join("Ada")?;
        let places: Vec<_> = [game.at(ada)].into_iter().chain(game.state.piles()).collect();
        Ok::<_, Stop>((game, places))
    };
    let (_, first) = opening()?;
    let (game, second) = opening()?;
    if first != second {
        game.accuse(
            Rule::Seed,
            0,
            "Started twice like this, it put the player or the gold elsewhere.",
        );
    }
    Ok(())
}

pub(super) fn handshake(bench: &Bench, case: &Case) {
    bench.play(case, |game| {
        game.join("Ada")?;
        game.join("Grace")?;
        game.join("Edsger").map(drop)
    });
}

/// As long as `length`, and with no stretch that repeats.
fn long_name(start: &str, length: usize) -> String {
    let letters = (0..).map(|index: usize| char::from(b'a' + ((index + index / 26) % 26) as u8));
    start.chars().chain(letters).take(length).collect()
}

pub(super) fn names(bench: &Bench, case: &Case) {
    for blank in ["", "   "] {
        bench.play(case, |game| {
            ["Ada", blank, "Grace"].iter().try_for_each(|name| game.join(name).map(drop))
        });
    }
    let odd = ["Ada Lovelace", "Bel\x07es\x1bde\x7fll", "Per%%cent %dx", "Tab\there"];
    let long = [51, 60, 1000].map(|length| long_name("Long", length));
    for names in [odd.map(str::to_owned).to_vec(), long.to_vec()] {
        bench.play(case, |game| {
            let grace = game.join("Grace")?;
            names.iter().try_for_each(|name| game.join(name).map(drop))?;
            game.finish(&[grace])?;
            if summary::has_names(&game.state, game.summary.as_deref().unwrap_or_default()) {
                Ok(())
            } else {
                Err(Stop::Broken(Rule::SummaryRows, ""))
            }
        });
    }
}

pub(super) fn full(bench: &Bench, case: &Case) {
    let fill = |game: &mut Game, length| {
        let start = |index| format!("Mx{}", char::from(b'a' + index as u8));
        let names = (0..=MOST_PLAYERS).map(|index| long_name(&start(index % 26), length));
        names.map(|name| game.join(name)).collect::<Outcome<Vec<_>>>()
    };
    // The longest summary that there can be.
    bench.play(case, |game| {
        fill(game, summary::LONGEST_NAME).and_then(|all| game.finish(&all[..1]))
    });
    bench.play(case, |game| {
        let first = fill(game, 6)?[0];
        game.leave(first)?;
        game.join("Late").map(drop)
    });
}

pub(super) fn spectator(bench: &Bench, case: &Case) {
    bench.play(case, |game| {
        game.watch()?;
        let ada = game.join("Ada")?;
        game.walk_to(ada, at(5, 1))?;
        game.finish(&[ada])
    });
    bench.play(case, |game| {
        let ada = game.join("Ada")?;
        game.collect(ada)?;
        let (old, new) = (game.watch()?, game.watch()?);
        (0..3).try_for_each(|_| game.shuffle(ada, None))?;
        game.ignore((new, b"KEY h"), ada, Rule::UnknownKey, "a spectator's move")?;
        game.leave(new)?;
        game.shuffle(ada, None)?;
        game.watch()?;
        game.ignore((old, b"KEY Q"), ada, Rule::Replacement, "a stranger's KEY")
    });
}
