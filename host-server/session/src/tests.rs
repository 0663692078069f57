//! What sessions promise, with a real table and real clients, and a third party on the wire.

use crate::gate::MOST_SESSIONS;
use crate::handshake::{HAS_PASSWORD, Initiator, Responder, Session, builder, read, write};
use crate::wire::{NO_SESSION, PROOF_FOLLOWS, PublicKey, ToClient, ToServer};
use crate::{Channel, Credential, Gate, Incoming, Password, Via};
use nuggets_core::client::{Ending, Phase};
use nuggets_core::server::{Event, Options, PasswordCheck};
use nuggets_core::table::Plan;
use nuggets_core::{Client, Input, Millis, Move, Name, Setup, Table};
use std::collections::HashSet;

const MAP: &[u8] =
    b"+------------------+\n|..................|\n#..................|\n+------------------+";
const PASSWORD: &[u8] = b"open sesame";

/// A server and its gate.
struct Host {
    secret: [u8; 16],
    password: Option<Password>,
    gate: Gate,
    table: Box<Table<Via<u16>>>,
    restarts: u32,
    keys_played: u32,
    /// All that the table was given or sent in a session.
    plaintexts: Vec<Vec<u8>>,
}

impl Host {
    fn new(secret: u8, password: Option<&[u8]>) -> Self {
        Self::start([secret; 16], password.map(Password::new), 0)
    }

    fn start(secret: [u8; 16], password: Option<Password>, restarts: u32) -> Self {
        let (mut plan, mut options) = (Plan::default(), Options::default());
        plan.has_password = password.is_some();
        options.secret = Some(secret);
        options.restarts = restarts;
        let mut table = Box::<Table<Via<u16>>>::default();
        table.open(plan);
        table.start(0, &Setup::new(MAP, 1), options).unwrap();
        let gate = Gate::new(&secret, password.clone(), [restarts as u8; 16]);
        Self { secret, password, gate, table, restarts, keys_played: 0, plaintexts: Vec::new() }
    }

    /// As after a kill, for a round in which nobody has moved.
    fn restart(&mut self, now: Millis) {
        let mut resumed = Self::start(self.secret, self.password.clone(), self.restarts + 1);
        for player in self.table.round().standings() {
            resumed.table.replay(Input::Join(&Name::new(player.name.as_bytes()).unwrap()));
        }
        let mut seats = Vec::from_iter(self.table.seats_to_save());
        seats
            .iter_mut()
            .for_each(|it| it.address = Via::restored(it.address.address, it.address.key()));
        resumed.table.reseat(now, &seats, |_, _| {});
        *self = resumed;
    }

    /// Gives all that the server then sends.
    fn exchange(&mut self, now: Millis, from: u16, datagram: &[u8]) -> Vec<(u16, Vec<u8>)> {
        let seated = self.table.addresses();
        let Incoming { reply, message } = self.gate.receive(now, from, datagram, seated);
        if let Some((sender, message)) = message {
            self.plaintexts.extend(sender.key().map(|_| message.to_vec()));
            self.table.handle(now, sender, &message, |_, event| {
                self.keys_played += u32::from(matches!(event, Event::Played(Input::Move(..), _)));
            });
        }
        reply.map(|reply| (from, reply)).into_iter().chain(self.transmit(now)).collect()
    }

    fn transmit(&mut self, now: Millis) -> Vec<(u16, Vec<u8>)> {
        let (mut buffer, mut sent) = ([0; 2048], Vec::new());
        self.table.handle_timeouts(now, |_, _| {});
        while let Ok(out) = self.table.poll_transmit(now, &mut buffer) {
            self.plaintexts.extend(out.to.key().map(|_| buffer[..out.len].to_vec()));
            if let Some(len) = self.gate.wrap(out.to, &mut buffer, out.len) {
                sent.push((out.to.address, buffer[..len].to_vec()));
            }
        }
        sent
    }

    fn identities(&self) -> Vec<Option<[u8; 8]>> {
        self.table.results().map(|placing| placing.identity).collect()
    }

