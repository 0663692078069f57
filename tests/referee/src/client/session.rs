//! A client in its window, with the referee as its server and its user.

use super::screen::Screen;
use crate::case::Case;
use crate::finding::{Fault, Observation, Outcome, Stop, Symptom};
use crate::plain;
use crate::process::{Process, Setup, Stopwatch, system};
use crate::rules::Rule;
use crate::trust::Belief;
use rustix::termios::{LocalModes, tcgetattr};
use std::io::Write;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr, UdpSocket};
use std::time::Duration;

/// How long a client may take, with nothing left to read, before it is taken to be done.
const QUIET: Duration = Duration::from_millis(1500);
const HANG: Duration = Duration::from_secs(4);
const MOST_HEARD: usize = 500;

pub(super) struct Session<'a> {
    /// Before the sockets, so that it is dead by the time that their ports are free for others.
    pub(super) process: Process,
    pub(super) case: &'a Case<'a>,
    pub(super) screen: Screen,
    /// What it has sent since it was last sent or typed anything.
    pub(super) heard: Vec<Vec<u8>>,
    /// What a crash would be blamed on.
    pub(super) cause: &'static str,
    is_spectator: bool,
    sockets: Vec<UdpSocket>,
    client: Option<(usize, SocketAddr)>,
    exchange: Vec<String>,
    /// The longest that it has taken, and then done as it should.
    longest_wait: Duration,
}

impl<'a> Session<'a> {
    /// `more` comes after the host and the port.
    pub(super) fn start(
        case: &'a Case<'a>,
        host: &str,
        more: &[&str],
        setup: &Setup,
    ) -> Outcome<Self> {
        let (sockets, port) = listen()?;
        let arguments = [&[host, &port], more].concat();
        let command = format!("$ {}", case.trial.command_line(&arguments));
        case.log(|| command.clone());
        let mut session = Self {
            process: case.spawn(&arguments, setup)?,
            case,
            screen: Screen::new(setup.rows, setup.columns),
            heard: Vec::new(),
            cause: "starting",
            is_spectator: more.is_empty(),
            sockets,
            client: None,
            exchange: Vec::new(),
            longest_wait: Duration::ZERO,
        };
        session
            .exchange
            .push(format!("{command}    (in {} rows of {} columns)", setup.rows, setup.columns));
        Ok(session)
    }

    fn tell(&mut self, line: String) {
        self.case.log(|| line.clone());
        self.exchange.push(line);
    }

    fn begin(&mut self, line: String, cause: &'static str) {
        self.tell(line);
        self.heard.clear();
        self.screen.status_lines.clear();
        self.cause = cause;
    }

    pub(super) fn send(&mut self, message: &str, cause: &'static str) -> Outcome {
        let shown = match message {
            "" => "(an empty datagram)".into(),
            _ if message.starts_with("DISPLAY\n") => "DISPLAY\\n...".into(),
            _ => plain::line(message),
        };
        self.begin(format!("client <- {shown}"), cause);
        let (socket, address) = self.client.expect("the client has called");
        self.sockets[socket].send_to(message.as_bytes(), address)?;
        Ok(())
    }

    pub(super) fn press(&mut self, key: u8) {
        self.begin(format!("(the user types {})", plain::quoted([key])), "a key");
        // If it has died, the wait that follows says so.
        let _ = self.process.terminal.write_all(&[key]);
    }

    pub(super) fn end_input(&mut self) {
        self.begin("(its input, a pipe, ends)".into(), "the end of its input");
        self.process.end_input();
    }

    pub(super) fn resize(&mut self, rows: u16, columns: u16) -> Outcome {
        self.begin(format!("(the window grows to {rows} rows of {columns} columns)"), "a resize");
        self.screen.resize(rows, columns);
        let size = pty_process::Size::new(rows, columns);
        Ok(self.process.terminal.resize(size).map_err(std::io::Error::other)?)
    }

    /// Whether typing is echoed, and edited a line at a time, as a shell leaves it.
    pub(super) fn has_shell_modes(&self) -> Outcome<bool> {
        let modes = tcgetattr(&self.process.terminal).map_err(std::io::Error::from)?;
        Ok(modes.local_modes.contains(LocalModes::ECHO | LocalModes::ICANON))
    }

    fn pump(&mut self, watch: &mut Stopwatch) -> Outcome {
        let output = self.process.pump(self.sockets.iter(), watch)?;
        let _ = self.process.terminal.write_all(&self.screen.draw(&output));
        let mut buffer = [0; 1 << 16];
        for socket in 0..self.sockets.len() {
            for _ in 0..MOST_HEARD {
                let Ok((len, from)) = self.sockets[socket].recv_from(&mut buffer) else { break };
                if self.client.is_none() && self.may_be_its(from) {
                    self.client = Some((socket, from));
                }
                if self.client == Some((socket, from)) && self.heard.len() < MOST_HEARD {
                    self.heard.push(buffer[..len].into());
                    match self.heard.len() {
                        ..4 => self.tell(format!("client -> {}", plain::line(&buffer[..len]))),
                        4 => self.tell("(and more)".into()),
                        _ => {}
                    }
                }
            }
        }
        Ok(())
    }

    /// Something meant for this port's last owner may still arrive.
    fn may_be_its(&mut self, from: SocketAddr) -> bool {
        let own = self.process.sockets();
        !system::is_readable()
            || self.process.ending.is_some()
            || own.iter().any(|s| s.port == from.port())
    }

