//! Runs Embassy's tasks, and sleeps between them.
//!
//! Embassy's own loop sleeps with `wfe`, on which QEMU spins. This one needs no interrupt handlers.

#![expect(unsafe_code, reason = "Embassy's raw executor")]

use super::{clock, ethernet};
use core::sync::atomic::{AtomicBool, Ordering};
use embassy_executor::{Spawner, raw::Executor};
use static_cell::StaticCell;

static HAS_WORK: AtomicBool = AtomicBool::new(false);

/// Embassy calls this when a task is woken.
#[unsafe(export_name = "__pender")]
fn note_work(_: *mut ()) {
    HAS_WORK.store(true, Ordering::Relaxed);
}

pub fn run(start: fn(Spawner)) -> ! {
    static EXECUTOR: StaticCell<Executor> = StaticCell::new();
    let executor = &*EXECUTOR.init(Executor::new(core::ptr::null_mut()));
    start(executor.spawner());
    loop {
        HAS_WORK.store(false, Ordering::Relaxed);
        // SAFETY: only this loop polls it, so no call is inside another.
        unsafe { executor.poll() };
        ethernet::wake_reader();
        let deadline = clock::wake_timers();
        if !HAS_WORK.load(Ordering::Relaxed) {
            clock::sleep_until(deadline);
        }
    }
}
