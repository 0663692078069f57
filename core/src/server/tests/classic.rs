use super::*;
use crate::testing::{config, scene_with};
use proptest::prelude::*;

const ROOM: &[u8] = b"..............................................................";

fn table(picture: &str) -> Harness {
    table_with(picture, |_| {})
}

/// The pictured game, with A at address 1, B at 2 and so on, and a spectator at 99.
fn table_with(picture: &str, adjust: impl FnOnce(&mut Setup<'_>)) -> Harness {
    let mut table = Harness::new(&Setup::new(b"..", 0), Options::default());
    table.server.round = *scene_with(picture, adjust);
    for number in 0..table.server.round.standings().count() as u8 {
        table.server.reseat(0, Seat::new(number, u16::from(number) + 1, None));
    }
    table.exchange(99, "SPECTATE");
    table
}

fn as_text(sent: Vec<(u16, Vec<u8>)>) -> Vec<String> {
    sent.into_iter()
        .map(|(to, text)| format!("{to} {}", String::from_utf8(text).unwrap()))
        .collect()
}

impl Harness {
    fn say(&mut self, from: u16, message: &str) -> Vec<String> {
        as_text(self.exchange(from, message))
    }
}

#[test]
fn a_player_is_welcomed_and_then_shown_to_the_rest() {
    assert_eq!(
        table("A*.").say(7, "PLAY Bo\n"),
        [
            "7 OK B",
            "7 GRID 1 3",
            "7 GOLD 0 0 10",
            "7 DISPLAY\nA*@\n",
            "99 DISPLAY\nA*B\n",
            "1 DISPLAY\n@*B\n"
        ]
    );
}

#[test]
fn a_sprint_sends_gold_and_the_display_once_and_a_blocked_move_nothing() {
    let mut table = table("*A34.");
    assert_eq!(
        table.say(1, "KEY L"),
        ["1 GOLD 7 7 10", "1 DISPLAY\n*...@\n", "99 GOLD 0 0 10", "99 DISPLAY\n*...A\n"]
    );
    assert!(table.say(1, "KEY l").is_empty());
}

#[test]
fn on_a_slow_link_every_seat_gets_a_display_however_busy_the_first() {
    let mut table = table_with("A1111111111111111|*|B|C", |_| {});
    let (mut buffer, mut shown) = (vec![0; table.server.max_datagram()], Vec::new());
    for _ in 0..8 {
        table.take(1, "KEY l");
        let to = table.server.poll_transmit(0, &mut buffer).unwrap().to;
        shown.extend(buffer.starts_with(b"DISPLAY").then_some(to));
    }
    assert_eq!(shown, [1, 2, 3, 99]);
}

#[test]
fn a_host_unseats_a_player_or_the_spectator_and_they_are_told() {
    let mut table = table("A*B");
    assert_eq!([1, 1, 26].map(|seat| table.server.unseat(0, seat, |_, _| {})), [true, false, true]);
    let quit = "QUIT The host has removed you from the game.";
    let mut sent = as_text(table.drain());
    sent.sort();
    assert_eq!(sent, ["1 DISPLAY\n@*.\n".into(), format!("2 {quit}"), format!("99 {quit}")]);
}

#[test]
fn the_server_can_say_why_a_datagram_came_to_nothing() {
    let mut table = table("A.*");
    for (from, message, objection) in [
        (1, "KEY l", None),
        (1, "KEY k", Some(Objection::Blocked)),
        (1, "KEY ll", Some(Objection::UnknownKey)),
        (7, "KEY l", Some(Objection::Stranger)),
        (7, "play Bo", Some(Objection::UnknownMessage)),
        (7, "PLAY ", Some(Objection::NoName)),
        (99, "SPECTATE", None),
    ] {
        table.take(from, message);
        assert_eq!(table.server.objection(), objection, "{message}");
    }
}

#[test]
fn a_game_that_nobody_could_join_is_refused() {
    let (mut server, setup) = (Box::<Server<u16>>::default(), Setup::new(b"..", 0));
    server.start(&setup, Options::default()).unwrap();
    let options = Options { no_classic: true, ..Options::default() };
    assert_eq!(server.start(&setup, options), Err(SetupError::NoProtocol));
    assert!(server.round().is_over());
}

#[test]
fn debug_shows_the_seats_and_never_the_secret() {
    assert!(format!("{:?}", table("A*").server).contains("seats: {0: 1, 26: 99}"));
    let options = format!("{:?}", Options { secret: Some([77; 16]), ..Options::default() });
    assert!(options.contains("has_secret: true") && !options.contains("77"), "{options}");
}

#[test]
fn the_last_move_is_shown_before_the_summary() {
    let mut table = table("A*");
    let sent = table.say(1, "KEY l");
    assert_eq!(
        sent[..3],
        ["1 GOLD 10 10 0", "1 DISPLAY\n.@\n", "1 QUIT GAME OVER:\nA         10 A\n"]
    );
    assert_eq!(sent[5], "99 QUIT GAME OVER:\nA         10 A\n");
    assert!(table.server.is_finished(0));
}

#[test]
fn a_leaver_is_thanked_and_is_a_stranger_again() {
    let mut table = table("AB*");
    assert_eq!(
        table.say(1, "KEY Q"),
        ["1 QUIT Thanks for playing!", "2 DISPLAY\n.@*\n", "99 DISPLAY\n.B*\n"]
    );
    assert!(table.say(1, "KEY l").is_empty());
    assert_eq!(table.say(1, "PLAY A")[0], "1 OK C");
    assert_eq!(table.say(99, "KEY Q"), ["99 QUIT Thanks for watching!"]);
}

#[test]
fn a_new_spectator_replaces_the_old() {
    let mut table = table("A*");
    assert_eq!(
        table.say(5, "SPECTATE"),
        [
            "99 QUIT You have been replaced by a new spectator.",
            "5 GRID 1 2",
            "5 GOLD 0 0 10",
            "5 DISPLAY\nA*\n"
        ]
    );
    assert!(table.say(99, "KEY Q").is_empty());
}

#[test]
fn the_same_join_again_repeats_the_welcome_and_any_other_is_an_error() {
    let mut table = table("A5*");
    table.say(1, "KEY l");
    assert_eq!(
        table.say(1, "PLAY A"),
        ["1 OK A", "1 GRID 1 3", "1 GOLD 0 5 10", "1 DISPLAY\n.@*\n"]
    );
    assert_eq!(table.say(99, "SPECTATE").len(), 3);
    for (from, join) in [(1, "PLAY B"), (1, "PLAY"), (1, "SPECTATE"), (99, "PLAY A")] {
        assert_eq!(
            table.say(from, join),
            [format!("{from} ERROR already joined with another name or role")]
        );
    }
}

#[test]
fn junk_is_an_error_from_a_client_and_nothing_from_a_stranger() {
    let mut table = table("A*");
    for junk in ["KEY x", "KEY", "KEY hh"] {
        assert_eq!(table.say(1, junk), ["1 ERROR unknown keystroke"]);
        assert!(table.say(5, junk).is_empty());
    }
    assert_eq!(table.say(1, ""), ["1 ERROR unknown message"]);
    assert_eq!(table.say(99, "KEY h"), ["99 ERROR a spectator's only key is Q"]);
}

#[test]
fn joins_are_refused_with_the_reason() {
    let mut table = table("A*");
    assert_eq!(table.say(5, "PLAY \t "), ["5 QUIT Sorry - you must provide player's name."]);
    assert_eq!(table.say(5, "PLAY Bo"), ["5 QUIT Game is full: no more players can join."]);
    table.server.policy.no_spectators = true;
    assert_eq!(table.say(5, "SPECTATE"), ["5 QUIT This server takes no spectators."]);
}

#[test]
fn a_far_address_gets_no_seat_and_no_more_than_it_sent() {
    let (mut server, mut buffer) = (Box::<Server<core::net::SocketAddr>>::default(), [0; 2048]);
    server.start(&Setup::new(ROOM, 1), Options::default()).unwrap();
    let long = format!("PLAY {}", "x".repeat(40));
    for (request, answer) in [
        ("PLAY", "QUIT"),
        ("PLAY x", "QUIT"),
        ("SPECTATE", "QUIT"),
        ("PLAY Ada Lovelace", "QUIT sync only"),
        (&long, "QUIT Classic clients must be nearby."),
    ] {
        server.handle(0, "192.0.2.1:9".parse().unwrap(), request.as_bytes(), |_, _| {});
        let len = server.poll_transmit(0, &mut buffer).unwrap().len;
        assert_eq!(str::from_utf8(&buffer[..len]), Ok(answer));
        assert_eq!((server.objection(), server.poll_at(0)), (Some(Objection::Far), None));
    }
    server.handle(0, "192.168.0.1:9".parse().unwrap(), b"PLAY x", |_, _| {});
    assert_eq!(server.seats().count(), 1);
}

#[test]
fn piles_can_be_hidden_from_the_spectator_alone() {
    let mut table = table("A.*");
    table.server.policy.hide_piles = true;
    assert_eq!(table.say(1, "KEY l"), ["1 DISPLAY\n.@*\n", "99 DISPLAY\n.A.\n"]);
}

#[cfg(feature = "sync")]
#[test]
fn without_classic_nobody_is_sent_more_than_they_sent() {
    let mut table = Harness::new(
        &Setup::new(ROOM, 1),
        Options { no_classic: true, secret: Some([1; 16]), ..Options::default() },
    );
    assert_eq!(table.say(5, "PLAY"), ["5 QUIT"]);
    assert_eq!(table.say(5, "PLAY Ada Lovelace"), ["5 QUIT sync only"]);
    assert_eq!(table.server.seats().count(), 0);
}

#[test]
fn house_rules_reach_classic_clients_as_gold_and_errors() {
    let mut table =
        table_with("A8B*", |setup| (setup.rules.steal, setup.rules.drop_on_quit) = (true, true));
    table.say(2, "KEY h");
    assert_eq!(table.say(1, "KEY l")[..3], ["1 GOLD 2 2 10", "1 DISPLAY\nB@.*\n", "2 GOLD 0 6 10"]);
    assert!(table.say(2, "KEY Q").contains(&"1 GOLD 0 2 16".into()));
    table.server.hold(0, true, |_, _| {});
    assert_eq!(table.say(1, "KEY l"), ["1 ERROR the game has not started"]);
}

#[test]
fn a_busy_link_loses_nothing() {
    let mut table = table("*A34.");
    table.take(1, "KEY l");
    table.take(1, "KEY l");
    assert_eq!(
        table.server.poll_transmit(0, &mut [0; 9]),
        Err(BufferTooSmall { needed: 1680 }.into())
    );
    assert_eq!(table.server.poll_at(5), Some(5));
    assert_eq!(as_text(table.drain())[..2], ["1 GOLD 7 7 10", "1 DISPLAY\n*..@.\n"]);
    assert_eq!(table.server.poll_at(5), None);
}

#[test]
fn a_burst_of_100_passes_and_a_flood_is_cut_while_play_goes_on() {
    let mut table = table("A.*");
    for (from, message, answers) in [(5, "PLAY", 1), (1, "JUMP", 1), (99, "SPECTATE", 3)] {
        let answered = |table: &mut Harness, count| {
            (0..count).map(|_| table.say(from, message).len()).sum::<usize>()
        };
        assert_eq!(answered(&mut table, 100), 100 * answers);
        assert!(answered(&mut table, 1000) <= 100 * answers);
        table.now += 1000;
        assert_eq!(answered(&mut table, 1000), 20 * answers);
    }
    assert_eq!(table.say(1, "KEY l").len(), 2);
}

#[cfg(feature = "quests")]
#[test]
fn classic_clients_get_the_same_bytes_with_quests_on_or_off() {
    use crate::quest::{Book, Mission, Quest, Task};
    let missions = [Mission::PickUp(2), Mission::Swap(1), Mission::Uncover(90)];
    let tasks = [0, 1, 2].map(|quest| Task {
        quest,
        mission: missions[usize::from(quest)],
        ..Task::default()
    });
    let quests = [Quest { first_to_finish: true, ..Quest::default() }; 3];
    let book = Book::write(&quests, &tasks, vec![0; 999].leak()).unwrap();
    let [with, without] = [Some(book), None].map(|book| {
        let mut table = Harness::new(&Setup { book, ..Setup::new(ROOM, 3) }, Options::default());
        let script = [
            (1, "PLAY a"),
            (2, "PLAY b"),
            (9, "SPECTATE"),
            (1, "KEY l"),
            (2, "KEY H"),
            (2, "KEY L"),
        ];
        let sent = script.map(|(from, message)| table.say(from, message));
        let progress = table.server.round.progress(crate::testing::letter('B')).unwrap();
        assert_eq!(progress.completed().has_quest(0), book.is_some());
        assert!(table.server.is_finished(0));
        sent
    });
    assert_eq!(with, without);
}

proptest! {
    #![proptest_config(config(200))]

    #[test]
    fn any_datagrams_get_printable_answers_and_conserve_gold(
        script in proptest::collection::vec(
            (0..4u16, "(|PLAY |KEY |KEY [hlHLQ]|SPECTATE)", proptest::collection::vec(any::<u8>(), 0..3)),
            0..60,
        ),
    ) {
        let mut table = Harness::new(&Setup::new(ROOM, 1), Options::default());
        for (from, word, rest) in script {
            for text in as_text(table.exchange(from, [word.as_bytes(), &rest].concat())) {
                prop_assert!(text.chars().all(|c| !c.is_control() || c == '\n' || c == '\t'));
            }
        }
        table.server.end(0, |_, _| {});
        table.drain();
        let round = table.server.round();
        prop_assert_eq!(round.standings().map(|row| row.purse).sum::<u16>() + round.unclaimed(), 250);
        prop_assert!(table.server.is_finished(0));
    }
}
