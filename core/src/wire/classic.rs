//! The classic text protocol. Requests are read strictly, and replies as loosely as the servers
//! out there require.

use crate::bytes::Writer;
use crate::game::Letter;
use crate::map::Size;

pub(crate) const NO_NAME: &str = "Sorry - you must provide player's name.";
pub(crate) const FULL: &str = "Game is full: no more players can join.";
pub(crate) const REPLACED: &str = "You have been replaced by a new spectator.";
pub(crate) const THANKS_FOR_PLAYING: &str = "Thanks for playing!";
pub(crate) const THANKS_FOR_WATCHING: &str = "Thanks for watching!";
pub(crate) const NO_SPECTATORS: &str = "This server takes no spectators.";
pub(crate) const REMOVED: &str = "The host has removed you from the game.";
#[cfg(feature = "lobby")]
pub(crate) const BANNED: &str = "The host has banned you from this server.";
pub(crate) const TIMED_OUT: &str = "You have been silent for too long.";
pub(crate) const NO_LONGER_ADMITTED: &str = "The server's options now keep you out.";
pub(crate) const NOT_STARTED: &str = "the game has not started";
pub(crate) const NEXT_ROUND: &str = "No letter is left; try the next round, soon.";
pub(crate) const ALREADY_OVER: &str = "The game is already over.";

/// From a client.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Request<'a> {
    Play(&'a [u8]),
    Spectate,
    /// Everything after `KEY `, which should be one byte.
    Key(&'a [u8]),
}

/// Splits a datagram into its message, less one line end, and whatever follows a NUL.
pub(crate) fn split(datagram: &[u8]) -> (&[u8], &[u8]) {
    let (line, extension) = cut(datagram, 0);
    let message = match line {
        [line @ .., b'\r', b'\n'] | [line @ .., b'\n' | b'\r'] | line => line,
    };
    (message, extension.unwrap_or_default())
}

/// What comes before the first `separator`, and if there is one, what comes after.
fn cut(bytes: &[u8], separator: u8) -> (&[u8], Option<&[u8]>) {
    let at = bytes.iter().position(|byte| *byte == separator).unwrap_or(bytes.len());
    (bytes.get(..at).unwrap_or_default(), bytes.get(at + 1..))
}

impl<'a> Request<'a> {
    pub(crate) fn parse(message: &'a [u8]) -> Option<Self> {
        match cut(message, b' ') {
            (b"PLAY", name) => Some(Self::Play(name.unwrap_or_default())),
            (b"SPECTATE", None) => Some(Self::Spectate),
            (b"KEY", key) => Some(Self::Key(key.unwrap_or_default())),
            _ => None,
        }
    }

    pub(crate) fn emit(self, out: &mut Writer<'_>) {
        let (word, argument) = match self {
            Self::Play(name) => ("PLAY ", name),
            Self::Spectate => ("SPECTATE", &[][..]),
            Self::Key(key) => ("KEY ", key),
        };
        out.text(word);
        out.bytes(argument);
    }
}

/// From a server.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reply<'a> {
    Ok(Option<Letter>),
    Grid(Size),
    Gold {
        collected: u32,
        purse: u32,
        unclaimed: u32,
    },
    Display(&'a [u8]),
    Error(&'a [u8]),
    Quit(&'a [u8]),
    /// From the servers of 2019, which refuse a join and a key with the same word.
    No(&'a [u8]),
}

/// Why a datagram is no [`Reply`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Misread {
    Unknown,
    /// Its first word is known, and the rest is wrong.
    Malformed,
}

impl<'a> Reply<'a> {
    pub(crate) fn parse(message: &'a [u8]) -> Result<Self, Misread> {
        let message = message.trim_ascii_start();
        let word_end = message.iter().position(u8::is_ascii_whitespace).unwrap_or(message.len());
        let (word, rest) = message.split_at_checked(word_end).unwrap_or_default();
        let mut numbers = rest.split(u8::is_ascii_whitespace).filter(|n| !n.is_empty()).map(number);
        let mut number = || numbers.next().flatten().ok_or(Misread::Malformed);
        let length = |number: u32| number.try_into().or(Err(Misread::Malformed));
        Ok(match word {
            b"OK" => Self::Ok(match rest.trim_ascii() {
                [letter] => Letter::from_char((*letter).into()),
                _ => None,
            }),
            b"GRID" => Self::Grid(Size { rows: length(number()?)?, columns: length(number()?)? }),
            b"GOLD" => Self::Gold { collected: number()?, purse: number()?, unclaimed: number()? },
            b"DISPLAY" => Self::Display(
                rest.splitn(2, |byte| *byte == b'\n').nth(1).ok_or(Misread::Malformed)?,
            ),
            b"ERROR" => Self::Error(rest.trim_ascii()),
            b"QUIT" => Self::Quit(rest.trim_ascii()),
            b"NO" => Self::No(rest.trim_ascii()),
            // From 2019 too. The word stays, as the summary's heading.
            b"GAMEOVER" => Self::Quit(message.trim_ascii()),
            _ => return Err(Misread::Unknown),
        })
    }

    /// The text of a `Display` or a `Quit` may be left empty, and written after it.
    pub(crate) fn emit(self, out: &mut Writer<'_>) {
        let (word, text, numbers): (_, &[u8], &[u32]) = match self {
            Self::Ok(letter) => ("OK ", &[letter.map_or(b'?', |l| l.to_char() as u8)], &[]),
            Self::Grid(size) => ("GRID", &[], &[size.rows.into(), size.columns.into()]),
            Self::Gold { collected, purse, unclaimed } => {
                ("GOLD", &[], &[collected, purse, unclaimed])
            }
            Self::Display(rows) => ("DISPLAY\n", rows, &[]),
            Self::Error(reason) | Self::No(reason) => ("ERROR ", reason, &[]),
            Self::Quit([]) => ("QUIT", &[], &[]),
            Self::Quit(explanation) => ("QUIT ", explanation, &[]),
        };
        out.text(word);
        out.bytes(text);
        for number in numbers {
            out.spaced_decimal(*number, 0);
        }
    }
}

/// A negative number counts as 0, and a huge one saturates.
fn number(text: &[u8]) -> Option<u32> {
    let (digits, sign) = text.strip_prefix(b"-").map_or((text, 1), |digits| (digits, 0));
    let value = digits.iter().try_fold(0u32, |value, digit| {
        Some(value.saturating_mul(10).saturating_add(char::from(*digit).to_digit(10)?))
    });
    Some(value? * sign)
}
