//! How large the buffers are: a choice that the host makes at compile time.

use crate::buffer::{AnyString, AnyVec};
use crate::features::{heist, sync};
use crate::form::MapForm;

/// One for each letter.
pub const MAX_PLAYERS: usize = 26;

/// The most that `rows * (columns + 1)` can be, so that a `DISPLAY` fits one datagram.
pub const MAX_CELLS: usize = 65_507 - "DISPLAY\n".len();

pub(crate) const MAX_NAME_BYTES: usize = 50;

/// The most piles that a game can start with.
pub(crate) const MAX_PILES: u8 = 100;

/// Every player may leave a pile, too.
pub(crate) const MAX_PILES_ON_MAP: usize = MAX_PILES as usize + MAX_PLAYERS;

/// As in the deal, half of the room spots must stay free, and the piles must fit one update.
pub(crate) const fn most_piles_in_heist(room_spots: u16) -> usize {
    smaller(room_spots as usize / 2, MAX_PILES as usize)
}

/// Room for the default rules, in whichever modes are compiled in.
pub(crate) const fn default_piles(room_spots: u16) -> usize {
    if heist::IS_ON { larger(most_piles_in_heist(room_spots), 30) } else { 30 }
}

/// The sizes of a game's buffers. Implement it with [`capacity!`](crate::capacity).
#[allow(missing_docs)]
pub trait Capacity: Clone {
    #[doc(hidden)]
    const LIMITS: Limits;
    #[doc(hidden)]
    type Cells<T: Clone>: AnyVec<T, u16>;
    #[doc(hidden)]
    type Tiles<T: Clone>: AnyVec<T, u16>;
    #[doc(hidden)]
    type Runs<T: Clone>: AnyVec<T, u16>;
    #[doc(hidden)]
    type Players<T: Clone>: AnyVec<T, u8>;
    #[doc(hidden)]
    type Memories<T: Clone>: AnyVec<T, u16>;
    #[doc(hidden)]
    type Piles<T: Clone>: AnyVec<T, u8>;
    #[doc(hidden)]
    type Seats<T: Clone>: AnyVec<T, u8>;
    #[doc(hidden)]
    type Quests<T: Clone>: AnyVec<T, u8>;
    #[doc(hidden)]
    type Tasks<T: Clone>: AnyVec<T, u8>;
    #[doc(hidden)]
    type Visits<T: Clone>: AnyVec<T, u16>;
    #[doc(hidden)]
    type Keys<T: Clone>: AnyVec<T, u8>;
    #[doc(hidden)]
    type Form: MapForm;
    #[doc(hidden)]
    type DrawnMaps<T: Clone>: AnyVec<T, u32>;
    #[doc(hidden)]
    type Name: AnyString<u8>;
}

