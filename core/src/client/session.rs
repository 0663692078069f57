//! What a client keeps for the sync protocol.

use super::notice::Ending;
use super::scene::Scene;
use super::sight_questions::SightQuestions;
use crate::game::Letter;
use crate::maybe::Maybe;
use crate::time::Millis;
use crate::wire::sync::{Cookie, Intro, Invite, Key, NoSession, Nonce, Serial, Ticket};

/// An acknowledgement waits this long for a key to ride on.
pub(super) const ACKNOWLEDGE_MS: Millis = 150;

/// What a server has said of another round.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum NextRoundTime {
    Sometime,
    At(Millis),
    WhenHostSays,
}

pub(super) struct SyncState {
    pub(super) offer: Option<Nonce>,
    pub(super) session: Maybe<SyncSession>,
    /// How the last round ended, while it asks for the next.
    pub(super) staying_after: Maybe<Ending>,
    pub(super) next_round: Maybe<NextRoundTime>,
}

impl SyncState {
    pub(super) const NONE: Self = Self {
        offer: None,
        session: Maybe::Nothing,
        staying_after: Maybe::Nothing,
        next_round: Maybe::Nothing,
    };

    /// The new nonce is unguessable without the session's token, so it takes no more randomness.
    pub(super) fn renew_offer(&mut self) {
        if let Some(session) = self.session.as_ref() {
            self.offer = self.offer.map(|nonce| session.token.digest(&nonce, ()));
        }
    }
}

pub(super) struct SyncSession {
    pub(super) ticket: Ticket,
    pub(super) token: Key,
    /// What a server that doesn't know this session would say to one of the latest pings. It is
    /// renewed only now and then, so that a slow answer still matches.
    pub(super) no_session: Option<(Millis, NoSession)>,
    /// To be sent back until an update shows that the server has this address.
    pub(super) cookie: Option<Cookie>,
    pub(super) intro: Option<Intro>,
    pub(super) counter: u32,
    pub(super) newest_update: Serial,
    /// How many keys came before those that wait.
    pub(super) first_key: u32,
    /// `None` until the first join is sent.
    pub(super) sent_at: Option<Millis>,
    /// When something is due for its own sake, rather than as a repeat.
    pub(super) send_at: Option<Millis>,
    pub(super) final_acknowledgements: u8,
    /// A bit for each page number.
    pub(super) receipts: [u32; 8],
    pub(super) switches: u8,
    pub(super) follows: Option<Letter>,
    pub(super) scene: Scene,
    pub(super) doubts: SightQuestions,
    /// Whether the next quest records are no news, but how things already stood.
    pub(super) is_catching_up: bool,
}

impl SyncSession {
    pub(super) fn new(now: Millis, invite: Invite) -> Self {
        Self {
            ticket: invite.ticket,
            token: invite.token,
            no_session: None,
            cookie: Some(invite.cookie),
            intro: None,
            counter: 0,
            newest_update: Serial::default(),
            first_key: 0,
            sent_at: None,
            send_at: Some(now),
            final_acknowledgements: 0,
            receipts: [0; _],
            switches: 0,
            follows: None,
            scene: Scene::EMPTY,
            doubts: SightQuestions::NONE,
            is_catching_up: false,
        }
    }

    pub(super) fn send_by(&mut self, deadline: Millis) {
        self.send_at = Some(self.send_at.map_or(deadline, |at| at.min(deadline)));
    }

    /// The server's own limit, and a little more for it to say so.
    pub(super) fn lost_at(&self, heard_at: Millis) -> Millis {
        let seconds = self.intro.map_or(10, |intro| Millis::from(intro.timeout_seconds) + 5);
        heard_at.saturating_add(seconds * 1000)
    }
}
