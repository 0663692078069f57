//! Short stories in virtual time, in which each party is woken only when it asks to be.

use super::*;
use crate::bot::Skill;
use crate::client::{Ending, Phase, Wait};
use crate::testing::{letter, name, screen};
use crate::{Client, Move};
use std::prelude::rust_2024::*;

struct Club<C: Capacity = Desktop> {
    table: Box<Table<u16, C>>,
    map: &'static str,
    now: Millis,
    /// By address. `None` has been switched off.
    clients: Vec<Option<Box<Client>>>,
    summaries: Vec<String>,
}

crate::capacity!(Three { players: 3 });

const MINE: &str = nuggets_maps::DEFAULT.text;

fn plan(rounds: Option<u32>, bots: u8) -> Plan {
    Plan { rounds, bots, skill: Skill::Hard, ..Plan::default() }
}

impl<C: Capacity> Club<C> {
    fn new(map: &'static str, plan: Plan) -> Self {
        let mut table = Box::<Table<u16, C>>::default();
        table.open(plan);
        let mut club = Self { table, map, now: 0, clients: vec![], summaries: vec![] };
        club.run(0);
        club
    }

    fn arrive(&mut self, player: &str) {
        let mut client = Box::<Client>::default();
        client.call_with_offer(self.now, Some(name(player)), [self.clients.len() as u8; 8]);
        self.clients.push(Some(client));
        self.run(300);
    }

    fn client(&mut self, address: usize) -> &mut Client {
        self.clients[address].as_mut().unwrap()
    }

    fn run(&mut self, duration: Millis) {
        let end = self.now + duration;
        for _ in 0..100_000 {
            self.turn();
            let clients = self.clients.iter().flatten().filter_map(|c| c.poll_at(self.now));
            match clients.chain(self.table.poll_at(self.now)).min().filter(|at| *at <= end) {
                Some(at) => self.now = at,
                None => return self.now = end,
            }
        }
        std::panic!("something spins: {:?}", self.table);
    }

    fn turn(&mut self) {
        let (now, mut buffer) = (self.now, vec![0; 2048]);
        if self.table.wants_round(now) {
            let options = Options { secret: Some([3; 16]), ..Options::default() };
            let seed = self.table.rounds_started().into();
            self.table.start(now, &Setup::new(self.map.as_bytes(), seed), options).unwrap();
        }
        self.table.handle_timeouts(now, |_, _| {});
        for (address, client) in (0..).zip(&mut self.clients) {
            while let Some(Ok(len)) = client.as_mut().map(|c| c.poll_transmit(now, &mut buffer)) {
                self.table.handle(now, address, &buffer[..len], |_, _| {});
            }
        }
        while let Ok(Transmit { to, len }) = self.table.poll_transmit(now, &mut buffer) {
            let Some(Some(client)) = self.clients.get_mut(usize::from(to)) else { continue };
            client.handle(now, &buffer[..len]);
            if let Phase::Ended(Ending::GameOver { has_next_round: true }) = client.phase() {
                self.summaries.push(client.explanation().into());
            }
            if let Phase::Ended(_) = client.phase() {
                client.stay(now);
            }
        }
    }

    fn run_to_the_interval(&mut self) {
        while !self.table.round().is_over() {
            self.run(100);
        }
        self.run(500);
    }

    fn names(&self) -> Vec<&str> {
        self.table.round().players().map(|row| row.name).collect()
    }
}

#[test]
fn with_nobody_there_no_bot_sits_down_and_no_timer_runs() {
    let club = Club::<Desktop>::new(MINE, plan(None, 3));
    assert_eq!((club.names().len(), club.table.poll_at(club.now)), (0, None));
}

#[test]
fn the_round_ends_when_only_bots_are_left_and_the_table_goes_back_to_sleep() {
    let mut club = Club::<Desktop>::new(MINE, plan(None, 2));
    club.table.handle(0, 9, b"PLAY Ada", |_, _| {});
    assert_eq!(club.names(), ["Ada", "Flint (bot)", "Pyrite (bot)"]);
    club.table.handle(0, 9, b"KEY Q", |_, _| {});
    assert!(club.table.round().is_over());
    club.run(60_000);
    assert_eq!((club.table.rounds_started(), club.table.poll_at(club.now)), (2, None));
}

