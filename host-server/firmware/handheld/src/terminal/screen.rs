//! The pages, on a terminal of 80 by 24.

use super::canvas::{Canvas, TOP};
use super::controls::{Controls, Notice, Page};
use super::pen::{Ink, Pen};
use super::quests::{self, Announcer};
use crate::game::{Game, ME};
use core::fmt::{self, Write};
use nuggets_core::Clock;
use nuggets_core::bot::Skill;
use nuggets_core::view::Viewpoint;

/// After the longest status.
const NOTICE_COLUMN: u16 = 52;
const NEWS_ROW: u16 = 22;
const LAST_ROW: u16 = 23;

const KEYS: [(&str, &str); 9] = [
    ("arrows, h j k l", "step; y u b n and the number pad go diagonally too"),
    ("Shift + a step", "sprint until something blocks (or 5, then a step)"),
    ("g", "walk to the nearest gold that you have seen"),
    ("o", "explore, until new gold comes into sight; any key stops a walk"),
    ("Tab", quests::TAB_DOES),
    ("s", "change the bots' skill, before your first step"),
    ("m", "change between the race and the heist, before your first step"),
    ("Ctrl-L", "redraw"),
    ("Q, twice", "end this round"),
];

const HEIST_KEYS: [(&str, &str); 3] = [
    ("c", "walk to the nearest camp"),
    ("r", "follow the nearest rumour of gold"),
    ("t", "chase someone with a load, or a noise"),
];

const RACE: &str = "Collect more gold than the three bots. The last pile ends the round.\n\n";
const HEIST: &str = "Gold counts only once you have carried it to a camp. The bell ends the round.\n\
    Step on a bot to rob it, away from the camps. A load of 40 is slow and loud.\n\n";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Status {
    Race { purse: u32, unclaimed: u16 },
    Heist { banked: u32, load: u16, clock: Clock },
}

impl Status {
    fn of(game: &Game) -> Self {
        let view = game.view();
        match (view.heist(), view.clock()) {
            (Some(heist), Some(clock)) => {
                Self::Heist { banked: view.purse(), load: heist.carried(ME), clock }
            }
            _ => Self::Race { purse: view.purse(), unclaimed: game.round().unclaimed() },
        }
    }
}

/// What the terminal is showing.
pub(super) struct Screen {
    /// With the bots' skill, which two pages name. `None` if the terminal may show anything.
    page: Option<(Page, Skill)>,
    status: Option<Status>,
    notice: Option<Notice>,
    has_begun: Option<bool>,
    canvas: Canvas,
    announcer: Announcer,
}

impl Screen {
    pub(super) const UNKNOWN: Self = Self {
        page: None,
        status: None,
        notice: None,
        has_begun: None,
        canvas: Canvas::BLANK,
        announcer: Announcer::NEW,
    };

    /// The next frame is drawn in full.
    pub(super) fn forget(&mut self) {
        self.page = None;
    }

    /// Sends what has changed.
    #[inline(never)]
    pub(super) fn draw(
        &mut self,
        game: &Game,
        controls: &Controls,
        pen: &mut Pen<'_>,
    ) -> fmt::Result {
        let page = Some((controls.page, game.skill));
        if self.page != page {
            self.page = page;
            self.status = None;
            self.has_begun = None;
            self.announcer = Announcer::NEW;
            self.canvas.clear();
            pen.clear_screen()?;
            match controls.page {
                Page::Map => {}
                Page::Help => help(game, pen)?,
                Page::QuestLog => quests::log(game.round(), pen)?,
                Page::Summary => return summary(game, pen),
            }
            if controls.page != Page::Map {
                pen.clear_from(LAST_ROW, 0)?;
                pen.inked(Ink::Faint, "Any key goes back.")?;
            }
        }
        if controls.page == Page::Map { self.draw_map(game, controls, pen) } else { Ok(()) }
    }

