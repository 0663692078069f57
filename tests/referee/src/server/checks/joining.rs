//! Arguments, and the ways into a game.

use crate::case::Case;
use crate::finding::{Outcome, Stop};
use crate::map::at;
use crate::process::{Process, Stopwatch};
use crate::rules::Rule;
use crate::scenario::Scenario;
use crate::server::bench::Bench;
use crate::server::follow::MOST_PLAYERS;
use crate::server::game::Game;
use crate::server::{port, summary};
use std::time::Duration;

/// A server may open its socket first, and look at its arguments after.
const SETTLED: Duration = Duration::from_secs(1);

pub(super) fn arguments<'a>(bench: &'a Bench) -> Vec<Scenario<'a>> {
    let (map, nowhere) = (&*bench.hall.path, &*format!("{}.missing", bench.hall.path));
    let mistakes: [(&[&str], _, _); 5] = [
        (&[], "no arguments", Rule::Defaults),
        (&[nowhere, "1"], "a map that doesn't exist", Rule::Arguments),
        (&[map, "1", "2"], "too many arguments", Rule::Arguments),
        (&[map, "seven"], "a seed that is no number", Rule::Arguments),
        (&[map, "-5"], "a negative seed", Rule::Arguments),
    ];
    let refusals = mistakes.map(|(arguments, what, if_started)| {
        let arguments: Vec<String> = arguments.iter().map(|word| (*word).into()).collect();
        let play = move |case: &Case| {
            let mut since_socket = Stopwatch::start();
            let has_started = |process: &mut Process, _: &Stopwatch| {
                port::find(process, &mut since_socket, false).is_some()
                    && (since_socket.asleep > SETTLED || since_socket.working > 3 * SETTLED)
            };
            let arguments: Vec<_> = arguments.iter().map(String::as_str).collect();
            case.expect_refusal(&arguments, what, if_started, has_started)
        };
        Scenario::new(&[Rule::Arguments], play).without_game()
    });
    let seeds = Scenario::new(&[Rule::Seed], move |case| {
        same_seed_same_game(bench, case)?;
        case.rules_are_judged();
        // With no seed its game is another each time, so only its start is judged.
        Game::start(case, bench.hall.map, &[map], bench.habits)?.rest(0)
    });
    refusals.into_iter().chain([seeds]).collect()
}

fn same_seed_same_game(bench: &Bench, case: &Case) -> Outcome {
    let opening = || {
        let mut game = bench.start(case, &bench.hall, bench.seed)?;
        let ada = game.join("Ada")?;
        game.state.places?;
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

pub(super) fn handshake<'a>(bench: &'a Bench) -> Vec<Scenario<'a>> {
    let alone = &[Rule::Welcome, Rule::Format, Rule::GridSize, Rule::Shape, Rule::Marker];
    vec![
        bench.scenario(alone, |game| game.join("Ada").map(drop)),
        bench.scenario(&[Rule::Letters, Rule::Landing, Rule::JoinUpdate], |game| {
            let ada = game.join("Ada")?;
            game.join("Grace")?;
            game.join("Edsger")?;
            game.rules_are_judged();
            // It tells whether the others' displays are stale.
            game.shuffle(ada, None)
        }),
    ]
}

/// As long as `length`, and with no stretch that repeats.
fn long_name(start: &str, length: usize) -> String {
    let letters = (0..).map(|index: usize| char::from(b'a' + ((index + index / 26) % 26) as u8));
    start.chars().chain(letters).take(length).collect()
}

/// Plays to the end, as only the summary shows how names are kept.
fn summarise(game: &mut Game, names: &[impl AsRef<[u8]>]) -> Outcome {
    let grace = game.join("Grace")?;
    names.iter().try_for_each(|name| game.join(name).map(drop))?;
    game.finish(&[grace])?;
    if !summary::has_names(&game.state, game.summary.as_deref().unwrap_or_default()) {
        return Err(Rule::SummaryRows.into());
    }
    Ok(())
}

pub(super) fn names<'a>(bench: &'a Bench) -> Vec<Scenario<'a>> {
    let odd = ["Ada Lovelace", "Bel\x07es\x1bde\x7fll", "Per%%cent %dx", "Tab\there"];
    let long = [51, 60, 1000].map(|length| long_name("Long", length));
    let (longest, long) = ([long[2].clone()], long[..2].to_vec());
    vec![
        bench.scenario(&[Rule::BlankName, Rule::RefusalText, Rule::OldProtocol], |game| {
            ["Ada", "", "Grace", "   ", "Edsger"].iter().try_for_each(|it| game.join(it).map(drop))
        }),
        bench.scenario(&[Rule::NameWhole, Rule::NameCleaning], move |game| summarise(game, &odd)),
        bench.scenario(&[Rule::NameLength], move |game| summarise(game, &long)),
        bench.scenario(&[], move |game| summarise(game, &longest)),
    ]
}

pub(super) fn full<'a>(bench: &'a Bench) -> Vec<Scenario<'a>> {
    let fill = |game: &mut Game, length| {
        let start = |index| format!("Mx{}", char::from(b'a' + index as u8));
        (0..MOST_PLAYERS)
            .try_for_each(|index| game.join(long_name(&start(index), length)).map(drop))
    };
    vec![
        bench.scenario(&[Rule::Seats], move |game| {
            fill(game, 6)?;
            game.join("Late")?;
            game.rules_are_judged();
            game.leave(0)?;
            game.join("Later").map(drop)
        }),
        // The longest summary that there can be.
        bench.scenario(&[], move |game| {
            fill(game, summary::LONGEST_NAME)?;
            game.finish(&[0])
        }),
    ]
}

pub(super) fn spectator<'a>(bench: &'a Bench) -> Vec<Scenario<'a>> {
    vec![
        bench.scenario(&[Rule::Spectate, Rule::SpectatorView, Rule::SpectatorGold], |game| {
            game.watch()?;
            let ada = game.join("Ada")?;
            game.collect(ada)?;
            game.walk_to(ada, at(6, 2))?;
            game.rules_are_judged();
            game.finish(&[ada])
        }),
        bench.scenario(&[Rule::Replacement], |game| {
            let ada = game.join("Ada")?;
            game.collect(ada)?;
            game.watch()?;
            let new = game.watch()?;
            (0..3).try_for_each(|_| game.shuffle(ada, None))?;
            game.rules_are_judged();
            game.leave(new)?;
            game.shuffle(ada, None)?;
            game.watch().map(drop)
        }),
    ]
}
