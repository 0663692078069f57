//! Takes the parts of an update into the view.

use super::{ACKNOWLEDGE_MS, FINAL_ACKNOWLEDGEMENTS};
use crate::bits;
use crate::client::{Client, Ending, Notice, Phase, Wait};
use crate::game::{Letter, Name};
use crate::map::Tile;
use crate::time::Millis;
use crate::wire::screens::write_summary;
use crate::wire::sync::{Intro, Page, Part, tiles};

impl<const CELLS: usize> Client<CELLS> {
    /// Pages count from any datagram, and topics only from the newest update.
    pub(super) fn take_parts<'a>(
        &mut self,
        now: Millis,
        switches: u8,
        is_newest: bool,
        parts: impl Iterator<Item = Part<'a>>,
    ) {
        for part in parts.filter(|part| is_newest || matches!(part, Part::Page(..))) {
            self.take_part(now, switches, part);
        }
        // The server hasn't heard whom the spectator follows now.
        if let Some(session) = self.session.as_mut().filter(|session| session.switches != switches)
        {
            session.send_by(now.saturating_add(ACKNOWLEDGE_MS));
        }
        self.repaint();
    }

    fn take_part(&mut self, now: Millis, switches: u8, part: Part<'_>) -> Option<()> {
        let session = self.session.as_mut()?;
        let is_our_view = switches == session.switches;
        session.send_by(now.saturating_add(ACKNOWLEDGE_MS));
        match (part, session.intro) {
            (Part::Intro(intro), None) => self.take_intro(intro)?,
            (Part::Intro(_), Some(_)) | (_, None) => {}
            (Part::Scene { .. } | Part::Progress { .. } | Part::Page(Page::Tiles(_), _), _)
                if !is_our_view => {}
            (Part::Scene { players, piles }, Some(intro)) => {
                session.scene.read(players, piles, intro.size);
            }
            (Part::Page(page, bytes), Some(intro)) => {
                bits::insert(&mut session.receipts, page.number());
                self.take_page(page, bytes, intro)?;
            }
            (Part::Standings { unclaimed, is_held, players_awaited, rows }, _) => {
                self.view.unclaimed = Some(unclaimed.into());
                self.view.wait = Wait::new(is_held, players_awaited);
                self.take_standings(rows);
            }
            #[cfg(feature = "quests")]
            (Part::Progress { experience, quests, tasks }, _) => {
                let is_news = !core::mem::take(&mut session.is_catching_up);
                self.take_progress(experience, quests, tasks, is_news);
            }
            #[cfg(not(feature = "quests"))]
            (Part::Progress { .. }, _) => {}
            (Part::End { has_next_round, achievements }, _) => {
                session.final_acknowledgements = FINAL_ACKNOWLEDGEMENTS;
                self.take_end(has_next_round, achievements);
            }
        }
        Some(())
    }

    fn take_intro(&mut self, intro: Intro) -> Option<()> {
        let session = self.session.as_mut()?;
        session.intro = Some(intro);
        session.send_by(0);
        self.view.reset(intro.size);
        self.view.letter = Letter::from_index(intro.seat.into());
        if self.phase == Phase::Joining {
            self.phase = Phase::Playing;
        }
        self.view.quests.expect_book(intro.book_bytes);
        Some(())
    }

    fn take_page(&mut self, page: Page, bytes: &[u8], intro: Intro) -> Option<()> {
        match page {
            Page::Tiles(block) => {
                let squares = self.view.squares.get_mut(intro.size.block(block))?;
                for (square, tile) in squares.iter_mut().zip(tiles::parse(bytes)) {
                    if tile != Tile::Rock {
                        square.tile = tile;
                    }
                }
            }
            Page::Name(letter) => {
                self.view.roster.rows.get_mut(letter.index())?.name = Name::recorded(bytes)
            }
            Page::Book(index) => self.view.quests.take_page(index, bytes),
        }
        Some(())
    }

    pub(super) fn purse_in_standings(&self) -> u32 {
        let row = self.view.letter.and_then(|letter| self.view.roster.rows.get(letter.index()));
        row.map_or(0, |row| row.purse.into())
    }

    fn take_standings(&mut self, rows: &[[u8; 4]]) {
        self.view.roster.joined = rows.len();
        for (row, &[is_playing, level, low, high]) in self.view.roster.rows.iter_mut().zip(rows) {
            (row.is_playing, row.level) = (is_playing != 0, level);
            row.purse = u16::from_le_bytes([low, high]);
        }
        let (before, purse) = (self.view.purse, self.purse_in_standings());
        self.view.purse = purse;
        if purse > before {
            self.notify(Notice::Gold(purse - before));
        } else if purse < before {
            self.notify(Notice::Robbed(before - purse));
        }
    }

    #[cfg(feature = "quests")]
    fn take_progress(
        &mut self,
        experience: u32,
        quests: &[[u8; 4]],
        tasks: &[[u8; 4]],
        is_news: bool,
    ) {
        use crate::capacity::List;
        use crate::game::{QuestRecord, TaskRecord};
        use crate::quest::{Book, Progress, Status};

        let mut now: Progress = Progress { experience, ..Progress::new() };
        for &[quest, status, low, high] in quests {
            let statuses = [Status::NotStarted, Status::Started, Status::Completed, Status::Failed];
            let status = statuses.get(usize::from(status)).copied().unwrap_or(Status::NotStarted);
            now.quests.add(QuestRecord { quest, status, steps: u16::from_le_bytes([low, high]) });
        }
        for &[task, is_completed, low, high] in tasks {
            let count = u16::from_le_bytes([low, high]);
            now.tasks.add(TaskRecord { task, is_completed: is_completed != 0, count });
        }
        let before = core::mem::replace(&mut self.view.quests.progress, now.clone());
        if !is_news {
            return;
        }
        let (done, done_before) = (now.completed(), before.completed());
        for task in
            (0..Book::MAX_TASKS as u8).filter(|t| done.has_task(*t) && !done_before.has_task(*t))
        {
            self.notify(Notice::Task(task));
        }
        for record in
            now.quests.iter().filter(|record| record.status != before.status(record.quest))
        {
            self.notify(Notice::Quest(record.quest, record.status));
        }
        if now.level() > before.level() {
            self.notify(Notice::Level(now.level()));
        }
    }

    fn take_end(&mut self, has_next_round: bool, achievements: &[[u8; 10]]) {
        for (index, [low, high, tasks @ ..]) in achievements.iter().enumerate() {
            let (quests, tasks) = (u16::from_le_bytes([*low, *high]), u64::from_le_bytes(*tasks));
            self.view.quests.take_achievements(index, quests, tasks);
        }
        self.keys.clear();
        self.end(Ending::GameOver { has_next_round }, "");
        let _fits = write_summary(self.view.standings(), &mut self.explanation);
    }
}
