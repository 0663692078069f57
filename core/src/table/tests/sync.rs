use super::*;
use crate::server::PasswordCheck;
use crate::testing::screen;
use crate::view::Wait;
use crate::wire::sync::Invite;

pub(super) fn caller(credential: u8, password: PasswordCheck) -> Caller {
    Caller { key: [credential; 16], is_guest: false, password }
}

impl<C: Capacity<Form = crate::form::TextForm>> Club<C> {
    pub(super) fn arrive(&mut self, player: &str) {
        self.arrive_with(player, None);
    }

    pub(super) fn arrive_with(&mut self, player: &str, caller: Option<Caller>) {
        let mut client = Box::<Client>::default();
        client.call_with_offer(self.now, Some(name(player)), [self.clients.len() as u8; 8]);
        self.callers.extend(caller.map(|caller| (self.clients.len(), caller)));
        self.clients.push(Some(client));
        self.run(300);
    }

    pub(super) fn arrive_as(&mut self, player: &str, credential: u8) {
        self.arrive_with(player, Some(caller(credential, PasswordCheck::Missing)));
    }

    pub(super) fn letters(&self) -> String {
        let letter = |client: &Option<Box<Client>>| {
            let playing = client.as_ref().filter(|client| client.phase() == Phase::Playing);
            playing.and_then(|client| client.view().letter()).map_or('-', Letter::to_char)
        };
        self.clients.iter().map(letter).collect()
    }

    pub(super) fn press(&mut self, address: usize, keys: &str) {
        keys.chars()
            .for_each(|key| self.client(address).press(Move::from_key(key).unwrap()).unwrap());
    }
}

#[test]
fn players_are_carried_over_through_a_countdown_and_the_last_round_ends_it() {
    let mut club = Club::<Desktop>::new(MINE, plan(Some(2), 3));
    club.arrive("Ada");
    club.run_to_the_interval();
    let (summary, now) = (club.table.round().summary().to_string(), club.now);
    assert_eq!(club.summaries, [&*summary]);
    assert_eq!(
        (club.client(0).phase(), club.client(0).explanation()),
        (Phase::Interval, &*summary)
    );
    assert!((9400..9600).contains(&club.client(0).next_round_in(now).unwrap()));

    club.arrive("Bo");
    assert_eq!(club.client(1).phase(), Phase::Interval);
    club.run(9500);
    assert_eq!(club.names(), ["Ada", "Bo", "Flint (bot)", "Pyrite (bot)", "Quartz (bot)"]);
    assert_eq!(screen(club.client(0).view()), club.table.round().seen_by('A'));

    club.run_to_the_interval();
    assert_eq!(club.client(1).phase(), Phase::Ended(Ending::GameOver { has_next_round: false }));
    assert!(club.table.is_finished(club.now));
}

#[test]
fn a_new_round_waits_a_little_for_those_who_asked_and_keeps_their_letters() {
    let mut club = Club::<Three>::new(MINE, Plan { interval: None, ..plan(None, 0) });
    ["Ada", "Bo", "Cy"].iter().for_each(|player| club.arrive(player));
    club.table.skip(club.now, |_, _| {});
    club.run(60_000);
    assert_eq!(club.table.round_number(), 1, "it waits for the host");
    club.clients[2] = None;
    club.table.skip(club.now, |_, _| {});
    club.run(0);
    club.table.handle(club.now, plain(9), b"PLAY Pushy", |_, _| {});
    club.run(1000);
    assert_eq!(club.names(), ["Ada", "Bo"]);
    assert_eq!(club.client(0).view().wait(), Some(Wait::ForHost));
    club.run(2200);
    assert_eq!(club.client(0).view().wait(), None);
    club.table.handle(club.now, plain(9), b"PLAY Pushy", |_, _| {});
    assert_eq!(club.names(), ["Ada", "Bo", "Pushy"]);
}

/// A client that never hears of its seat keeps its nonce, and so must get that seat if it asks again.
#[test]
fn a_nonce_gets_one_token_from_the_interval_to_the_end_of_the_round_and_then_another() {
    let mut club = Club::<Desktop>::new(MINE, Plan { interval: None, ..plan(None, 0) });
    club.arrive("Ada");
    let (mut bo, mut offer) = (Box::<Client>::default(), [0; Client::MAX_DATAGRAM]);
    bo.call_with_offer(0, Some(name("Bo")), [7; 8]);
    let len = bo.poll_transmit(0, &mut offer).unwrap();
    let mut tokens = Vec::new();
    for _ in 0..5 {
        let mut buffer = [0; 2048];
        club.table.handle(club.now, plain(9), &offer[..len], |_, _| {});
        let invite = club.table.poll_transmit(club.now, &mut buffer).unwrap();
        tokens.push(Invite::parse(&buffer[..invite.len]).unwrap().token.0);
        club.table.skip(club.now, |_, _| {});
        club.run(1000);
    }
    let is_kept: Vec<_> = tokens.windows(2).map(|pair| pair[0] == pair[1]).collect();
    assert_eq!((is_kept, club.table.round_number()), (vec![false, true, false, true], 3));
}

