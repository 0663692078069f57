//! Short stories in virtual time. `tests/` has the long, random ones.

use super::*;
use crate::client::{Ending, Notice, Phase};
use crate::testing::{letter, name};
use crate::{Client, Move};

/// Two rooms that can't see each other.
const MAP: &[u8] = b"..........####..........\n..........    ..........\n";

pub(super) struct Peer {
    pub(super) client: Box<Client>,
    address: u16,
    is_linked: bool,
    sent: Vec<Vec<u8>>,
    received: Vec<Vec<u8>>,
}

pub(super) struct Story {
    pub(super) table: Harness,
    pub(super) peers: Vec<Peer>,
}

pub(super) fn options() -> Options {
    Options { secret: Some([9; 16]), ..Options::default() }
}

fn setup() -> Setup<'static> {
    let mut setup = Setup::new(MAP, 5);
    setup.rules.max_piles = Some(2);
    setup
}

impl Story {
    fn new(names: &[Option<&str>]) -> Self {
        let mut story = Self { table: Harness::new(&setup(), options()), peers: Vec::new() };
        names.iter().for_each(|name| story.join(*name));
        story
    }

    pub(super) fn join(&mut self, player: Option<&str>) {
        let (mut client, address) = (Box::<Client>::default(), self.peers.len() as u16);
        client.call_with_offer(self.table.now, player.map(name), [address as u8; 8]);
        self.peers.push(Peer { client, address, is_linked: true, sent: vec![], received: vec![] });
        self.run(300);
    }

    pub(super) fn run(&mut self, duration: Millis) {
        for _ in 0..duration / 10 {
            self.table.server.handle_timeouts(self.table.now, |_, _| {});
            for peer in &mut self.peers {
                let mut buffer = [0; Client::MAX_DATAGRAM];
                while let Ok(len) = peer.client.poll_transmit(self.table.now, &mut buffer) {
                    peer.sent.push(buffer[..len].into());
                    if peer.is_linked {
                        self.table.take(peer.address, &buffer[..len]);
                    }
                }
            }
            for (to, datagram) in self.table.drain() {
                if let Some(peer) = self.peers.iter_mut().find(|p| p.address == to && p.is_linked) {
                    peer.client.handle(self.table.now, &datagram);
                    peer.received.push(datagram);
                }
            }
            self.table.now += 10;
        }
    }

    pub(super) fn press(&mut self, peer: usize, keys: &str) {
        keys.chars()
            .for_each(|key| self.peers[peer].client.press(Move::from_key(key).unwrap()).unwrap());
    }

    pub(super) fn screen(&self, peer: usize) -> String {
        crate::testing::screen(self.peers[peer].client.view())
    }

    fn assert_agrees(&self, peer: usize) {
        let viewer = self.peers[peer].client.view().letter();
        assert_eq!(self.screen(peer), self.table.server.round.screen(viewer));
    }

    fn presses(&self, player: char) -> u32 {
        self.table.server.round.presses(letter(player))
    }

    fn phase(&self, peer: usize) -> Phase {
        self.peers[peer].client.phase()
    }
}

#[test]
fn sync_and_classic_clients_share_a_game() {
    let mut story = Story::new(&[Some("Ada"), None]);
    story.table.take(50, "PLAY Bo");
    story.press(0, "jkh");
    story.run(300);
    [0, 1].into_iter().for_each(|peer| story.assert_agrees(peer));
    let names: Vec<_> = story.peers[1].client.view().standings().map(|row| row.name).collect();
    assert_eq!(names, ["Ada", "Bo"]);
}

#[test]
fn a_server_without_a_secret_answers_an_offer_classically() {
    let mut story = Story { table: Harness::new(&setup(), Options::default()), peers: vec![] };
    story.join(Some("Ada"));
    assert!(!story.peers[0].client.is_synced());
    story.assert_agrees(0);
}

