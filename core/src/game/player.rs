//! One player.

use super::letter::{Letter, Letters};
use super::name::Name;
use crate::capacity::Capacity;
use crate::map::Pos;
use core::marker::PhantomData;

#[derive(Clone)]
pub(crate) struct Player<C: Capacity> {
    pub(crate) name: Name,
    pub(crate) letter: Letter,
    /// Where they stand, or stood when they left.
    pub(crate) pos: Pos,
    pub(crate) purse: u16,
    /// How many tiles other than rock they have seen, kept up because a mission asks at every step.
    #[cfg(feature = "quests")]
    pub(crate) tiles_known: u16,
    /// The other players in sight.
    pub(crate) sees: Letters,
    /// How many moves they have asked for, blocked ones too.
    #[cfg(feature = "sync")]
    pub(crate) presses: u32,
    /// A bit for each block of the map in which the latest input showed them a new tile.
    #[cfg(feature = "sync")]
    pub(crate) revealed_blocks: [u32; 2],
    #[cfg(feature = "quests")]
    pub(crate) progress: super::Progress<C>,
    capacity: PhantomData<C>,
}

impl<C: Capacity> Player<C> {
    pub(super) fn new(letter: Letter, name: &Name, pos: Pos) -> Self {
        Self {
            name: name.clone(),
            letter,
            pos,
            purse: 0,
            #[cfg(feature = "quests")]
            tiles_known: 0,
            sees: Letters::NONE,
            #[cfg(feature = "sync")]
            presses: 0,
            #[cfg(feature = "sync")]
            revealed_blocks: [0; 2],
            #[cfg(feature = "quests")]
            progress: super::Progress::new(),
            capacity: PhantomData,
        }
    }
}
