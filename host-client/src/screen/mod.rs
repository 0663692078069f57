//! Lays out one frame: the status line, the map, and whatever else there is room for.

mod board;
mod cards;
pub(crate) mod cells;
pub(crate) mod chat;
pub(crate) mod ending;
mod heist;
pub(crate) mod help;
pub(crate) mod ladder;
mod layout;
pub(crate) mod lobby;
mod panel;
pub(crate) mod quests;
pub(crate) mod rules;
pub(crate) mod standings;
mod status_line;
#[cfg(test)]
mod tests;
mod theme;

pub(crate) use cells::text;
pub(crate) use theme::Theme;

use crate::keys::Action;
use board::Camera;
use cards::Card;
use chat::ChatPane;
use crossterm::event::{MouseEvent, MouseEventKind};
use ending::Summary;
use layout::Layout;
use nuggets_core::lobby::{RoundInfo, Rung};
use nuggets_core::map::Pos;
use nuggets_core::view::View;
use nuggets_core::{Letter, Move};
use panel::Panel;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, Paragraph, Widget};
use serde::Serialize;

/// The columns that a player takes in the standings with a name that can still be read.
const NAMED_PLAYER: u16 = 11;
/// The least room that the final ranking is shown in.
const RANKING: (u16, u16) = (38, 8);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Page {
    Help,
    QuestLog,
    ChatHistory,
    Ladder,
}

/// What one frame shows.
pub(crate) struct Content<'a> {
    pub(crate) view: &'a View,
    pub(crate) is_spectator: bool,
    /// Whether to say that others on the network can read the game.
    pub(crate) is_exposed: bool,
    pub(crate) keys: help::Keys,
    /// At the right of the status line.
    pub(crate) notice: Option<Span<'a>>,
    /// Goes with a message, in the notice's place if nothing else needs that.
    pub(crate) hint: Option<Span<'a>>,
    /// For the top of the help.
    pub(crate) warnings: &'a [String],
    /// Under the map, in place of the task in hand.
    pub(crate) message: Option<Span<'a>>,
    pub(crate) invitation: Option<&'a str>,
    pub(crate) web: Option<&'a lobby::WebInvitation>,
    pub(crate) ending: Option<Summary<'a>>,
    /// The piles that were there when their spots were last in sight.
    pub(crate) last_seen: &'a [Pos],
    /// Rows at the bottom that the caller draws.
    pub(crate) reserved_rows: u16,
    /// Of the round that is on, or that the lobby leads to.
    pub(crate) rules: Option<&'a RoundInfo>,
    /// `None` on a server without chat.
    pub(crate) chat: Option<ChatPane<'a>>,
    /// `None` until it has come, and then as [`ladder::lines`] takes it.
    pub(crate) ladder: Option<Option<&'a [Rung]>>,
}

impl<'a> Content<'a> {
    pub(crate) fn new(view: &'a View, is_spectator: bool) -> Self {
        let keys = if is_spectator { help::SPECTATOR } else { help::PLAYER };
        Self {
            view,
            is_spectator,
            is_exposed: false,
            keys,
            notice: None,
            hint: None,
            warnings: &[],
            message: None,
            invitation: None,
            web: None,
            ending: None,
            last_seen: &[],
            reserved_rows: 0,
            rules: None,
            chat: None,
            ladder: None,
        }
    }

    fn is_heist(&self) -> bool {
        self.rules.map_or(self.view.heist().is_some(), |info| info.rules.heist)
    }
}

/// What stays from frame to frame.
pub(crate) struct Screen {
    pub(crate) theme: Theme,
    pub(crate) camera: Camera,
    page: Option<Page>,
    scroll: u16,
    /// Whether the panel last drawn was too long for the window.
    is_page_cut: bool,
    /// Whether it is played by taps and buttons, so that no key should be named.
    pub(crate) is_touch: bool,
    pub(crate) narration: Narration,
}

/// The last frame in words, for a screen reader. It leaves out clocks, which would never stop talking.
#[derive(Clone, Default, PartialEq, Serialize)]
pub(crate) struct Narration {
    pub(crate) status: String,
    pub(crate) message: String,
}

impl Screen {
    pub(crate) fn new(theme: Theme) -> Self {
        Self {
            theme,
            camera: Camera::default(),
            page: None,
            scroll: 0,
            is_page_cut: false,
            is_touch: false,
            narration: Narration::default(),
        }
    }

