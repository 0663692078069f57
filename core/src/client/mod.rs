//! The other end: datagrams in, a view out; keys in, datagrams out.

mod classic;
mod controls;
mod interval;
mod last_key;
#[cfg_attr(not(feature = "lobby"), path = "no_lobby.rs")]
mod lobby;
mod notice;
mod pilot;
mod scene;
mod server_checks;
mod session;
mod sight_questions;
mod sprint_fallback;
mod sync;
#[cfg(test)]
mod tests;
mod updates;

pub use controls::Controls;
pub use last_key::LastKey;
#[cfg(feature = "lobby")]
pub use lobby::NotSaid;
pub use notice::{Ending, Line, Notice, Phase};
pub use pilot::Pilot;

use crate::buffer::{Empty, take_first};
use crate::bytes::Writer;
use crate::features::sync::{self as feature, Field};
use crate::game::{Move, Name};
use crate::map::MAX_CELLS;
use crate::maybe::Maybe;
use crate::text;
use crate::time::Millis;
use crate::view::{Roomy, Storage, View};
use crate::wire::BufferTooSmall;
use core::convert::Infallible;
use core::fmt;
use last_key::KeyTracker;
use lobby::LobbyLink;
use session::SyncState;

/// How many keys can wait to be sent or acknowledged.
const KEYS: usize = 64;

/// One player or spectator, on a map of up to `CELLS` = rows × (columns + 1). On a chip,
/// [`Compact`](crate::view::Compact) makes it a quarter of the size.
///
/// ```
/// use nuggets_core::{Client, Name, client::Phase};
///
/// let mut client: Box<Client> = Box::default();
/// let mut buffer = [0; Client::MAX_DATAGRAM];
/// client.call(0, Name::new(b"Ada"));
/// let len = client.poll_transmit(0, &mut buffer).unwrap();
/// assert_eq!(&buffer[..len], b"PLAY Ada");
///
/// client.handle(5, b"OK C");
/// client.handle(5, b"GOLD 0 0 250");
/// assert_eq!((client.phase(), client.view().unclaimed()), (Phase::Playing, Some(250)));
/// ```
pub struct Client<const CELLS: usize = MAX_CELLS, S: Storage = Roomy> {
    view: View<CELLS, S>,
    /// `None` for a spectator.
    name: Option<Name>,
    /// Of the latest round alone, and so never `Interval`.
    phase: Phase,
    /// When the next call, or request to leave, is due.
    ask_at: Millis,
    /// When to stop calling, or waiting to hear that it has left.
    give_up_at: Option<Millis>,
    /// How it is to end, if it is leaving for a reason of its own.
    own_ending: Maybe<Ending>,
    heard_at: Millis,
    key_tracker: KeyTracker,
    /// The keys, oldest first, that a classic server hasn't been sent or a sync one acknowledged.
    keys: heapless::Vec<u8, KEYS>,
    notices: S::Notices<Notice>,
    explanation: S::Explanation,
    link: Field<SyncState>,
    lobby: LobbyLink,
}

impl Client {
    /// The length of buffer that [`Self::poll_transmit`] needs. It is the same for a client of any
    /// size.
    pub const MAX_DATAGRAM: usize = 512;
}

impl<const CELLS: usize, S: Storage> fmt::Debug for Client<CELLS, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Client")
            .field("name", &self.name)
            .field("phase", &self.phase())
            .field("is_synced", &self.is_synced())
            .field("keys_waiting", &self.keys_waiting())
            .field("view", &self.view)
            .finish_non_exhaustive()
    }
}

impl<const CELLS: usize, S: Storage> Default for Client<CELLS, S> {
    fn default() -> Self {
        const { Self::new() }
    }
}

