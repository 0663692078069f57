//! A running server and the sockets that talk to it. It knows when the server has had its say.
//!
//! A right answer is taken as soon as it is there. Only before an accusation must we know that
//! nothing more will come, and a clock can't tell that on a loaded machine. So a *probe* is sent:
//! a stranger's unknown word. A server takes messages in order, so once the probe has left its
//! queue, it has dealt with all before. A server on which that word has any effect gets none.

use super::exchange::Exchange;
use super::message::{self, Inbox, Reply};
use super::port;
use crate::case::Case;
use crate::finding::{Fault, Observation, Outcome, Stop};
use crate::plain;
use crate::process::{Process, Setup, Stopwatch, system};
use std::net::{Ipv4Addr, UdpSocket};
use std::time::Duration;

const PROBE: &[u8] = b"PING";
/// The peer that sends the probes is not among the others.
const PROBER: usize = usize::MAX;
const BEFORE_PROBE: Duration = Duration::from_millis(100);
/// How long to listen after it, for a server that answers from a timer or another thread.
const AFTER_PROBE: Duration = Duration::from_millis(500);
const WITHOUT_PROBE: Duration = Duration::from_millis(1500);
const HANG: Duration = Duration::from_secs(4);
/// Datagrams that still come after this many for one action are an endless loop's.
const MOST_NEWS: usize = 3000;

/// What has been learnt of a server's ways.
#[derive(Clone, Copy, Default)]
pub(super) struct Habits {
    /// The probe has been seen to change nothing.
    pub(super) takes_probe: bool,
    /// It uses a CPU even when it has nothing to do.
    pub(super) never_sleeps: bool,
    pub(super) hides_port: bool,
    /// The longest that it has slept, and worked, before a right answer.
    pub(super) longest_sleep: Duration,
    pub(super) longest_work: Duration,
}

pub(super) struct Peer {
    socket: UdpSocket,
    pub(super) label: String,
    pub(super) inbox: Inbox,
}

/// The wait for the answers to one action.
pub(super) struct Wait {
    /// The fault that is awaited has been waited out in full before.
    pub(super) is_familiar: bool,
    /// So has a hang on this kind of action.
    has_hung_before: bool,
    since_news: Stopwatch,
    news: usize,
    has_probed: bool,
    has_probed_idle_server: bool,
    /// When the server was through with the probe, by `since_news`.
    passed_at: Option<Duration>,
}

impl Wait {
    pub(super) fn start(has_hung_before: bool) -> Self {
        let since_news = Stopwatch::start();
        Self {
            is_familiar: false,
            has_hung_before,
            since_news,
            news: 0,
            has_probed: false,
            has_probed_idle_server: false,
            passed_at: None,
        }
    }

    /// Whether a probe went to a server that had answered and gone to sleep. If it then dies, that
    /// is the probe's doing.
    pub(super) fn has_probed_idle_server(&self) -> bool {
        self.has_probed_idle_server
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
    pub(super) exchange: Exchange,
    command_line: String,
    prober: Peer,
}

impl Peer {
    fn new(label: &str) -> Outcome<Self> {
        let socket = UdpSocket::bind((Ipv4Addr::LOCALHOST, 0))?;
        socket.set_nonblocking(true)?;
        // As large as is allowed, so that a burst isn't lost while the referee waits for a CPU.
        let _ = rustix::net::sockopt::set_socket_recv_buffer_size(&socket, 4 << 20);
        Ok(Self { socket, label: label.into(), inbox: Inbox::default() })
    }
}

impl<'a> Link<'a> {
    pub(super) fn start(case: &'a Case<'a>, arguments: &[&str], habits: Habits) -> Outcome<Self> {
        let command_line = format!("$ {}", case.trial.command_line(arguments));
        case.log(|| command_line.clone());
        let mut process = case.spawn(arguments, &Setup::default())?;
        let (mut watch, mut since_socket) = (Stopwatch::start(), Stopwatch::start());
        let port = loop {
            process.pump([].iter(), &mut watch)?;
            if let Some(death) = process.death("starting") {
                return Err(case.record_start(death, arguments, &process));
            }
            if let Some(port) = port::find(&mut process, &mut since_socket, habits.hides_port) {
                break port;
            }
            if case.trial.is_start_overdue(&watch) {
                let output = process.last_output().join("\n");
                let reason = "it opened no UDP port; if it is slow to start, raise --time-limit";
                return Err(Stop::Unjudged(format!("{reason}\n{output}").trim_end().into()));
            }
        };
        let (prober, peers, exchange) = (Peer::new("(a probe)")?, Vec::new(), Exchange::default());
        Ok(Self { process, case, port, peers, habits, exchange, command_line, prober })
    }

