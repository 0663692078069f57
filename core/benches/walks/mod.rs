//! Games that are ready to be timed.

use nuggets_core::map::Direction;
use nuggets_core::view::Viewpoint;
use nuggets_core::{Input, Letter, Move, Name, Round, Setup};
use rand_core::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro128StarStar;

pub(crate) const MOVES: usize = 2000;

/// A game, and random moves in it that are never blocked and never take gold.
pub(crate) struct Walk {
    pub(crate) start: Box<Round>,
    moves: Vec<Input<'static>>,
}

impl Walk {
    pub(crate) fn new(map: &str, players: usize, kind: fn(Direction) -> Move) -> Self {
        let mut start = Box::<Round>::default();
        start.start(&Setup::new(map.as_bytes(), 1)).expect("the map is sound");
        let name = Name::new(b"walker").expect("not blank");
        (0..players).for_each(|_| _ = start.apply(Input::Join(&name)));

        let (mut round, mut dice) = (start.clone(), Xoshiro128StarStar::seed_from_u64(1));
        let mut letters = (0..players).filter_map(Letter::from_index).cycle();
        let mut try_a_move = || {
            let (letter, way) = (letters.next()?, Direction::ALL[dice.next_u32() as usize % 8]);
            let (from, view) = (round.position(letter)?, round.vantage(None));
            let track: Vec<_> = view.track(from, kind(way)).collect();
            let has_gold = round.piles().any(|(pos, _)| track.contains(&pos));
            let input = Input::Move(letter, kind(way));
            (!track.is_empty() && !has_gold).then(|| (round.apply(input), input).1)
        };
        let moves: Vec<_> = (0..100 * MOVES).filter_map(|_| try_a_move()).take(MOVES).collect();
        assert_eq!(moves.len(), MOVES, "the walkers are hemmed in by gold");
        Self { start, moves }
    }

    pub(crate) fn play(&self, round: &mut Round) {
        for input in &self.moves {
            std::hint::black_box(round.apply(*input));
        }
    }
}