#[test]
fn someone_who_went_home_in_the_interval_is_not_waited_for() {
    let mut club = Club::<Desktop>::new(MINE, plan(None, 0));
    ["Ada", "Bo"].iter().for_each(|player| club.arrive(player));
    club.table.skip(club.now, |_, _| {});
    club.run(500);
    club.client(1).leave(0);
    club.run(9800);
    assert_eq!((club.names(), club.table.round().game.is_held), (vec!["Ada"], false));
}

#[test]
fn a_client_in_the_interval_goes_home_when_the_table_closes_or_falls_silent() {
    let over = Phase::Ended(Ending::GameOver { has_next_round: false });
    for is_closed in [true, false] {
        let mut club = Club::<Desktop>::new(MINE, Plan { interval: None, ..plan(None, 0) });
        club.arrive("Ada");
        club.table.skip(club.now, |_, _| {});
        club.run(500);
        let mut ada = if is_closed {
            club.table.close(club.now, |_, _| {});
            club.run(500);
            club.clients[0].take().unwrap()
        } else {
            club.clients[0].take().unwrap()
        };
        let mut now = club.now;
        while let Some(at) = ada.poll_at(now) {
            now = at;
            let _unanswered = ada.poll_transmit(now, &mut [0; Client::MAX_DATAGRAM]);
        }
        assert_eq!((ada.phase(), ada.explanation()), (over, &*club.summaries[0]));
        assert_eq!((now - club.now) / 5000, if is_closed { 0 } else { 5 });
    }
}

#[test]
fn a_table_that_closes_in_a_countdown_stays_until_those_who_wait_have_heard() {
    let mut club = Club::<Desktop>::new(MINE, plan(None, 0));
    club.arrive("Ada");
    club.table.skip(club.now, |_, _| {});
    club.run(500);
    club.table.close(club.now, |_, _| {});
    assert!(!club.table.is_finished(club.now));
    club.run(1600);
    assert!(club.table.is_finished(club.now));
    assert_eq!(club.client(0).phase(), Phase::Ended(Ending::GameOver { has_next_round: false }));
}

#[test]
fn those_who_are_carried_over_use_up_no_allowance_for_joins() {
    let mut club = Club::<Desktop>::new(MINE, Plan { interval: Some(0), ..plan(None, 0) });
    (0..26).for_each(|_| club.arrive("Ada"));
    // Together they join more often than strangers may, and none has to try twice.
    for round in 2..120 {
        club.table.skip(club.now, |_, _| {});
        let is_seated = (0..30).any(|_| {
            club.run(10);
            (club.table.round_number(), club.names().len()) == (round, 26)
        });
        assert!(is_seated, "round {round}");
    }
}

#[test]
fn a_bot_gives_its_letter_to_a_person_and_its_gold_back_to_the_map() {
    let mut club = Club::<Three>::new(MINE, plan(Some(1), 2));
    club.arrive("Ada");
    while club.table.round().purse('B') == 0 {
        club.run(100);
    }
    let purse = |club: &Club<Three>, who| club.table.round().purse(who);
    club.arrive("Bo");
    assert_eq!(club.names(), ["Ada", "Bo", "Pyrite (bot)"]);
    assert_eq!(purse(&club, 'C') + club.table.round().unclaimed(), 250);
    assert!(club.client(0).view().standings().any(|row| row.name == "Bo"));

    let spot = club.table.round().position(letter('B'));
    club.table.unseat(club.now, 2, |_, _| {});
    club.run(2000);
    assert_eq!(club.table.round().position(letter('B')), spot, "no bot plays it now");
    "hjkl".chars().for_each(|key| club.client(1).press(Move::from_key(key).unwrap()).unwrap());
    club.run(300);
    assert_eq!(club.table.round().presses(letter('B')), 4);
    assert_eq!(screen(club.client(1).view()), club.table.round().seen_by('B'));
    club.arrive("Cy");
    assert_eq!(club.client(2).phase(), Phase::Ended(Ending::SentAway));
}

