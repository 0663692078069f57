//! The client's end of the sync protocol: the session and its timers.

use super::scene::Scene;
use super::session::{NextRoundTime, SyncSession, SyncState};
use super::{Client, Ending, Phase};
use crate::bits;
use crate::bytes::Writer;
use crate::features::sync;
use crate::game::{Letter, Name};
use crate::map::Tile;
use crate::maybe::Maybe;
use crate::time::Millis;
use crate::view::{Square, Storage, View};
use crate::wire::classic;
use crate::wire::sync::{
    Dismissal, Invite, Join, NextRound, NoSession, Offer, Page, Question, Receipt, Report, ToClient,
};

const RESEND_MS: Millis = 150;
/// After this long without an update, the client asks for one.
const HEARTBEAT_MS: Millis = 1000;
const PING_AGAIN_MS: Millis = 250;
/// How often the expected `NoSession` is renewed.
const NO_SESSION_MS: Millis = 1500;
const OUT_OF_CONTACT_MS: Millis = 3000;
const LEAVING_MS: Millis = 3000;

const NO_SESSION: &str = "The server no longer has your seat: it has begun another game, or you have \
    joined from another client.";

#[cfg(feature = "sync")]
impl<const CELLS: usize, S: Storage> Client<CELLS, S> {
    /// Like [`Self::call`], but offers the sync protocol. `nonce` must be fresh random bytes.
    pub fn call_with_offer(&mut self, now: Millis, name: Option<Name>, nonce: [u8; 8]) {
        self.call(now, name);
        self.link.offer = Some(nonce);
    }

    /// Takes in the host's word that another server now has the address, which ends any game.
    pub fn handle_lost_seat(&mut self) {
        if self.phase == Phase::Playing {
            self.end(Ending::LostContact, NO_SESSION);
        }
    }

    /// For how long a sync server has been out of contact, if it is.
    pub fn out_of_contact(&self, now: Millis) -> Option<Millis> {
        let is_in_session = self.is_synced() && !matches!(self.phase, Phase::Ended(_));
        let silence = now.saturating_sub(self.heard_at);
        (silence >= OUT_OF_CONTACT_MS && is_in_session).then_some(silence)
    }

    /// Gives a sync spectator the view of one player, or with `None` the whole map again.
    /// Returns whether this client can do that.
    pub fn follow(&mut self, letter: Option<Letter>) -> bool {
        if self.name.is_some() || self.phase != Phase::Playing {
            return false;
        }
        let Some(session) = self.session_mut() else { return false };
        session.switches = session.switches.wrapping_add(1);
        session.follows = letter;
        session.scene = Scene::EMPTY;
        session.is_catching_up = true;
        (0..64).for_each(|block| bits::remove(&mut session.receipts, block));
        session.send_by(0);
        self.view.reset(self.view.size());
        self.view.letter = letter;
        self.view.purse = self.purse_in_standings();
        self.view.quests.forget_progress();
        true
    }
}

impl<const CELLS: usize, S: Storage> Client<CELLS, S> {
    pub(super) fn link(&self) -> Option<&SyncState> {
        sync::get(&self.link)
    }

    pub(super) fn link_mut(&mut self) -> Option<&mut SyncState> {
        sync::get_mut(&mut self.link)
    }

    pub(super) fn session(&self) -> Option<&SyncSession> {
        self.link()?.session.as_ref()
    }

    pub(super) fn session_mut(&mut self) -> Option<&mut SyncSession> {
        self.link_mut()?.session.as_mut()
    }

    pub(super) fn offer(&self) -> Option<Offer> {
        self.link()?.offer.map(|nonce| Offer { nonce })
    }

    pub(super) fn note_key(&mut self) {
        if let Some(session) = self.session_mut() {
            session.send_by(0);
            self.repaint();
        }
    }

    pub(super) fn leave_sync(&mut self, now: Millis) {
        let Some(session) = self.session_mut() else { return };
        session.send_by(0);
        if session.sent_at.is_none() {
            self.dismissed(Dismissal::Left);
        } else if now.saturating_sub(self.heard_at) < OUT_OF_CONTACT_MS {
            self.give_up_at = Some(now.saturating_add(LEAVING_MS));
        }
    }

