use super::sync::caller;
use super::*;
use crate::client::NotSaid;
use crate::lobby::{ChatLine, LadderPage, Presence, RoundInfo, Rung, Speaker, Stage};
use crate::server::PasswordCheck;
use crate::status::Status;
use rand_core::{Rng, SeedableRng};

const COUNTDOWN: Millis = 60_000;

fn club(bots: u8) -> Club {
    let mut club = Club::new(MINE, plan(None, bots));
    club.table.open_lobby(Some(COUNTDOWN));
    club.run(0);
    club
}

impl Club {
    fn enter_as(&mut self, player: Option<&str>, credential: u8) {
        let (mut client, address) = (Box::<Client>::default(), self.clients.len());
        client.call_with_offer(self.now, player.map(name), [address as u8; 8]);
        client.enter_lobby();
        self.callers.insert(address, caller(credential, PasswordCheck::Missing));
        self.clients.push(Some(client));
        self.run(300);
    }

    fn enter(&mut self, players: &[&str]) {
        for player in players {
            self.enter_as(Some(player), self.clients.len() as u8);
        }
    }

    fn ready(&mut self, addresses: &[usize]) {
        addresses.iter().for_each(|address| self.client(*address).set_ready(true));
        self.run(1000);
    }

    fn is_moving(&self) -> bool {
        !self.table.round().is_over() && !self.table.round().game.is_waiting()
    }

    fn end_round(&mut self) {
        self.table.skip(self.now, |_, _| {});
        self.run(2500);
    }

    fn board(&mut self, address: usize) -> Vec<String> {
        let rows = self.client(address).board().unwrap().rows().iter();
        rows.map(|row| format!("{} {:?}", row.name.as_str(), row.presence)).collect()
    }

    fn chat(&mut self, address: usize) -> Vec<String> {
        std::iter::from_fn(|| self.client(address).poll_chat()).map(|it| it.text().into()).collect()
    }
}

#[test]
fn a_round_waits_until_the_people_are_ready_and_bots_and_classic_clients_are() {
    let mut club = club(1);
    club.enter(&["Ada", "Bo"]);
    assert_eq!(club.say(50, "PLAY Cy"), "OK D");
    club.ready(&[0]);
    assert_eq!(club.board(1), ["Ada Ready", "Bo NotReady", "Cy Ready", "Flint (bot) Ready"]);
    assert!(!club.is_moving());

    club.ready(&[1]);
    assert!(club.is_moving());
    assert_eq!(club.client(0).board().unwrap().stage, Stage::Closed);
}

#[test]
fn the_countdown_or_the_host_begins_it_and_a_pause_stops_the_countdown() {
    let mut club = club(0);
    club.enter(&["Ada"]);
    club.table.hold(club.now, true, |_, _| {});
    club.run(3 * COUNTDOWN);
    let now = club.now;
    assert!(club.client(0).board().unwrap().is_paused && club.client(0).starts_in(now).is_none());
    club.table.hold(club.now, false, |_, _| {});
    club.run(COUNTDOWN - 100);
    assert!(!club.is_moving());
    club.run(200);
    assert!(club.is_moving() && !club.table.begin_now(club.now, |_, _| {}));

    club.end_round();
    assert!(club.table.begin_now(club.now, |_, _| {}));
    club.run(1000);
    assert!(club.is_moving() && club.table.round_number() == 2);
}

#[test]
fn a_friend_who_leaves_or_vanishes_stalls_nobody() {
    let mut club = club(0);
    club.enter(&["Ada", "Bo", "Cy"]);
    club.ready(&[0, 1, 2]);
    club.end_round();
    club.ready(&[0]);
    let now = club.now;
    club.client(1).leave(now);
    club.clients[2] = None;
    club.run(8000);
    assert!(club.is_moving());
    assert_eq!(club.names(), ["Ada"]);
}

