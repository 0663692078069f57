//! The heist's rules again, as plainly as `docs/heist.md` states them, for the model of a game.

use super::start::steps;
use nuggets_core::map::Pos;
use nuggets_core::view::Viewpoint;
use nuggets_core::{Move, Round};
use std::collections::BTreeMap;

/// Within so many steps of a camp, everyone is safe.
pub(super) const SHELTER: u16 = 4;

#[derive(Clone, Copy, Default)]
struct Thief {
    carried: u16,
    banked: u16,
    rested_at: u32,
    safe_until: u32,
    /// Where they landed, or last stepped or were swapped to.
    pos: Option<Pos>,
}

/// Where camps and veins are is up to the dice, and so is read from the round.
pub(crate) struct Heist {
    pub(crate) camps: Vec<Pos>,
    pub(crate) rumours: Vec<Pos>,
    piles: BTreeMap<Pos, u16>,
    thieves: [Thief; 26],
    now: u32,
}

impl Heist {
    pub(crate) fn new(round: &Round) -> Option<Self> {
        let camps = round.vantage(None).heist()?.camps().to_vec();
        let (rumours, thieves) = Default::default();
        Some(Self { camps, rumours, piles: round.piles().collect(), thieves, now: 0 })
    }

    pub(crate) fn is_carrying(&self, player: usize) -> bool {
        self.thieves[player].carried > 0
    }

    fn is_safe(&self, player: usize) -> bool {
        let Thief { safe_until, pos, .. } = self.thieves[player];
        safe_until > self.now || self.camps.iter().any(|camp| steps(*camp, pos.unwrap()) <= SHELTER)
    }

    /// What a key does for this player now.
    pub(crate) fn allow(&self, player: usize, key: Move) -> Option<Move> {
        let thief = self.thieves[player];
        let key = if thief.carried >= 40 { Move::Step(key.direction()) } else { key };
        (thief.rested_at <= self.now + 450).then_some(key)
    }

    /// `tiles` counts from 1 within a move.
    pub(crate) fn step(
        &mut self,
        mover: usize,
        (from, to): (Pos, Pos),
        other: Option<usize>,
        tiles: u32,
    ) {
        let thief = &mut self.thieves[mover];
        let rest = |tiles: u32| (150 + 60 * (tiles - 1)).min(1000);
        thief.rested_at = match tiles {
            1 => thief.rested_at.max(self.now) + if thief.carried >= 40 { 200 } else { 150 },
            _ => thief.rested_at + rest(tiles) - rest(tiles - 1),
        };
        thief.carried += self.piles.remove(&to).unwrap_or(0);
        thief.pos = Some(to);
        if let Some(other) = other {
            self.thieves[other].pos = Some(from);
            let load = self.thieves[other].carried;
            let loot = load.div_ceil(if load >= 40 { 2 } else { 5 });
            if loot > 0 && !self.is_safe(mover) && !self.is_safe(other) {
                self.thieves[mover].carried += loot;
                self.thieves[other].carried -= loot;
                self.thieves[other].safe_until = self.now + 2000;
            }
        }
        for (player, pos) in [(mover, to)].into_iter().chain(other.map(|other| (other, from))) {
            if self.camps.contains(&pos) {
                self.thieves[player].banked += std::mem::take(&mut self.thieves[player].carried);
            }
        }
    }

    pub(crate) fn pass_time(&mut self, millis: u32, round: &Round) {
        let bell = u32::from(round.clock().unwrap().seconds) * 1000;
        let is_vein_due = millis / 10_000 > self.now / 10_000 && millis < bell;
        self.now = millis.min(bell);
        let vein: Vec<_> = round.piles().filter(|(pos, _)| !self.piles.contains_key(pos)).collect();
        assert!(vein.len() <= if is_vein_due { 4 } else { 0 }, "a vein at {millis} ms");
        let worth = 4 + 16 * (self.now / 1000) / (bell / 1000);
        assert!(vein.iter().all(|(_, nuggets)| u32::from(*nuggets) == worth));
        self.piles.extend(vein);
    }

    pub(crate) fn leave(&mut self, player: usize, round: &Round) {
        let gold =
            self.piles.values().sum::<u16>() + std::mem::take(&mut self.thieves[player].carried);
        assert_eq!(round.unclaimed(), gold, "a leaver's load stays on the map");
        self.piles = round.piles().collect();
    }

    pub(crate) fn check(&mut self, round: &Round) {
        let told = round.vantage(None).heist().unwrap();
        self.rumours = told.rumours().iter().map(|(centre, _)| *centre).collect();
        assert_eq!(BTreeMap::from_iter(round.piles()), self.piles);
        assert!(self.camps.iter().all(|camp| !self.piles.contains_key(camp)));
        for row in round.standings() {
            let thief = &mut self.thieves[row.letter.index()];
            thief.pos = thief.pos.or(round.position(row.letter));
            let Thief { carried, banked, .. } = *thief;
            let found = (told.carried(row.letter), row.purse, told.is_safe(row.letter));
            assert_eq!(
                found,
                (carried, banked, self.is_safe(row.letter.index())),
                "{}",
                row.letter
            );
        }
    }
}
