//! Whole games in virtual time, each player at their own pace and with only their own view.

use crate::Dice;
use crate::stand_in::{Habits, StandIn};
use nuggets_core::bot::{Rival, Router, Skill};
use nuggets_core::view::Vantage;
use nuggets_core::{Desktop, Input, Millis, Move, Name, Outcome, Round, Setup};
use rand::{RngExt, SeedableRng};

#[derive(Clone, Copy, Debug)]
pub enum Entrant {
    Bot(Skill),
    Person(Habits),
}

/// Gives a key, if any, and the time until the next turn.
type Turn = Box<dyn FnMut(&Vantage<'_, Desktop>, &mut Router) -> (Option<Move>, Millis)>;

impl Entrant {
    fn sit_down(self, seed: u64) -> Turn {
        match self {
            Self::Bot(skill) => {
                let mut rival = Rival::new(skill, seed);
                Box::new(move |view, router| (rival.key(view, router), skill.pace()))
            }
            Self::Person(habits) => {
                let mut person = StandIn::new(habits);
                Box::new(move |view, router| person.turn(view, router))
            }
        }
    }
}

/// How one entrant did against the best of the others.
#[derive(Debug, Default)]
pub struct Score {
    pub wins: u64,
    pub losses: u64,
    /// The length of all the games together.
    pub millis: Millis,
}

/// Plays seeds 0 up to `games`. The entrant takes each place in the order of joining in turn.
pub fn contest(map: &str, entrant: Entrant, bots: &[Skill], games: u64) -> Score {
    let mut score = Score::default();
    for seed in 0..games {
        let mut table: Vec<_> = bots.iter().copied().map(Entrant::Bot).collect();
        let seat = seed as usize % (bots.len() + 1);
        table.insert(seat, entrant);
        let (mut purses, millis) = play(map, &table, seed);
        let (purse, best_other) = (Some(purses.remove(seat)), purses.into_iter().max());
        score.wins += u64::from(purse > best_other);
        score.losses += u64::from(purse < best_other);
        score.millis += millis;
    }
    score
}

/// One whole game. Returns each purse, and how long it took.
pub fn play(map: &str, table: &[Entrant], seed: u64) -> (Vec<u16>, Millis) {
    const LONGEST_GAME_MS: Millis = 3_600_000;
    let (mut round, mut router) = (Box::<Round>::default(), Router::new());
    round.start(&Setup::new(map.as_bytes(), seed)).unwrap();
    let (mut dice, name) = (Dice::seed_from_u64(seed), Name::new(b"bot").unwrap());
    let mut seat = |entrant: &Entrant| {
        let Outcome::Joined(letter) = round.apply(Input::Join(&name)) else { panic!("no room") };
        (0, letter, entrant.sit_down(dice.random()))
    };
    let (mut players, mut now): (Vec<_>, _) = (table.iter().map(&mut seat).collect(), 0);
    while !round.is_over() {
        let (next_at, letter, turn) = players.iter_mut().min_by_key(|player| player.0).unwrap();
        now = *next_at;
        assert!(now < LONGEST_GAME_MS, "nobody finishes seed {seed} of\n{map}");
        let (key, pause) = turn(&round.vantage(Some(*letter)), &mut router);
        if let Some(key) = key {
            round.apply(Input::Move(*letter, key));
        }
        *next_at += dice.random_range(pause * 3 / 4..=pause * 5 / 4);
    }
    let mut rows: Vec<_> = round.standings().collect();
    rows.sort_by_key(|row| row.letter);
    (rows.iter().map(|row| row.purse).collect(), now)
}
