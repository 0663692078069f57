//! Finds where each key's bytes end, however they are split, and has `terminput` read them.
//!
//! The parsers of crossterm and its forks either give up in the middle of an unknown sequence and
//! read the rest as keys, or wait for an end that never comes. So they get only whole sequences.
//! `vte` frames what programs print, not what keyboards send: it splits SS3 keys, X10 clicks and
//! the Linux console's F keys, and lets rxvt's Shift-Home swallow the next key.

use crossterm::event::{Event, KeyCode};
use terminput_crossterm::{to_crossterm, to_crossterm_key};

const ESC: u8 = 0x1b;
const BELL: u8 = 0x07;
const PASTE: (&[u8], &[u8]) = (b"\x1b[200~", b"\x1b[201~");
/// Of a longer sequence only the two ends are kept, as it is no key.
const LONGEST: usize = 64;
/// Likewise. Half of it is still more than a line of chat.
const LONGEST_PASTE: usize = 1024;

/// How long nothing has been read.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
pub(super) enum Silence {
    #[default]
    None,
    /// What comes next may be the rest of a sequence on a slow link, or another key.
    Short,
    /// What comes next is another key, unless it plainly isn't.
    Long,
}

#[derive(Default)]
pub(super) struct Decoder {
    sequence: Vec<u8>,
    silence: Silence,
    /// Whether the sequence's first byte has already been reported as the Esc key.
    has_sent_escape: bool,
    events: Vec<Event>,
}

impl Decoder {
    /// Takes the bytes of one read.
    pub(super) fn read(&mut self, bytes: &[u8]) -> Vec<Event> {
        for (index, &byte) in bytes.iter().enumerate() {
            if !self.goes_on_with(byte, &bytes[index + 1..]) {
                self.abandon(byte);
            }
            self.silence = Silence::None;
            self.push(byte);
        }
        std::mem::take(&mut self.events)
    }

    /// Reports a lone Esc, but remembers it, as the rest of a sequence may still follow.
    pub(super) fn wait(&mut self, silence: Silence) -> Vec<Event> {
        self.silence = silence;
        match self.sequence[..] {
            [ESC] => self.send_escape(),
            [ESC, b'O'] if self.has_sent_escape && silence == Silence::Long => self.abandon(0),
            _ => {}
        }
        std::mem::take(&mut self.events)
    }

    fn send_escape(&mut self) {
        if !std::mem::replace(&mut self.has_sent_escape, true) {
            self.events.push(Event::Key(KeyCode::Esc.into()));
        }
    }

    /// Whether `byte` belongs to the sequence. `rest` was read along with it.
    fn goes_on_with(&self, byte: u8, rest: &[u8]) -> bool {
        let is_stale = self.silence == Silence::Long;
        // Alt with a key, or Esc and then a key, looks like the first two bytes of a sequence.
        let may_be_typed =
            self.sequence.len() == 2 && (self.silence > Silence::None || self.has_sent_escape);
        let is_printable = (b' '..=b'~').contains(&byte);
        match self.sequence[..] {
            [] => true,
            _ if self.sequence.starts_with(PASTE.0) => !is_stale || rest.len() + 1 >= PASTE.1.len(),
            [ESC] if self.has_sent_escape => {
                byte == b'[' || opens_string(byte) || byte == b'O' && !(is_stale && rest.is_empty())
            }
            [ESC] => !byte.is_ascii_control(),
            [ESC, b'[', b'M', ..] => !is_stale && (byte >= b' ' || byte == 0),
            [ESC, b'[' | b'O', ..] if is_stale && rest.is_empty() => b"ABCDFH~".contains(&byte),
            [ESC, kind @ (b'[' | b'O'), ..] if may_be_typed || is_stale => {
                matches!(byte, b'0'..=b'I' | b'M' | b'O'..=b'S' | b'Z' | b'[' | b'a'..=b'd')
                    || kind == b'O' && (b'p'..=b'y').contains(&byte)
            }
            [ESC, b'[' | b'O', ..] => is_printable,
            [ESC, b' '..=b'/', ..] => is_printable && self.silence == Silence::None,
            [ESC, _, .., ESC] => byte == b'\\',
            [ESC, kind, ..] if opens_string(kind) && (may_be_typed || is_stale) => {
                !is_stale && (b'!'..=b'?').contains(&byte)
                    || rest.contains(&BELL)
                    || rest.ends_with(b"\x1b\\")
            }
            [ESC, kind, ..] if opens_string(kind) => byte >= b' ' || byte == ESC || byte == BELL,
            _ => (0x80..0xc0).contains(&byte),
        }
    }

