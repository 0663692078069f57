//! What a client lights, against what its player truly sees.

use super::*;
use crate::map::{Direction, Pos, Tile};
use crate::testing::{any_map_text, config, letter, name};
use crate::view::Viewpoint;
use crate::{Client, Move};
use proptest::prelude::*;
use rand_core::SeedableRng;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Protocol {
    Classic,
    Sync,
}

/// Ada plays through a client. Bo stands about, hiding the tile under him.
struct Game {
    host: Harness,
    client: Box<Client>,
    reports: usize,
}

/// Counts of the tiles that are drawn.
#[derive(Debug, Default, PartialEq)]
struct Errors {
    wrongly_dim: usize,
    wrongly_lit: usize,
    wrongly_sure: usize,
}

impl Game {
    fn new(map: &str, radius: Option<u16>, seed: u64, protocol: Protocol) -> Option<Self> {
        let mut setup = Setup::new(map.as_bytes(), seed);
        setup.rules.sight_radius = radius;
        Box::<Round>::default().start(&setup).ok()?;
        let secret = (protocol != Protocol::Classic).then_some([9; 16]);
        let host = Harness::new(&setup, Options { secret, ..Options::default() });
        let mut game = Self { host, client: Box::default(), reports: 0 };
        game.client.call_with_offer(0, Some(name("Ada")), [1; 8]);
        game.settle();
        game.host.take(2, "PLAY Bo");
        game.settle();
        Some(game)
    }

    /// One round trip. Whether the client had anything to send.
    fn exchange(&mut self) -> bool {
        let mut buffer = [0; Client::MAX_DATAGRAM];
        self.host.now += 30;
        let sent = self.client.poll_transmit(self.host.now, &mut buffer);
        if let Ok(len) = sent {
            self.host.take(1, &buffer[..len]);
            self.reports += 1;
        }
        for (_, datagram) in self.host.drain().into_iter().filter(|(to, _)| *to == 1) {
            self.client.handle(self.host.now, &datagram);
        }
        sent.is_ok()
    }

    fn settle(&mut self) {
        self.host.now += 30;
        self.exchange();
        assert!((0..500).any(|_| !self.exchange()), "the two never stop talking");
    }

    fn press(&mut self, key: Move) {
        _ = self.client.press(key);
        self.settle();
    }

    fn drawn(&self) -> impl Iterator<Item = Pos> {
        let view = self.client.view();
        view.size().positions().filter(|pos| view.tile(*pos) != Tile::Rock)
    }

    fn is_in_sight(&self, pos: Pos) -> bool {
        self.host.server.round.vantage(Some(letter('A'))).is_in_sight(pos)
    }

    fn errors(&self) -> Errors {
        let (view, mut errors) = (self.client.view(), Errors::default());
        for pos in self.drawn().filter(|_| !self.host.server.round.is_over()) {
            let truth = self.is_in_sight(pos);
            errors.wrongly_dim += usize::from(truth && !view.is_in_sight(pos));
            errors.wrongly_lit += usize::from(!truth && view.is_in_sight(pos));
            errors.wrongly_sure += usize::from(!truth && view.is_surely_in_sight(pos));
        }
        errors
    }
}

fn any_key(number: u32) -> Move {
    let way = Direction::ALL[number as usize % 8];
    if (number / 8).is_multiple_of(4) { Move::Sprint(way) } else { Move::Step(way) }
}

proptest! {
    #![proptest_config(config(100))]

    #[test]
    fn with_sync_the_light_is_exact(
        map in any_map_text(16, 40),
        radius in prop::option::weighted(0.2, 3..12u16),
        keys in prop::collection::vec(0..32u32, 0..25),
    ) {
        let Some(mut game) = Game::new(&map, radius, 1, Protocol::Sync) else { return Ok(()) };
        for key in keys {
            game.press(any_key(key));
            prop_assert_eq!(game.errors(), Errors::default());
        }
    }

    #[test]
    fn with_screens_alone_nothing_in_sight_is_dimmed(
        map in any_map_text(16, 40),
        keys in prop::collection::vec(0..32u32, 0..25),
    ) {
        let Some(mut game) = Game::new(&map, None, 1, Protocol::Classic) else { return Ok(()) };
        for key in keys {
            game.press(any_key(key));
            let errors = game.errors();
            prop_assert_eq!((errors.wrongly_dim, errors.wrongly_sure), (0, 0));
        }
    }
}

/// One tile in `share` is a pillar.
fn hall(rows: usize, columns: usize, share: u32) -> String {
    let mut dice = rand_xoshiro::Xoshiro128PlusPlus::seed_from_u64(1);
    let mut tile = || if dice.next_u32() % share == 0 { '+' } else { '.' };
    (0..rows).map(|_| (0..columns).map(|_| tile()).chain(['\n']).collect::<String>()).collect()
}

#[test]
fn more_doubts_than_one_question_holds_are_all_settled() {
    let mut game = Game::new(&hall(40, 100, 25), None, 1, Protocol::Sync).unwrap();
    let mut most_reports = 0;
    for key in "llLjJy".chars().filter_map(Move::from_key) {
        game.reports = 0;
        game.press(key);
        most_reports = game.reports.max(most_reports);
        assert_eq!(game.errors(), Errors::default());
    }
    assert!(most_reports > 3, "{most_reports}");
}

#[test]
fn only_a_question_about_where_the_player_stands_is_answered() {
    use crate::wire::sync::{Question, topics::Cell};

    let round = crate::testing::scene("A.+.\n");
    let ask = |from| {
        let cells = heapless::Vec::from_array([1, 2, 3, 4, 60_000].map(Cell));
        sight_answer::answer(&Question { number: 7, from: Cell(from), cells }, &round, letter('A'))
    };
    assert_eq!(Vec::from_iter(ask(0).unwrap().verdicts()), [true, true, false, false, false]);
    assert_eq!(ask(3), None);
}

/// The figures of docs/protocol.md, which `--nocapture` shows.
#[test]
fn few_tiles_are_wrongly_lit_and_few_keys_need_a_second_report() {
    let built_in = |name| (name, nuggets_maps::by_name(name).unwrap().text.to_owned(), 1);
    let maps = [built_in("temple"), built_in("mine"), ("rubble", hall(21, 79, 6), 50usize)];
    for (name, map, most_in_a_thousand) in maps {
        let (mut in_sight, mut wrongly_lit, mut reports, mut keys) = (0, 0, 0, 0);
        for seed in 0..20 {
            let mut dice = rand_xoshiro::Xoshiro128PlusPlus::seed_from_u64(seed);
            let mut games = [Protocol::Classic, Protocol::Sync]
                .map(|protocol| Game::new(&map, None, seed, protocol).unwrap());
            games[1].reports = 0;
            for key in (0..50).map(|_| any_key(dice.next_u32())) {
                games.iter_mut().for_each(|game| game.press(key));
                in_sight += games[0].drawn().filter(|pos| games[0].is_in_sight(*pos)).count();
                wrongly_lit += games[0].errors().wrongly_lit;
                keys += 1;
            }
            reports += games[1].reports;
        }
        std::println!(
            "{name}: {wrongly_lit} lit for {in_sight}; {reports} reports for {keys} keys"
        );
        assert!(1000 * wrongly_lit <= most_in_a_thousand * in_sight && reports < 2 * keys);
    }
}
