//! The log on stderr. Neither a flood nor a stuck reader can hold up the game.

use crate::game::Game;
use crate::net::Peer;
use crate::printer::Printer;
use nuggets_core::lobby::{ChatLine, Speaker};
use nuggets_core::server::{Departure, Event, Objection, RateLimit};
use nuggets_core::{Input, Millis, Outcome, Round};
use nuggets_desktop::printable;
use nuggets_session::Via;
use std::fmt::Display;
use std::io::Write;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::time::{Duration, SystemTime};

/// Lines that may wait for a slow reader.
const BACKLOG: usize = 2000;
/// Only this much of a message is shown.
const EXCERPT_BYTES: usize = 120;

/// Where a host's log lines go.
pub(crate) struct Log {
    lines: Option<SyncSender<String>>,
    /// Disconnects when every line is written.
    done: Option<Receiver<()>>,
    /// For summaries.
    stdout: Option<Printer>,
    is_verbose: bool,
    /// Otherwise its few warnings come without a time, as a script may read the seed from them.
    is_lasting: bool,
    events: RateLimit<400, 50>,
    messages: RateLimit<2000, 2>,
    far_clients: RateLimit<5, 60_000>,
    skipped: u64,
}

impl Log {
    /// Sends warnings, and nothing else, to the returned channel.
    pub(crate) fn warnings_only() -> (Self, Receiver<String>) {
        let (lines, warnings) = mpsc::sync_channel(16);
        (Self::new(lines, None, false), warnings)
    }

    pub(crate) fn to_stderr(is_verbose: bool, is_lasting: bool, stdout: Printer) -> Self {
        let (lines, backlog) = mpsc::sync_channel::<String>(BACKLOG);
        let (writing, done) = mpsc::channel();
        std::thread::spawn(move || {
            let _writing = writing;
            for line in backlog {
                let _ = std::io::stderr().write_all((line + "\n").as_bytes());
            }
        });
        let mut log = Self::new(lines, Some(done), is_verbose);
        log.stdout = Some(stdout);
        log.is_lasting = is_lasting;
        log
    }

    fn new(lines: SyncSender<String>, done: Option<Receiver<()>>, is_verbose: bool) -> Self {
        Self {
            lines: Some(lines),
            done,
            stdout: None,
            is_verbose,
            is_lasting: false,
            events: RateLimit::default(),
            messages: RateLimit::default(),
            far_clients: RateLimit::default(),
            skipped: 0,
        }
    }

    /// For what happens once, and so needs no limit.
    pub(crate) fn warn(&mut self, line: impl Display) {
        self.send(self.is_lasting, line);
    }

    pub(crate) fn round(&mut self, number: u32, game: &Game) {
        if self.is_lasting {
            self.warn(format_args!("round {number}: map {}, seed {}", game.name, game.seed));
        }
    }

    pub(crate) fn summary(&self, round: &Round) {
        self.stdout.iter().for_each(|stdout| stdout.print(round.summary()));
    }

    pub(crate) fn note(&mut self, now: Millis, line: impl Display) {
        if self.done.is_some() {
            let is_allowed = self.events.take(now);
            self.send_if(is_allowed, line);
        }
    }

