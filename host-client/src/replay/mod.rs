//! `nuggets replay`: plays a recording in the terminal, or prints its summary.

mod player;

use crate::console::{print_lines, warn};
use crate::terminal::check_screen;
use anyhow::{Context, Result, ensure};
use nuggets_server::{Recording, Timeline};
use std::io::{self, IsTerminal};
use std::path::Path;
use std::process::ExitCode;

pub(crate) fn run(path: &Path, summary_only: bool) -> Result<ExitCode> {
    let (recording, name) = (Recording::open(path)?, || path.display().to_string());
    recording.warning().iter().for_each(|warning| warn(&format!("warning: {}: {warning}", name())));
    if summary_only {
        let round = recording.replay(|_, _, _, _| {}).with_context(name)?;
        if !round.is_over() {
            warn(&format!("warning: {}: the recording stops before the game ends", name()));
        }
        print_lines(&round.summary().to_string());
        return Ok(ExitCode::SUCCESS);
    }
    let timeline = Timeline::new(recording).with_context(name)?;
    let has_terminal = io::stdin().is_terminal() && io::stdout().is_terminal();
    ensure!(has_terminal, "a replay needs a terminal; --summary works without one");
    check_screen()?;
    player::watch(timeline)
}
