//! A table for the fuzz targets, and real clients that call on it.

use crate::{SmallClient, Token, check_gold, options, setup};
use nuggets_core::server::{self, Address, PasswordCheck};
use nuggets_core::status::Status;
use nuggets_core::table::Plan;
use nuggets_core::{Client, Millis, Name, Table};
use std::hash::{Hash, Hasher};

// Few letters, so that games fill up and bots give way.
nuggets_core::capacity!(pub Crowded { rows: 4, columns: 15, players: 4, piles: 56, quests: 16, tasks: 64 });

/// An address, and who has a private session there.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Peer(u8, Option<server::Caller>);

impl Hash for Peer {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }
}

impl Address for Peer {
    fn host(&self) -> u32 {
        self.0.into()
    }

    fn caller(&self) -> Option<server::Caller> {
        self.1
    }
}

pub struct Host {
    pub table: Box<Table<Peer, Crowded, 3>>,
    pub now: Millis,
    choice: u8,
}

impl Host {
    /// Each bit of `choice` settles something of the plan or the rules.
    pub fn open(choice: u8) -> Self {
        let (mut table, mut plan) = (Box::<Table<Peer, Crowded, 3>>::default(), Plan::default());
        let has = |bit: u8| choice >> bit & 1 == 1;
        plan.bots = if has(0) { 3 } else { 0 };
        plan.rounds = has(1).then_some(2);
        plan.max_pace = has(2).then(|| 4.try_into().unwrap());
        plan.has_password = has(3);
        plan.interval = (!has(4)).then_some(1000);
        table.open(plan);
        let mut host = Self { table, now: 0, choice };
        host.turn();
        host
    }

    /// Handles a datagram, and returns what the table then sends, and to whom.
    pub fn exchange(&mut self, from: Peer, datagram: &[u8]) -> Vec<(u8, Vec<u8>)> {
        self.table.handle(self.now, from, datagram, |_, _| {});
        self.turn()
    }

    /// Does what is due, checks the table, and returns what it sends.
    pub fn turn(&mut self) -> Vec<(u8, Vec<u8>)> {
        let (now, table, mut buffer, mut sent) = (self.now, &mut self.table, [0; 2048], Vec::new());
        for _ in 0..100 {
            if table.wants_round(now) {
                let mut setup = setup();
                setup.rules.keep_open = self.choice & 32 != 0;
                setup.rules.seconds = (self.choice & 64 != 0).then_some(5);
                table.start(now, &setup, options()).unwrap();
            }
            table.handle_timeouts(now, |_, _| {});
            while let Ok(transmit) = table.poll_transmit(now, &mut buffer) {
                sent.push((transmit.to.0, buffer[..transmit.len].to_vec()));
                assert!(transmit.len <= 1200 && sent.len() < 500);
            }
            check_gold(table.round());
            let mut known: Vec<_> = table.results().filter_map(|row| row.identity).collect();
            known.sort();
            assert!(known.windows(2).all(|two| two[0] != two[1]), "one credential has two letters");
            if table.poll_at(now).is_none_or(|at| at > now) {
                return sent;
            }
        }
        panic!("its host would spin");
    }

    /// Asks for the status, and checks it against the table if one comes.
    pub fn check_status(&mut self, from: Peer, request: &[u8]) {
        self.table.handle(self.now, from, request, |_, _| {});
        let mut buffer = [0; 2048];
        let Ok(transmit) = self.table.poll_transmit(self.now, &mut buffer) else { return };
        let nonce = request[1..].first_chunk().copied().unwrap_or_default();
        if let Some(status) = Status::parse(nonce, &buffer[..transmit.len]) {
            assert!(transmit.to == from && transmit.len <= request.len());
            let rows = self.table.results().filter(|_| !status.has_password);
            let rows = rows.map(|row| (row.standing.letter, row.standing.purse));
            assert!(status.players().map(|player| (player.letter, player.purse)).eq(rows));
        }
    }
}

/// A real client, with the token of its latest session.
pub struct Caller {
    pub client: Box<SmallClient>,
    pub address: u8,
    session: Option<server::Caller>,
    pub token: Option<Token>,
    /// The last datagram that it sent, without the seal.
    pub body: Vec<u8>,
}

impl Caller {
    /// Each bit of `choice` settles something of who it is.
    pub fn call(now: Millis, address: u8, choice: u8) -> Self {
        let mut client = Box::<SmallClient>::default();
        let name = Name::new([&b"Ada"[..], b"Ada", b"Grace", b""][usize::from(choice & 3)]);
        client.call_with_offer(now, name, [choice, address, now as u8, 0, 0, 0, 0, 0]);
        let password = if choice & 16 == 0 { PasswordCheck::Right } else { PasswordCheck::Wrong };
        let caller = server::Caller { key: [choice & 8; 16], is_guest: choice & 32 != 0, password };
        let session = (choice & 4 == 0).then_some(caller);
        Self { client, address, session, token: None, body: Vec::new() }
    }

    pub fn peer(&self) -> Peer {
        Peer(self.address, self.session)
    }

    /// The client's next datagram.
    pub fn speak(&mut self, now: Millis) -> Option<Vec<u8>> {
        let mut buffer = [0; Client::MAX_DATAGRAM];
        let len = self.client.poll_transmit(now, &mut buffer).ok()?;
        self.body = buffer[..len.saturating_sub(8)].into();
        Some(buffer[..len].into())
    }

    /// Hands the client those of the datagrams that are for it.
    pub fn hear(&mut self, now: Millis, sent: &[(u8, Vec<u8>)]) {
        for (_, datagram) in sent.iter().filter(|(to, _)| *to == self.address) {
            self.token = Token::in_invite(datagram).or(self.token.take());
            self.client.handle(now, datagram);
        }
    }

    /// Lets the client and the table talk, for at most so many of the client's datagrams.
    pub fn converse(&mut self, host: &mut Host, datagrams: u8) {
        for _ in 0..datagrams {
            let Some(datagram) = self.speak(host.now) else { return };
            self.hear(host.now, &host.exchange(self.peer(), &datagram));
        }
    }

    /// The first `kept` bytes of its last datagram and then `rest`, rightly sealed.
    pub fn forge(&self, kept: usize, rest: &[u8]) -> Vec<u8> {
        let body = [&self.body[..kept.min(self.body.len())], rest].concat();
        self.token.as_ref().map(|token| token.seal(&body)).unwrap_or(body)
    }
}
