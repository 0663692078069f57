//! Colours. Each is a middle tone that reads on black and on white, and no background is set.

use nuggets_core::Letter;
use nuggets_core::client::Occupant;
use ratatui::style::{Color, Modifier, Style};

const GOLD: u8 = 172;
const FAINT: u8 = 243;
const GOOD: u8 = 28;
const BAD: u8 = 160;
const PLAYERS: [u8; 6] = [28, 33, 162, 30, 134, 167];

#[derive(Clone, Copy)]
pub(crate) struct Theme {
    pub(super) has_colour: bool,
}

impl Theme {
    pub(crate) fn from_environment() -> Self {
        Self { has_colour: std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty()) }
    }

    fn colour(self, index: u8) -> Style {
        if self.has_colour { Style::new().fg(Color::Indexed(index)) } else { Style::new() }
    }

    pub(crate) fn strong(self) -> Style {
        Style::new().add_modifier(Modifier::BOLD)
    }

    pub(crate) fn faint(self) -> Style {
        if self.has_colour { self.colour(FAINT) } else { Style::new().add_modifier(Modifier::DIM) }
    }

    pub(crate) fn gold(self) -> Style {
        self.colour(GOLD).patch(self.strong())
    }

    pub(crate) fn good(self) -> Style {
        self.colour(GOOD).patch(self.strong())
    }

    pub(crate) fn bad(self) -> Style {
        self.colour(BAD).patch(self.strong())
    }

    pub(crate) fn player(self, letter: Letter) -> Style {
        self.colour(PLAYERS[letter.index() % PLAYERS.len()]).patch(self.strong())
    }

    pub(crate) fn occupant(self, occupant: Occupant) -> Style {
        match occupant {
            Occupant::Me => self.strong().add_modifier(Modifier::REVERSED),
            Occupant::Player(letter) => self.player(letter),
            Occupant::Gold => self.gold(),
            _ => self.strong(),
        }
    }
}
