//! Plays the file `tape` into the chosen game, and prints what that took, a figure to a line.
//!
//! Run it under QEMU's `-icount`, where the clock advances by the same time for each instruction.

#![no_std]
#![no_main]

use core::hint::black_box;
use core::sync::atomic::{Ordering, compiler_fence};
use nuggets_core::{Move, Outcome};
use nuggets_probe::chosen::{self, BUFFER_BYTES, CHOICES, Chosen, setup};
use nuggets_probe::{Digest, Host, Played, Turn, Work, play};
use semihosting::fs::File;
use semihosting::io::Read;
use semihosting::println;
use static_cell::ConstStaticCell;

static GAME: ConstStaticCell<Chosen> = ConstStaticCell::new(Chosen::new());
static BUFFER: ConstStaticCell<[u8; BUFFER_BYTES]> = ConstStaticCell::new([0; _]);

/// The tool reads these from the program's file, so it needs no QEMU for them.
#[expect(unsafe_code, reason = "the tool looks for this name")]
#[unsafe(no_mangle)]
static SIZES: [u32; chosen::SIZES.len()] = chosen::SIZES;

const PAINT: u32 = 0xa5a5_a5a5;
const PAINTED_WORDS: usize = 32 * 1024;
const CALIBRATION_CALLS: u64 = 1000;
const CALIBRATION_INSTRUCTIONS: u64 = 4 * 4 * 4 * 4;

#[cfg(target_arch = "arm")]
mod chip {
    use cortex_m::peripheral::{SYST, syst::SystClkSource};
    pub(super) use {cortex_m::asm::nop, cortex_m_rt::entry};

    const LONGEST_COUNT: u32 = 0x00ff_ffff;

    pub(super) fn start_clock() {
        let mut timer = timer();
        timer.set_clock_source(SystClkSource::Core);
        timer.set_reload(LONGEST_COUNT);
        timer.enable_counter();
    }

    #[expect(unsafe_code, reason = "the timer is needed where nothing can be passed in")]
    fn timer() -> SYST {
        // SAFETY: there are no interrupts, and no other handle on it is kept.
        unsafe { cortex_m::Peripherals::steal().SYST }
    }

    /// It counts down, and at least half of its range is left.
    pub(super) fn now() -> u32 {
        if timer().has_wrapped() || SYST::get_current() < LONGEST_COUNT / 2 {
            timer().clear_current();
        }
        SYST::get_current()
    }

    pub(super) fn since(start: u32) -> u32 {
        let ticks = start.wrapping_sub(SYST::get_current()) & LONGEST_COUNT;
        assert!(
            !timer().has_wrapped(),
            "one call took too many instructions for this chip to count"
        );
        ticks
    }
}

#[cfg(target_arch = "riscv32")]
mod chip {
    use riscv::register::minstret;
    pub(super) use {riscv::asm::nop, riscv_rt::entry};

    pub(super) fn start_clock() {}

    pub(super) fn now() -> u32 {
        minstret::read() as u32
    }

    pub(super) fn since(start: u32) -> u32 {
        now().wrapping_sub(start)
    }
}

/// Inlined, so that the game's calls have the frames that they have in any other program.
#[inline(always)]
fn ticks(work: impl FnOnce()) -> u32 {
    let start = chip::now();
    compiler_fence(Ordering::SeqCst);
    work();
    compiler_fence(Ordering::SeqCst);
    chip::since(start)
}

macro_rules! four_times {
    ($code:expr) => {{
        $code;
        $code;
        $code;
        $code
    }};
}

/// Some calls, and the ticks that they took.
#[derive(Clone, Copy, Default)]
struct Tally {
    calls: u64,
    ticks: u64,
    most: u64,
}

impl Tally {
    fn add(&mut self, ticks: u64) {
        self.calls += 1;
        self.ticks += ticks;
        self.most = ticks.max(self.most);
    }
}

/// Blocked moves count as neither steps nor sprints, as they would flatter a mean.
#[derive(Default)]
struct Gauge {
    digest: Digest,
    starts: Tally,
    steps: Tally,
    sprints: Tally,
    bots: Tally,
    bot_moves: u64,
    /// Every call from the first move on.
    in_play: Tally,
}

impl Host for Gauge {
    #[inline(never)]
    fn send(&mut self, to: u16, datagram: &[u8]) {
        self.digest.send(to, datagram);
    }

    #[inline(never)]
    fn show(&mut self, value: u32) {
        self.digest.show(value);
    }

