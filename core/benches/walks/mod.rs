//! Games that are ready to be timed.

use nuggets_core::client::{Occupant, View};
use nuggets_core::map::Direction;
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
        let (mut start, mut view) = (Box::<Round>::default(), Box::<View>::default());
        start.start(&Setup::new(map.as_bytes(), 1)).expect("the map is sound");
        let name = Name::new(b"walker").expect("not blank");
        (0..players).for_each(|_| _ = start.apply(Input::Join(&name)));

        let (mut round, mut dice) = (start.clone(), Xoshiro128StarStar::seed_from_u64(1));
        let mut letters = (0..players).filter_map(Letter::from_index).cycle();
        let mut try_a_move = || {
            let (letter, way) = (letters.next()?, Direction::ALL[dice.next_u32() as usize % 8]);
            view.show(&round, None);
            let is_mover = |pos: &_| view.occupant(*pos) == Some(Occupant::Player(letter));
            let from = view.size().positions().find(is_mover)?;
            let ahead = std::iter::successors(Some(from.step(way)), |pos| Some(pos.step(way)));
            let reach = if matches!(kind(way), Move::Step(_)) { 1 } else { usize::MAX };
            let track: Vec<_> =
                ahead.take(reach).take_while(|pos| view.tile(*pos).is_spot()).collect();
            let has_gold = track.iter().any(|pos| view.occupant(*pos) == Some(Occupant::Gold));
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
