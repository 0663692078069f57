//! What one's own games add up to: a level, badges, records and personal bests.

mod day;
mod file;
mod history;
mod report;

pub(crate) use day::Day;

use crate::console::{print_lines, warn};
use anyhow::{Context, Result};
use file::CareerFile;
use history::{Contest, Course, Earnings};
use nuggets_core::Rules;
use nuggets_core::bot::Skill;
use nuggets_core::quest::Book;
use nuggets_core::view::View;
use nuggets_desktop::printable;
use nuggets_map_tools::is_random;
use nuggets_server::{Game, GameArgs};
use std::path::Path;
use std::process::ExitCode;

/// Purses are compared only among rounds against so many bots.
pub(crate) const USUAL_BOTS: u8 = 3;

/// Runs `nuggets career`.
pub(crate) fn show() -> Result<ExitCode> {
    let (file, mut warnings) = (CareerFile::of_user()?, Vec::new());
    let career = file.load(&mut warnings)?;
    warnings.iter().for_each(|warning| warn(warning));
    print_lines(&report::report(&career, built_in_book()?, Day::today()).join("\n"));
    print_lines(&format!("\nKept in {}", printable(&file.path.to_string_lossy())));
    Ok(ExitCode::SUCCESS)
}

fn built_in_book() -> Result<Book<'static>> {
    let rota = GameArgs::default().load(&[] as &[&Path], 0)?;
    rota.game(0).book.context("there is no built-in book")
}

/// The name that records are kept under; `None` with house rules, which get no records.
fn kind_of_game(mut rules: Rules) -> Option<&'static str> {
    rules.wait_for = 0;
    rules.heist = false;
    (rules == Rules::CLASSIC).then_some("classic")
}

/// What the player chose to play.
pub(crate) struct Choices<'a> {
    pub(crate) map: Option<&'a Path>,
    pub(crate) bots: u8,
    pub(crate) skill: Skill,
    pub(crate) daily: Option<Day>,
}

impl Choices<'_> {
    fn built_in_map(&self) -> Option<&'static str> {
        match self.map {
            None => Some(nuggets_maps::DEFAULT.name),
            Some(path) if path.is_file() => None,
            Some(path) if is_random(path) => Some("random"),
            Some(path) => Some(nuggets_maps::by_name(path.to_str()?)?.name),
        }
    }
}

/// Enters one round after another in the career. Trouble with the file never stops a game.
pub(crate) struct CareerTracker {
    /// Anyone can write a book that pays well, so only the built-in one counts.
    has_built_in_book: bool,
    /// How a round goes on the record, if it does.
    contest: Option<Contest>,
    daily: Option<Course>,
    /// The experience that the player brought into this round.
    brought: u32,
    has_moved: bool,
    /// Printed once the terminal is restored.
    warnings: Vec<String>,
    warnings_noted: usize,
}

impl CareerTracker {
    pub(crate) fn new(game: &Game, choices: &Choices<'_>) -> Result<Self> {
        let map = if choices.bots == USUAL_BOTS { choices.built_in_map() } else { None };
        let kind = if choices.bots > 0 { kind_of_game(game.rules) } else { None };
        let contest = kind.map(|kind| Contest {
            kind,
            skill: choices.skill.name().into(),
            course: map.map(Course::Map),
            purse: 0,
            is_won: false,
        });
        Ok(Self {
            has_built_in_book: game.book == Some(built_in_book()?),
            contest,
            daily: choices.daily.map(Course::Daily),
            brought: 0,
            has_moved: false,
            warnings: Vec::new(),
            warnings_noted: 0,
        })
    }

    pub(crate) fn is_daily(&self) -> bool {
        self.daily.is_some()
    }

    /// A line to send to friends, if the round in `view` was the daily game, and was played out.
    pub(crate) fn line_to_share(&self, view: &View) -> Option<String> {
        let Some(Course::Daily(day)) = self.daily else { return None };
        if !self.has_moved || !view.is_played_out() {
            return None;
        }
        let (purse, players) = (view.purse(), view.standings().count());
        let place = 1 + view.standings().filter(|row| u32::from(row.purse) > purse).count();
        let ending = ["st", "nd", "rd"].get(place - 1).unwrap_or(&"th");
        let flag = if view.heist().is_some() { " --heist" } else { "" };
        let result =
            format!("{place}{ending} of {players} with {}", history::counted(purse, "nugget"));
        Some(format!("Nuggets {}: {result}. Beat it: nuggets --daily{flag}", day.date()))
    }

