//! What a career holds, and what one more round adds to it.

use super::day::Day;
use nuggets_core::quest::Progress;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// Unknown keys are refused, as saving would otherwise drop them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Career {
    pub(super) version: u32,
    pub(super) experience: u32,
    /// In how many rounds each was earned.
    pub(super) badges: BTreeMap<String, u32>,
    /// By the kind of game, and then by the bots' skill.
    pub(super) records: BTreeMap<String, BTreeMap<String, Record>>,
    /// By the kind of game.
    pub(super) daily: BTreeMap<String, Daily>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct Record {
    pub(super) rounds: u32,
    pub(super) wins: u32,
    pub(super) streak: u32,
    pub(super) best_streak: u32,
    /// By map.
    pub(super) best_purse: BTreeMap<String, u16>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct Daily {
    /// The last day that was played. `tries` and `best_purse` are for that day.
    pub(super) day: Day,
    pub(super) tries: u32,
    pub(super) best_purse: u16,
    pub(super) days: u32,
    pub(super) streak: u32,
}

/// What one round brings to a career.
#[derive(Clone, Debug, Default)]
pub(super) struct Earnings {
    pub(super) experience: u32,
    pub(super) badges: Vec<String>,
    /// `None` if the round doesn't go on the record.
    pub(super) contest: Option<Contest>,
}

#[derive(Clone, Debug)]
pub(super) struct Contest {
    pub(super) kind: &'static str,
    pub(super) skill: String,
    /// `None` if purses can't be compared with those of other rounds.
    pub(super) course: Option<Course>,
    pub(super) purse: u16,
    pub(super) is_won: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Course {
    Map(&'static str),
    Daily(Day),
}

pub(super) fn counted(count: u32, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn add_one(count: &mut u32) {
    *count = count.saturating_add(1);
}

impl Career {
    pub(super) fn progress(&self) -> Progress {
        Progress::with_experience(self.experience)
    }

    /// Returns what was gained, a few words each, with the most notable first.
    pub(super) fn add(&mut self, earnings: &Earnings) -> Vec<String> {
        let level = self.progress().level();
        self.experience = self.experience.saturating_add(earnings.experience);
        let (progress, mut gains) = (self.progress(), Vec::new());
        gains.extend((earnings.experience > 0).then(|| format!("+{} xp", earnings.experience)));
        gains.extend((progress.level() > level).then(|| format!("now level {}", progress.level())));
        let new = earnings.badges.iter().filter(|badge| !self.badges.contains_key(*badge));
        let mut new = Vec::from_iter(new.cloned());
        let heading = if new.len() == 1 { "new badge: " } else { "new badges: " };
        new.iter_mut().take(1).for_each(|first| first.insert_str(0, heading));
        gains.extend(new);
        for badge in &earnings.badges {
            add_one(self.badges.entry(badge.clone()).or_default());
        }
        if let Some(contest) = &earnings.contest {
            self.add_contest(contest, &mut gains);
        }
        let to_go = progress.next_level_at().saturating_sub(self.experience);
        if earnings.experience > 0 && to_go > 0 {
            gains.push(format!("{to_go} xp to level {}", progress.level() + 1));
        }
        gains
    }

    fn add_contest(&mut self, contest: &Contest, gains: &mut Vec<String>) {
        let Contest { kind, ref skill, course, purse, is_won } = *contest;
        let record = self.records.entry(kind.into()).or_default().entry(skill.clone()).or_default();
        match course {
            Some(Course::Map(map)) if purse > record.best_purse.get(map).copied().unwrap_or(0) => {
                record.best_purse.insert(map.into(), purse);
                gains.push(format!("best on map {map}: {purse}"));
            }
            Some(Course::Daily(day)) => {
                self.daily.entry(kind.into()).or_default().add(day, purse, gains);
            }
            _ => {}
        }
        add_one(&mut record.rounds);
        record.wins = record.wins.saturating_add(is_won.into());
        record.streak = if is_won { record.streak.saturating_add(1) } else { 0 };
        record.best_streak = record.best_streak.max(record.streak);
        gains.extend((record.streak > 1).then(|| format!("{} wins in a row", record.streak)));
        gains.push(format!("won {} of {} against {skill} bots", record.wins, record.rounds));
    }
}

impl Daily {
    fn add(&mut self, day: Day, purse: u16, gains: &mut Vec<String>) {
        // A game that was left open over midnight may end after one of the new day.
        if day < self.day {
            return;
        }
        if day > self.day {
            let streak = self.streak_on(day).saturating_add(1);
            *self = Self { day, tries: 0, best_purse: 0, days: self.days, streak };
            add_one(&mut self.days);
            gains.extend((streak > 1).then(|| format!("{streak} days in a row")));
        }
        add_one(&mut self.tries);
        let is_best = purse > self.best_purse;
        self.best_purse = self.best_purse.max(purse);
        let verb = if is_best { "now" } else { "still" };
        gains.push(format!("today's best is {verb} {}", self.best_purse));
    }

    /// A streak lasts until a whole day is missed.
    pub(super) fn streak_on(&self, today: Day) -> u32 {
        if today.0.saturating_sub(self.day.0) <= 1 { self.streak } else { 0 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn round(kind: &'static str, course: Course, purse: u16) -> Earnings {
        let (skill, course, is_won) = ("hard".into(), Some(course), purse > 100);
        Earnings {
            contest: Some(Contest { kind, skill, course, purse, is_won }),
            ..Earnings::default()
        }
    }

    #[test]
    fn only_what_is_new_is_a_gain() {
        let mut career = Career::default();
        let badges = vec!["Mole".into()];
        let earnings =
            Earnings { experience: 120, badges, ..round("classic", Course::Map("mine"), 110) };
        assert_eq!(
            career.add(&earnings).join(", "),
            "+120 xp, now level 2, new badge: Mole, best on map mine: 110, \
             won 1 of 1 against hard bots, 180 xp to level 3"
        );
        assert_eq!(
            career.add(&earnings).join(", "),
            "+120 xp, 2 wins in a row, won 2 of 2 against hard bots, 60 xp to level 3"
        );
        career.add(&round("classic", Course::Map("mine"), 5));
        let record = &career.records["classic"]["hard"];
        assert_eq!((record.streak, record.best_streak, record.best_purse["mine"]), (0, 2, 110));
    }

    #[test]
    fn each_kind_of_game_has_its_own_records() {
        let mut career = Career::default();
        career.add(&round("classic", Course::Map("mine"), 200));
        let gains = career.add(&round("heist", Course::Map("mine"), 50));
        assert_eq!(gains, ["best on map mine: 50", "won 0 of 1 against hard bots"]);
    }

    #[test]
    fn the_daily_streak_ends_with_a_missed_day() {
        let mut career = Career::default();
        let mut play =
            |day, purse| career.add(&round("classic", Course::Daily(Day(day)), purse)).remove(0);
        assert_eq!(play(100, 40), "today's best is now 40");
        assert_eq!(play(100, 30), "today's best is still 40");
        assert_eq!(play(101, 10), "2 days in a row");
        assert_eq!(play(100, 90), "won 0 of 4 against hard bots");
        assert_eq!(play(103, 20), "today's best is now 20");
        let expected = Daily { day: Day(103), tries: 1, best_purse: 20, days: 3, streak: 1 };
        assert_eq!(career.daily["classic"], expected);
    }

    #[test]
    fn experience_stops_at_the_top() {
        let mut career = Career { experience: u32::MAX - 1, ..Career::default() };
        assert_eq!(career.add(&Earnings { experience: 9, ..Earnings::default() }), ["+9 xp"]);
    }
}
