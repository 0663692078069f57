//! Quests in words: a line of news, the log, and what a round earned.

use super::pen::{Ink, Pen};
use crate::baked::Fitted;
use crate::game::ME;
use core::fmt::{self, Write};
use nuggets_core::Round;
use nuggets_core::quest::{Achievements, Book, Progress, Quest, Status, TaskState};

pub(super) const TAB_DOES: &str = "quest log";
/// Between the level and the last row.
const LOG_ROWS: usize = 21;

fn mine(round: &Round<Fitted>) -> Option<(Book<'static>, &Progress<Fitted>)> {
    round.book().zip(round.progress(ME))
}

/// What the line of news has told of.
pub(super) struct Announcer(Option<Achievements>);

impl Announcer {
    pub(super) const NEW: Self = Self(None);

    /// Gives the level, and a quest or else a task that has just been completed.
    pub(super) fn announce(
        &mut self,
        round: &Round<Fitted>,
        pen: &mut Pen<'_>,
        row: u16,
    ) -> fmt::Result {
        let Some((book, progress)) = mine(round) else { return Ok(()) };
        let done = progress.completed();
        let told = self.0.replace(done);
        if told == Some(done) {
            return Ok(());
        }
        pen.clear_from(row, 0)?;
        write!(pen, "Level {}. ", progress.level())?;
        let told = told.unwrap_or(done);
        let quest = (0..book.quest_count()).find(|id| done.has_quest(*id) && !told.has_quest(*id));
        let tasks = (0..book.task_count()).filter(|id| done.has_task(*id) && !told.has_task(*id));
        let task = tasks.filter_map(|id| book.task(id)).find(|task| !task.is_checklist());
        match (quest.and_then(|id| book.quest(id)), task) {
            (Some(quest), _) => pen.inked(Ink::Gold, format_args!("Quest: {}", quest.title)),
            (_, Some(task)) => pen.inked(Ink::Strong, format_args!("Done: {}", task.title)),
            _ => pen.inked(Ink::Faint, "Tab: quest log"),
        }
    }
}

/// Each quest, those under way first and with their open tasks, for as many rows as there are.
pub(super) fn log(round: &Round<Fitted>, pen: &mut Pen<'_>) -> fmt::Result {
    let Some((book, progress)) = mine(round) else { return Ok(()) };
    let (experience, goal) = (progress.experience(), progress.next_level_at());
    writeln!(pen, "Level {}, {experience}/{goal} xp\n", progress.level())?;
    let mut rows = 0..LOG_ROWS;
    for (status, ink, word) in [
        (Status::Started, Ink::Strong, "under way"),
        (Status::Completed, Ink::Gold, "completed"),
        (Status::NotStarted, Ink::Faint, "locked"),
        (Status::Failed, Ink::Faint, "failed"),
    ] {
        for id in (0..book.quest_count()).filter(|id| progress.status(*id) == status) {
            let is_played = |quest: &Quest<'_>| quest.modes.include(round.rules().heist);
            let Some(quest) = book.quest(id).filter(is_played) else { continue };
            if rows.next().is_none() {
                break;
            }
            pen.inked(ink, quest.title)?;
            match quest.step_budget.saturating_sub(progress.steps(id)) {
                left @ 1.. if status == Status::Started => writeln!(pen, " ({left} steps left)")?,
                _ => writeln!(pen, " ({word})")?,
            }
            let open = (0..book.task_count())
                .filter(|task| book.task_state(*task, progress) == TaskState::Open)
                .filter_map(|task| Some((book.task(task)?, progress.count(task)?)));
            for ((task, count), _) in open.filter(|(task, _)| task.quest == id).zip(&mut rows) {
                writeln!(pen, "  [ ] {}: {count}/{}", task.title, task.mission.goal())?;
            }
        }
    }
    Ok(())
}

pub(super) fn earnings(round: &Round<Fitted>, pen: &mut Pen<'_>) -> fmt::Result {
    let Some((book, progress)) = mine(round) else { return Ok(()) };
    write!(pen, "You reached level {}.", progress.level())?;
    for (index, badge) in book.badges(progress.completed()).enumerate() {
        pen.write_str(if index == 0 { " Badges: " } else { ", " })?;
        pen.inked(Ink::Gold, badge)?;
    }
    pen.write_str("\n\n")
}
