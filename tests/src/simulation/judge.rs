//! Watches all that the server does and that clients show, and panics at a broken promise.

use super::TIMEOUT_MS;
use super::network::{Address, Datagram, FORGED};
use super::person::Person;
use crate::model::{Model, display};
use nuggets_core::client::{Ending, Phase};
use nuggets_core::map::{Pos, Tile};
use nuggets_core::quest::Progress;
use nuggets_core::server::{Departure, Event};
use nuggets_core::view::{View, Viewpoint};
use nuggets_core::{Input, Letter, Millis, Outcome, Round};
use nuggets_session::Via;
use std::collections::{BTreeSet, HashMap, HashSet};

/// The sync protocol's limit, and a session's header and tag.
const LONGEST_DATAGRAM: usize = 1200 + 21;

#[derive(Default)]
struct Traffic {
    received: usize,
    sent: usize,
    /// Whether a client at this address has been handed anything.
    has_listener: bool,
    /// Whether it has spoken since then, as only that could be proof that it receives.
    may_be_proved: bool,
}

pub(super) struct Judge {
    model: Model,
    /// For each letter, everything that it ever saw standing anywhere.
    sightings: Vec<BTreeSet<(Pos, u8)>>,
    traffic: HashMap<Address, Traffic>,
    /// What the server has had from its true sender.
    delivered: HashSet<(Address, Vec<u8>)>,
    pub(super) keys_played: u64,
}

fn records(progress: &Progress) -> impl PartialEq + std::fmt::Debug + use<> {
    let quests: Vec<_> = (0..16).map(|id| (progress.status(id), progress.steps(id))).collect();
    let tasks: Vec<_> = (0..64).map(|id| progress.count(id)).collect();
    (progress.experience(), progress.completed(), quests, tasks)
}

fn rows(view: &View) -> String {
    let line_end = |pos: Pos| (pos.column + 1 == view.size().columns).then_some('\n');
    let symbols = view.size().positions().map(|pos| [Some(view.symbol(pos)), line_end(pos)]);
    symbols.flatten().flatten().collect()
}

impl Judge {
    pub(super) fn new(round: &Round) -> Self {
        let (sightings, traffic, delivered) = Default::default();
        Self { model: Model::new(round), sightings, traffic, delivered, keys_played: 0 }
    }

    /// Returns whether the server has had this datagram before.
    pub(super) fn server_gets(&mut self, datagram: &Datagram) -> bool {
        let traffic = self.traffic.entry(datagram.client).or_default();
        traffic.received += datagram.bytes.len();
        traffic.may_be_proved = traffic.has_listener;
        !self.delivered.insert((datagram.client, datagram.bytes.clone()))
    }

    pub(super) fn server_sends(&mut self, to: Address, len: usize) {
        let traffic = self.traffic.entry(to).or_default();
        traffic.sent += len;
        assert!(len <= LONGEST_DATAGRAM, "a datagram of {len} bytes");
        let is_fair = traffic.may_be_proved || traffic.sent <= traffic.received;
        assert!(is_fair, "address {to} is unproved, and was sent more than it sent");
    }

    pub(super) fn client_gets(&mut self, address: Address) {
        self.traffic.entry(address).or_default().has_listener = true;
    }

    pub(super) fn observe(
        &mut self,
        now: Millis,
        round: &Round,
        event: Event<'_, Via<Address>>,
        people: &mut [Person],
    ) {
        match event {
            Event::Seated(seat) | Event::Moved(seat) => {
                let address = seat.address.address;
                let is_proved = seat.ticket.is_none() || self.traffic[&address].may_be_proved;
                assert!(is_proved && address < FORGED, "a seat for an unproved address");
            }
            Event::Unseated(seat, why) => {
                let player =
                    people.iter().find(|p| p.letter.is_some() && p.letter == seat.letter());
                let is_justified = |person: &Person| match why {
                    Departure::Quit => person.has_asked_to_leave && person.unplayed.is_empty(),
                    _ if person.is_classic => false,
                    _ => now >= TIMEOUT_MS && (person.vanishes() || !person.is_playing()),
                };
                assert!(player.is_none_or(is_justified), "{seat:?} was lost: {why:?}");
            }
            Event::Played(input, outcome) => self.played(round, input, outcome, people),
            _ => {}
        }
    }

