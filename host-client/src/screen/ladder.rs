//! A server's ladder as text, with people apart from bots.

use super::standings::{shown_name, steady};
use nuggets_core::lobby::Rung;

/// `None` if the server keeps none. The name comes last, where its width can't move a column.
pub(crate) fn lines(ladder: Option<&[Rung]>) -> Vec<String> {
    let Some(ladder) = ladder else { return vec!["This server keeps no ladder.".into()] };
    let mut lines = Vec::new();
    for (is_bot, heading) in [(false, "people"), (true, "bots")] {
        let rungs = Vec::from_iter(ladder.iter().filter(|rung| rung.is_bot == is_bot));
        if rungs.is_empty() {
            continue;
        }
        lines.extend(lines.first().map(|_| String::new()));
        lines.push(format!("place  wins  rounds     gold   best  {heading}"));
        for (place, Rung { name, wins, rounds, gold, best, .. }) in (1..).zip(rungs) {
            let name = steady(shown_name(name.as_str(), is_bot));
            lines.push(format!("{place:>5} {wins:>5} {rounds:>7} {gold:>8} {best:>6}  {name}"));
        }
    }
    if lines.is_empty() {
        lines.push("Nobody has played a round out yet.".into());
    }
    lines
}
