//! What time does in a heist: veins open, noises fade and safety ends.

use super::rules::{POOREST_PILE, RICHEST_PILE, VEIN_DRAWS, VEIN_MS};
use super::state::{Heist, Vein};
use crate::buffer::take_first;
use crate::capacity::Capacity;

use crate::game::Game;
use crate::map::Pos;

/// A vein's piles lie within this many rows and columns of its centre.
const REACH: Pos = Pos { row: 2, column: 4 };

impl<C: Capacity> Heist<C> {
    /// The clock has just moved on from `before`.
    pub(crate) fn time_passed(&mut self, game: &mut Game<C>, before: u32) {
        let now = game.played();
        let mut ends = self.thieves.iter().flat_map(|thief| [thief.safe_until, thief.noise.until]);
        if ends.any(|end| before < end && end <= now) {
            self.has_changed = true;
        }
        // Resend the display each second: a key that came too soon got no answer, and a classic bot
        // may be waiting for one.
        game.changes.board |= now / 1000 > before / 1000;
        if now / VEIN_MS > before / VEIN_MS && !game.is_over() {
            self.open_vein(game);
            game.playing.iter().for_each(|letter| self.mark_changed(letter));
        }
    }

    fn open_vein(&mut self, game: &mut Game<C>) {
        let Some(centre) = self.spot_far_from_camps(game, VEIN_DRAWS) else { return };
        let seconds = game.clock().map_or(0, |clock| clock.seconds);
        let growth = (RICHEST_PILE - POOREST_PILE) * (game.played() / 1000);
        let each = (POOREST_PILE + growth.checked_div(seconds.into()).unwrap_or(0)) as u16;
        let mut vein = Vein { centre, nuggets: 0, piles: heapless::Vec::new() };
        while !vein.piles.is_full()
            && let Some(dealt) = self.dealt.checked_add(each)
            && let Some(pos) = self.spot_in_vein(game, centre)
        {
            let _has_room = vein.piles.push(pos);
            game.lay_pile(pos, each);
            self.dealt = dealt;
            vein.nuggets += each;
        }
        if vein.piles.is_empty() {
            return;
        }
        // The oldest rumour makes room.
        if self.veins.is_full() {
            take_first(&mut self.veins);
        }
        game.changes.views.add(game.playing);

        game.changes.note_standings();
        let _has_room = self.veins.push(vein);
    }

    /// Any of the spots near `centre` and in its sight that can take a pile.
    fn spot_in_vein(&self, game: &mut Game<C>, centre: Pos) -> Option<Pos> {
        let around = |at: u16, reach: u16| at.saturating_sub(reach)..=at.saturating_add(reach);
        let (mut chosen, mut candidates) = (None, 0);
        for row in around(centre.row, REACH.row) {
            for pos in around(centre.column, REACH.column).map(|column| Pos { row, column }) {
                if self.may_hold_pile(game, pos) && game.sight(centre).reaches(pos) {
                    // Reservoir sampling: keeping the nth with chance 1/n is uniform.
                    candidates += 1;
                    if game.dice.below(candidates) == 0 {
                        chosen = Some(pos);
                    }
                }
            }
        }
        chosen
    }

    /// The pile at `pos` has been taken. A rumour ends with the last pile of its vein.
    pub(super) fn remove_from_vein(&mut self, game: &mut Game<C>, pos: Pos) {
        let rumours = self.veins.len();
        self.veins.retain_mut(|vein| {
            vein.piles.retain(|pile| *pile != pos);
            !vein.piles.is_empty()
        });
        if self.veins.len() < rumours {
            game.changes.views.add(game.playing);
        }
    }
}