    fn played(&mut self, round: &Round, input: Input<'_>, outcome: Outcome, people: &mut [Person]) {
        self.model.follow(input, round);
        let mut actor = None;
        match (input, outcome) {
            (Input::Join(name), Outcome::Joined(letter)) => {
                let person = people.iter_mut().find(|person| person.name.as_ref() == Some(name));
                let before = person.expect("only real people join").letter.replace(letter);
                assert_eq!(before, None, "a second letter for {name:?}");
                self.sightings.push(BTreeSet::new());
                actor = Some(letter);
            }
            (Input::Move(letter, key), _) => {
                let person = people.iter_mut().find(|person| person.letter == Some(letter));
                let pressed = person.unwrap().unplayed.pop_front();
                assert_eq!(pressed, Some(key), "{letter}'s keys are played once each, in order");
                self.keys_played += 1;
                actor = Some(letter);
            }
            _ => {}
        }
        assert!(display(round, actor) == self.model.display(actor), "the rules, after {input:?}");
        for row in round.standings() {
            self.sightings[row.letter.index()].extend(self.model.occupants(Some(row.letter)));
        }
    }

    /// A player's client knows nothing that the player never saw.
    pub(super) fn check_knowledge(&self, person: &Person) {
        let (Some(letter), view) = (person.letter, person.client.view()) else { return };
        let is_predicting = person.client.keys_waiting() > 0 || !person.is_playing();
        for pos in view.size().positions().filter(|_| !person.is_classic) {
            if view.tile(pos) != Tile::Rock {
                let known = self.model.known_tile(Some(letter), pos);
                assert_eq!(view.tile(pos).symbol(), known.into(), "{letter}'s tile at {pos:?}");
            }
            if let Some(occupant) = view.occupant(pos)
                && !is_predicting
            {
                let sighting = (pos, occupant.symbol() as u8);
                let was_seen = self.sightings[letter.index()].contains(&sighting);
                assert!(was_seen, "{letter} was told of {occupant:?} at {pos:?}");
            }
        }
    }

    /// All that a client may be sent without asking for it, in a form to compare.
    pub(super) fn news(&self, round: &Round, viewer: Option<Letter>) -> impl PartialEq + use<> {
        let standings: Vec<_> = round.standings().map(|row| format!("{row:?}")).collect();
        let progress = viewer.and_then(|letter| round.progress(letter)).map(records);
        let tiles = viewer.map(|letter| self.model.tiles_known(letter));
        (self.model.occupants(viewer), tiles, standings, progress, round.is_over())
    }

    /// The client shows the truth, and all of it.
    pub(super) fn check_agreement(&self, round: &Round, person: &Person) {
        let (client, view) = (&person.client, person.client.view());
        if round.is_over() {
            assert_eq!(client.phase(), Phase::Ended(Ending::GameOver { has_next_round: false }));
            assert_eq!(client.explanation().trim_end(), round.summary().to_string().trim_end());
            // The standings don't wait for a view that a spectator has only just asked for.
            if person.has_followed {
                return;
            }
        }
        let viewer = person.letter.or(view.letter());
        assert_eq!(view.letter(), viewer, "a player keeps their letter");
        assert!(round.is_over() || person.unplayed.is_empty(), "{viewer:?} has keys unplayed");
        let truth =
            if person.is_classic { self.model.display(viewer) } else { self.model.picture(viewer) };
        let (shown, truth) = (rows(view), String::from_utf8(truth).unwrap());
        assert!(shown == truth, "{viewer:?} sees\n{shown}\nand should see\n{truth}");
        let heist = round.vantage(viewer).heist();
        let in_gold = if person.is_classic { heist.as_ref().zip(viewer) } else { None };
        assert_eq!(view.unclaimed(), Some(round.unclaimed().max(in_gold.is_some().into()).into()));
        let carried = in_gold.map_or(0, |(heist, letter)| heist.carried(letter));
        let own_row = round.standings().find(|row| Some(row.letter) == viewer);
        assert_eq!(view.purse(), own_row.map_or(0, |row| (row.purse + carried).into()));
        if !person.is_classic {
            assert!(view.standings().eq(round.standings()), "{viewer:?}'s standings");
            assert_eq!(view.book(), round.book());
            assert_eq!((view.clock(), view.heist()), (round.clock(), heist.as_ref()));
            if let Some(progress) = viewer.and_then(|letter| round.progress(letter)) {
                assert_eq!(records(view.progress()), records(progress));
            }
        }
    }
}