/// Declares a [`Capacity`]. Every field is optional.
///
/// | field | room for | default |
/// |---|---|---|
/// | `rows`, `columns` | a map of this size, or another shape with no longer a `DISPLAY` | 21, 79 |
/// | `tiles` | tiles other than rock; each costs one byte, and one bit a player | all of them |
/// | `players` | letters, at most 26 | 26 |
/// | `name_bytes` | each name, from 4 to 50 bytes; a longer one is cut | 50 |
/// | `piles` | piles; `drop_on_quit` needs one more for each player, and a heist half of the room spots, up to 100 | 30, or with the feature `heist` enough for one |
/// | `keys` | a classic player's keys that wait for a table's `max_pace`, at most 255 | 0 |
/// | `drawn_map_bytes` | the map as each classic client of a table knows it, to spare drawing it again | 0 |
/// | `spectators` | sync spectators, at most 64 (feature `sync`) | 2 |
/// | `quests`, `tasks` | those of a book that one round can have, at most 16 and 64 (feature `quests`) | 8, 32 |
/// | `runs` | unbroken horizontal runs of room spots (feature `quests`) | the worst case |
/// | `baked` | a [`Baked`](crate::map::Baked) map, in place of map text | `false` |
/// | `sight_table` | only baked maps with a sight table, which is then used | `false` |
///
/// `capacity!(Fitted for MAP { players: 4 })` takes all that concerns the map from the constant
/// `MAP`, which is baked.
///
/// A capacity never changes how a game is played. One that doesn't fit is refused when it starts, and
/// [`Round::shortfall`](crate::Round::shortfall) then says what to raise.
///
/// ```
/// use nuggets_core::{Round, Setup};
///
/// nuggets_core::capacity!(Board { rows: 21, columns: 79, tiles: 750, runs: 30 });
///
/// let mut round = Round::<Board>::new();
/// round.start(&Setup::new(nuggets_maps::DEFAULT.text.as_bytes(), 7))?;
/// assert!(size_of_val(&round) < 12_000);
/// # Ok::<(), nuggets_core::SetupError>(())
/// ```
#[macro_export]
macro_rules! capacity {
    ($(#[$meta:meta])* $visibility:vis $name:ident for $map:path { $($fields:tt)* }) => {
        $crate::capacity!(@from $map.limits(); $(#[$meta])* $visibility $name { $($fields)* });
    };
    ($(#[$meta:meta])* $visibility:vis $name:ident { $($fields:tt)* }) => {
        $crate::capacity!(@from Limits::DEFAULT; $(#[$meta])* $visibility $name { $($fields)* });
    };
    // One rule for each field, so that a misspelt one gets a clear error.
    (@set $limits:ident.rows = $value:expr) => { $limits.rows = $value };
    (@set $limits:ident.columns = $value:expr) => { $limits.columns = $value };
    (@set $limits:ident.tiles = $value:expr) => { $limits.tiles = $value };
    (@set $limits:ident.players = $value:expr) => { $limits.players = $value };
    (@set $limits:ident.name_bytes = $value:expr) => { $limits.name_bytes = $value };
    (@set $limits:ident.piles = $value:expr) => { $limits.piles = $value };
    (@set $limits:ident.keys = $value:expr) => { $limits.keys = $value };
    (@set $limits:ident.drawn_map_bytes = $value:expr) => { $limits.drawn_map_bytes = $value };
    (@set $limits:ident.spectators = $value:expr) => { $limits.spectators = $value };
    (@set $limits:ident.quests = $value:expr) => { $limits.quests = $value };
    (@set $limits:ident.tasks = $value:expr) => { $limits.tasks = $value };
    (@set $limits:ident.runs = $value:expr) => { $limits.runs = $value };
    (@set $limits:ident.baked = $value:expr) => { $limits.baked = $value };
    (@set $limits:ident.sight_table = $value:expr) => { $limits.sight_table = $value };
    (@set $limits:ident.$other:ident = $value:expr) => {
        compile_error!(concat!(
            "`capacity!` has no field `", stringify!($other), "`; its fields are rows, columns, \
            tiles, players, name_bytes, piles, keys, drawn_map_bytes, spectators, quests, tasks, \
            runs, baked and sight_table"
        ))
    };
    (@from $base:expr; $(#[$meta:meta])* $visibility:vis $name:ident { $($field:ident: $value:expr),* $(,)? }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        $visibility struct $name;

        const _: () = {
            use $crate::__private::{FixedString, FixedVec, Form, Limits};

            const LIMITS: Limits = {
                #[allow(unused_mut)]
                let mut limits = $base;
                $($crate::capacity!(@set limits.$field = $value);)*
                limits
            };
            assert!(LIMITS.players <= 26, "there are only 26 letters");
            assert!(matches!(LIMITS.name_bytes, 4..=50), "a name has room for 4 to 50 bytes");
            assert!(LIMITS.baked || !LIMITS.sight_table, "only a baked map has a sight table");
            assert!(LIMITS.spectators <= 64, "at most 64 spectators");
            assert!(LIMITS.quests <= 16 && LIMITS.tasks <= 64, "at most 16 quests and 64 tasks");

            impl $crate::Capacity for $name {
                const LIMITS: Limits = LIMITS;
                type Cells<T: Clone> = FixedVec<T, { LIMITS.strips() }, u16>;
                type Tiles<T: Clone> = FixedVec<T, { LIMITS.tiles() }, u16>;
                type Runs<T: Clone> = FixedVec<T, { LIMITS.runs() }, u16>;
                type Players<T: Clone> = FixedVec<T, { LIMITS.players }, u8>;
                type Memories<T: Clone> = FixedVec<T, { LIMITS.memories() }, u16>;
                type Piles<T: Clone> = FixedVec<T, { LIMITS.piles }, u8>;
                type Seats<T: Clone> = FixedVec<T, { LIMITS.seats() }, u8>;
                type Quests<T: Clone> = FixedVec<T, { LIMITS.quests }, u8>;
                type Tasks<T: Clone> = FixedVec<T, { LIMITS.tasks }, u8>;
                type Visits<T: Clone> = FixedVec<T, { LIMITS.visits() }, u16>;
                type Keys<T: Clone> = FixedVec<T, { LIMITS.keys }, u8>;
                type Form = Form<{ LIMITS.baked }>;
                type DrawnMaps<T: Clone> = FixedVec<T, { LIMITS.drawn_map_bytes }, u32>;
                type Name = FixedString<{ LIMITS.name_bytes }, u8>;
            }
        };
    };
}

capacity! {
    /// Room for everything that the rules allow. A server takes about 560 KB, so box it.
    pub Desktop {
        rows: 1,
        columns: MAX_CELLS - 1,
        piles: MAX_PILES_ON_MAP,
        keys: 250,
        drawn_map_bytes: 256 << 10,
        spectators: 64,
        quests: 16,
        tasks: 64,
    }
}

/// The arguments of `capacity!`, and the buffer lengths that follow from them.
#[allow(missing_docs)]
pub struct Limits {
    pub rows: usize,
    pub columns: usize,
    pub tiles: usize,
    pub players: usize,
    pub name_bytes: usize,
    pub piles: usize,
    pub keys: usize,
    pub drawn_map_bytes: usize,
    pub spectators: usize,
    pub quests: usize,
    pub tasks: usize,
    pub runs: usize,
    pub baked: bool,
    pub sight_table: bool,
}

#[allow(missing_docs)]
impl Limits {
    pub const DEFAULT: Self = Self {
        rows: 21,
        columns: 79,
        tiles: usize::MAX,
        players: 26,
        name_bytes: 50,
        piles: default_piles(u16::MAX),
        keys: 0,
        drawn_map_bytes: 0,
        spectators: 2,
        quests: 8,
        tasks: 32,
        runs: usize::MAX,
        baked: false,
        sight_table: false,
    };

    const fn cells(&self) -> usize {
        self.rows * (self.columns + 1)
    }

    pub const fn strips(&self) -> usize {
        self.cells().div_ceil(32)
    }

    pub const fn tiles(&self) -> usize {
        smaller(self.tiles, self.rows * self.columns)
    }

    pub const fn runs(&self) -> usize {
        smaller(self.runs, smaller(self.tiles(), self.cells() / 2))
    }

    pub const fn memories(&self) -> usize {
        (self.players * self.tiles()).div_ceil(32)
    }

    /// For players, the classic spectator and sync ones.
    pub const fn seats(&self) -> usize {
        self.players + 1 + if sync::IS_ON { self.spectators } else { 0 }
    }

    pub const fn visits(&self) -> usize {
        self.players * self.runs().div_ceil(32)
    }
}

pub(crate) const fn smaller(a: usize, b: usize) -> usize {
    if a < b { a } else { b }
}

pub(crate) const fn larger(a: usize, b: usize) -> usize {
    if a > b { a } else { b }
}
