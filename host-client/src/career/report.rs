//! A whole career in words, for `nuggets career`.

use super::day::Day;
use super::history::{Career, counted};
use nuggets_core::quest::Book;
use nuggets_desktop::printable;

const SKILLS: [&str; 3] = ["easy", "normal", "hard"];

pub(super) fn report(career: &Career, book: Book<'_>, today: Day) -> Vec<String> {
    let progress = career.progress();
    let (level, next) = (progress.level(), progress.next_level_at());
    let mut lines = vec![format!("Level {level}, {}/{next} xp", career.experience)];
    let quests = (0..book.quest_count()).filter_map(|id| book.quest(id));
    let locked = quests.filter(|quest| quest.needs_level > level);
    lines
        .extend(locked.map(|quest| format!("  level {} opens {}", quest.needs_level, quest.title)));
    lines.extend(badges(career, book));
    lines.extend(records(career));
    lines.push(String::new());
    for (kind, daily) in &career.daily {
        let so_far = if daily.day == today {
            format!("today's best is {}, in {}", daily.best_purse, counted(daily.tries, "round"))
        } else {
            "not yet played today".into()
        };
        let (days, streak) = (counted(daily.days, "day"), daily.streak_on(today));
        lines.push(format!("Daily {kind} game: {so_far}; {days} played, {streak} in a row"));
    }
    if career.daily.is_empty() {
        lines.push("nuggets --daily plays today's game, which is the same for everyone.".into());
    }
    lines.iter().map(|line| printable(line)).collect()
}

/// Each badge of the book with where to earn it, and then any that the book no longer has.
fn badges(career: &Career, book: Book<'_>) -> Vec<String> {
    let mut badges = Vec::new();
    for (id, quest) in (0..book.quest_count()).filter_map(|id| Some((id, book.quest(id)?))) {
        let tasks = (0..book.task_count()).filter_map(|id| book.task(id));
        let tasks = tasks.filter(|task| task.quest == id);
        badges.extend(tasks.map(|t| (t.reward.badge, format!("{}: {}", quest.title, t.title))));
        badges.push((quest.reward.badge, quest.title.into()));
    }
    badges.retain(|(badge, _)| !badge.is_empty());
    let is_retired = |name: &&String| badges.iter().all(|(badge, _)| badge != *name);
    let retired: Vec<_> = career.badges.keys().filter(is_retired).collect();
    badges.extend(retired.into_iter().map(|name| (name.as_str(), String::new())));

    let heading = format!("Badges: {} of {}", career.badges.len(), badges.len());
    let rows = badges.into_iter().map(|(badge, source)| {
        let count = career.badges.get(badge).map_or("-".into(), |count| format!("{count}x"));
        format!("{count:>6} {badge:<13} {source}").trim_end().into()
    });
    [String::new(), heading].into_iter().chain(rows).collect()
}

fn records(career: &Career) -> Vec<String> {
    let mut lines = Vec::new();
    for (kind, by_skill) in &career.records {
        lines.extend([String::new(), format!("{kind:<9} rounds   won  best streak  best purses")]);
        let mut rows = Vec::from_iter(by_skill);
        rows.sort_by_key(|(skill, _)| SKILLS.iter().position(|known| known == skill));
        for (skill, record) in rows {
            let bests = record.best_purse.iter().map(|(map, purse)| format!("{map} {purse}"));
            let (rounds, wins, streak) = (record.rounds, record.wins, record.best_streak);
            let bests = Vec::from_iter(bests).join(", ");
            let row = format!("  {skill:<7} {rounds:>6} {wins:>5} {streak:>12}  {bests}");
            lines.push(row.trim_end().into());
        }
    }
    if lines.is_empty() {
        lines.extend([String::new(), "No round against bots is finished yet.".into()]);
    }
    lines
}
