//! A copy of what one seat knows, as a client keeps it.

use super::quest_log::QuestLog;
use super::roster::Roster;
use super::square::{Square, Visibility};
use super::storage::{Roomy, Storage};
use super::viewpoint::{Occupant, Sealed, Viewpoint, Wait};
use crate::capacity::{Capacity, MAX_PILES_ON_MAP};
use crate::features::heist;
use crate::game::{Clock, Letter};
use crate::heist::Briefing;
use crate::map::{MAX_CELLS, Pos, Size, Tile};
use crate::maybe::Maybe;
use crate::round::{Round, Standing};
use core::fmt;

/// One player's screen, or the spectator's, for a map of up to `CELLS` = rows × (columns + 1).
///
/// ```
/// use nuggets_core::{Input, Letter, Name, Round, Setup, view::View};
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
pub struct View<const CELLS: usize = MAX_CELLS, S: Storage = Roomy> {
    size: Size,
    is_cropped: bool,
    pub(crate) squares: heapless::Vec<S::Square, CELLS>,
    pub(crate) me: Option<Pos>,
    pub(crate) letter: Option<Letter>,
    pub(crate) purse: u32,
    pub(crate) unclaimed: Option<u32>,
    pub(crate) wait: Maybe<Wait>,
    pub(crate) clock: heist::Field<Option<Clock>>,
    pub(crate) briefing: heist::Field<Maybe<Briefing>>,
    pub(crate) roster: Roster<S>,
    pub(crate) quests: QuestLog<S>,
}

impl<const CELLS: usize, S: Storage> Default for View<CELLS, S> {
    fn default() -> Self {
        const { Self::new() }
    }
}

impl<const CELLS: usize, S: Storage> View<CELLS, S> {
    /// A view of nothing.
    pub const fn new() -> Self {
        Self {
            size: Size { rows: 0, columns: 0 },
            is_cropped: false,
            squares: heapless::Vec::new(),
            me: None,
            letter: None,
            purse: 0,
            unclaimed: None,
            wait: Maybe::Nothing,
            clock: heist::field(None),
            briefing: heist::field(Maybe::Nothing),
            roster: Roster::new(),
            quests: QuestLog::new(),
        }
    }

    /// The size of the map; 0 by 0 until the server has said.
    pub fn size(&self) -> Size {
        self.size
    }

    /// Whether the map has more than `CELLS`, so that its last rows are missing. A client leaves
    /// such a game, and says why.
    pub(crate) fn is_cropped(&self) -> bool {
        self.is_cropped
    }

    /// The bare tile. An unseen one looks like rock.
    pub fn tile(&self, pos: Pos) -> Tile {
        self.square(pos).tile
    }

    /// What is seen to stand there.
    pub fn occupant(&self, pos: Pos) -> Option<Occupant> {
        self.square(pos).occupant
    }

    /// Whether it is in sight rather than remembered. Among pillars a few tiles may be in doubt,
    /// and count as in sight: on a classic server for good, and on ours until it has been asked.
    pub fn is_in_sight(&self, pos: Pos) -> bool {
        !matches!(self.square(pos).sight, Visibility::Out | Visibility::ToldOut)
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
        self.wait.get()
    }

    /// The clock of a timed round. A classic server doesn't say.
    pub fn clock(&self) -> Option<Clock> {
        heist::get(&self.clock).copied().flatten()
    }

    /// What else the seat knows, if the round is a heist. A classic server doesn't say.
    pub fn heist(&self) -> Option<&Briefing> {
        heist::get(&self.briefing)?.as_ref()
    }

