//! Learns a server's ways in a game that is not judged.

use super::link::{Habits, Link};
use super::port;
use crate::case::Case;
use crate::finding::Outcome;

/// Returns its habits, and whether several copies can run at once, which they can't on a fixed
/// port.
pub(super) fn calibrate(case: &Case, arguments: &[&str]) -> Outcome<(Habits, bool)> {
    let mut link = Link::start(case, arguments, Habits::default())?;
    link.habits.hides_port = !port::is_announced(link.port, &link.process);
    let has_twin =
        || Link::start(case, arguments, link.habits).is_ok_and(|it| it.port != link.port);
    let is_parallel = case.trial.jobs > 1 && has_twin();
    link.habits.takes_probe = is_probe_harmless(&mut link)?;
    Ok((link.habits, is_parallel))
}

/// With a player in the game, it must tell them nothing, and leave the next letter free.
fn is_probe_harmless(link: &mut Link) -> Outcome<bool> {
    let (first, second) = (link.add_peer("player")?, link.add_peer("player")?);
    link.send(first, b"PLAY Ada")?;
    if !link.await_first(first)? {
        return Ok(false);
    }
    link.clear_inboxes();
    if link.is_deaf()? {
        return Ok(false);
    }
    link.await_quiet()?;
    if !link.peers[first].inbox.0.is_empty() || link.has_obeyed_probe() {
        return Ok(false);
    }
    link.send(second, b"PLAY Grace")?;
    link.await_first(second)?;
    Ok(link.peers[second].inbox.letter().is_some_and(|letter| letter.eq_ignore_ascii_case(&b'B')))
}
