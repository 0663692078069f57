//! Embassy's clock, and sleeping until there is work.
//!
//! The time is read from the watchdog as it runs free, without its power to reset. SysTick would go
//! round three times a second, and counting its interrupts would lose time in an emulator.

use super::ethernet;
use super::power::{TICKS_PER_MS, switch_on};
use super::registers::{GPTMCFG, GPTMCTL, GPTMICR, GPTMIMR, GPTMTAILR, GPTMTAMR};
use super::registers::{RCGC0, RCGC1, WDTCTL, WDTLOAD, WDTVALUE};
use core::cell::RefCell;
use core::task::Waker;
use cortex_m::peripheral::NVIC;
use embassy_sync::blocking_mutex::CriticalSectionMutex;
use embassy_time_driver::Driver;
use embassy_time_queue_utils::Queue;
use nuggets_core::Millis;

/// Short enough that the counter, which lasts 86 s, never runs out.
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

struct Clock(CriticalSectionMutex<RefCell<State>>);

struct State {
    /// The ticks that had passed when the counter was last loaded.
    earlier: u64,
    timers: Queue,
}

embassy_time_driver::time_driver_impl!(static CLOCK: Clock =
    Clock(CriticalSectionMutex::new(RefCell::new(State { earlier: 0, timers: Queue::new() }))));

impl Driver for Clock {
    fn now(&self) -> Millis {
        self.0.lock(|state| {
            let (mut state, passed) = (state.borrow_mut(), u32::MAX - WDTVALUE.read());
            let ticks = state.earlier + u64::from(passed);
            // QEMU's watchdog stops for good the second time that it runs out.
            if passed > u32::MAX / 2 {
                WDTLOAD.write(u32::MAX);
                state.earlier = ticks;
            }
            ticks / u64::from(TICKS_PER_MS)
        })
    }

    fn schedule_wake(&self, at: Millis, waker: &Waker) {
        self.0.lock(|state| state.borrow_mut().timers.schedule_wake(at, waker));
    }
}

pub fn start() {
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
}

/// Wakes the tasks whose time has come, and returns when the next one's will.
pub fn wake_timers() -> Millis {
    let now = CLOCK.now();
    CLOCK.0.lock(|state| state.borrow_mut().timers.next_expiration(now))
}

/// Returns at the deadline or when a frame is waiting, and perhaps sooner.
pub fn sleep_until(deadline: Millis) {
    let wait = deadline.saturating_sub(CLOCK.now()).min(LONGEST_SLEEP);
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