#[test]
fn a_credential_gets_its_seat_back_after_a_crash_a_timeout_or_a_goodbye() {
    let mut club = Club::<Desktop>::new("........................................", plan(None, 0));
    club.arrive_as("Ada", 1);
    club.arrive("Bo");
    club.press(0, "lllhhh");
    club.run(300);
    let purse = club.table.round().purse('A');
    assert!(purse > 0);
    for (address, absence) in [(0, 1000), (2, 130_000), (3, 0)] {
        match absence {
            0 => club.client(address).leave(0),
            _ => club.clients[address] = None,
        }
        club.run(absence + 300);
        club.arrive_as("Ada", 1);
        let back = club.clients.len() - 1;
        assert!(club.letters().ends_with('A'), "{}", club.letters());
        assert_eq!(
            (club.client(back).view().purse(), club.client(back).poll_notice()),
            (purse.into(), None)
        );
        assert_eq!(screen(club.client(back).view()), club.table.round().seen_by('A'));
    }
    club.press(4, "k");
    club.run(300);
    assert_eq!((club.names(), club.table.round().presses(letter('A'))), (vec!["Ada", "Bo"], 7));
}

#[test]
fn a_late_datagram_does_not_rename_someone_who_took_over_from_a_bot() {
    let mut club = Club::<Three>::new(MINE, plan(None, 2));
    club.arrive("Ada");
    let late = club.heard_by_first.clone();
    club.arrive("Bo");
    late.iter().for_each(|datagram| club.client(0).handle(600, datagram));
    assert!(club.client(0).view().standings().any(|row| row.name == "Bo"));
}

#[test]
fn a_name_alone_takes_no_seat_and_no_identity() {
    let mut club = Club::<Desktop>::new(MINE, plan(None, 0));
    club.arrive_as("Ada", 1);
    club.arrive("Ada");
    club.arrive_as("Ada", 2);
    club.arrive_as("Eve", 1);
    assert_eq!(club.letters(), "ABCD");
    let identities = |club: &Club| {
        let mut identities: Vec<_> = club.table.results().map(|row| row.identity).collect();
        identities.sort();
        identities.dedup();
        identities
    };
    let first = identities(&club);
    assert_eq!((first.len(), first[0]), (4, None));
    club.table.skip(club.now, |_, _| {});
    club.run(11_000);
    assert_eq!(identities(&club), first, "they hold from round to round");
}

#[test]
fn a_client_whose_seat_has_gone_to_another_session_is_told_at_its_next_ping() {
    let mut club = Club::<Desktop>::new(MINE, plan(None, 0));
    club.arrive_as("Ada", 1);
    club.arrive_as("Ada", 1);
    club.run(1000);
    assert_eq!(club.letters(), "-A");
    assert!(club.client(0).explanation().contains("no longer has your seat"));
}

#[test]
fn someone_who_is_removed_stays_out_until_the_next_round() {
    let mut club = Club::<Desktop>::new(MINE, plan(None, 0));
    club.arrive_as("Pest", 1);
    club.arrive("Bo");
    club.table.unseat(club.now, 0, |_, _| {});
    for (address, alias) in [(2, "Pest"), (3, "Pest2")] {
        club.arrive_as(alias, 1);
        assert_eq!(club.client(address).explanation(), "The host has removed you from the game.");
    }
    club.table.skip(club.now, |_, _| {});
    club.run(11_000);
    club.arrive_as("Pest", 1);
    assert_eq!(club.letters(), "-A--B");
}

#[test]
fn only_a_private_caller_with_the_password_gets_into_a_closed_table() {
    let mut club = Club::<Desktop>::new(MINE, Plan { has_password: true, ..plan(None, 0) });
    club.arrive("Plain");
    club.arrive_with("Ada", Some(caller(1, PasswordCheck::Missing)));
    club.arrive_with("Bo", Some(caller(2, PasswordCheck::Wrong)));
    club.arrive_with("Cy", Some(caller(3, PasswordCheck::Right)));
    club.table.handle(club.now, plain(9), b"PLAY Classic", |_, _| {});
    let said = [0, 1, 2].map(|address| club.client(address).explanation().to_owned());
    assert!(said[0].ends_with("the link to it isn't private."));
    assert_eq!(said[1..], ["This server needs a password.", "The password is wrong."]);
    assert_eq!(club.names(), ["Cy"]);
}

#[test]
fn a_guest_has_no_identity_and_a_seat_never_passes_to_another_caller() {
    let mut club = Club::<Desktop>::new(".#####.", plan(None, 0));
    let guest = Caller { is_guest: true, ..caller(1, PasswordCheck::Missing) };
    club.arrive_with("Ada", Some(guest));
    assert_eq!(club.table.results().next().unwrap().identity, None);

    // The reports have the right token, as if it had leaked.
    club.press(0, "h");
    for thief in [None, Some(caller(2, PasswordCheck::Right)), Some(guest)] {
        club.callers = thief.map(|thief| (0, thief)).into_iter().collect();
        club.run(300);
        assert_eq!(club.table.round().presses(letter('A')), (thief == Some(guest)).into());
    }
}

