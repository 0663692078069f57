//! Telling the time and sleeping, on the one timer that has 32 bits on both boards.

use crate::version::hal::Timer;
use crate::version::hal::pac::{Interrupt, NVIC, TIMER0};
use nuggets_core::Millis;

const TICKS_PER_MS: u64 = 1000;
/// 71 minutes.
const LONGEST: u32 = u32::MAX;

pub struct Clock {
    timer: Timer<TIMER0>,
    /// The ticks that had passed when the timer was last started.
    earlier: u64,
}

impl Clock {
    pub fn start(mut timer: Timer<TIMER0>) -> Self {
        timer.enable_interrupt();
        timer.start(LONGEST);
        Self { timer, earlier: 0 }
    }

    pub fn now(&self) -> Millis {
        (self.earlier + u64::from(self.timer.read())) / TICKS_PER_MS
    }

    /// Sleeps until the deadline or any interrupt, if there `is_nothing_to_do`.
    pub fn sleep_until(&mut self, deadline: Option<Millis>, is_nothing_to_do: fn() -> bool) {
        let wait = deadline.unwrap_or(Millis::MAX).saturating_sub(self.now());
        let alarm = u32::try_from(wait.saturating_mul(TICKS_PER_MS)).unwrap_or(LONGEST);
        // A byte that comes after the check leaves its interrupt pending, which ends the sleep.
        cortex_m::interrupt::free(|_| {
            if alarm == 0 || !is_nothing_to_do() {
                return;
            }
            self.earlier += u64::from(self.timer.read());
            NVIC::unpend(Interrupt::TIMER0);
            self.timer.start(alarm);
            #[expect(unsafe_code, reason = "registers: lets the timer wake the processor")]
            // SAFETY: it is masked again before interrupts are allowed, so no handler runs.
            unsafe {
                NVIC::unmask(Interrupt::TIMER0);
            }
            cortex_m::asm::wfi();
            NVIC::mask(Interrupt::TIMER0);

            let slept = self.timer.read();
            self.earlier += u64::from(if self.timer.reset_if_finished() { alarm } else { slept });
            self.timer.start(LONGEST);
            self.timer.reset_event();
        });
    }
}
