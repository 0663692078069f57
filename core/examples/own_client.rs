//! A whole client on `std::net`, with a bot at its keys. It stays for every round.

use nuggets_core::bot::{Rival, Router, Skill};
use nuggets_core::client::{Phase, Pilot};
use nuggets_core::{Client, MAX_DATAGRAM, Name, nb};
use std::net::UdpSocket;
use std::time::{Duration, Instant};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let port: u16 = std::env::args().nth(1).ok_or("usage: own_client PORT")?.parse()?;
    let (socket, start) = (UdpSocket::bind("127.0.0.1:0")?, Instant::now());
    let now = || start.elapsed().as_millis() as u64;
    socket.connect(("127.0.0.1", port))?;

    let (mut client, mut buffer) = (Box::<Client>::default(), vec![0; MAX_DATAGRAM]);
    let (mut pilot, mut router) = (Pilot::new(20, 1), <Router>::new());
    let mut rival = Rival::new(Skill::Hard, 1);
    client.call_with_offer(now(), Name::new(b"Ada"), getrandom::u64()?.to_le_bytes());
    client.stop_calling_at(now() + 10_000);
    loop {
        let turn_at = pilot.steer(now(), &mut client, |view| rival.key(view, &mut router));
        match client.poll_transmit(now(), &mut buffer) {
            Ok(len) => _ = socket.send(&buffer[..len]),
            Err(nb::Error::Other(too_small)) => return Err(too_small.into()),
            Err(nb::Error::WouldBlock) if matches!(client.phase(), Phase::Ended(_)) => {
                println!("{}", client.explanation());
                rival = Rival::new(Skill::Hard, now());
                if !client.stay(now()) {
                    return Ok(());
                }
            }
            Err(nb::Error::WouldBlock) => {
                let wake_at = turn_at.into_iter().chain(client.poll_at(now())).min();
                let nap = wake_at.map(|at| at.saturating_sub(now()).max(1));
                socket.set_read_timeout(nap.map(Duration::from_millis))?;
                if let Ok(len) = socket.recv(&mut buffer) {
                    client.handle(now(), &buffer[..len]);
                }
            }
        }
    }
}
