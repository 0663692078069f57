//! A running server and the sockets that talk to it. It knows when the server has had its say.
//!
//! A right answer is taken as soon as it is there. Only before an accusation must we know that
//! nothing more will come, and a clock can't tell that on a loaded machine. So a *fence* is sent:
//! a message that changes nothing. A server takes messages in order, so once it has dealt with the
//! fence, it has dealt with all before.

use super::message::{self, Inbox, Reply};
use super::port;
use crate::finding::{Fault, Observation, Outcome, Stop};
use crate::plain;
use crate::process::{Process, Setup, Stopwatch, system};
use crate::trial::Case;
use std::net::{Ipv4Addr, UdpSocket};
use std::time::Duration;

const BEFORE_FENCE: Duration = Duration::from_millis(100);
const HANG: Duration = Duration::from_secs(4);
/// Datagrams that still come after this many for one action are an endless loop's.
const MOST_NEWS: usize = 3000;
const MOST_SHOWN: usize = 12;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Fence {
    /// A blank name, which is refused. The refusal is the sign.
    Refused,
    /// An unknown word, which is ignored. The sign is that it has left the server's queue.
    Read,
    /// This server can take neither, so it is given longer.
    #[default]
    None,
}

impl Fence {
    pub(super) fn message(self) -> Option<&'static [u8]> {
        match self {
            Self::Refused => Some(b"PLAY "),
            Self::Read => Some(b"PING"),
            Self::None => None,
        }
    }

    /// How long to listen after it, for a server that answers from a timer or another thread.
    fn afterwards(self) -> Duration {
        Duration::from_millis(match self {
            Self::Refused => 500,
            Self::Read => 800,
            Self::None => 1500,
        })
    }
}

/// What has been learnt of a server's ways.
#[derive(Clone, Copy, Default)]
pub(super) struct Habits {
    pub(super) fence: Fence,
    /// The longest that it has slept, and worked, before a right answer.
    pub(super) longest_sleep: Duration,
    pub(super) longest_work: Duration,
}

pub(super) struct Peer {
    socket: UdpSocket,
    pub(super) label: String,
    pub(super) inbox: Inbox,
}

/// One datagram, as a report shows it.
struct Entry {
    peer: usize,
    is_ours: bool,
    text: String,
}

/// The wait for the answers to one action.
pub(super) struct Wait {
    since_news: Stopwatch,
    news: usize,
    has_sent_fence: bool,
    /// When the server was through with the fence, by `since_news`.
    passed_at: Option<Duration>,
}

impl Wait {
    pub(super) fn start() -> Self {
        Self { since_news: Stopwatch::start(), news: 0, has_sent_fence: false, passed_at: None }
    }
}

pub(super) enum Heard {
    Something,
    /// It has nothing more to say.
    All,
    Ended,
    Hung(Stopwatch),
}

pub(super) struct Link<'a> {
    /// Before the sockets, so that it is dead by the time that their ports are free for others.
    pub(super) process: Process,
    pub(super) case: &'a Case<'a>,
    pub(super) port: u16,
    pub(super) peers: Vec<Peer>,
    pub(super) habits: Habits,
    command_line: String,
    fence_socket: UdpSocket,
    open_fences: usize,
    /// All that we sent, but only the answers to the latest action.
    entries: Vec<Entry>,
    /// Where the latest action begins among them.
    latest: usize,
}

fn open_socket() -> Outcome<UdpSocket> {
    let socket = UdpSocket::bind((Ipv4Addr::LOCALHOST, 0))?;
    socket.set_nonblocking(true)?;
    // As large as is allowed, so that a burst isn't lost while the referee waits for a CPU.
    let _ = rustix::net::sockopt::set_socket_recv_buffer_size(&socket, 4 << 20);
    Ok(socket)
}

