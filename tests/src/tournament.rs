//! Bot against bot in virtual time, each at its own pace and with only its own view.

use crate::Dice;
use nuggets::bot::{Bot, Rival, Skill, View};
use nuggets_core::{Input, Name, Outcome, Round, Setup};
use rand::{RngExt, SeedableRng};

/// How one skill did against another.
#[derive(Debug, Default)]
pub struct Score {
    pub wins: u64,
    pub losses: u64,
    pub nuggets: u64,
    /// The length of all the games together.
    pub millis: u64,
}

/// Plays seeds 0 up to `games`. The two take turns at joining first.
pub fn duels(map: &str, skill: Skill, opponent: Skill, games: u64) -> Score {
    let mut score = Score::default();
    for seed in 0..games {
        let (mut skills, seat) = ([skill, opponent], seed as usize % 2);
        skills.rotate_left(seat);
        let (purses, millis) = play(map, &skills, seed);
        score.wins += u64::from(purses[seat] > purses[1 - seat]);
        score.losses += u64::from(purses[seat] < purses[1 - seat]);
        score.nuggets += u64::from(purses[seat]);
        score.millis += millis;
    }
    score
}

/// One whole game. Returns each bot's purse, and how long it took.
pub fn play(map: &str, skills: &[Skill], seed: u64) -> (Vec<u16>, u64) {
    const LONGEST_GAME_MS: u64 = 3_600_000;
    let (mut round, mut view) = (Box::<Round>::default(), Box::<View>::default());
    round.start(&Setup::new(map.as_bytes(), seed)).unwrap();
    let (mut dice, name) = (Dice::seed_from_u64(seed), Name::new(b"bot").unwrap());
    let mut seat = |skill: &Skill| {
        let Outcome::Joined(letter) = round.apply(Input::Join(&name)) else { panic!("no room") };
        (0, letter, skill.pace().as_millis() as u64, Rival::new(*skill, dice.random()))
    };
    let (mut bots, mut now): (Vec<_>, _) = (skills.iter().map(&mut seat).collect(), 0);
    while !round.is_over() {
        let (next_at, letter, pace, rival) = bots.iter_mut().min_by_key(|bot| bot.0).unwrap();
        now = *next_at;
        assert!(now < LONGEST_GAME_MS, "the bots don't finish seed {seed} of\n{map}");
        view.show(&round, Some(*letter));
        if let Some(key) = rival.key(&view) {
            round.apply(Input::Move(*letter, key));
        }
        *next_at += dice.random_range(*pace * 3 / 4..=*pace * 5 / 4);
    }
    let mut rows: Vec<_> = round.standings().collect();
    rows.sort_by_key(|row| row.letter);
    (rows.iter().map(|row| row.purse).collect(), now)
}
