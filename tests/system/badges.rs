//! How often models of players earn the built-in book's badges, on `mine` against three normal bots.
//! `--nocapture` shows the figures of docs/career.md.

use nuggets_core::bot::{Gait, Memory, Rival, Router, Skill};
use nuggets_core::map::{Direction, Pos, Tile};
use nuggets_core::quest::{Achievements, Book, Modes};
use nuggets_core::view::{Occupant, Viewpoint};
use nuggets_core::{Input, Letter, Millis, Move, Name};
use nuggets_server::{GameArgs, Rota};
use nuggets_tests::heist::{Strategy, achievements};
use nuggets_tests::stand_in::{LEARNER, StandIn};
use std::collections::BTreeMap;

const ROUNDS: u32 = 100;
const HEISTS: u32 = 20;
/// What is done later in a race doesn't count.
const LONGEST_RACE_MS: Millis = 40_000;
/// Enough to open every quest.
const EXPERIENCE: u32 = 1000;

/// What the model goes for. It knows only what its seat has seen.
#[derive(Clone, Copy, Debug)]
enum Aim {
    Gold,
    /// One pile, and then back and forth in the passages.
    Passages,
    /// A dash, and then the longest straight that it knows.
    Straights,
    /// A dash, and then the whole map.
    Rooms,
    Rivals,
}

struct Hunter {
    aim: Aim,
    chaser: StandIn,
    memory: Memory,
    has_dashed: bool,
    longest_sprint: usize,
}

impl Hunter {
    fn new(aim: Aim) -> Self {
        let (chaser, memory) = (StandIn::new(LEARNER), Memory::default());
        Self { aim, chaser, memory, has_dashed: false, longest_sprint: 0 }
    }

    /// A key, if any, and the time until its next turn.
    fn turn(&mut self, view: &impl Viewpoint, router: &mut Router) -> (Option<Move>, Millis) {
        self.memory.observe(view);
        let (me, memory) = (view.me().unwrap(), &self.memory);
        let mut walk = |is_goal: &dyn Fn(Pos) -> bool| {
            router.nearest(view, me, Gait::Steps, is_goal).map(|route| route.key)
        };
        let is_new = |pos| memory.is_unexplored(view, pos);
        // The best sprint from `from`, and how many of its spots count.
        let best = |from, counts: fn(Tile) -> bool| {
            let length = |key| view.track(from, key).filter(|pos| counts(view.tile(*pos))).count();
            let sprints = Direction::ALL.map(Move::Sprint).map(|key| (key, length(key)));
            sprints.into_iter().max_by_key(|(_, length)| *length).unwrap()
        };
        let (sprint, length) = best(me, Tile::is_spot);
        let key = match self.aim {
            Aim::Passages if view.purse() > 0 => match best(me, |tile| tile == Tile::Passage) {
                (sprint, 8..) => Some(sprint),
                _ => walk(&is_new),
            },
            Aim::Straights | Aim::Rooms if !self.has_dashed && length >= 4 => {
                self.has_dashed = true;
                Some(sprint)
            }
            Aim::Straights if length > self.longest_sprint + 5 => {
                self.longest_sprint = length;
                Some(sprint)
            }
            Aim::Straights | Aim::Rooms => walk(&is_new),
            Aim::Rivals => {
                let rivals = view.occupants().filter(|(_, who)| matches!(who, Occupant::Player(_)));
                let rivals = Vec::from_iter(rivals.map(|(pos, _)| pos));
                walk(&|pos| rivals.contains(&pos)).or_else(|| walk(&is_new))
            }
            Aim::Gold | Aim::Passages => return self.chaser.turn(view, router),
        };
        (key, if matches!(key, Some(Move::Step(_))) { LEARNER.step_ms } else { LEARNER.thought_ms })
    }
}

fn rota() -> Rota {
    GameArgs::default().load(&["mine"], 0).unwrap()
}