    /// What anyone at `from` can learn by asking: a cookie, and the server's key.
    fn retry(&mut self, now: Millis, from: u16) -> ([u8; 8], PublicKey) {
        let hello = ToServer::Hello { session: NO_SESSION, challenge: [0; 8] }.to_bytes();
        match ToClient::parse(&self.exchange(now, from, &hello)[0].1) {
            Some(ToClient::Retry { cookie, server, .. }) => (cookie, server),
            other => panic!("{other:?}"),
        }
    }
}

struct Player {
    client: Box<Client>,
    channel: Channel,
}

impl Player {
    fn new(name: &str, credential: u8, password: Option<&[u8]>) -> Self {
        let mut client = Box::<Client>::default();
        client.call_with_offer(0, Name::new(name.as_bytes()), [credential; 8]);
        let kept = Credential::kept([credential; 16]);
        Self { client, channel: Channel::new(kept, password.map(Password::new), [9; 8]) }
    }

    fn handle(&mut self, now: Millis, datagram: &[u8]) {
        self.channel.handle(now, &mut self.client, datagram);
    }

    fn transmit(&mut self, now: Millis) -> Vec<Vec<u8>> {
        let (mut buffer, mut sent) = ([0; Channel::MAX_DATAGRAM], Vec::new());
        while let Ok(len) = self.channel.poll_transmit(now, &mut self.client, &mut buffer) {
            sent.push(buffer[..len].to_vec());
        }
        sent
    }

    /// Keys that run into a wall, so that the game goes on.
    fn press(&mut self, keys: usize) {
        for _ in 0..keys {
            self.client.press(Move::from_key('K').unwrap()).unwrap();
        }
    }
}

/// Players are at the address of their index. Nothing is lost or late.
struct Wire {
    now: Millis,
    host: Host,
    players: Vec<Player>,
    /// Changes what a player sends before the server gets it.
    tamper: fn(&mut Vec<u8>),
    to_players: Vec<(u16, Vec<u8>)>,
    seen_up: Vec<Vec<u8>>,
    seen_down: Vec<Vec<u8>>,
}

const ROUND_TRIP_MS: Millis = 10;

impl Wire {
    fn new(host: Host, players: impl IntoIterator<Item = Player>) -> Self {
        let (to_players, seen_up, seen_down) = Default::default();
        let players = players.into_iter().collect();
        Self { now: 0, host, players, tamper: |_| {}, to_players, seen_up, seen_down }
    }

    fn round_trip(&mut self) {
        self.now += ROUND_TRIP_MS;
        for (address, player) in (0..).zip(&mut self.players) {
            for mut datagram in player.transmit(self.now) {
                self.seen_up.push(datagram.clone());
                (self.tamper)(&mut datagram);
                self.to_players.extend(self.host.exchange(self.now, address, &datagram));
            }
        }
        self.to_players.extend(self.host.transmit(self.now));
        for (to, datagram) in std::mem::take(&mut self.to_players) {
            if let Some(player) = self.players.get_mut(usize::from(to)) {
                player.handle(self.now, &datagram);
            }
            self.seen_down.push(datagram);
        }
    }

    fn run(&mut self, duration: Millis) -> &mut Self {
        (0..duration / ROUND_TRIP_MS).for_each(|_| self.round_trip());
        self
    }

    fn phases(&self) -> Vec<Phase> {
        self.players.iter().map(|player| player.client.phase()).collect()
    }
}

fn ada() -> Player {
    Player::new("Ada", 1, Some(PASSWORD))
}

fn contains(haystack: &[u8], needle: &[u8]) -> bool {
    haystack.windows(needle.len()).any(|window| window == needle)
}

#[test]
fn a_join_takes_one_round_trip_more_than_a_plain_one() {
    let round_trips = |player, password| {
        let mut wire = Wire::new(Host::new(1, password), [player]);
        (1..10).find(|_| wire.run(ROUND_TRIP_MS).phases() == [Phase::Playing])
    };
    assert_eq!(round_trips(Player { channel: Channel::plain(), ..ada() }, None), Some(2));
    assert_eq!(round_trips(ada(), Some(PASSWORD)), Some(3));
}

