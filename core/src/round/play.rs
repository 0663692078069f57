//! A round, what happens to it, and what can be read from it.

use super::setup::{Setup, SetupError};
use super::tracker::Tracker;
use crate::capacity::{Capacity, Desktop};
use crate::features::{quests, sync};
use crate::game::{Clock, Game, Letter, Letters, Move, Name, Progress, Rules};
use crate::heist::Heist;
use crate::least::least;
use crate::map::{Map, MapSource, Pos};
use crate::mode::Mode;
use core::fmt;

/// Something that happens to a game from outside.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Input<'a> {
    /// A player joins, and takes the next letter.
    Join(&'a Name),
    /// A player presses a movement key.
    Move(Letter, Move),
    /// A player leaves.
    Leave(Letter),
    /// The host stops everyone from moving, or lets them again.
    Hold(bool),
    /// The host ends the game.
    End,
    /// Someone takes the letter and the spot of another player: a bot that makes room, or someone
    /// who has left. They know that player's tiles, but the gold goes to the nearest pile, and
    /// quests start again.
    TakeOver(Letter, &'a Name),
    /// A player who has left comes back with all that they had: to their spot if it is free, and
    /// otherwise to a random one.
    Return(Letter),
    /// A player is given experience, such as what they earned in earlier rounds. It takes a book.
    Grant(Letter, u32),
    /// Play has now lasted this many milliseconds, which may ring the bell. It is refused unless
    /// it is later than the last, in a round with a time limit in which someone may move.
    Time(u32),
    /// The player who has just joined is one of the host's own bots.
    MarkBot(Letter),
    /// A player has shown a credential. It changes nothing in the game, but results name it.
    Identify(Letter, &'a Identity),
    /// The host keeps a player out for the rest of the round. If they are on the map, their
    /// [`Leave`](Self::Leave) comes next.
    Kick(Letter),
}

/// What a table knows of a player's credential. Neither part can be turned back into it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Identity {
    /// The same for the same credential and name, for as long as the table keeps its secret.
    pub player: [u8; 8],
    /// The same for the same credential under any name, but only within one round.
    pub credential: [u8; 8],
}

impl Identity {
    /// For a player of whom only [`Self::player`] was kept.
    pub const fn of_player(player: [u8; 8]) -> Self {
        Self { player, credential: player }
    }
}

/// What came of an [`Input`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    /// It took effect.
    Done,
    /// The player who joined has this letter.
    Joined(Letter),
    /// There is no spot that way, or in a heist the last move is still taking its time.
    Blocked,
    /// Nobody may move yet.
    Waiting,
    /// There is no letter or no spot left.
    Full,
    /// The game is over, or that player isn't in it.
    Refused,
}

/// How a round ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RoundEnd {
    /// The last pile was taken.
    LastPile,
    /// Its time ran out.
    Bell,
    /// The last person left.
    Abandoned,
    /// The host ended it early.
    Stopped,
}

impl RoundEnd {
    /// Whether the round was played to its end. Only such a round has winners.
    pub const fn is_played_out(self) -> bool {
        matches!(self, Self::LastPile | Self::Bell)
    }
}

/// A player's row in the standings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Standing<'a> {
    /// Their letter.
    pub letter: Letter,
    /// Their name.
    pub name: &'a str,
    /// Their nuggets; in a heist, those that are banked.
    pub purse: u16,
    /// Whether they are still on the map.
    pub is_playing: bool,
    /// Their level; 1 in a game without quests.
    pub level: u8,
    /// Whether it is one of the host's own bots, whatever its name says.
    pub is_bot: bool,
}

impl Standing<'_> {
    /// Whether this player has won a round that was played to its end, with these standings. That
    /// takes some gold, a rival, and no richer player on the map. To leave is to forfeit.
    pub(crate) fn has_won<'a>(&self, standings: impl Iterator<Item = Standing<'a>>) -> bool {
        let mut has_rival = false;
        for rival in standings.filter(|row| row.letter != self.letter) {
            if rival.is_playing && rival.purse > self.purse {
                return false;
            }
            has_rival = true;
        }
        has_rival && self.is_playing && self.purse > 0
    }

    /// Puts rows in the order of the summary, richest first and ties by letter, without a buffer.
    pub(crate) fn ranked(rows: impl Iterator<Item = Self> + Clone) -> impl Iterator<Item = Self> {
        let mut next_rank = 0;
        core::iter::from_fn(move || Self::first_from(&mut next_rank, rows.clone()))
    }

    /// The first row that ranks at `next_rank` or after, which it then moves past.
    fn first_from(next_rank: &mut u32, rows: impl Iterator<Item = Self>) -> Option<Self> {
        let rank = |row: &Self| u32::from(!row.purse) << 8 | row.letter.index() as u32;
        let row = least(rows.filter(|row| rank(row) >= *next_rank), rank)?;
        *next_rank = rank(&row) + 1;
        Some(row)
    }
}