    pub(crate) fn has_page(&self) -> bool {
        self.page.is_some()
    }

    pub(crate) fn open(&mut self, page: Page) {
        self.page = Some(page);
        self.scroll = if page == Page::ChatHistory { u16::MAX } else { 0 };
    }

    /// Returns whether it was the wheel.
    pub(crate) fn scroll_with_wheel(&mut self, mouse: MouseEvent) -> bool {
        match mouse.kind {
            MouseEventKind::ScrollUp => self.scroll = self.scroll.saturating_sub(3),
            MouseEventKind::ScrollDown => self.scroll = self.scroll.saturating_add(3),
            _ => return false,
        }
        true
    }

    /// Opens, scrolls or closes a page. Returns whether that used the key up.
    pub(crate) fn turn_page(&mut self, action: Action) -> bool {
        let wanted = match action {
            Action::Help => Some(Page::Help),
            Action::QuestLog => Some(Page::QuestLog),
            _ if self.page.is_none() || action == Action::Quit => return false,
            Action::Move(key) if self.is_page_cut => {
                self.scroll_by(key);
                return true;
            }
            _ => None,
        };
        self.page = if wanted == self.page { None } else { wanted };
        self.scroll = 0;
        true
    }

    /// Page Up and Page Down come as diagonal steps, and go further.
    pub(crate) fn scroll_by(&mut self, key: Move) {
        let (rows, columns) = key.direction().offset();
        let is_far = columns != 0 || matches!(key, Move::Sprint(_));
        self.scroll = self.scroll.saturating_add_signed(rows * if is_far { 10 } else { 1 });
    }

    pub(crate) fn draw(&mut self, content: &Content<'_>, frame: &mut Buffer) {
        let (view, theme) = (content.view, self.theme);
        let Some(height) = frame.area.height.checked_sub(content.reserved_rows + 1) else { return };
        let mut body = Rect { y: 1, height, ..frame.area };
        if self.page.is_none()
            && let Some(chat) = &content.chat
        {
            let spare = height.saturating_sub(view.size().rows);
            let mut rows = chat.rows(spare, body.width).min(height);
            if content.ending.is_some() {
                // The keys that leave the end screen need a row.
                rows = rows.min(spare.saturating_sub(1).max(1));
            }
            body.height -= rows;
            chat.draw(theme, Rect { y: body.bottom(), height: rows, ..body }, frame);
        }
        let layout = Layout::new(body, view.size(), view.standings().count() as u16);
        Block::bordered().border_style(theme.faint()).render(layout.border, frame);
        self.camera.draw(view, content.last_seen, theme, &layout, frame);

        // The ranking takes the cards' place, never the map's.
        let holds_ranking = |area: &Rect| {
            content.ending.is_some() && area.width >= RANKING.0 && area.height >= RANKING.1
        };
        let ranking_area = [layout.under, layout.side].into_iter().find(holds_ranking);
        let mut cards = Vec::from_iter(view.standings().next().map(|_| Card::Standings));
        cards.extend(quests::in_hand(view, theme).map(|_| Card::Quests));
        if layout.is_large {
            cards.extend([Card::Legend, Card::Keys(self.keys(content))]);
        }
        let mut unshown = if ranking_area.is_some() { &[] } else { &cards[..] };
        // Standings and quests go beside the map; the legend and the keys go under it.
        let is_state = |card: &&Card| {
            layout.under.is_empty() || matches!(card, Card::Standings | Card::Quests)
        };
        let for_side = &unshown[..unshown.iter().take_while(is_state).count()];
        let dealt = for_side.len() - cards::deal(for_side, view, theme, layout.side, frame).len();
        unshown = cards::deal(&unshown[dealt..], view, theme, layout.under, frame);

        let room = layout.lines.height.saturating_sub(u16::from(!layout.fits_map));
        let (mut lines, mut notice) = match &content.ending {
            Some(_) if ranking_area.is_some() => (Vec::new(), content.notice.clone()),
            Some(ending) => {
                let area = Rect { height: room, ..layout.lines };
                ending.briefly(view, theme, area, self.is_touch, unshown.contains(&Card::Standings))
            }
            None => {
                (self.lines(content, layout.lines.width, room, unshown), content.notice.clone())
            }
        };
        if let Some(message) = content.message.as_ref()
            && notice.is_none()
        {
            notice = if room > 0 {
                content.hint.clone().or(help::has_command(&message.content)
                    .then(|| Span::styled(help::HOW_TO_COPY, theme.faint())))
            } else {
                Some(message.clone())
            };
        }
        lines.truncate(room.into());
        if !layout.fits_map
            && !self.is_touch
            && let Some(note) = size_note(content, layout.lines.width)
        {
            lines.push(Line::styled(note, theme.faint()));
        }
        Paragraph::new(lines).render(layout.lines, frame);
        let status = status_line::full(view, content.is_spectator, theme);
        let said = match &content.ending {
            Some(_) => format!("GAME OVER: {}", standings::verdict(view)),
            None => {
                Vec::from_iter(content.notice.iter().chain(&content.message).map(|it| &*it.content))
                    .join(" ")
            }
        };
        let without_clock = status.iter().skip(view.clock().is_some().into());
        self.narration =
            Narration { status: without_clock.map(|it| &*it.content).collect(), message: said };
        if content.is_exposed && notice.is_none() {
            notice = Some(Span::styled("not private", theme.faint()));
        }
        if let Some(notice) = &notice {
            status_line::draw([status, status_line::short(view, theme)], notice, body.width, frame);
        } else {
            let fits = status.width() <= body.width.into();
            let status = if fits { status } else { status_line::short(view, theme) };
            frame.set_line(0, 0, &status, body.width);
            let watching = Span::styled(format!("{} watching", view.spectators()), theme.faint());
            if view.spectators() > 0 && status.width() + watching.width() < body.width.into() {
                frame.set_span(body.width - watching.width() as u16, 0, &watching, body.width);
            }
        }

        let area = if self.page.is_some() { Some(body) } else { ranking_area };
        if let Some(mut area) = area {
            let panel = self.panel(content, area.width);
            // A page that fits goes inside the map's border, so it covers no message or card.
            let frame_rows = layout.border.height.saturating_sub(2 + panel::FRAME.1);
            if self.page.is_some() && panel.lines.len() <= frame_rows.into() {
                area = layout.border;
            }
            self.draw_panel(panel, area, frame);
        }
    }

