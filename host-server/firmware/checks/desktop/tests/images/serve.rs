//! Runs `serve` as a user would, and plays against the emulated chip over loopback.

use crate::process::{Process, SEED, run_to_its_end, script};
use crate::twin::{Twin, Wiring};
use anyhow::{Context, Result, ensure};
use nuggets_core::MAX_PLAYERS;
use nuggets_core::client::Notice;
use nuggets_core::quest::Status;
use std::net::{Ipv4Addr, UdpSocket};

/// A socket for each client, to the port that `serve` printed.
struct Loopback {
    port: u16,
    sockets: Vec<UdpSocket>,
}

impl Wiring for Loopback {
    fn add_client(&mut self) -> Result<()> {
        let socket = self.sockets.push_mut(UdpSocket::bind((Ipv4Addr::LOCALHOST, 0))?);
        socket.connect((Ipv4Addr::LOCALHOST, self.port))?;
        Ok(socket.set_nonblocking(true)?)
    }

    fn send(&mut self, client: usize, datagram: &[u8]) {
        // The chip may have finished already. Any other loss shows as a disagreement.
        let _ = self.sockets[client].send(datagram);
    }

    fn receive(&mut self, client: usize, buffer: &mut [u8]) -> Option<usize> {
        self.sockets[client].recv(buffer).ok()
    }
}

fn serve(map: &str) -> Result<(Process, Twin<Loopback>)> {
    let (chip, port) = Process::boot(script("serve").args([map, &SEED.to_string()]), "port")?;
    Ok((chip, Twin::new(Loopback { port: port.parse()?, sockets: Vec::new() }, map)?))
}

#[test]
fn a_full_table_of_both_protocols_plays_the_same_game_as_on_the_desktop() -> Result<()> {
    let (mut chip, mut twin) = serve("mine")?;
    (0..MAX_PLAYERS + 2).try_for_each(|_| twin.join())?;
    let summary = twin.play_to_the_end()?;

    assert!(chip.remaining_output()?.ends_with(&summary));
    assert!(chip.has_succeeded()?);
    let mut notices = twin.clients.iter_mut().flat_map(|c| std::iter::from_fn(|| c.poll_notice()));
    assert!(notices.any(|notice| matches!(notice, Notice::Quest(_, Status::Completed))));
    Ok(())
}

#[test]
fn the_largest_built_in_map_fits_and_killing_serve_leaves_no_emulator() -> Result<()> {
    let (mut chip, mut twin) = serve("citadel")?;
    twin.join()?;
    twin.join()?;

    chip.child.kill()?;
    chip.child.wait()?;
    UdpSocket::bind((Ipv4Addr::LOCALHOST, twin.wiring.port)).context("the port is still held")?;
    Ok(())
}

#[test]
fn its_clock_runs_on_for_longer_than_its_counter() -> Result<()> {
    // Whenever the chip sleeps, its time jumps ahead. Each round ends when Ada has timed out.
    let mut serve = script("serve");
    serve
        .args(["mine", "7"])
        .env("NUGGETS_ROUNDS", "0")
        .env("NUGGETS_QEMU", "-icount shift=0,sleep=off");
    let (chip, port) = Process::boot(&mut serve, "port")?;
    for seed in 8..12 {
        let ada = UdpSocket::bind((Ipv4Addr::LOCALHOST, 0))?;
        ada.send_to(b"PLAY Ada", (Ipv4Addr::LOCALHOST, port.parse()?))?;
        assert_eq!(chip.read_until("seed")?, seed.to_string());
    }
    Ok(())
}

/// What `serve` says as it fails.
fn refusal(map: &str, seed: &str) -> Result<String> {
    let mut file = tempfile::NamedTempFile::new()?;
    std::io::Write::write_all(&mut file, map.as_bytes())?;
    let output = run_to_its_end(script("serve").arg(file.path()).arg(seed))?;
    ensure!(!output.status.success() && output.stdout.is_empty(), "it was served");
    Ok(String::from_utf8(output.stderr)?)
}

#[test]
fn a_map_too_large_to_hold_fails_the_build() -> Result<()> {
    let floor = (".".repeat(99) + "\n").repeat(150);
    assert!(refusal(&floor, "1")?.contains("too large for this chip: it has more tiles"));
    Ok(())
}

#[test]
fn a_bad_map_or_seed_is_refused_with_its_cause() -> Result<()> {
    assert!(refusal("...\n.x.\n", "1")?.contains(":2:2: 'x' is not a tile"));
    for seed in ["", "-1", "1,arg=2", "18446744073709551616"] {
        assert!(refusal("...\n", seed)?.contains("a seed is a whole number"));
    }
    Ok(())
}