impl<'a> Link<'a> {
    pub(super) fn start(case: &'a Case<'a>, arguments: &[&str], habits: Habits) -> Outcome<Self> {
        let command_line = format!("$ {}", case.trial.command_line(arguments));
        case.log(|| command_line.clone());
        let mut process = case.trial.spawn(arguments, &Setup::default())?;
        let (mut watch, mut since_socket) = (Stopwatch::start(), Stopwatch::start());
        let port = loop {
            process.pump([].iter(), &mut watch)?;
            if let Some(death) = process.death("starting") {
                return Err(case.record_start(death, arguments, &process));
            }
            if let Some(port) = port::find(&mut process, &mut since_socket) {
                break port;
            }
            if case.trial.is_start_overdue(&watch) {
                let output = process.last_output().join("\n");
                let reason = "it opened no UDP port; if it is slow to start, raise --time-limit";
                return Err(Stop::Unjudged(format!("{reason}\n{output}").trim_end().into()));
            }
        };
        let (fence_socket, peers, entries) = (open_socket()?, Vec::new(), Vec::new());
        let (open_fences, latest) = (0, 0);
        Ok(Self {
            process,
            case,
            port,
            peers,
            habits,
            command_line,
            fence_socket,
            open_fences,
            entries,
            latest,
        })
    }

    pub(super) fn add_peer(&mut self, label: &str) -> Outcome<usize> {
        self.peers.push(Peer {
            socket: open_socket()?,
            label: label.into(),
            inbox: Inbox::default(),
        });
        Ok(self.peers.len() - 1)
    }

    /// Forgets the answers to the action before.
    pub(super) fn begin_action(&mut self) {
        self.entries.retain(|entry| entry.is_ours);
        self.latest = self.entries.len();
    }

    pub(super) fn send(&mut self, peer: usize, message: &[u8]) -> Outcome {
        self.peers[peer].socket.send_to(message, (Ipv4Addr::LOCALHOST, self.port))?;
        self.case.log(|| format!("{} -> {}", self.peers[peer].label, plain::line(message)));
        let text = match message {
            [] => "(an empty datagram)".into(),
            [.., b' '] => plain::quoted(message),
            _ => plain::line(message),
        };
        self.entries.push(Entry { peer, is_ours: true, text });
        Ok(())
    }

    /// Takes in what has come, and returns how much of it is news.
    fn receive(&mut self, watch: &mut Stopwatch) -> Outcome<usize> {
        let sockets = self.peers.iter().map(|peer| &peer.socket).chain([&self.fence_socket]);
        self.process.pump(sockets, watch)?;
        let (mut news, mut buffer) = (0, [0; 1 << 16]);
        // The fence first: whatever was sent before its answer is then sure to be read below.
        for _ in 0..MOST_NEWS {
            let Ok((len, from)) = self.fence_socket.recv_from(&mut buffer) else { break };
            if from.port() == self.port
                && matches!(message::parse(&buffer[..len]).0, Reply::Quit(_))
            {
                self.open_fences = self.open_fences.saturating_sub(1);
            }
        }
        for peer in 0..self.peers.len() {
            for _ in 0..MOST_NEWS {
                let Ok((len, from)) = self.peers[peer].socket.recv_from(&mut buffer) else { break };
                if from.port() == self.port {
                    news += usize::from(self.deliver(peer, &buffer[..len]));
                }
            }
        }
        Ok(news)
    }

    fn deliver(&mut self, peer: usize, datagram: &[u8]) -> bool {
        let (reply, fault) = message::parse(datagram);
        if let (Reply::Ok(letter), "newcomer") = (&reply, &*self.peers[peer].label) {
            self.peers[peer].label = format!("player {}", plain::escaped([*letter]));
        }
        let label = &self.peers[peer].label;
        self.case.log(|| match &reply {
            Reply::Display(picture) => {
                let rows = picture.split_inclusive(|byte| *byte == b'\n');
                let rows: String =
                    rows.map(|row| format!("\n    {}", plain::escaped(row))).collect();
                format!("{label} <- DISPLAY\\n{rows}")
            }
            _ => format!("{label} <- {}", plain::escaped(datagram)),
        });
        let fault = fault.filter(|fault| !self.case.knows(fault));
        if self.entries.len() < self.latest + MOST_NEWS || fault.is_some() {
            let text = match &reply {
                Reply::Display(_) if fault.is_none() => "DISPLAY\\n...".into(),
                _ => plain::line(datagram),
            };
            self.entries.push(Entry { peer, is_ours: false, text });
        }
        if let Some(fault) = fault {
            self.record(fault, peer);
        }
        self.peers[peer].inbox.push(reply)
    }

