//! The time that the core is told.

use nuggets_core::Millis;
use std::cell::Cell;
use std::time::{Duration, Instant};

const LONGEST_NAP: Duration = Duration::from_secs(1);
/// A gap between two readings that is longer than this, beyond any nap, doesn't count.
const LONGEST_STALL: Duration = Duration::from_millis(500);

/// A clock that stands still while the process does, asleep or busy, so that Ctrl-Z or a paused
/// virtual machine times nobody out.
#[derive(Debug)]
pub struct Clock {
    /// The last reading, and the running time until then.
    last: Cell<(Instant, Duration)>,
}

impl Default for Clock {
    fn default() -> Self {
        Self { last: Cell::new((Instant::now(), Duration::ZERO)) }
    }
}

impl Clock {
    /// Milliseconds of running time.
    pub fn now(&self) -> Millis {
        self.read(Instant::now(), LONGEST_STALL).as_millis() as Millis
    }

    /// Calls `wait` with how long to wait, at most, for `deadline`. It may return early.
    pub fn nap<T>(
        &mut self,
        deadline: Option<Millis>,
        wait: impl FnOnce(Option<Duration>) -> T,
    ) -> T {
        let before = self.read(Instant::now(), LONGEST_STALL);
        let nap =
            deadline.map(|at| Duration::from_millis(at).saturating_sub(before).min(LONGEST_NAP));
        let woken_by = wait(nap);
        self.read(Instant::now(), nap.map_or(Duration::MAX, |nap| nap + LONGEST_STALL));
        woken_by
    }

    fn read(&self, now: Instant, longest_gap: Duration) -> Duration {
        let (then, running) = self.last.get();
        let gap = Some(now - then).filter(|gap| *gap <= longest_gap).unwrap_or_default();
        self.last.set((now, running + gap));
        running + gap
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pause_in_the_middle_of_work_does_not_count() {
        let clock = Clock::default();
        let start = clock.last.get().0;
        let read = |millis| clock.read(start + Duration::from_millis(millis), LONGEST_STALL);
        assert_eq!([300, 200_300, 200_400].map(|millis| read(millis).as_millis()), [300, 300, 400]);
    }
}