    #[inline(always)]
    fn time(&mut self, work: Work, call: &mut impl FnMut() -> Played) {
        let mut played = None;
        let ticks = ticks(|| played = call());
        self.count(work, played, ticks);
    }
}

impl Gauge {
    #[inline(never)]
    fn count(&mut self, work: Work, played: Played, ticks: u32) {
        let ticks = ticks.into();
        match (work, played) {
            (Work::Start, _) => return self.starts.add(ticks),
            (Work::Bot, _) => {
                self.bots.add(ticks);
                self.bot_moves += u64::from(matches!(played, Some((_, Outcome::Done))));
            }
            (_, Some((Move::Step(_), Outcome::Done))) => self.steps.add(ticks),
            (_, Some((Move::Sprint(_), Outcome::Done))) => self.sprints.add(ticks),
            _ => {}
        }
        if self.steps.calls + self.sprints.calls > 0 {
            self.in_play.add(ticks);
        }
    }

    #[inline(never)]
    fn report(&self) {
        let total = |timed: fn() -> u32| (0..CALIBRATION_CALLS).map(|_| u64::from(timed())).sum();
        let overhead: u64 = total(|| ticks(|| {}));
        let nops =
            total(|| ticks(|| four_times!(four_times!(four_times!(four_times!(chip::nop()))))));
        let instructions = |ticks: u64, calls: u64| {
            let net = (ticks * CALIBRATION_CALLS).saturating_sub(calls * overhead);
            net * CALIBRATION_INSTRUCTIONS / (nops - overhead)
        };
        let mean = |tally: Tally, count: u64| {
            instructions(tally.ticks, tally.calls).checked_div(count).unwrap_or(0)
        };
        let moves = self.steps.calls + self.sprints.calls + self.bot_moves;
        println!("start {}", instructions(self.starts.most, 1));
        println!("mean_step {}", mean(self.steps, self.steps.calls));
        println!("dearest_step {}", instructions(self.steps.most, 1));
        println!("dearest_sprint {}", instructions(self.sprints.most, 1));
        println!("whole_key {}", mean(self.in_play, moves));
        if CHOICES.bots > 0 {
            println!("dearest_bot_move {}", instructions(self.bots.most, 1));
        }
        println!("digest {}", self.digest);
    }
}

#[inline(never)]
fn read_turn(tape: &mut File, buffer: &mut [u8]) -> Option<Turn> {
    let mut header = [0; 16];
    tape.read_exact(&mut header).ok()?;
    let turn = Turn::from_header(header);
    tape.read_exact(&mut buffer[..turn.len.into()]).expect("the tape is whole");
    Some(turn)
}

#[inline(never)]
fn play_tape(tape: &mut File, gauge: &mut Gauge) {
    let (game, buffer) = (GAME.take(), BUFFER.take());
    while let Some(turn) = read_turn(tape, buffer) {
        assert!(play(game, (setup, CHOICES), (turn, buffer), gauge), "the game fits");
    }
}

/// Paints the stack under this function, runs `work`, and gives how deep that went.
#[inline(never)]
#[expect(unsafe_code, reason = "only raw memory shows how far a stack has reached")]
fn stack_of(work: &mut dyn FnMut()) -> usize {
    let marker = 0_u32;
    let top = black_box(&raw const marker).expose_provenance();
    let word = |depth: usize| core::ptr::with_exposed_provenance_mut::<u32>(top - 4 * depth);
    // The first few words may be this function's own.
    // SAFETY: the linker script leaves more free RAM than this under the stack, and there are no
    // interrupts.
    (16..PAINTED_WORDS).for_each(|depth| unsafe { word(depth).write_volatile(PAINT) });
    work();
    // SAFETY: as above.
    let is_used = |depth: &usize| unsafe { word(*depth).read_volatile() } != PAINT;
    4 * (0..PAINTED_WORDS).rfind(is_used).unwrap_or(0)
}

/// Where the chip starts.
#[chip::entry]
fn main() -> ! {
    black_box(&SIZES);
    chip::start_clock();
    let (mut tape, mut gauge) = (File::open(c"tape").expect("there is a tape"), Gauge::default());
    println!("stack {}", stack_of(&mut || play_tape(&mut tape, &mut gauge)));
    gauge.report();
    semihosting::process::exit(0)
}

#[panic_handler]
fn panic(cause: &core::panic::PanicInfo<'_>) -> ! {
    println!("{cause}");
    semihosting::process::exit(1)
}
