//! What a move does in a heist: it takes time, finds, robs, banks and is heard.

use super::briefing::Deed;
use super::rules::{EARSHOT, HEAVY, NOISE_MS, SAFETY_MS, SLACK_MS, loot_of, rest_after};
use super::state::{Heist, Noise, tell};
use crate::capacity::Capacity;
use crate::features::heist;
use crate::game::{Game, Letter, Letters, Move, Step};

impl<C: Capacity> Heist<C> {
    /// As [`Game::press`]. A key that comes too soon after the last is as if blocked.
    pub(crate) fn press(
        &mut self,
        game: &mut Game<C>,
        mover: Letter,
        key: Move,
        reports_meetings: bool,
        mut report: impl FnMut(&mut Game<C>, Step),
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
            self.stepped(game, step, game.changes.collected - collected);
            (tiles, collected) = (tiles + 1, game.changes.collected);
            report(game, step);
        });
        let rested_at = &mut self.thieves.get_mut(mover.index()).filter(|_| tiles > 0)?.rested_at;
        *rested_at = now.max(*rested_at) + rest_after(tiles, is_heavy);
        // Heavy steps renew their noise only when it is half over, which spares updates.
        if tiles > 1 || (is_heavy && thief.noise.until <= now + NOISE_MS / 2) {
            self.make_noise(game, mover);
        }
        Some(())
    }

    fn stepped(&mut self, game: &mut Game<C>, step: Step, found: u16) -> Option<()> {
        let Step { mover, swapped, .. } = step;
        if found > 0 {
            // The classic step has put it in the purse, where it doesn't belong yet.
            game.player_mut(mover)?.purse -= found;
            self.thieves.get_mut(mover.index())?.carried += found;
            self.note(game, mover, Deed::Found(found));
            self.mine(game, game.player(mover)?.pos);
        }
        self.arrive(game, mover);
        let other = swapped?;
        self.arrive(game, other);
        self.rob(game, mover, other)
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
        self.bank(game, letter)
    }

    fn rob(&mut self, game: &mut Game<C>, robber: Letter, victim: Letter) -> Option<()> {
        let now = game.played();
        let [taker, giver] =
            self.thieves.get_disjoint_mut([robber.index(), victim.index()]).ok()?;
        let loot = loot_of(giver.carried);
        (loot > 0 && !taker.is_safe(now) && !giver.is_safe(now)).then_some(())?;
        (taker.carried, giver.carried) = (taker.carried + loot, giver.carried - loot);
        giver.safe_until = now + SAFETY_MS;
        (game.changes.collected, game.changes.gold) = (game.changes.collected + loot, true);
        self.note(game, robber, Deed::Robbed(victim, loot));
        self.note(game, victim, Deed::RobbedBy(robber, loot))
    }

    fn bank(&mut self, game: &mut Game<C>, letter: Letter) -> Option<()> {
        let player = game.player_mut(letter).filter(|player| self.camps.contains(&player.pos))?;
        let carried = &mut self.thieves.get_mut(letter.index())?.carried;
        let nuggets = Some(core::mem::take(carried)).filter(|nuggets| *nuggets > 0)?;
        player.purse += nuggets;
        game.changes.note_standings();
        self.note(game, letter, Deed::Banked(nuggets))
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