    /// Waits for its first message.
    pub(super) fn has_called(&mut self) -> Outcome<bool> {
        let (mut watch, trial) = (Stopwatch::start(), self.case.trial);
        while self.heard.is_empty()
            && self.process.ending.is_none()
            && !trial.is_start_overdue(&watch)
        {
            self.pump(&mut watch)?;
        }
        Ok(!self.heard.is_empty())
    }

    /// Whether `holds` comes true before the client is done, or has ended.
    pub(super) fn settles(&mut self, holds: impl Fn(&Self) -> bool) -> Outcome<bool> {
        let mut watch = Stopwatch::start();
        while !holds(self) {
            if self.process.ending.is_some() {
                return Ok(false);
            }
            // Some clients never sleep, as they poll the keyboard.
            let is_quiet = watch.has_passed(QUIET + 3 * self.longest_wait);
            let is_overdue = watch.has_passed(HANG + 10 * self.longest_wait);
            if is_quiet || is_overdue {
                let has_unread = self.process.has_unread_datagram();
                if !has_unread || is_overdue {
                    self.pump(&mut watch)?;
                    return Ok(holds(self));
                }
            }
            self.pump(&mut watch)?;
        }
        self.longest_wait = self.longest_wait.max(watch.asleep + watch.working);
        Ok(true)
    }

    /// The same, but a client that has died or hung is recorded as that, and stops the scenario.
    pub(super) fn eventually(&mut self, holds: impl Fn(&Self) -> bool) -> Outcome<bool> {
        if self.settles(&holds)? {
            return Ok(true);
        }
        self.expect_alive()?;
        Ok(holds(self))
    }

    /// It must take the messages that wait for it, and go on running.
    pub(super) fn expect_alive(&mut self) -> Outcome {
        let mut watch = Stopwatch::start();
        while self.process.ending.is_none() && self.process.has_unread_datagram() {
            if watch.has_passed(QUIET) {
                return Err(self.record(watch.hang(self.cause)));
            }
            self.pump(&mut watch)?;
        }
        self.process.death(self.cause).map_or(Ok(()), |death| Err(self.record(death)))
    }

    /// Whether it ends by itself. It may pause first, so that its last screen can be read.
    pub(super) fn await_exit(&mut self) -> Outcome<bool> {
        let mut watch = Stopwatch::start();
        while self.process.ending.is_none() && watch.asleep < HANG && watch.working < 3 * HANG {
            self.pump(&mut watch)?;
        }
        self.process
            .crash(self.cause)
            .map_or(Ok(self.process.ending.is_some()), |c| Err(self.record(c)))
    }

    /// Lets it finish what it is doing.
    pub(super) fn rest(&mut self) -> Outcome {
        let mut watch = Stopwatch::start();
        while (watch.asleep < QUIET / 15 || watch.was_busy) && !watch.has_passed(QUIET / 3) {
            self.pump(&mut watch)?;
        }
        Ok(())
    }

    /// What fails only for a spectator is one fault, however it shows.
    fn as_spectators(&self, fault: Fault) -> Fault {
        let belief = match (fault.rule, fault.symptom) {
            _ if !self.is_spectator => return fault,
            (Rule::MapShown, _) => Belief::PlayerMap,
            (Rule::Status, _) => Belief::PlayerStatus,
            (Rule::KeySent, Some(Symptom::Silence)) => Belief::PlayerKeys,
            _ => return fault,
        };
        Fault { rule: Rule::Watching, ..fault }.resting_on(&[belief])
    }

    pub(super) fn record(&self, fault: Fault) -> Stop {
        let mut fault = self.as_spectators(fault);
        if fault.symptom == Some(Symptom::Hang) {
            fault.picture = self.screen.picture();
        } else if self.screen.is_unsure() && !fault.picture.is_empty() {
            let stop =
                Stop::Unjudged("it draws with codes that the referee's terminal lacks".into());
            self.case.leave_unjudged(fault.rule, stop.clone());
            return stop;
        }
        let exchange = self.exchange.clone();
        let last_output = match fault.symptom {
            Some(Symptom::Exit | Symptom::Crash) if !self.screen.state().alternate_screen() => {
                let screen = self.screen.text();
                let shown = screen
                    .trim()
                    .lines()
                    .take(4)
                    .map(|row| format!("screen: {}", plain::line(row)));
                shown.chain(self.process.last_errors()).collect()
            }
            Some(_) => self.process.last_errors(),
            None => Vec::new(),
        };
        self.case.record(Observation { fault, exchange, length: self.exchange.len(), last_output })
    }

    /// With a picture of the screen.
    pub(super) fn show(&self, fault: Fault) -> Stop {
        self.record(fault.showing(self.screen.picture()))
    }
}

impl Drop for Session<'_> {
    fn drop(&mut self) {
        self.case.record_memory_faults(&self.process, |fault| Observation {
            fault,
            exchange: self.exchange.clone(),
            length: self.exchange.len(),
            last_output: Vec::new(),
        });
    }
}

/// On both loopback addresses where there are two, as `localhost` may mean either.
pub(super) fn listen() -> Outcome<(Vec<UdpSocket>, String)> {
    let first = UdpSocket::bind((Ipv4Addr::LOCALHOST, 0))?;
    let port = first.local_addr()?.port();
    let sockets: Vec<_> =
        [first].into_iter().chain(UdpSocket::bind((Ipv6Addr::LOCALHOST, port))).collect();
    sockets.iter().try_for_each(|socket| socket.set_nonblocking(true))?;
    Ok((sockets, port.to_string()))
}