/// A game with no network: the same [`Setup`] and [`Input`]s always give the same game, on every
/// machine. [`Server`](crate::Server) drives one, and so does a replay.
///
/// ```
/// use nuggets_core::{Input, Name, Outcome, Round, Setup};
///
/// let mut round: Box<Round> = Box::default();
/// round.start(&Setup::new(b"|....|", 7))?;
/// let Outcome::Joined(ada) = round.apply(Input::Join(&Name::new(b"Ada").unwrap())) else {
///     panic!("there is room")
/// };
/// round.apply(Input::Leave(ada));
/// assert!(round.is_over());
/// assert_eq!(round.summary().to_string(), "GAME OVER:\nA          0 Ada\n");
/// # Ok::<(), nuggets_core::SetupError>(())
/// ```
#[derive(Clone)]
pub struct Round<C: Capacity = Desktop> {
    pub(crate) game: Game<C>,
    pub(crate) quests: Tracker<C>,
    pub(crate) mode: Mode<C>,
}

impl<C: Capacity> fmt::Debug for Round<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Round")
            .field("map", self.map())
            .field("rules", &self.rules())
            .field("is_over", &self.is_over())
            .field("unclaimed", &self.unclaimed())
            .field("players", &fmt::from_fn(|f| f.debug_list().entries(self.players()).finish()))
            .finish_non_exhaustive()
    }
}

impl<C: Capacity> Default for Round<C> {
    fn default() -> Self {
        const { Self::new() }
    }
}

impl<C: Capacity> Round<C> {
    /// A round that hasn't started, and counts as over.
    pub const fn new() -> Self {
        Self { game: Game::new(), quests: Tracker::new(), mode: Mode::RACE }
    }

    /// Starts a new game in place of any before it.
    ///
    /// # Errors
    /// If the map, the rules or the book is refused. The round then counts as over.
    // Inlined, so that the compiler sees when a program's rules are never a heist's.
    #[inline(always)]
    pub fn start(
        &mut self,
        setup: &Setup<'_, impl MapSource<C> + ?Sized>,
    ) -> Result<(), SetupError> {
        let is_heist = setup.rules.is_heist();
        self.deal(setup)?;
        if is_heist {
            self.mode.start_heist(&mut self.game);
        }
        Ok(())
    }

    fn deal(&mut self, setup: &Setup<'_, impl MapSource<C> + ?Sized>) -> Result<(), SetupError> {
        self.game.clear();
        setup.map.load_into(&mut self.game.map).map_err(SetupError::Map)?;
        self.quests.start_as(setup, &self.game.map)?;
        self.game.start(setup.rules, setup.seed).map_err(SetupError::Rules)?;
        self.mode = Mode::RACE;
        Ok(())
    }

    /// Whether the game has ended, or never started.
    pub fn is_over(&self) -> bool {
        self.game.is_over()
    }

    /// How the game ended, if it has.
    pub fn end(&self) -> Option<RoundEnd> {
        if !self.is_over() {
            return None;
        }
        Some(if self.clock().is_some_and(|clock| clock.seconds_left == 0) {
            RoundEnd::Bell
        } else if self.game.piles.is_empty() && self.heist().is_none() {
            RoundEnd::LastPile
        } else if self.game.people() == Letters::NONE {
            RoundEnd::Abandoned
        } else {
            RoundEnd::Stopped
        })
    }

    /// The bare map.
    pub const fn map(&self) -> &Map<C> {
        &self.game.map
    }

    /// The rules that it started with.
    pub fn rules(&self) -> Rules {
        self.game.rules
    }

    /// The nuggets still on the map.
    pub fn unclaimed(&self) -> u16 {
        self.game.unclaimed()
    }

    /// `None` unless the round is timed.
    pub fn clock(&self) -> Option<Clock> {
        self.game.clock()
    }

    /// Where a player stands. `None` if they have left, or never joined.
    pub fn position(&self, letter: Letter) -> Option<Pos> {
        if self.game.playing.contains(letter) { Some(self.game.player(letter)?.pos) } else { None }
    }

    /// Each pile on the map, and the nuggets in it.
    pub fn piles(&self) -> impl Iterator<Item = (Pos, u16)> {
        self.game.piles.iter().map(|pile| (pile.pos, pile.nuggets))
    }

    /// Everyone who has joined, richest first, ties by letter.
    pub fn standings(&self) -> impl Iterator<Item = Standing<'_>> {
        Standing::ranked(self.players())
    }

    pub(crate) fn heist(&self) -> Option<&Heist<C>> {
        self.mode.heist()
    }

    /// The compiled quest book; empty if there is none.
    pub(crate) fn book_bytes(&self) -> &'static [u8] {
        self.quests.book_bytes()
    }

    /// How many moves a player has asked for, blocked ones too.
    pub(crate) fn presses(&self, letter: Letter) -> u32 {
        self.game.player(letter).and_then(|player| sync::get(&player.presses)).map_or(0, |n| *n)
    }

    /// Everyone who has joined, by letter.
    pub(crate) fn players(&self) -> impl Iterator<Item = Standing<'_>> + Clone {
        self.game.players.iter().map(|player| Standing {
            letter: player.letter,
            name: player.name.as_str(),
            purse: player.purse,
            is_playing: self.game.playing.contains(player.letter),
            level: quests::get(&player.progress).map_or(1, Progress::level),
            is_bot: self.game.bots.contains(player.letter),
        })
    }
}

#[cfg(feature = "quests")]
impl<C: Capacity> Round<C> {
    /// The quest book, if the game has one.
    pub fn book(&self) -> Option<crate::quest::Book<'static>> {
        self.quests.book
    }

    /// A player's quest records.
    pub fn progress(&self, letter: Letter) -> Option<&crate::quest::Progress<C>> {
        self.game.player(letter).map(|player| &player.progress)
    }
}
