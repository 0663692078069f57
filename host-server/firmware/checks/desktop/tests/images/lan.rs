//! The server on a LAN of separate machines, some of which vanish.

use crate::process::{Process, SEED, script};
use crate::switch::Switch;
use crate::twin::Twin;
use anyhow::{Context, Result};
use nuggets_core::map::Direction;
use nuggets_core::view::{Occupant, View};
use nuggets_core::{Letter, MAX_PLAYERS, Move};
use std::net::Ipv4Addr;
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
fn play_through_an_absence(switch: Switch) -> Result<String> {
    let mut twin = Twin::new(switch, "mine")?;
    (0..MAX_PLAYERS).try_for_each(|_| twin.join())?;
    twin.play_until(125)?;

    ABSENT.into_iter().for_each(|client| twin.wiring.plug(client, false));
    stroll(&mut twin, ABSENCE)?;
    ABSENT.into_iter().for_each(|client| twin.wiring.plug(client, true));
    twin.play_to_the_end()
}

fn serve(map: &str) -> Result<(Process, Switch)> {
    let switch = Switch::new()?;
    let mut serve = script("serve");
    serve.args([map, &SEED.to_string()]).env("NUGGETS_SWITCH", switch.port()?);
    let (chip, _) = Process::boot(&mut serve, "seed")?;
    switch.wait_for_the_chip()?;
    Ok((chip, switch))
}

#[test]
fn twenty_six_machines_play_on_while_two_are_unplugged_for_over_a_minute() -> Result<()> {
    let (mut chip, switch) = serve("mine")?;
    let summary = play_through_an_absence(switch)?;
    let log = chip.remaining_output()?;
    assert!(log.ends_with(&summary) && !log.contains("not sent"), "{log}");
    assert!(chip.has_succeeded()?);
    Ok(())
}

#[test]
fn displays_of_five_frames_arrive_whole_one_after_another() -> Result<()> {
    let (_chip, switch) = serve("citadel")?;
    let mut twin = Twin::new(switch, "citadel")?;
    (0..8).try_for_each(|_| twin.join())
}

#[test]
fn it_answers_a_ping_and_what_it_cannot_send_holds_up_nobody_for_long() -> Result<()> {
    let (chip, switch) = serve("mine")?;
    let mut twin = Twin::new(switch, "mine")?;
    twin.join()?;
    twin.wiring.ping(0)?;

    // The answer must go through a router, and this LAN has none.
    twin.wiring.send_from_afar(Ipv4Addr::new(192, 168, 7, 9), b"PLAY")?;
    assert!(chip.read_until("not sent")?.contains("192.168.7.9"));
    twin.join()
}

#[cfg(target_os = "linux")]
#[test]
fn it_sleeps_while_nobody_is_there() -> Result<()> {
    let (chip, _switch) = serve("mine")?;
    // An emulator that spins is runnable at every look, however busy the machine is.
    let threads = format!("/proc/{}/task", chip.child.id());
    let is_asleep = |thread: std::fs::DirEntry| {
        std::fs::read_to_string(thread.path().join("status"))
            .is_ok_and(|it| it.contains("(sleeping)"))
    };
    let mut looks_in_a_row = 0;
    for _ in 0..5000 {
        let all_sleep = std::fs::read_dir(&threads)?.flatten().all(is_asleep);
        looks_in_a_row = if all_sleep { looks_in_a_row + 1 } else { 0 };
        if looks_in_a_row == 100 {
            return Ok(());
        }
        std::thread::sleep(Duration::from_millis(5));
    }
    anyhow::bail!("it never sleeps for long")
}
