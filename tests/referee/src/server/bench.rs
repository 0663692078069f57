//! Starts games for the checks, and looks for shorter ways to what they find.

use super::game::{Game, Lead};
use super::link::{Fence, Habits, Link};
use super::message::Inbox;
use crate::finding::{Outcome, Stop};
use crate::map::Map;
use crate::rules::{Rule, Severity};
use crate::trial::{Case, Trial};
use crate::verdict::Run;
use std::path::PathBuf;

/// A scenario that runs out of gold by chance is played again with the next seed.
const SEEDS_TRIED: u32 = 3;
/// An exchange of no more messages than this is short enough.
const SHORT: usize = 4;

/// The end of a game can't be reached by a short cut, and a hang takes too long to wait for twice.
fn is_worth_retracing(lead: &Lead) -> bool {
    let rule = lead.fault.rule;
    let needs_whole_game = ["ending", "names"].contains(&rule.text().home);
    lead.length > SHORT
        && !needs_whole_game
        && rule != Rule::Hang
        && rule.text().severity == Severity::Failure
}

/// A map, and the clean copy that the server is given.
pub(super) struct Board<'a> {
    pub(super) map: &'a Map,
    pub(super) path: String,
}

impl<'a> Board<'a> {
    pub(super) fn write(map: &'a Map, trial: &Trial) -> std::io::Result<Self> {
        let folders = [Some(trial.scratch.path()), trial.keep.as_deref()].into_iter().flatten();
        let paths: Vec<PathBuf> = folders.map(|folder| folder.join(&map.name)).collect();
        for path in &paths {
            // What is kept must never replace the map that it was made from.
            if path == &paths[0] || !path.exists() {
                std::fs::write(path, map.tiles.text())?;
            }
        }
        Ok(Self { map, path: paths[0].to_string_lossy().into() })
    }
}

pub(super) struct Bench<'a> {
    pub(super) hall: Board<'a>,
    pub(super) seed: u32,
    pub(super) habits: Habits,
}

impl Bench<'_> {
    pub(super) fn start<'a>(
        &self,
        case: &'a Case,
        board: &'a Board,
        seed: u32,
    ) -> Outcome<Game<'a>> {
        Game::start(case, board.map, &[&board.path, &seed.to_string()], self.habits)
    }

    /// One scenario in the hall, on a fresh server.
    pub(super) fn play(&self, case: &Case, scenario: impl Fn(&mut Game) -> Outcome) {
        case.attempt(|| {
            let mut outcomes =
                (0..SEEDS_TRIED).map(|n| self.play_on(case, &self.hall, n, &scenario));
            outcomes.find(|outcome| *outcome != Err(Stop::GameOver)).unwrap_or(Err(Stop::GameOver))
        });
    }

    /// `later` is added to the seed.
    pub(super) fn play_on(
        &self,
        case: &Case,
        board: &Board,
        later: u32,
        scenario: impl FnOnce(&mut Game) -> Outcome,
    ) -> Outcome {
        let mut game = self.start(case, board, self.seed + later)?;
        let outcome = scenario(&mut game).and_then(|()| game.rest(0));
        let leads = std::mem::take(&mut game.leads);
        drop(game);
        for lead in leads.iter().filter(|lead| is_worth_retracing(lead)) {
            self.retrace(case, board, self.seed + later, lead);
        }
        outcome
    }

    /// Plays the same game with only the players that matter, who go straight to their places.
    fn retrace(&self, case: &Case, board: &Board, seed: u32, lead: &Lead) {
        let aside = Case::new(case.trial, Run::default());
        aside.attempt(|| {
            let mut game = self.start(&aside, board, seed)?;
            let names = ["Ada", "Grace"].into_iter().take(lead.places.len());
            let seats = names.map(|name| game.join(name)).collect::<Outcome<Vec<_>>>()?;
            let is_anywhere =
                lead.stray.as_ref().is_some_and(|(s, _)| s.if_obeyed != Rule::Blocked);
            for (seat, place) in seats.iter().zip(&lead.places).rev() {
                if !aside.knows(&lead.fault) && !is_anywhere {
                    game.walk_to(*seat, *place)?;
                }
            }
            match &lead.stray {
                _ if aside.knows(&lead.fault) => Ok(()),
                Some((stray, is_own)) => {
                    let sender = if *is_own { seats[0] } else { game.stranger()? };
                    game.ignore((sender, &stray.message), seats[0], stray.if_obeyed, stray.cause)
                }
                None => game.press(seats[0], lead.key),
            }
        });
        let mut seen = aside.into_run().observations.into_iter();
        let same = seen.find(|seen| seen.fault.is_like(&lead.fault) && seen.length < lead.length);
        if let Some(shorter) = same {
            case.record(shorter);
        }
    }

    /// Finds a fence that this server takes without harm, and how slow it is. Returns whether
    /// several copies can run at once, which they can't on a fixed port.
    pub(super) fn calibrate(&mut self, case: &Case) -> Outcome<bool> {
        let (path, seed) = (self.hall.path.clone(), self.seed.to_string());
        let start = || Link::start(case, &[&path, &seed], Habits::default());
        let mut is_parallel = true;
        for fence in [Fence::Refused, Fence::Read, Fence::None] {
            let mut link = start()?;
            if fence == Fence::Refused && case.trial.jobs > 1 {
                is_parallel = start().is_ok_and(|twin| twin.port != link.port);
            }
            let (stranger, player) = (link.add_peer("stranger")?, link.add_peer("player")?);
            if let Some(message) = fence.message() {
                link.send(stranger, message)?;
            }
            link.send(player, b"PLAY Ada")?;
            if !link.await_first(player, |inbox| inbox.letter().is_some())? {
                continue;
            }
            link.rest()?;
            let inbox = |peer: usize| -> &Inbox { &link.peers[peer].inbox };
            let is_first = inbox(player).letter().is_some_and(|l| l.eq_ignore_ascii_case(&b'A'));
            let is_harmless = is_first && !inbox(stranger).has_welcome();
            self.habits = link.habits;
            if is_harmless && (fence != Fence::Refused || inbox(stranger).quit().is_some()) {
                self.habits.fence = fence;
                break;
            }
        }
        Ok(is_parallel)
    }
}
