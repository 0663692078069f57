//! Every public entry point of the core.

#![no_std]
#![no_main]

use core::net::{SocketAddr, SocketAddrV4};
use nuggets_core::view::{Compact, Roomy};
use nuggets_core::{Client, Table};
use nuggets_proof::{Chip, bot, client, game, server, table};

/// What a host keeps in a `static`. `prove` checks that they take no flash.
static mut STATE: (Table<SocketAddrV4, Chip>, Client<80>, Client<80, Compact>) =
    (Table::new(), Client::new(), Client::new());

#[expect(unsafe_code, reason = "start-up: the linker looks for this name")]
#[unsafe(no_mangle)]
extern "C" fn _start() {
    core::hint::black_box(&raw mut STATE);
    server::keep_all::<SocketAddrV4, Chip>();
    server::keep_all::<SocketAddr, Chip>();
    table::keep_all::<SocketAddrV4, Chip>();
    game::keep_all::<Chip>();
    bot::keep_all::<{ 21 * 80 }, Chip>();
    client::keep_all::<{ 21 * 80 }, Roomy, Chip>();
    client::keep_all::<{ 21 * 80 }, Compact, Chip>();
    #[cfg(feature = "lobby")]
    nuggets_proof::lobby::keep_all::<SocketAddrV4, Chip, { 21 * 80 }, Roomy>();
    #[cfg(feature = "quests")]
    nuggets_proof::quest::keep_all::<Chip>();
    #[cfg(any(feature = "plant-allocation", feature = "plant-panic"))]
    server::keep_run_loop::<nuggets_proof::Planted, Chip>();
}
