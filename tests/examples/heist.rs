//! Measures the heist among bots and models of people, and prints the tables of `docs/heist.md`.
//!
//! `cargo run --release -p nuggets-tests --example heist [SEEDS [MAP...]]`

use nuggets_core::bot::Skill::{Easy, Hard, Normal};
use nuggets_core::map::Map;
use nuggets_tests::heist::Entrant::{self, Bot, Person};
use nuggets_tests::heist::Strategy::{Camper, Cautious, Greedy, HomingMasher, Robber};
use nuggets_tests::heist::{Played, play, wins};

const STRATEGIES: [Entrant; 4] = [Person(Greedy), Person(Cautious), Person(Robber), Person(Camper)];

fn percent(part: usize, whole: usize) -> String {
    format!("{}%", (100 * part + whole / 2).checked_div(whole).unwrap_or(0))
}

/// In how many of the games one banked more than the other.
fn ahead(games: &[Played], one: Entrant, other: Entrant) -> String {
    let banked = |game: &Played, who| {
        game.entrants.iter().position(|it| *it == who).map(|at| game.banked[at])
    };
    percent(
        games.iter().filter(|game| banked(game, one) > banked(game, other)).count(),
        games.len(),
    )
}

/// For each kind of place, how many of the players who had it won.
fn edge(games: &[Played], kinds: usize, kind: impl Fn(&Played, usize) -> usize) -> String {
    let seats =
        || games.iter().flat_map(|game| (0..game.starts.len()).map(move |seat| (game, seat)));
    let share = |wanted| {
        let theirs = || seats().filter(|(game, seat)| kind(game, *seat) == wanted);
        percent(
            theirs().filter(|(game, seat)| game.winner() == Some(*seat)).count(),
            theirs().count(),
        )
    };
    (0..kinds).map(share).collect::<Vec<_>>().join(" ")
}

fn measure(text: &str, seeds: u64) -> Vec<(String, String)> {
    let games = |table: &[Entrant]| Vec::from_iter((0..seeds).map(|seed| play(text, table, seed)));
    let masher = games(&[Person(HomingMasher), Bot(Normal), Bot(Normal), Bot(Normal)]);
    let skills = games(&[Bot(Easy), Bot(Normal), Bot(Hard)]);
    let late_leads = masher.iter().filter(|game| game.lead_changed_late).count();
    let robberies = masher.iter().map(|game| u64::from(game.robberies)).sum::<u64>() / seeds;
    let mut rows = vec![
        (
            "masher wins against three normal bots".into(),
            percent(wins(&masher, Person(HomingMasher)), masher.len()),
        ),
        ("lead changes in the last third".into(), percent(late_leads, masher.len())),
        ("robberies in a round".into(), robberies.to_string()),
        ("normal bot ahead of easy".into(), ahead(&skills, Bot(Normal), Bot(Easy))),
        ("hard bot ahead of normal".into(), ahead(&skills, Bot(Hard), Bot(Normal))),
    ];
    let mut all = masher;
    for (index, &one) in STRATEGIES.iter().enumerate() {
        for &other in &STRATEGIES[index + 1..] {
            let duels = games(&[one, one, other, other]);
            let label = format!("{one:?} : {other:?}").replace("Person(", "").replace(')', "");
            rows.push((
                label.to_lowercase(),
                format!("{} : {}", wins(&duels, one), wins(&duels, other)),
            ));
            all.extend(duels);
        }
    }
    let mut map = Box::<Map>::default();
    map.load(text.as_bytes()).unwrap();
    let third =
        |game: &Played, seat: usize| usize::from(game.starts[seat].column * 3 / map.size().columns);
    rows.push(("wins as A, B, C, D".into(), edge(&all, 4, |_, seat| seat)));
    rows.push(("wins from the west, middle, east".into(), edge(&all, 3, third)));
    rows
}

fn main() {
    let args: Vec<_> = std::env::args().skip(1).collect();
    let seeds = args.first().map_or(200, |seeds| seeds.parse().expect("a number of seeds"));
    let is_wanted = |name: &str| args.len() < 2 || args.iter().any(|arg| arg == name);
    let maps: Vec<_> = nuggets_maps::ALL.iter().filter(|map| is_wanted(map.name)).collect();
    let columns: Vec<_> = std::thread::scope(|scope| {
        let threads =
            Vec::from_iter(maps.iter().map(|map| scope.spawn(|| measure(map.text, seeds))));
        threads.into_iter().map(|thread| thread.join().unwrap()).collect()
    });
    let names: Vec<_> = maps.iter().map(|map| map.name).collect();
    println!("| over {seeds} seeds | {} |\n|---|{}", names.join(" | "), "--:|".repeat(names.len()));
    for (row, (label, _)) in columns.first().into_iter().flatten().enumerate() {
        let cells: Vec<_> = columns.iter().map(|column| column[row].1.as_str()).collect();
        println!("| {label} | {} |", cells.join(" | "));
    }
}