#[test]
fn an_address_that_has_proved_nothing_gets_no_more_than_it_sent_and_no_letter() {
    let mut story = Story::new(&[Some("A")]);
    story.peers[0].is_linked = false;
    story.press(0, "h");
    story.run(10);
    for datagram in story.peers[0].sent.clone() {
        let answers = story.table.exchange(77, &datagram).into_iter().filter(|(to, _)| *to == 77);
        assert!(answers.map(|(_, answer)| answer.len()).sum::<usize>() <= datagram.len());
    }
    assert_eq!(story.table.server.seats().map(|seat| seat.address).collect::<Vec<_>>(), [0]);
}

#[test]
fn replays_change_nothing_even_after_the_seat_is_gone() {
    let mut story = Story::new(&[Some("Ada"), Some("Bo"), None]);
    story.press(1, "jk");
    story.peers[1].client.leave(0);
    story.peers[2].client.leave(0);
    story.run(100);
    // Enough spectators come and go for every seat to be used again.
    for peer in 3..70 {
        story.join(None);
        story.peers[peer].client.leave(story.table.now);
        story.run(20);
    }
    let state = |story: &Story| {
        (story.table.server.round.fingerprint(), story.table.server.seats().count())
    };
    let before = state(&story);
    for peer in &story.peers {
        peer.sent.iter().for_each(|datagram| _ = story.table.exchange(peer.address, datagram));
    }
    assert_eq!((state(&story), before.1, story.presses('B')), (before, 1, 2));
}

#[test]
fn nobody_moves_or_removes_a_player_without_the_token() {
    let mut story = Story::new(&[Some("Ada"), Some("Eve")]);
    story.peers[1].is_linked = false;
    story.press(1, "hj");
    story.peers[1].client.leave(story.table.now);
    story.run(10);
    let mut forged = story.peers[1].sent.pop().unwrap();
    forged[1] = 0;
    for datagram in [&forged[..], b"KEY h", b"KEY Q"] {
        assert!(story.table.exchange(0, datagram).is_empty());
    }
    story.peers[0].client.handle(0, b"QUIT Go away");
    assert_eq!((story.presses('A'), story.table.server.seats().count()), (0, 2));
    assert_eq!(story.phase(0), Phase::Playing);
}

#[test]
fn a_player_carries_on_from_a_new_address_after_a_minute_of_silence() {
    let mut story = Story::new(&[Some("Ada")]);
    story.peers[0].is_linked = false;
    story.press(0, "jkjk");
    story.run(60_000);
    assert!(story.peers[0].client.out_of_contact(story.table.now) >= Some(60_000));
    story.peers[0].is_linked = true;
    story.peers[0].address = 42;
    story.run(500);
    assert_eq!(
        (story.presses('A'), story.peers[0].client.out_of_contact(story.table.now)),
        (4, None)
    );
    story.assert_agrees(0);
}

#[test]
fn two_minutes_of_silence_end_a_sync_session_but_never_a_classic_one() {
    let mut story = Story::new(&[Some("Ada")]);
    story.table.exchange(50, "PLAY Bo");
    story.peers[0].is_linked = false;
    story.run(119_000);
    assert_eq!(story.table.server.seats().count(), 2);
    story.run(2000);
    story.peers[0].is_linked = true;
    story.run(300);
    assert_eq!(story.table.server.seats().map(|seat| seat.address).collect::<Vec<_>>(), [50]);
    assert_eq!(story.phase(0), Phase::Ended(Ending::LostContact));
    assert_eq!(story.table.server.poll_at(story.table.now), None);
}

#[test]
fn a_step_shows_at_once_and_a_wrong_guess_is_corrected() {
    let mut story = Story::new(&[Some("Ada")]);
    let start = story.peers[0].client.view().me().unwrap();
    story.table.server.hold(0, true, |_, _| {});
    story.press(0, if start.row == 0 { "j" } else { "k" });
    assert_eq!(story.peers[0].client.view().me().unwrap().row, 1 - start.row);
    story.run(50);
    assert_eq!(story.peers[0].client.view().me(), Some(start));
}

