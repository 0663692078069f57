//! Shell completions and man pages, made from a program's own flags.

use anyhow::{Result, anyhow};
use clap::{Args, Command};
use clap_complete::Shell;
use std::path::PathBuf;

const HEADING: &str = "Installing";

// Flags rather than commands, as a map or a host may well be called `man`.
#[derive(Args)]
pub(crate) struct ManualArgs {
    /// Print a completion script for your shell
    #[arg(long, value_name = "SHELL", exclusive = true, help_heading = HEADING)]
    completions: Option<Shell>,
    /// Print the man page, or write it to FOLDER with one for each command
    #[arg(long, value_name = "FOLDER", exclusive = true, help_heading = HEADING)]
    man: Option<Option<PathBuf>>,
}

impl ManualArgs {
    /// What to print, if either flag was given.
    pub(crate) fn render(self, mut command: Command) -> Result<Option<String>> {
        let mut text = Vec::new();
        match (self.completions, self.man) {
            (Some(shell), _) => {
                let name = command.get_name().to_owned();
                clap_complete::generate(shell, &mut command, name, &mut text);
            }
            (_, Some(None)) => clap_mangen::Man::new(command).render(&mut text)?,
            (_, Some(Some(folder))) => std::fs::create_dir_all(&folder)
                .and_then(|()| clap_mangen::generate_to(command, &folder))
                .map_err(|error| anyhow!("{}: {error}", folder.display(),))?,
            (None, None) => return Ok(None),
        }
        Ok(Some(String::from_utf8(text)?))
    }
}