    pub(super) fn add_peer(&mut self, label: &str) -> Outcome<usize> {
        self.peers.push(Peer::new(label)?);
        Ok(self.peers.len() - 1)
    }

    fn peer(&self, index: usize) -> &Peer {
        self.peers.get(index).unwrap_or(&self.prober)
    }

    pub(super) fn send(&mut self, peer: usize, message: &[u8]) -> Outcome {
        self.peer(peer).socket.send_to(message, (Ipv4Addr::LOCALHOST, self.port))?;
        self.case.log(|| format!("{} -> {}", self.peer(peer).label, plain::line(message)));
        self.exchange.sent(peer, message);
        Ok(())
    }

    pub(super) fn send_probe(&mut self) -> Outcome {
        self.send(PROBER, PROBE)
    }

    /// Whether the server has taken the probe for a join.
    pub(super) fn has_obeyed_probe(&self) -> bool {
        self.prober.inbox.has_welcome()
    }

    pub(super) fn clear_inboxes(&mut self) {
        self.peers.iter_mut().for_each(|peer| peer.inbox.0.clear());
    }

    /// Waits a moment, takes in what has come, and returns how much of it is news.
    fn receive(&mut self, watch: &mut Stopwatch) -> Outcome<usize> {
        self.process.pump(self.peers.iter().map(|peer| &peer.socket), watch)?;
        Ok(self.read_sockets())
    }

    fn read_sockets(&mut self) -> usize {
        let (mut news, mut buffer) = (0, [0; 1 << 16]);
        for peer in (0..self.peers.len()).chain([PROBER]) {
            for _ in 0..MOST_NEWS {
                let Ok((len, from)) = self.peer(peer).socket.recv_from(&mut buffer) else { break };
                if from.port() != self.port {
                    continue;
                } else if peer == PROBER {
                    self.prober.inbox.push(message::parse(&buffer[..len]).0);
                } else {
                    news += usize::from(self.deliver(peer, &buffer[..len]));
                }
            }
        }
        news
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
        let text = match &reply {
            Reply::Display(_) if fault.is_none() => "DISPLAY\\n...".into(),
            _ => plain::line(datagram),
        };
        self.exchange.received(peer, text, fault.is_some());
        if let Some(fault) = fault {
            self.record(fault, peer);
        }
        self.peers[peer].inbox.push(reply)
    }

    fn count_replies(&self) -> usize {
        self.peers.iter().map(|peer| peer.inbox.0.len()).sum()
    }

