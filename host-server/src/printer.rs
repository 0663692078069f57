//! Prints on stdout from a thread, so that a reader who has stopped can't stop the game.

use anyhow::Result;
use nuggets_desktop::cli::print;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::time::Duration;

/// Texts that may wait for a slow reader. Any more are dropped.
const BACKLOG: usize = 1000;

enum Job {
    Print(String),
    Report(SyncSender<Result<()>>),
}

#[derive(Clone)]
pub(crate) struct Printer(SyncSender<Job>);

/// Says when all that came before it is printed, and whether any of that failed.
pub(crate) struct Receipt(Receiver<Result<()>>);

impl Printer {
    pub(crate) fn spawn() -> Self {
        let (jobs, backlog) = mpsc::sync_channel(BACKLOG);
        std::thread::spawn(move || {
            let mut so_far = Ok(());
            for job in backlog {
                match job {
                    Job::Print(text) => so_far = so_far.and(print(text)),
                    Job::Report(asker) if so_far.is_ok() => _ = asker.send(Ok(())),
                    Job::Report(asker) => _ = asker.send(std::mem::replace(&mut so_far, Ok(()))),
                }
            }
        });
        Self(jobs)
    }

    pub(crate) fn print(&self, text: impl ToString) {
        let _dropped = self.0.try_send(Job::Print(text.to_string()));
    }

    pub(crate) fn receipt(&self) -> Receipt {
        let ((asker, answer), jobs) = (mpsc::sync_channel(1), self.0.clone());
        std::thread::spawn(move || jobs.send(Job::Report(asker)).is_ok());
        Receipt(answer)
    }
}

impl Receipt {
    /// `None` if the reader still hasn't taken it all.
    pub(crate) fn wait(&self, patience: Duration) -> Option<Result<()>> {
        self.0.recv_timeout(patience).ok()
    }
}
