//! The server, the people and the network, and the clock that moves them.

use super::Tally;
use super::judge::Judge;
use super::network::{Address, Datagram, Network};
use super::person::Person;
use super::plan::Plan;
use crate::Dice;
use nuggets_core::recording::{Journal, Playback, RecordedSetup};
use nuggets_core::server::{Departure, Event, Options};
use nuggets_core::{MAX_DATAGRAM, Millis, Server};
use nuggets_server::Game;
use nuggets_session::{Gate, Incoming, Via};
use rand::RngExt;
use std::collections::HashSet;

/// The first byte of a plain Report, and of a session's data.
const REPORT: u8 = 0x82;
const DATA: u8 = 0xa3;

pub(super) struct World {
    pub(super) now: Millis,
    pub(super) dice: Dice,
    pub(super) network: Network,
    pub(super) people: Vec<Person>,
    /// The mean time between each person's acts, while they act by themselves.
    pub(super) key_ms: Option<Millis>,
    /// Who has been sent something other than the answer to a datagram of their own.
    pub(super) heard_unasked: HashSet<Address>,
    pub(super) has_calmed: bool,
    pub(super) ended_at: Option<Millis>,
    /// When the server's host would have exited.
    pub(super) closed_at: Option<Millis>,
    server: Box<Server<Via<Address>>>,
    gate: Gate,
    game: Game,
    options: Options,
    started_at: Millis,
    /// For a restart to replay.
    journal: Journal,
    recording: Vec<u8>,
    judge: Judge,
    tally: Tally,
    next_address: Address,
    buffer: Vec<u8>,
}

fn open_gate(options: &Options, dice: &mut Dice) -> Gate {
    Gate::new(&options.secret.unwrap(), None, dice.random())
}

impl World {
    pub(super) fn new(plan: &Plan, mut dice: Dice) -> Self {
        let mut server = Box::<Server<Via<Address>>>::default();
        server.start(&plan.game.setup(), plan.options).unwrap();
        let mut recording = Vec::new();
        let journal =
            Journal::begin(0, plan.game.seed, server.round(), |bytes| recording.extend(bytes));
        let kinds = [
            ((true, false), plan.players),
            ((true, true), plan.classic_players),
            ((false, false), plan.spectators),
        ];
        let kinds = kinds.into_iter().flat_map(|(kind, count)| std::iter::repeat_n(kind, count));
        let person =
            |(address, (plays, is_classic))| Person::new(address, plays, is_classic, &mut dice);
        let people: Vec<_> = (0..).zip(kinds).map(person).collect();
        Self {
            now: 0,
            gate: open_gate(&plan.options, &mut dice),
            dice,
            network: Network::new(plan.weather, plan.junk),
            next_address: people.len() as Address,
            people,
            key_ms: None,
            heard_unasked: HashSet::new(),
            has_calmed: false,
            ended_at: None,
            closed_at: None,
            judge: Judge::new(server.round()),
            server,
            game: plan.game.clone(),
            options: plan.options,
            started_at: 0,
            journal,
            recording,
            tally: Tally::default(),
            buffer: vec![0; MAX_DATAGRAM],
        }
    }

    pub(super) fn is_over(&self) -> bool {
        self.server.round().is_over()
    }

    pub(super) fn tally(&self) -> Tally {
        let handshakes = self.tally.handshakes + self.gate.handshakes();
        Tally { keys: self.judge.keys_played, handshakes, ..self.tally }
    }

    /// Wakes each party only when it asks to be, so a wrong `poll_at` shows.
    pub(super) fn run_until(&mut self, end: Millis) {
        loop {
            let now = self.now;
            let clients = self.people.iter().filter_map(|person| person.client.poll_at(now));
            let acts = self.people.iter().filter_map(|p| self.key_ms.map(|_| p.next_act_at));
            let server = if self.closed_at.is_none() { self.server.poll_at(now) } else { None };
            let next = clients.chain(acts).chain(server).chain(self.network.next_arrival()).min();
            let Some(next) = next.filter(|next| *next <= end) else { break };
            self.now = next.max(now);
            while let Some(datagram) = self.network.arrival(self.now) {
                self.deliver(&datagram);
            }
            if server.is_some_and(|due| due <= self.now) {
                self.with_server(None, |server, now, observer| {
                    server.handle_timeouts(now, observer)
                });
            }
            (0..self.people.len()).for_each(|index| self.tend(index));
        }
        self.now = self.now.max(end);
    }

