//! The client's end of the sync protocol: the session and its timers.

mod parts;
mod scene;

use super::{Client, Ending, Phase};
use crate::bits;
use crate::bytes::Writer;
use crate::game::Letter;
use crate::map::Tile;
use crate::time::Millis;
use crate::wire::classic;
use crate::wire::sync::{
    Cookie, Dismissal, Intro, Invite, Key, Page, Report, Serial, Ticket, ToClient, ToServer,
};
use scene::Scene;

/// An acknowledgement waits this long for a key to ride on.
const ACKNOWLEDGE_MS: Millis = 150;
const RESEND_MS: Millis = 150;
/// After this long without an update, the client asks for one.
const HEARTBEAT_MS: Millis = 1000;
const PING_AGAIN_MS: Millis = 250;
const OUT_OF_CONTACT_MS: Millis = 3000;
const LEAVING_MS: Millis = 3000;
/// Nothing acknowledges the last acknowledgement, so it is sent several times over.
const FINAL_ACKNOWLEDGEMENTS: u8 = 4;

pub(super) struct Session {
    ticket: Ticket,
    token: Key,
    /// To be sent back until an update shows that the server has this address.
    cookie: Option<Cookie>,
    intro: Option<Intro>,
    counter: u32,
    newest_update: Serial,
    /// How many keys came before those that wait.
    first_key: u32,
    heard_at: Millis,
    /// `None` until the first join is sent.
    sent_at: Option<Millis>,
    /// When something is due for its own sake, rather than as a repeat.
    send_at: Option<Millis>,
    final_acknowledgements: u8,
    receipts: [u32; Page::COUNT / 32],
    switches: u8,
    follows: Option<Letter>,
    scene: Scene,
    /// Whether the next quest records are no news, but how things already stood.
    is_catching_up: bool,
}

impl Session {
    fn send_by(&mut self, deadline: Millis) {
        self.send_at = Some(self.send_at.map_or(deadline, |at| at.min(deadline)));
    }

    /// The server's own limit, and a little more for it to say so.
    fn lost_at(&self) -> Millis {
        let seconds = self.intro.map_or(10, |intro| Millis::from(intro.timeout_seconds) + 5);
        self.heard_at.saturating_add(seconds * 1000)
    }
}

impl<const CELLS: usize> Client<CELLS> {
    /// For how long a sync server has been out of contact, if it is.
    pub fn out_of_contact(&self, now: Millis) -> Option<Millis> {
        let silence = now.saturating_sub(self.session.as_ref()?.heard_at);
        (silence >= OUT_OF_CONTACT_MS && !matches!(self.phase, Phase::Ended(_))).then_some(silence)
    }

    /// Gives a sync spectator the view of one player, or with `None` the whole map again.
    /// Returns whether this client can do that.
    pub fn follow(&mut self, letter: Option<Letter>) -> bool {
        let may_follow = self.name.is_none() && self.phase == Phase::Playing;
        let Some(session) = self.session.as_mut().filter(|_| may_follow) else { return false };
        (session.switches, session.follows) = (session.switches.wrapping_add(1), letter);
        (session.scene, session.is_catching_up) = (Scene::EMPTY, true);
        (0..64).for_each(|block| bits::remove(&mut session.receipts, block));
        session.send_by(0);
        self.view.reset(self.view.size());
        self.view.letter = letter;
        self.view.purse = self.purse_in_standings();
        self.view.quests.forget_progress();
        true
    }

    pub(super) fn note_key(&mut self) {
        if let Some(session) = &mut self.session {
            session.send_by(0);
            self.repaint();
        }
    }

    pub(super) fn leave_sync(&mut self, now: Millis) {
        let is_in_contact = self.out_of_contact(now).is_none();
        let Some(session) = &mut self.session else { return };
        session.send_by(0);
        if session.sent_at.is_none() {
            self.dismissed(Dismissal::Left);
        } else if is_in_contact {
            self.give_up_at = now.saturating_add(LEAVING_MS);
        }
    }

