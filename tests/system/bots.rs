use crate::{bot, serve};
use nuggets::bot::{Bot, Move, View};
use nuggets_core::bot::{Rival, Router, Skill};
use nuggets_core::map::Size;
use nuggets_map_tools::generate;
use nuggets_tests::classic::Peer;
use nuggets_tests::relay::{Relay, Weather};
use nuggets_tests::stand_in::NEWCOMER;
use nuggets_tests::tournament::{Entrant, contest, play};
use std::time::Duration;

#[test]
fn a_bot_alone_finishes_every_built_in_map_on_either_protocol() {
    for map in nuggets_maps::ALL {
        for flags in [&[][..], &["--classic"]] {
            let (server, port) = serve(&[map.name, "1"]);
            let ended = bot(port, "Solo", &[flags, &["--skill", "hard"]].concat()).finish();
            assert_eq!(ended.succeeded().stdout, "GAME OVER:\nA        250 Solo\n");
            server.finish().succeeded();
        }
    }
}

#[test]
fn a_classic_bot_finishes_though_datagrams_are_lost() {
    let (server, port) = serve(&["closet", "1"]);
    let relay = Relay::to(port, Weather { loss: 0.2, duplication: 0.05, delay_ms: 2 }, 1);
    let ended = bot(relay.port(), "Solo", &["--classic"]).finish().succeeded();
    assert!(relay.lost() > 0);
    assert_eq!([ended.stdout, server.finish().summary()], ["GAME OVER:\nA        250 Solo\n"; 2]);
}

#[test]
fn a_bot_whose_summary_is_lost_says_so_and_succeeds() {
    let mut server = Peer::server();
    let solo = bot(server.port(), "Solo", &[]);
    server.receive();
    ["OK A", "DISPLAY\n@*\n", "GOLD 250 250 0"].iter().for_each(|message| server.send(message));
    assert!(solo.finish().succeeded().stdout.contains("the summary never came"));
}

#[test]
fn a_bot_gives_up_on_a_server_that_makes_no_sense() {
    let mut server = Peer::server();
    let solo = bot(server.port(), "Solo", &[]);
    server.receive();
    ["OK A", "GOLD 0 0 250", "DISPLAY\n@*\n"].iter().for_each(|message| server.send(message));
    // Wherever the player steps, the other spot has a pile again.
    loop {
        match &*server.next_of("KEY").to_lowercase() {
            "key q" => break,
            "key l" => server.send("DISPLAY\n*@\n"),
            "key h" => server.send("DISPLAY\n@*\n"),
            _ => {}
        }
    }
    let ended = solo.finish();
    ended.refused("pile after pile is stepped on, and no GOLD tells of it");
    assert_eq!(ended.code, Some(1));
}

#[test]
fn every_skill_finishes_generated_maps() {
    for (seed, skill) in (0..12).zip([Skill::Easy, Skill::Normal, Skill::Hard].iter().cycle()) {
        let map = generate(Size { rows: 16, columns: 50 }, seed);
        assert_eq!(play(&map, &[Entrant::Bot(*skill)], seed).0, [250]);
    }
}

#[test]
fn each_skill_beats_the_one_below() {
    for (skill, below) in [(Skill::Normal, Skill::Easy), (Skill::Hard, Skill::Normal)] {
        let score = contest(nuggets_maps::DEFAULT.text, Entrant::Bot(skill), &[below], 30);
        assert!(score.wins >= 22, "{skill:?}: {score:?}");
    }
}

#[test]
fn a_newcomer_beats_three_easy_bots_and_not_three_hard_ones() {
    let newcomer = Entrant::Person(NEWCOMER);
    let wins = |skill| contest(nuggets_maps::DEFAULT.text, newcomer, &[skill; 3], 20).wins;
    assert!(wins(Skill::Easy) > 10 && wins(Skill::Hard) < 5);
}

#[test]
fn a_bot_of_ones_own_plays_through_the_library() {
    /// Passes every other turn.
    struct Dreamer(Box<Rival>, bool, Box<Router>);

    impl Bot for Dreamer {
        fn key(&mut self, view: &View) -> Option<Move> {
            self.1 = !self.1;
            self.0.key(view, &mut self.2).filter(|_| self.1)
        }
    }

    let (_server, port) = serve(&["closet", "1"]);
    let mut dreamer = Dreamer(Box::new(Rival::new(Skill::Hard, 0)), false, Box::default());
    let summary = nuggets::bot::play(&mut dreamer, "localhost", port, "Dreamer", Duration::ZERO);
    assert_eq!(summary.unwrap(), "GAME OVER:\nA        250 Dreamer\n");
}
