//! A table that lasts, on a bad network: rounds and bots, clients that crash and come back, an owner
//! who kicks, bans and skips, a lobby with chat, ghosts, visitors and idlers, and a server that is killed and comes back with
//! other flags.

use super::chat::ChatJudge;
use super::network::{Address, Datagram, Network};
use super::station::Station;
use crate::Dice;
use crate::model::{Model, display};
use crate::relay::Weather;
use nuggets_core::bot::{Rival, Router, Skill};
use nuggets_core::client::{Ending, Phase, Pilot};
use nuggets_core::recording::{Journal, Playback, RecordedSetup};
use nuggets_core::server::{Departure, Event, Objection, Options};
use nuggets_core::table::{Ban, Plan};
use nuggets_core::{Input, Letter, MAX_DATAGRAM, Millis, Name, Server, Table};
use nuggets_server::{GameArgs, Rota};
use nuggets_session::{Credential, Gate, Incoming, Password, Via};
use rand::{RngExt, SeedableRng};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

static ROTA: LazyLock<Rota> =
    LazyLock::new(|| GameArgs::default().load(&["closet", "closet", "mine"], 0).unwrap());

const TIMEOUT_SECONDS: u16 = 20;

/// What runs got through, to show that they weren't idle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Evenings {
    pub rounds: u64,
    pub seats_regained: u64,
    pub letters_taken_over: u64,
    pub kicks: u64,
    pub restarts: u64,
    pub flags_changed: u64,
    pub ghosts_timed_out: u64,
    pub idlers_benched: u64,
    pub screens_agreed: u64,
    pub lines_heard: u64,
    pub bans: u64,
}

struct Member {
    name: Name,
    credential: [u8; 16],
    address: Address,
    client: Station,
    rival: Box<Rival>,
    /// `None` while they only watch their screen.
    pilot: Option<Pilot>,
    turn_at: Option<Millis>,
    /// A script doesn't.
    enters_lobby: bool,
}

/// What the judge and the host's files keep of one round.
struct Minutes {
    number: u32,
    dealt_at: Millis,
    model: Model,
    journal: Journal,
    recording: Vec<u8>,
    /// The members, by index, whatever they call themselves.
    kicked: BTreeSet<usize>,
    /// When each classic client was last heard of, or the server restarted.
    ghosts: BTreeMap<Address, Millis>,
    was_waiting: bool,
    /// Since when each person's keys are counted, and how many.
    keys: BTreeMap<Letter, (Millis, u64)>,
}

struct Club<'a> {
    now: Millis,
    dice: Dice,
    network: Network,
    table: Box<Table<Via<Address>>>,
    gate: Gate,
    password: Option<Password>,
    plan: Plan,
    options: Options,
    minutes: Option<Minutes>,
    summaries: BTreeSet<String>,
    members: Vec<Member>,
    next_address: Address,
    router: Box<Router>,
    buffer: Vec<u8>,
    has_new_password: bool,
    countdown: Option<Millis>,
    chat: ChatJudge,
    /// Each with its member.
    bans: Vec<(usize, Ban)>,
    tally: &'a mut Evenings,
}

pub(super) fn run(seed: u64, tally: &mut Evenings) {
    let mut club = Club::new(Dice::seed_from_u64(seed), tally);
    for _ in 0..club.dice.random_range(5..25) {
        let spell = club.dice.random_range(0..4000);
        club.run_for(spell);
        club.befall();
    }
    club.network.heal();
    club.come_to_agree();
    club.have_everyone_speak();
    club.leave_all_idle();
    club.members.clear();
    club.run_for(200_000);
    assert_eq!(club.table.poll_at(club.now), None, "an empty table sleeps");
}

fn open(table: &mut Table<Via<Address>>, plan: Plan, countdown: Option<Millis>) {
    table.open(plan);
    if countdown.is_some() {
        table.open_lobby(countdown);
    }
}

