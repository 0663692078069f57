//! The commands of `nuggets-server` that host no game.

use crate::control::{Request, Whom, ask};
use crate::house_rules::{HouseRules, RuleChanges};
use crate::state::{
    BanEntry, Bans, expect_state, forget, is_in_use, list_rounds, merge, read_ladder,
};
use anyhow::Result;
use clap::{Args, Subcommand};
use nuggets_core::map::Size;
use nuggets_desktop::cli::{parse_seed, print};
use nuggets_desktop::printable;
use nuggets_desktop::random::random_seed;
use nuggets_map_tools::{check_with_rules, generate, parse_size};
use std::io::Write;
use std::path::{self, Path, PathBuf};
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
    /// Take a rung off the ladder
    Forget {
        #[command(flatten)]
        folder: Folder,
        /// An id or a name as `scores` shows it, or guest:NAME
        whom: String,
    },
    /// List the rounds, with their winners and recordings
    Rounds(Folder),
    /// List who is at a running server
    Who(Folder),
    /// Say a line in the chat
    Say {
        #[command(flatten)]
        folder: Folder,
        /// Up to 200 bytes
        #[arg(required = true, allow_hyphen_values = true)]
        text: Vec<String>,
    },
    /// Stop the round and its clock, or the lobby's countdown
    Pause(Folder),
    /// Go on after a pause
    Resume(Folder),
    /// End the lobby, whoever is ready
    Start(Folder),
    /// Choose the coming round's map and rules; with neither, end the round or the interval
    Next {
        #[command(flatten)]
        folder: Folder,
        /// A map file, or one of: mine, closet, temple, warren, citadel, random
        map: Option<PathBuf>,
        #[command(flatten)]
        changes: RuleChanges,
    },
    /// Send someone away for the rest of the round
    Kick {
        #[command(flatten)]
        folder: Folder,
        #[command(flatten)]
        someone: Someone,
    },
    /// Keep someone out for good: by their credential, or a guest by their address
    Ban {
        #[command(flatten)]
        folder: Folder,
        #[command(flatten)]
        someone: Someone,
        /// Ban every guest at their address, even if it is shared; WHOM may then be an IP address
        #[arg(long)]
        address: bool,
    },
    /// Lift a ban
    Unban {
        #[command(flatten)]
        folder: Folder,
        /// A name or a ban, as `bans` shows it
        whom: String,
    },
    /// List the bans
    Bans(Folder),
}

#[derive(Args)]
pub(crate) struct Folder {
    /// The server's --state
    dir: PathBuf,
}

#[derive(Args)]
pub(crate) struct Someone {
    /// A seat or a name, as `who` shows it
    whom: String,
    /// WHOM is a seat, even if someone has that name
    #[arg(long)]
    seat: bool,
}

impl Someone {
    fn whom(self) -> Whom {
        if self.seat { Whom::Seat(self.whom) } else { Whom::Anyone(self.whom) }
    }
}

fn tell(Folder { dir }: Folder, request: Request) -> Result<()> {
    print(ask(&dir, &request)? + "\n")
}

fn warn(warnings: &[String]) {
    for warning in warnings {
        let _ = writeln!(std::io::stderr(), "{}", printable(warning));
    }
}

/// Runs `change`, which works on the files, and has any running server read them again.
fn change_ladder(dir: &Path, change: impl FnOnce() -> Result<String>) -> Result<()> {
    expect_state(dir)?;
    print(printable(&change()?) + "\n")?;
    if is_in_use(dir)? {
        ask(dir, &Request::ReadLadderAgain)?;
    }
    Ok(())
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
                warn(&reading.warnings);
                print(if json {
                    reading.ladder.to_json()? + "\n"
                } else {
                    reading.ladder.to_string()
                })?;
            }
            Self::Merge { dir, a, b } => change_ladder(&dir, || merge(&dir, &a, &b))?,
            Self::Forget { folder: Folder { dir }, whom } => {
                change_ladder(&dir, || forget(&dir, &whom))?
            }
            Self::Rounds(Folder { dir }) => {
                expect_state(&dir)?;
                let (table, warnings) = list_rounds(&dir)?;
                warn(&warnings);
                print(table)?;
            }
            Self::Bans(Folder { dir }) => {
                expect_state(&dir)?;
                print(Bans::load(&dir)?)?;
            }
            Self::Unban { folder, whom } if is_in_use(&folder.dir)? => {
                tell(folder, Request::Unban(whom))?
            }
            Self::Unban { folder: Folder { dir }, whom } => {
                expect_state(&dir)?;
                print(BanEntry::tell_lifted(&Bans::load(&dir)?.remove(&whom)?) + "\n")?;
            }
            Self::Who(folder) => tell(folder, Request::Who)?,
            Self::Say { folder, text } => tell(folder, Request::Say(text.join(" ")))?,
            Self::Pause(folder) => tell(folder, Request::Pause(true))?,
            Self::Resume(folder) => tell(folder, Request::Pause(false))?,
            Self::Start(folder) => tell(folder, Request::Start)?,
            Self::Kick { folder, someone } => tell(folder, Request::Kick(someone.whom()))?,
            Self::Ban { folder, someone, address } => {
                tell(folder, Request::Ban { whom: someone.whom(), by_address: address })?;
            }
            Self::Next { folder, map: None, changes } if changes == RuleChanges::default() => {
                tell(folder, Request::Next)?;
            }
            Self::Next { folder, mut map, changes } => {
                // The server has another working directory.
                if let Some(file) = map.as_mut().filter(|map| map.exists()) {
                    *file = path::absolute(&file)?;
                }
                tell(folder, Request::ChangeNext { map, changes })?;
            }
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
