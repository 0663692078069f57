//! What a move does in a heist: it takes time, finds, robs, banks and is heard.

use super::briefing::Deed;
use super::rules::{EARSHOT, HEAVY, NOISE_MS, SAFETY_MS, SLACK_MS, loot_of, rest_after};
use super::state::{Heist, Noise, tell};
use crate::capacity::Capacity;
use crate::features::heist;
use crate::game::{Game, Letter, Letters, Move, Step};

impl<C: Capacity> Heist<C> {
    /// As [`Game::press`], and it reports who banked in each step. A key that comes too soon after
    /// the last is as if blocked.
    pub(crate) fn press(
        &mut self,
        game: &mut Game<C>,
        mover: Letter,
        key: Move,
        reports_meetings: bool,
        mut report: impl FnMut(&mut Game<C>, Step, Letters),
    ) -> Option<()> {
        let (now, thief) = (game.played(), *self.thieves.get(mover.index())?);
        if thief.rested_at > now + SLACK_MS {
            game.count_press(mover);
            return None;
        }
        let is_heavy = thief.carried >= HEAVY;
        let (mut tiles, mut collected) = (0, 0);
        let key = if is_heavy { Move::Step(key.direction()) } else { key };
        game.press(mover, key, reports_meetings, |game, step| {
            let banked = self.stepped(game, step, game.changes.collected - collected);
            tiles += 1;
            collected = game.changes.collected;
            report(game, step, banked);
        });
        if tiles == 0 {
            return None;
        }
        let rested_at = &mut self.thieves.get_mut(mover.index())?.rested_at;
        *rested_at = now.max(*rested_at) + rest_after(tiles, is_heavy);
        // Heavy steps renew their noise only when it is half over, which spares updates.
        if tiles > 1 || (is_heavy && thief.noise.until <= now + NOISE_MS / 2) {
            self.make_noise(game, mover);
        }
        Some(())
    }

    /// Gives those who banked.
    fn stepped(&mut self, game: &mut Game<C>, step: Step, found: u16) -> Letters {
        let Step { mover, swapped, .. } = step;
        if found > 0 {
            self.load(game, mover, found);
        }
        let mut banked = Letters::NONE;
        for letter in [Some(mover), swapped].into_iter().flatten() {
            self.arrive(game, letter);
            banked.set(letter, self.bank(game, letter));
        }
        if let Some(other) = swapped {
            self.rob(game, mover, other);
        }
        banked
    }

    fn load(&mut self, game: &mut Game<C>, letter: Letter, found: u16) -> Option<()> {
        // The classic step has put it in the purse, where it doesn't belong yet.
        game.player_mut(letter)?.purse -= found;
        self.thieves.get_mut(letter.index())?.carried += found;
        self.note(game, letter, Deed::Found(found));
        self.mine(game, game.player(letter)?.pos);
        Some(())
    }

    /// A player has come to a new spot, by their own step or by a swap.
    fn arrive(&mut self, game: &mut Game<C>, letter: Letter) -> Option<()> {
        let is_sheltered = self.shelters(game.player(letter)?.pos);
        // Noises are told nearest first, so a step can change which are told, and in what order.
        let hears_several = self.heard_by(letter, game.played()).count() > 1;
        let thief = self.thieves.get_mut(letter.index())?;
        let was_sheltered = core::mem::replace(&mut thief.is_sheltered, is_sheltered);
        if was_sheltered != is_sheltered || hears_several {
            game.changes.heist = heist::field(true);
        }
        Some(())
    }

    fn rob(&mut self, game: &mut Game<C>, robber: Letter, victim: Letter) -> Option<()> {
        let now = game.played();
        let [taker, giver] =
            self.thieves.get_disjoint_mut([robber.index(), victim.index()]).ok()?;
        let loot = loot_of(giver.carried);
        if loot == 0 || taker.is_safe(now) || giver.is_safe(now) {
            return None;
        }
        taker.carried += loot;
        giver.carried -= loot;
        giver.safe_until = now + SAFETY_MS;
        game.changes.collected += loot;
        game.changes.gold = true;
        self.note(game, robber, Deed::Robbed(victim, loot));
        self.note(game, victim, Deed::RobbedBy(robber, loot))
    }

    /// Returns whether the player is at a camp, and had anything to bank.
    fn bank(&mut self, game: &mut Game<C>, letter: Letter) -> bool {
        let Some(player) = game.player_mut(letter) else { return false };
        let Some(thief) = self.thieves.get_mut(letter.index()) else { return false };
        if thief.carried == 0 || !self.camps.contains(&player.pos) {
            return false;
        }
        let nuggets = core::mem::take(&mut thief.carried);
        player.purse += nuggets;
        game.changes.note_standings();
        self.note(game, letter, Deed::Banked(nuggets));
        true
    }

    fn note(&mut self, game: &mut Game<C>, letter: Letter, deed: Deed) -> Option<()> {
        let latest = &mut self.thieves.get_mut(letter.index())?.deed;
        *latest = Some((latest.map_or(0, |(count, _)| count.wrapping_add(1)), deed));
        tell(game, letter);
        Some(())
    }

    /// Those who see the maker need no hint.
    fn make_noise(&mut self, game: &mut Game<C>, letter: Letter) -> Option<()> {
        let maker = game.player(letter)?;
        let hearers = game.on_map().filter(|other| {
            !maker.sees.with(letter).contains(other.letter)
                && other.pos.distance_squared(maker.pos) <= EARSHOT * EARSHOT
        });
        let heard_by = hearers.fold(Letters::NONE, |all, hearer| all.with(hearer.letter));
        let noise = Noise { pos: maker.pos, until: game.played() + NOISE_MS, heard_by };
        let before = core::mem::replace(&mut self.thieves.get_mut(letter.index())?.noise, noise);
        if heard_by != Letters::NONE || before.heard_by != Letters::NONE {
            game.changes.heist = heist::field(true);
        }
        Some(())
    }
}
