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
//! | `rubric` | what each rule is worth |
//! | `launch`, `building` | finding a program, and building it |
//! | `progress` | how far the judging has come |
//! | `trial`, `case`, `scenario` | one program, one scenario as it runs, and running them all |
//! | `server`, `client` | the checks |
//! | `report` | text, tables, CSV, JUnit and Gradescope's results |
//! | `cli` | the options |
//! | `team`, `marking` | one team from its build to its verdict, and the files for a teacher |
//! | `program` | from the command line to the exit code |

#![cfg(unix)]

mod building;
mod case;
mod cli;
mod client;
mod finding;
mod launch;
mod map;
mod marking;
mod plain;
mod process;
mod program;
mod progress;
mod report;
mod rubric;
mod rules;
mod scenario;
mod server;
mod sight;
mod team;
mod trial;
mod trust;
mod verdict;
mod weighing;

#[doc(hidden)]
pub use program::main;