#[test]
fn in_a_game_that_is_kept_open_bots_wait_for_the_next_person() {
    let mut club = Club::<Desktop>::new(MINE, plan(Some(1), 2));
    club.table.server.round.game.rules.keep_open = true;
    club.table.handle(0, 9, b"PLAY Ada", |_, _| {});
    club.table.handle(0, 9, b"KEY Q", |_, _| {});
    club.run(60_000);
    assert_eq!((club.table.round().unclaimed(), club.table.poll_at(club.now)), (250, None));
    club.table.handle(club.now, 9, b"PLAY Bo", |_, _| {});
    club.run(120_000);
    assert!(club.table.is_finished(club.now));
}

#[test]
fn results_rank_everyone_and_mark_the_bots() {
    let mut club = Club::<Desktop>::new(MINE, plan(Some(1), 1));
    (8..10).for_each(|address| club.table.handle(0, address, b"PLAY Idle (bot)", |_, _| {}));
    club.run_to_the_interval();
    let results = club.table.results().map(|row| (row.standing.letter, row.rank, row.is_bot));
    let expected = [('B', 1, true), ('A', 2, false), ('C', 2, false)];
    assert!(results.eq(expected.map(|(who, rank, is_bot)| (letter(who), rank, is_bot))));
}

#[test]
fn a_resumed_round_has_its_bots_back_but_no_person_is_taken_for_one() {
    let resumed = |seats: &[Seat<u16>]| {
        let mut club = Club::<Desktop>::new(MINE, plan(Some(1), 1));
        for player in ["Ada", "Flint (bot)"] {
            club.table.replay(Input::Join(&name(player)));
        }
        club.table.reseat(0, seats.iter().copied()).then_some(club)
    };
    assert!(resumed(&[]).is_none());
    let mut club = resumed(&[Seat::new(0, 9, None)]).unwrap();
    club.run_to_the_interval();
    assert_eq!((club.names().len(), club.table.round().purse('B')), (2, 250));
}

#[test]
fn the_host_can_send_a_bot_away() {
    let mut club = Club::<Desktop>::new(MINE, plan(Some(1), 1));
    club.table.handle(0, 9, b"PLAY Ada", |_, _| {});
    assert_eq!([1, 1].map(|seat| club.table.unseat(0, seat, |_, _| {})), [true, false]);
    club.run(5000);
    assert_eq!((club.table.round().unclaimed(), club.table.poll_at(club.now)), (250, None));
    assert!(club.table.results().any(|row| row.is_bot));
}

#[cfg(feature = "sync")]
mod with_sync {
    use super::*;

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
        assert_eq!(
            club.client(1).phase(),
            Phase::Ended(Ending::GameOver { has_next_round: false })
        );
        assert!(club.table.is_finished(club.now));
    }

    #[test]
    fn a_new_round_waits_a_little_for_those_who_asked_and_keeps_their_letters() {
        let mut club = Club::<Three>::new(MINE, Plan { interval: None, ..plan(None, 0) });
        ["Ada", "Bo", "Cy"].iter().for_each(|player| club.arrive(player));
        club.table.skip(club.now, |_, _| {});
        club.run(60_000);
        assert_eq!(club.table.rounds_started(), 1, "it waits for the host");
        club.clients[2] = None;
        club.table.skip(club.now, |_, _| {});
        club.run(0);
        club.table.handle(club.now, 9, b"PLAY Pushy", |_, _| {});
        club.run(1000);
        assert_eq!(club.names(), ["Ada", "Bo"]);
        assert_eq!(club.client(0).view().wait(), Some(Wait::ForHost));
        club.run(2200);
        assert_eq!(club.client(0).view().wait(), None);
        club.table.handle(club.now, 9, b"PLAY Pushy", |_, _| {});
        assert_eq!(club.names(), ["Ada", "Bo", "Pushy"]);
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
}