impl<'a> Club<'a> {
    fn new(mut dice: Dice, tally: &'a mut Evenings) -> Self {
        let (mut plan, mut options) = (Plan::default(), Options::default());
        plan.rounds = None;
        plan.interval = Some(dice.random_range(0..4000));
        plan.bots = [0, 2, 25][dice.random_range(..3usize)];
        plan.skill = Skill::Easy;
        plan.max_pace = [0, 5, 30][dice.random_range(..3usize)].try_into().ok();
        let password = dice.random_bool(0.2).then(|| Password::new(b"sesame"));
        plan.has_password = password.is_some();
        options.secret = Some(dice.random());
        options.timeout_seconds = TIMEOUT_SECONDS;
        let (loss, duplication) = (dice.random_range(0.0..0.3), dice.random_range(0.0..0.1));
        let weather = Weather { loss, duplication, delay_ms: dice.random_range(1..200) };
        let mut club = Self {
            now: 0,
            gate: Gate::new(&options.secret.unwrap(), password.clone(), dice.random()),
            password,
            network: Network::new(weather, dice.random_range(0.0..0.1)),
            countdown: dice.random_bool(0.6).then(|| dice.random_range(0..4000)),
            chat: ChatJudge::default(),
            bans: Vec::new(),
            dice,
            table: Box::default(),
            plan,
            options,
            minutes: None,
            summaries: BTreeSet::new(),
            members: Vec::new(),
            next_address: 0,
            router: Box::default(),
            buffer: vec![0; MAX_DATAGRAM],
            has_new_password: false,
            tally,
        };
        open(&mut club.table, plan, club.countdown);
        for index in 0..club.dice.random_range(1..6) {
            club.members.push(Member {
                name: Name::new(format!("P{index}").as_bytes()).unwrap(),
                credential: club.dice.random(),
                address: 0,
                client: Station::new(),
                rival: Box::new(Rival::new(Skill::Hard, 0)),
                pilot: Some(Pilot::new(club.dice.random_range(0..300), club.dice.random())),
                turn_at: None,
                enters_lobby: club.dice.random_bool(0.8),
            });
            club.start_client(index);
        }
        club
    }

    fn start_client(&mut self, index: usize) {
        let member = &mut self.members[index];
        member.address = self.next_address;
        self.next_address += 1;
        let secrets = (Some(Credential::kept(member.credential)), self.password.clone());
        member.client.offer(self.now, Some(member.name.clone()), secrets, &mut self.dice);
        if member.enters_lobby {
            member.client.enter_lobby();
        }
    }

    fn use_lobby(&mut self) {
        for Member { client, .. } in self.members.iter_mut().filter(|it| it.enters_lobby) {
            client.set_ready(self.dice.random());
            for _ in 0..self.dice.random_range(0..3) {
                let _may_be_too_fast = client.say(&self.chat.new_line());
            }
        }
    }

    fn ban(&mut self, index: usize) {
        let (now, address) = (self.now, self.members[index].address);
        let Some(ban) = self.table.addresses().find(|it| it.address == address).map(Ban::of) else {
            return;
        };
        // After a restart, a seat isn't known to have a credential until its client is heard from.
        if matches!(ban, Ban::Credential(_)) {
            self.bans.push((index, ban));
            self.with_table(|table, observer| assert!(table.ban(now, ban, observer)));
            self.tally.bans += 1;
        }
    }

    fn lift_bans(&mut self) {
        self.bans.drain(..).for_each(|(_, ban)| self.table.unban(ban));
    }

    fn befall(&mut self) {
        self.use_lobby();
        let (now, index) = (self.now, self.dice.random_range(..self.members.len()));
        let name = self.members[index].name.as_str().to_owned();
        match self.dice.random_range(0..16) {
            14 => self.ban(index),
            15 => self.lift_bans(),
            10 => self.let_strangers_in(false),
            11 => self.let_strangers_in(true),
            12 => {
                self.password = self.dice.random_bool(0.4).then(|| Password::new(&[index as u8]));
                self.plan.has_password = self.password.is_some();
                self.options.no_classic = self.dice.random_bool(0.3);
                self.has_new_password = true;
                self.tally.flags_changed += 1;
                self.restart_server();
            }
            // Whoever is kicked tries another name.
            13 if self.minutes.as_ref().is_some_and(|it| it.kicked.contains(&index)) => {
                self.members[index].name = Name::new(format!("{name}'").as_bytes()).unwrap();
                self.start_client(index);
            }
            0..2 => self.restart_server(),
            2 => self.with_table(|table, observer| table.skip(now, observer)),
            3 if !self.table.round().is_over() => {
                let row = self.table.round().standings().find(|row| row.name == name);
                if let Some(seat) = row.filter(|row| row.is_playing).map(|row| row.letter.index()) {
                    self.with_table(|table, observer| {
                        assert!(table.unseat(now, seat as u8, observer))
                    });
                    self.minutes.as_mut().unwrap().kicked.insert(index);
                    self.tally.kicks += 1;
                }
            }
            4 => self.members[index].client.leave(now),
            _ => self.start_client(index),
        }
    }

