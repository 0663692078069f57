//! `nuggets replay`: plays a recording in the terminal, prints its summary, or exports it.

mod cast;
mod film;
#[cfg(feature = "web")]
mod html;
mod player;

use crate::console::{print_lines, warn};
use crate::saving::write_new;
use crate::terminal::check_screen;
use anyhow::{Context, Result, ensure};
use clap::Args;
use nuggets_core::Millis;
use nuggets_server::{Recording, Timeline};
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

/// A longer pause in the game is cut to this.
const LONGEST_PAUSE_MS: Millis = 1500;

#[derive(Args)]
pub(crate) struct ReplayArgs {
    /// A file made with --record
    file: PathBuf,
    /// Only print how it ended
    #[arg(long)]
    summary: bool,
    /// Write a page that plays it in any browser, with no network
    #[cfg(feature = "web")]
    #[arg(long, value_name = "OUT", conflicts_with_all = ["summary", "cast"])]
    html: Option<PathBuf>,
    /// Write it as an asciicast
    #[arg(long, value_name = "OUT", conflicts_with = "summary")]
    cast: Option<PathBuf>,
}

fn export(path: &Path, make: impl FnOnce() -> Result<String>) -> Result<ExitCode> {
    ensure!(
        path.symlink_metadata().is_err(),
        "{} exists, and is never overwritten",
        path.display()
    );
    let text = make()?;
    write_new(path, text.as_bytes()).with_context(|| format!("can't write {}", path.display()))?;
    Ok(ExitCode::SUCCESS)
}

pub(crate) fn run(args: &ReplayArgs) -> Result<ExitCode> {
    let path = &args.file;
    let (recording, name) = (Recording::open(path)?, || path.display().to_string());
    recording.warning().iter().for_each(|warning| warn(&format!("warning: {}: {warning}", name())));
    if args.summary {
        let round = recording.replay(|_, _, _, _| {}).with_context(name)?;
        if !round.is_over() {
            warn(&format!("warning: {}: the recording stops before the game ends", name()));
        }
        print_lines(&round.summary().to_string());
        return Ok(ExitCode::SUCCESS);
    }
    let timeline = Timeline::new(recording).with_context(name)?;
    #[cfg(feature = "web")]
    if let Some(out) = &args.html {
        return export(out, || html::page(timeline));
    }
    if let Some(out) = &args.cast {
        return export(out, || cast::cast(timeline));
    }
    let has_terminal = io::stdin().is_terminal() && io::stdout().is_terminal();
    ensure!(
        has_terminal,
        "a replay needs a terminal; --summary, --html and --cast work without one"
    );
    check_screen()?;
    player::watch(timeline)
}
