//! Short-lived lines: the notice on the status line, and quest announcements.

use crate::screen::{Theme, quests};
use nuggets_core::Millis;
use nuggets_core::client::Notice;
use nuggets_core::quest::{Book, Status};
use nuggets_core::view::View;
use ratatui::style::Style;
use ratatui::text::Span;
use std::collections::VecDeque;

const NOTICE_MS: Millis = 4000;
/// Announcements that wait share the time of one, but none stays for less than this.
const HURRIED_MS: Millis = 800;
const MOST_WAITING: usize = 200;

#[derive(Default)]
pub(super) struct News {
    notice: Option<(Span<'static>, Millis)>,
    announcement: Option<(Span<'static>, Millis)>,
    /// Not yet put into words, which takes the book.
    waiting: VecDeque<Notice>,
}

impl News {
    pub(super) fn say(&mut self, now: Millis, text: impl Into<String>, style: Style) {
        self.notice = Some((Span::styled(text.into(), style), now));
    }

    pub(super) fn hear(&mut self, now: Millis, notice: Notice, theme: Theme) {
        match notice {
            Notice::Gold(nuggets) => {
                self.say(now, format!("GOLD received: {nuggets}"), theme.gold())
            }
            Notice::GoldLost(nuggets) => {
                self.say(now, format!("GOLD stolen: {nuggets}"), theme.bad())
            }
            Notice::Error(line) => self.say(now, line.as_str(), theme.bad()),
            Notice::Unknown(line) => {
                self.say(now, format!("unknown message: {}", line.as_str()), theme.bad())
            }
            Notice::Malformed(line) => {
                self.say(now, format!("malformed message: {}", line.as_str()), theme.bad())
            }
            // By the time that it is shown, only the latest level is news.
            Notice::Level(_) => {
                self.waiting.retain(|waiting| !matches!(waiting, Notice::Level(_)));
                self.waiting.push_back(notice);
            }
            _ if self.waiting.len() < MOST_WAITING => self.waiting.push_back(notice),
            _ => {}
        }
    }

    /// Drops what is stale, and returns when something next will be. Without a view to take the
    /// book from, no announcement begins.
    pub(super) fn age(&mut self, now: Millis, view: Option<&View>, theme: Theme) -> Option<Millis> {
        let stay = |waiting: &VecDeque<Notice>| {
            (NOTICE_MS / (1 + 2 * waiting.len() as Millis)).max(HURRIED_MS)
        };
        self.notice.take_if(|(_, since)| now >= *since + NOTICE_MS);
        self.announcement.take_if(|(_, since)| now >= *since + stay(&self.waiting));
        while self.announcement.is_none()
            && !self.waiting.is_empty()
            && let Some(book) = view.and_then(View::book)
        {
            self.announcement = self.next_announcement(book, theme).map(|text| (text, now));
        }
        let notice_ends = self.notice.as_ref().map(|(_, since)| since + NOTICE_MS);
        let announcement_ends =
            self.announcement.as_ref().map(|(_, since)| since + stay(&self.waiting));
        notice_ends.into_iter().chain(announcement_ends).min()
    }

    fn next_announcement(&mut self, book: Book<'_>, theme: Theme) -> Option<Span<'static>> {
        let (text, style) = match self.waiting.pop_front()? {
            Notice::Quest(id, Status::Started) => {
                let mut titles = vec![book.quest(id)?.title];
                while let Some(&Notice::Quest(id, Status::Started)) = self.waiting.front() {
                    titles.extend(book.quest(id).map(|quest| quest.title));
                    self.waiting.pop_front();
                }
                let plural = if titles.len() == 1 { "" } else { "s" };
                (format!("New quest{plural}: {}", titles.join(", ")), theme.strong())
            }
            Notice::Quest(id, Status::Completed) => {
                let quest = book.quest(id)?;
                (
                    format!("Quest completed: {}{}", quest.title, quests::reward(quest.reward)),
                    theme.good(),
                )
            }
            Notice::Quest(id, _) => {
                (format!("Quest failed: {}", book.quest(id)?.title), theme.bad())
            }
            Notice::Task(id) => {
                let task = book.task(id).filter(|task| !task.is_checklist())?;
                (format!("Done: {}{}", task.title, quests::reward(task.reward)), theme.good())
            }
            Notice::Level(level) => (format!("Level {level}!"), theme.gold()),
            _ => return None,
        };
        Some(Span::styled(text, style))
    }

    pub(super) fn notice(&self) -> Option<Span<'static>> {
        self.notice.as_ref().map(|(text, _)| text.clone())
    }

    pub(super) fn announcement(&self) -> Option<Span<'static>> {
        self.announcement.as_ref().map(|(text, _)| text.clone())
    }
}