#[test]
fn a_client_hears_nothing_of_moves_that_it_cannot_see() {
    let mut story = Story::new(&[Some("Ada")]);
    let is_hidden =
        |story: &Story| !story.screen(0).contains(char::from(b'@' + story.peers.len() as u8));
    while story.peers.len() == 1 || !is_hidden(&story) {
        story.join(Some("other"));
    }
    let (other, heard) = (story.peers.len() - 1, story.peers[0].received.len());
    story.press(other, "jkjk");
    story.run(500);
    let is_heartbeat = |datagram: &Vec<u8>| datagram.len() == 13;
    assert!(story.peers[0].received[heard..].iter().all(is_heartbeat));
    assert!(story.peers[other].client.keys_waiting() == 0 && is_hidden(&story));
}

#[test]
fn a_replayed_join_does_not_move_a_session_back() {
    let mut table = Harness::new(&setup(), options());
    let (mut client, mut joins) = (Box::<Client>::default(), Vec::new());
    client.call_with_offer(0, None, [0; 8]);
    // Every update is lost, so the client is still joining as its address changes twice.
    for address in [0, 0, 1, 1, 2, 2] {
        let mut buffer = [0; Client::MAX_DATAGRAM];
        table.now += 200;
        let len = client.poll_transmit(table.now, &mut buffer).unwrap();
        table.take(address, &buffer[..len]);
        let answers = table.drain().into_iter().filter(|(_, datagram)| datagram[0] < 0x93);
        answers.for_each(|(_, datagram)| client.handle(table.now, &datagram));
        joins.push((address, buffer[..len].to_vec()));
    }
    for (address, join) in joins {
        table.take(address, join);
        assert_eq!(table.server.seats().next().unwrap().address, 2);
    }
}

#[test]
fn a_spectator_follows_a_player_and_comes_back() {
    let mut story = Story::new(&[Some("Ada"), None]);
    assert!(!story.peers[0].client.follow(None));
    for viewer in [Some(letter('A')), None] {
        assert!(story.peers[1].client.follow(viewer));
        story.press(0, "jkl");
        story.run(300);
        assert_eq!(story.screen(1), story.table.server.round.screen(viewer));
    }
}

#[test]
fn sixty_four_spectators_sit_beside_the_classic_one() {
    let mut story = Story::new(&[None; 65]);
    story.table.exchange(500, "SPECTATE");
    assert_eq!(story.table.server.seats().count(), 65);
    assert_eq!(
        [story.phase(63), story.phase(64)],
        [Phase::Playing, Phase::Ended(Ending::SentAway)]
    );
}

#[test]
fn the_server_lingers_only_for_those_who_lack_the_standings_and_not_for_ever() {
    let mut story = Story::new(&[Some("Ada"), Some("Bo")]);
    story.peers[1].is_linked = false;
    story.table.server.end(story.table.now, |_, _| {});
    story.run(9900);
    assert_eq!(story.peers[0].client.explanation(), story.table.server.round.summary().to_string());
    assert!(!story.table.server.is_finished(story.table.now));
    assert!(story.table.server.is_finished(story.table.now + 100));

    let mut story = Story::new(&[Some("Ada")]);
    story.table.server.end(story.table.now, |_, _| {});
    story.run(100);
    assert!(story.table.server.is_finished(story.table.now));
}

#[test]
fn a_resumed_server_neither_loses_nor_doubles_a_key() {
    let mut story = Story::new(&[Some("Ada")]);
    story.press(0, "jk");
    story.peers[0].is_linked = false;
    story.run(10);
    // The server plays both keys, and dies before it can say so.
    story.table.take(0, story.peers[0].sent.last().unwrap().clone());
    let seats: Vec<_> = story.table.server.seats().collect();
    story.table = Harness {
        now: story.table.now,
        ..Harness::new(&setup(), Options { restarts: 1, ..options() })
    };
    story.table.server.replay(Input::Join(&name("Ada")));
    story.table.server.round.press('A', "jk");
    let seat = Seat::new(seats[0].number, seats[0].address, seats[0].ticket);
    assert!(story.table.server.reseat(story.table.now, seat));

    story.peers[0].is_linked = true;
    story.press(0, "h");
    story.run(500);
    assert_eq!((story.presses('A'), story.peers[0].client.keys_waiting()), (3, 0));
    story.assert_agrees(0);
    story.table.server.end(story.table.now, |_, _| {});
    story.run(500);
    assert_eq!(story.phase(0), Phase::Ended(Ending::GameOver { has_next_round: false }));
}

