//! Plays the game on the desktop with scripted people, and writes the tape for the chip.
//!
//! The desktop has every feature and the largest capacity, so a chip that matches its digest also
//! shows that neither changes the game.

use crate::game::{Base, Feature, Game};
use anyhow::{Result, bail, ensure};
use nuggets_core::bot::{Gait, Router};
use nuggets_core::client::Phase;
use nuggets_core::map::{Direction, MAX_CELLS};
use nuggets_core::view::{Compact, Occupant, Viewpoint};
use nuggets_core::{
    Client, Desktop, Letter, MAX_DATAGRAM, Millis, Move, Name, Round, Server, Table,
};
use nuggets_probe::{Digest, Host, RoundWithBots, Turn, play};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro128StarStar;
use std::net::SocketAddrV4;

/// Each person presses about ten keys a second.
const MS_PER_KEY: Millis = 104;
/// People wander for this many keys each, and then head for the gold, unless bots will take it.
const RANDOM_KEYS: usize = 58;
/// The measurement stops after this many keys each, even if the round hasn't ended.
const MOST_KEYS: usize = 2000;
/// A bot's dearest move is rare, so bots play several rounds.
const ROUNDS_WITH_BOTS: u64 = 3;

/// A game whose whole round the script can see.
trait Visible: nuggets_probe::Game<[u8]> + Default {
    fn round(&self) -> &Round;
}

impl Visible for Round {
    fn round(&self) -> &Round {
        self
    }
}

impl Visible for RoundWithBots<Desktop, 25> {
    fn round(&self) -> &Round {
        &self.round
    }
}

impl Visible for Server<SocketAddrV4> {
    fn round(&self) -> &Round {
        self.round()
    }
}

impl Visible for Table<SocketAddrV4> {
    fn round(&self) -> &Round {
        self.round()
    }
}

/// Plays turns into one game, and keeps them as a tape.
struct Recorder<G> {
    game: Box<G>,
    buffer: Vec<u8>,
    tape: Vec<u8>,
    output: Output,
}

#[derive(Default)]
struct Output {
    digest: Digest,
    sent: Vec<(u16, Vec<u8>)>,
}

impl Host for Output {
    fn send(&mut self, to: u16, datagram: &[u8]) {
        self.digest.send(to, datagram);
        self.sent.push((to, datagram.into()));
    }

    fn show(&mut self, value: u32) {
        self.digest.show(value);
    }
}

impl<G: nuggets_probe::Game<[u8]> + Default> Recorder<G> {
    fn new() -> Self {
        let (game, tape, output) = (Box::default(), Vec::new(), Output::default());
        Self { game, buffer: vec![0; MAX_DATAGRAM], tape, output }
    }

    /// Gives the datagrams that the game then sends.
    fn turn(&mut self, of: &Game, now: Millis, from: u16, message: &[u8]) -> Vec<(u16, Vec<u8>)> {
        let turn = Turn { now, from, len: message.len() as u16 };
        self.tape.extend(turn.header().iter().chain(message));
        self.buffer[..message.len()].copy_from_slice(message);
        let (setup, choices) = (|seed| of.setup(seed), of.choices());
        let fits =
            play(&mut *self.game, (setup, choices), (turn, &mut self.buffer), &mut self.output);
        assert!(fits, "the desktop has room for any game that loads");
        std::mem::take(&mut self.output.sent)
    }

    fn finish(self) -> (Vec<u8>, String) {
        (self.tape, self.output.digest.to_string())
    }
}

/// People, and the game that they play. A person's index is their client's port.
struct Script<'a, G> {
    game: &'a Game,
    recorder: Recorder<G>,
    /// Empty for a bare round.
    clients: Vec<Box<Client>>,
    /// All that happens to the first client.
    clients_turns: Vec<(Millis, u16, Vec<u8>)>,
    now: Millis,
}

impl<'a, G: Visible> Script<'a, G> {
    fn play(game: &'a Game) -> Result<Self> {
        let (clients, clients_turns) = (Vec::new(), Vec::new());
        let mut script = Self { game, recorder: Recorder::new(), clients, clients_turns, now: 0 };
        for seed in 1..=if game.args.bots > 0 { ROUNDS_WITH_BOTS } else { 1 } {
            script.play_round(seed)?;
        }
        Ok(script)
    }

    fn people(&self) -> usize {
        (self.game.args.players - self.game.args.bots).into()
    }

