//! Rounds that end at the bell, and the heist.

use crate::recordings::summary_of;
use crate::{CORRIDOR, Folder, bot, serve, serve_map};
use nuggets_tests::classic::Peer;
use nuggets_tests::terminal::Terminal;

#[test]
fn the_clock_is_shown_and_the_bell_ends_the_round_for_everyone() {
    let (folder, map) = (Folder::new(), format!("..{CORRIDOR}"));
    let path = folder.path("game.nuggets");
    let (server, port) =
        serve_map(&map, &["2", "--time", "2", "--wait-for", "2", "--record", &path]);
    let ada = Terminal::joining(port, &["Ada"]);
    ada.shows("0:02  Player A has 0 nuggets");
    let (mut bo, _) = Peer::player(port, "Bo");
    let summary = "GAME OVER:\nA          0 Ada\nB          0 Bo\n";
    assert_eq!(bo.next_of("QUIT"), format!("QUIT {summary}"));
    assert!(ada.finish().1.contains("B          0 Bo"));
    assert_eq!(server.finish().succeeded().summary(), summary);
    assert_eq!(summary_of(&path).succeeded().stdout, summary);
}

#[test]
fn a_heist_with_two_of_our_clients_and_a_classic_one_ends_at_the_bell_and_replays_alike() {
    let folder = Folder::new();
    let path = folder.path("heist.nuggets");
    let (server, port) =
        serve(&["closet", "3", "--heist", "--time", "12", "--wait-for", "3", "--record", &path]);
    let mut ada = Terminal::joining(port, &["Ada"]);
    ada.shows("Gold counts only once you carry it to a camp.");
    ada.press("\r");
    ada.until(|screen| {
        screen.contains("0:12  A banked 0, carrying 0") && screen.matches('^').count() == 2
    });
    let others = [bot(port, "Bo", &[]), bot(port, "Cy", &["--classic"])];

    let summary = server.finish().succeeded().summary();
    for other in others {
        assert_eq!(other.finish().succeeded().summary(), summary);
    }
    let printed = ada.finish().1;
    assert!(summary.lines().all(|row| printed.contains(row)), "{printed}");
    assert_eq!(summary_of(&path).succeeded().stdout, summary);
    assert!(
        summary.lines().count() == 4 && !summary.lines().nth(1).unwrap().contains(" 0 "),
        "{summary}"
    );
}

#[test]
fn the_keys_of_a_heist_find_gold_and_bank_it() {
    let (_server, port) =
        serve_map(".........\n", &["1", "--heist", "--max-piles", "1", "--no-quests"]);
    let mut ada = Terminal::joining(port, &["Ada"]);
    assert!(!ada.shows("Press ? for the rules.").contains("The heist"), "the clock is running");
    ada.press("g");
    ada.shows("r rumour");
    ada.shows("carrying 250 HEAVY");
    ada.press("c");
    ada.shows("A banked 250, carrying 0");
}

#[test]
fn a_load_that_was_not_banked_is_shown_as_lost_at_the_bell() {
    let folder = Folder::new();
    let map = folder.file("map.txt", ".........\n");
    let flags = "--seed 1 --heist --max-piles 1 --bots 0 --time 6 --name Ada --map";
    let mut ada = Terminal::client(&Vec::from_iter(flags.split(' ').chain([&*map])));
    ada.shows("The heist");
    ada.press("\r");
    ada.shows("to start the clock");
    ada.press("g");
    let screen = ada.shows("Enter: another round");
    assert!(screen.starts_with("0:00  A banked 0, lost 250 at the bell"), "{screen}");
}

#[test]
fn the_solo_game_offers_the_heist_by_a_key_and_the_way_back() {
    let folder = Folder::new();
    let map = folder.file("map.txt", CORRIDOR);
    let mut solo = Terminal::client(&["--map", &map, "--seed", "2", "--bots", "0", "--time", "1"]);
    solo.shows("0:01  Player A");
    solo.press("l");
    solo.shows("m: heist");
    solo.press("m");
    solo.shows("The heist");
    solo.press("\r");
    solo.shows("to start the clock");
    solo.press("j");
    solo.shows("m: classic");
    solo.press("m");
    solo.shows("0:01  Player A has 0 nuggets");
}

/// A small part of the tournament in `docs/heist.md`.
mod tournament {
    use nuggets_core::bot::Skill::{Easy, Hard, Normal};
    use nuggets_tests::heist::Strategy::{Camper, Cautious, Greedy, HomingMasher, Robber};
    use nuggets_tests::heist::{Series, Share};

    /// Each figure, over all the built-in maps together.
    fn on_every_map<const N: usize>(figures: impl Fn(&str) -> [Share; N]) -> [Share; N] {
        let each = Vec::from_iter(nuggets_maps::ALL.iter().map(|map| figures(map.text)));
        std::array::from_fn(|figure| Share {
            hits: each.iter().map(|shares| shares[figure].hits).sum(),
            trials: each.iter().map(|shares| shares[figure].trials).sum(),
        })
    }

    #[test]
    fn a_masher_seldom_beats_normal_bots_and_the_lead_often_changes_late() {
        let [won, late_leads] = on_every_map(|map| {
            let series = Series::against_normal_bots(map, HomingMasher, 0..8);
            [series.won_by(HomingMasher), series.late_leads()]
        });
        assert!(won.percent() <= 20.0 && late_leads.percent() >= 30.0, "{won:?} {late_leads:?}");
    }

    #[test]
    fn harder_bots_bank_more() {
        let ahead = on_every_map(|map| {
            let series = Series::of_each_skill(map, 0..6);
            [series.ahead(Normal, Easy), series.ahead(Hard, Normal)]
        });
        assert!(ahead.iter().all(|share| share.percent() >= 80.0), "{ahead:?}");
    }

    /// Only the widest gaps show in so few rounds.
    #[test]
    fn no_strategy_has_it_all_its_own_way() {
        let won = on_every_map(|map| {
            let series = Series::of_each_strategy(map, 0..16);
            [Greedy, Cautious, Robber].map(|model| series.won_by(model))
        });
        assert!(won.iter().all(|share| (15.0..50.0).contains(&share.percent())), "{won:?}");
    }

    #[test]
    fn camping_does_not_pay_even_where_every_way_leads_past_a_camp() {
        let closet = nuggets_maps::ALL.iter().find(|map| map.name == "closet").unwrap().text;
        let in_pairs = Series::duel(closet, Camper, Cautious, 0..20).won_by(Camper);
        let alone = Series::of_each_strategy(closet, 0..60).won_by(Camper);
        assert!(in_pairs.percent().max(alone.percent()) < 45.0, "{in_pairs:?} {alone:?}");
    }

    #[test]
    fn no_start_has_a_wide_edge() {
        let won = on_every_map(|map| {
            let series = Series::among_equals(map, 0..8);
            [
                series.won_from(|start| start.seat == 0),
                series.won_from(|start| start.seat == 3),
                series.won_from(|start| start.is_nearest_gold),
            ]
        });
        let is_even = |share: &Share| (share.percent() - 25.0).abs() <= 1.5 * share.margin(25.0);
        assert!(won.iter().all(is_even), "{won:?}");
    }
}
