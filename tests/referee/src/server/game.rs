//! Plays one game: each action is sent, its answers are awaited, and what is wrong is recorded.

use super::drawing;
use super::follow::{Action, Follower, Patience, Stray, follow};
use super::link::{Habits, Heard, Link, Wait};
use super::message::Reply;
use super::state::{Doubt, Role, State, Weight};
use crate::case::Case;
use crate::finding::{Fault, Outcome, Stop, Symptom};
use crate::map::{Map, Pos};
use crate::rules::Rule;
use crate::sight;
use std::sync::atomic::Ordering;

/// What a crash after the summary is blamed on.
pub(super) const END: &str = "the end of the game";

/// A move that showed a fault after a long walk. The same might be shown by a short one.
pub(super) struct Lead {
    pub(super) fault: Fault,
    pub(super) length: usize,
    pub(super) key: u8,
    /// Where the mover stood, and the witness, if that is another player.
    pub(super) places: Vec<Pos>,
    /// What came just before the move, and whether the mover sent it.
    pub(super) stray: Option<(Stray, bool)>,
}

pub(super) struct Game<'a> {
    pub(super) link: Link<'a>,
    pub(super) state: State<'a>,
    pub(super) leads: Vec<Lead>,
    /// As the last mover was sent it.
    pub(super) summary: Option<String>,
    stray: Option<Stray>,
    /// The latest action, if it is a move: who made it, its key, and the stray before it.
    last_move: Option<(usize, u8, Option<Stray>)>,
    has_reported_death: bool,
    /// The latest action, as what a crash would be blamed on.
    cause: &'static str,
}

impl<'a> Game<'a> {
    pub(super) fn start(
        case: &'a Case<'a>,
        map: &'a Map,
        arguments: &[&str],
        habits: Habits,
    ) -> Outcome<Self> {
        let (link, state) = (Link::start(case, arguments, habits)?, State::new(map));
        Ok(Self {
            link,
            state,
            leads: Vec::new(),
            summary: None,
            stray: None,
            last_move: None,
            has_reported_death: false,
            cause: "starting",
        })
    }

    pub(super) fn stranger(&mut self) -> Outcome<usize> {
        self.state.add_stranger();
        self.link.add_peer("stranger")
    }

    /// The name may be one to refuse, or one too many.
    pub(super) fn join(&mut self, name: impl AsRef<[u8]>) -> Outcome<usize> {
        let seat = self.stranger()?;
        self.link.peers[seat].label = "newcomer".into();
        self.act(seat, Action::Join(name.as_ref().into())).map(|()| seat)
    }

    pub(super) fn watch(&mut self) -> Outcome<usize> {
        let seat = self.stranger()?;
        let earlier = self.link.peers.iter().filter(|peer| peer.label.starts_with("spectator"));
        self.link.peers[seat].label = match earlier.count() {
            0 => "spectator".into(),
            earlier => format!("spectator {}", earlier + 1),
        };
        self.act(seat, Action::Watch).map(|()| seat)
    }

    pub(super) fn leave(&mut self, seat: usize) -> Outcome {
        self.act(seat, Action::Leave)
    }

    /// The key must lead somewhere.
    pub(super) fn press(&mut self, seat: usize, key: u8) -> Outcome {
        self.state.places?;
        self.act(seat, Action::Move(key))?;
        if !self.state.seats[seat].is_unconfirmed() {
            self.link.case.trial.has_played.store(true, Ordering::Relaxed);
        }
        Ok(())
    }

    /// Sends what should change nothing. The next move, which must follow, shows whether it did.
    pub(super) fn send_stray(&mut self, stray: Stray) -> Outcome {
        self.begin_afresh(stray.sender)?;
        self.link.send(stray.sender, &stray.message)?;
        self.stray = Some(stray);
        Ok(())
    }

    pub(super) fn at(&self, seat: usize) -> Pos {
        self.state.seats[seat].at
    }

    /// Hears the last of the action before, so that neither its answers nor its crash are taken
    /// for those of the next.
    fn begin_afresh(&mut self, witness: usize) -> Outcome {
        self.rest(witness)?;
        self.link.clear_inboxes();
        self.link.exchange.begin_action();
        Ok(())
    }