    /// Gives up the sequence, as `next` doesn't belong to it.
    fn abandon(&mut self, next: u8) {
        match self.sequence[..] {
            [ESC] => self.send_escape(),
            [ESC, b'O'] if self.has_sent_escape => self.events.extend(parse(b"O")),
            _ => {}
        }
        // An Esc that cuts a string short begins the next sequence.
        let is_cut = matches!(self.sequence[..], [_, .., ESC])
            && (next == b'[' || next >= b' ' && self.silence == Silence::None);
        self.sequence = Vec::from_iter(is_cut.then_some(ESC));
        self.has_sent_escape = false;
    }

    fn push(&mut self, byte: u8) {
        match (&self.sequence[..], byte) {
            // An 8-bit control, as a VT220 can send, is short for Esc and a letter.
            ([] | [0xc2], 0x8f | 0x90 | 0x98 | 0x9b | 0x9d..=0x9f) => {
                self.sequence = vec![ESC, byte - 0x40]
            }
            _ => self.sequence.push(byte),
        }
        let longest = if self.sequence.starts_with(PASTE.0) { LONGEST_PASTE } else { LONGEST };
        if self.sequence.len() > longest {
            self.sequence.remove(longest / 2);
        }
        if is_whole(&self.sequence) {
            self.events.extend(parse(&self.sequence));
            (self.sequence, self.has_sent_escape) = Default::default();
        }
    }
}

/// OSC, DCS, APC, PM and SOS, in which terminals answer questions.
fn opens_string(byte: u8) -> bool {
    b"]P_^X".contains(&byte)
}

fn is_whole(sequence: &[u8]) -> bool {
    match *sequence {
        _ if sequence.starts_with(PASTE.0) => sequence.ends_with(PASTE.1),
        [ESC] | [ESC, b'[' | b'O' | b' '..=b'/'] | [ESC, b'[', b'['] => false,
        [ESC, b'[', b'M', ref mouse @ ..] => mouse.len() == 3,
        [ESC, b'[', ref rxvt @ .., b'$'] => rxvt.iter().all(u8::is_ascii_digit),
        [ESC, b'[' | b'O', .., last] => last >= b'@',
        [ESC, b' '..=b'/', .., last] => last >= b'0',
        [ESC, kind, ..] if opens_string(kind) => {
            matches!(sequence, [.., BELL] | [.., ESC, b'\\'] | [.., ..0x80 | 0xc2, 0x9c])
        }
        _ => str::from_utf8(sequence).err().is_none_or(|error| error.error_len().is_some()),
    }
}

fn parse(sequence: &[u8]) -> Option<Event> {
    let event = match *sequence {
        _ if let Some(pasted) = sequence.strip_prefix(PASTE.0) => {
            return Some(Event::Paste(
                String::from_utf8_lossy(pasted.strip_suffix(PASTE.1)?).into(),
            ));
        }
        [ESC, b'[', b'M' | b'[', ..] => terminput::Event::parse_from(sequence),
        [ESC, kind @ (b'[' | b'O'), ref numbers @ .., last] => {
            let standard = standard(kind == b'O', str::from_utf8(numbers).ok()?, last.into())?;
            terminput::Event::parse_from(format!("\x1b[{standard}").as_bytes())
        }
        [ESC, kind, _, ..] if kind.is_ascii() => return None,
        _ => terminput::Event::parse_from(sequence),
    };
    match event.ok()?? {
        terminput::Event::Key(key) => Some(Event::Key(to_crossterm_key(key.normalize_case()))),
        other => to_crossterm(other).ok(),
    }
}

/// A key or a click in any dialect, as xterm or kitty sends it after `Esc [`.
fn standard(is_ss3: bool, numbers: &str, last: char) -> Option<String> {
    let modifiers = match numbers {
        "" | "1" => Some("1"),
        "2" | "5" => Some(numbers),
        _ => numbers.strip_prefix("1;"),
    };
    Some(match (is_ss3, last) {
        (_, 'A'..='D' | 'F' | 'H' | 'P' | 'Q' | 'S') => format!("1;{}{last}", modifiers?),
        // The pad's 5, which the Linux console ends with G.
        (_, 'E' | 'G') => format!("57427;{}u", modifiers?),
        // The pad in application mode: its digits and Enter.
        (true, 'p'..='y' | 'M') => format!("{}u", last as u8 - 0x40),
        // rxvt has Ctrl or Shift with an arrow, and with Home and its neighbours.
        (_, 'a'..='d') if numbers.is_empty() => {
            format!("1;{}{}", if is_ss3 { 5 } else { 2 }, last.to_ascii_uppercase())
        }
        (false, '$') => format!("{numbers};2~"),
        (false, '^') => format!("{numbers};5~"),
        (false, '@') => format!("{numbers};6~"),
        // terminput would overflow on a click in row or column 0.
        (false, 'M' | 'm') if numbers.contains(";0") => return None,
        (false, 'M' | 'm' | 'u' | '~') if !numbers.is_empty() => format!("{numbers}{last}"),
        _ => return None,
    })
}