    fn play_round(&mut self, seed: u64) -> Result<()> {
        self.now = 0;
        self.clients.clear();
        self.turn(Turn::NEW_ROUND, &seed.to_le_bytes());
        self.clients_turns.push((0, Turn::NEW_ROUND, seed.to_le_bytes().into()));
        let (args, people) = (&self.game.args, self.people());
        let has_sync = self.game.has(Feature::Sync) && !args.classic;
        for index in 0..people {
            self.join(Some(self.name(index)), has_sync);
        }
        let joined = self.recorder.game.round().standings().count();
        ensure!(joined == usize::from(args.players), "the map has room for only {joined} players");
        if args.on != Base::Round {
            (0..if has_sync { args.spectators } else { 0 }).for_each(|_| self.join(None, true));
            self.join(None, false);
            ensure!(
                self.clients.iter().all(|it| it.phase() == Phase::Playing),
                "a client has no seat"
            );
        }

        let mut dice = Xoshiro128StarStar::seed_from_u64(seed);
        for keys in 0..MOST_KEYS * people {
            if self.recorder.game.round().is_over() {
                break;
            }
            let person = keys % people;
            let way = Direction::ALL[usize::from(dice.random_range(0..8u8))];
            let key = if keys < RANDOM_KEYS * people || args.bots > 0 {
                Some(if dice.random_ratio(1, 10) { Move::Sprint(way) } else { Move::Step(way) })
            } else {
                self.towards_gold(person)
            };
            if let Some(key) = key {
                self.press(person, key)?;
            }
            if keys == RANDOM_KEYS * people && people > 2 {
                self.take_the_rare_paths();
            }
            self.pass_time();
        }
        // The summary, and its acknowledgements.
        (0..100).for_each(|_| self.pass_time());
        Ok(())
    }

    /// As long as the capacity allows, and not all ASCII.
    fn name(&self, index: usize) -> String {
        if self.game.args.on == Base::Client && index == 0 {
            return "Ada".into();
        }
        format!("é{index:.<width$}", width = usize::from(self.game.args.name_bytes) - "é".len())
    }

    fn join(&mut self, name: Option<String>, offers_sync: bool) {
        if self.game.args.on == Base::Round {
            return self.turn(0, name.unwrap_or_default().as_bytes());
        }
        let (mut client, name) =
            (Box::<Client>::default(), name.and_then(|it| Name::new(it.as_bytes())));
        if offers_sync {
            client.call_with_offer(self.now, name, [self.clients.len() as u8; 8]);
        } else {
            client.call(self.now, name);
        }
        self.clients.push(client);
        self.pass_time();
    }

    /// Bots join straight after the first person.
    fn letter(&self, person: usize) -> usize {
        if person == 0 { 0 } else { person + usize::from(self.game.args.bots) }
    }

    fn towards_gold(&self, person: usize) -> Option<Move> {
        let round = self.recorder.game.round();
        let me = round.position(Letter::from_index(self.letter(person))?)?;
        let view = round.vantage(None);
        let is_gold = |pos| view.occupants().any(|it| it == (pos, Occupant::Gold));
        Some(Router::<Desktop>::new().nearest(&view, me, Gait::Steps, &is_gold)?.key)
    }

    fn press(&mut self, person: usize, key: Move) -> Result<()> {
        let byte = key.key() as u8;
        let Some(client) = self.clients.get_mut(person) else {
            self.turn(self.letter(person) as u16, &[byte]);
            return Ok(());
        };
        if client.press(key).is_err() {
            bail!("keys are piling up");
        }
        if person == 0 {
            self.clients_turns.push((self.now, Turn::KEYBOARD, vec![byte]));
        }
        Ok(())
    }

    /// Errors and a goodbye.
    fn take_the_rare_paths(&mut self) {
        match self.clients.get_mut(2) {
            Some(client) => {
                client.leave(self.now);
                // With a name it could take a letter that only the desktop has.
                self.turn(0, b"PLAY ");
                self.turn(1, b"KEY ?");
            }
            None => self.turn(self.letter(2) as u16, b"Q"),
        }
    }

    fn pass_time(&mut self) {
        self.now += (MS_PER_KEY / self.people() as Millis).max(1);
        self.clients_turns.push((self.now, 0, Vec::new()));
        let mut buffer = [0; Client::MAX_DATAGRAM];
        for port in 0..self.clients.len() {
            while let Ok(len) = self.clients[port].poll_transmit(self.now, &mut buffer) {
                self.turn(port as u16, &buffer[..len]);
            }
        }
        // Only the first player's turns draw a bare round.
        self.turn(1, &[]);
    }

    fn turn(&mut self, from: u16, message: &[u8]) {
        for (to, datagram) in self.recorder.turn(self.game, self.now, from, message) {
            self.clients[usize::from(to)].handle(self.now, &datagram);
            if to == 0 {
                self.clients_turns.push((self.now, 0, datagram));
            }
        }
    }

    fn replay_to_client<C: nuggets_probe::Game<[u8]> + Default>(&self) -> (Vec<u8>, String) {
        let mut recorder = Recorder::<C>::new();
        for (now, from, message) in &self.clients_turns {
            recorder.turn(self.game, *now, *from, message);
        }
        recorder.finish()
    }
}

/// The tape, and the digest that a chip must give for it.
pub(crate) fn record(game: &Game) -> Result<(Vec<u8>, String)> {
    type Plain = Server<SocketAddrV4>;
    Ok(match game.args.on {
        Base::Round if game.args.bots == 0 => Script::<Round>::play(game)?.recorder.finish(),
        Base::Round => Script::<RoundWithBots<Desktop, 25>>::play(game)?.recorder.finish(),
        Base::Server => Script::<Plain>::play(game)?.recorder.finish(),
        Base::Table => Script::<Table<SocketAddrV4>>::play(game)?.recorder.finish(),
        Base::Client if game.args.compact => {
            Script::<Plain>::play(game)?.replay_to_client::<Client<MAX_CELLS, Compact>>()
        }
        Base::Client => Script::<Plain>::play(game)?.replay_to_client::<Client>(),
    })
}