    fn keys(&self, content: &Content<'_>) -> help::Keys {
        if self.is_touch { help::by_touch(content.is_spectator) } else { content.keys }
    }

    /// A frame with only this on it.
    pub(crate) fn draw_line(&mut self, text: &str, frame: &mut Buffer) {
        self.narration = Narration { status: text.into(), message: String::new() };
        let lines = panel::wrap(text.to_owned().into(), frame.area.width.into(), 0);
        Paragraph::new(lines).render(frame.area, frame);
    }

    fn draw_panel(&mut self, mut panel: Panel, area: Rect, frame: &mut Buffer) {
        let lines = panel.lines.iter().map(Line::to_string);
        self.narration.message =
            Vec::from_iter([panel.title.into()].into_iter().chain(lines)).join("\n");
        if self.is_touch {
            panel.footer = if self.page.is_some() { "Tap to close" } else { "" }.into();
        }
        self.is_page_cut = panel.draw(&mut self.scroll, self.theme, area, frame);
    }

    /// What stands straight under the map, in `room` rows.
    fn lines(
        &self,
        content: &Content<'_>,
        width: u16,
        room: u16,
        unshown: &[Card],
    ) -> Vec<Line<'static>> {
        let (view, theme) = (content.view, self.theme);
        let owned = |message: &Span<'_>| Span::styled(message.to_string(), message.style);
        let mut message = content.message.as_ref().map(owned).map(Line::from);
        let mut lines = Vec::new();
        if unshown.contains(&Card::Standings) && (room > 1 || content.is_spectator) {
            // With many players, or for a spectator with one row, the table takes the last row too.
            let named = usize::from(width / NAMED_PLAYER) * usize::from(room.saturating_sub(1));
            let is_crowd = view.standings().count() > named;
            let rows = room.saturating_sub(u16::from(message.is_some() || !is_crowd));
            lines = standings::table(view, theme, width, rows);
        }
        if message.is_none() && !content.is_spectator {
            message = heist::reminder(view, theme, self.is_touch);
        }
        let last = message
            .unwrap_or_else(|| self.reminder(content, unshown.contains(&Card::Quests), width));
        lines.extend(panel::wrap(last, width.max(1).into(), 0));
        lines
    }

    /// The first open task, if no card shows it, and the keys for quests, help and quitting.
    fn reminder(&self, content: &Content<'_>, shows_task: bool, width: u16) -> Line<'static> {
        let view = content.view;
        let keys = match (&content.chat, view.book()) {
            _ if self.is_touch => "",
            (Some(_), _) => "Enter chat  ? help  Q quit",
            (None, Some(_)) => "Tab quests  ? help  Q quit",
            (None, None) => "? help  Q quit",
        };
        let task =
            quests::in_hand(view, self.theme).and_then(|(_, tasks)| tasks.into_iter().next());
        let mut line = match task {
            Some((title, measure)) if shows_task => Line::from(format!("{title}: {measure}")),
            _ => Line::default(),
        };
        let gap = usize::from(width).checked_sub(line.width() + keys.len());
        if let Some(gap) = gap.filter(|gap| *gap > 0) {
            line.push_span(Span::styled(" ".repeat(gap) + keys, self.theme.faint()));
        }
        line
    }

    fn panel(&self, content: &Content<'_>, width: u16) -> Panel {
        let (view, theme) = (content.view, self.theme);
        let width = usize::from(width.saturating_sub(panel::FRAME.0));
        let (title, lines, footer) = match (self.page, &content.ending) {
            (Some(Page::Help), _) => {
                let (title, mut lines, footer) = if content.is_heist() && !content.is_spectator {
                    ("The heist", heist::page(theme, width, self.is_touch), "Enter closes, ? opens")
                } else {
                    ("Help", help::page(content, self.is_touch, theme, width), "Esc closes")
                };
                lines.extend(
                    content.rules.map(|it| Line::styled(rules::in_words(it), theme.gold())),
                );
                lines.splice(..0, help::warnings(content.warnings, theme));
                lines.extend(content.invitation.iter().flat_map(|it| help::invitation(it, theme)));
                lines.extend(
                    content.web.map(|web| format!("Or in a browser: {}", web.address).into()),
                );
                (title, lines, footer)
            }
            (Some(Page::ChatHistory), _) => (
                "Chat",
                content.chat.as_ref().map(ChatPane::history).unwrap_or_default(),
                "Esc closes",
            ),
            (Some(Page::Ladder), _) => {
                let lines =
                    content.ladder.map_or(vec!["Asking the server...".into()], ladder::lines);
                ("Ladder", lines.into_iter().map(Line::from).collect(), "Esc closes")
            }
            (_, None) => ("Quests", quests::log(view, theme), "Tab closes"),
            (page, Some(ending)) => {
                let mut lines = ending.in_full(view, theme, width.min(96));
                if page.is_some() && view.book().is_some() {
                    lines.push(Line::default());
                    lines.extend(quests::log(view, theme));
                }
                ("GAME OVER", lines, if page.is_some() { "Tab closes" } else { ending.keys })
            }
        };
        Panel { title, lines, footer: footer.into() }
    }
}

/// What size of window would show the whole map, in as many words as fit.
fn size_note(content: &Content<'_>, width: u16) -> Option<String> {
    let size = content.view.size();
    let rows = u32::from(size.rows) + 1 + u32::from(content.reserved_rows);
    let needed = format!("{}x{rows}", size.columns);
    let notes = [
        format!("Enlarge the window to {needed} (columns x rows) to see the whole map."),
        format!("The map needs {needed}."),
        needed,
    ];
    notes.into_iter().find(|note| note.len() <= width.into())
}

/// The view `by` places on from this one, going round the players and then the whole map.
pub(crate) fn next_viewer(view: &View, by: isize) -> Option<Letter> {
    let is_choice =
        |row: &nuggets_core::Standing<'_>| row.is_playing || Some(row.letter) == view.letter();
    let mut viewers: Vec<_> =
        view.standings().filter(is_choice).map(|row| Some(row.letter)).collect();
    viewers.push(None);
    viewers.sort();
    let current = viewers.iter().position(|viewer| *viewer == view.letter()).unwrap_or(0);
    viewers[(current as isize + by).rem_euclid(viewers.len() as isize) as usize]
}
