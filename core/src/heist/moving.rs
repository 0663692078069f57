//! What a move does in a heist: it takes time, finds, robs, banks and is heard.

use super::briefing::Deed;
use super::rules::{EARSHOT, HEAVY, NOISE_MS, SAFETY_MS, SLACK_MS, loot_of, rest_after};
use super::state::{Heist, Noise};
use crate::capacity::Capacity;
use crate::game::{Game, Letter, Letters, Move, Score, Step};

impl<C: Capacity> Heist<C> {
    /// `None` for a key that comes too soon after the last. With a heavy load, a sprint is a step.
    pub(crate) fn begin_move(&mut self, game: &Game<C>, mover: Letter, key: Move) -> Option<Move> {
        let thief = self.thieves.get(mover.index())?;
        if thief.rested_at > game.played() + SLACK_MS {
            return None;
        }
        self.is_move_heavy = thief.carried >= HEAVY;
        Some(if self.is_move_heavy { Move::Step(key.direction()) } else { key })
    }

    pub(crate) fn score(&mut self, game: &mut Game<C>, step: Step) -> Score {
        let Step { mover, swapped, found, .. } = step;
        if found > 0 {
            self.pick_up(game, mover, found);
        }
        let mut score = Score::default();
        for (letter, takings) in [mover].into_iter().chain(swapped).zip(&mut score) {
            self.arrive(game, letter);
            let banked = self.bank(game, letter);
            // Quests then took no notice of banking, and those recordings must replay.
            takings.banked = if game.rules.is_before_version_3 { 0 } else { banked };
        }
        if let Some(other) = swapped {
            score[0].has_robbed = self.rob(game, mover, other);
            score[1].carried = self.carried(other);
        }
        score[0].carried = self.carried(mover);
        score
    }

    pub(crate) fn end_move(&mut self, game: &Game<C>, mover: Letter, steps: u16) {
        let (now, is_heavy) = (game.played(), self.is_move_heavy);
        let Some(thief) = self.thieves.get_mut(mover.index()) else { return };
        thief.rested_at = now.max(thief.rested_at) + rest_after(steps, is_heavy);
        // A heavy player's noise is renewed only when it is half over, to send fewer updates.
        if steps > 1 || (is_heavy && thief.noise.until <= now + NOISE_MS / 2) {
            self.make_noise(game, mover);
        }
    }

    fn pick_up(&mut self, game: &mut Game<C>, letter: Letter, found: u16) {
        let Some(pos) = game.player(letter).map(|player| player.pos) else { return };
        let Some(thief) = self.thieves.get_mut(letter.index()) else { return };
        thief.carried += found;
        game.changes.note_collected(found);
        // The standings include the unclaimed gold, which has just changed.
        game.changes.note_standings();
        self.note(letter, Deed::Found(found));
        self.remove_from_vein(game, pos);
    }

    /// A player has come to a new spot, by their own step or by a swap.
    fn arrive(&mut self, game: &Game<C>, letter: Letter) {
        let is_sheltered = game.player(letter).is_some_and(|player| self.shelters(player.pos));
        // Noises are told nearest first, so a step can change which are told, and in what order.
        let hears_several = self.heard_by(letter, game.played()).count() > 1;
        let Some(thief) = self.thieves.get_mut(letter.index()) else { return };
        if thief.is_sheltered != is_sheltered || hears_several {
            self.has_changed = true;
        }
        thief.is_sheltered = is_sheltered;
    }

    /// Returns whether anything was taken.
    fn rob(&mut self, game: &mut Game<C>, robber: Letter, victim: Letter) -> bool {
        let now = game.played();
        let both = self.thieves.get_disjoint_mut([robber.index(), victim.index()]);
        let Ok([taker, giver]) = both else { return false };
        let loot = loot_of(giver.carried);
        if loot == 0 || taker.is_safe(now) || giver.is_safe(now) {
            return false;
        }
        taker.carried += loot;
        giver.carried -= loot;
        giver.safe_until = now + SAFETY_MS;
        game.changes.note_collected(loot);
        self.note(robber, Deed::Robbed(victim, loot));
        self.note(victim, Deed::RobbedBy(robber, loot));
        true
    }

    /// Returns how many nuggets were banked: none unless the player is at a camp.
    fn bank(&mut self, game: &mut Game<C>, letter: Letter) -> u16 {
        let Some(player) = game.player_mut(letter) else { return 0 };
        let Some(thief) = self.thieves.get_mut(letter.index()) else { return 0 };
        if thief.carried == 0 || !self.camps.contains(&player.pos) {
            return 0;
        }
        let nuggets = core::mem::take(&mut thief.carried);
        player.purse += nuggets;
        game.changes.note_standings();
        self.note(letter, Deed::Banked(nuggets));
        nuggets
    }

    fn note(&mut self, letter: Letter, deed: Deed) {
        if let Some(thief) = self.thieves.get_mut(letter.index()) {
            let count = thief.deed.map_or(0, |(count, _)| count.wrapping_add(1));
            thief.deed = Some((count, deed));
        }
        self.mark_changed(letter);
    }

    /// Players who can see `letter` don't hear the noise, as they need no hint.
    fn make_noise(&mut self, game: &Game<C>, letter: Letter) {
        let Some(maker) = game.player(letter) else { return };
        let mut heard_by = Letters::NONE;
        for other in game.on_map() {
            let is_near = other.pos.distance_squared(maker.pos) <= EARSHOT * EARSHOT;
            heard_by.set(other.letter, is_near && !maker.sees.with(letter).contains(other.letter));
        }
        let Some(thief) = self.thieves.get_mut(letter.index()) else { return };
        if heard_by != Letters::NONE || thief.noise.heard_by != Letters::NONE {
            self.has_changed = true;
        }
        thief.noise = Noise { pos: maker.pos, until: game.played() + NOISE_MS, heard_by };
    }
}