#[test]
fn a_sync_client_is_held_to_the_pace_and_loses_no_key_though_it_leaves() {
    let plan = Plan { max_pace: 30.try_into().ok(), ..plan(None, 0) };
    let mut club = Club::<Desktop>::new(".#####.", plan);
    club.arrive("Ada");
    club.press(0, &"k".repeat(64));
    let now = club.now;
    club.client(0).leave(now);
    club.run(1000);
    assert!((40..=46).contains(&club.table.round().presses(letter('A'))));
    club.run(1000);
    assert_eq!(club.table.round().presses(letter('A')), 64);
    assert_eq!(club.client(0).phase(), Phase::Ended(Ending::Left));
}

#[test]
fn a_client_that_finds_every_letter_used_waits_for_the_round_that_is_brought_forward() {
    let mut club = Club::<Three>::new("................................", plan(None, 0));
    club.say(100, "PLAY Idle");
    (101..103).for_each(|visitor| club.visit_for_gold(visitor));
    club.arrive("Ada");
    let now = club.now;
    assert_eq!(club.client(0).next_round_in(now).map(|left| left / 1000), Some(14));
    club.run(15_000);
    assert_eq!((club.letters(), club.table.round_number()), ("A".into(), 2));
}

#[test]
fn a_client_that_stays_at_a_full_table_gets_the_first_letter_that_is_free() {
    let mut club = Club::<Three>::new(MINE, plan(None, 0));
    (100..103).for_each(|player| _ = club.say(player, "PLAY Guest"));
    club.arrive("Ada");
    club.run(60_000);
    assert_eq!(club.client(0).phase(), Phase::Interval);
    club.say(101, "KEY Q");
    club.run(2500);
    assert_eq!(club.letters(), "B");
}

#[test]
fn after_two_rounds_without_a_key_a_player_watches_and_the_table_sleeps_until_they_press_one() {
    let mut club = Club::<Desktop>::new(MINE, plan(None, 3));
    club.arrive("Ada");
    club.run(1_000_000);
    assert_eq!((club.table.round_number(), club.names().len()), (3, 0));
    assert!(club.client(0).is_idle());

    club.press(0, "l");
    club.run(500);
    assert_eq!(
        (club.letters(), club.names().len(), club.client(0).is_idle()),
        ("A".into(), 4, false)
    );
    club.run(1_000_000);
    assert_eq!(club.table.round_number(), 5, "the count begins again");
}

#[test]
fn an_idle_player_goes_on_watching_while_others_play_and_keeps_no_letter() {
    let mut club = Club::<Desktop>::new(MINE, plan(None, 3));
    ["Ada", "Bo"].iter().for_each(|player| club.arrive(player));
    for round in 1..=4 {
        assert_eq!(club.letters(), ["AE", "AB", "-A", "-A"][round - 1]);
        club.press(1, "l");
        club.run_to_the_interval();
        club.run(10_000);
    }
    assert!(club.client(0).is_idle());
    assert_eq!(club.client(1).view().spectators(), 1);
}

#[test]
fn where_nobody_may_watch_an_idle_player_is_told_to_join_again() {
    let mut club = Club::<Desktop>::with(MINE, plan(None, 3), |_, it| it.no_spectators = true);
    club.arrive("Ada");
    club.run(1_000_000);
    assert_eq!(
        club.client(0).explanation(),
        "You pressed no key for two rounds. Join again to play."
    );
    assert_eq!((club.table.round_number(), club.table.poll_at(club.now)), (3, None));
}

#[test]
fn players_know_the_bots_and_the_spectators_who_see_no_pile_even_through_a_player() {
    let mut club = Club::<Desktop>::with("................", plan(None, 1), |rules, options| {
        rules.wait_for = 2;
        options.hide_piles = true;
    });
    club.arrive("Flint (bot)");
    assert!(club.client(0).view().standings().map(|row| row.is_bot).eq([false, true]));
    let mut spectator = Box::<Client>::default();
    spectator.call_with_offer(0, None, [9; 8]);
    club.clients.push(Some(spectator));
    club.run(300);
    club.say(100, "SPECTATE");
    for whom in [None, Some(letter('A'))] {
        club.client(1).follow(whom);
        club.run(500);
        let shown = screen(club.client(1).view());
        assert!(shown.contains('B') && !shown.contains('*'), "{shown}");
    }
    assert!(screen(club.client(0).view()).contains('*'));
    assert_eq!(club.client(0).view().spectators(), 2);
    club.say(100, "KEY Q");
    club.run(500);
    assert_eq!(club.client(0).view().spectators(), 1);
}
