//! The client's end: offers a session, and then carries the client's datagrams through it.

use crate::handshake::{Initiator, Session};
use crate::keys::{Credential, derive};
use crate::password::Password;
use crate::wire::{Challenge, Cookie, NO_SESSION, PROOF_FOLLOWS, PublicKey, ToClient, ToServer};
use nuggets_core::client::Phase;
use nuggets_core::{BufferTooSmall, Client, Millis};
use std::collections::VecDeque;
use std::fmt;

/// The least time between two repeats of an offer, a Hello or an Init.
const REPEAT_MS: Millis = 250;
/// With these, repeats fill the 1.2 s until the client makes its offer again.
const OFFER_REPEATS: u8 = 4;
/// After so many datagrams without an answer, the server may have lost the session.
const SUSPECT_AFTER: u32 = 3;
/// Another key is believed only once it alone has answered for this long, as any one Retry may be
/// damaged or forged.
const GONE_MS: Millis = 3000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Mode {
    /// The client's plain offers carry a Hello, and either kind of server may answer.
    Offering,
    /// The server knows nothing of sessions.
    Plain,
    /// A Retry has come. Nothing plain is sent or believed from here on.
    Private,
}

struct Handshake {
    initiator: Initiator,
    server: PublicKey,
    cookie: Cookie,
}

/// Stands between a socket and a [`Client`], for one call. Use its methods in place of the
/// client's methods of the same names.
pub struct Channel {
    credential: Credential,
    password: Option<Password>,
    challenge: Challenge,
    mode: Mode,
    /// With the server's key. It stays in use until a new handshake is done.
    session: Option<(Session, PublicKey)>,
    handshake: Option<Handshake>,
    /// A key other than the session's that Retries have had, and since when.
    stranger: Option<(PublicKey, Millis)>,
    /// How many datagrams have been sent in the session since one last came.
    unanswered: u32,
    /// When the next Hello or Init may be sent.
    knock_at: Millis,
    /// The client's offer, while no Invite has come. A handshake gives loss more chances, so the
    /// offer is repeated sooner than the client would.
    offer: Vec<u8>,
    offer_repeats_left: u8,
    offer_again_at: Millis,
    outbox: VecDeque<Vec<u8>>,
}

impl Channel {
    /// The length of buffer that [`Self::poll_transmit`] needs.
    pub const MAX_DATAGRAM: usize = Client::MAX_DATAGRAM + 64;

    /// For a client that [offers the sync protocol](Client::call_with_offer). `random` must be
    /// fresh random bytes.
    pub fn new(credential: Credential, password: Option<Password>, random: [u8; 8]) -> Self {
        Self {
            credential,
            password,
            challenge: random,
            mode: Mode::Offering,
            session: None,
            handshake: None,
            stranger: None,
            unanswered: 0,
            knock_at: 0,
            offer: Vec::new(),
            offer_repeats_left: 0,
            offer_again_at: 0,
            outbox: VecDeque::new(),
        }
    }

    /// One that offers no session, and passes every datagram unchanged.
    pub fn plain() -> Self {
        Self { mode: Mode::Plain, ..Self::new(Credential::guest([0; 16]), None, [0; 8]) }
    }

    /// Whether all that follows the first offer is encrypted.
    pub fn is_private(&self) -> bool {
        self.mode == Mode::Private
    }

    /// Takes in one datagram from the server, of any size or content.
    pub fn handle(&mut self, now: Millis, client: &mut Client, datagram: &[u8]) {
        match (self.mode, ToClient::parse(datagram)) {
            (Mode::Plain, _) => client.handle(now, datagram),
            (_, Some(ToClient::Retry { challenge, cookie, server })) => {
                if challenge == self.challenge {
                    self.handle_retry(now, client, cookie, server);
                }
            }
            (Mode::Offering, _) => {
                let before = client.phase();
                client.handle(now, datagram);
                if client.phase() != before {
                    self.mode = Mode::Plain;
                }
            }
            (Mode::Private, Some(ToClient::Response { noise })) => self.handle_response(noise),
            (Mode::Private, Some(ToClient::Data { nonce, ciphertext })) => {
                self.handle_data(now, client, nonce, ciphertext);
            }
            (Mode::Private, None) => {}
        }
    }

    /// Writes the next datagram that is due into `buffer`, and returns its length.
    ///
    /// # Errors
    /// `WouldBlock` if nothing is due. `Other` if `buffer` is under [`Self::MAX_DATAGRAM`].
    pub fn poll_transmit(
        &mut self,
        now: Millis,
        client: &mut Client,
        buffer: &mut [u8],
    ) -> nb::Result<usize, BufferTooSmall> {
        BufferTooSmall::check(buffer, Self::MAX_DATAGRAM)?;
        loop {
            if let Some(datagram) = self.outbox.pop_front() {
                buffer[..datagram.len()].copy_from_slice(&datagram);
                return Ok(datagram.len());
            }
            if let Ok(len) = client.poll_transmit(now, buffer) {
                if is_asking_for_invite(client) {
                    self.offer = buffer[..len].into();
                    self.offer_repeats_left = OFFER_REPEATS;
                    self.offer_again_at = now + REPEAT_MS;
                }
                self.send(now, client, &buffer[..len]);
            } else if self.offer_due_at(client).is_some_and(|at| at <= now) {
                self.offer_repeats_left -= 1;
                self.offer_again_at = now + REPEAT_MS;
                self.send(now, client, &self.offer.clone());
            } else {
                return Err(nb::Error::WouldBlock);
            }
        }
    }