    /// A crowd of classic clients joins. Each quits at once, or is never heard of again.
    fn let_strangers_in(&mut self, do_quit: bool) {
        for _ in 0..self.dice.random_range(1..30) {
            let (now, address) = (self.now, Via::plain(self.next_address));
            self.next_address += 1;
            self.with_table(|table, observer| {
                table.handle(now, address, b"PLAY Stranger", observer)
            });
            self.check_refusal();
            if do_quit {
                self.with_table(|table, observer| table.handle(now, address, b"KEY Q", observer));
            }
        }
    }

    /// Wakes each party only when it asks to be, so a wrong `poll_at` shows.
    fn run_for(&mut self, spell: Millis) {
        let (end, mut turns_in_a_moment) = (self.now + spell, 0);
        loop {
            let now = self.now;
            if self.table.poll_at(now) == Some(now) {
                self.deal_if_wanted();
                self.with_table(|table, observer| table.handle_timeouts(now, observer));
            }
            while let Some(Datagram { is_to_server, client, bytes }) = self.network.arrival(now) {
                if is_to_server {
                    self.receive(client, &bytes);
                } else if let Some(member) = self.members.iter_mut().find(|it| it.address == client)
                {
                    member.client.handle(now, &bytes);
                }
            }
            (0..self.members.len()).for_each(|index| self.tend(index));

            let members = self.members.iter().flat_map(|it| [it.turn_at, it.client.poll_at(now)]);
            let timers = members.chain([self.table.poll_at(now), self.network.next_arrival()]);
            self.now = timers.flatten().min().unwrap_or(Millis::MAX).clamp(now, end + 1);
            turns_in_a_moment = if self.now == now { turns_in_a_moment + 1 } else { 0 };
            assert!(turns_in_a_moment < 100, "something spins: {:?}", self.table);
            if self.now > end {
                return;
            }
        }
    }

    fn receive(&mut self, from: Address, datagram: &[u8]) {
        let (now, seated) = (self.now, self.table.addresses());
        let Incoming { reply, message } = self.gate.receive(now, from, datagram, seated);
        if let Some(reply) = reply {
            self.send_to(from, reply);
        }
        if let Some((sender, message)) = message {
            self.with_table(|table, observer| table.handle(now, sender, &message, observer));
        }
    }

    fn send_to(&mut self, client: Address, bytes: Vec<u8>) {
        let datagram = Datagram { is_to_server: false, client, bytes };
        self.network.send(self.now, &datagram, &mut self.dice);
    }

    fn tend(&mut self, index: usize) {
        let (now, Member { client, rival, pilot, turn_at, address, .. }) =
            (self.now, &mut self.members[index]);
        while let Some(line) = client.poll_chat() {
            self.chat.hear(*address, line.text());
            self.tally.lines_heard += 1;
        }
        if let Phase::Ended(ending) = client.phase() {
            let said = client.explanation();
            match ending {
                Ending::GameOver { .. } => {
                    assert!(self.summaries.contains(said), "made up: {said}")
                }
                Ending::SentAway => {
                    let may_be = ["removed you", "banned you", "full", "silent for too long"];
                    assert!(may_be.iter().any(|cause| said.contains(cause)), "kept out: {said}")
                }
                Ending::GaveUp => assert!(said.contains("password"), "{said}"),
                _ => {}
            }
            if client.stay(now) {
                **rival = Rival::new(Skill::Hard, now);
            }
        }
        let key = |view: &_| rival.key(view, &mut self.router);
        *turn_at = pilot.as_mut().and_then(|pilot| pilot.steer(now, &mut **client, key));
        while let Some(datagram) = client.poll_transmit(now, *address) {
            self.network.send(now, &datagram, &mut self.dice);
        }
    }

    fn deal_if_wanted(&mut self) {
        if self.table.wants_round(self.now) {
            let game = ROTA.game(self.table.round_number());
            self.table.start(self.now, &game.setup(), self.options).unwrap();
            let (round, number, mut recording) =
                (self.table.round(), self.table.round_number(), Vec::new());
            assert_eq!(number, self.minutes.as_ref().map_or(1, |last| last.number + 1));
            let journal =
                Journal::begin(self.now, game.seed, round, |bytes| recording.extend(bytes));
            self.minutes = Some(Minutes {
                number,
                dealt_at: self.now,
                model: Model::new(round),
                journal,
                recording,
                kicked: BTreeSet::new(),
                ghosts: BTreeMap::new(),
                was_waiting: false,
                keys: BTreeMap::new(),
            });
            self.tally.rounds += 1;
        }
    }