#[test]
fn people_keep_their_letters_whoever_is_ready_first_and_totals_add_up() {
    let mut club = club(2);
    club.enter(&["Ada", "Bo", "Cy"]);
    club.ready(&[0, 1, 2]);
    assert_eq!(club.letters(), "ADE");
    let mut gold = 0;
    for _ in 0..2 {
        club.run_to_the_interval();
        gold += u32::from(club.table.round().purse('B'));
        club.ready(&[2, 1, 0]);
        club.run(1000);
        assert_eq!(club.letters(), "ADE");
    }
    let rows = club.client(0).board().unwrap().rows().to_vec();
    assert_eq!(rows.iter().find(|row| row.name == name("Flint (bot)")).unwrap().gold, gold);
    assert!(gold > 0 && rows.iter().map(|row| row.wins).sum::<u16>() == 2);
}

#[test]
fn a_latecomer_joins_the_lobby_between_rounds_and_is_told_what_comes() {
    let mut club = club(0);
    club.enter(&["Ada"]);
    club.ready(&[0]);
    club.end_round();
    let next = RoundInfo::new(Some(name("temple")), Rules::CLASSIC.for_heist(), true);
    club.table.announce(next.clone());
    club.enter(&["Bo"]);
    club.ready(&[0]);
    assert_eq!(club.client(1).board().unwrap().next, Some(next));
    assert!(club.table.round().is_over());
    club.ready(&[1]);
    assert!(club.is_moving() && club.letters() == "AB");
}

#[test]
fn a_round_that_is_called_off_is_not_one_of_the_plan_s() {
    let mut club = Club::<Desktop>::new(MINE, plan(Some(1), 0));
    club.table.open_lobby(None);
    club.run(0);
    club.enter(&["Ada"]);
    assert!(club.table.call_off(club.now, |_, _| {}));
    club.run(2500);
    assert_eq!(club.client(0).board().unwrap().rows()[0].presence, Presence::NotReady);
    club.ready(&[0]);
    assert!(club.is_moving() && !club.table.has_rounds_left());
    assert!(!club.table.call_off(club.now, |_, _| {}));
}

#[test]
fn each_line_comes_once_and_in_the_same_order_to_all_through_loss_and_rounds() {
    for seed in 0..20 {
        let mut club = club(0);
        club.enter(&["Ada", "Bo", "Cy"]);
        let mut dice = rand_xoshiro::Xoshiro128PlusPlus::seed_from_u64(seed);
        club.is_lost = Box::new(move || dice.next_u32() % 100 < 30);
        let mut heard: [Vec<String>; 3] = Default::default();
        for number in 0..30 {
            let speaker = number % 3;
            club.client(speaker).say(&format!("{speaker} {number:02}")).unwrap();
            if number % 10 == 5 {
                club.table.skip(club.now, |_, _| {});
            }
            club.run(if number == 29 { 20_000 } else { 1500 });
            (0..3).for_each(|address| heard[address].extend(club.chat(address)));
        }
        assert!(
            heard.iter().all(|lines| lines.len() == 30 && *lines == heard[0]),
            "{seed} {heard:?}"
        );
        for speaker in ["0", "1", "2"] {
            assert!(heard[0].iter().filter(|line| line.starts_with(speaker)).is_sorted());
        }
    }
}

#[test]
fn a_line_is_plain_text_of_a_stated_length_and_a_flood_is_slowed() {
    let mut club = club(0);
    club.enter(&["Ada", "Bo"]);
    let longest = "é".repeat(ChatLine::MAX_BYTES / 2);
    assert_eq!(club.client(0).say(&(longest.clone() + "!")), Err(NotSaid::NoLine));
    assert_eq!(club.client(0).say(" \u{200b}"), Err(NotSaid::NoLine));
    club.client(0).say(&longest).unwrap();
    club.client(0).say("\x1b[2J\nhi").unwrap();
    club.run(500);
    assert_eq!(club.chat(1), [&*longest, "_[2J_hi"]);

    let mut heard = 0;
    for _ in 0..200 {
        let _may_be_too_fast = club.client(0).say("spam");
        club.run(100);
        heard += club.chat(1).len();
    }
    assert!((10..=13).contains(&heard), "{heard}");
    assert_eq!(club.client(0).say("spam").and(club.client(0).say("spam")), Err(NotSaid::TooFast));
}

