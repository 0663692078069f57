//! Keeps people out for good.

use crate::capacity::Capacity;
use crate::server::{Address, Applicant, Departure, Distance, Event, Objection, Server};
use crate::table::Table;
use crate::time::Millis;

/// The most bans that a table holds.
pub const MOST_BANS: usize = 256;

/// Whom a table turns away.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ban {
    /// The [caller](crate::server::Caller::key) with this key, under any name and from anywhere.
    Credential([u8; 16]),
    /// Every guest and spectator at this [host](Address::host). Those with a credential still get in.
    Guests(u32),
}

impl Ban {
    /// The ban that keeps out the client at this address.
    pub fn of(address: impl Address) -> Self {
        match address.caller() {
            Some(caller) if !caller.is_guest => Self::Credential(caller.key),
            _ => Self::Guests(address.host()),
        }
    }

    fn covers(self, address: impl Address) -> bool {
        self == Self::of(address)
    }
}

impl<A: Address, C: Capacity, const BOTS: usize> Table<A, C, BOTS> {
    /// Whether banning the guests at this client's machine may keep others out too: it is the
    /// server's own, or someone else is here from it.
    pub fn is_shared(&self, now: Millis, address: A) -> bool {
        let visitors = self.visitors(now).filter(|it| it.is_here).map(|it| it.address);
        let mut everyone = self.addresses().chain(visitors);
        address.distance() == Distance::Loopback
            || everyone.any(|other| other != address && other.host() == address.host())
    }

    /// Sends away whomever the ban covers, and keeps them out. Returns `false` if there are
    /// [`MOST_BANS`] already. The host keeps the bans, and gives them again after a restart,
    /// before it starts a round.
    pub fn ban(
        &mut self,
        now: Millis,
        ban: Ban,
        mut observer: impl FnMut(&Server<A, C>, Event<'_, A>),
    ) -> bool {
        if !self.lobby.bans.contains(&ban) && self.lobby.bans.push(ban).is_err() {
            return false;
        }
        loop {
            let Some(seat) = self.server.seats().find(|seat| ban.covers(seat.address)) else {
                break;
            };
            self.server.dismiss(now, seat.number, Departure::Banned, &mut observer);
        }
        loop {
            let Some(address) = self.queue.addresses().find(|it| ban.covers(*it)) else { break };
            self.queue.remove(address);
        }
        self.lobby.remove_members(|member| ban.covers(member.address));
        self.settle(now, &mut observer);
        true
    }

    /// Lifts a ban.
    pub fn unban(&mut self, ban: Ban) {
        self.lobby.bans.retain(|other| *other != ban);
    }

    pub(in crate::table) fn check_bans(
        &self,
        from: A,
        applicant: &Applicant<'_>,
    ) -> Result<(), Objection> {
        if !self.lobby.bans.contains(&Ban::of(from)) {
            return Ok(());
        }
        // A far classic client must be sent no more than it sent, which its own refusal sees to.
        if applicant.join().is_none() {
            self.server.check_classic(from)?;
        }
        Err(Objection::Banned)
    }
}
