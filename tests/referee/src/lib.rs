//! The insides of `nuggets-referee`. Nothing here is API.
//!
//! Each module uses only those above it.
//!
//! | module | job |
//! |---|---|
//! | `plain` | other programs' bytes as harmless text |
//! | `map`, `sight` | the course's maps, and its line rule as written |
//! | `rules` | everything that a program can be told, and where the course says it |
//! | `finding` | one broken rule, with its evidence |
//! | `process` | running a program, and telling slow from stuck |
//! | `verdict` | many observations into one finding for each cause |
//! | `trial` | running the checks of one program |
//! | `server`, `client` | the checks |
//! | `report` | text, tables and JUnit |
//! | `cli`, `program` | the command line |

#![cfg(unix)]

mod cli;
mod client;
mod finding;
mod map;
mod plain;
mod process;
mod program;
mod report;
mod rules;
mod server;
mod sight;
mod trial;
mod verdict;

#[doc(hidden)]
pub use program::main;