    /// Everyone who has joined, richest first. A classic server doesn't say.
    pub fn standings(&self) -> impl Iterator<Item = Standing<'_>> {
        Standing::ranked(self.roster.players())
    }

    /// How many are watching the game. A classic server doesn't say.
    pub fn spectators(&self) -> u8 {
        self.roster.spectators
    }

    /// Whether the round has been played to its end: the last pile, or the bell.
    pub fn is_played_out(&self) -> bool {
        let is_after_bell = self.clock().is_some_and(|clock| clock.seconds_left == 0);
        is_after_bell || (self.unclaimed() == Some(0) && self.heist().is_none())
    }

    /// Those who have won: they have some gold and a rival, and nobody who is still on the map has
    /// more. There are none unless the round is played out.
    pub fn winners(&self) -> impl Iterator<Item = Standing<'_>> {
        self.standings().filter(|row| self.is_played_out() && row.has_won(self.standings()))
    }

    /// Becomes what `viewer` sees in `round` now; with `None`, what the spectator sees.
    pub fn show<C: Capacity>(&mut self, round: &Round<C>, viewer: Option<Letter>) {
        let (game, vantage) = (&round.game, round.vantage(viewer));
        self.reset(game.map.size());
        for (cell, square) in self.squares.iter_mut().enumerate() {
            Square::edit(square, |square| square.tile = game.known_tile(viewer, cell));
        }
        self.letter = viewer;
        vantage.occupants().for_each(|(pos, occupant)| self.place(pos, occupant));
        if viewer.is_none() {
            self.light_everything();
        } else if let Some(me) = self.me {
            game.sight(me).look(|cell| {
                if let Some(square) = self.squares.get_mut(cell) {
                    Square::edit(square, |square| square.sight = Visibility::In);
                }
            });
        }
        self.purse = vantage.purse();
        self.unclaimed = Some(game.unclaimed().into());
        self.wait = Wait::new(game.is_held, game.players_awaited()).into();
        self.clock = heist::field(game.clock());
        self.briefing = heist::field(vantage.heist().into());
        self.roster.copy(round);
        self.quests.copy(round, viewer);
    }

    /// Becomes a view of nothing.
    pub(crate) fn clear(&mut self) {
        self.reset(Size::default());
        self.clock = heist::field(None);
        self.briefing = heist::field(Maybe::Nothing);
        self.roster.clear();
        self.quests.clear();
        self.letter = None;
        self.purse = 0;
        self.unclaimed = None;
        self.wait = Maybe::Nothing;
    }

    fn square(&self, pos: Pos) -> Square {
        if !self.size.contains(pos) {
            return Square::UNSEEN;
        }
        let square = self.squares.get(self.size.cell(pos));
        square.map_or(Square::UNSEEN, |square| Square::unpack(*square))
    }

    /// Forgets the map. Rows that don't fit are cut off.
    pub(crate) fn reset(&mut self, size: Size) {
        let rows = usize::from(size.rows).min(CELLS.min(MAX_CELLS) / size.stride());
        self.size = Size { rows: rows as u16, ..size };
        self.is_cropped = self.size != size;
        self.squares.clear();
        let _fits = self.squares.resize_default(self.size.cells());
        self.me = None;
    }

    pub(crate) fn place(&mut self, pos: Pos, occupant: Occupant) {
        let size = self.size;
        if size.contains(pos)
            && let Some(square) = self.squares.get_mut(size.cell(pos))
        {
            Square::edit(square, |square| square.occupant = Some(occupant));
            if occupant == Occupant::Me {
                self.me = Some(pos);
            }
        }
    }

    pub(super) fn edit_all(&mut self, change: impl Fn(&mut Square)) {
        self.squares.iter_mut().for_each(|square| Square::edit(square, &change));
    }

    pub(crate) fn clear_occupants(&mut self) {
        self.edit_all(|square| square.occupant = None);
        self.me = None;
    }

    pub(crate) fn light_everything(&mut self) {
        self.edit_all(|square| square.sight = Visibility::In);
    }
}

#[cfg(feature = "quests")]
impl<const CELLS: usize, S: Storage> View<CELLS, S> {
    /// The quest book, once all of it has come.
    pub fn book(&self) -> Option<crate::quest::Book<'_>> {
        self.quests.book()
    }

    /// The quest records of the player whose view this is.
    pub fn progress(&self) -> &crate::quest::Progress {
        &self.quests.progress
    }

    /// What any player has completed. A server tells this only at the end.
    pub fn achievements(&self, letter: Letter) -> crate::quest::Achievements {
        self.quests.achievements(letter)
    }
}

impl<const CELLS: usize, S: Storage> Sealed for View<CELLS, S> {
    fn mark_spots(&self, cells: &mut [u32]) {
        for (word, squares) in cells.iter_mut().zip(self.squares.chunks(32)) {
            for (bit, square) in squares.iter().enumerate() {
                *word |= u32::from(Square::unpack(*square).tile.is_spot()) << bit;
            }
        }
    }

    fn most_piles(&self) -> usize {
        MAX_PILES_ON_MAP
    }
}

impl<const CELLS: usize, S: Storage> Viewpoint for View<CELLS, S> {
    fn size(&self) -> Size {
        self.size
    }

    fn tile(&self, pos: Pos) -> Tile {
        self.square(pos).tile
    }

    fn me(&self) -> Option<Pos> {
        self.me
    }

    fn is_in_sight(&self, pos: Pos) -> bool {
        Self::is_in_sight(self, pos)
    }

    fn is_surely_in_sight(&self, pos: Pos) -> bool {
        self.square(pos).sight.is_surely_in()
    }

    fn look(&self, visit: impl FnMut(Pos)) {
        self.size.positions().filter(|pos| self.is_surely_in_sight(*pos)).for_each(visit);
    }

    fn occupants(&self) -> impl Iterator<Item = (Pos, Occupant)> {
        self.size.positions().filter_map(|pos| Some((pos, self.occupant(pos)?)))
    }

    fn clock(&self) -> Option<Clock> {
        Self::clock(self)
    }

    fn heist(&self) -> Option<Briefing> {
        Self::heist(self).cloned()
    }

    fn purse(&self) -> u32 {
        self.purse
    }
}

impl<const CELLS: usize, S: Storage> fmt::Debug for View<CELLS, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("View")
            .field("size", &self.size)
            .field("letter", &self.letter)
            .field("me", &self.me)
            .field("purse", &self.purse)
            .field("unclaimed", &self.unclaimed)
            .finish_non_exhaustive()
    }
}