    pub(crate) fn event(&mut self, now: Millis, round: &Round, event: Event<'_, Via<Peer>>) {
        let (seat, what) = match event {
            Event::Seated(seat) if seat.letter().is_none() && seat.idle_rounds > 0 => {
                (seat, "joined (an idle player, who now only watches)")
            }
            Event::Seated(seat) if seat.address.key().is_some() => (seat, "joined (sync)"),
            Event::Seated(seat) if seat.ticket.is_some() => (seat, "joined (sync, not private)"),
            Event::Seated(seat) => (seat, "joined (classic)"),
            Event::Moved(seat) => (seat, "changed address"),
            Event::Unseated(seat, Departure::TimedOut) => (seat, "left (silent for too long)"),
            Event::Unseated(seat, Departure::Replaced) => (seat, "left (replaced)"),
            Event::Unseated(seat, Departure::Removed) => (seat, "left (removed)"),
            Event::Unseated(seat, Departure::Banned) => (seat, "left (banned)"),
            Event::Said(line) => return self.chat(now, line),
            Event::Unseated(seat, Departure::NoLongerAdmitted) => {
                (seat, "left (today's flags or password turn them away)")
            }
            Event::Unseated(seat, _) => (seat, "left"),
            Event::Played(Input::End, Outcome::Done) => return self.note(now, "ending the game"),
            _ => return,
        };
        let who = match round.standings().find(|row| Some(row.letter) == seat.letter()) {
            Some(row) => format!("player {} \"{}\"", row.letter, row.name),
            None => "a spectator".into(),
        };
        self.note(now, format_args!("{}: {who} {what}", seat.address));
    }

    /// Names and words are quoted, so that neither can pass for the other, or for another line.
    fn chat(&mut self, now: Millis, line: &ChatLine) {
        let who = match &line.speaker {
            Speaker::Player(name) => format!("{:?}", name.as_str()),
            Speaker::Spectator(number) => format!("spectator {number}"),
            _ => "the host".into(),
        };
        self.note(now, format_args!("chat: {who} says {:?}", line.text()));
    }

    /// Shows no sync datagram's contents, as an invite holds a token.
    pub(crate) fn message(&mut self, now: Millis, way: &str, peer: Peer, datagram: &[u8]) {
        if !self.is_verbose {
            return;
        }
        let text = datagram.split(|byte| *byte == 0).next().unwrap_or_default();
        let shown = match text {
            [0x80..=0xaf, ..] => &[],
            _ if text.starts_with(b"DISPLAY\n") => &text[.."DISPLAY".len()],
            _ => &text[..text.len().min(EXCERPT_BYTES)],
        };
        let rest = match datagram.len() {
            len if len > 0 && len == shown.len() => String::new(),
            len if shown.is_empty() => format!("[{len} bytes]"),
            len => format!(" [{len} bytes]"),
        };
        let is_allowed = self.messages.take(now);
        self.send_if(is_allowed, format_args!("{way} {peer}: {}{rest}", shown.escape_ascii()));
    }

    pub(crate) fn objection(&mut self, now: Millis, peer: Peer, objection: Option<Objection>) {
        let Some(objection) = objection else { return };
        if objection == Objection::Far && self.far_clients.take(now) {
            let ip = peer.remote.ip().to_canonical();
            self.send(
                self.done.is_some(),
                format_args!("turned a far classic client away; --classic-from {ip} admits it"),
            );
        }
        if self.is_verbose {
            let is_allowed = self.messages.take(now);
            self.send_if(is_allowed, format_args!("not taken from {peer}: {objection}"));
        }
    }

    fn send_if(&mut self, is_allowed: bool, line: impl Display) {
        if is_allowed { self.send(true, line) } else { self.skipped += 1 }
    }

    fn send(&mut self, has_time: bool, line: impl Display) {
        let time =
            has_time.then(|| format!("{} ", humantime::format_rfc3339_millis(SystemTime::now())));
        let time = time.unwrap_or_default();
        let mut text = format!("{time}{}", printable(&line.to_string()));
        if self.skipped > 0 {
            text = format!("{time}({} lines skipped)\n{text}", self.skipped);
        }
        let is_sent = self.lines.as_ref().is_some_and(|lines| lines.try_send(text).is_ok());
        self.skipped = if is_sent { 0 } else { self.skipped + 1 };
    }
}

impl Drop for Log {
    fn drop(&mut self) {
        if self.skipped > 0 {
            self.send(true, "end of log");
        }
        self.lines = None;
        if let Some(done) = &self.done {
            let _: Result<(), RecvTimeoutError> = done.recv_timeout(Duration::from_millis(500));
        }
    }
}
