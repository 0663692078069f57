//! Who and what is in sight, and how that will look once the waiting keys are played.

use crate::capacity::MAX_PILES_ON_MAP;
use crate::client::{Client, Occupant, View};
use crate::game::{Letter, MAX_PLAYERS, Move};
use crate::map::{Pos, Size, Tile};

#[derive(Clone)]
pub(super) struct Scene {
    players: heapless::Vec<(Letter, Pos), MAX_PLAYERS>,
    piles: heapless::Vec<Pos, MAX_PILES_ON_MAP>,
}

impl Scene {
    pub(super) const EMPTY: Self =
        Self { players: heapless::Vec::new(), piles: heapless::Vec::new() };

    pub(super) fn read(&mut self, players: &[[u8; 3]], piles: &[[u8; 2]], size: Size) {
        let pos = |cell: [u8; 2]| size.pos(u16::from_le_bytes(cell).into());
        self.players.clear();
        self.piles.clear();
        for &[index, low, high] in players {
            if let Some(letter) = Letter::from_index(index.into()) {
                let _ = self.players.push((letter, pos([low, high])));
            }
        }
        let _ = piles.iter().try_for_each(|cell| self.piles.push(pos(*cell)));
    }

    /// Plays keys on the known tiles, and stops at the first whose outcome they don't tell.
    fn predict<const CELLS: usize>(
        &mut self,
        me: Letter,
        keys: &[u8],
        view: &View<CELLS>,
    ) -> Option<()> {
        let (_, start) = *self.players.iter().find(|(letter, _)| *letter == me)?;
        let mut here = start;
        for key in keys {
            let key = Move::from_key((*key).into())?;
            loop {
                let ahead = here.step(key.direction());
                match view.tile(ahead) {
                    // Only around the spot that the server confirmed is a blank sure to be rock.
                    Tile::Rock if here != start && view.size().contains(ahead) => return None,
                    tile if !tile.is_spot() => break,
                    _ => {}
                }
                for (letter, pos) in &mut self.players {
                    if *letter == me {
                        *pos = ahead;
                    } else if *pos == ahead {
                        *pos = here;
                    }
                }
                self.piles.retain(|pile| *pile != ahead);
                here = ahead;
                if !key.is_sprint() {
                    break;
                }
            }
        }
        Some(())
    }
}

impl<const CELLS: usize> Client<CELLS> {
    pub(super) fn repaint(&mut self) {
        let (Some(session), view) = (&self.session, &mut self.view) else { return };
        let mut scene = session.scene.clone();
        if let Some(me) = view.letter.filter(|_| view.wait.is_none()) {
            scene.predict(me, &self.keys, view);
        }
        view.clear_occupants();
        scene.piles.iter().for_each(|pos| view.place(*pos, Occupant::Gold));
        scene
            .players
            .iter()
            .for_each(|(letter, pos)| view.place(*pos, Occupant::player(*letter, view.letter)));
        match view.letter {
            Some(_) => view.light_around_me(session.intro.and_then(|intro| intro.sight_radius)),
            None => view.light_everything(),
        }
    }
}
