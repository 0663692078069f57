//! One player.

use super::letter::{Letter, Letters};
use super::name::{KeptName, Name};
use super::progress::Progress;
use crate::capacity::Capacity;
use crate::features::{quests, sync};
use crate::map::Pos;

#[derive(Clone)]
pub(crate) struct Player<C: Capacity> {
    pub(crate) name: KeptName<C>,
    pub(crate) letter: Letter,
    /// Where they stand, or stood when they left.
    pub(crate) pos: Pos,
    pub(crate) purse: u16,
    /// How many tiles other than rock they have seen, kept up because a mission asks at every step.
    pub(crate) tiles_known: quests::Field<u16>,
    /// The other players in sight.
    pub(crate) sees: Letters,
    /// How many moves they have asked for, blocked ones too.
    pub(crate) presses: sync::Field<u32>,
    /// A bit for each block of the map in which the latest input showed them a new tile.
    pub(crate) revealed_blocks: sync::Field<[u32; 2]>,
    pub(crate) progress: quests::Field<Progress<C>>,
}

impl<C: Capacity> Player<C> {
    pub(super) fn new(letter: Letter, name: &Name, pos: Pos) -> Self {
        Self {
            name: KeptName::new(name),
            letter,
            pos,
            purse: 0,
            tiles_known: quests::field(0),
            sees: Letters::NONE,
            presses: sync::field(0),
            revealed_blocks: sync::field([0; 2]),
            progress: quests::field(Progress::new()),
        }
    }
}