impl<const CELLS: usize, S: Storage> Client<CELLS, S> {
    /// A client that is in no game. It is all zeros, so a `static` one takes no flash.
    pub const fn new() -> Self {
        Self {
            view: View::new(),
            name: None,
            phase: Phase::Ended(Ending::Left),
            ask_at: 0,
            give_up_at: None,
            own_ending: Maybe::Nothing,
            heard_at: 0,
            key_tracker: KeyTracker::NEW,
            keys: heapless::Vec::new(),
            notices: Empty::EMPTY,
            explanation: Empty::EMPTY,
            link: feature::field(SyncState::NONE),
            lobby: LobbyLink::new(),
        }
    }

    /// Forgets any game, and starts asking to play, or with no name to spectate.
    pub fn call(&mut self, now: Millis, name: Option<Name>) {
        self.phase = Phase::Calling;
        self.name = name;
        self.ask_at = now;
        self.heard_at = now;
        self.give_up_at = None;
        self.own_ending = Maybe::Nothing;
        self.link = feature::field(SyncState::NONE);
        self.lobby = LobbyLink::new();
        self.forget_round();
    }

    /// Ends a call that has had no answer by `deadline`, with [`Ending::NoAnswer`].
    pub fn stop_calling_at(&mut self, deadline: Millis) {
        if self.phase == Phase::Calling {
            self.give_up_at = Some(deadline);
        }
    }

    /// Takes in one datagram from the server, of any size or content.
    pub fn handle(&mut self, now: Millis, datagram: &[u8]) {
        if self.handle_lobby(now, datagram) {
            return;
        }
        // In a session nothing else counts, so that nobody without the token can send a `QUIT`.
        if self.is_synced() {
            self.handle_sync(now, datagram);
        } else if !self.handle_invite(now, datagram) {
            self.handle_classic(now, datagram);
        }
        if self.view.is_cropped() {
            self.give_up(now, Ending::GaveUp, "The map is too large for this client.");
        }
    }

    /// Takes in the system's word that nothing listens at the server's address. A client that is
    /// leaving, or waits for a host to start another round, then stops waiting. In a game it goes
    /// on, as the server may be restarting.
    pub fn handle_refusal(&mut self) {
        if self.phase == Phase::Leaving {
            self.end(Ending::Left, "You have left; no server is there.");
        }
        self.refused_in_interval();
    }

    /// Queues a move. On a sync server the view shows it at once. A spectator's moves are ignored.
    ///
    /// # Errors
    /// `WouldBlock` if 64 keys are already waiting.
    pub fn press(&mut self, key: Move) -> nb::Result<(), Infallible> {
        if self.name.is_none()
            || !matches!(self.phase(), Phase::Calling | Phase::Joining | Phase::Playing)
        {
            return Ok(());
        }
        self.keys.push(key.key() as u8).map_err(|_| nb::Error::WouldBlock)?;
        self.key_tracker.pressed(key, self.view.me());
        self.note_key();
        Ok(())
    }

    /// Asks to leave, after the keys that are waiting.
    pub fn leave(&mut self, now: Millis) {
        self.leave_lobby();
        if let (Some(ending), Phase::Ended(_)) = (self.stop_staying(), self.phase) {
            self.phase = Phase::Ended(ending);
        }
        if matches!(self.phase, Phase::Leaving | Phase::Ended(_)) {
            return;
        }
        if self.phase == Phase::Calling {
            self.keys.clear();
        }
        self.phase = Phase::Leaving;
        self.ask_at = now;
        self.give_up_at = Some(now.saturating_add(classic::LEAVING_MS));
        self.leave_sync(now);
    }

