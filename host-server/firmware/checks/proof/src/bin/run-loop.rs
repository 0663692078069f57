//! A server's run loop with no host around it. The size of this program is the core's flash.

#![no_std]
#![no_main]

use core::net::SocketAddrV4;
use nuggets_proof::{Chip, server};

#[expect(unsafe_code, reason = "start-up: the linker looks for this name")]
#[unsafe(no_mangle)]
extern "C" fn _start() {
    server::keep_run_loop::<SocketAddrV4, Chip>();
}
