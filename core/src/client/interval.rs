//! From one round into the next: the client makes a new offer, until the server has a seat for it.

use super::session::NextRoundTime;
use super::{Client, Ending, Phase};
use crate::maybe::Maybe;
use crate::time::Millis;
use crate::view::Storage;
use crate::wire::sync::Dismissal;

const ASK_AGAIN_MS: Millis = 400;
/// With a countdown it asks less often, but still soon hears if the host cuts that short.
const CHECK_COUNTDOWN_MS: Millis = 2000;
/// A join that takes this long was begun under a secret that the server no longer has.
const STUCK_MS: Millis = 2000;
const HOST_GONE_MS: Millis = 30_000;

impl<const CELLS: usize, S: Storage> Client<CELLS, S> {
    /// Once it has ended, asks for a seat in the next round, if the server has said that one may
    /// follow. Returns whether it has. The phase is then [`Phase::Interval`] until it plays again.
    /// Calling this again makes it ask at once.
    ///
    /// If the server is silent for 30 seconds, it ends as it did before, with no next round.
    pub fn stay(&mut self, now: Millis) -> bool {
        if self.is_staying() {
            self.ask_at = now;
            return true;
        }
        let (Phase::Ended(ending), Some(link)) = (self.phase(), self.link_mut()) else {
            return false;
        };
        if link.session.as_ref().is_none() || link.next_round.get().is_none() {
            return false;
        }
        link.renew_offer();
        link.staying_after = Maybe::Just(ending);
        self.ask_at = now;
        self.heard_at = now;
        self.give_up_at = None;
        true
    }

    /// How long until the next round, in an interval whose length the server has told.
    pub fn next_round_in(&self, now: Millis) -> Option<Millis> {
        if !self.is_staying() {
            return None;
        }
        let NextRoundTime::At(at) = self.link()?.next_round.get()? else { return None };
        Some(at.saturating_sub(now))
    }

    pub(super) fn is_staying(&self) -> bool {
        self.link().is_some_and(|link| link.staying_after.get().is_some())
    }

    /// Gives how the last round ended, if it was staying.
    pub(super) fn stop_staying(&mut self) -> Option<Ending> {
        let link = self.link_mut()?;
        link.staying_after.replace(Maybe::Nothing).inspect(|_| link.next_round = Maybe::Nothing)
    }

    pub(super) fn told_too_late(&mut self, now: Millis) {
        let next_round = self.link().and_then(|link| link.next_round.get());
        match next_round {
            _ if !self.is_staying() => self.dismissed(Dismissal::AlreadyOver),
            None => self.stop_asking(),
            Some(_) => {
                let left = self.next_round_in(now).unwrap_or(ASK_AGAIN_MS);
                let pause = left.clamp(ASK_AGAIN_MS / 4, CHECK_COUNTDOWN_MS);
                self.ask_at = now.saturating_add(pause);
                self.heard_at = now;
                self.phase = Phase::Ended(Ending::TooLate);
            }
        }
    }

    /// A table that will have another round has no room in this one. A client that wasn't waiting
    /// already ends, and its host may have it [stay](Self::stay).
    pub(super) fn told_full(&mut self, now: Millis) {
        if self.is_staying() {
            self.ask_at = now.saturating_add(CHECK_COUNTDOWN_MS);
            self.heard_at = now;
            self.phase = Phase::Ended(Ending::TooLate);
        } else {
            self.dismissed(Dismissal::Full);
        }
        if let Some(link) = self.link_mut() {
            link.next_round = Maybe::Just(NextRoundTime::Sometime);
        }
    }

    /// An idle player has pressed a key, and the table has freed the seat that they watched from.
    pub(super) fn join_again(&mut self, now: Millis) {
        let Some(link) = self.link_mut() else { return };
        link.renew_offer();
        link.session = Maybe::Nothing;
        self.forget_round();
        self.phase = Phase::Calling;
        self.ask_at = now;
        self.give_up_at = Some(now.saturating_add(HOST_GONE_MS));
    }

    /// When it is next to make its offer again, or to go home.
    pub(super) fn interval_due_at(&self) -> Option<Millis> {
        let due = match self.phase {
            Phase::Ended(_) => self.ask_at,
            Phase::Joining => self.heard_at.saturating_add(STUCK_MS),
            _ => self.heard_at.saturating_add(HOST_GONE_MS),
        };
        self.is_staying().then_some(due)
    }

    pub(super) fn tend_interval(&mut self, now: Millis) {
        let is_acknowledging = self.session().is_some_and(|s| s.final_acknowledgements > 0);
        if is_acknowledging || self.interval_due_at().is_none_or(|due| now < due) {
            return;
        }
        if self.phase == Phase::Calling {
            self.stop_asking();
        } else if let Some(link) = self.link_mut() {
            link.session = Maybe::Nothing;
            self.phase = Phase::Calling;
            self.ask_at = now;
        }
    }

    /// A server that counts down to its rounds is one that lasts, and may only be restarting.
    pub(super) fn refused_in_interval(&mut self) {
        let next_round = self.link().and_then(|link| link.next_round.get());
        if self.is_staying() && next_round == Some(NextRoundTime::WhenHostSays) {
            self.stop_asking();
        }
    }

    fn stop_asking(&mut self) {
        let ending = match self.stop_staying() {
            Some(Ending::GameOver { .. }) => Ending::GameOver { has_next_round: false },
            _ => Ending::TooLate,
        };
        self.phase = Phase::Ended(ending);
    }
}
