use super::*;
use crate::map::{Pos, Size, Tile};
use crate::testing::{config, letter, name, scene, screen};
use proptest::prelude::*;
use std::prelude::rust_2024::*;

fn told(player: Option<&str>, messages: &[&str]) -> Box<Client> {
    let mut client = Box::<Client>::default();
    client.call(0, player.map(name));
    sent(&mut client, 0);
    messages.iter().for_each(|message| client.handle(0, message.as_bytes()));
    client
}

fn sent(client: &mut Client, now: Millis) -> Vec<String> {
    let mut buffer = [0; Client::MAX_DATAGRAM];
    let next = || {
        let len = client.poll_transmit(now, &mut buffer).ok()?;
        Some(String::from_utf8(buffer[..len].into()).unwrap())
    };
    core::iter::from_fn(next).collect()
}

fn notices(client: &mut Client) -> Vec<Notice> {
    core::iter::from_fn(|| client.poll_notice()).collect()
}

#[test]
fn it_plays_through_the_quirks_of_other_servers() {
    let quirks = [
        "GRID 3  5\n",
        "DISPLAY\n|.@*\n|..B",
        "HELLO there",
        "OK c\n",
        "GOLD 7 7 993\n",
        "GOLD 7 7 993",
        "GOLD 0 7 993",
        "DISPLAY\n|..@\n|..B\n\n",
    ];
    let mut client = told(Some("Cy"), &quirks);
    let view = client.view();
    assert_eq!(screen(view), "|..@\n|..B");
    assert_eq!((view.letter(), view.purse(), view.unclaimed()), (Some(letter('C')), 7, Some(993)));
    assert_eq!(notices(&mut client), [Notice::Unknown(Line::new(b"HELLO there")), Notice::Gold(7)]);
}

#[test]
fn a_spectator_has_no_letter_or_purse_whatever_it_is_told() {
    let client = told(None, &["OK A", "GOLD 0 -1 250", "DISPLAY\n.A\n"]);
    assert_eq!((client.view().letter(), client.view().purse()), (None, 0));
    assert!(client.view().is_in_sight(Pos::default()));
}

#[test]
fn it_waits_a_good_second_to_ask_again_and_stops_at_any_welcome() {
    let mut client = told(Some("Ada"), &["ERROR busy"]);
    assert_eq!((sent(&mut client, 1199), client.poll_at(0)), (vec![], Some(1200)));
    assert_eq!(sent(&mut client, 1200), ["PLAY Ada"]);
    client.handle(0, b"GRID 1 1");
    assert_eq!(client.poll_at(0), None);
}

#[test]
fn keys_go_out_in_order_before_the_quit_and_a_lost_goodbye_is_not_awaited_long() {
    let mut client = told(Some("Ada"), &["OK A"]);
    "hJ".chars().for_each(|key| client.press(Move::from_key(key).unwrap()).unwrap());
    client.leave(0);
    assert_eq!(sent(&mut client, 0), ["KEY h", "KEY J", "KEY Q"]);
    assert_eq!(sent(&mut client, 400), ["KEY Q"]);
    assert_eq!((sent(&mut client, 1000), client.phase()), (vec![], Phase::Ended(Ending::Left)));
}

#[test]
fn the_65th_waiting_key_is_refused() {
    let mut client = told(Some("Ada"), &[]);
    let key = Move::from_key('h').unwrap();
    assert_eq!((0..99).filter(|_| client.press(key).is_ok()).count(), 64);
}

#[test]
fn text_from_the_server_is_only_text() {
    let mut client = told(
        Some("Ada"),
        &["ERROR \x1b]0;x\x07", "DISPLAY\n\x1b[.@\n", "QUIT Game over\r\n\x1b[2J\u{9b}"],
    );
    assert!(
        matches!(&notices(&mut client)[..], [Notice::Error(line)] if line.as_str() == "_]0;x_")
    );
    assert_eq!(screen(client.view()), "?[.@");
    assert_eq!(client.explanation(), "Game over\n_[2J_");
    assert_eq!(client.phase(), Phase::Ended(Ending::GameOver { has_next_round: false }));
}

