//! The real server and client cores on a bad network, in virtual time. A seed decides everything.
//!
//! A run has a storm, in which people play and anything may go wrong; a calm, after which every
//! screen must be true; a spell in which only news may be sent; and the end of the game.

mod chat;
mod club;
mod judge;
mod network;
mod person;
mod plan;
mod station;
mod world;

pub use club::Evenings;

use crate::Dice;
use nuggets_core::Millis;
use nuggets_core::client::{Ending, Phase};
use person::Person;
use plan::Plan;
use rand::{RngExt, SeedableRng};
use std::panic::{AssertUnwindSafe, catch_unwind};
use world::World;

const COMMAND: &str = "cargo run --release -p nuggets-tests --example simulate --";

const LONGEST_OUTAGE_MS: Millis = 60_000;
/// Longer than any datagram is under way.
const CALM_MS: Millis = 6000;
const TIMEOUT_MS: Millis = 120_000;
const LINGER_MS: Millis = 10_000;

/// What runs got through, to show that they weren't idle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub keys: u64,
    pub datagrams: u64,
    pub screens_agreed: u64,
    pub standings_delivered: u64,
    pub addresses_changed: u64,
    pub timeouts: u64,
    pub restarts: u64,
    pub handshakes: u64,
}

impl std::ops::AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        self.keys += other.keys;
        self.datagrams += other.datagrams;
        self.screens_agreed += other.screens_agreed;
        self.standings_delivered += other.standings_delivered;
        self.addresses_changed += other.addresses_changed;
        self.timeouts += other.timeouts;
        self.restarts += other.restarts;
        self.handshakes += other.handshakes;
    }
}

/// Runs each seed. The error names the first that fails, after its panic has been printed.
pub fn run_all(seeds: impl IntoIterator<Item = u64>) -> Result<Tally, String> {
    seeds.into_iter().try_fold(Tally::default(), |mut total, seed| {
        total += catch_unwind(|| run(seed))
            .map_err(|_| format!("seed {seed} fails; replay it with: {COMMAND} {seed}"))?;
        Ok(total)
    })
}

/// The same for a table that lasts.
pub fn run_clubs(seeds: impl IntoIterator<Item = u64>) -> Result<Evenings, String> {
    let mut tally = Evenings::default();
    for seed in seeds {
        catch_unwind(AssertUnwindSafe(|| club::run(seed, &mut tally)))
            .map_err(|_| format!("seed {seed} fails; replay it with: {COMMAND} {seed} --club"))?;
    }
    Ok(tally)
}

#[derive(Clone, Copy)]
enum Mishap {
    Partition,
    AddressChange,
    Departure,
    Restart,
}

fn run(seed: u64) -> Tally {
    let mut dice = Dice::seed_from_u64(seed);
    let plan = Plan::draw(&mut dice);
    let mut world = World::new(&plan, dice);
    storm(&mut world, &plan);
    if world.dice.random_bool(0.7) && !world.is_over() {
        world.stop_clock(true);
        calm(&mut world);
        only_news(&mut world);
        world.stop_clock(false);
        if world.dice.random_bool(0.5) {
            world.network.weather = plan.weather;
        }
    }
    ending(&mut world);
    world.tally()
}

fn storm(world: &mut World, plan: &Plan) {
    let kinds = [
        (Mishap::Partition, plan.partitions),
        (Mishap::AddressChange, plan.address_changes),
        (Mishap::Departure, plan.departures),
        (Mishap::Restart, plan.restarts),
    ];
    let mishaps = kinds.into_iter().flat_map(|(kind, count)| std::iter::repeat_n(kind, count));
    let mut mishaps: Vec<_> =
        mishaps.map(|kind| (world.dice.random_range(..plan.storm_ms), kind)).collect();
    mishaps.sort_by_key(|(time, _)| *time);

    world.key_ms = Some(plan.key_ms);
    for (time, mishap) in mishaps {
        world.run_until(time);
        if !world.is_over() {
            befall(world, mishap);
        }
    }
    world.run_until(plan.storm_ms);
    world.key_ms = None;
}

fn befall(world: &mut World, mishap: Mishap) {
    let (now, index) = (world.now, world.dice.random_range(..world.people.len()));
    let person = &mut world.people[index];
    // Outages that ran together could add up to a timeout.
    let may_lose_link = person.is_playing() && person.outages.is_empty();
    match mishap {
        Mishap::Restart => world.restart_server(),
        Mishap::Departure if person.is_playing() && world.dice.random_bool(0.6) => {
            person.has_asked_to_leave = true;
            person.client.leave(now);
        }
        Mishap::Departure if may_lose_link => person.outages.push(now..Millis::MAX),
        _ if person.is_classic => {}
        Mishap::Partition if may_lose_link => {
            let length = world.dice.random_range(..2 * LONGEST_OUTAGE_MS).min(LONGEST_OUTAGE_MS);
            person.outages.push(now..now + length);
        }
        Mishap::AddressChange => world.change_address(index),
        Mishap::Partition | Mishap::Departure => {}
    }
}

/// Nobody is sent away without cause, and all who stay must come to agree with the server.
fn has_stayed(person: &Person) -> bool {
    let may_have_lost_contact = person.vanishes() || person.has_asked_to_leave;
    match person.client.phase() {
        _ if may_have_lost_contact => false,
        Phase::Ended(Ending::SentAway | Ending::TooLate) => {
            assert_eq!(person.letter, None, "{}", person.client.explanation());
            false
        }
        _ => true,
    }
}

fn calm(world: &mut World) {
    world.network.heal();
    let outages = world.people.iter().flat_map(|person| &person.outages);
    let all_back_at = outages.map(|outage| outage.end).filter(|end| *end < Millis::MAX).max();
    world.run_until(all_back_at.unwrap_or(0).max(world.now) + CALM_MS);
    if world.people.iter().any(Person::vanishes) {
        world.run_until(world.now + TIMEOUT_MS);
    }
    if !world.is_over() {
        world.demand_agreement(has_stayed);
        world.check_that_the_silent_have_left();
    }
}

/// One person acts at a time, and those for whom nothing changed may hear only answers.
fn only_news(world: &mut World) {
    for _ in 0..10 {
        let (actor, before) = (world.dice.random_range(..world.people.len()), world.news());
        if world.is_over() || !has_stayed(&world.people[actor]) {
            continue;
        }
        world.people[actor].act(&mut world.dice);
        world.heard_unasked.clear();
        world.run_until(world.now + 1000);
        for (index, (before, after)) in before.iter().zip(world.news()).enumerate() {
            let person = &world.people[index];
            let is_idle = index != actor && !person.is_classic && *before == after;
            let has_heard = world.heard_unasked.contains(&person.address);
            assert!(!(is_idle && has_heard), "{:?} heard though nothing changed", person.letter);
        }
    }
}

fn ending(world: &mut World) {
    world.end_game();
    let ended_at = world.ended_at.expect("the game has ended");
    world.run_until(ended_at + LINGER_MS + 1000);
    let closed_at = world.closed_at.expect("the server lingers for a bounded time");
    if world.network.weather.loss == 0.0 && world.has_calmed && world.people.iter().all(has_stayed)
    {
        assert!(closed_at < ended_at + 2000, "the server lingered though everyone had answered");
    }
    // The server may have gone before it could hear from someone who had no seat yet.
    let is_owed_standings = |person: &Person| {
        let has_seat = person.letter.is_some() || person.client.view().size().rows > 0;
        has_stayed(person) && has_seat && !person.is_cut_off(ended_at..ended_at + LINGER_MS)
    };
    world.demand_agreement(is_owed_standings);
}
