//! Everything that hears the core's events.

use crate::log::Log;
use crate::net::Peer;
use crate::recording::Recorder;
use nuggets_core::server::Event;
use nuggets_core::{Millis, Round, Server};

pub(crate) struct Witnesses {
    pub(crate) log: Log,
    pub(crate) recorder: Option<Recorder>,
}

impl Witnesses {
    pub(crate) fn at(&mut self, now: Millis) -> impl FnMut(&Server<Peer>, Event<'_, Peer>) {
        move |server, event| {
            if let Some(Err(error)) = self.recorder.as_mut().map(|r| r.observe(now, server, event))
            {
                self.log.warn(format_args!("{error}; the game goes on, but is no longer recorded"));
                if let Some(recorder) = self.recorder.take() {
                    recorder.abandon();
                }
            }
            self.log.event(now, server.round(), event);
        }
    }

    /// Everyone has the summary, or has had their chance.
    pub(crate) fn finish(&mut self, round: &Round) {
        if let Some(Err(error)) = self.recorder.take().map(|recorder| recorder.finish(round)) {
            self.log.warn(error);
        }
    }
}