#[test]
fn a_no_ends_a_call_but_is_only_an_error_in_a_game() {
    let refused = told(Some("Ada"), &["GRID 1 3", "NO Game is full"]);
    assert_eq!(refused.phase(), Phase::Ended(Ending::SentAway));
    let mut playing = told(Some("Ada"), &["OK A", "NO unrecognized keystroke"]);
    assert_eq!(playing.phase(), Phase::Playing);
    assert_eq!(notices(&mut playing), [Notice::Error(Line::new(b"unrecognized keystroke"))]);
}

#[test]
fn a_bare_quit_ends_it() {
    let client = told(Some("Ada"), &["QUIT"]);
    assert_eq!((client.phase(), client.explanation()), (Phase::Ended(Ending::SentAway), ""));
}

#[test]
fn sight_is_worked_out_from_the_display() {
    let client = told(Some("Ada"), &["DISPLAY\n..##@A.|\n    ...|\n"]);
    let is_lit = |column| client.view().is_in_sight(Pos { row: 0, column });
    assert_eq!(
        (0..8).map(is_lit).collect::<Vec<_>>(),
        [false, false, false, true, true, true, true, true]
    );
    assert_eq!(client.view().tile(Pos { row: 0, column: 5 }), Tile::Room);
}

#[test]
fn a_view_of_a_round_is_the_display() {
    let (game, mut view) = (scene("*A##.B*"), Box::<View>::default());
    for viewer in [None, Some(letter('A')), Some(letter('B'))] {
        view.show(&game, viewer);
        assert_eq!(screen(&view), game.screen(viewer));
    }
}

#[test]
fn a_map_that_is_too_large_is_left_and_named_as_the_cause() {
    let ragged = format!("DISPLAY\n{}{}", "@".repeat(30_000), "\n.".repeat(15_000));
    let mut client = told(Some("Ada"), &[&ragged]);
    assert_eq!(client.view().size(), Size { rows: 2, columns: 30_000 });
    assert_eq!(sent(&mut client, 0), ["KEY Q"]);
    client.handle(0, b"QUIT Thanks for playing!");
    assert_eq!(client.phase(), Phase::Ended(Ending::GaveUp));
    assert_eq!(client.explanation(), "The map is too large for this client.");
}

#[test]
fn a_message_that_makes_no_sense_is_noted_and_changes_nothing() {
    let mut client = told(Some("Ada"), &["GOLD 0 3 9", "GOLD x", "DISPLAY", "HUH \x1b\nmore", ""]);
    let [gold, display, huh, empty] =
        ["GOLD x", "DISPLAY", "HUH _", ""].map(|text| Line::new(text.as_bytes()));
    assert_eq!(
        notices(&mut client),
        [
            Notice::Malformed(gold),
            Notice::Malformed(display),
            Notice::Unknown(huh),
            Notice::Unknown(empty)
        ]
    );
    assert_eq!((client.phase(), client.view().purse()), (Phase::Playing, 3));
}

#[test]
fn the_words_of_2019_mean_what_quit_does() {
    let refused = told(Some("Ada"), &["NO Game is full"]);
    assert_eq!(refused.phase(), Phase::Ended(Ending::SentAway));
    assert_eq!(refused.explanation(), "Game is full");
    let over = told(Some("Ada"), &["OK A", "GAMEOVER\nA 300 Ada\n"]);
    assert_eq!(over.phase(), Phase::Ended(Ending::GameOver { has_next_round: false }));
    assert_eq!(over.explanation(), "GAMEOVER\nA 300 Ada");
}