    fn draw_map(&mut self, game: &Game, controls: &Controls, pen: &mut Pen<'_>) -> fmt::Result {
        let status = Status::of(game);
        if self.status.replace(status) != Some(status) {
            pen.clear_from(0, 0)?;
            match status {
                Status::Race { purse, unclaimed } => {
                    write!(
                        pen,
                        "Player {ME} has {purse} nuggets ({unclaimed} nuggets unclaimed)."
                    )?;
                }
                Status::Heist { banked, load, clock } => {
                    write!(pen, "Player {ME} has banked {banked}, and carries {load}. {clock}")?;
                }
            }
            self.notice = None;
        }
        let notice = controls.notice.map(|(notice, _)| notice);
        if core::mem::replace(&mut self.notice, notice) != notice {
            pen.clear_from(0, NOTICE_COLUMN)?;
            match notice {
                Some(Notice::Text(text)) => pen.inked(Ink::Strong, text)?,
                Some(Notice::Gold(n)) => {
                    pen.inked(Ink::Gold, format_args!("GOLD received: {n}"))?
                }
                Some(Notice::Robbed(n)) => pen.inked(Ink::Strong, format_args!("robbed of {n}"))?,
                None => {}
            }
        }
        if self.has_begun.replace(game.has_begun) != Some(game.has_begun) {
            pen.clear_from(LAST_ROW, 0)?;
            pen.inked(Ink::Faint, "?: help   g: to gold   o: explore")?;
            if !game.has_begun {
                let (skill, mode) = (skill(game), other_mode(game));
                pen.inked(
                    Ink::Faint,
                    format_args!("   m: {mode}   s: {skill} bots, who wait for you"),
                )?;
            } else if game.is_heist {
                pen.inked(Ink::Faint, "   c: to camp   r: rumour   t: chase")?;
            }
        }
        self.announcer.announce(game.round(), pen, NEWS_ROW)?;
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

fn other_mode(game: &Game) -> &'static str {
    if game.is_heist { "race" } else { "heist" }
}

fn help(game: &Game, pen: &mut Pen<'_>) -> fmt::Result {
    let (rules, more_keys) = if game.is_heist { (HEIST, &HEIST_KEYS[..]) } else { (RACE, &[][..]) };
    pen.write_str(rules)?;
    for (key, does) in KEYS.iter().chain(more_keys).filter(|(_, does)| !does.is_empty()) {
        pen.inked(Ink::Strong, format_args!("{key:<17}"))?;
        writeln!(pen, "{does}")?;
    }
    pen.inked(Ink::Strong, "\n@")?;
    pen.write_str(" you   ")?;
    pen.inked(Ink::Gold, "*")?;
    pen.write_str(" gold   B C D the bots: step on one to swap places\n")?;
    pen.write_str(". room   # dark passage   - | + wall\n")?;
    if game.is_heist {
        pen.write_str("^ camp   $ rumour   ! noise   a golden letter has a heavy load\n")?;
    }
    pen.inked(Ink::Faint, "Dim tiles are out of sight, and may hide gold or a bot.")
}

fn summary(game: &Game, pen: &mut Pen<'_>) -> fmt::Result {
    writeln!(pen, "{}", game.round().summary())?;
    let mine = game.view().purse();
    let rivals = game.round().standings().filter(|row| row.letter != ME);
    match rivals.map(|row| mine.cmp(&row.purse.into())).min() {
        _ if !game.round().end().is_some_and(|end| end.is_played_out()) => {}
        Some(core::cmp::Ordering::Greater) => pen.inked(Ink::Gold, "You win!\n\n")?,
        Some(core::cmp::Ordering::Equal) => pen.inked(Ink::Strong, "A draw.\n\n")?,
        _ => {}
    }
    quests::earnings(game.round(), pen)?;
    write!(pen, "Enter: another round   m: {}   s: {} bots ", other_mode(game), skill(game))
}
