//! Authoring for Nuggets on the desktop: finds, checks and generates maps, and compiles quest
//! books. It opens no socket, so a firmware's build script can use it.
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
mod check;
mod faults;
mod generate;
mod load;
mod other_file;
mod quests;
mod report;
mod suggest;

pub use bake::{SightTable, bake};
pub use check::{check, check_with_rules};
pub use generate::{generate, parse_size};
pub use load::{clean_text, cut_off_warning, is_random, load_map};
pub use quests::{compile_quests, load_book};
pub use report::Report;