#[test]
fn a_call_with_a_deadline_ends_there_and_says_goodbye_in_case_it_was_heard() {
    let mut client = told(Some("Ada"), &[]);
    client.stop_calling_at(1000);
    assert_eq!(client.poll_at(0), Some(1000));
    assert_eq!(sent(&mut client, 1000), ["KEY Q"]);
    sent(&mut client, 2000);
    assert_eq!(client.phase(), Phase::Ended(Ending::NoAnswer));

    let mut answered = told(Some("Ada"), &[]);
    answered.stop_calling_at(1000);
    answered.handle(0, b"OK A");
    assert_eq!((sent(&mut answered, 5000), answered.phase()), (vec![], Phase::Playing));
}

#[test]
fn a_summary_that_was_lost_is_awaited_for_three_seconds() {
    let mut client = told(Some("Ada"), &["OK A", "GOLD 250 250 0"]);
    assert_eq!(client.poll_at(0), Some(3000));
    sent(&mut client, 3000);
    assert_eq!(client.phase(), Phase::Ended(Ending::GameOver { has_next_round: false }));
    assert!(client.explanation().contains("the summary never came"));
}

#[test]
fn a_key_that_no_display_answers_counts_as_fruitless_in_time() {
    let mut client = told(Some("Ada"), &["DISPLAY\n@..\n"]);
    let press = |client: &mut Client, now| {
        client.press(Move::from_key('l').unwrap()).unwrap();
        sent(client, now);
    };
    press(&mut client, 0);
    assert_eq!(
        [19, 20].map(|now| client.last_key(now)),
        [LastKey::Awaited(Some(20)), LastKey::Fruitless(1)]
    );
    press(&mut client, 20);
    assert_eq!(client.last_key(40), LastKey::Fruitless(2));
    client.handle(120, b"DISPLAY\n.@.\n");
    assert_eq!(client.last_key(120), LastKey::Answered);
    press(&mut client, 200);
    assert_eq!(client.last_key(200), LastKey::Awaited(Some(420)), "it has learnt the round trip");
}

#[test]
fn a_pilot_steps_at_random_for_a_lost_screen_and_leaves_a_silent_server() {
    let (mut client, mut pilot) = (told(Some("Ada"), &["DISPLAY\n@..\n"]), Pilot::new(0, 1));
    let (mut now, mut keys) = (0, Vec::new());
    while let Some(next) = pilot.steer(now, &mut client, |_| Move::from_key('L')) {
        keys.extend(sent(&mut client, now));
        now = next;
    }
    assert_eq!(keys.iter().filter(|key| *key == "KEY L").count(), 2);
    assert!(keys.len() > 60 && (30_000..31_000).contains(&now), "{now} {keys:?}");
    sent(&mut client, now + 1000);
    assert_eq!(client.phase(), Phase::Ended(Ending::LostContact));
}

proptest! {
    #![proptest_config(config(500))]

    #[test]
    fn any_datagrams_leave_a_printable_view(
        script in proptest::collection::vec(
            ("(|OK |GOLD 1 |DISPLAY\n|DISPLAY\n[.@#A\n]{9}|ERROR |QUIT )", proptest::collection::vec(any::<u8>(), 0..12)),
            0..8,
        ),
    ) {
        let mut client = told(Some("Ada"), &[]);
        script.iter().for_each(|(word, rest)| client.handle(0, &[word.as_bytes(), rest].concat()));
        let shown = screen(client.view()) + client.explanation();
        prop_assert!(shown.chars().all(|c| !c.is_control() || c == '\n' || c == '\t'));
    }
}

