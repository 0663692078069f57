//! The insides of `nuggets-referee`. Nothing here is API.
//!
//! Each module uses only those above it.
//!
//! | module | job |
//! |---|---|
//! | `plain` | other programs' bytes as harmless text |
//! | `map`, `sight` | the course's maps, and its line rule as written |
//! | `rules` | everything that a program can be told, and where the course says it |
//! | `trust` | what is believed of a program, and which faults shake that |
//! | `finding` | one broken rule, with its evidence |
//! | `process` | running a program, and telling slow from stuck |
//! | `verdict` | what is said of a program, and the JSON |
//! | `weighing` | many observations into one finding for each cause |
//! | `progress` | how far the judging has come |
//! | `trial`, `case`, `scenario` | one program, one scenario as it runs, and running them all |
//! | `server`, `client` | the checks |
//! | `report` | text, tables and JUnit |
//! | `cli`, `program` | the command line |

#![cfg(unix)]

mod case;
mod cli;
mod client;
mod finding;
mod map;
mod plain;
mod process;
mod program;
mod progress;
mod report;
mod rules;
mod scenario;
mod server;
mod sight;
mod trial;
mod trust;
mod verdict;
mod weighing;

#[doc(hidden)]
pub use program::main;
