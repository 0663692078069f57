//! Everything that hears the core's events.

use crate::log::Log;
use crate::net::Peer;
use crate::recording::{Recorder, Transcript};
use nuggets_core::server::Event;
use nuggets_core::{Millis, Server, Table};
use nuggets_session::Via;

pub(crate) struct EventSinks {
    pub(crate) log: Log,
    pub(crate) recorder: Option<Recorder>,
    pub(crate) transcript: Option<Transcript>,
}

impl EventSinks {
    pub(crate) fn at(
        &mut self,
        now: Millis,
    ) -> impl FnMut(&Server<Via<Peer>>, Event<'_, Via<Peer>>) {
        move |server, event| {
            if let Some(recorder) = &mut self.recorder {
                recorder.observe(now, server.round(), event);
            }
            if let (Some(transcript), Event::Played(input, _)) = (&mut self.transcript, event) {
                transcript.played(now, input, server.round());
            }
            self.log.event(now, server.round(), event);
        }
    }

    /// Writes what the recorder has heard. One that has failed is tried again only if `may_retry`.
    pub(crate) fn commit(&mut self, table: &Table<Via<Peer>>, may_retry: bool) {
        let Some(recorder) = &mut self.recorder else { return };
        if let Err(error) = recorder.check_limit() {
            self.log.warn(format_args!("{error}; the game goes on, but is no longer recorded"));
            self.recorder.take().into_iter().for_each(Recorder::abandon);
            return;
        }
        let was_behind = recorder.is_behind();
        if was_behind && !may_retry {
            return;
        }
        match recorder.commit(table) {
            Ok(()) if was_behind => self.log.warn("the recording has caught up"),
            Err(error) if !was_behind => self.log.warn(format_args!(
                "{error}; the game goes on, and its recording is tried again every second"
            )),
            _ => {}
        }
    }
}
