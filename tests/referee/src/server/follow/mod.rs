//! Applies one action to the known game, and says what is wrong with the answers so far.

mod moves;
mod seats;

use super::message::Inbox;
use super::reading::{self, Reading};
use super::state::{Doubt, FIRST_WORD, Role, State, Weight};
use super::{gold, picture};
use crate::map::Pos;
use crate::plain::{self, quoted};
use crate::rules::Rule;
use crate::trust::Belief;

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

/// How long the server must be listened to, even if its answers so far look complete.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Patience {
    None,
    UntilIdle,
    Full,
}

pub(super) struct Follower<'a> {
    pub(super) state: State<'a>,
    pub(super) doubts: Vec<Doubt>,
    pub(super) patience: Patience,
}

struct Turn<'a, 'b> {
    state: State<'a>,
    doubts: Vec<Doubt>,
    patience: Patience,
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
    let patience = match action {
        Action::Move(_) => Patience::None,
        _ => Patience::UntilIdle,
    };
    let mut turn =
        Turn { state: state.clone(), doubts: Vec::new(), patience, actor, inboxes, stray };
    let followed = turn.outsiders().and_then(|()| match action {
        Action::Join(name) => turn.join(name),
        Action::Watch => turn.watch(),
        Action::Move(key) => turn.step(*key),
        Action::Leave => turn.leave(),
    });
    turn.doubts.extend(followed.err());
    Follower { state: turn.state, doubts: turn.doubts, patience: turn.patience }
}

impl<'b> Turn<'_, 'b> {
    fn inbox(&self) -> &'b Inbox {
        self.inboxes[self.actor]
    }

    fn doubt(&mut self, weight: Weight, rule: Rule, witness: usize, detail: impl Into<String>) {
        self.doubts.push(Doubt::new(weight, rule, witness, detail));
    }

    fn fatal(&self, rule: Rule, detail: impl Into<String>) -> Doubt {
        Doubt::new(Weight::Fatal, rule, self.actor, detail)
    }

    /// With the witness's display, as it was sent.
    fn illustrated(&self, mut doubt: Doubt) -> Doubt {
        let display = self.inboxes[doubt.witness].display();
        doubt.fault.picture = display.map(plain::lines).unwrap_or_default();
        doubt.fault.picture.truncate(MOST_ROWS_SHOWN);
        doubt
    }

    fn obeyed(&self, stray: &Stray, witness: usize, effect: &str) -> Doubt {
        let (cause, message) = (stray.cause, quoted(&stray.message));
        let detail = format!("It should have ignored {cause}, {message}, but {effect}");
        let mut doubt = Doubt::new(Weight::Fatal, stray.if_obeyed, witness, detail);
        // Joins and keys are parsed in different places.
        let is_join = witness != self.actor && self.state.seats[witness].role == Role::Stranger;
        if stray.if_obeyed == Rule::Obeyed && (is_join || !stray.message.starts_with(b"KEY")) {
            doubt.fault.cause = FIRST_WORD;
        }
        doubt.slight_if(self.state.map.is_on_edge(self.state.seats[self.actor].at))
    }

    /// Those who are not in the game should hear nothing of it.
    fn outsiders(&mut self) -> Result<(), Doubt> {
        if let Some(stray) = self.stray {
            self.state.turned_away = Some(stray.if_obeyed);
        }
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
                    return Err(self.obeyed(stray, seat, &effect));
                }
                (Role::Gone(ago), _) => {
                    me.role = Role::Gone(ago + 1);
                    // What belongs to the goodbye itself may come late.
                    if ago > 1 && inbox.display().is_some() {
                        let rule = me.letter.map_or(Rule::Replacement, |_| Rule::AfterGoodbye);
                        let detail =
                            format!("Well after its QUIT, {} is still sent displays.", me.who());
                        self.doubt(Weight::Certain, rule, seat, detail);
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// A client's latest display.
    fn read(&mut self, seat: usize) -> Option<Reading> {
        let mut display = self.inboxes[seat].display()?.to_vec();
        if self.state.has_small_letters {
            display.make_ascii_uppercase();
        }
        Some(Reading::new(self.state.map, &display, &mut self.state.layout))
    }

    /// A picture that is as large as a wrong `GRID` said has the same cause as that.
    fn wrong_shape(&self, seat: usize) -> Option<Doubt> {
        let (display, size) = (self.inboxes[seat].display()?, self.state.map.size());
        let detail = reading::wrong_shape(display, size)?;
        reading::wrong_shape(display, self.state.announced_size.unwrap_or(size))?;
        let doubt = Doubt::new(Weight::Certain, Rule::Shape, seat, detail);
        let trimmed = display.strip_suffix(b"\n").unwrap_or(display);
        let has_extra_newline = reading::wrong_shape(trimmed, size).is_none();
        Some(if has_extra_newline { doubt.resting_on(&[Belief::Form]) } else { doubt })
    }

    /// What to say of a display in which nothing can be made out.
    fn illegible(&self, seat: usize) -> Doubt {
        let otherwise =
            || Doubt::new(Weight::Pending, Rule::Tiles, seat, "Its picture isn't the map.");
        self.illustrated(self.wrong_shape(seat).unwrap_or_else(otherwise))
    }

    fn judge_display(&mut self, seat: usize, reading: &Reading) {
        if !reading.is_legible {
            return self.doubts.push(self.illegible(seat));
        }
        self.doubts.extend(self.wrong_shape(seat));
        let is_bystander = seat != self.actor;
        let is_trusted = self.state.places.is_ok()
            && !self.state.seats[seat].is_unconfirmed()
            && (self.state.updates.is_ok() || !is_bystander);
        if is_trusted {
            self.doubts.extend(picture::judge(&mut self.state, seat, &reading.tiles, is_bystander));
        }
    }

    /// Everyone's picture, after something changed on the `touched` spots. A client who is sent
    /// none shows that `rule` is broken.
    fn displays(&mut self, rule: Rule, touched: &[Pos]) {
        for seat in self.state.present() {
            if let Some(reading) = self.read(seat) {
                self.judge_display(seat, &reading);
                continue;
            }
            let me = &self.state.seats[seat];
            let detail = |how| format!("It sent no DISPLAY to {}, {how}.", me.who());
            let change = touched.iter().find(|pos| me.in_sight[**pos]);
            if self.state.places.is_err() {
                continue;
            } else if let Some(pos) = change {
                let detail = detail(format!("who has {pos} in sight, where something changed"));
                let (rule, rests_on): (_, &[Belief]) = match me.role {
                    Role::Spectator => (Rule::SpectatorView, &[Belief::Broadcasts]),
                    _ if touched.iter().any(|it| self.state.is_plainly_visible(seat, *it)) => {
                        (rule, &[])
                    }
                    _ => (rule, &[Belief::ExactSight]),
                };
                self.doubts
                    .push(Doubt::new(Weight::Pending, rule, seat, detail).resting_on(rests_on));
            } else if rule == Rule::MoveUpdate {
                let detail = detail("whose picture stays the same".into());
                self.doubt(Weight::Pending, Rule::SparedUpdate, seat, detail);
            }
        }
        self.state.forget_what_is_owed(self.actor);
    }

    fn golds(&mut self, taker: Option<usize>, is_due: bool) {
        self.doubts.extend(gold::judge(&mut self.state, self.inboxes, taker, is_due));
    }
}
