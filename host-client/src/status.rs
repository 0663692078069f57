//! `nuggets status`: how a server's game stands, without taking a seat.

use crate::connection::{Server, explain};
use crate::console::print_lines;
use crate::screen::rules;
use crate::screen::standings::shown_name;
use anyhow::{Result, bail};
use nuggets_core::status::{Stage, Status};
use nuggets_core::{MAX_DATAGRAM, Name};
use nuggets_desktop::printable;
use nuggets_desktop::random::random_bytes;
use nuggets_server::rules_as_json;
use serde_json::json;
use std::io::{self, ErrorKind};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, UdpSocket};
use std::process::ExitCode;
use std::time::Duration;

const ATTEMPTS: usize = 6;
const PATIENCE: Duration = Duration::from_millis(700);

pub(crate) fn run(host: &str, port: u16, as_json: bool) -> Result<ExitCode> {
    let (server, nonce) = (Server::find(host, port)?, random_bytes()?);
    let write =
        |status: &Status<'_>| if as_json { to_json(status).to_string() } else { to_text(status) };
    let read = |reply: &[u8]| Status::parse(nonce, reply).map(|status| write(&status));
    print_lines(&inquire(&server, "status", &Status::request(nonce), read)?);
    Ok(ExitCode::SUCCESS)
}

/// Sends `request` until a reply comes that `read` takes. `what` names it in the error.
pub(crate) fn inquire<T>(
    server: &Server,
    what: &str,
    request: &[u8],
    read: impl Fn(&[u8]) -> Option<T>,
) -> Result<T> {
    let (mut reply, mut trouble) = (vec![0; MAX_DATAGRAM], None);
    for address in server.addresses.iter().cycle().take(ATTEMPTS) {
        match ask(*address, request, &mut reply).map(|len| read(&reply[..len])) {
            Ok(Some(answer)) => return Ok(answer),
            Err(error) if !matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut) => {
                trouble.get_or_insert(explain(&error, &server.name).to_string());
            }
            _ => {
                let name = &server.name;
                trouble = Some(format!(
                    "no {what} from {name}; it may be down, or a server that has none to give"
                ));
            }
        }
    }
    bail!(trouble.unwrap_or_default())
}

pub(crate) fn ask(server: SocketAddr, request: &[u8], reply: &mut [u8]) -> io::Result<usize> {
    let any: IpAddr =
        if server.is_ipv4() { Ipv4Addr::UNSPECIFIED.into() } else { Ipv6Addr::UNSPECIFIED.into() };
    let socket = UdpSocket::bind((any, 0))?;
    socket.connect(server)?;
    socket.set_read_timeout(Some(PATIENCE))?;
    socket.send(request)?;
    socket.recv(reply)
}

fn text(name: &Option<Name>) -> &str {
    name.as_ref().map_or("", Name::as_str)
}

fn stage(status: &Status<'_>) -> &'static str {
    match status.stage {
        Stage::Playing => "playing",
        Stage::Over => "over",
        _ => "waiting",
    }
}

pub(crate) fn on_map(status: &Status<'_>) -> String {
    status.map.as_ref().map(|map| format!(" on {}", printable(map.as_str()))).unwrap_or_default()
}

fn to_text(status: &Status<'_>) -> String {
    let Status { round, unclaimed, .. } = status;
    let heading = format!(
        "Round {round}{}: {}, {unclaimed} nuggets unclaimed.",
        on_map(status),
        stage(status)
    );
    let mut lines = vec![heading];
    lines.extend(status.players().map(|player| {
        let left = if player.is_playing { "" } else { " (left)" };
        let name = printable(shown_name(text(&player.name), player.is_bot));
        format!("{} {:>6} {name}{left}", player.letter, player.purse)
    }));
    if status.has_password {
        lines.push("It needs a password, and doesn't tell who plays.".into());
    } else if lines.len() == 1 {
        lines.push("Nobody is playing.".into());
    }
    lines.extend(status.info.as_ref().map(|info| printable(&rules::in_words(info))));
    lines.join("\n")
}

pub(crate) fn to_json(status: &Status<'_>) -> serde_json::Value {
    let players = status.players().map(|player| {
        json!({
            "letter": player.letter.to_char(),
            "name": text(&player.name),
            "gold": player.purse,
            "playing": player.is_playing,
            "bot": player.is_bot,
        })
    });
    json!({
        "map": text(&status.map),
        "round": status.round,
        "stage": stage(status),
        "unclaimed": status.unclaimed,
        "password": status.has_password,
        "rules": status.info.as_ref().map(rules_as_json),
        "players": players.collect::<Vec<_>>(),
    })
}