    fn tend(&mut self, index: usize) {
        let (now, person) = (self.now, &mut self.people[index]);
        if let Some(key_ms) = self.key_ms
            && now >= person.next_act_at
        {
            person.next_act_at = now + self.dice.random_range(1..2 * key_ms);
            if person.is_playing() {
                person.act(&mut self.dice);
            }
        }
        while self.people[index].client.poll_at(now) == Some(now) {
            let person = &mut self.people[index];
            let Some(datagram) = person.client.poll_transmit(now, person.address) else {
                return assert_ne!(person.client.poll_at(now), Some(now), "a client would spin");
            };
            self.send(datagram);
        }
    }

    fn send(&mut self, datagram: Datagram) {
        let now = self.now;
        let person = self.people.iter().find(|person| person.address == datagram.client);
        self.tally.datagrams += 1;
        match person {
            Some(person) if person.is_cut_off(now..now) => {}
            // The classic protocol promises nothing on a bad link, so it is given a good one.
            Some(person) if person.is_classic => self.network.deliver_at(now + 1, datagram),
            _ => self.network.send(now, &datagram, &mut self.dice),
        }
    }

    fn send_to(&mut self, client: Address, bytes: Vec<u8>) {
        if !self.people.iter().any(|person| person.is_classic && person.address == client) {
            self.judge.server_sends(client, bytes.len());
        }
        self.send(Datagram { is_to_server: false, client, bytes });
    }

    fn deliver(&mut self, datagram: &Datagram) {
        let (now, Datagram { is_to_server, client, bytes }) = (self.now, datagram);
        if *is_to_server && self.closed_at.is_none() {
            let is_replay = self.judge.server_gets(datagram) && !bytes.is_ascii();
            // A restart forgets the counter that tells a replayed plain report.
            let must_be_ignored =
                is_replay && (bytes[0] == DATA || (bytes[0] == REPORT && self.tally.restarts == 0));
            let seated = self.server.seats().map(|seat| seat.address);
            let Incoming { reply, message } = self.gate.receive(now, *client, bytes, seated);
            if let Some(reply) = reply {
                self.send_to(*client, reply);
            }
            let Some((sender, message)) = message else { return };
            self.with_server(Some(*client), |server, now, observer| {
                let due_before = server.poll_at(now);
                server.handle(now, sender, &message, |server, event| {
                    assert!(!is_replay, "a replay of {bytes:x?} led to {event:?}");
                    observer(server, event);
                });
                let is_seated = server.seats().any(|seat| seat.address.address == *client);
                let is_unmoved = server.poll_at(now) == due_before;
                assert!(!(must_be_ignored && is_seated) || is_unmoved, "a replay set a timer");
            });
        } else if !is_to_server
            && let Some(person) = self.people.iter_mut().find(|person| person.address == *client)
        {
            self.judge.client_gets(*client);
            person.client.handle(now, bytes);
            if self.dice.random_bool(0.2) {
                self.judge.check_knowledge(person);
            }
        }
    }

