//! The client's end of the classic protocol.

use super::{Client, Ending, Line, Notice, Phase};
use crate::bytes::Writer;
use crate::game::Letter;
use crate::map::{Direction, Pos, Size, Tile};
use crate::time::Millis;
use crate::view::{Occupant, Square, Storage, View};
use crate::wire::bulletin::BULLETIN;
use crate::wire::classic::{self, Misread, Reply, Request};

/// Most C servers take a second `PLAY` for a second player, so a slow one must have time.
const CALL_AGAIN_MS: Millis = 1200;
const QUIT_AGAIN_MS: Millis = 400;
pub(super) const LEAVING_MS: Millis = 1000;
/// The summary is sent only once, straight after the last `GOLD`.
const SUMMARY_MS: Millis = 3000;

pub(super) const SUMMARY_LOST: &str =
    "GAME OVER: all the gold is taken, but the summary never came.";

impl<const CELLS: usize, S: Storage> Client<CELLS, S> {
    pub(super) fn handle_classic(&mut self, now: Millis, datagram: &[u8]) {
        // Between rounds only the sync protocol counts, and the last round's may still arrive.
        if matches!(self.phase(), Phase::Ended(_) | Phase::Interval) {
            return;
        }
        self.heard_at = now;
        let (message, is_player) = (classic::split(datagram).0, self.name.is_some());
        let reply = match Reply::parse(message) {
            Ok(reply) => reply,
            Err(misread) => {
                let line =
                    Line::new(message.split(|byte| *byte == b'\n').next().unwrap_or_default());
                return self.notify(match misread {
                    Misread::Unknown => Notice::Unknown(line),
                    Misread::Malformed => Notice::Malformed(line),
                });
            }
        };
        self.key_tracker.is_heist |=
            matches!(reply, Reply::Error(text) if text.starts_with(BULLETIN));
        match reply {
            Reply::Quit(explanation) => return self.end(self.ending_of(explanation), explanation),
            Reply::No(reason) if !self.has_joined() => {
                return self.end(self.ending_of(reason), reason);
            }
            Reply::Error(reason) | Reply::No(reason) => {
                self.key_tracker.is_held |= reason == classic::NOT_STARTED.as_bytes();
                return self.notify(Notice::Error(Line::new(reason)));
            }
            Reply::Ok(Some(letter)) if is_player => self.view.letter = Some(letter),
            Reply::Ok(_) => {}
            // Some servers get it wrong, and every display says the size anyway.
            Reply::Grid(_) => {}
            Reply::Gold { collected, purse, unclaimed } => {
                self.view.unclaimed = Some(unclaimed);
                // A repeated GOLD leaves the purse as it is, and is no news.
                let before =
                    if is_player { core::mem::replace(&mut self.view.purse, purse) } else { purse };
                if purse > before && collected > 0 {
                    self.notify(Notice::Gold(collected));
                } else if purse < before {
                    self.notify(Notice::GoldLost(before - purse));
                }
            }
            Reply::Display(rows) => {
                self.view.read_display(rows, is_player);
                self.key_tracker.shown(now, &self.view);
            }
        }
        if self.phase == Phase::Calling {
            self.phase = Phase::Playing;
        }
    }

    /// A `GRID` doesn't show it: some servers send one before they refuse.
    fn has_joined(&self) -> bool {
        self.view.letter.is_some() || self.view.size() != Size::default()
    }

    fn ending_of(&self, explanation: &[u8]) -> Ending {
        let starts_with = |heading: &[u8]| {
            explanation
                .get(..heading.len())
                .is_some_and(|start| start.eq_ignore_ascii_case(heading))
        };
        if starts_with(b"GAME OVER") || starts_with(b"GAMEOVER") {
            Ending::GameOver { has_next_round: false }
        } else if self.phase == Phase::Leaving {
            Ending::Left
        } else if explanation == classic::ALREADY_OVER.as_bytes()
            || explanation == classic::NEXT_ROUND.as_bytes()
        {
            Ending::TooLate
        } else {
            Ending::SentAway
        }
    }

    pub(super) fn summary_deadline(&self) -> Option<Millis> {
        let is_awaited = !self.is_synced() && self.view.unclaimed == Some(0);
        is_awaited.then(|| self.heard_at.saturating_add(SUMMARY_MS))
    }

