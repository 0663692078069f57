//! What a client knows of the game.

use super::roster::Roster;
use crate::capacity::Capacity;
use crate::game::Letter;
use crate::map::{MAX_CELLS, Pos, Size, Tile};
use crate::round::{Round, Standing};
use crate::sight::Light;
use core::cell::Cell;

/// What stands on a spot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Occupant {
    /// The player whose view this is.
    Me,
    /// Another player.
    Player(Letter),
    /// A pile.
    Gold,
    /// A printable ASCII symbol of some other server's own.
    Other(u8),
}

impl Occupant {
    /// Its character in a display.
    pub const fn symbol(self) -> char {
        match self {
            Self::Me => '@',
            Self::Player(letter) => letter.to_char(),
            Self::Gold => '*',
            Self::Other(symbol) => symbol as char,
        }
    }
}

/// Why nobody may move yet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Wait {
    /// So many more must join.
    ForPlayers(u8),
    /// The host hasn't started the game.
    ForHost,
}

impl Wait {
    pub(crate) fn new(is_held: bool, players_awaited: u8) -> Option<Self> {
        (players_awaited > 0)
            .then_some(Self::ForPlayers(players_awaited))
            .or(is_held.then_some(Self::ForHost))
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Square {
    pub(crate) tile: Tile,
    pub(crate) occupant: Option<Occupant>,
    pub(crate) is_in_sight: bool,
}

impl Square {
    pub(crate) const UNSEEN: Self = Self { tile: Tile::Rock, occupant: None, is_in_sight: false };
}

/// One player's screen, or the spectator's, for a map of up to `CELLS` = rows × (columns + 1).
///
/// ```
/// use nuggets_core::{Input, Letter, Name, Round, Setup, client::View};
///
/// let (mut round, mut view): (Box<Round>, Box<View>) = Default::default();
/// round.start(&Setup::new(b"|..#####", 1))?;
/// round.apply(Input::Join(&Name::new(b"Ada").unwrap()));
/// view.show(&round, Letter::from_char('A'));
/// let screen: String = view.size().positions().map(|pos| view.symbol(pos)).collect();
/// assert!(screen == "|@*#    " || screen == "|*@#    ");
/// # Ok::<(), nuggets_core::SetupError>(())
/// ```
#[derive(Clone)]
pub struct View<const CELLS: usize = MAX_CELLS> {
    size: Size,
    pub(crate) squares: heapless::Vec<Square, CELLS>,
    pub(crate) me: Option<Pos>,
    pub(crate) letter: Option<Letter>,
    pub(crate) purse: u32,
    pub(crate) unclaimed: Option<u32>,
    pub(crate) wait: Option<Wait>,
    pub(crate) roster: Roster,
}

impl<const CELLS: usize> Default for View<CELLS> {
    fn default() -> Self {
        const { Self::new() }
    }
}

impl<const CELLS: usize> View<CELLS> {
    /// A view of nothing.
    pub const fn new() -> Self {
        Self {
            size: Size { rows: 0, columns: 0 },
            squares: heapless::Vec::new(),
            me: None,
            letter: None,
            purse: 0,
            unclaimed: None,
            wait: None,
            roster: Roster::new(),
        }
    }

    /// The size of the map; 0 by 0 until the server has said.
    pub fn size(&self) -> Size {
        self.size
    }

    /// The bare tile. An unseen one looks like rock.
    pub fn tile(&self, pos: Pos) -> Tile {
        self.square(pos).tile
    }

    /// What is seen to stand there.
    pub fn occupant(&self, pos: Pos) -> Option<Occupant> {
        self.square(pos).occupant
    }

    /// Whether it is in sight rather than remembered, as far as the known tiles tell.
    pub fn is_in_sight(&self, pos: Pos) -> bool {
        self.square(pos).is_in_sight
    }

    /// The character that a classic display has there.
    pub fn symbol(&self, pos: Pos) -> char {
        self.occupant(pos).map_or(self.tile(pos).symbol(), Occupant::symbol)
    }

    /// Where the player whose view this is stands.
    pub fn me(&self) -> Option<Pos> {
        self.me
    }

    /// Whose view this is: the client's own letter, or that of the player a spectator follows.
    pub fn letter(&self) -> Option<Letter> {
        self.letter
    }

    /// That player's nuggets.
    pub fn purse(&self) -> u32 {
        self.purse
    }

    /// The nuggets left on the map, once the server has said.
    pub fn unclaimed(&self) -> Option<u32> {
        self.unclaimed
    }

    /// Why nobody may move yet. A classic server doesn't say.
    pub fn wait(&self) -> Option<Wait> {
        self.wait
    }

    /// Everyone who has joined, richest first. A classic server doesn't say.
    pub fn standings(&self) -> impl Iterator<Item = Standing<'_>> {
        Standing::ranked(self.roster.players())
    }

    /// The quest book, once all of it has come.
    #[cfg(feature = "quests")]
    pub fn book(&self) -> Option<crate::quest::Book<'_>> {
        self.roster.book()
    }