    /// Writes the next datagram that is due into `buffer`, and returns its length. This is also
    /// where the client notices that it has waited too long.
    ///
    /// # Errors
    /// `WouldBlock` if nothing is due. `Other` if `buffer` is under [`Client::MAX_DATAGRAM`].
    pub fn poll_transmit(
        &mut self,
        now: Millis,
        buffer: &mut [u8],
    ) -> nb::Result<usize, BufferTooSmall> {
        BufferTooSmall::check(buffer, Client::MAX_DATAGRAM)?;
        if self.deadline().is_some_and(|deadline| deadline <= now) {
            match self.phase {
                Phase::Calling => self.give_up(now, Ending::NoAnswer, "The server didn't answer."),
                Phase::Playing => {
                    self.end(Ending::GameOver { has_next_round: false }, classic::SUMMARY_LOST);
                }
                _ => self.end(Ending::Left, "You have left, though the server didn't confirm it."),
            }
        }
        self.tend_interval(now);
        let mut out = Writer::new(buffer);
        if self.is_synced() {
            self.emit_sync(now, &mut out)
        } else {
            self.emit_classic(now, &mut out)
        }
        self.emit_lobby(now, &mut out);
        if out.len() > 0 { Ok(out.len()) } else { Err(nb::Error::WouldBlock) }
    }

    /// When to call [`Self::poll_transmit`] if nothing happens first.
    pub fn poll_at(&self, now: Millis) -> Option<Millis> {
        let due = if self.is_synced() { self.sync_due_at() } else { self.classic_due_at() };
        let timers = [self.or_lobby_timer(due), self.deadline(), self.interval_due_at()];
        timers.into_iter().flatten().min().map(|at| at.max(now))
    }

    /// When the present phase has lasted too long.
    fn deadline(&self) -> Option<Millis> {
        match self.phase {
            Phase::Calling | Phase::Leaving => self.give_up_at,
            Phase::Playing => self.summary_deadline(),
            _ => None,
        }
    }

    /// The oldest notice not yet taken. Only the newest 32 are kept, or 3 by a compact client.
    pub fn poll_notice(&mut self) -> Option<Notice> {
        take_first(&mut self.notices)
    }

    /// Where the client is in its life.
    pub fn phase(&self) -> Phase {
        if self.is_staying() { Phase::Interval } else { self.phase }
    }

    /// What it knows of the game.
    pub fn view(&self) -> &View<CELLS, S> {
        &self.view
    }

    /// Once it has ended, the summary or the reason: safe to print, and cut to 4,096 bytes, or 320
    /// by a compact client.
    pub fn explanation(&self) -> &str {
        &self.explanation
    }

    /// Whether it was turned away because every letter was taken. There may be room later.
    pub fn found_game_full(&self) -> bool {
        self.explanation() == crate::wire::classic::FULL
    }

    /// Whether the server took up the offer of the sync protocol.
    pub fn is_synced(&self) -> bool {
        self.session().is_some()
    }

    /// How many keys haven't been sent yet, or on a sync server acknowledged.
    pub fn keys_waiting(&self) -> usize {
        self.keys.len()
    }

    fn forget_round(&mut self) {
        self.keys.clear();
        self.notices.clear();
        self.explanation.clear();
        self.view.clear();
        self.key_tracker = KeyTracker::NEW;
    }

    /// Leaves, and then ends in this way whatever the server says.
    fn give_up(&mut self, now: Millis, ending: Ending, explanation: &str) {
        if !matches!(self.phase, Phase::Leaving | Phase::Ended(_)) {
            self.explain(explanation.as_bytes());
            self.own_ending = Maybe::Just(ending);
            self.keys.clear();
            self.leave(now);
        }
    }

    fn drop_keys(&mut self, count: usize) {
        for _ in 0..count.min(self.keys.len()) {
            take_first(&mut self.keys);
        }
    }

    fn notify(&mut self, notice: Notice) {
        if self.notices.is_full() {
            self.poll_notice();
        }
        let _has_room = self.notices.push(notice);
    }

    fn end(&mut self, ending: Ending, explanation: impl AsRef<[u8]>) {
        self.stop_staying();
        self.phase = Phase::Ended(self.own_ending.get().unwrap_or(ending));
        if self.own_ending.get().is_none() {
            self.explain(explanation.as_ref());
        }
    }

    fn explain(&mut self, explanation: &[u8]) {
        let characters = text::clean(explanation, b"\t\n\r");
        self.explanation.clear();
        let _fits = characters.filter(|c| *c != '\r').all(|c| self.explanation.push(c).is_ok());
    }
}