    /// Waits until something has come, or until it is sure that nothing will.
    pub(super) fn listen(&mut self, wait: &mut Wait) -> Outcome<Heard> {
        let Habits { fence, longest_sleep, longest_work } = self.habits;
        loop {
            let inboxes = |link: &Self| link.peers.iter().map(|p| p.inbox.0.len()).sum::<usize>();
            let before = inboxes(self);
            let news = self.receive(&mut wait.since_news)?;
            let watch = wait.since_news;
            if self.process.ending.is_some() {
                return Ok(Heard::Ended);
            }
            wait.news += news;
            if news > 0 && wait.news < MOST_NEWS {
                self.habits.longest_sleep = longest_sleep.max(watch.asleep);
                self.habits.longest_work = longest_work.max(watch.working);
                wait.since_news = Stopwatch::start();
                wait.passed_at = wait.passed_at.map(|_| Duration::ZERO);
                return Ok(Heard::Something);
            }

            let had = watch.asleep + watch.working;
            if !wait.has_sent_fence && had >= BEFORE_FENCE + 2 * (longest_sleep + longest_work) {
                wait.has_sent_fence = true;
                self.send_fence()?;
            } else if wait.has_sent_fence && wait.passed_at.is_none() && self.has_passed(&watch) {
                wait.passed_at = Some(had);
                continue;
            }
            let is_at_rest = fence != Fence::None || !watch.was_busy;
            let afterwards = fence.afterwards() + 3 * longest_sleep;
            if wait.passed_at.is_some_and(|passed| had >= passed + afterwards) && is_at_rest {
                let is_hung = fence == Fence::None && wait.news == 0 && self.is_deaf()?;
                return Ok(if is_hung { Heard::Hung(watch) } else { Heard::All });
            }
            if had >= HANG + 10 * (longest_sleep + longest_work) {
                return self.give_up(watch);
            }
            if inboxes(self) > before {
                return Ok(Heard::Something);
            }
        }
    }

    fn send_fence(&mut self) -> Outcome {
        if let Some(message) = self.habits.fence.message() {
            self.fence_socket.send_to(message, (Ipv4Addr::LOCALHOST, self.port))?;
            self.case.log(|| format!("(a stranger -> {})", plain::quoted(message)));
            self.open_fences += 1;
        }
        Ok(())
    }

    fn has_passed(&mut self, watch: &Stopwatch) -> bool {
        match self.habits.fence {
            Fence::Refused => self.open_fences == 0,
            Fence::Read => !self.process.has_unread_datagram(),
            Fence::None => !watch.was_busy && !self.process.has_unread_datagram(),
        }
    }

    /// Whether a datagram is left lying in its queue. The last resort, as it may do harm.
    fn is_deaf(&mut self) -> Outcome<bool> {
        self.fence_socket.send_to(b"PING", (Ipv4Addr::LOCALHOST, self.port))?;
        let (mut watch, patience) = (Stopwatch::start(), HANG / 2 + 10 * self.habits.longest_sleep);
        while self.process.has_unread_datagram() && !watch.has_passed(patience) {
            self.process.pump([].iter(), &mut watch)?;
        }
        Ok(self.process.has_unread_datagram())
    }

