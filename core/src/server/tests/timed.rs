//! The clock, in virtual time.

use super::*;
use crate::Outcome;
use crate::recording::{Journal, Playback};

fn timed(seconds: u16) -> Setup<'static> {
    let mut setup = Setup::new(b"..........####..........", 5);
    setup.rules.seconds = Some(seconds);
    setup
}

impl Harness {
    /// Wakes only when the server asks to, and gives what was sent.
    fn sleep_until(&mut self, end: Millis) -> Vec<String> {
        let mut sent = Vec::new();
        while let Some(at) = self.server.poll_at(self.now).filter(|at| *at <= end) {
            self.now = at;
            self.server.handle_timeouts(at, |_, _| {});
            sent.extend(self.drain().into_iter().map(|(_, text)| String::from_utf8(text).unwrap()));
        }
        self.now = end;
        sent
    }

    fn clock(&self) -> String {
        self.server.round.clock().unwrap().to_string()
    }
}

#[test]
fn the_bell_is_counted_from_when_play_starts() {
    let mut setup = timed(65);
    setup.rules.wait_for = 2;
    let mut game = Harness::new(&setup, Options::default());
    game.exchange(1, "PLAY Ada");
    assert_eq!((game.server.poll_at(0), game.clock()), (None, "1:05".into()));
    game.now = 7300;
    game.exchange(2, "PLAY Bo");
    assert!(game.sleep_until(72_299).is_empty());
    assert_eq!(game.clock(), "0:01");
    assert_eq!(
        game.sleep_until(72_300),
        ["QUIT GAME OVER:\nA          0 Ada\nB          0 Bo\n"; 2]
    );
    assert!(game.server.is_finished(game.now));
}

#[test]
fn the_clock_stands_while_the_game_is_held_or_empty() {
    let mut setup = timed(3);
    setup.rules.keep_open = true;
    let mut game = Harness::new(&setup, Options::default());
    game.exchange(1, "PLAY Ada");
    game.sleep_until(1400);
    game.server.hold(1400, true, |_, _| {});
    assert_eq!(game.server.poll_at(1400), None);
    game.server.hold(50_000, false, |_, _| {});
    game.now = 50_300;
    game.exchange(1, "KEY Q");
    assert_eq!(game.server.poll_at(game.now), None);
    game.now = 90_000;
    game.exchange(2, "PLAY Bo");
    assert!(game.sleep_until(91_299).is_empty());
    assert_eq!(game.sleep_until(91_300).len(), 1);
}

#[test]
fn a_key_after_the_bell_is_too_late_even_if_the_timer_is() {
    let mut game = Harness::new(&timed(1), Options::default());
    game.exchange(1, "PLAY Ada");
    let before = game.server.round.picture();
    game.now = 1000;
    ["KEY H", "KEY L"].into_iter().for_each(|key| game.take(1, key));
    assert!(game.server.round.is_over());
    assert_eq!(game.server.round.picture(), before);
}

#[test]
fn a_resumed_game_has_the_time_that_was_left() {
    let (mut game, mut file) = (Harness::new(&timed(10), Options::default()), Vec::new());
    let mut journal = Journal::begin(0, 5, &game.server.round, |bytes| file.extend(bytes));
    let mut record = |server: &Server<u16>, event: Event<'_, u16>| {
        if let Event::Played(input, _) = event {
            journal.played(0, input, &server.round, |bytes| file.extend(bytes));
        }
    };
    game.server.handle(500, 1, b"PLAY Ada", &mut record);
    game.server.handle_timeouts(4500, &mut record);

    let mut space = [0; 100];
    let (mut playback, opening) = Playback::open(&file, &mut space).unwrap();
    let mut resumed = Harness::new(&opening.setup, Options::default());
    while let Some(entry) = playback.next(&file).unwrap() {
        entry.check(resumed.server.replay(entry.input()), &resumed.server.round).unwrap();
    }
    assert!(resumed.server.reseat(0, Seat::new(0, 1, None)));
    resumed.sleep_until(5999);
    assert_eq!(resumed.clock(), "0:01");
    assert!(resumed.sleep_until(6000)[0].starts_with("QUIT GAME OVER"));
}

#[test]
fn time_never_goes_back_and_needs_a_clock() {
    let mut game = Harness::new(&timed(10), Options::default());
    assert_eq!(game.server.replay(Input::Time(5)), Outcome::Refused);
    game.take(1, "PLAY Ada");
    let outcomes = [5, 5, 4].map(|millis| game.server.replay(Input::Time(millis)));
    assert_eq!(outcomes, [Outcome::Done, Outcome::Refused, Outcome::Refused]);
    assert_eq!(crate::testing::scene("A.*").apply(Input::Time(5)), Outcome::Refused);
    let refusal = game.server.start(&timed(0), Options::default()).unwrap_err();
    assert_eq!(refusal.to_string(), "time must be 1 second or more");
}

