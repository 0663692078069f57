//! What is inside the frames.

use crate::game::Game;
use nuggets_core::quest::Book;
use nuggets_core::{Input, Letter, Move, Name, Rules};

const SETUP: u8 = 1;
const START: u8 = 2;
const FINISH: u8 = 3;
const PAUSE: u8 = 4;
const JOIN: u8 = 5;
const HOLD: u8 = 6;
const END: u8 = 7;
/// Plus the index of the letter.
const MOVE: u8 = 0x40;
const LEAVE: u8 = 0x60;

/// An [`Input`] that owns its name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Stored {
    /// Boxed, as joins are few.
    Join(Box<Name>),
    /// Any input without a name.
    Other(Input<'static>),
}

impl Stored {
    /// For the core.
    pub fn input(&self) -> Input<'_> {
        match self {
            Self::Join(name) => Input::Join(name),
            Self::Other(input) => *input,
        }
    }
}

pub(super) enum Record<'a> {
    /// The next piece of the set-up.
    Setup(&'a [u8]),
    /// The set-up is complete, and deals a game with this fingerprint.
    Start(u32),
    /// Everyone has been sent the summary of a game with this fingerprint.
    Finish(u32),
    /// Milliseconds that didn't fit the next input's delay.
    Pause(u32),
    Input {
        delay: u16,
        fingerprint: u16,
        input: Stored,
    },
}

fn take<const N: usize>(bytes: &mut &[u8]) -> Option<[u8; N]> {
    bytes.split_off(..N)?.try_into().ok()
}

impl<'a> Record<'a> {
    pub(super) fn parse(mut bytes: &'a [u8]) -> Option<Self> {
        let [kind] = take(&mut bytes)?;
        let word = || bytes.try_into().ok().map(u32::from_le_bytes);
        match kind {
            SETUP => return Some(Self::Setup(bytes)),
            START => return word().map(Self::Start),
            FINISH => return word().map(Self::Finish),
            PAUSE => return word().map(Self::Pause),
            _ => {}
        }
        let delay = u16::from_le_bytes(take(&mut bytes)?);
        let fingerprint = u16::from_le_bytes(take(&mut bytes)?);
        let letter = || Letter::from_index((kind % 0x20).into());
        let input = match (kind, bytes) {
            (JOIN, name) => Stored::Join(Box::new(nuggets_core::__private::recorded_name(name)?)),
            (HOLD, [is_held @ 0..=1]) => Stored::Other(Input::Hold(*is_held == 1)),
            (END, []) => Stored::Other(Input::End),
            (MOVE..LEAVE, [key]) => {
                Stored::Other(Input::Move(letter()?, Move::from_key((*key).into())?))
            }
            (LEAVE..0x80, []) => Stored::Other(Input::Leave(letter()?)),
            _ => return None,
        };
        Some(Self::Input { delay, fingerprint, input })
    }

    pub(super) fn emit(&self, out: &mut Vec<u8>) {
        let mut put = |kind: u8, fields: &[&[u8]]| {
            out.push(kind);
            fields.iter().for_each(|field| out.extend(*field));
        };
        match self {
            Self::Setup(piece) => put(SETUP, &[piece]),
            Self::Start(fingerprint) => put(START, &[&fingerprint.to_le_bytes()]),
            Self::Finish(fingerprint) => put(FINISH, &[&fingerprint.to_le_bytes()]),
            Self::Pause(millis) => put(PAUSE, &[&millis.to_le_bytes()]),
            Self::Input { delay, fingerprint, input } => {
                let (kind, rest): (u8, &[u8]) = match input.input() {
                    Input::Join(name) => (JOIN, name.as_str().as_bytes()),
                    Input::Hold(is_held) => (HOLD, &[is_held.into()]),
                    Input::End => (END, &[]),
                    Input::Move(letter, key) => (MOVE + letter.index() as u8, &[key.key() as u8]),
                    Input::Leave(letter) => (LEAVE + letter.index() as u8, &[]),
                    unknown => unreachable!("the format has no record for {unknown:?}"),
                };
                put(kind, &[&delay.to_le_bytes(), &fingerprint.to_le_bytes(), rest]);
            }
        }
    }
}

impl From<Input<'_>> for Stored {
    fn from(input: Input<'_>) -> Self {
        Self::Other(match input {
            Input::Join(name) => return Self::Join(Box::new(name.clone())),
            Input::Move(letter, key) => Input::Move(letter, key),
            Input::Leave(letter) => Input::Leave(letter),
            Input::Hold(is_held) => Input::Hold(is_held),
            Input::End => Input::End,
            unknown => unreachable!("the format has no record for {unknown:?}"),
        })
    }
}

pub(super) fn emit_setup(game: &Game) -> Vec<u8> {
    let rules = game.rules;
    let flags =
        u8::from(rules.steal) | u8::from(rules.drop_on_quit) << 1 | u8::from(rules.keep_open) << 2;
    [
        &game.seed.to_le_bytes()[..],
        &rules.gold.to_le_bytes(),
        &rules.sight_radius.unwrap_or(0).to_le_bytes(),
        &[rules.min_piles.unwrap_or(0), rules.max_piles.unwrap_or(0), rules.wait_for, flags],
        &(game.map.len() as u16).to_le_bytes(),
        &game.map,
        game.book.map_or(&[], |book| book.as_bytes()),
    ]
    .concat()
}

pub(super) fn parse_setup(mut bytes: &[u8]) -> Option<Game> {
    let (seed, mut rules) = (u64::from_le_bytes(take(&mut bytes)?), Rules::default());
    rules.gold = u16::from_le_bytes(take(&mut bytes)?);
    rules.sight_radius = Some(u16::from_le_bytes(take(&mut bytes)?)).filter(|radius| *radius > 0);
    let [min_piles, max_piles, wait_for, flags @ 0..8] = take(&mut bytes)? else { return None };
    [rules.min_piles, rules.max_piles] = [min_piles, max_piles].map(|n| Some(n).filter(|n| *n > 0));
    [rules.steal, rules.drop_on_quit, rules.keep_open] = [1, 2, 4].map(|bit| flags & bit != 0);
    rules.wait_for = wait_for;
    let map_len = u16::from_le_bytes(take(&mut bytes)?);
    let map = bytes.split_off(..usize::from(map_len))?.into();
    let book = match bytes {
        [] => None,
        _ => Book::from_bytes(Book::from_bytes(bytes).ok()?.as_bytes().to_vec().leak()).ok(),
    };
    Some(Game { map, seed, rules, book })
}
