//! A recording as frames at even times, for formats that hold pictures and know no rule.

use super::LONGEST_PAUSE_MS;
use crate::screen::{Content, Screen, Theme, standings};
use nuggets_core::view::View;
use nuggets_core::{Letter, Millis};
use nuggets_server::Timeline;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::text::Span;

const SHORTEST_FRAME_MS: Millis = 100;
/// A film with more cells than this, in all its frames and views, gets fewer frames a second.
const MOST_CELLS: u64 = 100_000_000;
const PLAYERS_IN_A_ROW: u16 = 4;

pub(super) struct Film {
    timeline: Timeline,
    /// For each frame, its position in the timeline.
    positions: Vec<usize>,
    pub(super) frame_ms: Millis,
    pub(super) area: Rect,
    /// Each with their name. It starts with `None`, for the whole map.
    #[cfg_attr(not(feature = "web"), expect(dead_code))]
    pub(super) viewers: Vec<(Option<Letter>, String)>,
}

impl Film {
    pub(super) fn new(mut timeline: Timeline, has_players_views: bool) -> Self {
        timeline.seek(timeline.last());
        let (round, mut viewers) = (timeline.round(), vec![(None, "The whole map".into())]);
        let (map, players) = (round.map().size(), round.standings().count() as u16);
        if has_players_views {
            viewers.extend(round.standings().map(|row| {
                (
                    Some(row.letter),
                    format!("{} {}", row.letter, standings::shown_name(row.name, row.is_bot)),
                )
            }));
            viewers.sort();
        }
        // More rows than that would bring the cards.
        let under_map = (1 + players.div_ceil(PLAYERS_IN_A_ROW)).clamp(2, 6);
        let area = Rect::new(0, 0, map.columns.max(80), 1 + map.rows + under_map);

        let mut times = vec![0];
        for position in 1..=timeline.last() {
            let pause = timeline.time_at(position) - timeline.time_at(position - 1);
            times.push(times[position - 1] + pause.min(LONGEST_PAUSE_MS));
        }
        let length = times[timeline.last()];
        let most_frames = (MOST_CELLS / u64::from(area.area()) / viewers.len() as u64).max(1);
        let frame_ms = length.div_ceil(most_frames).max(SHORTEST_FRAME_MS);
        let position_at = |frame| times.partition_point(|time| *time <= frame * frame_ms) - 1;
        let positions = (0..=length.div_ceil(frame_ms)).map(position_at).collect();
        Self { timeline, positions, frame_ms, area, viewers }
    }

    /// Gives `take` each frame in turn, and the one before it.
    pub(super) fn show(
        &mut self,
        viewer: Option<Letter>,
        theme: Theme,
        mut take: impl FnMut(&Buffer, &Buffer),
    ) {
        let (mut screen, mut view) = (Screen::new(theme), Box::<View>::default());
        let mut before = Buffer::empty(self.area);
        for position in &self.positions {
            self.timeline.seek(*position);
            view.show(self.timeline.round(), viewer);
            let verdict = format!("GAME OVER: {}", standings::verdict(&view));
            let content = Content {
                notice: self
                    .timeline
                    .round()
                    .is_over()
                    .then(|| Span::styled(verdict, theme.gold())),
                // In place of the line of keys.
                message: Some(Span::default()),
                ..Content::new(&view, true)
            };
            let mut frame = Buffer::empty(self.area);
            screen.draw(&content, &mut frame);
            take(&frame, &before);
            before = frame;
        }
    }
}
