//! Who and what is in sight, and how that will look once the waiting keys are played.

use crate::capacity::MAX_PILES_ON_MAP;
use crate::game::{Letter, MAX_PLAYERS, Move, step_and_swap};
use crate::map::{Pos, Size, Tile};
use crate::view::{Occupant, Storage, View};
use crate::wire::sync::Items;
use crate::wire::sync::topics::{self, Cell, Sighting};

#[derive(Clone)]
pub(super) struct Scene {
    players: heapless::Vec<(Letter, Pos), MAX_PLAYERS>,
    /// Their cells.
    piles: heapless::Vec<u16, MAX_PILES_ON_MAP, u8>,
}

impl Scene {
    pub(super) const EMPTY: Self =
        Self { players: heapless::Vec::new(), piles: heapless::Vec::new() };

    pub(super) fn read(
        &mut self,
        told: topics::Scene<Items<'_, Sighting>, Items<'_, Cell>>,
        size: Size,
    ) {
        let pos = |Cell(cell)| size.pos(cell.into());
        self.players.clear();
        self.piles.clear();
        let players = told.players.map(|Sighting(letter, cell)| (letter, pos(cell)));
        players.for_each(|player| _ = self.players.push(player));
        told.piles.for_each(|cell| _ = self.piles.push(cell.0));
    }

    /// Shows the scene as it will be after `keys`.
    pub(super) fn paint<const CELLS: usize, S: Storage>(
        &self,
        keys: &[u8],
        radius: Option<u16>,
        view: &mut View<CELLS, S>,
    ) {
        let (mut scene, viewer) = (self.clone(), view.letter);
        if view.wait().is_none()
            && let Some(me) = viewer
        {
            scene.predict(me, keys, view);
        }
        let (told_from, is_predicted) = (view.me(), scene.players != self.players);
        view.clear_occupants();
        for cell in &scene.piles {
            view.place(view.size().pos((*cell).into()), Occupant::Gold);
        }
        for (letter, pos) in &scene.players {
            view.place(*pos, Occupant::player(*letter, viewer));
        }
        match viewer {
            Some(_) => view.light_around_me(radius, told_from, is_predicted),
            None => view.light_everything(),
        }
    }

    /// Plays keys on the known tiles, and stops at the first whose outcome they don't tell.
    fn predict<const CELLS: usize, S: Storage>(
        &mut self,
        me: Letter,
        keys: &[u8],
        view: &View<CELLS, S>,
    ) {
        let Some(&(_, start)) = self.players.iter().find(|(letter, _)| *letter == me) else {
            return;
        };
        let mut here = start;
        for key in keys {
            let Some(key) = Move::from_key((*key).into()) else { return };
            loop {
                let ahead = here.step(key.direction());
                match view.tile(ahead) {
                    // Only around the spot that the server confirmed is a blank sure to be rock.
                    Tile::Rock if here != start && view.size().contains(ahead) => return,
                    tile if !tile.is_spot() => break,
                    _ => {}
                }
                let places = self.players.iter_mut().map(|(letter, pos)| (*letter, pos));
                step_and_swap(places, me, (here, ahead));
                self.piles.retain(|pile| usize::from(*pile) != view.size().cell(ahead));
                here = ahead;
                if !key.is_sprint() {
                    break;
                }
            }
        }
    }
}
