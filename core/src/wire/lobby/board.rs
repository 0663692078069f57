//! Who is at a table, and what comes next. It is sent whole whenever it changes.

use super::round_info::RoundInfo;
use crate::buffer::cut;
use crate::bytes::{Reader, Writer};
use crate::game::{Letter, MAX_PLAYERS, Name};

/// So that 26 rows fit one datagram.
const NAME_BYTES: usize = 24;
const NO_LETTER: u8 = 0xff;

/// Where a table is between its rounds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stage {
    /// There is no lobby now: a round is on, or nobody is asked whether they are ready.
    Closed,
    /// Players are asked whether they are ready.
    Open,
    /// The next round has been dealt, and its players are taking their seats.
    Starting,
}

/// How someone stands in the lobby.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Presence {
    /// They have said so, or have no way to: a bot, a script or a classic client.
    Ready,
    /// The round waits for them, until the countdown ends.
    NotReady,
    /// They played the last round, and haven't asked for the next.
    Away,
}

/// One player on a [`Board`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Row {
    /// Cut to 24 bytes.
    pub name: Name,
    /// In this round, or between rounds in their last.
    pub letter: Option<Letter>,
    /// Whether they are ready.
    pub presence: Presence,
    /// Whether it is one of the table's own bots.
    pub is_bot: bool,
    /// Whether it is the client that was sent this.
    pub is_me: bool,
    /// The rounds that they have won this evening.
    pub wins: u16,
    /// Their nuggets in all of this evening's rounds.
    pub gold: u32,
}

/// All that a lobby shows. Its text is safe to print.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Board {
    /// Whether the lobby is open.
    pub stage: Stage,
    /// The number of the round that is on, or that comes next.
    pub round: u32,
    /// Whether the host has stopped the round or the countdown.
    pub is_paused: bool,
    /// How many more people the round must have.
    pub players_awaited: u8,
    /// How many are only watching.
    pub spectators: u8,
    /// The round that is on, or between rounds the last.
    pub current: RoundInfo,
    /// The round that the lobby leads to, if the host has said.
    pub next: Option<RoundInfo>,
    pub(crate) rows: heapless::Vec<Row, MAX_PLAYERS, u8>,
}

impl Board {
    /// Up to 26 players, those who can say that they are ready first.
    pub fn rows(&self) -> &[Row] {
        &self.rows
    }

    pub(crate) fn parse(mut fields: Reader<'_>) -> Option<Self> {
        let (round, [stage, flags, players_awaited, spectators]) =
            (fields.varint()?, fields.array()?);
        let stages = [Stage::Closed, Stage::Open, Stage::Starting];
        let mut board = Self {
            stage: stages.get(usize::from(stage)).copied().unwrap_or(Stage::Closed),
            round,
            is_paused: flags & 1 != 0,
            players_awaited,
            spectators,
            current: RoundInfo::parse(&mut fields)?,
            next: if flags & 2 != 0 { Some(RoundInfo::parse(&mut fields)?) } else { None },
            rows: heapless::Vec::new(),
        };
        for _ in 0..fields.u8()? {
            let ([letter, flags], wins, gold) = (fields.array()?, fields.u16()?, fields.varint()?);
            let presence = match flags & 3 {
                0 => Presence::Ready,
                1 => Presence::NotReady,
                _ => Presence::Away,
            };
            // A name may look blank once it is cut.
            let name = Name::recorded(fields.counted()?).or(Name::new(b"?"))?;
            let (letter, is_bot, is_me) =
                (Letter::from_index(letter.into()), flags & 4 != 0, flags & 8 != 0);
            board.rows.push(Row { name, letter, presence, is_bot, is_me, wins, gold }).ok()?;
        }
        Some(board)
    }

    pub(crate) fn emit(&self, out: &mut Writer<'_>) {
        let flags = u8::from(self.is_paused) | u8::from(self.next.is_some()) << 1;
        out.varint(self.round);
        out.bytes(&[self.stage as u8, flags, self.players_awaited, self.spectators]);
        self.current.emit(out);
        if let Some(next) = &self.next {
            next.emit(out);
        }
        out.u8(self.rows.len() as u8);
        for row in &self.rows {
            let flags = row.presence as u8 | u8::from(row.is_bot) << 2 | u8::from(row.is_me) << 3;
            out.bytes(&[row.letter.map_or(NO_LETTER, |letter| letter.index() as u8), flags]);
            out.u16(row.wins);
            out.varint(row.gold);
            out.counted(cut(row.name.as_str(), NAME_BYTES).as_bytes());
        }
    }
}