#[test]
fn a_listener_sees_nothing_of_the_game_but_the_first_offer() {
    let players = [ada(), Player::new("Grace Hopper", 2, Some(PASSWORD))];
    let mut wire = Wire::new(Host::new(1, Some(PASSWORD)), players);
    wire.run(500).players[0].press(20);
    wire.run(2000);
    assert_eq!(wire.host.keys_played, 20);

    let is_after_offer = |datagram: &&Vec<u8>| !datagram.starts_with(b"PLAY ");
    let seen = Vec::from_iter(wire.seen_up.iter().filter(is_after_offer).chain(&wire.seen_down));
    assert_eq!(seen.len() + 2, wire.seen_up.len() + wire.seen_down.len(), "one offer each");
    let seen: HashSet<_> = seen.iter().flat_map(|datagram| datagram.windows(8)).collect();
    for secret in [&b"Grace Hopper"[..], b"KKKKKKKK"] {
        assert!(wire.host.plaintexts.iter().any(|plaintext| contains(plaintext, secret)));
    }
    for secret in wire.host.plaintexts.iter().map(Vec::as_slice).chain([PASSWORD, &[1; 16]]) {
        // A Hello is padded with zeros.
        let mut pieces = secret.windows(8).filter(|piece| *piece != [0; 8]);
        assert!(!pieces.any(|piece| seen.contains(piece)), "{secret:x?}");
    }
}

#[test]
fn no_replay_acts_as_the_player_even_from_their_address_and_after_a_restart() {
    let mut wire = Wire::new(Host::new(1, None), [ada()]);
    wire.run(500).players[0].press(3);
    wire.run(500);
    for has_restarted in [false, true] {
        if has_restarted {
            wire.host.restart(wire.now);
        }
        let keys_before = wire.host.keys_played;
        wire.host.plaintexts.clear();
        for from in [0, 7] {
            wire.seen_up.iter().for_each(|seen| _ = wire.host.exchange(wire.now, from, seen));
        }
        let is_from_client = |plaintext: &&Vec<u8>| matches!(plaintext[0], 0x81 | 0x82);
        assert_eq!(wire.host.plaintexts.iter().find(is_from_client), None);
        assert_eq!(wire.host.keys_played, keys_before);
        assert!(wire.host.table.server().seats().map(|seat| seat.address.address).eq([0]));
    }
}

#[test]
fn a_private_client_believes_nothing_that_is_plain_or_forged() {
    let mut wire = Wire::new(Host::new(1, None), [ada()]);
    wire.round_trip();
    let player = &mut wire.players[0];
    player.handle(10, b"QUIT Go away.");
    player.handle(10, &ToClient::Response { noise: &[7; 48] }.to_bytes());
    assert_eq!(wire.run(2 * ROUND_TRIP_MS).phases(), [Phase::Playing]);

    let (cookie, server) = Host::new(2, None).retry(0, 0);
    let old_retry = ToClient::Retry { challenge: [9; 8], cookie, server };
    wire.players[0].transmit(60_000);
    wire.players[0].transmit(61_000);
    wire.players[0].transmit(62_000);
    wire.players[0].handle(62_000, &old_retry.to_bytes());
    assert_eq!(wire.phases(), [Phase::Playing]);
}

#[test]
fn a_credential_is_one_player_at_one_server_and_another_at_the_next() {
    let join = |secret, credential| {
        let mut wire = Wire::new(Host::new(secret, None), [Player::new("Ada", credential, None)]);
        wire.run(100);
        let key = wire.host.table.server().seats().next().unwrap().address.key().unwrap();
        (key, wire.host.identities()[0].unwrap())
    };
    assert_eq!(join(1, 1), join(1, 1));
    for other in [join(2, 1), join(1, 2)] {
        assert!(other.0 != join(1, 1).0 && other.1 != join(1, 1).1);
    }
}