fn play(rota: &Rota, number: u32, aim: Aim) -> (Achievements, Millis) {
    let (game, mut router) = (rota.game(number), Router::new());
    let (mut round, mut hunter) = (game.start().unwrap(), Hunter::new(aim));
    let mut seats = [0, 1, 2, 3].map(|seat| {
        round.apply(Input::Join(&Name::new(b"Ada").unwrap()));
        (0, Letter::from_index(seat).unwrap(), Rival::new(Skill::Normal, game.seed + seat as u64))
    });
    let ada = seats[0].1;
    round.apply(Input::Grant(ada, EXPERIENCE));
    let mut now = 0;
    while !round.is_over() && now < LONGEST_RACE_MS {
        let (due_at, letter, rival) = seats.iter_mut().min_by_key(|seat| seat.0).unwrap();
        now = *due_at;
        let view = round.vantage(Some(*letter));
        let (key, pause) = if *letter == ada {
            hunter.turn(&view, &mut router)
        } else {
            (rival.key(&view, &mut router), Skill::Normal.pace())
        };
        key.into_iter().for_each(|key| _ = round.apply(Input::Move(*letter, key)));
        *due_at += pause;
    }
    (round.progress(ada).unwrap().completed(), now)
}

fn book() -> Book<'static> {
    rota().game(0).book.unwrap()
}

/// In how many rounds each badge is earned.
type Tally = BTreeMap<&'static str, u32>;

fn tally(model: String, rounds: impl Iterator<Item = Achievements>) -> Tally {
    let (book, mut tally) = (book(), Tally::new());
    rounds.flat_map(|it| book.badges(it)).for_each(|badge| *tally.entry(badge).or_default() += 1);
    println!("{model}: {tally:?}");
    tally
}

fn races(aim: Aim) -> Tally {
    let rota = rota();
    let rounds = Vec::from_iter((0..ROUNDS).map(|number| play(&rota, number, aim)));
    let seconds = rounds.iter().map(|round| round.1).sum::<Millis>() / Millis::from(ROUNDS) / 1000;
    tally(format!("{aim:?}, {seconds} s a round"), rounds.into_iter().map(|round| round.0))
}

#[track_caller]
fn assert_each_is_earned(modes: Modes, least: u32, tallies: &[Tally]) {
    let book = book();
    let quests = (0..book.quest_count()).map(|id| (id, book.quest(id).unwrap().reward.badge));
    let tasks = (0..book.task_count()).map(|id| book.task(id).unwrap());
    for (quest, badge) in quests.chain(tasks.map(|task| (task.quest, task.reward.badge))) {
        if book.quest(quest).unwrap().modes == modes && !badge.is_empty() {
            let is_earned = |tally: &Tally| tally.get(badge).is_some_and(|count| *count >= least);
            assert!(tallies.iter().any(is_earned), "{badge}: {tallies:?}");
        }
    }
}

#[test]
fn no_badge_comes_often_to_someone_who_only_chases_gold() {
    let badges = races(Aim::Gold);
    assert!(badges.len() > 2 && badges.values().all(|count| *count <= ROUNDS / 3), "{badges:?}");
}

#[test]
fn every_badge_of_the_race_can_be_earned_within_forty_seconds() {
    let aims = [Aim::Gold, Aim::Passages, Aim::Straights, Aim::Rooms, Aim::Rivals];
    assert_each_is_earned(Modes::Race, ROUNDS / 5, &aims.map(races));
}

#[test]
fn every_badge_of_the_heist_can_be_earned() {
    let (map, book) = (nuggets_maps::DEFAULT.text, book());
    let tallies =
        [Strategy::Masher, Strategy::Cautious, Strategy::Greedy, Strategy::Robber].map(|it| {
            tally(
                format!("{it:?}"),
                (0..HEISTS).map(|seed| achievements(map, book, it, seed.into())),
            )
        });
    assert_each_is_earned(Modes::Heist, 3, &tallies);
}
