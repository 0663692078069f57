//! What the first page tells of the server: its status and its ladder.

use crate::connection::Server;
use crate::screen::rules;
use crate::{scores, status};
use anyhow::Result;
use nuggets_core::status::Status;
use nuggets_desktop::random::random_bytes;
use serde_json::json;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

const FRESH: Duration = Duration::from_secs(2);
/// A classic server never answers, and shouldn't be pestered.
const AFTER_SILENCE: Duration = Duration::from_secs(60);

/// The server is asked no more often for many browsers than for one.
#[derive(Default)]
pub(super) struct About(Mutex<Option<(Instant, String)>>);

impl About {
    pub(super) fn json(&self, server: &Server) -> String {
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((stale_at, json)) = &*known
            && Instant::now() < *stale_at
        {
            return json.clone();
        }
        let (life, json) = ask(server).map_or((AFTER_SILENCE, "null".into()), |json| (FRESH, json));
        *known = Some((Instant::now() + life, json.clone()));
        json
    }
}

fn ask(server: &Server) -> Result<String> {
    let nonce = random_bytes()?;
    let mut about = status::inquire(server, "status", &Status::request(nonce), |reply| {
        let status = Status::parse(nonce, reply)?;
        let (mut about, words) =
            (status::to_json(&status), status.info.as_ref().map(rules::in_words));
        about["words"] = json!(words);
        Some(about)
    })?;
    // Only a server that tells its rules has a ladder to tell.
    if !about["words"].is_null() {
        about["ladder"] = scores::to_json(scores::fetch(server).ok().flatten().as_deref());
    }
    Ok(about.to_string())
}
