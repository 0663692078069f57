//! Everything that hears the core's events.

use crate::log::Log;
use crate::net::Peer;
use crate::recording::Recorder;
use anyhow::Result;
use nuggets_core::server::Event;
use nuggets_core::{Millis, Server, Table};

pub(crate) struct EventSinks {
    pub(crate) log: Log,
    pub(crate) recorder: Option<Recorder>,
}

impl EventSinks {
    pub(crate) fn at(&mut self, now: Millis) -> impl FnMut(&Server<Peer>, Event<'_, Peer>) {
        move |server, event| {
            self.record(|recorder| recorder.observe(now, server, event));
            self.log.event(now, server.round(), event);
        }
    }

    /// For after each datagram, before any answer to it is sent.
    pub(crate) fn handled(&mut self, now: Millis, from: Peer, table: &Table<Peer>) {
        self.record(|recorder| recorder.settle(table));
        self.log.objection(now, from, table.server().objection());
    }

    fn record(&mut self, write: impl FnOnce(&mut Recorder) -> Result<()>) {
        if let Some(Err(error)) = self.recorder.as_mut().map(write) {
            self.log.warn(format_args!("{error}; the game goes on, but is no longer recorded"));
            self.recorder.take().into_iter().for_each(Recorder::abandon);
        }
    }
}
