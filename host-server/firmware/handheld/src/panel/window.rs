//! The tiles around the player, and a hint of what lies beyond them.

use super::leds::{BRIGHT, DIM, Leds, MEDIUM, SIDE};
use super::steering::best_errand;
use crate::baked::Fitted;
use nuggets_core::Millis;
use nuggets_core::bot::{Errand, Memory};
use nuggets_core::map::Pos;
use nuggets_core::view::{Occupant, Viewpoint};

/// How many tiles are shown on each side of the player.
const REACH: i32 = 2;

#[derive(Clone, Copy)]
enum Thing {
    Floor,
    /// Or rock, or a tile that hasn't been seen.
    Wall,
    Camp,
    Gold,
    Rival,
    Me,
}

pub(super) struct Window {
    centre: Pos,
    things: [[Thing; SIDE]; SIDE],
    /// The row and the column, on the edge, that lie towards a goal beyond it.
    hint: Option<(usize, usize)>,
}

/// Gold blinks slowly, and rivals flicker.
pub(super) fn is_gold_lit(now: Millis) -> bool {
    now % 600 < 400
}

impl Window {
    pub(super) const BLANK: Self =
        Self { centre: Pos { row: 0, column: 0 }, things: [[Thing::Floor; _]; _], hint: None };

    #[inline(never)]
    pub(super) fn new(view: &impl Viewpoint, memory: &Memory<Fitted>) -> Self {
        let Some(me) = view.me() else { return Self::BLANK };
        let mut window = Self { centre: me, ..Self::BLANK };
        for (row, things) in (-2..).zip(&mut window.things) {
            for (column, thing) in (-2..).zip(things) {
                let (row, column) =
                    (me.row.wrapping_add_signed(row), me.column.wrapping_add_signed(column));
                if !view.tile(Pos { row, column }).is_spot() {
                    *thing = Thing::Wall;
                }
            }
        }
        let heist = view.heist();
        let camps = heist.iter().flat_map(|heist| heist.camps()).copied();
        let rumours = heist.iter().flat_map(|heist| heist.rumours()).map(|(pos, _)| *pos);
        camps.clone().for_each(|camp| window.place(camp, Thing::Camp));
        memory.piles().iter().for_each(|pile| window.place(*pile, Thing::Gold));
        for (pos, occupant) in view.occupants() {
            window.place(pos, if occupant == Occupant::Gold { Thing::Gold } else { Thing::Rival });
        }
        window.place(me, Thing::Me);

        window.hint = match best_errand(view, memory) {
            Errand::Camp => window.towards_nearest(camps),
            Errand::Rumour => window.towards_nearest(rumours),
            _ => window.towards_nearest(memory.piles().iter().copied()),
        };
        window
    }

    pub(super) fn centre(&self) -> Pos {
        self.centre
    }

    pub(super) fn leds(&self, now: Millis) -> Leds {
        Leds::from_fn(|row, column| match self.things[row][column] {
            Thing::Floor | Thing::Wall if self.hint == Some((row, column)) && is_gold_lit(now) => {
                MEDIUM
            }
            Thing::Wall => DIM,
            Thing::Camp => MEDIUM,
            Thing::Gold if is_gold_lit(now) => BRIGHT,
            Thing::Rival if now % 200 < 100 => MEDIUM,
            Thing::Me => BRIGHT,
            Thing::Floor | Thing::Gold | Thing::Rival => 0,
        })
    }

    /// Rows and columns from the player.
    fn offset(&self, pos: Pos) -> (i32, i32) {
        let between = |from: u16, to: u16| i32::from(to) - i32::from(from);
        (between(self.centre.row, pos.row), between(self.centre.column, pos.column))
    }

    fn place(&mut self, pos: Pos, thing: Thing) {
        let (rows, columns) = self.offset(pos);
        if rows.abs() <= REACH && columns.abs() <= REACH {
            self.things[(REACH + rows) as usize][(REACH + columns) as usize] = thing;
        }
    }

    /// `None` if there is no goal, or the nearest is on the LEDs itself.
    fn towards_nearest(&self, goals: impl Iterator<Item = Pos>) -> Option<(usize, usize)> {
        let steps = |(rows, columns): &(i32, i32)| rows.abs().max(columns.abs());
        let nearest @ (rows, columns) = goals.map(|goal| self.offset(goal)).min_by_key(steps)?;
        let steps = steps(&nearest);
        if steps <= REACH {
            return None;
        }
        // Scaled down to the edge, and rounded to the nearest LED.
        let scaled = |offset: i32| ((REACH * (offset + steps) + steps / 2) / steps) as usize;
        Some((scaled(rows), scaled(columns)))
    }
}