/// Two clients that are told the same, and must say and show the same.
#[cfg(feature = "sync")]
#[test]
fn a_compact_client_plays_as_a_roomy_one_does() {
    use crate::game::dice::Dice;
    use crate::server::Options;
    use crate::view::Compact;
    use crate::{Server, Setup};

    for secret in [None, Some([9; 16])] {
        let mut server = Box::<Server<u8>>::default();
        let setup = Setup::new(nuggets_maps::by_name("temple").unwrap().text.as_bytes(), 3);
        server.start(&setup, Options { secret, ..Options::default() }).unwrap();
        (1..26).for_each(|from| server.handle(0, from, b"PLAY A bystander", |_, _| {}));
        let (mut roomy, mut compact) = (Client::<1680>::new(), Client::<1680, Compact>::new());
        roomy.call_with_offer(0, Name::new("Ada Löwelace".as_bytes()), [1; 8]);
        compact.call_with_offer(0, Name::new("Ada Löwelace".as_bytes()), [1; 8]);

        let (mut buffer, mut twin, mut dice) = ([0; 2048], [0; 2048], Dice::seeded(1));
        for now in (0..9000).step_by(10) {
            if now == 8000 {
                server.end(now, |_, _| {});
            } else if now % 100 == 0 {
                let key = Move::from_key(b"hjklyubnHJKL"[usize::from(dice.below(12))].into());
                assert_eq!(roomy.press(key.unwrap()), compact.press(key.unwrap()));
                assert_eq!(screen(compact.view()), screen(roomy.view()));
            }
            while let Ok(len) = compact.poll_transmit(now, &mut buffer) {
                assert_eq!(roomy.poll_transmit(now, &mut twin), Ok(len));
                assert_eq!(buffer[..len], twin[..len]);
                server.handle(now, 0, &buffer[..len], |_, _| {});
            }
            while let Ok(transmit) = server.poll_transmit(now, &mut buffer) {
                if transmit.to == 0 {
                    roomy.handle(now, &buffer[..transmit.len]);
                    compact.handle(now, &buffer[..transmit.len]);
                }
            }
        }
        assert_eq!(compact.phase(), Phase::Ended(Ending::GameOver { has_next_round: false }));
        let summary = compact.explanation();
        if secret.is_some() {
            assert!(compact.view().standings().any(|row| row.name == "Ada Löw"));
            assert!(summary.starts_with("GAME OVER:\n") && summary.len() > 300, "{summary}");
        } else {
            assert_eq!(summary, &roomy.explanation()[..320]);
        }
    }
}

/// It knows only piles, so this holds the marks and the bulletins that stand in for a briefing.
#[cfg(feature = "heist")]
#[test]
fn a_pilot_on_the_classic_protocol_gathers_and_banks_in_a_heist() {
    use crate::bot::{Rival, Router, Skill};
    use crate::server::Options;
    use crate::{Server, Setup};

    for (seed, map) in (0..).zip(nuggets_maps::ALL) {
        let (mut server, mut client) = <(Box<Server<u8>>, Box<Client>)>::default();
        let mut setup = Setup::new(map.text.as_bytes(), seed);
        setup.rules.heist = true;
        server.start(&setup, Options::default()).unwrap();
        client.call(0, Some(name("Ada")));
        let mut pilot = Pilot::new(Skill::Normal.pace(), seed).checking_the_server();
        let (mut rival, mut router) = (<Rival>::new(Skill::Normal, seed), Router::new());

        let (mut buffer, mut purses) = (vec![0; server.max_datagram()], vec![0]);
        for now in (0..=151_000).step_by(20) {
            server.handle_timeouts(now, |_, _| {});
            pilot.steer(now, &mut client, |view| rival.key(view, &mut router));
            for datagram in sent(&mut client, now) {
                server.handle(now, 0, datagram.as_bytes(), |_, _| {});
            }
            while let Ok(transmit) = server.poll_transmit(now, &mut buffer) {
                client.handle(now, &buffer[..transmit.len]);
            }
            purses.extend(server.round().standings().map(|row| row.purse));
        }
        purses.dedup();
        assert!(purses.len() > 3, "it banks again and again on {}: {purses:?}", map.name);
        assert!(client.view().heist().is_none());
        assert_eq!(client.phase(), Phase::Ended(Ending::GameOver { has_next_round: false }));
        assert!(client.explanation().contains(&format!(" {} Ada", purses.last().unwrap())));
    }
}
