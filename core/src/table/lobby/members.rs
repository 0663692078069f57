//! The clients in the lobby. They come in with the join that asks for a seat, and stay between rounds.

use crate::capacity::Capacity;
use crate::game::Name;
use crate::least::least;
use crate::round::Identity;
use crate::server::{Address, Applicant, Objection, RateLimit, Role, is_same_caller};
use crate::table::Table;
use crate::time::Millis;
use crate::wire::lobby::{MemberId, Report, Speaker};
use crate::wire::sync::Ticket;

/// A client reports every two seconds, and sooner if it gets no answer.
const GONE_MS: Millis = 5000;

/// Someone who is in the lobby, or has been.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Visitor<'a, A> {
    /// Their name, or a spectator's number.
    pub speaker: &'a Speaker,
    /// Where they were last.
    pub address: A,
    /// Whether they are there now.
    pub is_here: bool,
}

/// It is kept after its client has gone, until its room is needed.
#[derive(Clone)]
pub(super) struct Member<A> {
    pub(super) id: MemberId,
    /// It has proved that it receives.
    pub(super) address: A,
    /// Its token seals what is sent.
    pub(super) ticket: Ticket,
    pub(super) speaker: Speaker,
    pub(super) identity: Option<[u8; 8]>,
    /// When it counts as gone, unless it is heard from.
    pub(super) gone_at: Millis,
    pub(super) ready_for: u32,

    /// Of the newest report taken in.
    pub(super) counter: u32,
    /// Of the newest update sent.
    pub(super) serial: u32,
    pub(super) sent_at: Millis,
    pub(super) must_reply: bool,
    /// The version of the board that it has acknowledged, and that it was last sent.
    pub(super) board_had: Option<u32>,
    pub(super) board_sent: u32,
    /// The first line of chat that it hasn't acknowledged, and that there was when it was last sent any.
    pub(super) next_line: u32,
    pub(super) lines_sent: u32,
    pub(super) ladder_from: Option<u8>,

    pub(super) lines_taken: u32,
    pub(super) chat_limit: RateLimit<5, 2000>,
}

impl<A> Member<A> {
    pub(super) fn is_here(&self, now: Millis) -> bool {
        now < self.gone_at
    }

    pub(super) fn hear(&mut self, now: Millis) {
        self.gone_at = now.saturating_add(GONE_MS);
    }

    /// `None` for a spectator.
    pub(super) fn name(&self) -> Option<&Name> {
        if let Speaker::Player(name) = &self.speaker { Some(name) } else { None }
    }
}

impl<A: Address, C: Capacity, const BOTS: usize> Table<A, C, BOTS> {
    /// Those who are in the lobby, and as many of those who have left as there is room to remember.
    pub fn visitors(&self, now: Millis) -> impl Iterator<Item = Visitor<'_, A>> {
        self.lobby.members.iter().map(move |member| Visitor {
            speaker: &member.speaker,
            address: member.address,
            is_here: member.is_here(now),
        })
    }

    /// Takes in an applicant who wants the lobby, if they were given a seat or may wait for one.
    pub(in crate::table) fn enter_lobby(
        &mut self,
        now: Millis,
        from: A,
        applicant: &Applicant<'_>,
        identity: Option<Identity>,
        admission: Result<(), Objection>,
    ) {
        let Some((join, id)) = applicant.join().and_then(|join| Some((join, join.member?))) else {
            return;
        };
        let name = match &applicant.role {
            Role::Player(name) => Some(name.clone()),
            Role::Spectator if self.server.takes_spectators() => None,
            _ => return,
        };
        if matches!(admission, Ok(()) | Err(Objection::AlreadyOver | Objection::NextRound)) {
            self.add_member(now, (id, from, join.ticket), name, identity);
        }
    }

    /// After a restart, a client has its seat back but is not in the lobby yet.
    pub(super) fn enter_from_seat(&mut self, now: Millis, from: A, report: &Report<'_>) {
        let seat = self.server.seats().find(|seat| seat.ticket == Some(report.ticket));
        let Some(seat) = seat.filter(|seat| is_same_caller(seat.address, from)) else { return };
        let player = seat.letter().and_then(|letter| self.round().game.player(letter));
        let name = player.and_then(|player| Name::recorded(player.name.as_str().as_bytes()));
        let identity = seat.letter().and_then(|letter| self.registry.identity(letter));
        self.add_member(now, (report.member, seat.address, report.ticket), name, identity);
    }

    pub(super) fn member_index(&self, id: MemberId, from: A) -> Option<usize> {
        self.lobby.members.iter().position(|it| it.id == id && is_same_caller(it.address, from))
    }

    fn add_member(
        &mut self,
        now: Millis,
        (id, address, ticket): (MemberId, A, Ticket),
        name: Option<Name>,
        identity: Option<Identity>,
    ) {
        let known = self.member_index(id, address);
        let lobby = &mut self.lobby;
        if let Some(member) = known.and_then(|index| lobby.members.get_mut(index)) {
            member.address = address;
            member.ticket = ticket;
            // After a restart, an idle player is first known only by the seat that they watch from.
            if let (None, Some(name)) = (member.name(), name) {
                member.speaker = Speaker::Player(name);
                member.identity = identity.map(|identity| identity.player);
            }
            member.hear(now);
            return;
        }
        // A client that has been started again takes its own place, and an address has only one.
        let identity = identity.map(|identity| identity.player);
        lobby.remove_members(|it| {
            it.address == address || (identity.is_some() && it.identity == identity)
        });
        if lobby.members.is_full() {
            let silence = |member: &&Member<A>| now.saturating_sub(member.gone_at);
            let gone = lobby.members.iter().filter(|member| !member.is_here(now));
            let longest = least(gone, |it| {
                u32::MAX.saturating_sub(silence(it).try_into().unwrap_or(u32::MAX))
            });
            let Some(longest) = longest.map(|member| member.address) else { return };
            lobby.remove_members(|member| member.address == longest);
        }
        if name.is_none() {
            lobby.spectators_numbered = lobby.spectators_numbered.wrapping_add(1);
        }
        let before = lobby.removed.iter().rfind(|(other, _)| *other == id);
        let mut member = Member {
            id,
            address,
            ticket,
            speaker: name.map_or(Speaker::Spectator(lobby.spectators_numbered), Speaker::Player),
            identity,
            gone_at: 0,
            ready_for: 0,
            counter: 0,
            serial: 0,
            sent_at: now,
            must_reply: true,
            board_had: None,
            board_sent: lobby.board_version,
            // Nobody is told what was said before they came.
            next_line: lobby.chat.end(),
            lines_sent: lobby.chat.end(),
            ladder_from: None,
            lines_taken: before.map_or(0, |(_, lines)| *lines),
            chat_limit: RateLimit::default(),
        };
        member.hear(now);
        let _has_room = lobby.members.push(member);
        lobby.note_change();
    }

    /// The client in this seat is being sent away.
    pub(in crate::table) fn leave_lobby(&mut self, number: u8) {
        if let Some(seat) = self.server.seats().find(|seat| seat.number == number) {
            self.lobby.remove_members(|member| member.address == seat.address);
            self.lobby.note_change();
        }
    }
}