#[test]
fn a_replay_from_before_a_restart_changes_no_view() {
    let mut story = Story::new(&[None]);
    for viewer in [Some(letter('A')), None] {
        story.peers[0].client.follow(viewer);
        story.run(300);
    }
    let seat = story.table.server.seats().next().unwrap();
    let (now, options) = (story.table.now, Options { restarts: 1, ..options() });
    story.table = Harness { now, ..Harness::new(&setup(), options) };
    assert!(story.table.server.reseat(now, seat));
    for datagram in &story.peers[0].sent {
        story.table.take(0, datagram);
        let replicator =
            story.table.server.sessions.get(seat.number).unwrap().replicator().unwrap();
        assert_eq!(replicator.viewer(seat.number), None);
    }
    story.run(500);
    story.assert_agrees(0);
}

#[test]
fn the_largest_maps_travel_in_small_datagrams() {
    for (rows, columns) in [(1, 65_498), (254, 256), (32_749, 1)] {
        let noise = |index: usize| b"..#-.|+ ."[index * index / 7 % 9] as char;
        let row = |row: usize| {
            (0..columns).map(|column| noise(row * columns + column)).collect::<String>() + "\n"
        };
        let map: String = (0..rows).map(row).collect();
        let mut story =
            Story { table: Harness::new(&Setup::new(map.as_bytes(), 1), options()), peers: vec![] };
        story.join(None);
        story.assert_agrees(0);
        assert!(story.peers[0].received.iter().all(|datagram| datagram.len() <= 1200));
    }
}

#[test]
fn gold_is_announced() {
    let mut story = Story { table: Harness::new(&Setup::new(b"..", 1), options()), peers: vec![] };
    story.join(Some("Ada"));
    story.press(0, "hl");
    story.run(100);
    assert_eq!(story.peers[0].client.poll_notice(), Some(Notice::Gold(250)));
    assert_eq!(story.phase(0), Phase::Ended(Ending::GameOver { has_next_round: false }));
}

#[test]
fn without_classic_clients_a_small_buffer_is_enough_on_any_map() {
    let map = ".".repeat(5000);
    let options = Options { no_classic: true, ..options() };
    let mut story =
        Story { table: Harness::new(&Setup::new(map.as_bytes(), 1), options), peers: vec![] };
    assert_eq!(story.table.server.max_datagram(), 1200);
    story.join(None);
    story.assert_agrees(0);
}

#[test]
fn a_client_is_told_of_its_removal() {
    let mut story = Story::new(&[Some("Ada"), Some("Bo")]);
    assert!(story.table.server.unseat(0, 0, |_, _| {}));
    story.run(1500);
    assert_eq!(story.peers[0].client.explanation(), "The host has removed you from the game.");
}

#[test]
fn a_sync_client_leaves_a_map_that_it_has_no_room_for() {
    let (mut table, mut small) = (Harness::new(&setup(), options()), Client::<30>::new());
    small.call_with_offer(0, None, [0; 8]);
    let mut buffer = [0; Client::MAX_DATAGRAM];
    while let Ok(len) = small.poll_transmit(0, &mut buffer) {
        table.exchange(0, &buffer[..len]).iter().for_each(|(_, answer)| small.handle(0, answer));
    }
    assert_eq!((small.phase(), table.server.seats().count()), (Phase::Ended(Ending::GaveUp), 0));
}
