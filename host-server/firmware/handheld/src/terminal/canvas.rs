//! The map as the terminal last drew it, so that only the cells that change are sent.

use super::pen::{Ink, Pen};
use crate::baked::{COLUMNS, ROWS, TILES};
use crate::game::{Game, PLAYERS};
use core::fmt;
use nuggets_core::map::{Pos, Tile};
use nuggets_core::view::{Briefing, Occupant, Viewpoint};

/// The status line comes first.
pub(super) const TOP: u16 = 1;

const UNSEEN: u8 = 0;
const REMEMBERED: u8 = 1;
const IN_SIGHT: u8 = 2;
const GOLD: u8 = 3;

/// What is drawn over the tiles: the players, and then a heist's four camps, rumours and noises.
type Figures = heapless::Vec<(Pos, Ink, u8), { PLAYERS + 3 * 4 }, u8>;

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

pub(super) struct Canvas {
    /// Two bits for each tile that isn't rock, in reading order.
    looks: [u8; TILES.div_ceil(4)],
    figures: Figures,
}

impl Canvas {
    pub(super) const BLANK: Self = Self { looks: [UNSEEN; _], figures: Figures::new() };

    pub(super) fn clear(&mut self) {
        self.looks.fill(UNSEEN);
        self.figures.clear();
    }

    // Not inlined, so that the marks are off the stack while the bots think.
    #[inline(never)]
    pub(super) fn draw(&mut self, game: &Game, pen: &mut Pen<'_>) -> fmt::Result {
        let (view, map) = (game.view(), game.round().map());
        let (mut lit, mut gold) = (Marks([0; _]), Marks([0; _]));
        view.look(|pos| lit.mark(pos));
        let old_figures = core::mem::replace(&mut self.figures, find_figures(&view, &mut gold));

        let tiles = map.size().positions().filter(|pos| map.tile(*pos) != Tile::Rock);
        for (index, pos) in tiles.enumerate() {
            let (look, ink, symbol) = match view.tile(pos) {
                Tile::Rock => (UNSEEN, Ink::Plain, ' '),
                tile if !lit.has(pos) => (REMEMBERED, Ink::Faint, tile.symbol()),
                _ if gold.has(pos) => (GOLD, Ink::Gold, Occupant::Gold.symbol()),
                tile => (IN_SIGHT, Ink::Plain, tile.symbol()),
            };
            let figure = figure_at(&self.figures, pos);
            if self.replace(index, look) != look || figure_at(&old_figures, pos) != figure {
                let (ink, symbol) = figure.unwrap_or((ink, symbol));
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

/// Also marks the piles in sight, which hide a heist's signs.
fn find_figures(view: &impl Viewpoint, gold: &mut Marks) -> Figures {
    let (mut figures, heist) = (Figures::new(), view.heist());
    let mut add = |pos, ink, symbol: char| _ = figures.push((pos, ink, symbol as u8));
    for (pos, occupant) in view.occupants() {
        match (occupant, &heist) {
            (Occupant::Gold, _) => gold.mark(pos),
            (Occupant::Player(rival), Some(heist)) if heist.carried(rival) >= Briefing::HEAVY => {
                add(pos, Ink::Gold, rival.to_char());
            }
            (Occupant::Player(rival), _) => add(pos, Ink::Rival(rival), rival.to_char()),
            _ => add(pos, Ink::Strong, occupant.symbol()),
        }
    }
    if let Some(heist) = heist {
        let camps = heist.camps().iter().map(|pos| (*pos, '^'));
        let rumours = heist.rumours().iter().map(|(pos, _)| (*pos, '$'));
        let noises = heist.noises().iter().map(|pos| (*pos, '!'));
        for (pos, symbol) in camps.chain(rumours).chain(noises) {
            if !gold.has(pos) {
                add(pos, Ink::Strong, symbol);
            }
        }
    }
    figures
}

fn figure_at(figures: &Figures, pos: Pos) -> Option<(Ink, char)> {
    let (_, ink, symbol) = figures.iter().find(|(at, ..)| *at == pos)?;
    Some((*ink, char::from(*symbol)))
}
