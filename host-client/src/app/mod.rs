//! A person's time at a server: connecting, the rounds, and the screens between them.

mod heist;
mod intermission;
mod news;
mod playing;
mod quitting;

use crate::connection::Connection;
use crate::console::print_lines;
use crate::screen::{Screen, Theme, ending, standings};
use crate::terminal::{Terminal, printed_width};
use anyhow::{Result, bail};
use nuggets_core::Letter;
use nuggets_core::client::Ending;
use nuggets_core::view::View;
use std::process::ExitCode;

/// What the solo game adds to being a guest on a server.
pub(crate) trait Organiser {
    /// The player wants another round.
    fn next_round(&mut self) {}

    /// The player gives up a round that hasn't begun.
    fn call_off_round(&mut self) {}

    /// The player has this letter in a new round.
    fn seated(&mut self, _letter: Letter) {}

    /// Returns what the round has gained the player, a few words each.
    fn round_ended(&mut self, _view: &View) -> Vec<String> {
        Vec::new()
    }

    /// The next round, and those after it, are to be heists, or not.
    fn choose_heist(&mut self, _is_heist: bool) {}

    /// The player is about to move for the first time.
    fn first_key(&mut self) {}

    /// The player has opened or closed the help or the quest log.
    fn reading(&mut self, _is_open: bool) {}

    fn is_host(&self) -> bool {
        false
    }

    /// Whether this round is the game of the day.
    fn is_daily(&self) -> bool {
        false
    }

    /// The command that friends join with.
    fn invitation(&self) -> Option<&str> {
        None
    }

    /// The flags that would deal this round again.
    fn flags_to_repeat(&self) -> Option<String> {
        None
    }

    /// What is amiss with the map or the quest book.
    fn faults(&self) -> &[String] {
        &[]
    }

    fn warning(&mut self) -> Option<String> {
        None
    }
}

pub(crate) struct Guest;

impl Organiser for Guest {}

pub(crate) struct Session {
    // Dropped in this order: the screen is back before any wait for the server.
    terminal: Terminal,
    connection: Connection,
    screen: Screen,
    /// Whether the player has yet to make a move.
    is_newcomer: bool,
    has_learned_heist: bool,
    /// Whether this round was called off for the other kind of game.
    is_switching: bool,
    /// To print once the terminal is back.
    last_words: Result<String, String>,
    warnings: Vec<String>,
}

impl Session {
    pub(crate) fn open(connection: Connection) -> Result<Self> {
        Ok(Self {
            terminal: Terminal::open(connection.waker())?,
            connection,
            screen: Screen::new(Theme::from_environment()),
            is_newcomer: true,
            has_learned_heist: false,
            is_switching: false,
            last_words: Ok(String::new()),
            warnings: Vec::new(),
        })
    }

    /// Plays round after round, gives the terminal back, and prints how the last one ended.
    pub(crate) fn play(mut self, organiser: &mut dyn Organiser) -> Result<ExitCode> {
        loop {
            let ending = playing::play(&mut self, organiser)?;
            let is_finished = matches!(ending, Ending::GameOver { .. });
            if std::mem::take(&mut self.is_switching) && is_finished {
                match self.skip_interval(organiser)? {
                    true => continue,
                    false => return self.close(),
                }
            }
            let (now, client) = (self.connection.now(), self.connection.client_mut());
            let gains = organiser.round_ended(client.view());
            let explanation = client.explanation().to_owned();
            self.last_words = match ending {
                Ending::LostContact | Ending::GaveUp => Err(explanation),
                Ending::GameOver { .. } => {
                    Ok(explanation + &honours(client.view()) + &gained(&gains))
                }
                // A refusal is never longer than the request, and so may have no room for a reason.
                _ if explanation.is_empty() && client.view().size().rows == 0 => {
                    Ok("The server turned you away without saying why. It may take classic \
                        clients only from nearby, or not at all."
                        .into())
                }
                _ if explanation.is_empty() => {
                    Ok("The server ended the game without saying why.".into())
                }
                _ => Ok(explanation),
            };
            // A script wants its summary, but can wait for a round to begin.
            let may_stay = self.terminal.is_interactive || ending == Ending::TooLate;
            if !(may_stay && client.stay(now) && self.sit_out_interval(organiser, &gains)?) {
                return self.close();
            }
        }
    }

    fn close(self) -> Result<ExitCode> {
        let exit_code = self.terminal.exit_code();
        drop(self.terminal);
        self.warnings.iter().for_each(|warning| crate::console::warn(warning));
        match self.last_words {
            Ok(text) => print_lines(&text),
            Err(cause) => bail!(cause),
        }
        Ok(exit_code)
    }
}

fn gained(gains: &[String]) -> String {
    let lines = ending::career(gains, printed_width());
    let rows = lines.iter().map(|line| format!("\n{}", line.to_string().trim_end()));
    gains.first().map(|_| "\n".to_owned()).into_iter().chain(rows).collect()
}

/// The standings again with levels and badges, as the classic summary has no room for them.
fn honours(view: &View) -> String {
    if view.book().is_none() {
        return String::new();
    }
    let lines = standings::ranking(view, Theme::from_environment(), printed_width());
    let rows = lines.iter().map(|line| format!("\n{}", line.to_string().trim_end()));
    std::iter::once("\nLevels and badges:".to_owned()).chain(rows).collect()
}