    /// Returns whether the datagram was for the sync protocol. In a session every datagram is, so
    /// that nobody without the token can send a `QUIT`.
    pub(super) fn handle_sync(&mut self, now: Millis, datagram: &[u8]) -> bool {
        let Some(session) = &mut self.session else {
            let invite = Invite::parse(datagram).filter(|invite| Some(invite.nonce) == self.offer);
            return invite.map(|invite| self.accept(now, invite)).is_some();
        };
        let Some((head, parts)) = ToClient::open(datagram, &session.token) else { return true };
        match head {
            ToClient::Update { .. }
                if matches!(self.phase, Phase::Ended(Ending::GameOver { .. })) =>
            {
                session.final_acknowledgements = session.final_acknowledgements.max(1);
            }
            _ if matches!(self.phase, Phase::Ended(_)) => {}
            ToClient::Probe(cookie) => {
                if session.cookie.replace(cookie) != Some(cookie) {
                    session.send_by(0);
                }
            }
            ToClient::Dismiss(why) => self.dismissed(why),
            ToClient::Pages { switches } => self.take_parts(now, switches, false, parts),
            ToClient::Update { switches, serial, keys_applied } => {
                let is_newest = serial > session.newest_update;
                if is_newest {
                    let applied = keys_applied.wrapping_sub(session.first_key);
                    (session.newest_update, session.first_key) = (serial, keys_applied);
                    (session.heard_at, session.cookie) = (now, None);
                    self.drop_keys(applied as usize);
                }
                self.take_parts(now, switches, is_newest, parts);
            }
        }
        true
    }

    fn accept(&mut self, now: Millis, invite: Invite) {
        match self.phase {
            Phase::Calling => self.phase = Phase::Joining,
            Phase::Leaving => return self.dismissed(Dismissal::Left),
            _ => return,
        }
        self.session = Some(Session {
            ticket: invite.ticket,
            token: invite.token,
            cookie: Some(invite.cookie),
            intro: None,
            counter: 0,
            newest_update: Serial::default(),
            first_key: 0,
            heard_at: now,
            sent_at: None,
            send_at: Some(now),
            final_acknowledgements: 0,
            receipts: [0; _],
            switches: 0,
            follows: None,
            scene: Scene::EMPTY,
            is_catching_up: false,
        });
    }

    fn dismissed(&mut self, why: Dismissal) {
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
        };
        self.end(ending, explanation);
    }

    pub(super) fn sync_due_at(&self) -> Option<Millis> {
        let session = self.session.as_ref()?;
        if let Phase::Ended(_) = self.phase {
            return (session.final_acknowledgements > 0).then_some(0);
        }
        let sent_at = session.sent_at.unwrap_or(0);
        let awaits_answer = self.phase != Phase::Playing || !self.keys.is_empty();
        let is_in_contact = sent_at < session.heard_at.saturating_add(OUT_OF_CONTACT_MS);
        let repeat_at = if awaits_answer && is_in_contact {
            sent_at.saturating_add(RESEND_MS)
        } else {
            sent_at.saturating_add(PING_AGAIN_MS).max(session.heard_at.saturating_add(HEARTBEAT_MS))
        };
        Some(session.send_at.map_or(repeat_at, |at| at.min(repeat_at)))
    }

    pub(super) fn emit_sync(&mut self, now: Millis, out: &mut Writer<'_>) {
        let is_due = self.sync_due_at().is_some_and(|due| due <= now);
        let Some(session) = self.session.as_mut().filter(|_| is_due) else { return };
        // It gives up only once it has asked, in case it was the client that slept.
        let has_asked = session.sent_at.is_some_and(|sent_at| sent_at >= session.lost_at());
        if has_asked && !matches!(self.phase, Phase::Ended(_)) {
            return self.end(Ending::LostContact, "The server has stopped answering.");
        }
        (session.sent_at, session.send_at) = (Some(now), None);
        session.final_acknowledgements = session.final_acknowledgements.saturating_sub(1);
        let Some(intro) = session.intro else {
            let name = self.name.as_ref().map(|name| name.as_str().as_bytes());
            let (ticket, cookie) = (session.ticket, session.cookie.unwrap_or_default());
            return ToServer::Join { ticket, cookie, name }.emit(&session.token, out);
        };
        let mut receipts = heapless::Vec::<_, { Page::COUNT }>::new();
        for number in bits::members(core::mem::take(&mut session.receipts)) {
            let block = intro.size.block(number as u8);
            let squares = self.view.squares.get(block).filter(|_| number < 64).unwrap_or_default();
            let known = squares.iter().filter(|square| square.tile != Tile::Rock).count();
            let [low, high] = (known as u16).to_le_bytes();
            let _ = receipts.push([number as u8, low, high]);
        }
        session.counter = session.counter.saturating_add(1);
        let is_over = matches!(self.phase, Phase::Ended(_));
        let report = Report {
            seat: intro.seat,
            counter: session.counter,
            newest_update: session.newest_update,
            is_ping: !is_over && now >= session.heard_at.saturating_add(HEARTBEAT_MS),
            is_leaving: self.phase == Phase::Leaving,
            switches: session.switches,
            follows: session.follows,
            cookie: session.cookie,
            first_key: session.first_key,
            keys: if is_over { &[] } else { &self.keys },
            receipts: &receipts,
        };
        ToServer::Report(report).emit(&session.token, out);
    }
}
