//! Who gets a seat at a table that lasts, and for how long.

use super::*;
use core::net::SocketAddr;

const ROW: &str = "................................................................";

impl<C: Capacity<Form = crate::form::TextForm>> Club<C> {
    /// Joins from this address, and leaves with some gold.
    pub(super) fn visit_for_gold(&mut self, address: u16) {
        let letter = letter(self.say(address, "PLAY Visitor").pop().unwrap());
        for key in "lhhlllhhhhlllllhhhhhhhhhhhhhhLH".chars() {
            if self.table.round().purse(letter.to_char()) == 0 {
                self.say(address, &format!("KEY {key}"));
            }
        }
        self.say(address, "KEY Q");
    }
}

#[test]
fn classic_players_time_out_only_at_a_table_that_lasts() {
    for (rounds, answer) in
        [(None, "OK A"), (Some(1), "QUIT Game is full: no more players can join.")]
    {
        let mut club = Club::<Desktop>::new(MINE, plan(rounds, 0));
        (100..126).for_each(|ghost| _ = club.say(ghost, "PLAY Ghost"));
        club.run(131_000);
        assert_eq!(club.say(200, "PLAY Ada"), answer);
    }
}

#[test]
fn any_datagram_keeps_a_classic_seat_and_a_silent_player_is_told() {
    let mut club = Club::<Desktop>::with(MINE, plan(None, 0), |_, it| it.timeout_seconds = 10);
    club.say(100, "PLAY Ada");
    club.run(9000);
    club.say(100, "KEY ?");
    assert_eq!(club.table.poll_at(club.now), Some(19_000));
    club.now = 19_000;
    club.table.handle_timeouts(club.now, |_, _| {});
    assert_eq!(club.heard_by(100), ["QUIT You have been silent for too long."]);
}

#[test]
fn the_letter_of_someone_who_left_with_nothing_is_used_again_at_a_table_that_lasts() {
    for (rounds, answer) in
        [(None, "OK B"), (Some(1), "QUIT Game is full: no more players can join.")]
    {
        let mut club = Club::<Desktop>::new(MINE, plan(rounds, 0));
        club.say(100, "PLAY Idle");
        for visitor in 101..126 {
            club.say(visitor, "PLAY Visitor");
            club.say(visitor, "KEY Q");
        }
        assert_eq!(club.say(200, "PLAY Ada"), answer);
    }
}

#[test]
fn with_no_letter_to_spare_the_round_ends_at_a_lull_or_after_half_a_minute() {
    for (is_moving, wait) in [(false, 5), (true, 30)] {
        let mut club = Club::<Three>::new(ROW, plan(None, 0));
        club.say(100, "PLAY Ada");
        (101..103).for_each(|visitor| club.visit_for_gold(visitor));
        assert_eq!(club.say(200, "PLAY Bo"), "QUIT No letter is left; try the next round, soon.");
        while !club.table.round().is_over() {
            if is_moving {
                club.say(100, "KEY k");
            }
            club.run(1000);
        }
        assert_eq!((club.now / 1000, club.table.round().end()), (wait, Some(RoundEnd::Stopped)));
        club.run(10_000);
        assert_eq!(club.say(200, "PLAY Bo"), "OK A");
    }
}

#[test]
fn a_table_that_is_really_full_plays_its_round_out() {
    let mut club = Club::<Three>::new(ROW, plan(None, 0));
    (100..103).for_each(|player| _ = club.say(player, "PLAY Ada"));
    assert_eq!(club.say(200, "PLAY Bo"), "QUIT Game is full: no more players can join.");
    club.run(60_000);
    assert_eq!((club.table.round_number(), club.table.round().is_over()), (1, false));
}

#[test]
fn bots_do_not_count_as_the_people_who_are_waited_for() {
    let mut club = Club::<Desktop>::with(MINE, plan(None, 3), |rules, _| rules.wait_for = 3);
    (100..102).for_each(|player| _ = club.say(player, "PLAY Ada"));
    club.run(20_000);
    assert_eq!((club.names().len(), club.table.round().unclaimed()), (5, 250));
    club.say(102, "PLAY Ada");
    club.run(5000);
    assert!(club.table.round().unclaimed() < 250);
}

