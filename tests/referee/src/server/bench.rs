//! Starts games for the checks, and looks for shorter ways to what they find.

use super::game::{Game, Lead};
use super::link::Habits;
use crate::case::Case;
use crate::finding::{Observation, Outcome, Stop};
use crate::map::Map;
use crate::rules::{Rule, Severity};
use crate::scenario::{Opening, Scenario};
use crate::trial::Trial;
use crate::verdict::Run;
use std::path::PathBuf;
use std::sync::Mutex;

/// A scenario that is spoilt by chance is played again with the next seed.
const SEEDS_TRIED: u32 = 3;
/// An exchange of no more messages than this is short enough.
const SHORT: usize = 4;

/// Whether it turns on where the gold and the players happened to fall. A walk needs a swap
/// or a diagonal step only where others stand in its way.
pub(super) fn is_bad_luck(outcome: &Outcome) -> bool {
    matches!(
        outcome,
        Err(Stop::GameOver
            | Stop::Broken(Rule::Landing | Rule::GoldSum | Rule::Swap | Rule::Step, _))
    )
}

/// The end of a game can't be reached by a short cut, and a hang takes too long to wait for twice.
fn is_worth_retracing(lead: &Lead) -> bool {
    let rule = lead.fault.rule;
    let needs_whole_game = ["ending", "names"].contains(&rule.text().home);
    !needs_whole_game && rule != Rule::Hang && rule.text().severity == Severity::Failure
}

/// A map, and the clean copy that the server is given.
#[derive(Clone)]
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

/// A lead, and the game that it came from.
struct Trail<'m> {
    lead: Lead,
    scenario: usize,
    board: Board<'m>,
    seed: u32,
}

pub(super) struct Bench<'m> {
    pub(super) hall: Board<'m>,
    pub(super) edge: Board<'m>,
    pub(super) seed: u32,
    pub(super) habits: Habits,
    trails: Mutex<Vec<Trail<'m>>>,
}

impl<'m> Bench<'m> {
    pub(super) fn new(hall: Board<'m>, edge: Board<'m>, seed: u32) -> Self {
        Self { hall, edge, seed, habits: Habits::default(), trails: Mutex::default() }
    }

    pub(super) fn start<'a>(
        &self,
        case: &'a Case,
        board: &'a Board,
        seed: u32,
    ) -> Outcome<Game<'a>> {
        Game::start(case, board.map, &[&board.path, &seed.to_string()], self.habits)
    }

    /// Whether a player can get into a game. If not, no scenario need wait to find that out.
    pub(super) fn open(&self, trial: &Trial) -> Opening {
        let mut opening = Opening::default();
        for seed in [self.seed, self.seed + 1] {
            let case = Case::aside(trial);
            let joined = self.start(&case, &self.hall, seed).and_then(|mut game| {
                let ada = game.join("Ada")?;
                // It shows that the game can be played, even if no chosen check makes a move.
                let _judged_elsewhere = game.shuffle(ada, None);
                Ok(())
            });
            match joined {
                Ok(()) => return Opening::default(),
                Err(stop) if opening.stop.is_none() => opening = Opening::stopped(case, stop),
                Err(_) => {}
            }
        }
        opening
    }

    /// A scenario in the hall.
    pub(super) fn scenario<'a>(
        &'a self,
        rules: &'static [Rule],
        play: impl Fn(&mut Game) -> Outcome + Sync + 'a,
    ) -> Scenario<'a> {
        self.scenario_on(&self.hall, rules, play)
    }

    pub(super) fn scenario_on<'a>(
        &'a self,
        board: &'a Board<'m>,
        rules: &'static [Rule],
        play: impl Fn(&mut Game) -> Outcome + Sync + 'a,
    ) -> Scenario<'a> {
        Scenario::new(rules, move |case| {
            let mut later = 0;
            loop {
                let outcome = self.play_on(case, board, later, &play);
                later += 1;
                if later == SEEDS_TRIED || !is_bad_luck(&outcome) {
                    return outcome;
                }
            }
        })
    }

    /// One game. `later` is added to the seed.
    pub(super) fn play_on(
        &self,
        case: &Case,
        board: &Board<'m>,
        later: u32,
        play: impl FnOnce(&mut Game) -> Outcome,
    ) -> Outcome {
        let seed = self.seed + later;
        let mut game = self.start(case, board, seed)?;
        let outcome = play(&mut game).and_then(|()| game.rest(0));
        if outcome.is_ok() {
            game.note_gaps();
        }
        let leads = std::mem::take(&mut game.leads).into_iter().filter(is_worth_retracing);
        let trail = |lead| Trail { lead, scenario: case.index, board: board.clone(), seed };
        self.trails.lock().expect("no scenario panics").extend(leads.map(trail));
        outcome
    }

    /// Adds a shorter exchange for each kind of fault that has shown only after a long one.
    pub(super) fn shorten(&self, trial: &Trial, runs: &mut [Run]) {
        let mut trails = std::mem::take(&mut *self.trails.lock().expect("no scenario panics"));
        trails.sort_by_key(|trail| (trail.lead.length, trail.scenario));
        for (index, trail) in trails.iter().enumerate() {
            let fault = &trail.lead.fault;
            let is_short = |seen: &Observation| seen.fault.covers(fault) && seen.length <= SHORT;
            if !trails[..index].iter().any(|earlier| earlier.lead.fault.covers(fault))
                && !runs.iter().flat_map(|run| &run.observations).any(is_short)
            {
                runs[trail.scenario].observations.extend(self.retrace(trial, trail));
            }
        }
    }

    /// Plays the same game with only the players that matter, who go straight to their places.
    fn retrace(
        &self,
        trial: &Trial,
        Trail { lead, board, seed, .. }: &Trail,
    ) -> Option<Observation> {
        let aside = Case::aside(trial);
        let outcome = self.start(&aside, board, *seed).and_then(|mut game| {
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
        let mut seen = aside.finish(outcome).0.observations.into_iter();
        seen.find(|seen| seen.fault.covers(&lead.fault) && seen.length < lead.length)
    }
}