    /// Returns the experience that the player starts with.
    pub(crate) fn begin_round(&mut self) -> u32 {
        let career = self.with_file(|file, warnings| file.load(warnings));
        self.brought = match career {
            Some(career) if self.has_built_in_book => career.experience,
            _ => 0,
        };
        self.brought
    }

    pub(crate) fn note_move(&mut self) {
        self.has_moved = true;
    }

    /// Returns what was gained. Leaving a round counts as a loss, but keeps its quest rewards. A
    /// round in which the player never moved counts for nothing.
    pub(crate) fn end_round(&mut self, view: &View) -> Vec<String> {
        if !std::mem::take(&mut self.has_moved) {
            self.daily = None;
            return Vec::new();
        }
        let (mut earnings, daily) = (Earnings::default(), self.daily.take());
        if let Some(book) = view.book()
            && self.has_built_in_book
        {
            earnings.experience = view.progress().experience().saturating_sub(self.brought);
            earnings.badges = book.badges(view.progress().completed()).map(Into::into).collect();
        }
        let own = view.standings().find(|row| Some(row.letter) == view.letter());
        let has_rivals = view.standings().count() > 1;
        if let (Some(contest), Some(own), true) = (&self.contest, own, has_rivals) {
            let is_won = view.winners().any(|winner| winner.letter == own.letter);
            let course = if view.is_played_out() { daily.or(contest.course) } else { None };
            // The `m` key can switch the mode between rounds, so the view decides.
            let kind = if view.heist().is_some() { "heist" } else { contest.kind };
            earnings.contest =
                Some(Contest { kind, course, purse: own.purse, is_won, ..contest.clone() });
        }
        let has_earnings =
            earnings.experience > 0 || !earnings.badges.is_empty() || earnings.contest.is_some();
        let add =
            |file: &CareerFile, warnings: &mut _| file.update(warnings, |it| it.add(&earnings));
        let mut gains = match has_earnings.then(|| self.with_file(add)) {
            Some(None) => return vec!["not saved; Q says why".into()],
            gains => gains.flatten().unwrap_or_default(),
        };
        if std::mem::replace(&mut self.warnings_noted, self.warnings.len()) < self.warnings.len() {
            gains.insert(0, "bad career file; Q says more".into());
        }
        gains
    }

    pub(crate) fn print_warnings(&mut self) {
        self.warnings.drain(..).for_each(|warning| warn(&warning));
    }

    fn with_file<T>(
        &mut self,
        work: impl FnOnce(&CareerFile, &mut Vec<String>) -> Result<T>,
    ) -> Option<T> {
        let result = CareerFile::of_user().and_then(|file| work(&file, &mut self.warnings));
        let result = result.map_err(|error| format!("your career can't be kept: {error}"));
        result.inspect_err(|why| self.warn_once(why)).ok()
    }

    fn warn_once(&mut self, warning: &String) {
        if !self.warnings.contains(warning) {
            self.warnings.push(warning.clone());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use nuggets_core::{Input, Letter, Move, Name};

    #[test]
    fn only_a_daily_game_that_is_played_out_has_a_line_to_share() {
        let mut game = GameArgs::default().load(&["closet"], 1).unwrap().game(0);
        game.map = b"...\n".into();
        game.rules.max_piles = Some(1);
        let daily = Some(Day(20_819));
        let choices = Choices { map: None, bots: USUAL_BOTS, skill: Skill::Normal, daily };
        let (mut career, mut round) =
            (CareerTracker::new(&game, &choices).unwrap(), game.start().unwrap());
        let (ada, mut view) = (Letter::from_char('A').unwrap(), Box::<View>::default());
        (0..2).for_each(|_| _ = round.apply(Input::Join(&Name::new(b"Ada").unwrap())));
        career.note_move();
        view.show(&round, Some(ada));
        assert_eq!(career.line_to_share(&view), None);

        "HL".chars()
            .for_each(|key| _ = round.apply(Input::Move(ada, Move::from_key(key).unwrap())));
        view.show(&round, Some(ada));
        let line = "Nuggets 2027-01-01: 1st of 2 with 250 nuggets. Beat it: nuggets --daily";
        assert_eq!(career.line_to_share(&view).unwrap(), line);
    }
}
