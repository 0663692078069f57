//! Applies one action to the known game, and says what is wrong with the answers so far.

use super::gold::{self, Haul};
use super::message::{Inbox, Reply};
use super::state::{Doubt, Floor, Role, State, Weight};
use super::{picture, summary};
use crate::map::{Pos, way_name};
use crate::plain::{self, quoted};
use crate::rules::Rule;
use Weight::{Certain, Fatal, Pending};

pub(super) const MOST_PLAYERS: usize = 26;
const MOST_ROWS_SHOWN: usize = 50;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Action {
    Join(Vec<u8>),
    Watch,
    /// A key that leads somewhere.
    Move(u8),
    Leave,
}

impl Action {
    pub(super) fn message(&self) -> Vec<u8> {
        match self {
            Self::Join(name) => [b"PLAY ", &name[..]].concat(),
            Self::Watch => b"SPECTATE".into(),
            Self::Move(key) => [b"KEY ", &[*key][..]].concat(),
            Self::Leave => b"KEY Q".into(),
        }
    }
}

/// A message before the action that should have changed nothing.
#[derive(Clone)]
pub(super) struct Stray {
    pub(super) sender: usize,
    pub(super) message: Vec<u8>,
    pub(super) if_obeyed: Rule,
    pub(super) cause: &'static str,
}

pub(super) struct Follower<'a> {
    pub(super) state: State<'a>,
    pub(super) doubts: Vec<Doubt>,
    /// Answers that look complete may not be, so the server must be heard out.
    pub(super) is_unsure: bool,
}

struct Turn<'a, 'b> {
    state: State<'a>,
    doubts: Vec<Doubt>,
    is_unsure: bool,
    actor: usize,
    inboxes: &'b [&'b Inbox],
    stray: Option<&'b Stray>,
}

pub(super) fn follow<'a>(
    state: &State<'a>,
    (actor, action): (usize, &Action),
    stray: Option<&Stray>,
    inboxes: &[&Inbox],
) -> Follower<'a> {
    let state = state.clone();
    let mut turn = Turn { state, doubts: Vec::new(), is_unsure: false, actor, inboxes, stray };
    let followed = turn.outsiders().and_then(|()| match action {
        Action::Join(name) => turn.join(name),
        Action::Watch => turn.watch(),
        Action::Move(key) => turn.step(*key),
        Action::Leave => turn.leave(),
    });
    turn.doubts.extend(followed.err());
    Follower { state: turn.state, doubts: turn.doubts, is_unsure: turn.is_unsure }
}

