//! A bot of your own: it heads for any gold in sight, and otherwise wanders.
//!
//! Start a server, then: `cargo run --example own_bot -- HOST PORT`

use nuggets::bot::{Bot, Direction, Move, Occupant, Pos, View, play};
use std::time::Duration;

struct Greedy {
    /// Every spot it has stood on, the latest last.
    trail: Vec<Pos>,
}

impl Bot for Greedy {
    fn key(&mut self, view: &View) -> Option<Move> {
        let me = view.me()?;
        self.trail.retain(|pos| *pos != me);
        self.trail.push(me);

        let ways = Direction::ALL.into_iter().filter(|way| view.tile(me.step(*way)).is_spot());
        let best = ways.min_by_key(|way| {
            let ahead = me.step(*way);
            let last_visit = self.trail.iter().position(|pos| *pos == ahead);
            let gold =
                view.size().positions().filter(|pos| view.occupant(*pos) == Some(Occupant::Gold));
            let distance =
                gold.map(|pos| pos.row.abs_diff(ahead.row).max(pos.column.abs_diff(ahead.column)));
            (last_visit, distance.min())
        });
        best.map(Move::Step)
    }
}

fn main() -> anyhow::Result<()> {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let [host, port] = &args[..] else { anyhow::bail!("usage: own_bot HOST PORT") };
    let mut bot = Greedy { trail: Vec::new() };
    print!("{}", play(&mut bot, host, port.parse()?, "Greedy", Duration::from_millis(20))?);
    Ok(())
}