    /// Waits until something has come, or until it is sure that nothing will.
    pub(super) fn listen(&mut self, wait: &mut Wait) -> Outcome<Heard> {
        let Habits { takes_probe, longest_sleep, longest_work, .. } = self.habits;
        let slowness = longest_sleep + longest_work;
        let afterwards = if takes_probe { AFTER_PROBE } else { WITHOUT_PROBE };
        let afterwards = afterwards / if wait.is_familiar { 4 } else { 1 } + 3 * longest_sleep;
        let hang = HANG / if wait.has_hung_before { 4 } else { 1 } + 10 * slowness;
        loop {
            let before = self.count_replies();
            let news = self.receive(&mut wait.since_news)?;
            let watch = wait.since_news;
            if self.process.ending.is_some() {
                return Ok(Heard::Ended);
            } else if self.has_obeyed_probe() {
                return Err(Stop::Unjudged("it took the referee's probe, PING, for a join".into()));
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
            let is_idle = !watch.was_busy || self.habits.never_sleeps;
            if !wait.has_probed && had >= BEFORE_PROBE + 2 * slowness {
                wait.has_probed = true;
                if takes_probe {
                    wait.has_probed_idle_server = is_idle && wait.news > 0;
                    self.send_probe()?;
                }
            } else if wait.has_probed
                && wait.passed_at.is_none()
                && is_idle
                && !self.process.has_unread_datagram()
            {
                wait.passed_at = Some(had);
            }
            if wait.passed_at.is_some_and(|passed| had >= passed + afterwards) && is_idle {
                // With no answer at all the game is lost anyway, so a probe can do no harm.
                let is_hung = !takes_probe && wait.news == 0 && self.is_deaf()?;
                return Ok(if is_hung { Heard::Hung(watch) } else { Heard::All });
            }
            if had >= hang {
                return self.give_up(watch);
            }
            if self.count_replies() > before {
                return Ok(Heard::Something);
            }
        }
    }

    /// Whether a probe is left lying in its queue.
    pub(super) fn is_deaf(&mut self) -> Outcome<bool> {
        self.send_probe()?;
        let (mut watch, patience) = (Stopwatch::start(), HANG / 2 + 10 * self.habits.longest_sleep);
        while self.process.has_unread_datagram() && !watch.has_passed(patience) {
            self.process.pump([].iter(), &mut watch)?;
        }
        Ok(self.process.has_unread_datagram())
    }

    /// It has been given long enough, and hasn't come to rest.
    fn give_up(&mut self, watch: Stopwatch) -> Outcome<Heard> {
        let is_working = watch.working > watch.asleep;
        if self.process.has_unread_datagram() || is_working && self.is_deaf()? {
            Ok(Heard::Hung(watch))
        } else if is_working || !system::is_readable() {
            Err(Stop::Unjudged("it doesn't answer, and may be slow or stuck".into()))
        } else {
            Ok(Heard::All)
        }
    }

    /// Lets it finish what it is doing, and takes in all that it has sent. Returns whether there
    /// was anything. This sends nothing.
    pub(super) fn rest(&mut self) -> Outcome<bool> {
        let (mut watch, before) = (Stopwatch::start(), self.count_replies());
        let patience = if self.habits.never_sleeps { BEFORE_PROBE / 5 } else { HANG / 8 };
        self.process.look(&mut watch);
        while watch.was_busy && self.process.ending.is_none() && !watch.has_passed(patience) {
            self.receive(&mut watch)?;
            self.process.look(&mut watch);
        }
        self.process.notice_ending()?;
        if self.process.ending.is_some() {
            self.receive(&mut watch)?;
        }
        self.read_sockets();
        Ok(self.count_replies() > before)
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
    pub(super) fn await_first(&mut self, peer: usize) -> Outcome<bool> {
        let mut watch = Stopwatch::start();
        while self.peers[peer].inbox.0.is_empty() {
            if self.process.ending.is_some() || watch.has_passed(HANG) {
                return Ok(false);
            }
            self.receive(&mut watch)?;
        }
        self.habits.longest_sleep = self.habits.longest_sleep.max(watch.asleep);
        self.habits.longest_work = self.habits.longest_work.max(watch.working);
        self.await_quiet()?;
        Ok(true)
    }

    /// Listens until it has had a moment to itself with nothing to say, and notes if it sleeps.
    pub(super) fn await_quiet(&mut self) -> Outcome {
        let (mut watch, mut whole) = (Stopwatch::start(), Stopwatch::start());
        while self.process.ending.is_none()
            && watch.asleep < BEFORE_PROBE / 2
            && !whole.has_passed(HANG / 4)
        {
            if self.receive(&mut watch)? > 0 {
                watch = Stopwatch::start();
            }
            self.process.look(&mut whole);
        }
        self.habits.never_sleeps = whole.asleep < BEFORE_PROBE / 5 && whole.has_passed(HANG / 4);
        Ok(())
    }

    pub(super) fn observe(&self, fault: Fault, witness: usize) -> Observation {
        let mut exchange = vec![self.command_line.clone()];
        exchange.extend(self.exchange.lines(witness, |peer| &self.peer(peer).label));
        let length = self.exchange.count_sent(|peer| peer != PROBER);
        let last_output = fault.symptom.map(|_| self.process.last_output()).unwrap_or_default();
        Observation { fault, exchange, length, last_output }
    }

    pub(super) fn record(&self, fault: Fault, witness: usize) -> Stop {
        self.case.record(self.observe(fault, witness))
    }
}

impl Drop for Link<'_> {
    fn drop(&mut self) {
        self.case.record_memory_faults(&self.process, |fault| self.observe(fault, 0));
    }
}
