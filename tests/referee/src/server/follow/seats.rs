//! Joining, watching and leaving.

use super::{MOST_PLAYERS, Patience, Turn};
use crate::map::Pos;
use crate::plain::quoted;
use crate::rules::Rule;
use crate::server::gold;
use crate::server::message::Reply;
use crate::server::state::Weight::{Certain, Pending};
use crate::server::state::{Doubt, Floor, Role};
use crate::trust::Belief;

impl Turn<'_, '_> {
    pub(super) fn join(&mut self, name: &[u8]) -> Result<(), Doubt> {
        let letters: Vec<_> = self.state.seats.iter().filter_map(|seat| seat.letter).collect();
        if name.trim_ascii().is_empty() {
            let right = "Sorry - you must provide player's name.";
            return self.refusal(Rule::BlankName, "a blank name", right);
        } else if letters.len() == MOST_PLAYERS {
            let right = "Game is full: no more players can join.";
            return self.refusal(Rule::Seats, "a 27th player", right);
        }
        if self.inbox().display().is_none() {
            let answer = match self.inbox().refusal() {
                Some(why) => format!("refused with {}", quoted(why)),
                None if self.inbox().letter().is_none() => "sent no OK".into(),
                None => "sent no DISPLAY".into(),
            };
            let rule = match letters.len() {
                _ if name.len() >= 50 && letters.len() < 4 => Rule::NameLength,
                0 => Rule::Welcome,
                _ if name.iter().any(u8::is_ascii_control) => Rule::NameCleaning,
                _ => Rule::Seats,
            };
            let doubt =
                self.fatal(rule, format!("Player number {} was {answer}.", letters.len() + 1));
            if letters.len() == MOST_PLAYERS - 1 && self.inbox().refusal().is_some() {
                // One seat too few leaves a game that can be played.
                self.doubts.push(Doubt { weight: Certain, ..doubt.slight_if(true) });
                return Ok(());
            }
            return Err(doubt);
        }
        let letter = self.letter(&letters)?;
        self.welcome(Rule::Welcome, "OK GRID GOLD DISPLAY");
        let place = self.landing(letter);
        let me = &mut self.state.seats[self.actor];
        me.role = Role::Player;
        me.letter = Some(letter);
        me.name = name.into();
        let has_gold =
            gold::land(&mut self.state, self.actor, self.inboxes[self.actor], &mut self.doubts);
        if let Some(pos) = place {
            self.state.place(self.actor, pos);
            if has_gold {
                self.state.floor[pos] = Floor::Doubtful;
            } else if self.state.map.is_room(pos) && self.state.floor[pos] != Floor::Taken {
                self.state.floor[pos] = Floor::Landed;
            }
        }
        self.displays(Rule::JoinUpdate, place.as_slice());
        self.golds(has_gold.then_some(self.actor), false);
        Ok(())
    }

    /// With no `OK`, which `welcome` reports, it is taken to be the next.
    fn letter(&mut self, taken: &[u8]) -> Result<u8, Doubt> {
        let letter = self.inbox().letter().unwrap_or(b'A' + taken.len() as u8);
        let capital = letter.to_ascii_uppercase();
        if !letter.is_ascii_alphabetic() || taken.contains(&capital) {
            let detail =
                format!("It gave out {}, after these: {}.", quoted([letter]), quoted(taken));
            return Err(self.fatal(Rule::Letters, detail));
        } else if letter != capital {
            let detail = format!("It gave out {}.", quoted([letter]));
            self.doubts
                .push(Doubt::new(Certain, Rule::Letters, self.actor, detail).slight_if(true));
            self.state.has_small_letters = true;
        }
        Ok(capital)
    }

    /// Where the newcomer is. If that can't be told, no place in this game is trusted any more.
    fn landing(&mut self, letter: u8) -> Option<Pos> {
        self.state.places.ok()?;
        match self.find_newcomer(letter) {
            Ok(pos) => Some(pos),
            Err(doubt) => {
                self.state.places = Err(doubt.fault.rule);
                self.doubts.push(Doubt { weight: Pending, ..self.illustrated(doubt) });
                None
            }
        }
    }

    fn find_newcomer(&mut self, letter: u8) -> Result<Pos, Doubt> {
        let reading = self.read(self.actor).filter(|reading| reading.is_legible);
        let reading = reading.ok_or_else(|| self.illegible(self.actor))?;
        let mut places = reading.own_places(letter);
        let count = places.len();
        if count > 1 {
            places.retain(|pos| self.state.player_at(*pos).is_none());
        }
        let &[pos] = &places[..] else {
            let marker =
                self.fatal(Rule::Marker, format!("Its first display has @ {count} times."));
            let marker = marker.slight_if(letter != b'A');
            return Err(if reading.is_in_shape {
                marker
            } else {
                self.wrong_shape(self.actor).unwrap_or(marker)
            });
        };
        let landed = |what| format!("A player landed on {pos}, which {what}.");
        if !self.state.map.is_spot(pos) {
            return Err(self.fatal(Rule::Landing, landed("is no spot")));
        } else if self.state.player_at(pos).is_some() {
            return Err(self.fatal(Rule::Landing, landed("has another player")));
        } else if !self.state.map.is_room(pos) {
            self.doubt(Pending, Rule::Landing, self.actor, landed("is in a passage"));
        } else if self.state.floor[pos] == Floor::Pile {
            self.doubt(Pending, Rule::Landing, self.actor, landed("had a pile"));
        }
        Ok(pos)
    }

