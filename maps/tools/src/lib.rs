//! Authoring for Nuggets on the desktop: finds, checks and generates maps, and compiles quest
//! books. It opens no socket, so a firmware's build script can use it. Without its default feature,
//! `authoring`, it only bakes maps.
//!
//! ```
//! use nuggets_map_tools::{check, compile_quests, load_map};
//!
//! let name = std::path::Path::new("closet");
//! assert!(check(&[name])[0].passes(true));
//! let book = compile_quests("quests.toml", nuggets_maps::QUESTS.as_bytes(), &*load_map(name, 0)?)?;
//! assert!(nuggets_core::quest::Book::from_bytes(&book).is_ok());
//! # Ok::<(), anyhow::Error>(())
//! ```

mod bake;
#[cfg(feature = "authoring")]
mod check;
#[cfg(feature = "authoring")]
mod faults;
#[cfg(feature = "authoring")]
mod generate;
#[cfg(feature = "authoring")]
mod load;
#[cfg(feature = "authoring")]
mod other_file;
#[cfg(feature = "authoring")]
mod quests;
#[cfg(feature = "authoring")]
mod report;
#[cfg(feature = "authoring")]
mod suggest;

pub use bake::{SightTable, bake, bake_file};
#[cfg(feature = "authoring")]
pub use check::{check, check_with_rules};
#[cfg(feature = "authoring")]
pub use generate::{generate, parse_size};
#[cfg(feature = "authoring")]
pub use load::{clean_text, cut_off_warning, is_random, load_map};
#[cfg(feature = "authoring")]
pub use quests::{compile_quests, load_book};
#[cfg(feature = "authoring")]
pub use report::Report;
