//! Turns a terminal's bytes into keys, and noise into nothing.

use nuggets_core::bot::Errand;
use nuggets_core::map::Direction;
use nuggets_core::{Millis, Move};

const ESC: u8 = 0x1b;
const CTRL_C: u8 = 3;
const CTRL_L: u8 = 12;
/// A sequence that is silent for this long has ended.
const SEQUENCE_MS: Millis = 150;
/// Longer than any key's parameters.
const LONGEST_PARAMETERS: u8 = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Key {
    Move(Move),
    /// The next step is a sprint. Many serial terminals send no Shift with an arrow.
    SprintNext,
    Walk(Errand),
    Help,
    QuestLog,
    Skill,
    /// Between the race and the heist.
    Mode,
    Redraw,
    Enter,
    Escape,
    Quit,
    Unknown,
    /// Nothing that a keyboard sends.
    Noise,
}

#[derive(Clone, Copy)]
enum State {
    Plain,
    Escaped,
    /// After `ESC [` or `ESC O`: the key's number, its modifiers, and how many bytes they took.
    Sequence {
        number: u8,
        modifiers: Option<u8>,
        len: u8,
    },
}

pub(super) struct Keyboard {
    state: State,
    heard_at: Millis,
}

impl Keyboard {
    pub(super) const fn new() -> Self {
        Self { state: State::Plain, heard_at: 0 }
    }

    pub(super) fn feed(&mut self, now: Millis, byte: u8) -> Option<Key> {
        self.heard_at = now;
        let append = |number: u8| number.saturating_mul(10).saturating_add(byte - b'0');
        self.state = match (core::mem::replace(&mut self.state, State::Plain), byte) {
            (_, ESC) => State::Escaped,
            (State::Escaped, b'[' | b'O') => State::Sequence { number: 0, modifiers: None, len: 0 },
            (State::Sequence { len: LONGEST_PARAMETERS, .. }, _) => return Some(Key::Noise),
            (State::Sequence { number, modifiers, len }, b' '..=b'?') => {
                let (number, modifiers) = match (byte, modifiers) {
                    (b'0'..=b'9', None) => (append(number), None),
                    (b'0'..=b'9', Some(modifiers)) => (number, Some(append(modifiers))),
                    _ => (number, Some(0)),
                };
                State::Sequence { number, modifiers, len: len + 1 }
            }
            (State::Sequence { number, modifiers, .. }, b'@'..=b'~') => {
                return Some(sequence(number, modifiers == Some(2), byte));
            }
            // A byte of noise that looked like Esc must not swallow the next key.
            _ => return Some(plain(byte)),
        };
        None
    }

    /// When an unfinished sequence is given up.
    pub(super) fn poll_at(&self) -> Option<Millis> {
        (!matches!(self.state, State::Plain)).then_some(self.heard_at + SEQUENCE_MS)
    }

    /// Call this only when no byte is waiting.
    pub(super) fn poll(&mut self, now: Millis) -> Option<Key> {
        self.poll_at().filter(|due| *due <= now)?;
        let was_lone = matches!(core::mem::replace(&mut self.state, State::Plain), State::Escaped);
        was_lone.then_some(Key::Escape)
    }
}

fn plain(byte: u8) -> Key {
    match byte {
        b'5' => Key::SprintNext,
        b'1'..=b'9' => plain(b"bjnh5lyku"[usize::from(byte - b'1')]),
        b'g' | b'G' => Key::Walk(Errand::Gold),
        b'o' | b'O' => Key::Walk(Errand::Explore),
        b'c' => Key::Walk(Errand::Camp),
        b'r' => Key::Walk(Errand::Rumour),
        b't' => Key::Walk(Errand::Chase),
        b'm' => Key::Mode,
        b'?' => Key::Help,
        b'\t' => Key::QuestLog,
        b's' => Key::Skill,
        b'\r' | b'\n' => Key::Enter,
        b'Q' | CTRL_C => Key::Quit,
        CTRL_L => Key::Redraw,
        b' '..=b'~' => Move::from_key(byte.into()).map_or(Key::Unknown, Key::Move),
        _ => Key::Noise,
    }
}

fn sequence(number: u8, has_shift: bool, last: u8) -> Key {
    let direction = match (last, number) {
        (b'A' | b'a', _) => Direction::Up,
        (b'B' | b'b', _) => Direction::Down,
        (b'C' | b'c', _) => Direction::Right,
        (b'D' | b'd', _) => Direction::Left,
        (b'H', _) | (b'~', 1 | 7) => Direction::UpLeft,
        (b'F', _) | (b'~', 4 | 8) => Direction::DownLeft,
        (b'~', 5) => Direction::UpRight,
        (b'~', 6) => Direction::DownRight,
        (b'E' | b'G', _) => return Key::SprintNext,
        _ => return Key::Unknown,
    };
    // rxvt has small letters for Shift and an arrow.
    let is_sprint = has_shift || last.is_ascii_lowercase();
    Key::Move(if is_sprint { Move::Sprint(direction) } else { Move::Step(direction) })
}

#[cfg(test)]
mod tests {
    extern crate std;
    use super::*;
    use std::string::String;

    fn moves(bytes: &[u8]) -> String {
        let mut keyboard = Keyboard::new();
        let keys = bytes.iter().filter_map(|byte| keyboard.feed(0, *byte));
        keys.filter_map(|key| if let Key::Move(key) = key { Some(key.key()) } else { None })
            .collect()
    }

    #[test]
    fn arrows_and_the_number_pad_move_in_each_dialect() {
        assert_eq!(moves(b"\x1b[A\x1b[B\x1b[C\x1b[D\x1bOA\x1bOD"), "kjlhkh");
        assert_eq!(moves(b"\x1b[1;2A\x1b[c\x1b[6;2~\x1b[1;5D"), "KLNh");
        assert_eq!(moves(b"\x1b[H\x1b[5~\x1b[4~\x1b[6~"), "yubn");
        assert_eq!(moves(b"123456789"), "bjnhlyku");
    }

    #[test]
    fn other_sequences_and_noise_move_nobody_and_swallow_no_key() {
        assert_eq!(moves(b"\x1b[15~\x1b[24;80R\x1b[?25h"), "");
        assert_eq!(moves(b"\xffl\x00l\x1bl\x1b[\xe3l\x1b[1\x1b[C"), "lllll");
    }

    #[test]
    fn a_sequence_that_was_cut_short_is_given_up() {
        let mut keyboard = Keyboard::new();
        for (bytes, meaning) in [(&b"\x1b"[..], Some(Key::Escape)), (b"\x1b[1", None)] {
            bytes.iter().for_each(|byte| assert_eq!(keyboard.feed(10, *byte), None));
            assert_eq!((keyboard.poll(159), keyboard.poll_at()), (None, Some(160)));
            assert_eq!((keyboard.poll(160), keyboard.poll_at()), (meaning, None));
            assert_eq!(keyboard.feed(200, b'?'), Some(Key::Help));
        }
    }
}