    /// Does something to the table under the judge's eye, and sends all that follows from it.
    fn with_table(
        &mut self,
        act: impl FnOnce(
            &mut Table<Via<Address>>,
            &mut dyn FnMut(&Server<Via<Address>>, Event<'_, Via<Address>>),
        ),
    ) {
        let Self { now, table, minutes: Some(minutes), tally, plan, summaries, chat, bans, .. } =
            self
        else {
            return;
        };
        let now = *now;
        act(table, &mut |server, event| {
            let round = server.round();
            let name_of = |letter| round.standings().find(|row| row.letter == letter).unwrap().name;
            match event {
                Event::Seated(seat) if seat.ticket.is_none() => {
                    minutes.ghosts.insert(seat.address.address, now);
                }
                Event::Unseated(seat, Departure::TimedOut) if seat.ticket.is_none() => {
                    tally.ghosts_timed_out += 1;
                }
                Event::Seated(seat) if let Some(letter) = seat.letter() => {
                    let member = name_of(letter)[1..2].parse().unwrap();
                    assert!(!minutes.kicked.contains(&member), "kicked, and back");
                    assert!(bans.iter().all(|(banned, _)| *banned != member), "banned, and back");
                    let namesakes = round.standings().filter(|row| row.name == name_of(letter));
                    assert_eq!(namesakes.count(), 1, "one credential has two letters");
                    tally.seats_regained += u64::from(minutes.keys.contains_key(&letter));
                    minutes.keys.entry(letter).or_insert((now, 0));
                }
                Event::Said(line) => chat.publish(line.text()),
                Event::Played(input, _) => {
                    minutes.model.follow(input, round);
                    minutes
                        .journal
                        .played(now, input, round, |bytes| minutes.recording.extend(bytes));
                    tally.letters_taken_over += u64::from(matches!(input, Input::TakeOver(..)));
                    if let (Input::Move(letter, _), Some(pace)) = (input, plan.max_pace)
                        && let Some((since, keys)) = minutes.keys.get_mut(&letter)
                    {
                        *keys += 1;
                        // A bot's meter has been running when its letter is taken over.
                        assert!(
                            *keys * 1000 <= (now - *since + 2000) * u64::from(pace.get()),
                            "too fast"
                        );
                    }
                    summaries.extend(round.is_over().then(|| round.summary().to_string()));
                }
                _ => {}
            }
        });
        self.check_seats();
        while let Ok(out) = self.table.poll_transmit(now, &mut self.buffer) {
            if let Some(len) = self.gate.wrap(out.to, &mut self.buffer, out.len) {
                self.send_to(out.to.address, self.buffer[..len].into());
            }
        }
    }

    fn check_seats(&mut self) {
        let (round, Some(minutes)) = (self.table.round(), &mut self.minutes) else { return };
        // Silence doesn't count while nobody can move.
        let is_waiting = self.table.is_lobby_open() || self.table.is_paused();
        if std::mem::replace(&mut minutes.was_waiting, is_waiting) {
            minutes.ghosts.values_mut().for_each(|heard_at| *heard_at = self.now);
        }
        for seat in self.table.server().seats().filter(|seat| seat.ticket.is_none()) {
            assert!(!self.options.no_classic && !self.plan.has_password, "an old flag holds");
            let silence = self.now - minutes.ghosts[&seat.address.address];
            assert!(
                round.is_over() || silence <= 1000 * Millis::from(TIMEOUT_SECONDS),
                "a ghost stays"
            );
        }
    }

    fn check_refusal(&self) {
        // While a round gathers, letters are kept for those who asked in the interval.
        let has_gathered = self.minutes.as_ref().is_some_and(|it| self.now >= it.dealt_at + 3000);
        if has_gathered && self.table.objection() == Some(Objection::Full) {
            let round = self.table.round();
            let people = round.standings().filter(|row| row.is_playing && !row.is_bot).count();
            let has_spot = people + round.piles().count() < round.map().room_spots().into();
            assert!(people == 26 || !has_spot, "full, with {people} people there");
        }
    }

    /// What a host with a state folder does.
    fn restart_server(&mut self) {
        let Some(minutes) = &mut self.minutes else { return };
        let mut seats: Vec<_> = self.table.seats_to_save().collect();
        for seat in &mut seats {
            seat.address = Via::restored(seat.address.address, seat.address.key());
        }
        self.gate =
            Gate::new(&self.options.secret.unwrap(), self.password.clone(), self.dice.random());
        let results =
            |table: &Table<Via<Address>>| format!("{:?}", Vec::from_iter(table.results()));
        let before = results(&self.table);

        // A new box, as a table is too large to cross the stack.
        drop(std::mem::take(&mut self.table));
        self.plan.first_round = minutes.number;
        self.options.restarts += 1;
        open(&mut self.table, self.plan, self.countdown);
        self.bans.iter().for_each(|(_, ban)| assert!(self.table.ban(self.now, *ban, |_, _| {})));
        self.chat.restart();
        self.table.start(self.now, &ROTA.game(minutes.number - 1).setup(), self.options).unwrap();
        let mut playback =
            Playback::open(&minutes.recording, &mut vec![0; RecordedSetup::MAX_BYTES]).unwrap().0;
        while let Some(entry) = playback.next(&minutes.recording).unwrap() {
            entry.check(self.table.replay(entry.input()), self.table.round()).unwrap();
        }
        assert_eq!(results(&self.table), before, "a restart loses nothing");
        // A restart forgets what each has saved up, and how long each has been silent.
        let now = self.now;
        minutes.keys.values_mut().for_each(|keys| *keys = (now, 0));
        minutes.ghosts.values_mut().for_each(|heard_at| *heard_at = now);
        self.with_table(|table, observer| table.reseat(now, &seats, observer));
        for seat in seats.iter().filter(|seat| seat.ticket.is_some() && !seat.is_kicked) {
            assert!(self.table.server().seats().any(|it| it == *seat), "{seat:?} is lost");
        }
        self.tally.restarts += 1;
    }

    /// Once nobody moves and all are back, everyone must be in the round and see it truly.
    fn come_to_agree(&mut self) {
        self.lift_bans();
        for index in 0..self.members.len() {
            self.members[index].pilot = None;
            // They are told today's password.
            if self.has_new_password {
                self.start_client(index);
            }
        }
        self.run_for(15_000);
        // Bots move, so the round is held. It is a new one, as those who were kicked are out of this.
        let last = self.table.round_number();
        while self.table.round_number() == last {
            let now = self.now;
            self.with_table(|table, observer| table.skip(now, observer));
            self.run_for(10);
        }
        let now = self.now;
        self.with_table(|table, observer| table.hold(now, true, observer));
        for index in 0..self.members.len() {
            let client = &self.members[index].client;
            if matches!(client.phase(), Phase::Ended(_)) || client.is_idle() {
                self.start_client(index);
            }
        }
        self.run_for(5000);
        for Member { client, name, .. } in &self.members {
            let (view, round) = (client.view(), self.table.round());
            assert_eq!(client.phase(), Phase::Playing, "{name:?}: {}", client.explanation());
            let shown: Vec<_> = view.size().positions().map(|pos| view.symbol(pos) as u8).collect();
            let mut truth = self.minutes.as_ref().unwrap().model.display(view.letter());
            assert_eq!(truth, display(round, view.letter()));
            truth.retain(|symbol| *symbol != b'\n');
            assert!(shown == truth && view.standings().eq(round.standings()), "{name:?} is misled");
            self.tally.screens_agreed += 1;
        }
    }

    fn have_everyone_speak(&mut self) {
        // Lines that were waiting go first.
        self.run_for(10_000);
        let mut lines = Vec::new();
        for member in self.members.iter_mut().filter(|member| member.enters_lobby) {
            let line = self.chat.new_line();
            member.client.say(&line).unwrap();
            // During a round, players don't hear those who only watch.
            if member.client.view().letter().is_some() {
                lines.push(line);
            }
        }
        self.run_for(5000);
        for member in self.members.iter().filter(|member| member.enters_lobby) {
            assert!(
                lines.iter().all(|line| self.chat.has_heard(member.address, line)),
                "{:?} is deaf",
                member.name
            );
            let rows = member.client.board().unwrap().rows();
            let is_listed = |other: &Member| rows.iter().any(|row| row.name == other.name);
            let people = rows.iter().filter(|row| !row.is_bot).count();
            // A script that only watches is in neither the lobby nor the round.
            let mut due = self
                .members
                .iter()
                .filter(|it| it.enters_lobby || it.client.view().letter().is_some());
            assert!(people == 26 || due.all(is_listed), "{rows:?}");
        }
    }

    /// Bots play two more rounds at most for people who press no key, and then all only watch.
    fn leave_all_idle(&mut self) {
        if self.plan.bots != 2 {
            return;
        }
        let (now, first) = (self.now, self.table.round_number());
        self.with_table(|table, observer| table.hold(now, false, observer));
        while !self.members.iter().all(|member| member.client.is_idle()) {
            self.run_for(5000);
            assert!(self.table.round_number() <= first + 2, "bots play on for idlers");
            assert!(self.now < now + 3_600_000, "the bots never finish");
        }
        assert_eq!(self.table.round().standings().count(), 0);
        self.tally.idlers_benched += self.members.len() as u64;
    }
}
