//! One line of chat.

use crate::bytes::{Reader, Writer};
use crate::game::Name;
use crate::text;

pub(crate) type Text = heapless::String<{ ChatLine::MAX_BYTES }, u8>;

/// Who said a line.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Speaker {
    /// Whoever runs the server.
    Host,
    /// Someone who plays, or has asked to.
    Player(Name),
    /// Spectators have no names, so the table numbers them.
    Spectator(u16),
}

/// Something that was said. It is one line, and safe to print.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ChatLine {
    /// Who said it.
    pub speaker: Speaker,
    /// Whether it was said by someone who was watching a round, and so is kept from its players.
    pub is_aside: bool,
    text: Text,
}

impl ChatLine {
    /// The longest text.
    pub const MAX_BYTES: usize = 200;

    /// What is no plain text becomes `_`. `None` if it is too long, or looks blank.
    pub(crate) fn new(speaker: Speaker, is_aside: bool, typed: &[u8]) -> Option<Self> {
        let mut text = Text::new();
        for c in text::clean(typed, b"") {
            // Some viewers of a log break a line at these.
            text.push(if matches!(c, '\u{2028}' | '\u{2029}') { ' ' } else { c }).ok()?;
        }
        if text.chars().all(text::looks_blank) {
            None
        } else {
            Some(Self { speaker, is_aside, text })
        }
    }

    /// The words.
    pub fn text(&self) -> &str {
        &self.text
    }

    pub(crate) fn parse(mut fields: Reader<'_>) -> Option<Self> {
        let [kind, is_aside] = fields.array()?;
        let speaker = match kind {
            0 => Speaker::Host,
            1 => Speaker::Player(Name::recorded(fields.counted()?)?),
            _ => Speaker::Spectator(fields.u16()?),
        };
        Self::new(speaker, is_aside != 0, fields.counted()?)
    }

    pub(crate) fn emit(&self, out: &mut Writer<'_>) {
        let is_aside = self.is_aside.into();
        match &self.speaker {
            Speaker::Host => out.bytes(&[0, is_aside]),
            Speaker::Player(name) => {
                out.bytes(&[1, is_aside]);
                out.counted(name.as_str().as_bytes());
            }
            Speaker::Spectator(number) => {
                out.bytes(&[2, is_aside]);
                out.u16(*number);
            }
        }
        out.counted(self.text.as_bytes());
    }
}
