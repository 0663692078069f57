//! Plumbing that the Nuggets programs share on a desktop. It holds no rule of the game.

mod error_list;
pub mod files;
mod text;

pub use error_list::ErrorList;
pub use text::printable;

cfg_select! {
    feature = "program" => {
        pub mod cli;
        mod clock;
        mod manual;
        pub mod names;
        pub mod private;
        pub mod random;
        pub mod signals;
        mod socket;
        mod usage;

        pub use clock::Clock;
        pub use socket::grow_buffers;
    }
    _ => {}
}