    /// Does something to the server under the judge's eye, and sends all that follows from it.
    fn with_server(
        &mut self,
        asker: Option<Address>,
        act: impl FnOnce(
            &mut Server<Via<Address>>,
            Millis,
            &mut dyn FnMut(&Server<Via<Address>>, Event<'_, Via<Address>>),
        ),
    ) {
        let Self { now, server, judge, people, journal, recording, tally, .. } = self;
        let now = *now;
        act(server, now, &mut |server, event| {
            judge.observe(now, server.round(), event, people);
            match event {
                Event::Played(input, _) => {
                    journal.played(now, input, server.round(), |bytes| recording.extend(bytes))
                }
                Event::Moved(_) => tally.addresses_changed += 1,
                Event::Unseated(_, Departure::TimedOut) => tally.timeouts += 1,
                _ => {}
            }
        });
        while let Ok(transmit) = self.server.poll_transmit(now, &mut self.buffer) {
            let to = transmit.to.address;
            self.heard_unasked.extend(Some(to).filter(|to| Some(*to) != asker));
            if let Some(len) = self.gate.wrap(transmit.to, &mut self.buffer, transmit.len) {
                self.send_to(to, self.buffer[..len].into());
            }
        }
        // A datagram can come at the very moment of a timeout, which is then handled next.
        assert!(asker.is_some() || self.server.poll_at(now) != Some(now), "the server would spin");
        self.ended_at = self.ended_at.or(self.is_over().then_some(now));
        self.closed_at = self.closed_at.or(self.server.is_finished(now).then_some(now));
    }

    /// A timed game has news every second, so screens can settle only while it is held.
    pub(super) fn stop_clock(&mut self, is_held: bool) {
        if self.server.round().clock().is_some() {
            self.with_server(None, |server, now, observer| server.hold(now, is_held, observer));
        }
    }

    pub(super) fn end_game(&mut self) {
        if !self.is_over() {
            self.with_server(None, |server, now, observer| server.end(now, observer));
        }
    }

    pub(super) fn change_address(&mut self, index: usize) {
        self.people[index].address = self.next_address;
        self.next_address += 1;
    }

    /// What a host does to resume a recorded game.
    pub(super) fn restart_server(&mut self) {
        let (seats, before): (Vec<_>, _) =
            (self.server.seats().collect(), self.server.round().fingerprint());
        self.options.restarts += 1;
        self.tally.handshakes += self.gate.handshakes();
        self.gate = open_gate(&self.options, &mut self.dice);
        *self.server = Server::new();
        self.server.start(&self.game.setup(), self.options).unwrap();
        let (mut playback, _) =
            Playback::open(&self.recording, &mut vec![0; RecordedSetup::MAX_BYTES]).unwrap();
        while let Some(entry) = playback.next(&self.recording).unwrap() {
            entry.check(self.server.replay(entry.input()), self.server.round()).unwrap();
        }
        for mut seat in seats {
            seat.address = Via::restored(seat.address.address, seat.address.key());
            assert!(self.server.reseat(self.now, seat));
        }
        assert_eq!(self.server.round().fingerprint(), before, "a restart loses nothing");
        self.started_at = self.now;
        self.tally.restarts += 1;
    }

    pub(super) fn news(&self) -> Vec<impl PartialEq + use<>> {
        let news = |person: &Person| {
            self.judge.news(self.server.round(), person.letter.or(person.client.view().letter()))
        };
        self.people.iter().map(news).collect()
    }

    pub(super) fn demand_agreement(&mut self, is_concerned: impl Fn(&Person) -> bool) {
        for person in self.people.iter().filter(|person| is_concerned(person)) {
            self.judge.check_agreement(self.server.round(), person);
            self.tally.screens_agreed += 1;
            self.tally.standings_delivered += u64::from(self.is_over());
        }
        self.has_calmed |= !self.is_over();
    }

    pub(super) fn check_that_the_silent_have_left(&self) {
        // A delayed or replayed datagram may have come a little after the link went down.
        let limit = super::TIMEOUT_MS + 5000;
        for person in self.people.iter().filter(|person| person.vanishes() && !person.is_classic) {
            let is_overdue = self.now > person.outages[0].start.max(self.started_at) + limit;
            let has_seat = self.server.seats().any(|seat| seat.address.address == person.address);
            assert!(!(is_overdue && has_seat), "{:?} is silent, and still seated", person.letter);
        }
    }
}
