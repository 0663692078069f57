//! The Embassy server on the desktop, on the same LAN as the Ethernet firmware.

use crate::lan::play_through_an_absence;
use crate::process::{Process, SEED, built};
use crate::real::two_real_clients_play;
use crate::switch::Switch;
use crate::twin::Twin;
use anyhow::Result;
use std::net::Ipv4Addr;

fn serve(map: &str, bots: u8) -> Result<(Process, Switch)> {
    let switch = Switch::new()?;
    let selection = ["--package", "nuggets-embassy", "--features", "desktop", "--bin", "desktop"];
    let (mut program, _turn) = built(".", &selection, map)?;
    let mut server =
        Process::start(program.args([switch.port()?, SEED.to_string(), bots.to_string()]))?;
    server.read_until("Dealt")?;
    Ok((server, switch))
}

/// All that it printed, once it has been stopped.
fn log(mut server: Process) -> Result<String> {
    server.child.kill()?;
    server.remaining_output()
}

#[test]
fn our_real_client_plays_both_protocols_against_its_bots() -> Result<()> {
    let (server, mut switch) = serve("mine", 2)?;
    switch.wait_for_the_chip()?;
    let summary = two_real_clients_play(&mut switch)?;
    assert_eq!(summary.matches("(bot)").count(), 2);
    assert!(!log(server)?.contains("NotSent"));
    Ok(())
}

#[test]
fn twenty_six_machines_play_on_while_two_are_unplugged_for_over_a_minute() -> Result<()> {
    let (server, switch) = serve("mine", 0)?;
    play_through_an_absence(switch)?;
    assert!(!log(server)?.contains("NotSent"));
    Ok(())
}

#[test]
fn displays_of_five_frames_arrive_whole_one_after_another() -> Result<()> {
    let (_server, switch) = serve("citadel", 0)?;
    switch.wait_for_the_chip()?;
    let mut twin = Twin::new(switch, "citadel")?;
    (0..8).try_for_each(|_| twin.join())
}

#[test]
fn what_cannot_be_sent_is_reported_and_holds_up_nobody_for_long() -> Result<()> {
    let (mut server, switch) = serve("mine", 0)?;
    switch.wait_for_the_chip()?;
    let mut twin = Twin::new(switch, "mine")?;
    twin.join()?;

    // The answer must go through a router, and this LAN has none.
    twin.wiring.send_from_afar(Ipv4Addr::new(192, 0, 2, 9), b"PLAY");
    assert!(server.read_until("NotSent")?.contains("192.0.2.9"));
    twin.join()
}

#[cfg(target_os = "linux")]
#[test]
fn it_sleeps_while_nobody_is_there() -> Result<()> {
    let (server, _switch) = serve("mine", 3)?;
    // A program that spins is runnable at every look, however busy the machine is.
    let threads = format!("/proc/{}/task", server.child.id());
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
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    anyhow::bail!("it never sleeps for long")
}
