//! Whole heists, each player at their own pace and with only their own view.

use super::player::{Person, Strategy};
use super::start::{Start, starts};
use nuggets_core::bot::{Crew, Pacer, Router, Skill};
use nuggets_core::quest::{Achievements, Book};
use nuggets_core::view::Viewpoint;
use nuggets_core::{Desktop, Input, Letter, Millis, Name, Outcome, Round, Setup};
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Entrant {
    Bot(Skill),
    Person(Strategy),
}

/// How a heist went. Each list is by letter.
#[derive(Debug)]
pub(super) struct Played {
    pub(super) entrants: Vec<Entrant>,
    pub(super) starts: Vec<Start>,
    pub(super) banked: Vec<u16>,
    /// Whether the lead in banked gold passed to someone else in the last third.
    pub(super) lead_changed_late: bool,
    pub(super) robberies: u32,
    pub(super) round: Box<Round>,
}

impl Played {
    /// `None` for a tie.
    pub(super) fn winner(&self) -> Option<usize> {
        sole_leader(&self.banked)
    }
}

fn sole_leader(purses: &[u16]) -> Option<usize> {
    let most = purses.iter().max()?;
    let first = purses.iter().position(|purse| purse == most);
    first.filter(|_| first == purses.iter().rposition(|purse| purse == most))
}

fn banked(round: &Round) -> Vec<u16> {
    let mut rows: Vec<_> = round.standings().collect();
    rows.sort_by_key(|row| row.letter);
    rows.iter().map(|row| row.purse).collect()
}

/// One heist of the usual length. The seed decides the order of joining too.
pub(super) fn play(map: &str, table: &[Entrant], seed: u64) -> Played {
    play_with_quests(map, table, seed, None)
}

/// What a person completes of `book` in a heist against three normal bots, with every quest open.
pub fn achievements(map: &str, book: Book<'static>, strategy: Strategy, seed: u64) -> Achievements {
    let (person, bot) = (Entrant::Person(strategy), Entrant::Bot(Skill::Normal));
    let played = play_with_quests(map, &[person, bot, bot, bot], seed, Some(book));
    let place = played.entrants.iter().position(|it| *it == person).unwrap();
    played.round.progress(Letter::from_index(place).unwrap()).unwrap().completed()
}

fn play_with_quests(
    map: &str,
    table: &[Entrant],
    seed: u64,
    book: Option<Book<'static>>,
) -> Played {
    let (mut round, mut router) = (Box::<Round>::default(), Router::new());
    let (mut setup, mut dice) =
        (Setup::new(map.as_bytes(), seed), crate::Dice::seed_from_u64(seed));
    setup.rules.heist = true;
    setup.book = book;
    round.start(&setup).unwrap();
    let (mut crew, mut people) = (Box::<Crew<Desktop, 8>>::default(), Vec::new());
    let mut entrants = table.to_vec();
    entrants.shuffle(&mut dice);
    for entrant in &entrants {
        let mut join = |name: &Name| round.apply(Input::Join(name));
        match *entrant {
            Entrant::Bot(skill) => assert!(crew.hire(skill, seed, join)),
            Entrant::Person(strategy) => {
                let Outcome::Joined(letter) = join(&Name::new(b"model").unwrap()) else {
                    panic!("no room")
                };
                round.apply(Input::Grant(letter, 1000));
                let first_at: Millis = dice.random_range(100..300);
                people.push((first_at, letter, Person::new(strategy, letter), Pacer::new()));
            }
        }
    }
    let letters = || (0..table.len()).filter_map(Letter::from_index);
    let starts = starts(&round);

    let (mut now, mut leader, mut lead_changed_late, mut robberies) = (0, None, false, 0);
    let mut loads = vec![0; table.len()];
    while !round.is_over() {
        let next_person = people.iter().map(|person| person.0).min();
        now =
            next_person.into_iter().chain(crew.poll_at(now, &round)).min().expect("someone plays");
        round.apply(Input::Time(now as u32));
        let mut pressed = crew.poll_move(now, &round, &mut router);
        if let Some((due_at, letter, person, pacer)) =
            people.iter_mut().find(|person| pressed.is_none() && person.0 <= now)
        {
            let view = round.vantage(Some(*letter));
            let (key, pause) = person.turn(&view, &mut router);
            pacer.pressed(now, &view, 0);
            *due_at = if key.is_some() { pacer.ready_at(&view) } else { now + pause };
            *due_at += dice.random_range(0..10);
            pressed = key.map(|key| (*letter, key));
        }
        let Some((letter, key)) = pressed else { continue };
        round.apply(Input::Move(letter, key));

        let (heist, clock) = (round.vantage(None).heist().unwrap(), round.clock().unwrap());
        let mut is_any_lighter = false;
        for (other, load) in letters().zip(&mut loads) {
            let is_lighter = std::mem::replace(load, heist.carried(other)) > *load;
            let is_at_camp = round.position(other).is_some_and(|pos| heist.camps().contains(&pos));
            robberies += u32::from(is_lighter && other != letter && !is_at_camp);
            is_any_lighter |= is_lighter;
        }
        // A sprint may find gold and bank it.
        if is_any_lighter || key.key().is_uppercase() {
            let before = leader;
            leader = sole_leader(&banked(&round)).or(leader);
            lead_changed_late |=
                before.is_some() && before != leader && clock.seconds_left * 3 <= clock.seconds;
        }
    }
    Played { entrants, starts, banked: banked(&round), lead_changed_late, robberies, round }
}