    /// Returns whether the datagram answers this client's offer.
    pub(super) fn handle_invite(&mut self, now: Millis, datagram: &[u8]) -> bool {
        let (phase, Some(offer), Some(link)) = (self.phase, self.offer(), self.link_mut()) else {
            return false;
        };
        if offer.is_answered_too_old(datagram) {
            link.offer = None;
            self.ask_at = now;
            return true;
        }
        let Some(invite) = Invite::parse(datagram) else { return false };
        if invite.nonce != offer.nonce {
            return false;
        }
        match phase {
            Phase::Calling => {
                link.session = Maybe::Just(SyncSession::new(now, invite));
                self.phase = Phase::Joining;
                self.heard_at = now;
            }
            Phase::Leaving => self.dismissed(Dismissal::Left),
            _ => {}
        }
        true
    }

    pub(super) fn handle_sync(&mut self, now: Millis, datagram: &[u8]) {
        let phase = self.phase;
        let Some(link) = self.link_mut() else { return };
        let Some(session) = link.session.as_mut() else { return };
        let Some((head, parts)) = ToClient::open(datagram, &session.token) else {
            if let Some((_, expected)) = session.no_session
                && NoSession::parse(datagram) == Some(expected)
                && phase == Phase::Playing
            {
                self.end(Ending::LostContact, NO_SESSION);
            }
            return;
        };
        match head {
            ToClient::Update { .. } if matches!(phase, Phase::Ended(Ending::GameOver { .. })) => {
                session.final_acknowledgements = session.final_acknowledgements.max(1);
            }
            _ if matches!(phase, Phase::Ended(_)) => {}
            ToClient::Probe(cookie) => {
                if session.cookie.replace(cookie) != Some(cookie) {
                    session.send_by(0);
                }
            }
            // To any other client that has a seat, these are late answers to an earlier join.
            ToClient::Dismiss(Dismissal::AlreadyOver | Dismissal::Full, _)
                if phase == Phase::Playing =>
            {
                if self.is_idle() && !self.keys.is_empty() {
                    self.join_again(now);
                }
            }
            ToClient::Dismiss(Dismissal::Full, Some(_)) if phase == Phase::Joining => {
                self.told_full(now);
            }
            ToClient::Dismiss(Dismissal::AlreadyOver, next_round) => {
                let at = |when| match when {
                    NextRound::InMillis(millis) => {
                        NextRoundTime::At(now.saturating_add(millis.into()))
                    }
                    NextRound::Untimed => NextRoundTime::WhenHostSays,
                };
                link.next_round = next_round.map(at).into();
                self.told_too_late(now);
            }
            ToClient::Dismiss(why, _) => self.dismissed(why),
            ToClient::Pages { switches } => self.take_parts(now, switches, false, parts),
            ToClient::Update { switches, serial, keys_applied } => {
                let is_newest = serial > session.newest_update;
                if is_newest {
                    let applied = keys_applied.wrapping_sub(session.first_key);
                    session.newest_update = serial;
                    session.first_key = keys_applied;
                    session.cookie = None;
                    self.heard_at = now;
                    self.drop_keys(applied as usize);
                }
                self.take_parts(now, switches, is_newest, parts);
            }
        }
    }

    pub(super) fn dismissed(&mut self, why: Dismissal) {
        let (ending, explanation) = match why {
            Dismissal::Left if self.name.is_some() => (Ending::Left, classic::THANKS_FOR_PLAYING),
            Dismissal::Left => (Ending::Left, classic::THANKS_FOR_WATCHING),
            Dismissal::TimedOut => {
                (Ending::LostContact, "Out of contact with the server for too long: you have left.")
            }
            Dismissal::Full if self.name.is_some() => (Ending::SentAway, classic::FULL),
            Dismissal::Full => (Ending::SentAway, "Every spectator's seat is taken."),
            Dismissal::NoName => (Ending::SentAway, classic::NO_NAME),
            Dismissal::NoSpectators => (Ending::SentAway, classic::NO_SPECTATORS),
            Dismissal::AlreadyOver => (Ending::TooLate, classic::ALREADY_OVER),
            Dismissal::Removed => (Ending::SentAway, classic::REMOVED),
            #[cfg(feature = "lobby")]
            Dismissal::Banned => (Ending::SentAway, classic::BANNED),
            Dismissal::NotPrivate => {
                (Ending::GaveUp, "This server needs a password, but the link to it isn't private.")
            }
            Dismissal::NoPassword => (Ending::GaveUp, "This server needs a password."),
            Dismissal::WrongPassword => (Ending::GaveUp, "The password is wrong."),
            Dismissal::Idle => {
                (Ending::SentAway, "You pressed no key for two rounds. Join again to play.")
            }
            Dismissal::Other => {
                (Ending::SentAway, "The server has no seat for you; a newer client could say why.")
            }
        };
        self.end(ending, explanation);
    }

