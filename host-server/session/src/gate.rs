//! The server's end: answers handshakes, and tells the table whom each datagram is from.

use crate::handshake::{Accepted, Responder};
use crate::password::{Password, Proof};
use crate::via::Via;
use crate::wire::{
    Challenge, Cookie, NO_SESSION, PROOF_FOLLOWS, SessionId, ToClient, ToServer, take,
};
use nuggets_core::Millis;
use nuggets_core::server::{Address, PasswordCheck, RateLimit};
use siphasher::sip::SipHasher24;
use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::hash::{Hash, Hasher};
use subtle::ConstantTimeEq;

/// A cookie is good in the period that it was made in, and in the next.
const COOKIE_PERIOD_MS: Millis = 120_000;
/// Beyond this, a new session replaces the one without a seat that has been silent longest.
pub(crate) const MOST_SESSIONS: usize = 1024;
/// Hosts are hashed into this many groups, which each share one allowance of handshakes.
const HOST_GROUPS: usize = 64;

struct Entry {
    accepted: Accepted,
    /// The client's first message, to know a repeat of it by.
    init: Vec<u8>,
    heard_at: Millis,
    has_had_data: bool,
}

/// What a host does with one datagram.
#[derive(Debug)]
pub struct Incoming<'a, A> {
    /// First send this back as it is. It is never longer than what came.
    pub reply: Option<Vec<u8>>,
    /// Then give this to the table.
    pub message: Option<(Via<A>, Cow<'a, [u8]>)>,
}

impl<A> Incoming<'_, A> {
    const NOTHING: Self = Self { reply: None, message: None };
}

/// Stands between a socket and a table. It saves nothing: after a restart, clients shake hands again.
pub struct Gate {
    responder: Responder,
    /// For cookies and host groups.
    hasher: SipHasher24,
    sessions: BTreeMap<SessionId, Entry>,
    /// Each has room for a full table behind one router.
    group_limits: [RateLimit<200, 50>; HOST_GROUPS],
    total_limit: RateLimit<400, 5>,
    handshakes: u64,
}

impl Gate {
    /// The server's key derives from `secret`, and players are known again for as long as that is
    /// kept. `random` must be fresh random bytes.
    pub fn new(secret: &[u8; 16], password: Option<Password>, random: [u8; 16]) -> Self {
        Self {
            responder: Responder::new(secret, password),
            hasher: SipHasher24::new_with_key(&random),
            sessions: BTreeMap::new(),
            group_limits: [RateLimit::default(); _],
            total_limit: RateLimit::default(),
            handshakes: 0,
        }
    }

