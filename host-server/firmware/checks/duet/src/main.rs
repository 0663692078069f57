//! A client with a bot plays a sync game against a server, in virtual time, and every seventh
//! datagram is lost. It prints the same on the desktop as on a Cortex-M0 with 16 KiB.

#![cfg_attr(target_os = "none", no_std, no_main)]

mod baked {
    include!(concat!(env!("OUT_DIR"), "/game.rs"));
}

use baked::{COLUMNS, Fitted, MAX_DATAGRAM, ROWS};
use nuggets_core::bot::{Rival, Router, Skill};
use nuggets_core::client::{Ending, Phase, Pilot};
use nuggets_core::server::Options;
use nuggets_core::view::Compact;
use nuggets_core::{BufferTooSmall, Client, Name, Server};
#[cfg(target_os = "none")]
use {cortex_m as _, semihosting::println};

const SEED: u64 = 7;
const LONGEST_GAME_MS: u64 = 3_600_000;

struct Duet {
    server: Server<u8, Fitted>,
    client: Client<{ ROWS * (COLUMNS + 1) }, Compact>,
    router: Router<Fitted>,
    buffer: [u8; MAX_DATAGRAM],
}

#[derive(Default)]
struct Wire {
    crc: crc32fast::Hasher,
    datagrams: u32,
}

impl Wire {
    fn delivers(&mut self, datagram: &[u8]) -> bool {
        self.crc.update(datagram);
        self.datagrams += 1;
        !self.datagrams.is_multiple_of(7)
    }
}

fn ready<T>(polled: nb::Result<T, BufferTooSmall>) -> Option<T> {
    assert!(!matches!(polled, Err(nb::Error::Other(_))), "the buffer is too small");
    polled.ok()
}

impl Duet {
    const NEW: Self = Self {
        server: Server::new(),
        client: Client::new(),
        router: Router::new(),
        buffer: [0; _],
    };

    fn play(&mut self) {
        let Self { server, client, router, buffer } = self;
        let mut options = Options::default();
        options.no_classic = true;
        options.secret = Some(*b"for a duet alone");
        server.start(&baked::setup(SEED), options).expect("the build checked the map");
        client.call_with_offer(0, Name::new(b"Ada"), *b"one game");
        let (mut bot, mut pilot) = (Rival::new(Skill::Hard, SEED), Pilot::new(100, SEED));

        let (mut now, mut wire) = (0, Wire::default());
        while !matches!(client.phase(), Phase::Ended(_)) {
            assert!(now < LONGEST_GAME_MS, "the game doesn't end");
            pilot.steer(now, client, |view| bot.key(view, router));
            while let Some(len) = ready(client.poll_transmit(now, buffer)) {
                if wire.delivers(&buffer[..len]) {
                    server.handle(now, 0, &buffer[..len], |_, _| {});
                }
            }
            server.handle_timeouts(now, |_, _| {});
            while let Some(out) = ready(server.poll_transmit(now, buffer)) {
                if wire.delivers(&buffer[..out.len]) {
                    client.handle(now, &buffer[..out.len]);
                }
            }
            now += 10;
        }

        assert!(matches!(client.phase(), Phase::Ended(Ending::GameOver { .. })));
        assert!(client.view().standings().map(|row| row.purse).eq([250]), "Ada has all the gold");
        println!("{} datagrams, CRC-32 {:08x}", wire.datagrams, wire.crc.finalize());
    }
}

#[cfg(target_os = "none")]
#[cortex_m_rt::entry]
fn main() -> ! {
    static mut DUET: Duet = Duet::NEW;
    DUET.play();
    semihosting::process::exit(0)
}

#[cfg(not(target_os = "none"))]
fn main() {
    let mut duet = Duet::NEW;
    duet.play();
}
