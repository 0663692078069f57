//! Colours. Each is a middle tone that reads on black and on white, and no text has a background.

use nuggets_core::Letter;
use nuggets_core::view::Occupant;
use ratatui::style::{Color, Style};

/// Marks gold that has gone out of sight. Its shape tells it apart where there is no colour.
pub(super) const LAST_SEEN: char = 'x';

#[derive(Clone, Copy)]
struct Palette {
    gold: u8,
    faint: u8,
    good: u8,
    bad: u8,
    players: &'static [u8],
    ink: [u8; 2],
}

const OF_256: Palette = Palette {
    gold: 172,
    faint: 243,
    good: 28,
    bad: 160,
    players: &[28, 33, 162, 30, 134, 167],
    ink: [16, 231],
};
const OF_16: Palette =
    Palette { gold: 3, faint: 8, good: 2, bad: 1, players: &[2, 12, 5, 6, 1], ink: [0, 7] };
/// There is no grey, and blue is lost on black.
const OF_8: Palette = Palette { faint: 6, players: &[2, 5, 1], ..OF_16 };

#[derive(Clone, Copy)]
pub(crate) struct Theme(Option<Palette>);

impl Theme {
    pub(crate) fn with_colours(count: i32) -> Self {
        Self(match count {
            256.. => Some(OF_256),
            16.. => Some(OF_16),
            8.. => Some(OF_8),
            _ => None,
        })
    }

    fn colour(self, pick: impl Fn(Palette) -> u8, without_colour: Style) -> Style {
        self.0.map_or(without_colour, |palette| Style::new().fg(Color::Indexed(pick(palette))))
    }

    /// Black on white, for a camera to read.
    pub(super) fn ink(self) -> Style {
        let Some(Palette { ink: [black, white], .. }) = self.0 else {
            return Style::new().reversed();
        };
        Style::new().fg(Color::Indexed(black)).bg(Color::Indexed(white))
    }

    pub(crate) fn strong(self) -> Style {
        Style::new().bold()
    }

    /// A terminal without colour may be unable to dim too, so there what is in sight is bold.
    pub(super) fn in_sight(self) -> Style {
        if self.0.is_some() { Style::new() } else { self.strong() }
    }

    pub(crate) fn faint(self) -> Style {
        self.colour(|palette| palette.faint, Style::new().dim())
    }

    pub(crate) fn gold(self) -> Style {
        self.colour(|palette| palette.gold, Style::new()).bold()
    }

    pub(super) fn last_seen(self) -> Style {
        self.colour(|palette| palette.gold, Style::new())
    }

    pub(crate) fn good(self) -> Style {
        self.colour(|palette| palette.good, Style::new()).bold()
    }

    pub(crate) fn bad(self) -> Style {
        self.colour(|palette| palette.bad, Style::new()).bold()
    }

    pub(crate) fn player(self, letter: Letter) -> Style {
        let pick = |palette: Palette| palette.players[letter.index() % palette.players.len()];
        self.colour(pick, Style::new().underlined()).bold()
    }

    pub(crate) fn occupant(self, occupant: Occupant) -> Style {
        match occupant {
            Occupant::Me => self.strong().reversed(),
            Occupant::Player(letter) => self.player(letter),
            Occupant::Gold => self.gold(),
            _ => self.strong(),
        }
    }
}
