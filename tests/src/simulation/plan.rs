//! What a seed decides before the run starts: the game, the people and the weather.

use crate::Dice;
use crate::relay::Weather;
use nuggets_core::Millis;
use nuggets_core::map::Size;
use nuggets_core::server::Options;
use nuggets_map_tools::generate;
use nuggets_server::{Game, GameArgs};
use rand::RngExt;
use rand::seq::IndexedRandom;
use std::sync::LazyLock;

static USUAL_GAME: LazyLock<Game> =
    LazyLock::new(|| GameArgs::default().load(&["mine"], 0).unwrap().game(0));

pub(super) struct Plan {
    pub(super) game: Game,
    pub(super) options: Options,
    pub(super) weather: Weather,
    pub(super) players: usize,
    pub(super) classic_players: usize,
    pub(super) spectators: usize,
    /// The mean time between one player's keys.
    pub(super) key_ms: Millis,
    pub(super) storm_ms: Millis,
    /// How many of these there are in the whole storm.
    pub(super) partitions: usize,
    pub(super) address_changes: usize,
    pub(super) departures: usize,
    pub(super) restarts: usize,
    /// The chance that a datagram is also copied, damaged or forged by a third party.
    pub(super) junk: f64,
}

fn draw_map(dice: &mut Dice) -> Vec<u8> {
    let (rows, columns) = match dice.random_range(0..100) {
        0 => (dice.random_range(100..=250), dice.random_range(200..=260)),
        1..40 => (dice.random_range(12..=45), dice.random_range(30..=150)),
        _ => return nuggets_maps::ALL.choose(dice).unwrap().text.into(),
    };
    generate(Size { rows, columns }, dice.random()).into()
}

fn draw_game(dice: &mut Dice, players: usize) -> Game {
    let mut game = USUAL_GAME.clone();
    game.map = draw_map(dice);
    game.seed = dice.random();
    game.book = if dice.random_bool(0.7) { game.book } else { None };
    let rules = &mut game.rules;
    rules.steal = dice.random_bool(0.3);
    rules.drop_on_quit = dice.random_bool(0.3);
    rules.sight_radius = dice.random_bool(0.2).then(|| dice.random_range(1..12));
    rules.keep_open = dice.random_bool(0.5);
    if dice.random_bool(0.1) {
        rules.wait_for = dice.random_range(1..=players as u8);
    }
    if dice.random_bool(0.2) {
        rules.max_piles = Some(*[1, 2, 100].choose(dice).unwrap());
    }
    match game.seed % 5 {
        0 => (rules.heist, rules.steal, rules.drop_on_quit) = (true, false, false),
        1 => {}
        _ => return game,
    }
    rules.seconds = Some(*[4, 12, 40, 300].choose(dice).unwrap());
    game
}

impl Plan {
    pub(super) fn draw(dice: &mut Dice) -> Self {
        let players = *[1, 2, 2, 3, 4, 4, 6, 10, 26, 28].choose(dice).unwrap();
        let mut options = Options::default();
        options.secret = Some(dice.random());
        options.no_classic = dice.random_bool(0.3);
        // Half the runs have the worst weather that is promised.
        let severity = if dice.random_bool(0.5) { 1.0 } else { dice.random() };
        let weather = Weather {
            loss: 0.3 * severity,
            duplication: dice.random_range(0.0..0.3),
            delay_ms: (600.0 * severity) as u64,
        };
        let mut sometimes = |most| dice.random_range(0..=most) * usize::from(dice.random_bool(0.5));
        let [classic_players, partitions, address_changes, departures, restarts] =
            [3, 4, 12, 3, 2].map(&mut sometimes);
        let is_long = players < 10 && dice.random_bool(0.15);
        Self {
            game: draw_game(dice, players.min(26)),
            options,
            weather,
            players,
            classic_players: if options.no_classic { 0 } else { classic_players },
            spectators: if dice.random_bool(0.01) { 66 } else { dice.random_range(0..=3) },
            key_ms: if is_long { 1500 } else { *[100, 100, 300, 1000].choose(dice).unwrap() },
            storm_ms: if is_long { 200_000 } else { dice.random_range(3000..15_000) },
            partitions,
            address_changes,
            departures,
            restarts,
            junk: *[0.0, 0.02, 0.2].choose(dice).unwrap(),
        }
    }
}
