//! What is inside the frames.

use super::error::{Fault, Label};
use crate::bytes::{Reader, Writer};
use crate::capacity::Capacity;
use crate::features::heist;
use crate::game::{Letter, Move, Name};
use crate::map::Pos;
use crate::round::{Identity, Input, Round, Setup};

const SETUP: u8 = 1;
const START: u8 = 2;
const FINISH: u8 = 3;
const PAUSE: u8 = 4;
const JOIN: u8 = 5;
const HOLD: u8 = 6;
const END: u8 = 7;
const EXTENSION: u8 = 8;
/// Plus the index of the letter.
const MOVE: u8 = 0x40;
const LEAVE: u8 = 0x60;

const TAKE_OVER: &[u8] = b"TakeOver";
const GRANT: &[u8] = b"Grant";
const RETURN: &[u8] = b"Return";
const TIME: &[u8] = b"Time";
const BOT: &[u8] = b"Bot";
const IDENTITY: &[u8] = b"Identity";
const KICK: &[u8] = b"Kick";
const MAP_NAME: &[u8] = b"map";
const CLOCK: &[u8] = b"Clock";
const HEIST: &[u8] = b"Heist";

/// A named value, from version 2, that an older reader can tell the length of. If its name
/// begins with a capital it changes the game, and a reader that doesn't know it must refuse.
#[derive(Clone, Copy)]
struct Extension<'a> {
    name: &'a [u8],
    value: &'a [u8],
}

impl<'a> Extension<'a> {
    fn parse(fields: &mut Reader<'a>) -> Option<Self> {
        let (name, value) = (fields.counted()?, fields.counted()?);
        let is_sound = (1..=size_of::<Label>()).contains(&name.len())
            && name.iter().all(u8::is_ascii_alphanumeric);
        is_sound.then_some(Self { name, value })
    }

    fn skip_or_refuse(self) -> Result<(), Fault> {
        let mut label = Label::default();
        Writer::new(&mut label).bytes(self.name);
        if matches!(label, [b'A'..=b'Z', ..]) {
            Err(Fault::UnknownExtension(label))
        } else {
            Ok(())
        }
    }
}

/// An [`Input`] that owns what it refers to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Stored {
    Join(Name),
    TakeOver(Letter, Name),
    Identify(Letter, Identity),
    Other(Input<'static>),
}

impl Stored {
    pub(super) fn input(&self) -> Input<'_> {
        match self {
            Self::Join(name) => Input::Join(name),
            Self::TakeOver(letter, name) => Input::TakeOver(*letter, name),
            Self::Identify(letter, identity) => Input::Identify(*letter, identity),
            Self::Other(input) => *input,
        }
    }
}

/// `I` is a [`Stored`] input when read, and a borrowed one when written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Record<'a, I> {
    /// The next piece of the set-up.
    Setup(&'a [u8]),
    /// The set-up is complete, and deals a game with this fingerprint.
    Start(u32),
    /// Everyone has been sent the summary of a game with this fingerprint.
    Finish(u32),
    /// Milliseconds that didn't fit the next input's delay.
    Pause(u32),
    Played {
        delay: u16,
        fingerprint: u16,
        input: I,
    },
}

impl<'a> Record<'a, Stored> {
    /// An extension that can be skipped reads as the pause that it took.
    pub(super) fn parse(bytes: &'a [u8]) -> Result<Self, Fault> {
        let mut fields = Reader(bytes);
        if fields.u8() != Some(EXTENSION) {
            return Self::parse_plain(bytes).ok_or(Fault::Misplaced);
        }
        let (Some(delay), Some(fingerprint), Some(extension)) =
            (fields.u16(), fields.u16(), Extension::parse(&mut fields))
        else {
            return Err(Fault::Misplaced);
        };
        let letter = |index: u8| Letter::from_index(index.into()).ok_or(Fault::Misplaced);
        let input = match (extension.name, extension.value) {
            (TAKE_OVER, &[who, ref name @ ..]) => {
                Stored::TakeOver(letter(who)?, Name::recorded(name).ok_or(Fault::Misplaced)?)
            }
            (GRANT, &[who, a, b, c, d]) => {
                Stored::Other(Input::Grant(letter(who)?, u32::from_le_bytes([a, b, c, d])))
            }
            (RETURN, &[who]) => Stored::Other(Input::Return(letter(who)?)),
            (BOT, &[who]) => Stored::Other(Input::MarkBot(letter(who)?)),
            (KICK, &[who]) => Stored::Other(Input::Kick(letter(who)?)),
            (IDENTITY, &[who, ref digests @ ..]) => {
                let (&[player, credential], []) = digests.as_chunks() else {
                    return Err(Fault::Misplaced);
                };
                Stored::Identify(letter(who)?, Identity { player, credential })
            }
            (TIME, millis) if heist::IS_ON => {
                let millis = millis.try_into().map_err(|_| Fault::Misplaced)?;
                Stored::Other(Input::Time(u32::from_le_bytes(millis)))
            }
            _ => return extension.skip_or_refuse().map(|()| Self::Pause(delay.into())),
        };
        Ok(Self::Played { delay, fingerprint, input })
    }

