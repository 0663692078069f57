//! A recording as an asciicast of version 2, which asciinema plays.

use super::film::Film;
use crate::screen::Theme;
use crate::terminal::changes;
use anyhow::Result;
use nuggets_server::Timeline;
use serde_json::json;

pub(super) fn cast(timeline: Timeline) -> Result<String> {
    let mut film = Film::new(timeline, false);
    let (frame_ms, mut outputs) = (film.frame_ms, Vec::new());
    film.show(None, Theme::with_colours(256), |frame, before| {
        let shown = (!outputs.is_empty()).then(|| before.clone());
        outputs.push((frame != before).then(|| changes(shown, frame, false)));
    });
    let (width, height) = (film.area.width, film.area.height);
    let header = json!({ "version": 2, "width": width, "height": height, "title": "Nuggets" });
    // The cursor is hidden.
    let mut lines = vec![header, json!([0.0, "o", "\x1b[?25l"])];
    for (frame, output) in (0..).zip(outputs) {
        if let Some(bytes) = output {
            lines.push(json!([
                (frame * frame_ms) as f64 / 1000.0,
                "o",
                String::from_utf8(bytes?)?
            ]));
        }
    }
    Ok(lines.iter().map(|line| format!("{line}\n")).collect())
}
