//! What a quest and a task ask for and pay. A definition has no status.

use crate::game::{Achievements, experience_for};
use crate::map::Pos;

/// A quest. Its id is its number in the book.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Quest<'a> {
    /// What players call it.
    pub title: &'a str,
    /// It starts only in these.
    pub modes: Modes,
    /// It starts only at this level or above.
    pub needs_level: u8,
    /// It starts only with a purse of this or more.
    pub needs_purse: u16,
    /// It starts only when these are completed.
    pub needs: Achievements,
    /// It fails if it isn't completed within this many of the player's own steps. 0 is no limit.
    pub step_budget: u16,
    /// It fails for everyone else when one player completes it.
    pub first_to_finish: bool,
    /// Paid on completion.
    pub reward: Reward<'a>,
}

impl Quest<'_> {
    /// The experience that [`Self::needs_level`] takes.
    pub fn needs_experience(&self) -> u32 {
        experience_for(self.needs_level)
    }
}

/// The kinds of round that a quest is for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Modes {
    /// Every round.
    #[default]
    Any,
    /// Only the classic race.
    Race,
    /// Only the heist.
    Heist,
}

impl Modes {
    /// Whether a heist is among them, or else whether a race is.
    pub fn include(self, is_heist: bool) -> bool {
        self == Self::Any || is_heist == (self == Self::Heist)
    }
}

/// A task. Its id is its number in the book.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Task<'a> {
    /// What players call it.
    pub title: &'a str,
    /// The quest that it belongs to.
    pub quest: u8,
    /// Where it is in that quest's tree.
    pub place: Place,
    /// It opens only when these are completed.
    pub needs: Achievements,
    /// What completes it.
    pub mission: Mission,
    /// Paid on completion.
    pub reward: Reward<'a>,
}

impl Task<'_> {
    /// The title of the task that stands for `all = true` in a compiled book.
    pub const CHECKLIST_TITLE: &'static str = "All of these";

    /// Whether this is the task that stands for `all = true`. It is not for players to read.
    pub fn is_checklist(&self) -> bool {
        self.title == Self::CHECKLIST_TITLE
            && self.place == Place::First
            && self.mission == Mission::Nothing
    }
}

/// Where a task is in its quest. Tasks of one quest in the same place in its tree are
/// alternatives: completing one closes the others.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Place {
    /// At the start of the tree.
    #[default]
    First,
    /// Next after this task.
    After(u8),
    /// Beside the tree: open while a task of the same quest that needs it is next in line.
    Errand,
}

/// What a quest or task pays.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reward<'a> {
    /// Experience gives levels.
    pub experience: u16,
    /// Empty if there is none.
    pub badge: &'a str,
}

/// What completes a task.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mission {
    /// Nothing more than what the task needs in order to open.
    #[default]
    Nothing,
    /// Hold this many nuggets.
    Hold(u16),
    /// Pick up this many piles while the task is open.
    PickUp(u16),
    /// Have been in this many different rooms.
    VisitRooms(u16),
    /// Be in the room that has this spot.
    VisitRoomAt(Pos),
    /// Have seen this many different players.
    SeePlayers(u16),
    /// Swap this many times while the task is open.
    Swap(u16),
    /// Land on this many passage spots while the task is open.
    WalkPassages(u16),
    /// Have seen this percentage of the tiles other than rock.
    Uncover(u16),
    /// Go this many spots in one sprint while the task is open.
    Sprint(u16),
    /// Bank this many nuggets at a heist's camps while the task is open.
    Bank(u16),
    /// Carry this many nuggets at once in a heist while the task is open.
    Carry(u16),
    /// Take gold from a rival this many times while the task is open.
    Rob(u16),
    /// Win the round, with the task open.
    Win,
}

impl Mission {
    /// The [`count`](super::Progress::count) that completes it.
    pub fn goal(self) -> u16 {
        match self {
            Self::VisitRoomAt(_) | Self::Win => 1,
            _ => self.to_fields().1,
        }
    }

    pub(super) fn is_in_version_1(self) -> bool {
        !matches!(self, Self::Bank(_) | Self::Carry(_) | Self::Rob(_) | Self::Win)
    }

    pub(super) fn to_fields(self) -> (u8, u16, u16) {
        match self {
            Self::Nothing => (0, 0, 0),
            Self::Hold(goal) => (1, goal, 0),
            Self::PickUp(goal) => (2, goal, 0),
            Self::VisitRooms(goal) => (3, goal, 0),
            Self::VisitRoomAt(pos) => (4, pos.row, pos.column),
            Self::SeePlayers(goal) => (5, goal, 0),
            Self::Swap(goal) => (6, goal, 0),
            Self::WalkPassages(goal) => (7, goal, 0),
            Self::Uncover(goal) => (8, goal, 0),
            Self::Sprint(goal) => (9, goal, 0),
            Self::Bank(goal) => (10, goal, 0),
            Self::Carry(goal) => (11, goal, 0),
            Self::Rob(goal) => (12, goal, 0),
            Self::Win => (13, 0, 0),
        }
    }

    pub(super) fn from_fields(kind: u8, first: u16, second: u16) -> Option<Self> {
        Some(match kind {
            0 => Self::Nothing,
            1 => Self::Hold(first),
            2 => Self::PickUp(first),
            3 => Self::VisitRooms(first),
            4 => Self::VisitRoomAt(Pos { row: first, column: second }),
            5 => Self::SeePlayers(first),
            6 => Self::Swap(first),
            7 => Self::WalkPassages(first),
            8 => Self::Uncover(first),
            9 => Self::Sprint(first),
            10 => Self::Bank(first),
            11 => Self::Carry(first),
            12 => Self::Rob(first),
            13 => Self::Win,
            _ => return None,
        })
    }
}
