//! Measures the heist among bots and models of people, and prints the tables of `docs/heist.md`.
//!
//! `cargo run --release -p nuggets-tests --example heist [SEEDS [MAP...]]`

use nuggets_core::bot::Skill::{Easy, Hard, Normal};
use nuggets_tests::heist::Strategy::{HomingMasher, Masher};
use nuggets_tests::heist::{STRATEGIES, Series, Share};
use std::ops::Range;

/// The rules were tuned on the seeds below this.
const FIRST_SEED: u64 = 2000;

fn percent(share: Share) -> String {
    format!("{:.0}%", share.percent())
}

/// Bold if it is further from an `even` share than chance allows.
fn against(even: f64, share: Share) -> String {
    let stars = if (share.percent() - even).abs() > share.margin(even) { "**" } else { "" };
    format!("{stars}{}{stars}", percent(share))
}

fn measure(map: &str, seeds: impl Fn() -> Range<u64>) -> Vec<(String, String)> {
    let mut rows = Vec::new();
    let mut row = |label: &str, cell: String| rows.push((label.to_owned(), cell));
    let name = |model| format!("{model:?}").to_lowercase();

    let [masher, homing] =
        [Masher, HomingMasher].map(|model| Series::against_normal_bots(map, model, seeds()));
    row("masher wins against three normal bots", percent(masher.won_by(Masher)));
    row("homing masher wins against them", percent(homing.won_by(HomingMasher)));
    row("lead changes in the last third", percent(homing.late_leads()));
    row("robberies in a round", format!("{:.0}", homing.mean_robberies()));

    let skills = Series::of_each_skill(map, seeds());
    row("normal bot ahead of easy", percent(skills.ahead(Normal, Easy)));
    row("hard bot ahead of normal", percent(skills.ahead(Hard, Normal)));

    for (index, &one) in STRATEGIES.iter().enumerate() {
        for &other in &STRATEGIES[index + 1..] {
            let won = Series::duel(map, one, other, seeds()).won_by(one);
            row(&format!("{} wins against {}", name(one), name(other)), against(50.0, won));
        }
    }
    let all = Series::of_each_strategy(map, seeds());
    for model in STRATEGIES {
        row(&format!("{} wins among all four", name(model)), against(25.0, all.won_by(model)));
    }

    let equals = Series::among_equals(map, seeds());
    for (seat, letter) in "ABCD".chars().enumerate() {
        let won = equals.won_from(|start| start.seat == seat);
        row(&format!("wins as {letter}"), against(25.0, won));
    }
    let won = equals.won_from(|start| start.is_nearest_gold);
    row("wins from nearest the gold", against(25.0, won));
    let won = equals.won_from(|start| start.is_nearest_middle);
    row("wins from nearest the middle", against(25.0, won));
    rows
}

fn main() {
    let args: Vec<_> = std::env::args().skip(1).collect();
    let seeds = args.first().map_or(200, |seeds| seeds.parse().expect("a number of seeds"));
    let is_wanted = |name: &str| args.len() < 2 || args.iter().any(|arg| arg == name);
    let maps: Vec<_> = nuggets_maps::ALL.iter().filter(|map| is_wanted(map.name)).collect();
    let columns =
        Vec::from_iter(maps.iter().map(|map| measure(map.text, || FIRST_SEED..FIRST_SEED + seeds)));
    let names: Vec<_> = maps.iter().map(|map| map.name).collect();
    println!("| over {seeds} seeds | {} |\n|---|{}", names.join(" | "), "--:|".repeat(names.len()));
    for (row, (label, _)) in columns.first().into_iter().flatten().enumerate() {
        let cells: Vec<_> = columns.iter().map(|column| column[row].1.as_str()).collect();
        println!("| {label} | {} |", cells.join(" | "));
    }
}