    fn refusal(&mut self, rule: Rule, cause: &'static str, right: &str) -> Result<(), Doubt> {
        // A refusal may be followed by a welcome, for want of a `return`.
        self.patience = Patience::Full;
        self.state.turned_away = Some(rule);
        let inbox = self.inbox();
        if inbox.has_welcome() {
            return Err(self.fatal(rule, format!("It let {cause} join.")));
        }
        let silence = || self.fatal(rule, format!("It sent no QUIT to {cause}.")).slight_if(true);
        let why = inbox.refusal().ok_or_else(silence)?;
        if inbox.0.iter().any(|reply| matches!(reply, Reply::Ok(_) | Reply::Grid(..))) {
            let detail = format!("It began to welcome {cause}, and then refused.");
            self.doubt(Certain, Rule::Extra, self.actor, detail);
        }
        if inbox.quit().is_none() {
            let detail = format!("It refused {cause} with {}.", quoted(format!("NO {why}")));
            self.doubt(Certain, Rule::OldProtocol, self.actor, detail);
        } else if why != right {
            let [sent, wanted] = [why, right].map(|text| quoted(format!("QUIT {text}")));
            let detail = format!("It sent {sent}, where {wanted} is right.");
            let mut doubt = Doubt::new(Certain, Rule::RefusalText, self.actor, detail);
            doubt.fault.cause = cause;
            let belief = if why.trim() == right { Belief::Form } else { Belief::Protocol };
            self.doubts.push(doubt.resting_on(&[belief]));
        }
        Ok(())
    }

    fn welcome(&mut self, rule: Rule, right: &str) {
        let word = |reply: &Reply| match reply {
            Reply::Ok(_) => Some("OK"),
            Reply::Grid(..) => Some("GRID"),
            Reply::Gold(_) => Some("GOLD"),
            Reply::Display(_) => Some("DISPLAY"),
            _ => None,
        };
        let mut sent: Vec<_> = self.inbox().0.iter().filter_map(word).collect();
        sent.dedup();
        let start = sent.iter().position(|word| right.starts_with("OK") && *word == "OK");
        let after_ok = &sent[start.unwrap_or(0)..];
        let order = format!("It sent {}.", sent.join(", "));
        if let Some(word) = right.split(' ').find(|word| !after_ok.contains(word)) {
            let is_early = sent.contains(&word);
            let detail =
                format!("{order} There is no {word}{}.", if is_early { " after OK" } else { "" });
            let rests_on: &[Belief] = if rule == Rule::Spectate { &[Belief::Welcome] } else { &[] };
            let doubt = Doubt::new(Pending, rule, self.actor, detail).resting_on(rests_on);
            self.doubts.push(doubt.slight_if(is_early));
        } else if !sent.join(" ").starts_with(right) {
            self.doubt(Certain, Rule::WelcomeOrder, self.actor, order);
        }
        let (rows, columns) = self.state.map.size();
        for reply in &self.inbox().0 {
            if let Reply::Grid(r, c) = *reply
                && (r, c) != (rows, columns)
            {
                self.state.announced_size = Some((r, c));
                let detail =
                    format!("It sent `GRID {r} {c}` for {rows} rows of {columns} columns.");
                self.doubt(Certain, Rule::GridSize, self.actor, detail);
            }
        }
    }

    pub(super) fn watch(&mut self) -> Result<(), Doubt> {
        if let Some(old) = self.state.seats.iter().position(|seat| seat.role == Role::Spectator) {
            let example = "You have been replaced by a new spectator.";
            if !self.goodbye(old, example) {
                self.doubt(Pending, Rule::Replacement, old, "The old spectator was sent no QUIT.");
            }
        }
        if self.inbox().display().is_none() {
            let is_first = self.state.seats.iter().all(|seat| !matches!(seat.role, Role::Gone(_)));
            let rule = if is_first { Rule::Spectate } else { Rule::Replacement };
            return Err(self.fatal(rule, "The new spectator was sent no DISPLAY."));
        }
        self.state.seats[self.actor].role = Role::Spectator;
        self.welcome(Rule::Spectate, "GRID GOLD DISPLAY");
        self.displays(Rule::JoinUpdate, &[]);
        self.golds(None, false);
        Ok(())
    }

    /// Whether it was said.
    fn goodbye(&mut self, seat: usize, example: &str) -> bool {
        self.state.seats[seat].role = Role::Gone(0);
        let Some(why) = self.inboxes[seat].quit() else { return false };
        if why.trim() != example && !why.starts_with("GAME OVER") {
            let detail = format!("It says {}, and the example {}.", quoted(why), quoted(example));
            let doubt = Doubt::new(Certain, Rule::GoodbyeText, seat, detail);
            self.doubts.push(doubt.resting_on(&[Belief::Protocol]));
        }
        true
    }

    pub(super) fn leave(&mut self) -> Result<(), Doubt> {
        let me = &self.state.seats[self.actor];
        let (who, place) = (me.who(), me.letter.map(|_| me.at));
        let example = place.map_or("Thanks for watching!", |_| "Thanks for playing!");
        if !self.goodbye(self.actor, example) {
            let doubt = self.fatal(Rule::Goodbye, format!("It sent no QUIT to {who}."));
            return Err(doubt.slight_if(place.is_none()));
        }
        self.displays(Rule::LeaveUpdate, place.as_slice());
        self.golds(None, false);
        Ok(())
    }
}
