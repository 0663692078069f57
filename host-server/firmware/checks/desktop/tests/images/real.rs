//! Our real client, the program `nuggets`, playing as a bot from machines on the LAN.

use crate::process::{Process, built};
use crate::switch::Switch;
use crate::twin::Wiring;
use anyhow::{Result, ensure};
use std::net::{Ipv4Addr, UdpSocket};
use std::process::Command;
use std::time::{Duration, Instant};

const PATIENCE: Duration = Duration::from_secs(180);

/// The selection of the workspace's own tests, so that nothing is built twice.
const SELECTION: [&str; 5] = ["--workspace", "--test", "system", "--bin", "nuggets"];

/// A loopback port for the client to call, which stands for one machine's socket.
struct Guest {
    door: UdpSocket,
    client: Process,
}

/// A classic client and a sync one play a round. Returns the summary that both printed.
pub fn two_real_clients_play(switch: &mut Switch) -> Result<String> {
    // CLIENT may name another build of it, such as an installed one.
    let program = match std::env::var_os("CLIENT") {
        Some(path) => path,
        None => built(&SELECTION)?,
    };
    let home = tempfile::tempdir()?;
    let mut guests = Vec::new();
    for arguments in [&["Ada", "--classic"][..], &["Bo"]] {
        let door = UdpSocket::bind((Ipv4Addr::LOCALHOST, 0))?;
        door.set_nonblocking(true)?;
        let mut client = Command::new(&program);
        client.env_clear().env("HOME", home.path());
        client.args(["127.0.0.1", &door.local_addr()?.port().to_string()]).args(arguments);
        let client = Process::start(client.args(["--bot", "--pace", "20"]))?;
        guests.push(Guest { door, client });
        switch.add_client()?;
    }

    let (start, mut buffer) = (Instant::now(), vec![0; nuggets_core::MAX_DATAGRAM]);
    while guests.iter_mut().any(|guest| matches!(guest.client.child.try_wait(), Ok(None))) {
        ensure!(start.elapsed() < PATIENCE, "the round doesn't end");
        for (index, Guest { door, .. }) in guests.iter().enumerate() {
            while let Ok((len, from)) = door.recv_from(&mut buffer) {
                door.connect(from)?;
                switch.send(index, &buffer[..len]);
            }
            while let Some(len) = switch.receive(index, &mut buffer) {
                // That client may have finished.
                let _ = door.send(&buffer[..len]);
            }
        }
        switch.carry();
        std::thread::sleep(Duration::from_millis(1));
    }

    let mut summaries = Vec::new();
    for Guest { mut client, .. } in guests {
        ensure!(client.has_succeeded()?, "a client failed");
        summaries.push(client.remaining_output()?.trim_end().to_owned());
    }
    assert_eq!(summaries[0], summaries[1]);
    let rows = summaries[0].lines().skip(1);
    let purse = |row: &str| row.split_whitespace().nth(1)?.parse::<u16>().ok();
    assert_eq!(rows.filter_map(purse).sum::<u16>(), 250, "{}", summaries[0]);
    // A classic bot finds its way only by its displays.
    let ada = summaries[0].lines().find(|row| row.ends_with("Ada")).and_then(purse);
    assert!(ada > Some(0), "{}", summaries[0]);
    Ok(summaries.remove(0))
}