#[test]
fn a_spectator_talks_to_players_only_between_rounds() {
    let mut club = club(0);
    club.enter(&["Ada"]);
    club.enter_as(None, 8);
    club.enter_as(None, 9);
    let say = |club: &mut Club, text| {
        club.client(1).say(text).unwrap();
        club.run(1000);
    };
    say(&mut club, "before");
    club.ready(&[0]);
    say(&mut club, "the gold is north");
    assert!(club.table.say("host", |_, _| {}));
    club.end_round();
    say(&mut club, "after");
    assert_eq!(club.chat(0), ["before", "host", "after"]);
    assert_eq!(club.client(2).poll_chat().unwrap().speaker, Speaker::Spectator(1));
    assert_eq!(club.chat(2), ["the gold is north", "host", "after"]);
}

#[test]
fn a_ban_holds_under_any_name_and_in_later_rounds_until_it_is_lifted() {
    let mut club = club(0);
    club.enter(&["Ada", "Pest"]);
    let ban = Ban::of(Peer(1, club.callers.get(&1).copied()));
    assert!(club.table.ban(club.now, ban, |_, _| {}));
    club.ready(&[0]);
    assert_eq!(club.client(1).explanation(), "The host has banned you from this server.");
    assert!(club.is_moving());

    club.end_round();
    club.enter_as(Some("Saint"), 1);
    assert_eq!(club.client(2).phase(), Phase::Ended(Ending::SentAway));
    assert_eq!(club.board(0), ["Ada NotReady"]);
    club.table.unban(ban);
    club.enter_as(Some("Pest"), 1);
    assert_eq!(club.board(0), ["Ada NotReady", "Pest NotReady"]);
}

#[test]
fn a_ban_of_an_address_keeps_out_its_guests_but_not_those_with_a_credential() {
    let mut club = club(0);
    club.table.ban(club.now, Ban::of(plain(0)), |_, _| {});
    assert_eq!(club.say(0, "PLAY Pest"), "QUIT The host has banned you from this server.");
    club.enter(&["Ada"]);
    assert_eq!(club.letters(), "A");

    let mut fits = (1..).map(|host| club.table.ban(0, Ban::Guests(host), |_, _| {}));
    assert_eq!(fits.position(|fits| !fits), Some(MOST_BANS - 1));
}

#[test]
fn the_ladder_comes_whole_to_a_client_and_by_pages_to_an_outsider() {
    let mut club = club(0);
    let rung = |wins| Rung {
        name: name(&format!("{wins:>50}")),
        is_bot: false,
        wins,
        rounds: 1,
        gold: 9,
        best: 9,
    };
    club.table.post_ladder((0..90).map(rung));
    club.enter(&["Ada"]);
    club.client(0).fetch_ladder();
    club.run(2000);
    assert_eq!(club.client(0).ladder().unwrap().unwrap(), Vec::from_iter((0..90).map(rung)));

    let (request, mut reply) = (LadderPage::request([1; 8], 5), [0; 2048]);
    club.table.handle(club.now, plain(50), &request, |_, _| {});
    let len = club.table.poll_transmit(club.now, &mut reply).unwrap().len;
    let page = LadderPage::parse_reply([1; 8], &reply[..len]).unwrap();
    assert!(len <= request.len() && page.total == 90 && page.rungs().next() == Some(rung(5)));
}

#[test]
fn the_status_tells_the_rules() {
    let mut club =
        Club::<Desktop>::with(MINE, plan(None, 0), |rules, _| rules.sight_radius = Some(4));
    let mut reply = [0; 2048];
    club.table.handle(0, plain(50), &Status::request([1; 8]), |_, _| {});
    let len = club.table.poll_transmit(0, &mut reply).unwrap().len;
    assert_eq!(Status::parse([1; 8], &reply[..len]).unwrap().info.unwrap().rules, club.rules);
}

#[test]
fn a_full_board_with_the_longest_names_arrives() {
    let mut club = club(0);
    club.table.name_map(Some(name(&"m".repeat(50))));
    for number in 0..26 {
        club.enter(&[&format!("{number:<49}!")]);
    }
    assert_eq!(club.board(0).len(), 26);
}

#[test]
fn the_table_sleeps_once_everyone_has_gone() {
    let mut club = club(2);
    club.enter(&["Ada"]);
    club.clients[0] = None;
    club.run(600_000);
    assert_eq!(club.table.poll_at(club.now), None);
}