    pub(super) fn classic_due_at(&self) -> Option<Millis> {
        match self.phase {
            Phase::Playing | Phase::Leaving if !self.keys.is_empty() => Some(0),
            Phase::Calling | Phase::Leaving => Some(self.ask_at),
            _ => None,
        }
    }

    pub(super) fn emit_classic(&mut self, now: Millis, out: &mut Writer<'_>) {
        if self.classic_due_at().is_none_or(|due| due > now) {
            return;
        }
        if self.phase == Phase::Calling {
            let name = self.name.as_ref().map(|name| name.as_str().as_bytes());
            name.map_or(Request::Spectate, Request::Play).emit(out);
            if let Some(offer) = self.offer() {
                offer.emit(out);
            }
            self.ask_at = now.saturating_add(CALL_AGAIN_MS);
        } else if let Some(key) = self.keys.get(..1) {
            Request::Key(key).emit(out);
            self.drop_keys(1);
            self.key_tracker.sent(now);
        } else {
            Request::Key(b"Q").emit(out);
            self.ask_at = now.saturating_add(QUIT_AGAIN_MS);
        }
    }
}

impl<const CELLS: usize, S: Storage> View<CELLS, S> {
    fn read_display(&mut self, text: &[u8], is_player: bool) {
        let rows =
            || text.split(|byte| *byte == b'\n').map(|row| row.strip_suffix(b"\r").unwrap_or(row));
        let (mut height, mut width) = (0, 0);
        for (index, row) in rows().enumerate().filter(|(_, row)| !row.is_empty()) {
            height = index + 1;
            width = width.max(row.len());
        }
        let clamp = |length: usize| length.try_into().unwrap_or(u16::MAX);
        let size = Size { rows: clamp(height), columns: clamp(width) };
        if size != self.size() {
            self.reset(size);
        }
        self.me = None;
        for (row, squares) in rows().zip(self.squares.chunks_mut(size.stride())) {
            let symbols = row.iter().copied().chain(core::iter::repeat(b' '));
            for (symbol, square) in symbols.zip(squares) {
                Square::edit(square, |square| *square = read_square(symbol, *square));
            }
        }
        self.size().positions().for_each(|pos| self.settle_occupant(pos));
        if is_player { self.light_around_me(None, None, false) } else { self.light_everything() }
    }

    /// A display hides the tile under a player. If it was never seen bare, its neighbours tell.
    fn settle_occupant(&mut self, pos: Pos) {
        let Some(occupant) = self.occupant(pos) else { return };
        self.place(pos, occupant);
        if self.tile(pos).is_spot() {
            return;
        }
        let is_floor =
            |way| self.tile(pos.step(way)) == Tile::Room || self.occupant(pos.step(way)).is_some();
        let in_room = (is_floor(Direction::Left) || is_floor(Direction::Right))
            && (is_floor(Direction::Up) || is_floor(Direction::Down));
        let cell = self.size().cell(pos);
        if let Some(square) = self.squares.get_mut(cell) {
            let tile = if in_room { Tile::Room } else { Tile::Passage };
            Square::edit(square, |square| square.tile = tile);
        }
    }
}

fn read_square(symbol: u8, known: Square) -> Square {
    let certainly = |tile| Square { tile, is_certain: true, ..Square::UNSEEN };
    let known = Square { occupant: None, ..known };
    // What is stood on is a spot, even if it was taken for rock while beyond a sight radius.
    let floor = if known.tile.is_spot() { known } else { Square::UNSEEN };
    let (bare, occupant) = match (symbol, Tile::from_symbol(symbol.into())) {
        (_, Some(Tile::Rock)) if known.tile == Tile::Rock => return known,
        (_, Some(Tile::Rock)) => return Square::UNSEEN,
        (_, Some(tile)) => return certainly(tile),
        (b'*', _) => (certainly(Tile::Room), Occupant::Gold),
        (b'@', _) => (floor, Occupant::Me),
        _ => {
            let other = Occupant::Other(if symbol.is_ascii_graphic() { symbol } else { b'?' });
            (floor, Letter::from_char(symbol.into()).map_or(other, Occupant::Player))
        }
    };
    Square { occupant: Some(occupant), ..bare }
}
