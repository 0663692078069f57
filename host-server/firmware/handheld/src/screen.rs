//! The pages, on a terminal of 80 by 24.

use crate::canvas::{Canvas, TOP};
use crate::game::{Game, ME, Notice, Page};
use crate::pen::{Ink, Pen};
use crate::quests::{self, Announcer};
use core::fmt::{self, Write};
use nuggets_core::bot::Skill;
use nuggets_core::view::Viewpoint;

/// After the longest status.
const NOTICE_COLUMN: u16 = 52;
const NEWS_ROW: u16 = 22;
const LAST_ROW: u16 = 23;

const KEYS: [(&str, &str); 8] = [
    ("arrows, h j k l", "step; y u b n and the number pad go diagonally too"),
    ("Shift + a step", "sprint until something blocks (or 5, then a step)"),
    ("g", "walk to the nearest gold that you have seen"),
    ("o", "explore, until new gold comes into sight; any key stops a walk"),
    ("Tab", quests::TAB_DOES),
    ("s", "change the bots' skill, before your first step"),
    ("Ctrl-L", "redraw"),
    ("Q, twice", "end this round"),
];

/// What the terminal is showing.
pub(crate) struct Screen {
    /// With the bots' skill, which two pages name. `None` if the terminal may show anything.
    page: Option<(Page, Skill)>,
    /// The purse, and the nuggets unclaimed.
    status: Option<(u32, u16)>,
    notice: Option<Notice>,
    has_begun: Option<bool>,
    canvas: Canvas,
    announcer: Announcer,
}

impl Screen {
    pub(crate) const UNKNOWN: Self = Self {
        page: None,
        status: None,
        notice: None,
        has_begun: None,
        canvas: Canvas::BLANK,
        announcer: Announcer::NEW,
    };

    /// The next frame is drawn in full.
    pub(crate) fn forget(&mut self) {
        self.page = None;
    }

    /// Sends what has changed.
    #[inline(never)]
    pub(crate) fn draw(&mut self, game: &Game, pen: &mut Pen<'_>) -> fmt::Result {
        let page = Some((game.page, game.skill));
        if self.page != page {
            self.page = page;
            self.status = None;
            self.has_begun = None;
            self.announcer = Announcer::NEW;
            self.canvas.clear();
            pen.clear_screen()?;
            match game.page {
                Page::Map => {}
                Page::Help => help(pen)?,
                Page::QuestLog => quests::log(&game.round, pen)?,
                Page::Summary => return summary(game, pen),
            }
            if game.page != Page::Map {
                pen.clear_from(LAST_ROW, 0)?;
                pen.inked(Ink::Faint, "Any key goes back.")?;
            }
        }
        if game.page == Page::Map { self.draw_map(game, pen) } else { Ok(()) }
    }

    fn draw_map(&mut self, game: &Game, pen: &mut Pen<'_>) -> fmt::Result {
        let status @ (purse, unclaimed) = (game.view().purse(), game.round.unclaimed());
        if self.status.replace(status) != Some(status) {
            pen.clear_from(0, 0)?;
            write!(pen, "Player {ME} has {purse} nuggets ({unclaimed} nuggets unclaimed).")?;
            self.notice = None;
        }
        let notice = game.notice.map(|(notice, _)| notice);
        if core::mem::replace(&mut self.notice, notice) != notice {
            pen.clear_from(0, NOTICE_COLUMN)?;
            match notice {
                Some(Notice::Text(text)) => pen.inked(Ink::Strong, text)?,
                Some(Notice::Gold(n)) => {
                    pen.inked(Ink::Gold, format_args!("GOLD received: {n}"))?
                }
                None => {}
            }
        }
        if self.has_begun.replace(game.has_begun) != Some(game.has_begun) {
            pen.clear_from(LAST_ROW, 0)?;
            pen.inked(Ink::Faint, "?: help   g: to gold   o: explore")?;
            if !game.has_begun {
                let skill = skill(game);
                pen.inked(Ink::Faint, format_args!("   s: {skill} bots, who wait for your step"))?;
            }
        }
        self.announcer.announce(&game.round, pen, NEWS_ROW)?;
        self.canvas.draw(game, pen)?;
        if let Some(me) = game.view().me()
            && pen.has_written()
        {
            pen.dip(Ink::Plain)?;
            pen.go_to(TOP + me.row, me.column)?;
        }
        Ok(())
    }
}

fn skill(game: &Game) -> &'static str {
    match game.skill {
        Skill::Easy => "easy",
        Skill::Normal => "normal",
        _ => "hard",
    }
}

fn help(pen: &mut Pen<'_>) -> fmt::Result {
    pen.write_str("Collect more gold than the three bots. The last pile ends the round.\n\n")?;
    for (key, does) in KEYS.iter().filter(|(_, does)| !does.is_empty()) {
        pen.inked(Ink::Strong, format_args!("{key:<17}"))?;
        writeln!(pen, "{does}")?;
    }
    pen.inked(Ink::Strong, "\n@")?;
    pen.write_str(" you   ")?;
    pen.inked(Ink::Gold, "*")?;
    pen.write_str(" gold   B C D the bots: step on one to swap places\n")?;
    pen.write_str(". room   # dark passage   - | + wall\n")?;
    pen.inked(Ink::Faint, "Dim tiles are out of sight, and may hide gold or a bot.")
}

fn summary(game: &Game, pen: &mut Pen<'_>) -> fmt::Result {
    writeln!(pen, "{}", game.round.summary())?;
    let mine = game.view().purse();
    let rivals = game.round.standings().filter(|row| row.letter != ME);
    match rivals.map(|row| mine.cmp(&row.purse.into())).min() {
        _ if game.round.unclaimed() > 0 => {}
        Some(core::cmp::Ordering::Greater) => pen.inked(Ink::Gold, "You win!\n\n")?,
        Some(core::cmp::Ordering::Equal) => pen.inked(Ink::Strong, "A draw.\n\n")?,
        _ => {}
    }
    quests::earnings(&game.round, pen)?;
    write!(pen, "Enter: another round   s: {} bots ", skill(game))
}
