//! A recording as one page that needs no network.

use super::film::Film;
use crate::web::{self, changed_runs};
use anyhow::Result;
use nuggets_server::Timeline;
use serde_json::json;

const PAGE: &str = include_str!("../web/page/replay.html");
const SCRIPT: &str = include_str!("../web/page/replay.js");

pub(super) fn page(timeline: Timeline) -> Result<String> {
    let (mut film, mut views) = (Film::new(timeline, true), Vec::new());
    for (viewer, name) in film.viewers.clone() {
        let mut frames = Vec::new();
        film.show(viewer, web::theme(), |frame, before| frames.push(changed_runs(frame, before)));
        views.push(json!({ "name": name, "frames": frames }));
    }
    let (columns, rows) = (film.area.width, film.area.height);
    let data =
        json!({ "columns": columns, "rows": rows, "frameMs": film.frame_ms, "views": views });
    // As Base64, nobody's name can be taken for markup.
    let data = miniz_oxide::deflate::compress_to_vec_zlib(&serde_json::to_vec(&data)?, 9);
    let script = SCRIPT.lines().filter(|line| !line.starts_with("import "));
    let script = Vec::from_iter(web::SCREEN_SCRIPT.lines().chain(script)).join("\n");
    let page = PAGE.replace("/* style */", web::STYLE).replace("/* script */", &script);
    Ok(page.replace("<!-- film -->", &data_encoding::BASE64.encode(&data)))
}