#[test]
fn a_classic_client_is_told_of_a_heist_in_words_and_is_never_told_that_no_gold_is_left() {
    let mut setup = Setup::new(b"...", 0);
    setup.rules.heist = true;
    let mut game = Harness::new(&setup, Options::default());
    let mut heard = game.exchange(1, "PLAY Ada");
    game.server.round.game.lay_piles(core::iter::empty());
    heard.extend(game.exchange(1, "PLAY Ada"));
    let mut heard: Vec<_> =
        heard.into_iter().map(|(_, text)| String::from_utf8(text).unwrap()).collect();
    heard.retain(|text| text.starts_with("GOLD") || text.starts_with("ERROR"));
    assert_eq!(heard, ["GOLD 0 0 250", "ERROR heist 150s: # in room is camp", "GOLD 0 0 1"]);
    assert!(game.sleep_until(1000)[0].starts_with("DISPLAY"), "a waiting bot is woken");
    assert!(game.sleep_until(150_000).pop().unwrap().starts_with("QUIT GAME OVER"));
}

#[cfg(feature = "sync")]
#[test]
fn a_sync_client_is_briefed_on_a_heist() {
    use super::sync::{Story, options};
    use crate::client::Notice;
    use crate::view::Deed;

    // This seed lays the pile outside the camps' shelter.
    let mut setup = Setup::new(&[b'.'; 40], 2);
    setup.rules.heist = true;
    setup.rules.gold = 9;
    setup.rules.max_piles = Some(1);
    let mut story = Story { table: Harness::new(&setup, options()), peers: vec![] };
    story.join(Some("Ada"));
    story.join(Some("Bo"));
    let (gold, _) = story.table.server.round.piles().next().unwrap();
    assert_eq!(story.screen(1).matches('*').count(), 1);
    let walk_to_gold = |story: &mut Story, peer: usize| {
        let me = story.peers[peer].client.view().me().unwrap();
        for _ in 0..me.steps_to(gold) {
            story.press(peer, if me < gold { "l" } else { "h" });
            story.run(200);
        }
    };
    walk_to_gold(&mut story, 1);
    let heist = story.peers[0].client.view().heist().unwrap();
    assert_eq!(heist.carried(crate::testing::letter('B')), 9);
    assert!(!story.screen(0).contains('*'));

    walk_to_gold(&mut story, 0);
    story.run(10_000);
    let notices: Vec<_> = core::iter::from_fn(|| story.peers[0].client.poll_notice()).collect();
    assert!(
        matches!(notices[..], [Notice::Deed(Deed::Robbed(_, 2)), Notice::Vein(..)]),
        "{notices:?}"
    );
}

/// It takes every topic at once and at its longest, with more piles than a heist ever lays.
#[cfg(all(feature = "sync", feature = "quests"))]
#[test]
fn a_briefing_that_does_not_fit_an_update_comes_in_a_later_one() {
    use super::sync::{Story, options};
    use crate::capacity::MAX_PILES_ON_MAP;
    use crate::game::{Letters, Pile};
    use crate::map::Direction;
    use crate::quest::{Book, Mission, Quest, Task};
    use crate::testing::letter;
    use crate::wire::sync::{MAX_DATAGRAM, Part, ToClient, Topic};

    let map = format!("{}\n", ".".repeat(60)).repeat(50);
    let book = vec![0; Book::MAX_BYTES].leak();
    let tasks: [_; Book::MAX_TASKS] = core::array::from_fn(|id| Task {
        quest: (id % Book::MAX_QUESTS) as u8,
        mission: Mission::Swap(99),
        ..Task::default()
    });
    let mut setup = Setup::new(map.as_bytes(), 1);
    setup.book = Book::write(&[Quest::default(); Book::MAX_QUESTS], &tasks, book).ok();
    setup.rules.heist = true;
    let mut story = Story { table: Harness::new(&setup, options()), peers: vec![] };
    story.join(Some("Ada"));
    story.run(100);
    let (ada, round) = (letter('A'), &mut story.table.server.round);
    let pos = round.position(ada).unwrap().step(Direction::Right);
    let pile = Pile { pos, nuggets: 1, seen_by: Letters::NONE.with(ada) };
    let _has_room = round.game.piles.push(pile);
    story.press(0, "l");
    story.run(100);
    (1..26).for_each(|from| story.table.take(from, "PLAY A bystander"));
    story.run(41_000);

    let Story { mut table, mut peers } = story;
    let game = &mut table.server.round.game;
    game.players[0].progress.experience = u32::MAX;
    game.piles.resize(MAX_PILES_ON_MAP, pile).unwrap();
    table.server.end(table.now, |_, _| {});
    let replicator = table.server.sessions.get_mut(0).unwrap().replicator_mut().unwrap();
    Topic::ALL.iter().for_each(|topic| replicator.owe(*topic));
    let ticket = replicator.ticket;
    let token = table.server.sync_settings().unwrap().token(&ticket);

    // For each update, whether it has the scene and whether it has the briefing.
    let (mut updates, mut buffer) = (Vec::new(), [0; crate::Client::MAX_DATAGRAM]);
    for _ in 0..100 {
        table.now += 10;
        for (_, datagram) in table.drain().into_iter().filter(|(to, _)| *to == 0) {
            assert!(datagram.len() <= MAX_DATAGRAM);
            let parts = Vec::from_iter(ToClient::open(&datagram, &token).unwrap().1);
            let has_scene = parts.iter().any(|part| matches!(part, Part::Scene(_)));
            updates.push((has_scene, parts.iter().any(|part| matches!(part, Part::Heist(_)))));
            peers[0].client.handle(table.now, &datagram);
        }
        while let Ok(len) = peers[0].client.poll_transmit(table.now, &mut buffer) {
            table.take(0, &buffer[..len]);
        }
    }
    updates.dedup();
    assert_eq!(updates, [(true, false), (false, true)]);
}