#[test]
fn a_server_that_copies_another_ones_retry_can_read_nothing() {
    let (mut real, mut false_one) = (Host::new(1, None), Host::new(2, None));
    let (mut player, (_, server)) = (ada(), real.retry(0, 0));
    let (cookie, _) = false_one.retry(0, 0);
    player.transmit(0);
    player.handle(0, &ToClient::Retry { challenge: [9; 8], cookie, server }.to_bytes());
    false_one.exchange(0, 0, &player.transmit(0)[0]);
    assert_eq!((false_one.gate.handshakes(), false_one.plaintexts.len()), (1, 0));
}

/// The false server hands the client's half of SPAKE2 to the real server, and the real server's half
/// to the client. The client here even names the real server, so the two do agree on a key.
#[test]
fn a_false_server_cannot_pass_the_password_proof_on() {
    let mut real = Host::new(1, Some(PASSWORD));
    let (cookie, real_key) = real.retry(0, 5);
    let (client, client_half) = Password::new(PASSWORD).start_as_client(&real_key);

    let own = [6; 32];
    let attacker = builder(&own).unwrap().remote_public_key(&real_key).unwrap();
    let mut noise = attacker.build_initiator().unwrap();
    let message = write(&mut noise, &[&[HAS_PASSWORD][..], &client_half].concat()).unwrap();
    let init = ToServer::Init { challenge: [0; 8], cookie, noise: &message }.to_bytes();
    let real_half = read(&mut noise, &real.exchange(0, 5, &init)[0].1[1..]).unwrap();
    let hash_with_false_server = [8; 32];
    let key = client.finish(real_half.first_chunk().unwrap()).unwrap();
    let stolen = key.clients_proof(&hash_with_false_server);

    let mut session = Session::new(noise, None).unwrap();
    let (nonce, ciphertext) =
        session.transport.encrypt(&[&[PROOF_FOLLOWS][..], &stolen, b"?"].concat()).unwrap();
    let data = ToServer::Data { session: session.id, nonce, ciphertext: &ciphertext }.to_bytes();
    let (sender, _) = real.gate.receive(0, 5_u16, &data, [].into_iter()).message.unwrap();
    assert_eq!(sender.caller.unwrap().password, PasswordCheck::Wrong);
}

#[test]
fn a_false_server_gets_one_guess_and_nothing_to_test_another_against() {
    let mut wire = Wire::new(Host::new(1, Some(b"a first guess")), [ada()]);
    wire.run(2 * ROUND_TRIP_MS);
    // It shakes hands again, and this time its guess would be right.
    wire.host.password = Some(Password::new(PASSWORD));
    wire.host.restart(wire.now);
    wire.run(3000);
    assert_eq!(wire.host.gate.handshakes(), 1);
    assert_eq!(wire.players[0].client.explanation(), "The password is wrong.");

    // All that it has decrypted is a fresh point, and no proof follows.
    let server = Responder::new(&[1; 16], Some(Password::new(b"a first guess")));
    let (credential, password) = (Credential::kept([1; 16]), Password::new(PASSWORD));
    let mut client = Initiator::start(&credential, Some(&password), &server.public, &[]).unwrap();
    let payload = client.read_response(&server.accept(&client.message).unwrap().response).unwrap();
    assert_eq!(client.finish(&payload).unwrap().0.proof, None);
    assert_ne!(
        password.start_as_client(&server.public).1,
        password.start_as_client(&server.public).1
    );
}

#[test]
fn a_replayed_init_takes_no_seat_whatever_its_client_was_tricked_into_sending() {
    let mut host = Host::new(1, None);
    let (cookie, server) = host.retry(0, 7);
    for early_data in [&b"PLAY Ada"[..], b"SPECTATE", &ada().transmit(0)[0]] {
        let seen = Initiator::start(&Credential::kept([1; 16]), None, &server, early_data).unwrap();
        let init = ToServer::Init { challenge: [0; 8], cookie, noise: &seen.message };
        assert!(!host.exchange(0, 7, &init.to_bytes()).is_empty());
    }
    assert_eq!((host.gate.handshakes(), host.table.server().seats().count()), (3, 0));
}

