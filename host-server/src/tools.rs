//! The commands of `nuggets-server` that host no game.

use crate::control::{Request, ask};
use crate::house_rules::HouseRules;
use crate::state::{expect_state, merge, read_ladder};
use anyhow::Result;
use clap::Subcommand;
use nuggets_core::map::Size;
use nuggets_desktop::cli::{parse_seed, print};
use nuggets_desktop::printable;
use nuggets_desktop::random::random_seed;
use nuggets_map_tools::{check_with_rules, generate, parse_size};
use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

#[derive(Subcommand)]
pub(crate) enum Tool {
    /// Report the faults in maps and quest books, and draw each quest's tree
    Check {
        /// Map files, built-in maps and quest books; each book is checked against each map
        #[arg(required_unless_present = "flagged", value_name = "FILE")]
        files: Vec<PathBuf>,
        /// The same, after the flags that a game takes them by
        #[arg(long = "map", alias = "quests", value_name = "FILE", hide = true)]
        flagged: Vec<PathBuf>,
        /// Fail on any fault, not only those that the server refuses
        #[arg(long)]
        strict: bool,
        #[command(flatten)]
        house_rules: HouseRules,
    },
    /// Print a new map
    Generate {
        /// From 12x30 up to ROWS x (COLS + 1) = 65499
        #[arg(long, value_name = "ROWSxCOLS", default_value = "21x79", value_parser = parse_size)]
        size: Size,
        /// The same size and seed give the same map [default: picked and logged]
        #[arg(long, value_name = "N", value_parser = parse_seed, allow_negative_numbers = true)]
        seed: Option<u64>,
    },
    /// Print the ladder of a server that lasts
    Scores {
        /// Its --state
        dir: PathBuf,
        /// Print it as JSON
        #[arg(long)]
        json: bool,
    },
    /// Join two rungs of the ladder, as for a player who has a new credential
    Merge {
        /// The server's --state
        dir: PathBuf,
        /// The rung that goes: an id or a name as `scores` shows it, or guest:NAME
        a: String,
        /// The rung that stays, and gets A's results
        b: String,
    },
    /// List who is at a running server
    Who {
        /// Its --state
        dir: PathBuf,
    },
    /// Send someone away for the rest of the round
    Kick {
        /// The server's --state
        dir: PathBuf,
        /// A seat or a name, as `who` shows it
        whom: String,
        /// WHOM is a seat, even if someone has that name
        #[arg(long)]
        seat: bool,
    },
    /// End a running server's round, or its interval
    Next {
        /// Its --state
        dir: PathBuf,
    },
}

impl Tool {
    pub(crate) fn run(self) -> Result<ExitCode> {
        match self {
            Self::Check { files, flagged, strict, house_rules } => {
                let reports = check_with_rules(&[files, flagged].concat(), &house_rules.rules());
                reports.iter().try_for_each(print)?;
                let have_passed = reports.iter().all(|report| report.passes(strict));
                return Ok(if have_passed { ExitCode::SUCCESS } else { ExitCode::FAILURE });
            }
            Self::Scores { dir, json } => {
                expect_state(&dir)?;
                let reading = read_ladder(&dir)?;
                for warning in &reading.warnings {
                    let _ = writeln!(std::io::stderr(), "{}", printable(warning));
                }
                print(if json {
                    reading.ladder.to_json()? + "\n"
                } else {
                    reading.ladder.to_string()
                })?;
            }
            Self::Merge { dir, a, b } => {
                expect_state(&dir)?;
                print(printable(&merge(&dir, &a, &b)?) + "\n")?;
            }
            Self::Who { dir } => print(ask(&dir, &Request::Who)?)?,
            Self::Kick { dir, whom, seat } => {
                let request = if seat { Request::KickSeat(whom) } else { Request::Kick(whom) };
                print(ask(&dir, &request)?)?;
            }
            Self::Next { dir } => print(ask(&dir, &Request::Next)?)?,
            Self::Generate { size, seed: Some(seed) } => print(generate(size, seed))?,
            Self::Generate { size, seed: None } => {
                let seed = random_seed()?;
                let _ = writeln!(std::io::stderr(), "seed {seed}");
                print(generate(size, seed))?;
            }
        }
        Ok(ExitCode::SUCCESS)
    }
}
