//! The JSON on a WebSocket. `page/link.js` has the same types.

use super::limits;
use super::runs::Run;
use crate::app::Outline;
use crate::keys::Gesture;
use crossterm::event::{KeyCode, KeyEvent, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};
use ratatui::layout::Rect;
use serde::{Deserialize, Serialize};

/// A browser's first message.
#[derive(Deserialize)]
pub(super) struct Hello {
    /// The same in all its tabs, and for good.
    pub(super) secret: [u8; 16],
    /// The same through a reload.
    pub(super) tab: [u8; 16],
    /// `None` to watch.
    pub(super) name: Option<String>,
    pub(super) password: String,
    pub(super) window: Window,
    pub(super) touch: bool,
    pub(super) knows_heist: bool,
}

#[derive(Clone, Copy, Deserialize)]
pub(super) struct Window {
    columns: u16,
    rows: u16,
}

impl Window {
    /// The error is for the person.
    pub(super) fn area(self) -> Result<Rect, String> {
        use limits::{COLUMNS, ROWS};
        if (1..=COLUMNS).contains(&self.columns) && (1..=ROWS).contains(&self.rows) {
            return Ok(Rect::new(0, 0, self.columns, self.rows));
        }
        Err(format!("A window has from 1 to {COLUMNS} columns, and from 1 to {ROWS} rows."))
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum FromBrowser {
    /// As `KeyboardEvent.key` names it.
    Key {
        name: String,
        shift: bool,
    },
    Tap {
        column: u16,
        row: u16,
    },
    Wheel {
        down: bool,
    },
    Paste(String),
    Say(String),
    Window(Window),
    Leave,
}

impl FromBrowser {
    /// What a terminal would have made of it.
    pub(super) fn gesture(self) -> Option<Gesture> {
        let mouse = |kind, column, row| {
            Gesture::Mouse(MouseEvent { kind, column, row, modifiers: KeyModifiers::NONE })
        };
        Some(match self {
            Self::Key { name, shift } => {
                let modifiers = if shift { KeyModifiers::SHIFT } else { KeyModifiers::NONE };
                Gesture::Key(KeyEvent::new(key_code(&name)?, modifiers))
            }
            Self::Tap { column, row } => {
                mouse(MouseEventKind::Down(MouseButton::Left), column, row)
            }
            Self::Wheel { down: true } => mouse(MouseEventKind::ScrollDown, 0, 0),
            Self::Wheel { down: false } => mouse(MouseEventKind::ScrollUp, 0, 0),
            Self::Paste(text) => Gesture::Paste(text),
            Self::Leave => Gesture::End,
            Self::Say(_) | Self::Window(_) => return None,
        })
    }
}

fn key_code(name: &str) -> Option<KeyCode> {
    Some(match name {
        "ArrowLeft" => KeyCode::Left,
        "ArrowRight" => KeyCode::Right,
        "ArrowUp" => KeyCode::Up,
        "ArrowDown" => KeyCode::Down,
        "Home" => KeyCode::Home,
        "End" => KeyCode::End,
        "PageUp" => KeyCode::PageUp,
        "PageDown" => KeyCode::PageDown,
        "Clear" => KeyCode::KeypadBegin,
        "Enter" => KeyCode::Enter,
        "Escape" => KeyCode::Esc,
        "Tab" => KeyCode::Tab,
        "Backspace" => KeyCode::Backspace,
        "F1" => KeyCode::F(1),
        _ => KeyCode::Char(name.parse().ok()?),
    })
}

/// With nothing in it, it only shows that the gateway is there.
#[derive(Default, Serialize)]
pub(super) struct ToBrowser {
    /// The columns and rows of a screen that starts blank.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) clear: Option<[u16; 2]>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) runs: Vec<Run>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) outline: Option<Outline>,
    /// New lines of chat.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) chat: Vec<String>,
    /// The last word, after which the page doesn't come back by itself.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) farewell: Option<String>,
}

impl ToBrowser {
    pub(super) fn is_empty(&self) -> bool {
        self.clear.is_none()
            && self.runs.is_empty()
            && self.outline.is_none()
            && self.chat.is_empty()
    }
}