    /// The quest records of the player whose view this is.
    #[cfg(feature = "quests")]
    pub fn progress(&self) -> &crate::quest::Progress {
        &self.roster.progress
    }

    /// What any player has completed. A server tells this only at the end.
    #[cfg(feature = "quests")]
    pub fn achievements(&self, letter: Letter) -> crate::quest::Achievements {
        self.roster.achievements(letter)
    }

    /// Becomes what `viewer` sees in `round` now; with `None`, what the spectator sees.
    pub fn show<C: Capacity>(&mut self, round: &Round<C>, viewer: Option<Letter>) {
        let game = &round.game;
        self.reset(game.map.size());
        for (cell, square) in self.squares.iter_mut().enumerate() {
            square.tile = game.known_tile(viewer, cell);
        }
        self.letter = viewer;
        game.piles_seen(viewer).for_each(|pos| self.place(pos, Occupant::Gold));
        game.players_seen(viewer).for_each(|(letter, pos)| self.place_player(pos, letter));
        if viewer.is_none() {
            self.light_everything();
        } else if let Some(me) = self.me {
            game.light().look(me, |cell| {
                if let Some(square) = self.squares.get_mut(cell) {
                    square.is_in_sight = true;
                }
            });
        }
        self.purse = viewer.and_then(|letter| game.player(letter)).map_or(0, |p| p.purse.into());
        self.unclaimed = Some(game.unclaimed().into());
        self.wait = Wait::new(game.is_held, game.players_awaited());
        self.roster.copy(round, viewer);
    }

    fn square(&self, pos: Pos) -> Square {
        let square = self.squares.get(self.size.cell(pos)).filter(|_| self.size.contains(pos));
        square.copied().unwrap_or(Square::UNSEEN)
    }

    /// Forgets the map. Rows that don't fit are cut off.
    pub(crate) fn reset(&mut self, size: Size) {
        let rows = usize::from(size.rows).min(CELLS.min(MAX_CELLS) / size.stride());
        self.size = Size { rows: rows as u16, ..size };
        self.squares.clear();
        let _fits = self.squares.resize(self.size.cells(), Square::UNSEEN);
        self.me = None;
    }

    pub(crate) fn place(&mut self, pos: Pos, occupant: Occupant) {
        let size = self.size;
        if let Some(square) = self.squares.get_mut(size.cell(pos)).filter(|_| size.contains(pos)) {
            (square.occupant, square.is_in_sight) = (Some(occupant), true);
            if occupant == Occupant::Me {
                self.me = Some(pos);
            }
        }
    }

    pub(crate) fn place_player(&mut self, pos: Pos, letter: Letter) {
        let is_me = Some(letter) == self.letter;
        self.place(pos, if is_me { Occupant::Me } else { Occupant::Player(letter) });
    }

    #[cfg(feature = "sync")]
    pub(crate) fn clear_occupants(&mut self) {
        for square in self.squares.iter_mut() {
            (square.occupant, square.is_in_sight) = (None, false);
        }
        self.me = None;
    }

    pub(crate) fn light_everything(&mut self) {
        self.squares.iter_mut().for_each(|square| square.is_in_sight = true);
    }

    /// Works out what is in sight from the tiles that are known.
    pub(crate) fn light_around_me(&mut self, radius: Option<u16>) {
        let Some(me) = self.me else { return };
        let squares = Cell::from_mut(self.squares.as_mut_slice()).as_slice_of_cells();
        let is_clear = |cell: usize| squares.get(cell).is_some_and(|s| s.get().tile == Tile::Room);
        Light { size: self.size, is_clear, radius }.look(me, |cell| {
            if let Some(square) = squares.get(cell) {
                square.set(Square { is_in_sight: true, ..square.get() });
            }
        });
    }
}
