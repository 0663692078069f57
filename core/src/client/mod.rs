//! The other end: datagrams in, a view out; keys in, datagrams out.

mod classic;
mod notice;
#[cfg(feature = "sync")]
mod sync;
#[cfg(test)]
mod tests;

pub use crate::view::{Occupant, View, Wait};
pub use notice::{Ending, Line, Notice, Phase};

use crate::bytes::Writer;
use crate::game::{Move, Name};
use crate::map::MAX_CELLS;
use crate::text;
use crate::time::Millis;
use crate::wire::BufferTooSmall;
use core::convert::Infallible;

/// How many keys can wait to be sent or acknowledged.
const KEYS: usize = 64;

/// One player or spectator, on a map of up to `CELLS` = rows × (columns + 1).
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
pub struct Client<const CELLS: usize = MAX_CELLS> {
    view: View<CELLS>,
    /// `None` for a spectator.
    name: Option<Name>,
    phase: Phase,
    /// When the next call, or request to leave, is due.
    ask_at: Millis,
    /// When to stop waiting to hear that it has left.
    give_up_at: Millis,
    /// The keys, oldest first, that a classic server hasn't been sent or a sync one acknowledged.
    keys: heapless::Vec<u8, KEYS>,
    notices: heapless::Deque<Notice, 32>,
    explanation: heapless::String<4096>,
    #[cfg(feature = "sync")]
    offer: Option<crate::wire::sync::Nonce>,
    #[cfg(feature = "sync")]
    session: Option<sync::Session>,
}

impl Client {
    /// The length of buffer that [`Self::poll_transmit`] needs.
    pub const MAX_DATAGRAM: usize = 512;
}

impl<const CELLS: usize> Default for Client<CELLS> {
    fn default() -> Self {
        const { Self::new() }
    }
}

impl<const CELLS: usize> Client<CELLS> {
    /// A client that is in no game.
    pub const fn new() -> Self {
        Self {
            view: View::new(),
            name: None,
            phase: Phase::Ended(Ending::Left),
            ask_at: 0,
            give_up_at: 0,
            keys: heapless::Vec::new(),
            notices: heapless::Deque::new(),
            explanation: heapless::String::new(),
            #[cfg(feature = "sync")]
            offer: None,
            #[cfg(feature = "sync")]
            session: None,
        }
    }

    /// Forgets any game, and starts asking to play, or with no name to spectate.
    pub fn call(&mut self, now: Millis, name: Option<Name>) {
        (self.name, self.phase, self.ask_at) = (name, Phase::Calling, now);
        self.keys.clear();
        while self.notices.pop_front().is_some() {}
        self.explanation.clear();
        self.view.clear();
        #[cfg(feature = "sync")]
        {
            (self.offer, self.session) = (None, None);
        }
    }

    /// Like [`Self::call`], but offers the sync protocol. `nonce` must be fresh random bytes.
    #[cfg(feature = "sync")]
    pub fn call_with_offer(&mut self, now: Millis, name: Option<Name>, nonce: [u8; 8]) {
        self.call(now, name);
        self.offer = Some(nonce);
    }

    /// Takes in one datagram from the server, of any size or content.
    #[cfg_attr(not(feature = "sync"), allow(unused_variables))]
    pub fn handle(&mut self, now: Millis, datagram: &[u8]) {
        #[cfg(feature = "sync")]
        if self.handle_sync(now, datagram) {
            return;
        }
        self.handle_classic(datagram);
    }

    /// Queues a move. On a sync server the view shows it at once. A spectator's moves are ignored.
    ///
    /// # Errors
    /// `WouldBlock` if 64 keys are already waiting.
    pub fn press(&mut self, key: Move) -> nb::Result<(), Infallible> {
        if self.name.is_none() || matches!(self.phase, Phase::Leaving | Phase::Ended(_)) {
            return Ok(());
        }
        self.keys.push(key.key() as u8).map_err(|_| nb::Error::WouldBlock)?;
        #[cfg(feature = "sync")]
        self.note_key();
        Ok(())
    }

    /// Asks to leave, after the keys that are waiting.
    pub fn leave(&mut self, now: Millis) {
        if matches!(self.phase, Phase::Leaving | Phase::Ended(_)) {
            return;
        }
        if self.phase == Phase::Calling {
            self.keys.clear();
        }
        (self.phase, self.ask_at) = (Phase::Leaving, now);
        self.give_up_at = now.saturating_add(classic::LEAVING_MS);
        #[cfg(feature = "sync")]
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
        if self.phase == Phase::Leaving && now >= self.give_up_at {
            self.end(Ending::Left, "You have left, though the server didn't confirm it.");
        }
        let mut out = Writer::new(buffer);
        #[cfg(feature = "sync")]
        self.emit_sync(now, &mut out);
        if !self.is_synced() {
            self.emit_classic(now, &mut out);
        }
        Some(out.len()).filter(|len| *len > 0).ok_or(nb::Error::WouldBlock)
    }

    /// When to call [`Self::poll_transmit`] if nothing happens first.
    pub fn poll_at(&self, now: Millis) -> Option<Millis> {
        #[cfg(feature = "sync")]
        let due = if self.is_synced() { self.sync_due_at() } else { self.classic_due_at() };
        #[cfg(not(feature = "sync"))]
        let due = self.classic_due_at();
        let give_up = (self.phase == Phase::Leaving).then_some(self.give_up_at);
        due.into_iter().chain(give_up).min().map(|at| at.max(now))
    }

    /// The oldest notice not yet taken. Only the newest 32 are kept.
    pub fn poll_notice(&mut self) -> Option<Notice> {
        self.notices.pop_front()
    }

    /// Where the client is in its life.
    pub fn phase(&self) -> Phase {
        self.phase
    }

    /// What it knows of the game.
    pub fn view(&self) -> &View<CELLS> {
        &self.view
    }

    /// Once it has ended, the summary or the reason: safe to print, and cut to 4,096 bytes.
    pub fn explanation(&self) -> &str {
        &self.explanation
    }

    /// Whether the server took up the offer of the sync protocol.
    pub fn is_synced(&self) -> bool {
        #[cfg(feature = "sync")]
        return self.session.is_some();
        #[cfg(not(feature = "sync"))]
        return false;
    }

    /// How many keys haven't been sent yet, or on a sync server acknowledged.
    pub fn keys_waiting(&self) -> usize {
        self.keys.len()
    }

    fn drop_keys(&mut self, count: usize) {
        let mut seen = 0;
        self.keys.retain(|_| {
            seen += 1;
            seen > count
        });
    }

    fn notify(&mut self, notice: Notice) {
        if self.notices.is_full() {
            self.notices.pop_front();
        }
        let _ = self.notices.push_back(notice);
    }

    fn end(&mut self, ending: Ending, explanation: impl AsRef<[u8]>) {
        self.phase = Phase::Ended(ending);
        let characters = text::clean(explanation.as_ref(), b"\t\n\r");
        text::fill(&mut self.explanation, characters.filter(|c| *c != '\r'));
    }
}