    fn parse_plain(bytes: &'a [u8]) -> Option<Self> {
        let mut fields = Reader(bytes);
        let kind = fields.u8()?;
        let word = || fields.0.try_into().ok().map(u32::from_le_bytes);
        match kind {
            SETUP => return Some(Self::Setup(fields.0)),
            START => return word().map(Self::Start),
            FINISH => return word().map(Self::Finish),
            PAUSE => return word().map(Self::Pause),
            _ => {}
        }
        let (delay, fingerprint) = (fields.u16()?, fields.u16()?);
        let letter = || Letter::from_index((kind % 0x20).into());
        let input = match (kind, fields.0) {
            (JOIN, name) => Stored::Join(Name::recorded(name)?),
            (HOLD, [is_held @ 0..=1]) => Stored::Other(Input::Hold(*is_held == 1)),
            (END, []) => Stored::Other(Input::End),
            (MOVE..LEAVE, [key]) => {
                Stored::Other(Input::Move(letter()?, Move::from_key((*key).into())?))
            }
            (LEAVE..0x80, []) => Stored::Other(Input::Leave(letter()?)),
            _ => return None,
        };
        Some(Self::Played { delay, fingerprint, input })
    }
}

impl Record<'_, Input<'_>> {
    pub(super) fn emit(&self, out: &mut Writer<'_>) {
        let (kind, rest): (u8, &[u8]) = match *self {
            Self::Setup(piece) => (SETUP, piece),
            Self::Start(fingerprint) => (START, &fingerprint.to_le_bytes()),
            Self::Finish(fingerprint) => (FINISH, &fingerprint.to_le_bytes()),
            Self::Pause(millis) => (PAUSE, &millis.to_le_bytes()),
            Self::Played { delay, fingerprint, input } => {
                return emit_input(delay, fingerprint, input, out);
            }
        };
        out.u8(kind);
        out.bytes(rest);
    }
}

fn emit_input(delay: u16, fingerprint: u16, input: Input<'_>, out: &mut Writer<'_>) {
    let plain = |out: &mut Writer<'_>, kind: u8, rest: &[u8]| {
        out.u8(kind);
        out.u16(delay);
        out.u16(fingerprint);
        out.bytes(rest);
    };
    let extension = |out: &mut Writer<'_>, name: &[u8], who: Option<Letter>, rest: &[u8]| {
        plain(out, EXTENSION, &[]);
        out.counted(name);
        out.measured(|out| {
            if let Some(letter) = who {
                out.u8(letter.index() as u8);
            }
            out.bytes(rest);
        });
    };
    match input {
        Input::Join(name) => plain(out, JOIN, name.as_str().as_bytes()),
        Input::Hold(is_held) => plain(out, HOLD, &[is_held.into()]),
        Input::End => plain(out, END, &[]),
        Input::Move(who, key) => plain(out, MOVE + who.index() as u8, &[key.key() as u8]),
        Input::Leave(who) => plain(out, LEAVE + who.index() as u8, &[]),
        Input::TakeOver(who, name) => {
            extension(out, TAKE_OVER, Some(who), name.as_str().as_bytes())
        }
        Input::Return(who) => extension(out, RETURN, Some(who), &[]),
        Input::Grant(who, experience) => {
            extension(out, GRANT, Some(who), &experience.to_le_bytes())
        }
        Input::Time(millis) => extension(out, TIME, None, &millis.to_le_bytes()),
        Input::MarkBot(who) => extension(out, BOT, Some(who), &[]),
        Input::Kick(who) => extension(out, KICK, Some(who), &[]),
        Input::Identify(who, &Identity { player, credential }) => {
            extension(out, IDENTITY, Some(who), [player, credential].as_flattened())
        }
    }
}

