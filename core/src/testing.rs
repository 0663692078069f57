//! Helpers that the unit tests share.

use crate::map::{Map, MapError, Pos};
use crate::{Input, Letter, Move, Name, Outcome, Round, Setup};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use std::prelude::rust_2024::*;

/// A fixed seed, so that a failure repeats. `PROPTEST_RNG_SEED` picks another.
pub(crate) fn config(cases: u32) -> ProptestConfig {
    let defaults = ProptestConfig::default();
    let rng_seed = match defaults.rng_seed {
        RngSeed::Random => RngSeed::Fixed(250),
        chosen => chosen,
    };
    ProptestConfig { cases, rng_seed, failure_persistence: None, ..defaults }
}

pub(crate) fn load(text: &str) -> Box<Map> {
    let mut map = Box::<Map>::default();
    let loaded = map.load(text.as_bytes());
    assert!(matches!(loaded, Ok(()) | Err(MapError::TooFewSpots)), "{loaded:?}");
    map
}

/// Tiles at random, from open floor with a few pillars to rubble. The first two are room spots.
pub(crate) fn any_map_text(rows: usize, columns: usize) -> impl Strategy<Value = String> {
    (1..=rows, 2..=columns, 1..60u32).prop_flat_map(|(rows, columns, floor)| {
        let other = proptest::sample::select(&[' ', '#', '-', '|', '+'][..]);
        let tile = prop_oneof![floor => Just('.'), 4 => other];
        proptest::collection::vec(tile, rows * columns).prop_map(move |mut tiles| {
            tiles[..2].fill('.');
            tiles.chunks(columns).map(|row| String::from_iter(row) + "\n").collect()
        })
    })
}

pub(crate) fn letter(letter: char) -> Letter {
    Letter::from_char(letter).unwrap()
}

pub(crate) fn name(name: &str) -> Name {
    Name::new(name.as_bytes()).unwrap()
}

/// A game as pictured. Letters stand on room spots, `*` is a pile of 10 and a digit a pile of
/// that many. One more nugget lies out of reach if there is no other, to keep the game going.
pub(crate) fn scene(picture: &str) -> Box<Round> {
    scene_with(picture, |_| {})
}

pub(crate) fn scene_with(picture: &str, adjust: impl FnOnce(&mut Setup<'_>)) -> Box<Round> {
    let is_occupant = |symbol: char| symbol == '*' || symbol.is_ascii_alphanumeric();
    let bare = picture.replace(is_occupant, ".");
    let mut setup = Setup::new(bare.as_bytes(), 0);
    adjust(&mut setup);
    let mut round = Box::<Round>::default();
    round.start(&setup).unwrap();

    let mut symbols = Vec::new();
    for (row, line) in (0..).zip(picture.lines()) {
        symbols.extend((0..).zip(line.chars()).map(|(column, c)| (c, Pos { row, column })));
    }
    symbols.sort();
    let nuggets = |symbol: char| if symbol == '*' { Some(10) } else { symbol.to_digit(10) };
    let mut piles: Vec<_> =
        symbols.iter().filter_map(|(symbol, pos)| Some((*pos, nuggets(*symbol)? as u16))).collect();
    if piles.is_empty() {
        piles.push((Pos { row: 999, column: 0 }, 1));
    }
    round.game.lay_piles(piles.into_iter());
    for (symbol, pos) in symbols.into_iter().filter(|(symbol, _)| symbol.is_ascii_uppercase()) {
        let joined = round.game.join_at(&name(&symbol.to_string()), pos);
        round.quests.joined(&mut round.game, joined);
    }
    round
}

impl<C: crate::Capacity> Round<C> {
    /// Returns the outcome of the last key.
    pub(crate) fn press(&mut self, player: char, keys: &str) -> Outcome {
        let moves =
            keys.chars().map(|key| Input::Move(letter(player), Move::from_key(key).unwrap()));
        moves.fold(Outcome::Refused, |_, input| self.apply(input))
    }

    pub(crate) fn screen(&self, viewer: Option<Letter>) -> String {
        let mut buffer = vec![0; self.display_len()];
        self.write_display(viewer, &mut buffer).unwrap();
        String::from_utf8(buffer).unwrap()["DISPLAY\n".len()..].trim_end_matches('\n').into()
    }

    pub(crate) fn picture(&self) -> String {
        self.screen(None)
    }

    pub(crate) fn seen_by(&self, player: char) -> String {
        self.screen(Some(letter(player)))
    }

    pub(crate) fn purse(&self, player: char) -> u16 {
        self.game.player(letter(player)).unwrap().purse
    }
}

/// A view in the form of [`Round::screen`].
pub(crate) fn screen<const CELLS: usize>(
    view: &crate::view::View<CELLS, impl crate::view::Storage>,
) -> String {
    let symbols: Vec<char> = view.size().positions().map(|pos| view.symbol(pos)).collect();
    let rows = symbols.chunks(view.size().columns.max(1).into()).map(String::from_iter);
    rows.collect::<Vec<_>>().join("\n")
}