#[test]
fn only_the_right_password_gets_a_seat_and_an_open_server_takes_any() {
    let players = || [ada(), Player::new("Bo", 2, Some(b"barley")), Player::new("Cy", 3, None)];
    let mut wire = Wire::new(Host::new(1, Some(PASSWORD)), players());
    let said = Vec::from_iter(wire.run(500).players.iter().map(|it| it.client.explanation()));
    assert_eq!(said, ["", "The password is wrong.", "This server needs a password."]);
    assert_eq!(Wire::new(Host::new(1, None), players()).run(500).phases(), [Phase::Playing; 3]);
}

#[test]
fn a_forced_fall_back_makes_a_guest_who_shows_no_secret() {
    let strip_hello = |datagram: &mut Vec<u8>| {
        if datagram.starts_with(b"PLAY") {
            datagram.truncate(datagram.len() - 64);
        }
    };
    let sent_by = |player, password| {
        let mut wire = Wire { tamper: strip_hello, ..Wire::new(Host::new(1, password), [player]) };
        assert!(!wire.run(500).players[0].channel.is_private());
        let phase = wire.phases()[0];
        (wire.seen_up, wire.host.identities(), phase)
    };
    let with_other_secrets = || {
        let channel = Channel::new(Credential::kept([2; 16]), None, [9; 8]);
        Player { channel, ..ada() }
    };
    let open = sent_by(ada(), None);
    assert_eq!((&open.1[..], open.2), (&[None][..], Phase::Playing));
    assert_eq!(open, sent_by(with_other_secrets(), None), "what is sent depends on no secret");

    let closed = sent_by(ada(), Some(PASSWORD));
    assert_eq!(closed.2, Phase::Ended(Ending::GaveUp));
    assert_eq!(closed, sent_by(with_other_secrets(), Some(PASSWORD)));
}

#[test]
fn an_address_that_has_proved_nothing_gets_no_more_than_it_sent_and_costs_no_handshake() {
    let mut wire = Wire::new(Host::new(1, None), [ada()]);
    wire.run(3000);
    let hello = ToServer::Hello { session: NO_SESSION, challenge: [0; 8] }.to_bytes();
    let (mut answers, fresh_data) = (0, wire.players[0].transmit(wire.now + 2000));
    for whole in wire.seen_up.iter().chain([&hello]).chain(&fresh_data) {
        // A shorter offer is a classic join, which only a nearby address may make.
        let shortest = if whole.starts_with(b"PLAY") { whole.len() - 64 } else { 0 };
        for len in shortest..=whole.len() {
            let sent = wire.host.exchange(wire.now, 77, &whole[..len]);
            let bytes =
                sent.iter().filter(|(to, _)| *to == 77).map(|(_, it)| it.len()).sum::<usize>();
            assert!(bytes <= len, "{bytes} bytes for {:x?}", &whole[..len]);
            answers += usize::from(bytes > 0);
        }
    }
    assert!(answers > 60 && !fresh_data.is_empty());
    // Nor does the player's own cookie last.
    wire.host.exchange(240_000, 0, &wire.seen_up[1].iter().copied().chain([0]).collect::<Vec<_>>());
    assert_eq!(wire.host.gate.handshakes(), 1);
}

fn shake_hands(host: &mut Host, now: Millis, from: u16, count: usize) {
    let (cookie, server) = host.retry(now, from);
    for _ in 0..count {
        let started = Initiator::start(&Credential::guest([5; 16]), None, &server, &[]).unwrap();
        let init = ToServer::Init { challenge: [0; 8], cookie, noise: &started.message };
        host.exchange(now, from, &init.to_bytes());
    }
}

