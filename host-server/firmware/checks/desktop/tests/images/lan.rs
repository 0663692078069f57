//! Servers on a LAN of separate machines, some of which vanish.

use crate::process::{Process, SEED, script};
use crate::switch::Switch;
use crate::twin::Twin;
use anyhow::{Context, Result};
use nuggets_core::map::Direction;
use nuggets_core::view::{Occupant, View};
use nuggets_core::{Letter, MAX_PLAYERS, Move};
use std::time::{Duration, Instant};

/// Longer than a stack trusts its note of where a machine is.
const ABSENCE: Duration = Duration::from_secs(65);
const BETWEEN_KEYS: Duration = Duration::from_millis(500);
/// A classic player and a sync one.
const ABSENT: [usize; 2] = [1, 2];

/// Z walks about and leaves the gold alone. Everyone who is plugged in must see each step, though
/// the other classic players send nothing at all.
fn stroll(twin: &mut Twin<Switch>, time: Duration) -> Result<()> {
    let (start, mut view) = (Instant::now(), Box::<View>::default());
    let player = Letter::from_index(MAX_PLAYERS - 1).context("no such letter")?;
    loop {
        let is_last = start.elapsed() >= time;
        view.show(&twin.round, Some(player));
        let here = view.me().context("Z is on the map")?;
        let is_free = |way: &Direction| {
            let there = here.step(*way);
            view.tile(there).is_spot() && view.occupant(there) != Some(Occupant::Gold)
        };
        let way = Direction::ALL.into_iter().find(is_free).context("Z is walled in")?;
        twin.press(player, Move::Step(way))?;
        if is_last {
            return Ok(());
        }
        let pressed = Instant::now();
        while pressed.elapsed() < BETWEEN_KEYS {
            twin.exchange();
            std::thread::sleep(BETWEEN_KEYS / 20);
        }
    }
}

/// Returns the summary.
pub fn play_through_an_absence(switch: Switch) -> Result<String> {
    switch.wait_for_the_chip()?;
    let mut twin = Twin::new(switch, "mine")?;
    (0..MAX_PLAYERS).try_for_each(|_| twin.join())?;
    twin.play_until(125)?;

    ABSENT.into_iter().for_each(|client| twin.wiring.plug(client, false));
    stroll(&mut twin, ABSENCE)?;
    ABSENT.into_iter().for_each(|client| twin.wiring.plug(client, true));
    twin.play_to_the_end()
}

#[test]
fn twenty_six_machines_play_on_while_two_are_unplugged_for_over_a_minute() -> Result<()> {
    let switch = Switch::new()?;
    let mut serve = script("serve");
    serve.args(["mine", &SEED.to_string()]).env("NUGGETS_SWITCH", switch.port()?);
    let (mut chip, _) = Process::boot(&mut serve, "seed")?;

    let summary = play_through_an_absence(switch)?;
    assert!(chip.remaining_output()?.ends_with(&summary));
    assert!(chip.child.wait()?.success());
    Ok(())
}
