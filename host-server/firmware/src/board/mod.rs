//! All that is particular to the LM3S6965 evaluation board, as QEMU emulates it.
//!
//! The console, the seed, the entropy and the power switch are the host's, through semihosting.

mod clock;
mod ethernet;
mod executor;
mod fault;
mod power;
mod registers;

pub use ethernet::Ethernet;
pub use semihosting::{print, println};

use core::net::Ipv4Addr;
use embassy_executor::Spawner;
use embassy_net::Ipv4Cidr;
use semihosting::fs::File;
use semihosting::io::Read;

// What QEMU's user network expects of its guest.
const MAC: [u8; 6] = [0x52, 0x54, 0x00, 0x12, 0x34, 0x56];
pub const ADDRESS: Ipv4Cidr = Ipv4Cidr::new(Ipv4Addr::new(10, 0, 2, 15), 24);
pub const ROUTER: Ipv4Addr = Ipv4Addr::new(10, 0, 2, 2);

/// Brings up the processor and the Ethernet, and runs the tasks that `start` spawns.
pub fn run(start: fn(Spawner)) -> ! {
    power::speed_up();
    ethernet::start();
    clock::start();
    executor::run(start)
}

/// Unguessable bytes. This chip has no generator of its own.
pub fn entropy() -> [u8; 16] {
    let mut bytes = [0; 16];
    File::open(c"/dev/urandom")
        .and_then(|mut source| source.read_exact(&mut bytes))
        .expect("the host has randomness to give");
    bytes
}

/// The argument after the program's name, if there is one.
pub fn chosen_seed() -> Option<u64> {
    let arguments = semihosting::experimental::env::args::<64>().ok()?;
    (&arguments).nth(1)?.ok()?.parse().ok()
}

pub fn power_off() -> ! {
    semihosting::process::exit(0)
}