#[test]
fn a_flood_of_handshakes_is_limited_and_takes_no_players_session() {
    let mut wire = Wire::new(Host::new(1, None), [ada()]);
    wire.run(100);
    shake_hands(&mut wire.host, wire.now, 100, 300);
    assert!(wire.host.gate.handshakes() <= 201, "from one host");
    (101..121).for_each(|from| shake_hands(&mut wire.host, wire.now, from, 20));
    assert!(wire.host.gate.handshakes() <= 401, "from all");

    // The player is silent meanwhile, so theirs is the oldest session when room runs out.
    while wire.host.gate.handshakes() < MOST_SESSIONS as u64 + 50 {
        wire.now += 1000;
        (101..111).for_each(|from| shake_hands(&mut wire.host, wire.now, from, 20));
    }
    wire.players[0].press(1);
    assert_eq!(wire.run(ROUND_TRIP_MS).host.keys_played, 1);
}

#[test]
fn after_each_restart_a_guest_has_the_seat_again_and_no_nonce_is_used_twice() {
    let channel = Channel::new(Credential::guest([3; 16]), None, [9; 8]);
    let mut wire = Wire::new(Host::new(1, None), [Player { channel, ..ada() }]);
    for _ in 0..3 {
        wire.run(1000).host.restart(1000);
        wire.run(3000);
    }
    wire.players[0].press(2);
    assert_eq!((wire.run(100).host.keys_played, wire.host.identities()), (2, vec![None]));

    let mut nonces = HashSet::new();
    for seen in &wire.seen_up {
        if let Some(ToServer::Data { session, nonce, .. }) = ToServer::parse(seen) {
            assert!(nonces.insert((session, nonce)));
        }
    }
    let sessions: HashSet<_> = nonces.iter().map(|(session, _)| session).collect();
    assert_eq!(sessions.len(), 4);
    // The server's nonces start again only with a new session.
    let mut next = 0;
    for seen in &wire.seen_down {
        match ToClient::parse(seen) {
            Some(ToClient::Response { .. }) => next = 0,
            Some(ToClient::Data { nonce, .. }) => {
                assert_eq!(std::mem::replace(&mut next, nonce + 1), nonce)
            }
            _ => {}
        }
    }
}

#[test]
fn a_replayed_init_never_gives_the_same_keys_again() {
    let server = Responder::new(&[1; 16], None);
    let client = Initiator::start(&Credential::kept([1; 16]), None, &server.public, &[]).unwrap();
    let first_datagram = || server.accept(&client.message).unwrap().session.transport.encrypt(b"");
    assert_ne!(first_datagram(), first_datagram());

    let mut transport = server.accept(&client.message).unwrap().session.transport;
    assert_ne!(transport.encrypt(b""), transport.encrypt(b""));
    transport.sent = u32::MAX - 1;
    assert!(transport.encrypt(b"").is_some() && transport.encrypt(b"").is_none());
    assert!(transport.encrypt(b"").is_none(), "the nonces never wrap");
}

#[test]
fn another_server_on_the_port_ends_the_game_and_is_sent_no_key() {
    let mut wire = Wire::new(Host::new(1, None), [ada()]);
    wire.run(500).host = Host::new(2, None);
    wire.players[0].press(8);
    assert_eq!(wire.run(2000).phases(), [Phase::Playing]);
    assert_eq!(wire.run(2000).phases(), [Phase::Ended(Ending::LostContact)]);
    assert_eq!(wire.host.gate.handshakes(), 0);
}

#[test]
fn one_false_retry_after_an_outage_ends_nothing() {
    let mut wire = Wire::new(Host::new(1, None), [ada()]);
    wire.run(500);
    let unheard =
        Vec::from_iter((1..20).flat_map(|second| wire.players[0].transmit(second * 1000)));
    let Some(ToServer::Hello { challenge, .. }) = ToServer::parse(unheard.last().unwrap()) else {
        panic!("it asks whether the session is lost")
    };
    let retry = ToClient::Retry { challenge, cookie: [0; 8], server: [7; 32] };
    wire.players[0].handle(20_000, &retry.to_bytes());
    assert_eq!(wire.phases(), [Phase::Playing]);
}
