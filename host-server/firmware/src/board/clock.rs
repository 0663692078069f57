//! Telling the time, and sleeping until there is work.

use super::ethernet;
use super::power::{TICKS_PER_MS, switch_on};
use super::registers::{GPTMCFG, GPTMCTL, GPTMICR, GPTMIMR, GPTMTAILR, GPTMTAMR};
use super::registers::{RCGC0, RCGC1, WDTCTL, WDTLOAD, WDTVALUE};
use core::cell::Cell;
use cortex_m::peripheral::NVIC;
use nuggets_core::Millis;

/// Short enough that no lap of the counter, which takes 86 s, is missed.
const LONGEST_SLEEP: Millis = 10_000;

#[derive(Clone, Copy)]
enum Interrupt {
    Timer0 = 19,
    Ethernet = 42,
}

#[expect(unsafe_code, reason = "registers: cortex-m indexes the NVIC's by this number")]
// SAFETY: the numbers are distinct, and are those of the data sheet.
unsafe impl cortex_m::interrupt::InterruptNumber for Interrupt {
    fn number(self) -> u16 {
        self as u16
    }
}

const WAKERS: [Interrupt; 2] = [Interrupt::Timer0, Interrupt::Ethernet];

/// Reads the watchdog as it runs free, without its power to reset. SysTick would go round three
/// times a second, and counting its interrupts would lose time in an emulator.
pub struct Clock {
    ticks: Cell<u64>,
    last_reading: Cell<u32>,
}

impl Clock {
    pub fn start() -> Self {
        const WATCHDOG: u32 = 1 << 3;
        const COUNT: u32 = 1;
        switch_on(RCGC0, WATCHDOG);
        WDTLOAD.write(u32::MAX);
        WDTCTL.write(COUNT);

        const TIMER_0: u32 = 1 << 16;
        const WIDE: u32 = 0;
        const ONE_SHOT: u32 = 1;
        switch_on(RCGC1, TIMER_0);
        GPTMCFG.write(WIDE);
        GPTMTAMR.write(ONE_SHOT);
        GPTMIMR.write(1);

        // A pending interrupt ends `wfi` even while none may run, so there are no handlers.
        cortex_m::interrupt::disable();
        for interrupt in WAKERS {
            #[expect(unsafe_code, reason = "registers: lets the interrupt wake the processor")]
            // SAFETY: interrupts stay disabled, so no critical section can be broken into.
            unsafe {
                NVIC::unmask(interrupt);
            }
        }
        Self { ticks: Cell::new(0), last_reading: Cell::new(WDTVALUE.read()) }
    }

    pub fn now(&self) -> Millis {
        let reading = WDTVALUE.read();
        let passed = self.last_reading.replace(reading).wrapping_sub(reading);
        self.ticks.update(|ticks| ticks + u64::from(passed));
        self.ticks.get() / u64::from(TICKS_PER_MS)
    }

    /// Returns at the deadline or when a frame is waiting, and perhaps sooner.
    pub fn sleep_until(&self, deadline: Option<Millis>) {
        let wait = deadline.unwrap_or(Millis::MAX).saturating_sub(self.now()).min(LONGEST_SLEEP);
        GPTMCTL.write(0);
        GPTMICR.write(1);
        ethernet::acknowledge();
        WAKERS.into_iter().for_each(NVIC::unpend);
        // A frame that comes after this check leaves its interrupt pending, so it isn't slept on.
        if wait > 0 && !ethernet::has_frame() {
            GPTMTAILR.write(wait as u32 * TICKS_PER_MS);
            GPTMCTL.write(1);
            cortex_m::asm::wfi();
        }
    }
}
