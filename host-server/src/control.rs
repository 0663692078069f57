//! How the owner talks to a running server: datagrams on loopback, with a token from a file in the
//! state folder that only they can read. That works alike on every system.

use crate::house_rules::RuleChanges;
use crate::state::{self, CONTROL};
use anyhow::{Context, Result, anyhow, bail, ensure};
use nuggets_core::MAX_DATAGRAM;
use nuggets_desktop::files;
use nuggets_desktop::private;
use nuggets_desktop::random::random_bytes;
use serde::{Deserialize, Serialize};
use std::net::{Ipv4Addr, UdpSocket};
use std::path::{Path, PathBuf};
use std::time::Duration;

const PATIENCE: Duration = Duration::from_secs(10);

/// A request can hold a path, and so much besides.
const LONGEST_REQUEST: usize = 8192;

#[derive(Debug, Deserialize, Serialize)]
pub(crate) enum Request {
    Who,
    Kick(Whom),
    Ban { whom: Whom, by_address: bool },
    Unban(String),
    Say(String),
    Pause(bool),
    Start,
    Next,
    ChangeNext { map: Option<PathBuf>, changes: RuleChanges },
    ReadLadderAgain,
}

/// How the owner names someone.
#[derive(Debug, Deserialize, Serialize)]
pub(crate) enum Whom {
    /// A letter, a seat's number or a name.
    Anyone(String),
    /// A letter or a seat's number, whatever anyone is called.
    Seat(String),
}

/// Text for the owner, or why not.
pub(crate) type Answer = std::result::Result<String, String>;

#[derive(Deserialize, Serialize)]
struct Key {
    port: u16,
    token: [u8; 16],
}

/// Answers each request on a thread of its own, until `serve` gives `None`.
pub(crate) fn listen(
    folder: &Path,
    serve: impl Fn(Request) -> Option<Answer> + Send + 'static,
) -> Result<()> {
    let socket = UdpSocket::bind((Ipv4Addr::LOCALHOST, 0)).context("can't listen for the owner")?;
    let (key, path) =
        (Key { port: socket.local_addr()?.port(), token: random_bytes()? }, folder.join(CONTROL));
    private::overwrite(&path, &toml::to_string(&key)?, private::SECTOR_BYTES)
        .map_err(|error| anyhow!("can't write {}: {error}", path.display(),))?;
    std::thread::spawn(move || {
        let mut datagram = [0; LONGEST_REQUEST];
        loop {
            let Ok((len, from)) = socket.recv_from(&mut datagram) else { continue };
            // Compared as one number, so the time taken says nothing of how much was right.
            if let Some((token, json)) = datagram[..len].split_first_chunk()
                && u128::from_le_bytes(*token) == u128::from_le_bytes(key.token)
            {
                let answer = match serde_json::from_slice(json) {
                    Ok(request) => serve(request),
                    Err(_) => Some(Err(
                        "the server doesn't know that request; it may be of another release".into(),
                    )),
                };
                let Some(answer) = answer else { return };
                let _ = socket.send_to(&serde_json::to_vec(&answer).unwrap_or_default(), from);
            }
        }
    });
    Ok(())
}

pub(crate) fn ask(folder: &Path, request: &Request) -> Result<String> {
    ensure!(state::is_in_use(folder)?, "no server is running with --state {}", folder.display());
    let key: Key = toml::from_slice(&files::read(&folder.join(CONTROL))?)?;
    let socket = UdpSocket::bind((Ipv4Addr::LOCALHOST, 0))?;
    socket.connect((Ipv4Addr::LOCALHOST, key.port))?;
    socket.set_read_timeout(Some(PATIENCE))?;
    let datagram = [&key.token[..], &serde_json::to_vec(request)?].concat();
    ensure!(datagram.len() <= LONGEST_REQUEST, "that is far too long");
    socket.send(&datagram)?;
    let mut answer = vec![0; MAX_DATAGRAM];
    let Ok(len) = socket.recv(&mut answer) else { bail!("the server doesn't answer") };
    serde_json::from_slice::<Answer>(&answer[..len])?.map_err(|why| anyhow!(why))
}
