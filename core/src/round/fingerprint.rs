//! A digest of a game's state. Recordings store it, so it may never change.

use super::play::Round;
use crate::capacity::Capacity;
use crate::features::quests;
use crate::map::Pos;

impl<C: Capacity> Round<C> {
    /// A digest of the piles and of every player's position, purse, sight and quests. Two runs
    /// of a game that have drifted apart almost surely differ in it. It is the same on every
    /// machine, in every release, and with any Cargo features that can play the game.
    pub fn fingerprint(&self) -> u32 {
        let mut digest = u32::from(self.is_over());
        let mut mix = |word: u32| {
            digest = (digest ^ word).wrapping_add(1).wrapping_mul(0x9e37_79b1).rotate_left(15);
        };
        let pair = |high: u16, low: u16| u32::from(high) << 16 | u32::from(low);
        let place = |pos: Pos| pair(pos.row, pos.column);
        for pile in self.game.piles.iter() {
            mix(place(pile.pos));
            mix(pile.nuggets.into());
        }
        for player in self.game.players.iter() {
            mix(if self.game.playing.contains(player.letter) { place(player.pos) } else { !0 });
            mix(pair(player.purse, self.game.count_known_tiles(player.letter)));
            if self.quests.has_book()
                && let Some(progress) = quests::get(&player.progress)
            {
                // Sums, so that the order in which records are kept is free to change.
                let quests = progress.quests.iter().map(|record| {
                    (u32::from(record.quest) + 1)
                        * (record.status as u32 + 4 * u32::from(record.steps))
                });
                let tasks = progress.tasks.iter().map(|record| {
                    (u32::from(record.task()) + 1)
                        * (pair(record.is_completed().into(), record.count) + 1)
                });
                mix(progress.experience);
                mix(quests.sum());
                mix(tasks.sum());
            }
        }
        if self.clock().is_some() {
            mix(self.game.played());
        }
        if let Some(heist) = self.heist() {
            heist.digest(mix);
        }
        digest
    }
}