/// How a recorded game began.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct RecordedSetup<'a> {
    /// The set-up without its book, as a round needs a book that is `'static`.
    pub setup: Setup<'a>,
    /// The compiled quest book; empty if there is none.
    pub book: &'a [u8],
    /// What the host called the map; empty if the recording doesn't say.
    pub map_name: &'a str,
}

impl<'a> RecordedSetup<'a> {
    /// Space that is enough for the set-up of any recording.
    pub const MAX_BYTES: usize = 1 << 18;

    pub(super) fn parse(bytes: &'a [u8], version: u16) -> Result<Self, Fault> {
        let mut fields = Reader(bytes);
        let mut opening = Self::parse_plain(&mut fields, version).ok_or(Fault::MalformedSetup)?;
        while !fields.0.is_empty() {
            let extension = Extension::parse(&mut fields).ok_or(Fault::MalformedSetup)?;
            match (extension.name, extension.value) {
                #[cfg(feature = "heist")]
                (CLOCK, &[low, high]) => {
                    opening.setup.rules.seconds = Some(u16::from_le_bytes([low, high]));
                }
                #[cfg(feature = "heist")]
                (HEIST, []) => opening.setup.rules.heist = true,
                (MAP_NAME, name) => opening.map_name = str::from_utf8(name).unwrap_or_default(),
                _ => extension.skip_or_refuse()?,
            }
        }
        Ok(opening)
    }

    fn parse_plain(fields: &mut Reader<'a>, version: u16) -> Option<Self> {
        let (seed, gold, radius) = (fields.u64()?, fields.u16()?, fields.u16()?);
        let [min_piles, max_piles, wait_for, flags @ 0..8] = fields.array()? else { return None };
        let map_len = fields.u16()?;
        let mut setup = Setup::new(fields.bytes(map_len.into())?, seed);
        let rules = &mut setup.rules;
        rules.gold = gold;
        rules.wait_for = wait_for;
        rules.sight_radius = Some(radius).filter(|radius| *radius > 0);
        [rules.min_piles, rules.max_piles] = [min_piles, max_piles].map(|n| (n > 0).then_some(n));
        [rules.steal, rules.drop_on_quit, rules.keep_open] = [1, 2, 4].map(|bit| flags & bit != 0);
        rules.is_before_version_3 = version < 3;
        let book_len = if version == 1 { fields.0.len() } else { fields.u16()?.into() };
        Some(Self { setup, book: fields.bytes(book_len)?, map_name: "" })
    }

    /// Gives the set-up of a round that has just started, a few bytes at a time.
    pub(super) fn emit<C: Capacity>(
        seed: u64,
        round: &Round<C>,
        map_name: Option<&Name>,
        put: &mut dyn FnMut(&[u8]),
    ) {
        let (rules, map, book) = (round.rules(), round.map(), round.book_bytes());
        let flags = u8::from(rules.steal)
            | u8::from(rules.drop_on_quit) << 1
            | u8::from(rules.keep_open) << 2;
        put(&seed.to_le_bytes());
        put(&rules.gold.to_le_bytes());
        put(&rules.sight_radius.unwrap_or(0).to_le_bytes());
        put(&[rules.min_piles.unwrap_or(0), rules.max_piles.unwrap_or(0), rules.wait_for, flags]);
        put(&(map.size().cells() as u16).to_le_bytes());
        for row in 0..map.size().rows {
            for column in 0..map.size().columns {
                put(&[map.tile(Pos { row, column }).symbol() as u8]);
            }
            put(b"\n");
        }
        put(&(book.len() as u16).to_le_bytes());
        put(book);
        let mut extend = |name: &[u8], value: &[u8]| {
            [&[name.len() as u8], name, &[value.len() as u8], value]
                .into_iter()
                .for_each(&mut *put);
        };
        if let Some(seconds) = rules.time_limit() {
            extend(CLOCK, &seconds.to_le_bytes());
        }
        if rules.is_heist() {
            extend(HEIST, &[]);
        }
        if let Some(name) = map_name {
            extend(MAP_NAME, name.as_str().as_bytes());
        }
    }
}