    /// When to call [`Self::poll_transmit`] if nothing happens first.
    pub fn poll_at(&self, now: Millis, client: &Client) -> Option<Millis> {
        if !self.outbox.is_empty() {
            return Some(now);
        }
        let timers = [client.poll_at(now), self.offer_due_at(client)];
        timers.into_iter().flatten().min().map(|at| at.max(now))
    }

    fn offer_due_at(&self, client: &Client) -> Option<Millis> {
        let is_wanted = self.is_private() && is_asking_for_invite(client);
        (is_wanted && self.offer_repeats_left > 0).then_some(self.offer_again_at)
    }

    fn send(&mut self, now: Millis, client: &Client, message: &[u8]) {
        match self.mode {
            Mode::Offering if is_asking_for_invite(client) => {
                let hello = ToServer::Hello { session: NO_SESSION, challenge: self.challenge };
                self.outbox.push_back([message, &hello.to_bytes()].concat());
            }
            Mode::Offering | Mode::Plain => self.outbox.push_back(message.into()),
            Mode::Private => {
                self.send_encrypted(client, message);
                let is_suspect = self.session.is_none() || self.unanswered >= SUSPECT_AFTER;
                if is_suspect && now >= self.knock_at {
                    self.knock(now);
                }
            }
        }
    }

    /// Without a session the message is dropped, and the client repeats it as after any loss.
    fn send_encrypted(&mut self, client: &Client, message: &[u8]) {
        let Some((session, _)) = &mut self.session else { return };
        // Only a Join needs the proof, and any one Join may be lost.
        let plaintext = match session.proof {
            Some(proof) if client.phase() != Phase::Playing => {
                [&[PROOF_FOLLOWS][..], &proof, message].concat()
            }
            _ => message.into(),
        };
        let Some((nonce, ciphertext)) = session.transport.encrypt(&plaintext) else {
            self.session = None;
            return;
        };
        let data = ToServer::Data { session: session.id, nonce, ciphertext: &ciphertext };
        self.outbox.push_back(data.to_bytes());
        self.unanswered = self.unanswered.saturating_add(1);
    }

    /// Sends the Init of the handshake that is under way, or else asks whether one is needed.
    fn knock(&mut self, now: Millis) {
        let challenge = self.challenge;
        let datagram = match (&self.handshake, &self.session) {
            (Some(Handshake { initiator, cookie, .. }), _) => {
                ToServer::Init { challenge, cookie: *cookie, noise: &initiator.message }
            }
            (None, Some((session, _))) => ToServer::Hello { session: session.id, challenge },
            (None, None) => ToServer::Hello { session: NO_SESSION, challenge },
        };
        self.outbox.push_back(datagram.to_bytes());
        self.knock_at = now + REPEAT_MS;
    }

    fn handle_retry(
        &mut self,
        now: Millis,
        client: &mut Client,
        cookie: Cookie,
        server: PublicKey,
    ) {
        if let Some((_, known)) = self.session {
            if self.unanswered < SUSPECT_AFTER {
                return;
            } else if server == known {
                self.stranger = None;
            } else if !self.has_replaced_the_server(now, server) {
                return;
            } else if client.is_synced() {
                // A stranger must not be sent the keys of a game that began with someone else.
                return client.handle_lost_seat();
            }
        }
        self.mode = Mode::Private;
        match &mut self.handshake {
            Some(handshake) if handshake.server == server && handshake.cookie == cookie => return,
            Some(handshake) if handshake.server == server => handshake.cookie = cookie,
            _ => {
                let early_data = if client.is_synced() { &[][..] } else { &self.offer };
                let started =
                    Initiator::start(&self.credential, self.password.as_ref(), &server, early_data);
                self.handshake = started.map(|initiator| Handshake { initiator, server, cookie });
            }
        }
        if self.handshake.is_some() {
            self.offer_repeats_left = OFFER_REPEATS;
            self.offer_again_at = now + REPEAT_MS;
            self.knock(now);
        }
    }

    fn has_replaced_the_server(&mut self, now: Millis, key: PublicKey) -> bool {
        self.stranger.take_if(|(earlier, _)| *earlier != key);
        let (_, since) = *self.stranger.get_or_insert((key, now));
        now >= since + GONE_MS
    }

    fn handle_response(&mut self, noise: &[u8]) {
        let Some(handshake) = &mut self.handshake else { return };
        let Some(payload) = handshake.initiator.read_response(noise) else { return };
        let Some(Handshake { initiator, server, .. }) = self.handshake.take() else { return };
        let Some((session, is_mismatch)) = initiator.finish(&payload) else { return };
        self.session = Some((session, server));
        if is_mismatch {
            // That was this server's one guess. From now on it is offered a password that is wrong.
            self.password = Some(Password::new(&self.challenge));
        }
        self.stranger = None;
        self.unanswered = 0;
        // The last challenge has been seen on the wire, and must get no Retry believed again.
        self.challenge = derive(&self.credential.key_for(&server), "challenge", &self.challenge);
    }

    fn handle_data(&mut self, now: Millis, client: &mut Client, nonce: u32, ciphertext: &[u8]) {
        let Some((session, _)) = &mut self.session else { return };
        let Some(message) = session.transport.decrypt(nonce, ciphertext) else { return };
        self.stranger = None;
        self.unanswered = 0;
        self.handshake = None;
        client.handle(now, &message);
    }
}

fn is_asking_for_invite(client: &Client) -> bool {
    !client.is_synced() && matches!(client.phase(), Phase::Calling | Phase::Interval)
}

impl fmt::Debug for Channel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Channel").field("mode", &self.mode).finish_non_exhaustive()
    }
}