    /// Takes in one datagram, of any size or content. `seated` lists the peers whose sessions
    /// must never make way for new ones: give a table's [`addresses`](nuggets_core::Table::addresses).
    pub fn receive<'a, A: Address>(
        &mut self,
        now: Millis,
        from: A,
        datagram: &'a [u8],
        seated: impl Iterator<Item = Via<A>>,
    ) -> Incoming<'a, A> {
        let plain = Some((Via::plain(from), Cow::Borrowed(datagram)));
        match ToServer::parse(datagram) {
            None => Incoming { reply: None, message: plain },
            Some(ToServer::Hello { session, .. }) if self.sessions.contains_key(&session) => {
                Incoming::NOTHING
            }
            Some(ToServer::Hello { challenge, .. }) => self.retry(now, from, challenge),
            Some(ToServer::Init { challenge, cookie, noise }) => {
                if self.is_good(now, from, cookie) {
                    self.shake_hands(now, from, (challenge, noise), seated)
                } else {
                    self.retry(now, from, challenge)
                }
            }
            Some(ToServer::Data { session, nonce, ciphertext }) => {
                // What doesn't decrypt may be a classic client's junk, which is owed an error.
                let message = self.decrypt(now, from, session, nonce, ciphertext).or(plain);
                Incoming { reply: None, message }
            }
        }
    }

    /// Readies the `len` bytes at the front of `buffer` for the wire, and gives their new length.
    /// `None` if they must be dropped, because `to` is private and its session is gone.
    pub fn wrap<A>(&mut self, to: Via<A>, buffer: &mut [u8], len: usize) -> Option<usize> {
        let Some(key) = to.key() else { return Some(len) };
        let accepted = &mut self.sessions.get_mut(&to.session)?.accepted;
        if accepted.caller.key != key {
            return None;
        }
        let Some((nonce, ciphertext)) = accepted.session.transport.encrypt(buffer.get(..len)?)
        else {
            // Its client will find it gone, and shake hands again.
            self.sessions.remove(&to.session);
            return None;
        };
        let datagram = ToClient::Data { nonce, ciphertext: &ciphertext }.to_bytes();
        buffer.get_mut(..datagram.len())?.copy_from_slice(&datagram);
        Some(datagram.len())
    }

    /// How many times it has done public-key work.
    pub fn handshakes(&self) -> u64 {
        self.handshakes
    }

    fn digest(&self, value: impl Hash) -> u64 {
        let mut hasher = self.hasher;
        value.hash(&mut hasher);
        hasher.finish()
    }

    fn cookie(&self, now: Millis, address: impl Address) -> u64 {
        self.digest(("cookie", now / COOKIE_PERIOD_MS, address))
    }

    fn is_good(&self, now: Millis, from: impl Address, cookie: Cookie) -> bool {
        // Compared as one number, so the time taken says nothing of how much was right.
        let cookie = u64::from_le_bytes(cookie);
        cookie == self.cookie(now, from)
            || cookie == self.cookie(now.saturating_sub(COOKIE_PERIOD_MS), from)
    }

    fn retry<A: Address>(&self, now: Millis, to: A, challenge: Challenge) -> Incoming<'static, A> {
        let cookie = self.cookie(now, to).to_le_bytes();
        let retry = ToClient::Retry { challenge, cookie, server: self.responder.public };
        Incoming { reply: Some(retry.to_bytes()), message: None }
    }

    fn may_shake_hands(&mut self, now: Millis, from: impl Address) -> bool {
        let group = self.digest(("group", from.host())) as usize % HOST_GROUPS;
        self.group_limits[group].take(now) && self.total_limit.take(now)
    }

    /// For an address that has proved that it receives.
    fn shake_hands<A: Address>(
        &mut self,
        now: Millis,
        from: A,
        (challenge, init): (Challenge, &[u8]),
        seated: impl Iterator<Item = Via<A>>,
    ) -> Incoming<'static, A> {
        if let Some(repeated) = self.sessions.values().find(|entry| entry.init == init) {
            // A client that has sent data has had its Response, so this is a replay.
            return if repeated.has_had_data { Incoming::NOTHING } else { repeated.answer(from) };
        }
        if !self.may_shake_hands(now, from) {
            return Incoming::NOTHING;
        }
        self.handshakes += 1;
        let Some(accepted) = self.responder.accept(init) else {
            // The client may have had a wrong key from a damaged Retry.
            return self.retry(now, from, challenge);
        };
        let id = accepted.session.id;
        if id == NO_SESSION || self.sessions.contains_key(&id) {
            // The client repeats its Init, which then gets another id.
            return Incoming::NOTHING;
        }
        self.make_room(seated);
        let entry = Entry { accepted, init: init.into(), heard_at: now, has_had_data: false };
        self.sessions.entry(id).or_insert(entry).answer(from)
    }

    fn make_room<A>(&mut self, seated: impl Iterator<Item = Via<A>>) {
        if self.sessions.len() < MOST_SESSIONS {
            return;
        }
        let seated: BTreeSet<_> = seated.map(|via| via.session).collect();
        let others = self.sessions.iter().filter(|(id, _)| !seated.contains(*id));
        if let Some((&oldest, _)) = others.min_by_key(|(_, entry)| entry.heard_at) {
            self.sessions.remove(&oldest);
        }
    }

    fn decrypt<A: Address>(
        &mut self,
        now: Millis,
        from: A,
        id: SessionId,
        nonce: u32,
        ciphertext: &[u8],
    ) -> Option<(Via<A>, Cow<'static, [u8]>)> {
        let entry = self.sessions.get_mut(&id)?;
        let Accepted { session, caller, .. } = &mut entry.accepted;
        let mut message = session.transport.decrypt(nonce, ciphertext)?;
        entry.heard_at = now;
        entry.has_had_data = true;
        if let Some(mut rest) = message.strip_prefix(&[PROOF_FOLLOWS]) {
            let shown: Proof = take(&mut rest)?;
            if session.proof.is_some_and(|proof| proof.ct_eq(&shown).into()) {
                caller.password = PasswordCheck::Right;
            }
            message = rest.into();
        }
        Some((entry.via(from), message.into()))
    }
}

impl Entry {
    fn via<A>(&self, address: A) -> Via<A> {
        Via { address, caller: Some(self.accepted.caller), session: self.accepted.session.id }
    }

    /// The Response, and the early data. A repeat gets both again, as either answer may be lost.
    fn answer<A>(&self, to: A) -> Incoming<'static, A> {
        let Accepted { response, early_data, .. } = &self.accepted;
        let message = (!early_data.is_empty()).then(|| (self.via(to), early_data.clone().into()));
        Incoming { reply: Some(ToClient::Response { noise: response }.to_bytes()), message }
    }
}

impl fmt::Debug for Gate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Gate").field("sessions", &self.sessions.len()).finish_non_exhaustive()
    }
}