    fn act(&mut self, actor: usize, action: Action) -> Outcome {
        if self.state.is_over {
            return Err(Stop::GameOver);
        }
        let stray = self.stray.take();
        match (&stray, &action) {
            (Some(_), _) => {}
            (None, Action::Move(_)) => self.link.exchange.begin_action(),
            (None, _) => self.begin_afresh(actor)?,
        }
        self.link.send(actor, &action.message())?;
        self.cause = match &stray {
            // A server that takes it for the real word then crashes as it does on that.
            Some(stray) if stray.message.starts_with(b"SPECTATE") => "SPECTATE",
            Some(stray) => stray.cause,
            None => self.cause_of(actor, &action),
        };
        self.last_move = match action {
            Action::Move(key) => Some((actor, key, stray.clone())),
            _ => None,
        };

        let (follower, heard) = self.hear_out((actor, &action), stray.as_ref())?;
        let is_complete = follower.doubts.iter().all(|doubt| doubt.weight != Weight::Fatal);
        if follower.state.is_over {
            self.cause = END;
            self.summary = self.link.peers[actor].inbox.quit().map(str::to_owned);
        }
        match heard {
            Heard::Hung(watch) => return Err(self.keep(watch.hang(self.cause), actor)),
            Heard::Ended if let Some(death) = self.death(&follower.state, is_complete) => {
                self.has_reported_death = true;
                let stop = self.keep(death, actor);
                // After the summary a crash spoils nothing, unless it has cut the answers short.
                let is_all_said = follower.doubts.iter().all(|it| it.weight == Weight::Certain);
                if !follower.state.is_over || !is_all_said {
                    return Err(stop);
                }
            }
            _ => {}
        }
        let has_ended = matches!(heard, Heard::Ended);
        let stop = self.record(follower.doubts, actor, has_ended);
        self.state = follower.state;
        self.link.clear_inboxes();
        stop
    }

    /// Listens until the answers to an action are right, or until no more will come.
    fn hear_out(
        &mut self,
        action: (usize, &Action),
        stray: Option<&Stray>,
    ) -> Outcome<(Follower<'a>, Heard)> {
        let trial = self.link.case.trial;
        let mut wait =
            Wait::start(trial.is_familiar(&Fault::new(Rule::Hang, "").caused_by(self.cause)));
        let (mut heard, mut has_rested) = (Heard::Something, false);
        loop {
            let inboxes: Vec<_> = self.link.peers.iter().map(|peer| &peer.inbox).collect();
            let follower = follow(&self.state, action, stray, &inboxes);
            if !matches!(heard, Heard::Something) {
                return Ok((follower, heard));
            }
            match self.patience(&follower) {
                Patience::Full => {
                    let is_familiar = |doubt: &Doubt| trial.is_familiar(&doubt.fault);
                    wait.is_familiar =
                        !follower.doubts.is_empty() && follower.doubts.iter().all(is_familiar);
                    heard = self.link.listen(&mut wait)?;
                    if matches!(heard, Heard::Ended) && wait.has_probed_idle_server() {
                        self.cause = "an unknown message";
                    }
                }
                Patience::UntilIdle if !has_rested => {
                    has_rested = true;
                    let has_more = self.link.rest()?;
                    if self.link.process.ending.is_some() {
                        heard = Heard::Ended;
                    } else if !has_more {
                        return Ok((follower, heard));
                    }
                }
                _ => return Ok((follower, heard)),
            }
        }
    }

    /// A new kind of fault is waited out in full. A familiar one needs only the server at rest.
    fn patience(&self, follower: &Follower) -> Patience {
        let needed = |doubt: &Doubt| match doubt.weight {
            Weight::Certain => Patience::None,
            Weight::Pending if self.link.case.trial.is_familiar(&doubt.fault) => {
                Patience::UntilIdle
            }
            Weight::Pending | Weight::Fatal => Patience::Full,
        };
        follower.doubts.iter().map(needed).fold(follower.patience, Patience::max)
    }

