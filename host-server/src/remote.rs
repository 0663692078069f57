//! How other threads steer a running host.

use crate::control::{Answer, Request, Whom};
use nuggets_core::Millis;
use std::sync::{Arc, mpsc};

const GONE: &str = "the server has stopped";

/// What another thread can tell a running [`Host`](crate::Host).
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Command {
    /// Stop everyone from moving, or let them.
    Hold(bool),
    /// Give a player experience, such as what they earned in earlier rounds.
    Grant(nuggets_core::Letter, u32),
    /// End the round, or the interval.
    Skip,
    /// End the round, and make it the last.
    Close,
    /// Return from `run` after this long at most.
    StopWithin(Millis),
    /// Make the rounds from the next on heists, or not. One that is in its lobby is dealt again.
    Heist(bool),
    /// End the lobby, whoever is ready.
    Begin,
}

#[derive(Debug)]
pub(crate) enum Order {
    Command(Command),
    Ask(Request, mpsc::Sender<Answer>),
    Recording(mpsc::Sender<Option<Vec<u8>>>),
    /// Return from `run`, and leave the round to be resumed. One that can't be is ended first.
    Suspend,
}

/// Sends [`Command`]s. Each takes effect before any datagram that is sent after it.
#[derive(Clone, Debug)]
pub struct Remote {
    pub(crate) orders: mpsc::Sender<Order>,
    pub(crate) waker: Arc<mio::Waker>,
}

impl Remote {
    /// Does nothing if the host is gone.
    pub fn send(&self, command: Command) {
        self.order(Order::Command(command));
    }

    /// Sends away, for the rest of the round, whoever has this seat or name.
    ///
    /// # Errors
    /// Either way, it gives a line for the host to read.
    pub fn kick(&self, whom: &str) -> Result<String, String> {
        self.ask(Request::Kick(Whom::Anyone(whom.into()))).unwrap_or_else(|| Err(GONE.into()))
    }

    /// Keeps out, while the host runs, whoever has this seat or name.
    ///
    /// # Errors
    /// Either way, it gives a line for the host to read.
    pub fn ban(&self, whom: &str) -> Result<String, String> {
        let request = Request::Ban { whom: Whom::Anyone(whom.into()), by_address: false };
        self.ask(request).unwrap_or_else(|| Err(GONE.into()))
    }

    /// The file of the round that is on or has just ended, if the host
    /// [keeps one](crate::Settings::keeps_recording).
    pub fn recording(&self) -> Option<Vec<u8>> {
        let (asker, answer) = mpsc::channel();
        self.order(Order::Recording(asker));
        answer.recv().ok()?
    }

    pub(crate) fn order(&self, order: Order) {
        let _ = self.orders.send(order);
        let _ = self.waker.wake();
    }

    /// `None` if the host is gone.
    pub(crate) fn ask(&self, request: Request) -> Option<Answer> {
        let (asker, answer) = mpsc::channel();
        self.order(Order::Ask(request, asker));
        answer.recv().ok()
    }
}
