//! All that is particular to the LM3S6965 evaluation board, as QEMU emulates it.
//!
//! The console, the seed, the entropy and the power switch are the host's, through semihosting.

mod clock;
mod ethernet;
mod fault;
mod power;
mod registers;

pub use clock::Clock;
pub use ethernet::Ethernet;
pub use semihosting::{print, println};

use core::net::Ipv4Addr;
use semihosting::fs::File;
use semihosting::io::Read;
use smoltcp::wire::{EthernetAddress, Ipv4Cidr};

/// The length of `RAM` in `link/memory.x`.
pub const STATIC_BYTES: usize = 60 * 1024;

// What QEMU's user network expects of its guest.
pub const MAC: EthernetAddress = EthernetAddress([0x52, 0x54, 0x00, 0x12, 0x34, 0x56]);
pub const ADDRESS: Ipv4Cidr = Ipv4Cidr::new(Ipv4Addr::new(10, 0, 2, 15), 24);

/// Brings up the processor and the Ethernet.
pub fn start() -> Clock {
    power::speed_up();
    ethernet::start();
    Clock::start()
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
