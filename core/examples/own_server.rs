//! A whole server on `std::net`: two rounds on loopback, each against two bots.

use nuggets_core::server::Options;
use nuggets_core::table::Plan;
use nuggets_core::{MAX_DATAGRAM, Setup, Table, nb};
use std::net::{SocketAddr, UdpSocket};
use std::time::{Duration, Instant};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (socket, start) = (UdpSocket::bind("127.0.0.1:0")?, Instant::now());
    let now = || start.elapsed().as_millis() as u64;
    println!("port {}", socket.local_addr()?.port());

    let (mut plan, mut options) = (Plan::default(), Options::default());
    plan.rounds = Some(2);
    plan.interval = Some(1000);
    plan.bots = 2;
    getrandom::fill(options.secret.insert([0; 16]))?;
    let (mut table, mut buffer) = (Box::<Table<SocketAddr>>::default(), vec![0; MAX_DATAGRAM]);
    table.open(plan);
    loop {
        if table.wants_round(now()) {
            let setup = Setup::new(b"|.......###.......|", getrandom::u64()?);
            table.start(now(), &setup, options)?;
        }
        table.handle_timeouts(now(), |_, _| {});
        match table.poll_transmit(now(), &mut buffer) {
            Ok(out) => _ = socket.send_to(&buffer[..out.len], out.to),
            Err(nb::Error::Other(too_small)) => return Err(too_small.into()),
            Err(nb::Error::WouldBlock) if table.is_finished(now()) => return Ok(()),
            Err(nb::Error::WouldBlock) => {
                let nap = table.poll_at(now()).map(|at| at.saturating_sub(now()).max(1));
                socket.set_read_timeout(nap.map(Duration::from_millis))?;
                if let Ok((len, from)) = socket.recv_from(&mut buffer) {
                    table.handle(now(), from, &buffer[..len], |_, _| {});
                }
            }
        }
    }
}