#[test]
fn only_a_round_that_is_played_out_has_a_winner() {
    let winners = |club: &Club| club.table.results().filter(|row| row.is_win).count();
    let mut club = Club::<Desktop>::new(ROW, plan(None, 3));
    club.visit_for_gold(100);
    assert_eq!((club.table.round().end(), winners(&club)), (Some(RoundEnd::Abandoned), 0));

    club.run(10_000);
    club.say(100, "PLAY Ada");
    club.run_to_the_interval();
    assert_eq!((club.table.round().end(), winners(&club)), (Some(RoundEnd::LastPile), 1));
}

#[test]
fn a_kicked_guest_is_known_by_their_machine() {
    let mut buffer = [0; 2048];
    for (troll, kept_out, let_in) in [
        ("10.0.0.7:1", ["10.0.0.7:2 PLAY Troll2", "10.0.0.7:2 SPECTATE"], "10.0.0.8:1 PLAY Troll"),
        ("127.0.0.1:1", ["127.0.0.1:2 PLAY Troll2", "127.0.0.1:2 SPECTATE"], "127.0.0.2:2 PLAY Bo"),
    ] {
        let mut table = Box::<Table<SocketAddr>>::default();
        table.open(plan(None, 0));
        table.start(0, &Setup::new(ROW.as_bytes(), 1), Options::default()).unwrap();
        let mut objection_to = |table: &mut Table<SocketAddr>, sent: &str| {
            let (from, message) = sent.split_once(' ').unwrap();
            table.handle(0, from.parse().unwrap(), message.as_bytes(), |_, _| {});
            while table.poll_transmit(0, &mut buffer).is_ok() {}
            table.objection()
        };
        objection_to(&mut table, "10.0.0.1:1 PLAY Ada");
        objection_to(&mut table, &format!("{troll} PLAY Troll"));
        assert!(table.unseat(0, 1, |_, _| {}));
        for sent in kept_out {
            assert_eq!(objection_to(&mut table, sent), Some(Objection::Removed), "{sent}");
        }
        assert_eq!(objection_to(&mut table, let_in), None);
    }
}

#[test]
fn a_small_table_that_is_kept_open_ends_when_its_last_bot_is_kicked() {
    let mut club = Club::<Three>::with(MINE, plan(Some(1), 2), |rules, _| rules.keep_open = true);
    club.table.handle(0, plain(0), b"PLAY Ada", |_, _| {});
    club.table.handle(0, plain(0), b"KEY Q", |_, _| {});
    assert!(club.table.unseat(0, 1, |_, _| {}) && !club.table.round().is_over());
    assert!(club.table.unseat(0, 2, |_, _| {}) && club.table.round().is_over());
}

#[cfg(feature = "heist")]
#[test]
fn bots_play_the_same_heist_on_a_capacity_with_no_pile_to_spare() {
    const ROOMS: &str = "|....###....###....###....|";
    crate::capacity!(Exact { players: 4, piles: 8 });
    fn play<C: Capacity<Form = crate::form::TextForm>>(seed: u64) -> String {
        let (mut table, mut setup) =
            (Box::<Table<u8, C>>::default(), Setup::new(ROOMS.as_bytes(), seed));
        setup.rules.heist = true;
        table.open(plan(Some(1), 3));
        table.start(0, &setup, Options::default()).unwrap();
        table.join_locally(0, &name("Ada"), |_, _| {});
        let mut now = 0;
        while let Some(next) = table.poll_at(now) {
            now = next;
            table.handle_timeouts(now, |_, _| {});
        }
        assert_eq!(table.round().clock().unwrap().seconds_left, 0);
        table.round().summary().to_string()
    }
    for seed in 0..20 {
        assert_eq!(play::<Exact>(seed), play::<Desktop>(seed), "seed {seed}");
    }
}

#[test]
fn a_person_at_the_host_itself_plays_beside_bots_and_cannot_move_anyone_else() {
    let mut club = Club::<Three>::new("|....................|", plan(None, 1));
    assert_eq!(club.table.join_locally(0, &name("Ada"), |_, _| {}), Some(letter('A')));
    club.table.handle(0, plain(0), b"PLAY Bo", |_, _| {});
    assert_eq!(club.table.join_locally(0, &name("Cy"), |_, _| {}), None);

    let (right, mut moves) = (Move::from_key('l').unwrap(), Vec::new());
    for who in ['A', 'B', 'C'] {
        club.table.press_locally(0, letter(who), right, |_, event| {
            if let Event::Played(Input::Move(mover, _), _) = event {
                moves.push(mover);
            }
        });
    }
    assert_eq!(moves, [letter('A')]);
}