    /// It has been given long enough, and hasn't passed the fence.
    fn give_up(&mut self, watch: Stopwatch) -> Outcome<Heard> {
        let is_working = watch.working > watch.asleep;
        if self.process.has_unread_datagram() || is_working && self.is_deaf()? {
            Ok(Heard::Hung(watch))
        } else if is_working || !system::is_readable() {
            Err(Stop::Unjudged("it doesn't answer, and may be slow or stuck".into()))
        } else {
            // It reads its messages, but has stopped refusing blank names.
            Ok(Heard::All)
        }
    }

    /// Lets it finish what it is doing, so that a crash is blamed on the right message.
    pub(super) fn rest(&mut self) -> Outcome {
        let mut watch = Stopwatch::start();
        self.process.look(&mut watch);
        while watch.was_busy && self.process.ending.is_none() && !watch.has_passed(BEFORE_FENCE / 3)
        {
            self.receive(&mut watch)?;
        }
        self.process.notice_ending()?;
        if self.process.ending.is_some() {
            self.receive(&mut watch)?;
        }
        Ok(())
    }

    /// Whether it ends within `patience` of its own time.
    pub(super) fn await_exit(&mut self, patience: Duration) -> Outcome<bool> {
        let mut watch = Stopwatch::start();
        let slowness = 10 * (self.habits.longest_sleep + self.habits.longest_work);
        while self.process.ending.is_none()
            && watch.asleep < patience + slowness
            && watch.working < 3 * patience + slowness
        {
            self.receive(&mut watch)?;
        }
        Ok(self.process.ending.is_some())
    }

    /// Waits for a first answer, with no idea yet of how slow the server is.
    pub(super) fn await_first(
        &mut self,
        peer: usize,
        is_it: impl Fn(&Inbox) -> bool,
    ) -> Outcome<bool> {
        let mut watch = Stopwatch::start();
        while !is_it(&self.peers[peer].inbox) {
            if self.process.ending.is_some() || watch.has_passed(HANG) {
                return Ok(false);
            }
            self.receive(&mut watch)?;
        }
        self.habits.longest_sleep = watch.asleep;
        self.habits.longest_work = watch.working;
        Ok(true)
    }

    /// All that was sent, with runs of keys on one line, and the latest answers that bear on it.
    pub(super) fn observe(&self, fault: Fault, witness: usize) -> Observation {
        let (earlier, latest) = self.entries.split_at(self.latest);
        let line = |entry: &Entry| {
            let arrow = if entry.is_ours { "->" } else { "<-" };
            format!("{} {arrow} {}", self.peers[entry.peer].label, entry.text)
        };
        let is_key = |entry: &Entry| entry.text.len() == 5 && entry.text.starts_with("KEY ");
        let runs = earlier.chunk_by(|a, b| a.peer == b.peer && is_key(a) && is_key(b));
        let run = |run: &[Entry]| match run {
            [_] => line(&run[0]),
            _ => {
                let keys: String = run.iter().map(|entry| &entry.text[4..]).collect();
                format!("{} -> KEY, with each of {keys}", self.peers[run[0].peer].label)
            }
        };
        let bears = |entry: &&Entry| {
            entry.peer == witness || latest.iter().any(|e| e.is_ours && e.peer == entry.peer)
        };
        let mut exchange = vec![self.command_line.clone()];
        exchange.extend(abridged(runs.map(run).collect()));
        let mut answers: Vec<_> = latest.iter().filter(bears).map(line).collect();
        answers.dedup();
        exchange.extend(abridged(answers));
        let length = self.entries.iter().filter(|entry| entry.is_ours).count();
        let last_output = fault.symptom.map(|_| self.process.last_output()).unwrap_or_default();
        Observation { fault, exchange, length, last_output }
    }

    pub(super) fn record(&self, fault: Fault, witness: usize) -> Stop {
        self.case.record(self.observe(fault, witness))
    }
}

fn abridged(mut lines: Vec<String>) -> Vec<String> {
    if lines.len() > MOST_SHOWN + 1 {
        let middle = MOST_SHOWN / 2..lines.len() - MOST_SHOWN / 2;
        lines.splice(middle.clone(), [format!("({} more lines)", middle.len())]);
    }
    lines
}
