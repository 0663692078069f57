//! What the owner can ask of a running table.

mod people;

use crate::control::{Request, Whom};
use crate::house_rules::house_rule_flags;
use crate::net::Peer;
use crate::rounds::Rounds;
use crate::state::BanEntry;
use anyhow::{Context, Result, bail, ensure};
use nuggets_core::lobby::ChatLine;
use nuggets_core::table::{Ban, MOST_BANS};
use nuggets_core::{Millis, Table};
use nuggets_desktop::printable;
use nuggets_session::Via;
use std::net::IpAddr;

pub(crate) struct Owner<'a> {
    pub(crate) now: Millis,
    pub(crate) table: &'a mut Table<Via<Peer>>,
    pub(crate) rounds: &'a mut Rounds,
}

impl Owner<'_> {
    /// Returns what to tell the owner.
    pub(crate) fn serve(&mut self, request: Request) -> Result<String> {
        let (now, table) = (self.now, &mut *self.table);
        let (round, is_over) = (table.round_number(), table.round().is_over());
        Ok(match request {
            Request::Who => people::who(now, table),
            Request::Kick(whom) => self.kick(&whom)?,
            Request::Ban { whom, by_address } => self.ban(&whom, by_address)?,
            Request::Unban(whom) => {
                let lifted = self.rounds.bans.remove(&whom)?;
                lifted.iter().for_each(|entry| table.unban(entry.ban()));
                BanEntry::tell_lifted(&lifted)
            }
            Request::Say(text) => {
                let is_said = table.say(&text, self.rounds.sinks.at(now));
                let most = ChatLine::MAX_BYTES;
                ensure!(is_said, "a line of chat isn't blank, and has at most {most} bytes");
                let hearers = table.visitors(now).filter(|visitor| visitor.is_here).count();
                format!("Said to {hearers}. Classic clients and bots hear no chat.")
            }
            Request::Pause(is_paused) if is_paused == table.is_paused() => {
                if is_paused { "It is paused already." } else { "It isn't paused." }.into()
            }
            Request::Pause(is_paused) => {
                table.hold(now, is_paused, self.rounds.sinks.at(now));
                if is_paused { "Paused, until `resume`." } else { "Resumed." }.into()
            }
            Request::Start | Request::Next if is_over && !table.has_rounds_left() => {
                bail!("that was the last round")
            }
            Request::Start if table.begin_now(now, self.rounds.sinks.at(now)) => {
                format!("Starting round {}.", round + u32::from(is_over))
            }
            Request::Start if table.has_yet_to_begin() => bail!("nobody has joined round {round}"),
            Request::Start => bail!("round {round} has started already"),
            Request::Next => {
                table.skip(now, self.rounds.sinks.at(now));
                if is_over { "Ended the interval.".into() } else { format!("Ended round {round}.") }
            }
            Request::ChangeNext { map, changes } => {
                let game = self.rounds.change_next(now, table, map.as_deref(), &changes)?;
                let flags = house_rule_flags(&game.rules).join(" ");
                let rules = if flags.is_empty() { "the classic rules" } else { &flags };
                format!("Round {} will be on {}, with {rules}.", round + 1, printable(&game.name))
            }
            Request::ReadLadderAgain => {
                self.rounds.read_ladder_again(table)?;
                String::new()
            }
        })
    }

    fn kick(&mut self, whom: &Whom) -> Result<String> {
        ensure!(!self.table.round().is_over(), "the round is over; try again in the next, or ban");
        let mut seated = people::everyone(self.now, self.table);
        seated.retain(|person| person.seat.is_some());
        let person = people::find(seated, whom)?;
        if let Some(seat) = person.seat {
            self.table.unseat(self.now, seat, self.rounds.sinks.at(self.now));
        }
        Ok(format!("Sent {person} away."))
    }

    fn ban(&mut self, whom: &Whom, by_address: bool) -> Result<String> {
        let entries = match whom {
            Whom::Anyone(text) if by_address && let Ok(ip) = text.parse::<IpAddr>() => {
                vec![BanEntry::of_guests(text, ip)]
            }
            _ => self.bans_for(whom, by_address)?,
        };
        ensure!(
            self.rounds.bans.all().count() + entries.len() <= MOST_BANS,
            "a server keeps at most {MOST_BANS} bans; lift one first"
        );
        self.rounds.bans.add(&entries)?;
        for entry in &entries {
            self.table.ban(self.now, entry.ban(), self.rounds.sinks.at(self.now));
        }
        let banned = Vec::from_iter(entries.iter().map(ToString::to_string));
        Ok(format!("Banned {}.", banned.join(", and ")))
    }

    fn bans_for(&self, whom: &Whom, by_address: bool) -> Result<Vec<BanEntry>> {
        let person = people::find(people::everyone(self.now, self.table), whom)?;
        let via =
            person.address.with_context(|| format!("{person} is a bot; kick sends one away"))?;
        let (name, ip) = (person.name.as_deref().unwrap_or("a spectator"), via.address.remote.ip());
        let of_guests = BanEntry::of_guests(name, ip);
        match Ban::of(via) {
            Ban::Credential(key) if by_address => {
                Ok(vec![BanEntry::of_credential(name, key), of_guests])
            }
            Ban::Credential(key) => Ok(vec![BanEntry::of_credential(name, key)]),
            _ if by_address || !self.table.is_shared(self.now, via) => Ok(vec![of_guests]),
            _ => bail!(
                "{person} has no credential, and others share the address {}; kick sends one \
                 away, and --address bans every guest there",
                ip.to_canonical()
            ),
        }
    }
}
