//! The time that the core is told.

use nuggets_core::Millis;
use std::time::{Duration, Instant};

const LONGEST_NAP: Duration = Duration::from_secs(1);

/// A clock that stands still while the process is suspended, so that Ctrl-Z times nobody out.
#[derive(Debug)]
pub struct Clock {
    start: Instant,
}

impl Default for Clock {
    fn default() -> Self {
        Self { start: Instant::now() }
    }
}

impl Clock {
    /// Milliseconds of running time.
    pub fn now(&self) -> Millis {
        self.start.elapsed().as_millis() as Millis
    }

    /// Calls `wait` with how long to wait, at most, for `deadline`. It may return early.
    pub fn nap<T>(
        &mut self,
        deadline: Option<Millis>,
        wait: impl FnOnce(Option<Duration>) -> T,
    ) -> T {
        let before = self.start.elapsed();
        let nap =
            deadline.map(|at| Duration::from_millis(at).saturating_sub(before).min(LONGEST_NAP));
        let woken_by = wait(nap);
        if let Some(nap) = nap {
            self.start += self.start.elapsed().saturating_sub(before + nap + LONGEST_NAP);
        }
        woken_by
    }
}
