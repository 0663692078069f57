//! What one seat knows, read straight from the round.

use super::viewpoint::{Occupant, Sealed, Viewpoint};
use crate::capacity::Capacity;
use crate::game::{Clock, Letter};
use crate::heist::Briefing;
use crate::map::{Pos, Size, Tile};
use crate::round::Round;
use core::fmt;

/// What one seat knows of a [`Round`]. It is only a reference, and hides what the seat hasn't seen.
///
/// ```
/// use nuggets_core::view::Viewpoint;
/// use nuggets_core::{Input, Letter, Name, Round, Setup, map::Pos, map::Tile};
///
/// let mut round: Box<Round> = Box::default();
/// round.start(&Setup::new(b"..####", 1))?;
/// round.apply(Input::Join(&Name::new(b"Ada").unwrap()));
/// let far_end = Pos { row: 0, column: 5 };
/// assert_eq!(round.vantage(Letter::from_char('A')).tile(far_end), Tile::Rock);
/// assert_eq!(round.vantage(None).tile(far_end), Tile::Passage);
/// # Ok::<(), nuggets_core::SetupError>(())
/// ```
#[derive(Clone)]
pub struct Vantage<'a, C: Capacity> {
    round: &'a Round<C>,
    viewer: Option<Letter>,
}

impl<C: Capacity> Round<C> {
    /// What `viewer` knows; with `None`, what the spectator does.
    pub fn vantage(&self, viewer: Option<Letter>) -> Vantage<'_, C> {
        Vantage { round: self, viewer }
    }
}

impl<C: Capacity> Sealed for Vantage<'_, C> {
    fn mark_spots(&self, cells: &mut [u32]) {
        self.round.game.mark_known_spots(self.viewer, cells);
    }

    fn most_piles(&self) -> usize {
        let game = &self.round.game;
        game.rules.most_piles(game.map.room_spots(), game.players.len()).unwrap_or(0)
    }
}

impl<C: Capacity> Viewpoint for Vantage<'_, C> {
    fn size(&self) -> Size {
        self.round.map().size()
    }

    fn tile(&self, pos: Pos) -> Tile {
        match self.size() {
            size if size.contains(pos) => self.round.game.known_tile(self.viewer, size.cell(pos)),
            _ => Tile::Rock,
        }
    }

    fn me(&self) -> Option<Pos> {
        self.round.position(self.viewer?)
    }

    fn is_in_sight(&self, pos: Pos) -> bool {
        let is_lit = |me| self.round.game.sight(me).reaches(pos);
        self.size().contains(pos) && (self.viewer.is_none() || self.me().is_some_and(is_lit))
    }

    fn look(&self, mut visit: impl FnMut(Pos)) {
        let size = self.size();
        if let Some(me) = self.me() {
            self.round.game.sight(me).look(|cell| visit(size.pos(cell)));
        } else if self.viewer.is_none() {
            size.positions().for_each(visit);
        }
    }

    fn occupants(&self) -> impl Iterator<Item = (Pos, Occupant)> {
        let (game, viewer) = (&self.round.game, self.viewer);
        let players = game.players_seen(viewer);
        let players = players.map(move |(letter, pos)| (pos, Occupant::player(letter, viewer)));
        game.piles_seen(viewer).map(|pos| (pos, Occupant::Gold)).chain(players)
    }

    fn clock(&self) -> Option<Clock> {
        self.round.clock()
    }

    fn heist(&self) -> Option<Briefing> {
        Some(self.round.heist()?.brief(&self.round.game, self.viewer))
    }

    fn purse(&self) -> u32 {
        let player = self.viewer.and_then(|letter| self.round.game.player(letter));
        player.map_or(0, |player| player.purse.into())
    }
}

impl<C: Capacity> fmt::Debug for Vantage<'_, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Vantage").field("viewer", &self.viewer).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{any_map_text, config, letter, name};
    use crate::view::View;
    use crate::{Input, Setup};
    use proptest::prelude::*;
    use std::collections::BTreeSet;
    use std::prelude::rust_2024::*;

    fn all_known(view: &impl Viewpoint) -> String {
        let mut lit = BTreeSet::new();
        view.look(|pos| _ = lit.insert(pos));
        let tiles = view.size().positions().map(|pos| (view.tile(pos), view.is_in_sight(pos)));
        let mut occupants: Vec<_> = view.occupants().collect();
        occupants.sort_by_key(|(pos, _)| *pos);
        format!("{:?}", (Vec::from_iter(tiles), lit, occupants, view.me(), view.purse()))
    }

    fn assert_marks_its_spots(view: &impl Viewpoint) {
        let (size, mut cells) = (view.size(), [0; 8]);
        view.mark_spots(&mut cells);
        for pos in size.positions() {
            assert_eq!(crate::bits::contains(&cells, size.cell(pos)), view.tile(pos).is_spot());
        }
    }

    proptest! {
        #![proptest_config(config(100))]

        #[test]
        fn a_vantage_knows_what_a_view_does(map in any_map_text(8, 12), keys in "[hjklHJKL]{0,9}") {
            let (mut round, mut view) = <(Box<Round>, Box<View>)>::default();
            round.start(&Setup::new(map.as_bytes(), 1)).unwrap();
            ["Ada", "Bo", "Cy"].iter().for_each(|player| _ = round.apply(Input::Join(&name(player))));
            round.press('A', &keys);
            round.apply(Input::Leave(letter('C')));
            for viewer in [None, Some(letter('A')), Some(letter('B')), Some(letter('C'))] {
                view.show(&round, viewer);
                assert_marks_its_spots(&round.vantage(viewer));
                assert_marks_its_spots(&*view);
                prop_assert_eq!(all_known(&round.vantage(viewer)), all_known(&*view));
            }
        }
    }
}