    fn cause_of(&self, actor: usize, action: &Action) -> &'static str {
        let me = &self.state.seats[actor];
        let ends_on_edge = |key: u8| {
            let end = self.state.map.path(me.at, key).pop();
            key.is_ascii_uppercase() && end.is_some_and(|pos| self.state.map.is_on_edge(pos))
        };
        match action {
            Action::Join(name) if name.trim_ascii().is_empty() => "a blank name",
            Action::Join(name) if name.len() >= 50 => "a long name",
            Action::Join(_) => "PLAY",
            Action::Watch => "SPECTATE",
            Action::Move(key) if ends_on_edge(*key) => "a move off the grid",
            Action::Move(_) => "a move",
            Action::Leave if me.role == Role::Player => "a player's KEY Q",
            Action::Leave => "a spectator's KEY Q",
        }
    }

    /// Lets the server finish the latest action, in case that is the end of it.
    pub(super) fn rest(&mut self, witness: usize) -> Outcome {
        self.link.rest()?;
        let Some(death) = self.death(&self.state, true) else { return Ok(()) };
        if std::mem::replace(&mut self.has_reported_death, true) {
            return Ok(());
        }
        let stop = self.link.record(death, witness);
        if self.state.is_over { Ok(()) } else { Err(stop) }
    }

    fn death(&self, state: &State, is_complete: bool) -> Option<Fault> {
        let is_deserted = state.seats.iter().any(|seat| seat.letter.is_some())
            && state.seats.iter().all(|seat| seat.role != Role::Player);
        if is_complete && (state.is_over || is_deserted) {
            self.link.process.crash(self.cause)
        } else {
            self.link.process.death(self.cause)
        }
    }

    /// Tells the scenario which rules this game can't vouch for.
    pub(super) fn note_gaps(&self) {
        for (rule, by) in self.state.unjudged() {
            self.link.case.leave_unjudged(rule, by.into());
        }
    }

    /// The scenario's rules have been judged. What follows only looks for more faults.
    pub(super) fn rules_are_judged(&self) {
        self.note_gaps();
        self.link.case.rules_are_judged();
    }

    fn record(&mut self, doubts: Vec<Doubt>, actor: usize, has_ended: bool) -> Outcome {
        let mut outcome = Ok(());
        for Doubt { mut fault, weight, witness, sketch } in doubts {
            if weight != Weight::Fatal && self.link.case.knows(&fault) {
                continue;
            }
            if let Some(sketch) = sketch {
                let (viewer, tile) = (sketch.viewer, sketch.wrong[0]);
                fault.picture =
                    drawing::compare(&sketch.right, &sketch.sent, viewer, &sketch.wrong);
                if sketch.walks_the_line {
                    fault.picture.push(String::new());
                    fault.picture.extend(sight::walk(self.state.map, viewer, tile));
                }
            }
            let answers = &self.link.peers[actor].inbox.0;
            if weight == Weight::Fatal && witness == actor && !has_ended {
                if answers.is_empty() {
                    fault.detail +=
                        " It sent nothing at all, though it runs and reads its messages.";
                    fault.symptom = Some(Symptom::Silence);
                } else if answers.iter().all(|reply| matches!(reply, Reply::Other | Reply::No(_))) {
                    fault.detail += " It seems not to understand the message.";
                }
            }
            let stop = self.keep(*fault, witness);
            if weight == Weight::Fatal {
                outcome = Err(stop);
            }
        }
        outcome
    }

    /// Records a fault of the latest action, before that has changed the state.
    fn keep(&mut self, fault: Fault, witness: usize) -> Stop {
        let observation = self.link.observe(fault, witness);
        if let (Some((mover, key, stray)), Some(_)) =
            (&self.last_move, self.state.seats[witness].letter)
        {
            let mut places = vec![self.at(*mover), self.at(witness)];
            places.dedup();
            let (fault, length) = (observation.fault.clone(), observation.length);
            let stray = stray.as_ref().map(|stray| (stray.clone(), stray.sender == *mover));
            self.leads.push(Lead { fault, length, key: *key, places, stray });
        }
        self.link.case.record(observation)
    }

    /// For what a check finds beyond the answers to one action.
    pub(super) fn accuse(&self, rule: Rule, witness: usize, detail: impl Into<String>) -> Stop {
        self.link.record(Fault::new(rule, detail), witness)
    }
}
