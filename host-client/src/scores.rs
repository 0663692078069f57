//! `nuggets scores`: a server's ladder, without taking a seat.

use crate::connection::Server;
use crate::console::print_lines;
use crate::screen::ladder;
use crate::status::inquire;
use anyhow::{Result, ensure};
use nuggets_core::lobby::{LadderPage, MOST_RUNGS, Rung};
use nuggets_desktop::random::random_bytes;
use serde_json::json;
use std::process::ExitCode;

pub(crate) fn run(host: &str, port: u16, as_json: bool) -> Result<ExitCode> {
    let rungs = fetch(&Server::find(host, port)?)?;
    if as_json {
        print_lines(&to_json(rungs.as_deref()).to_string());
    } else {
        print_lines(&ladder::lines(rungs.as_deref()).join("\n"));
    }
    Ok(ExitCode::SUCCESS)
}

/// `None` if the server keeps no ladder.
pub(crate) fn fetch(server: &Server) -> Result<Option<Vec<Rung>>> {
    let mut rungs = Vec::new();
    loop {
        let nonce = random_bytes()?;
        let request = LadderPage::request(nonce, rungs.len() as u8);
        let (is_kept, is_withheld, total, more) = inquire(server, "ladder", &request, |reply| {
            let page = LadderPage::parse_reply(nonce, reply)?;
            Some((page.is_kept, page.is_withheld, page.total, Vec::from_iter(page.rungs())))
        })?;
        if !is_kept {
            return Ok(None);
        }
        ensure!(
            !is_withheld,
            "this server has a password, and shows its ladder only in the game: press w"
        );
        let is_last =
            more.is_empty() || rungs.len() + more.len() >= usize::from(total).min(MOST_RUNGS);
        rungs.extend(more);
        if is_last {
            return Ok(Some(rungs));
        }
    }
}

pub(crate) fn to_json(ladder: Option<&[Rung]>) -> serde_json::Value {
    let Some(ladder) = ladder else { return json!(null) };
    let those = |is_bot| {
        let rungs = ladder.iter().filter(|rung| rung.is_bot == is_bot);
        Vec::from_iter(rungs.map(|Rung { name, wins, rounds, gold, best, .. }| {
            json!({ "name": name.as_str(), "wins": wins, "rounds": rounds, "gold": gold, "best": best })
        }))
    };
    json!({ "people": those(false), "bots": those(true) })
}
