//! What one seat knows of a heist, beyond what it sees.

use super::rules::{HEAVY, MOST_CAMPS, MOST_RUMOURS};
use crate::game::{Letter, MAX_PLAYERS};
use crate::map::Pos;

/// A player is told of only this many noises, the nearest.
const MOST_NOISES: usize = 4;

/// What happened to a player's load. Each has the nuggets that it concerned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Deed {
    Found(u16),
    Banked(u16),
    Robbed(Letter, u16),
    RobbedBy(Letter, u16),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Load {
    pub(crate) carried: u16,
    pub(crate) is_safe: bool,
}

/// What one seat knows of a heist, beyond what it sees. Banked gold is in the standings.
///
/// ```
/// # use nuggets_core::{Input, Letter, Name, Round, Setup, view::Viewpoint};
/// # fn report(round: &Round, ada: Letter) {
/// if let Some(heist) = round.vantage(Some(ada)).heist() {
///     println!("Ada has {} to take to one of {:?}", heist.carried(ada), heist.camps());
/// }
/// # }
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Briefing {
    pub(crate) camps: heapless::Vec<Pos, MOST_CAMPS, u8>,
    pub(crate) rumours: heapless::Vec<(Pos, u16), MOST_RUMOURS, u8>,
    pub(crate) noises: heapless::Vec<Pos, MOST_NOISES, u8>,
    /// By letter.
    pub(crate) loads: heapless::Vec<Load, MAX_PLAYERS, u8>,
    /// The viewer's latest deed, with a counter so that two equal deeds in a row are told apart.
    pub(crate) deed: Option<(u8, Deed)>,
    pub(crate) viewer: Option<Letter>,
}

impl Briefing {
    /// A load of this many nuggets is slow, loud, easy to rob, and too much to sprint with.
    pub const HEAVY: u16 = HEAVY;

    /// Every camp, seen or not.
    pub fn camps(&self) -> &[Pos] {
        &self.camps
    }

    /// For each vein that has gold left, oldest first: a spot from which all of it is in sight,
    /// and the nuggets that it began with.
    pub fn rumours(&self) -> &[(Pos, u16)] {
        &self.rumours
    }

    /// Where someone out of sight was just heard, nearest first.
    pub fn noises(&self) -> &[Pos] {
        &self.noises
    }

    /// The nuggets that a player has yet to bank.
    pub fn carried(&self, letter: Letter) -> u16 {
        self.loads.get(letter.index()).map_or(0, |load| load.carried)
    }

    /// Whether a player is near a camp or has just been robbed, and so can neither rob nor be
    /// robbed.
    pub fn is_safe(&self, letter: Letter) -> bool {
        self.loads.get(letter.index()).is_some_and(|load| load.is_safe)
    }

    /// Whether the player whose view this is has a [heavy](Self::HEAVY) load.
    pub fn is_heavy(&self) -> bool {
        self.own_load() >= HEAVY
    }

    pub(crate) fn own_load(&self) -> u16 {
        self.viewer.map_or(0, |viewer| self.carried(viewer))
    }

    /// The load that `victim` could be robbed from; 0 if they are safe. The viewer's own safety is
    /// ignored, as a chase may begin at a camp.
    pub(crate) fn robbable_load(&self, victim: Letter) -> u16 {
        if self.is_safe(victim) || Some(victim) == self.viewer { 0 } else { self.carried(victim) }
    }
}
