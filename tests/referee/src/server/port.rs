//! Finds the port of a server that has just been started.

use crate::plain;
use crate::process::{Process, Stopwatch, system};
use std::net::{Ipv4Addr, UdpSocket};
use std::time::Duration;

/// A server that has a socket is given this long to announce it, as it may not be ready before.
const UNANNOUNCED: Duration = Duration::from_secs(1);

pub(super) fn is_announced(port: u16, process: &Process) -> bool {
    let names_it = |text: String| plain::numbers(&text).any(|number| number == i64::from(port));
    names_it(process.stdout.text()) || names_it(process.stderr.text())
}

/// On Linux it is one of the program's own sockets, so that no number in a log can send our
/// datagrams to somebody else. `since_socket` has run since it first had one. A port that
/// `is_hidden` is known never to be announced.
pub(super) fn find(
    process: &mut Process,
    since_socket: &mut Stopwatch,
    is_hidden: bool,
) -> Option<u16> {
    if !system::is_readable() {
        let texts = [process.stdout.text(), process.stderr.text()];
        let is_taken = |port: &u16| UdpSocket::bind((Ipv4Addr::LOCALHOST, *port)).is_err();
        return texts.iter().flat_map(|text| named_in(text)).find(is_taken);
    }
    let sockets = process.sockets().into_iter().filter(|socket| !socket.is_connected);
    let ports: Vec<_> = sockets.map(|socket| socket.port).collect();
    let first = *ports.first()?;
    process.look(since_socket);
    let announced = ports.into_iter().find(|port| is_announced(*port, process));
    let patience = if is_hidden { UNANNOUNCED / 20 } else { UNANNOUNCED };
    let is_overdue = since_socket.asleep > patience || since_socket.working > 3 * UNANNOUNCED;
    announced.or(is_overdue.then_some(first))
}

/// The numbers that could be ports, first those on a line that says so.
fn named_in(text: &str) -> Vec<u16> {
    // Valgrind begins its lines with ==PID==, and a number at the very end may be half written.
    let whole = text.trim_end_matches(|c: char| c.is_ascii_digit());
    let mut lines: Vec<_> = whole.lines().filter(|line| !line.starts_with("==")).collect();
    lines.sort_by_key(|line| !line.to_lowercase().contains("port"));
    let numbers = lines.into_iter().flat_map(plain::numbers);
    numbers.filter_map(|number| u16::try_from(number).ok()).filter(|port| *port >= 1024).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn without_proc_the_port_is_read_from_any_wording() {
        for wording in [
            "serverPort=40123\n",
            "Server is running at 40123\n",
            "seed 5555\nready at port '40123'\n",
            "==2048== Memcheck\n127.0.0.1:40123\n",
        ] {
            assert_eq!(super::named_in(wording).first(), Some(&40123), "{wording}");
        }
        assert!(super::named_in("port 4012").is_empty());
    }
}
