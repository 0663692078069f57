//! The map as the terminal last drew it, so that only the cells that change are sent.

use crate::baked::{COLUMNS, ROWS, TILES};
use crate::game::{BOTS, Game, ME};
use crate::pen::{Ink, Pen};
use core::fmt;
use nuggets_core::Letter;
use nuggets_core::map::{Pos, Tile};
use nuggets_core::view::{Occupant, Viewpoint};

/// The status line comes first.
pub(crate) const TOP: u16 = 1;

const UNSEEN: u8 = 0;
const REMEMBERED: u8 = 1;
const IN_SIGHT: u8 = 2;
const GOLD: u8 = 3;

type Players = [Option<Pos>; 1 + BOTS];

/// A bit for each position.
struct Marks([u8; (ROWS * COLUMNS).div_ceil(8)]);

impl Marks {
    fn place(pos: Pos) -> (usize, u8) {
        let index = usize::from(pos.row) * COLUMNS + usize::from(pos.column);
        (index / 8, 1 << (index % 8))
    }

    fn mark(&mut self, pos: Pos) {
        let (byte, bit) = Self::place(pos);
        self.0[byte] |= bit;
    }

    fn has(&self, pos: Pos) -> bool {
        let (byte, bit) = Self::place(pos);
        self.0[byte] & bit != 0
    }
}

pub(crate) struct Canvas {
    /// Two bits for each tile that isn't rock, in reading order.
    looks: [u8; TILES.div_ceil(4)],
    /// Those who are drawn over the tiles, by letter.
    players: Players,
}

impl Canvas {
    pub(crate) const BLANK: Self = Self { looks: [UNSEEN; _], players: [None; _] };

    pub(crate) fn clear(&mut self) {
        self.looks.fill(UNSEEN);
        self.players.fill(None);
    }

    // Not inlined, so that the marks are off the stack while the bots think.
    #[inline(never)]
    pub(crate) fn draw(&mut self, game: &Game, pen: &mut Pen<'_>) -> fmt::Result {
        let (view, map) = (game.view(), game.round.map());
        let mut lit = Marks([0; _]);
        view.look(|pos| lit.mark(pos));
        let players: Players = core::array::from_fn(|index| {
            game.round.position(Letter::from_index(index)?).filter(|pos| lit.has(*pos))
        });

        let old_players = core::mem::replace(&mut self.players, players);
        let tiles = map.size().positions().filter(|pos| map.tile(*pos) != Tile::Rock);
        for (index, pos) in tiles.enumerate() {
            let (look, ink) = match view.tile(pos) {
                Tile::Rock => continue,
                _ if !lit.has(pos) => (REMEMBERED, Ink::Faint),
                _ if game.memory.piles().contains(&pos) => (GOLD, Ink::Gold),
                _ => (IN_SIGHT, Ink::Plain),
            };
            let player = standing_at(&players, pos);
            if self.replace(index, look) != look || standing_at(&old_players, pos) != player {
                let (ink, symbol) = match player {
                    Some(ME) => (Ink::Strong, Occupant::Me.symbol()),
                    Some(letter) => (Ink::Rival(letter), letter.to_char()),
                    None if look == GOLD => (ink, Occupant::Gold.symbol()),
                    None => (ink, map.tile(pos).symbol()),
                };
                pen.put(TOP + pos.row, pos.column, ink, symbol)?;
            }
        }
        Ok(())
    }

    fn replace(&mut self, index: usize, look: u8) -> u8 {
        let (byte, shift) = (&mut self.looks[index / 4], index % 4 * 2);
        let old = *byte >> shift & 3;
        *byte ^= (old ^ look) << shift;
        old
    }
}

fn standing_at(players: &Players, pos: Pos) -> Option<Letter> {
    Letter::from_index(players.iter().position(|player| *player == Some(pos))?)
}
