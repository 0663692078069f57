//! Plays a tape on a Cortex-M, and prints what it took in state, stack and instructions.
//!
//! Run it under QEMU's `-icount`, where the clock advances by the same time for each instruction.

#![no_std]
#![no_main]

use core::net::SocketAddrV4;
use cortex_m::peripheral::{SYST, syst::SystClkSource};
use cortex_m_rt::{STACK_PAINT_VALUE, entry};
use nuggets_core::server::Event;
use nuggets_core::{Input, Move, Outcome, Server};
use nuggets_replay::chip::{ChipServer, Tape};
use semihosting::println;

nuggets_core::capacity!(NoRock { rows: 21, columns: 79, runs: 21 });
nuggets_core::capacity!(AnyMap { rows: 21, columns: 79 });

const LONGEST_COUNT: u32 = 0x00ff_ffff;
const CALIBRATION_INSTRUCTIONS: u64 = 4 * 4 * 4 * 4;

macro_rules! four_times {
    ($code:expr) => {{
        $code;
        $code;
        $code;
        $code
    }};
}

struct Stopwatch(SYST);

impl Stopwatch {
    fn new(mut timer: SYST) -> Self {
        timer.set_clock_source(SystClkSource::Core);
        timer.set_reload(LONGEST_COUNT);
        timer.enable_counter();
        Self(timer)
    }

    /// `None` if the counter ran out.
    #[inline(never)]
    fn ticks(&mut self, work: &mut dyn FnMut()) -> Option<u64> {
        self.0.clear_current();
        while SYST::get_current() == 0 {}
        let start = SYST::get_current();
        work();
        let end = SYST::get_current();
        (!self.0.has_wrapped()).then(|| (start - end).into())
    }

    /// The ticks that [`CALIBRATION_INSTRUCTIONS`] take.
    fn calibrate(&mut self) -> Option<u64> {
        let mut nops = || four_times!(four_times!(four_times!(four_times!(cortex_m::asm::nop()))));
        Some(self.ticks(&mut nops)? - self.ticks(&mut || {})?)
    }
}

/// The lowest address that the stack has reached since start-up painted it.
#[expect(unsafe_code, reason = "start-up: reads back the paint")]
fn deepest_stack() -> usize {
    unsafe extern "C" {
        static _stack_end: u32;
    }
    let mut word = &raw const _stack_end;
    // SAFETY: the stack is aligned RAM, and the scan stops at this function's frame at the latest.
    while unsafe { word.read_volatile() } == STACK_PAINT_VALUE {
        word = word.wrapping_add(1);
    }
    word.addr()
}

#[entry]
fn main() -> ! {
    let peripherals = cortex_m::Peripherals::take().expect("nothing else takes them");
    let mut stopwatch = Stopwatch::new(peripherals.SYST);
    let calibration = stopwatch.calibrate().expect("the calibration is short");
    let (mut steps, mut total, mut worst) = (0, 0, 0);

    let stack_before = cortex_m::register::msp::read() as usize;
    let digest = Tape::open().play(|server, now, from, datagram| {
        let (mut moves, mut stepped) = (0, false);
        let ticks = stopwatch.ticks(&mut || {
            server.handle(now, from, datagram, |_, event| {
                if let Event::Played(Input::Move(_, key), outcome) = event {
                    moves += 1;
                    stepped = matches!((key, outcome), (Move::Step(_), Outcome::Done));
                }
            });
        });
        // A blocked key would flatter the mean, and a sprint is many steps.
        if moves == 1 && stepped {
            let ticks = ticks.expect("a step is shorter than the counter");
            (steps, total, worst) = (steps + 1, total + ticks, ticks.max(worst));
        }
    });
    let stack = stack_before - deepest_stack();

    println!("digest {digest}");
    println!("state {}", size_of::<ChipServer>());
    println!("state_no_rock {}", size_of::<Server<SocketAddrV4, NoRock>>());
    println!("state_any_map {}", size_of::<Server<SocketAddrV4, AnyMap>>());
    println!("stack {stack}");
    println!("steps {steps}");
    println!("mean_step {}", total * CALIBRATION_INSTRUCTIONS / calibration / steps);
    println!("worst_step {}", worst * CALIBRATION_INSTRUCTIONS / calibration);
    semihosting::process::exit(0)
}
