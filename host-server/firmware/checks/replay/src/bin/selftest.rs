//! Plays a tape, and prints the digest of all that the server sent.

#![no_std]
#![no_main]

use nuggets_core::Setup;
use nuggets_replay::chip::{Player, SERVER};
#[cfg(target_arch = "arm")]
use {cortex_m as _, cortex_m_rt::entry};
#[cfg(target_arch = "riscv32")]
use {riscv as _, riscv_rt::entry};

#[entry]
fn main() -> ! {
    let digest = Player::take().play(SERVER.take(), |text, seed| Setup::new(text, seed), &mut ());
    semihosting::println!("{digest}");
    semihosting::process::exit(0)
}
