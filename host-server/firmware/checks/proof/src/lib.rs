//! Links the core with no allocator, and with a panic handler that calls a function which doesn't
//! exist. The link succeeds only if the optimiser has shown that nothing reaches the handler.
//!
//! Nothing here runs. Each entry point is kept as a function pointer, so the optimiser can assume
//! nothing about its arguments or about the state that it works on. Write each as
//! `Type::function`: that is how `scripts/unproved.awk` checks that none is left out.

#![no_std]

#[cfg(feature = "plant-allocation")]
extern crate alloc;

/// Keeps functions in the program. Each comes with its argument types, most left as `_`.
macro_rules! keep {
    ($($function:expr => ($($argument:ty),*);)*) => {
        $(core::hint::black_box($function as fn($($argument),*) -> _);)*
    };
}

pub mod bot;
pub mod client;
pub mod game;
#[cfg(feature = "lobby")]
pub mod lobby;
#[cfg(feature = "quests")]
pub mod quest;
pub mod server;
pub mod table;

use core::fmt;
use core::hint::black_box;

nuggets_core::capacity! {
    /// The capacity of a typical chip.
    pub Chip {
        rows: if cfg!(feature = "large") { 99 } else { 21 },
        columns: 79,
        tiles: if cfg!(feature = "large") { 5000 } else { 750 },
        runs: 40,
        baked: cfg!(feature = "baked"),
        sight_table: cfg!(feature = "sight-table"),
    }
}

/// The form of map that [`Chip`] is for.
#[cfg(feature = "baked")]
pub type Source = nuggets_core::map::Baked;
/// The form of map that [`Chip`] is for.
#[cfg(not(feature = "baked"))]
pub type Source = [u8];

#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    #[expect(unsafe_code, reason = "start-up: the missing symbol is what fails the link")]
    unsafe extern "C" {
        safe fn something_can_panic() -> !;
    }
    something_can_panic()
}

/// An address that carries the faults of the `plant-` features. Only the core's rate limiter asks
/// for its host, so the link fails only if the proof reaches deep into the server.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Planted(u8);

impl nuggets_core::server::Address for Planted {
    fn host(&self) -> u32 {
        #[cfg(feature = "plant-panic")]
        black_box([0, 1, 2][usize::from(self.0)]);
        #[cfg(feature = "plant-allocation")]
        black_box(alloc::boxed::Box::new(self.0));
        self.0.into()
    }
}

fn drain(items: impl Iterator) {
    items.for_each(|item| _ = black_box(item));
}

fn keep_text(text: &dyn fmt::Display) {
    black_box(text);
}

/// `Debug` is left out: Rust's own code for a `str` or an address has checks that stay in.
fn keep_value<T: Clone + PartialEq>() {
    keep! {
        T::clone => (_);
        T::eq => (_, _);
    }
}