    /// Whether a table lets this player only watch, as they pressed no key for two rounds. The next
    /// key that they [press](Self::press) gets them a letter again.
    pub fn is_idle(&self) -> bool {
        let intro = self.session().and_then(|session| session.intro);
        let has_no_letter = intro.is_some_and(|it| Letter::from_index(it.seat.into()).is_none());
        has_no_letter && self.name.is_some() && self.phase() == Phase::Playing
    }

    pub(super) fn sync_due_at(&self) -> Option<Millis> {
        let session = self.session()?;
        if let Phase::Ended(_) = self.phase {
            return (session.final_acknowledgements > 0).then_some(0);
        }
        let sent_at = session.sent_at.unwrap_or(0);
        let awaits_answer = self.phase != Phase::Playing || !self.keys.is_empty();
        let is_in_contact = sent_at < self.heard_at.saturating_add(OUT_OF_CONTACT_MS);
        let repeat_at = if awaits_answer && is_in_contact {
            sent_at.saturating_add(RESEND_MS)
        } else {
            sent_at.saturating_add(PING_AGAIN_MS).max(self.heard_at.saturating_add(HEARTBEAT_MS))
        };
        Some(session.send_at.map_or(repeat_at, |at| at.min(repeat_at)))
    }

    pub(super) fn emit_sync(&mut self, now: Millis, out: &mut Writer<'_>) {
        if self.sync_due_at().is_none_or(|due| now < due) {
            return;
        }
        let phase = self.phase;
        let link = sync::get_mut(&mut self.link);
        let Some(SyncState { session: Maybe::Just(session), .. }) = link else {
            return;
        };
        let is_over = matches!(phase, Phase::Ended(_));
        // It gives up only once it has asked, in case it was the client that slept.
        if !is_over && session.sent_at.is_some_and(|at| at >= session.lost_at(self.heard_at)) {
            return self.end(Ending::LostContact, "The server has stopped answering.");
        }
        session.sent_at = Some(now);
        session.send_at = None;
        session.final_acknowledgements = session.final_acknowledgements.saturating_sub(1);
        let SyncSession { ticket, token, .. } = *session;
        let Some(intro) = session.intro else {
            let name = self.name.as_ref().map(|name| name.as_str().as_bytes());
            let cookie = session.cookie.unwrap_or_default();
            return Join {
                ticket,
                cookie,
                name,
                #[cfg(feature = "lobby")]
                member: self.lobby.member(),
            }
            .emit(&token, out);
        };
        let question = if is_over { None } else { session.doubts.question(&self.view) };
        let room = Receipt::MOST - question.as_ref().map_or(0, |_| Question::IN_RECEIPTS);
        // Those that don't fit are dropped, and the server sends their pages again.
        let pages = bits::members(core::mem::take(&mut session.receipts)).take(room);
        let receipt = |page| Receipt { page, count: count_held(&self.view, page) };
        session.counter = session.counter.saturating_add(1);
        let report = Report {
            seat: intro.seat,
            counter: session.counter,
            newest_update: session.newest_update,
            is_ping: !is_over && now >= self.heard_at.saturating_add(HEARTBEAT_MS),
            is_leaving: phase == Phase::Leaving,
            switches: session.switches,
            follows: session.follows,
            cookie: session.cookie,
            first_key: session.first_key,
            keys: if is_over { &[] } else { &self.keys },
            receipts: pages.filter_map(Page::from_number).map(receipt),
            question,
        };
        let is_ping = report.is_ping;
        report.emit(&token, out);
        if is_ping
            && session
                .no_session
                .is_none_or(|(since, _)| now >= since.saturating_add(NO_SESSION_MS))
        {
            session.no_session = out.written().map(|ping| (now, NoSession::answering(ping)));
        }
    }
}

fn count_held<const CELLS: usize, S: Storage>(view: &View<CELLS, S>, page: Page) -> u16 {
    match page {
        Page::Tiles(block) => {
            let squares = view.squares.get(view.size().block(block)).unwrap_or_default();
            squares.iter().filter(|square| Square::unpack(**square).tile != Tile::Rock).count()
                as u16
        }
        Page::Name(letter) => view.roster.rows.get(letter.index()).map_or(0, |row| row.receipt),
        _ => 0,
    }
}