impl<'b> Turn<'_, 'b> {
    fn inbox(&self) -> &'b Inbox {
        self.inboxes[self.actor]
    }

    fn doubt(&mut self, weight: Weight, rule: Rule, witness: usize, detail: impl Into<String>) {
        self.doubts.push(Doubt::new(weight, rule, witness, detail));
    }

    fn fatal(&self, rule: Rule, detail: impl Into<String>) -> Doubt {
        Doubt::new(Fatal, rule, self.actor, detail)
    }

    fn obeyed(&self, stray: &Stray, witness: usize, effect: &str) -> Doubt {
        let detail = format!(
            "It should have ignored {}, {}, but {effect}",
            stray.cause,
            quoted(&stray.message)
        );
        let mut doubt = Doubt::new(Fatal, stray.if_obeyed, witness, detail);
        // Joins and keys are parsed in different places.
        if stray.if_obeyed == Rule::Obeyed && !stray.message.starts_with(b"KEY") {
            doubt.fault.cause = "a message's first word";
        }
        doubt
    }

    /// Those who are not in the game should hear nothing of it.
    fn outsiders(&mut self) -> Result<(), Doubt> {
        for (seat, inbox) in self.inboxes.iter().enumerate() {
            let me = &mut self.state.seats[seat];
            match (me.role, self.stray) {
                (Role::Stranger, Some(stray)) if seat == stray.sender && inbox.has_welcome() => {
                    return Err(self.obeyed(stray, seat, "it let the sender join."));
                }
                (Role::Player | Role::Spectator, Some(stray))
                    if inbox.quit().is_some_and(|why| !why.contains("GAME OVER")) =>
                {
                    let effect = format!("it sent QUIT to {}.", me.who());
                    let doubt = self.obeyed(stray, seat, &effect);
                    return Err(doubt.maybe_effect_of(&[Rule::OldProtocol]));
                }
                (Role::Gone(ago), _) => {
                    me.role = Role::Gone(ago + 1);
                    // What belongs to the goodbye itself may come late.
                    if ago > 1 && inbox.display().is_some() {
                        let rule = me.letter.map_or(Rule::Replacement, |_| Rule::AfterGoodbye);
                        let detail =
                            format!("Well after its QUIT, {} is still sent displays.", me.who());
                        self.doubt(Certain, rule, seat, detail);
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn join(&mut self, name: &[u8]) -> Result<(), Doubt> {
        let letters: Vec<_> = self.state.seats.iter().filter_map(|seat| seat.letter).collect();
        if name.trim_ascii().is_empty() {
            let right = "Sorry - you must provide player's name.";
            return self.refusal(Rule::BlankName, "a blank name", right);
        } else if letters.len() == MOST_PLAYERS {
            let right = "Game is full: no more players can join.";
            return self.refusal(Rule::Seats, "a 27th player", right);
        }
        let missing = |what| {
            let rule = if letters.len() > 1 { Rule::Seats } else { Rule::Welcome };
            let answer = self
                .inbox()
                .quit()
                .map_or(format!("no {what}"), |why| quoted(format!("QUIT {why}")));
            self.fatal(rule, format!("Player number {} was sent {answer}.", letters.len() + 1))
        };
        let letter = self.inbox().letter().ok_or_else(|| missing("OK"))?;
        let display = self.inbox().display().ok_or_else(|| missing("DISPLAY"))?;
        if !letter.is_ascii_alphabetic() || letters.contains(&letter) {
            let taken = quoted(&letters);
            let detail = format!("It gave out {}, after these: {taken}.", quoted([letter]));
            return Err(self.fatal(Rule::Letters, detail));
        }
        let sent = picture::lay_out(self.state.map, display);
        let mut letter = letter;
        if letter.is_ascii_lowercase() {
            self.doubt(
                Certain,
                Rule::Letters,
                self.actor,
                format!("It gave out {}.", quoted([letter])),
            );
            letter.make_ascii_uppercase();
        }
        let places = picture::own_places(&sent, letter);
        let &[pos] = &places[..] else {
            let detail = format!("Its first display has @ {} times.", places.len());
            return Err(self.unless_misshapen(display, self.fatal(Rule::Marker, detail)));
        };
        let obstacle = match self.state.map.is_room(pos) {
            false => Some("is no room spot"),
            true if self.state.floor[pos] == Floor::Pile => Some("had a pile"),
            true => self.state.player_at(pos).map(|_| "has another player"),
        };
        if let Some(obstacle) = obstacle {
            let doubt =
                self.fatal(Rule::Landing, format!("A player landed on {pos}, which {obstacle}."));
            if !self.state.map.is_spot(pos) || self.state.player_at(pos).is_some() {
                return Err(self.unless_misshapen(display, doubt));
            }
            self.doubts.push(Doubt { weight: Pending, ..doubt });
            self.state.has_lost_count = true;
        }
        let me = &mut self.state.seats[self.actor];
        me.role = Role::Player;
        me.letter = Some(letter);
        me.name = name.into();
        self.state.place(self.actor, pos);
        if self.state.map.is_room(pos) {
            self.state.floor[pos] = Floor::Landed;
        }
        self.welcome(Rule::Welcome, "OK GRID GOLD DISPLAY");
        self.updates(Rule::JoinUpdate, &[pos], None, Rule::Tiles);
        Ok(())
    }

    /// A picture of the wrong shape can put a player anywhere.
    fn unless_misshapen(&self, display: &[u8], doubt: Doubt) -> Doubt {
        let shape = picture::wrong_shape(self.state.map, display, self.actor);
        shape.map_or(doubt, |shape| Doubt { weight: Fatal, ..shape })
    }

    fn refusal(&mut self, rule: Rule, cause: &'static str, right: &str) -> Result<(), Doubt> {
        // A refusal may be followed by a welcome, for want of a `return`.
        self.is_unsure = true;
        if self.inbox().has_welcome() {
            return Err(self.fatal(rule, format!("It let {cause} join.")));
        }
        let why = self.inbox().quit();
        let why = why.ok_or_else(|| self.fatal(rule, format!("It sent no QUIT to {cause}.")))?;
        if why != right {
            let [sent, wanted] = [why, right].map(|text| quoted(format!("QUIT {text}")));
            let detail = format!("It sent {sent}, where {wanted} is right.");
            let mut doubt = Doubt::new(Certain, Rule::RefusalText, self.actor, detail);
            doubt.fault.cause = cause;
            let is_only_spacing = why.trim() == right;
            let roots: &[Rule] =
                if is_only_spacing { &[Rule::Format] } else { &[Rule::OldProtocol] };
            self.doubts.push(doubt.maybe_effect_of(roots));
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
            let late = if sent.contains(&word) { " after OK" } else { "" };
            self.doubt(Pending, rule, self.actor, format!("{order} There is no {word}{late}."));
        } else if !sent.join(" ").starts_with(right) {
            self.doubt(Certain, Rule::WelcomeOrder, self.actor, order);
        }
        let (rows, columns) = (self.state.map.tiles.rows, self.state.map.tiles.columns);
        for reply in &self.inbox().0 {
            if let Reply::Grid(r, c) = *reply
                && (r, c) != (rows.into(), columns.into())
            {
                let detail =
                    format!("It sent `GRID {r} {c}` for {rows} rows of {columns} columns.");
                self.doubt(Certain, Rule::GridSize, self.actor, detail);
            }
        }
    }

    fn watch(&mut self) -> Result<(), Doubt> {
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
        self.updates(Rule::JoinUpdate, &[], None, Rule::Tiles);
        Ok(())
    }

    /// Whether it was said.
    fn goodbye(&mut self, seat: usize, example: &str) -> bool {
        self.state.seats[seat].role = Role::Gone(0);
        let why = self.inboxes[seat].quit();
        if let Some(why) = why.filter(|why| why.trim() != example && !why.starts_with("GAME OVER"))
        {
            let detail = format!("It says {}, and the example {}.", quoted(why), quoted(example));
            let doubt = Doubt::new(Certain, Rule::GoodbyeText, seat, detail);
            self.doubts.push(doubt.maybe_effect_of(&[Rule::OldProtocol]));
        }
        why.is_some()
    }

    fn leave(&mut self) -> Result<(), Doubt> {
        let me = &self.state.seats[self.actor];
        let (who, place) = (me.who(), me.letter.map(|_| me.at));
        let example = place.map_or("Thanks for watching!", |_| "Thanks for playing!");
        if !self.goodbye(self.actor, example) {
            let doubt = self.fatal(Rule::Goodbye, format!("It sent no QUIT to {who}."));
            return Err(doubt.maybe_effect_of(&[Rule::OldProtocol]));
        }
        self.updates(Rule::LeaveUpdate, place.as_slice(), None, Rule::Tiles);
        Ok(())
    }

    fn step(&mut self, key: u8) -> Result<(), Doubt> {
        let from = self.state.seats[self.actor].at;
        let path = self.state.map.path(from, key);
        let mut haul = Haul { mover: self.actor, piles: 0, may_be_more: false };
        let mut rule = if key.is_ascii_uppercase() { Rule::Sprint } else { Rule::Step };
        for &pos in &path {
            if let Some(other) = self.state.player_at(pos) {
                self.state.place(other, self.state.seats[self.actor].at);
                rule = if path.len() == 1 { Rule::Swap } else { rule };
            }
            self.state.place(self.actor, pos);
            haul.piles += i64::from(self.state.floor[pos] == Floor::Pile);
            haul.may_be_more |= self.state.floor[pos] == Floor::Unknown;
            if self.state.map.is_room(pos) {
                self.state.floor[pos] = Floor::Taken;
            }
        }
        let may_be_last = haul.piles > 0 && self.state.piles().next().is_none();
        self.is_unsure =
            haul.piles > 1 || haul.may_be_more || may_be_last && self.state.has_lost_count;
        if self.inbox().quit().is_some() {
            self.ending(haul);
            return Ok(());
        }

        self.arrival(key, from, rule)?;
        let touched = [&[from], &path[..]].concat();
        let if_misplaced = if rule == Rule::Swap { rule } else { Rule::Tiles };
        self.updates(Rule::MoveUpdate, &touched, Some(haul), if_misplaced);
        if self.state.unclaimed.is_some_and(|left| left <= 0) && !self.state.has_lost_count {
            return Err(self.fatal(Rule::GameEnd, "No gold is left, but the game goes on."));
        }
        Ok(())
    }

    fn arrival(&self, key: u8, from: Pos, rule: Rule) -> Result<(), Doubt> {
        let me = &self.state.seats[self.actor];
        let sent = self.inbox().display().map(|display| picture::lay_out(self.state.map, display));
        let places = sent.map(|sent| picture::own_places(&sent, me.letter.unwrap_or(b'@')));
        let result = match places.as_deref() {
            Some(places) if places.contains(&me.at) => return Ok(()),
            Some([place, ..]) => format!("the display has them at {place}"),
            Some([]) => "the display has no @".into(),
            None => "no DISPLAY came".into(),
        };
        let (key, way, to) = (char::from(key), way_name(key), me.at);
        let detail = format!(
            "`KEY {key}` should take {} {way} from {from} to {to}, but {result}.",
            me.who()
        );
        let mut doubt = match self.stray {
            Some(stray) => {
                self.obeyed(stray, self.actor, &format!("the next step went wrong. {detail}"))
            }
            None if rule == Rule::Step => self.fatal(rule, detail),
            None => self.fatal(rule, detail).maybe_effect_of(&[Rule::Step, Rule::Blocked]),
        };
        doubt.fault.picture = self.inbox().display().map(plain::lines).unwrap_or_default();
        doubt.fault.picture.truncate(MOST_ROWS_SHOWN);
        Err(doubt)
    }

    /// Everyone's gold and picture, after something changed on the `touched` spots.
    fn updates(&mut self, rule: Rule, touched: &[Pos], haul: Option<Haul>, if_misplaced: Rule) {
        for seat in self.state.present() {
            let me = &self.state.seats[seat];
            let detail = |how| format!("It sent no DISPLAY to {}, {how}.", me.who());
            if let Some(display) = self.inboxes[seat].display() {
                self.doubts.extend(picture::judge(&mut self.state, seat, display, if_misplaced));
            } else if let Some(pos) = touched.iter().find(|pos| me.in_sight[**pos]) {
                let detail = detail(format!("who has {pos} in sight, where something changed"));
                let roots = &[Rule::JoinUpdate, Rule::MoveUpdate, Rule::LeaveUpdate];
                self.doubts.push(match me.role {
                    Role::Player => Doubt::new(Pending, rule, seat, detail),
                    _ => Doubt::new(Pending, Rule::SpectatorView, seat, detail)
                        .maybe_effect_of(roots),
                });
            } else if rule == Rule::MoveUpdate {
                let detail = detail("whose picture stays the same".into());
                let doubt = Doubt::new(Pending, Rule::SparedUpdate, seat, detail);
                self.doubts.push(doubt.maybe_effect_of(&[Rule::MoveUpdate]));
            }
        }
        self.doubts.extend(gold::judge(&mut self.state, self.inboxes, haul));
    }

    /// The course asks for no last GOLD or DISPLAY before the summary.
    fn ending(&mut self, haul: Haul) {
        let left = self.state.piles().next().map(|pos| format!("a pile still lies at {pos}"));
        let is_idle = haul.piles == 0 && !haul.may_be_more;
        if let Some(reason) = left.or(is_idle.then(|| "this move took no pile".into())) {
            let detail = format!("The game ended, though {reason}.");
            let doubt = Doubt::new(Certain, Rule::GameEnd, self.actor, detail);
            self.doubts.push(doubt.maybe_effect_of(&[Rule::GoldSum, Rule::Collect]));
            self.state.has_lost_count = true;
        }
        self.state.has_lost_count |= self.state.unclaimed.is_none();
        self.state.seats[self.actor].purse += self.state.unclaimed.replace(0).unwrap_or(0);
        self.state.is_over = true;
        self.is_unsure = false;
        for seat in self.state.present() {
            match self.inboxes[seat].quit() {
                Some(text) => self.doubts.extend(summary::judge(&self.state, seat, text)),
                None => {
                    let detail = format!("It sent no summary to {}.", self.state.seats[seat].who());
                    self.doubt(Pending, Rule::GameEnd, seat, detail);
                }
            }
        }
    }
}
