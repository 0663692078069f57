//! Plays a tape on a Cortex-M, and prints what it took in state, stack and instructions.
//!
//! Run it under QEMU's `-icount`, where the clock advances by the same time for each instruction.

#![no_std]
#![no_main]

use core::net::SocketAddrV4;
use cortex_m::peripheral::{SYST, syst::SystClkSource};
use cortex_m_rt::{STACK_PAINT_VALUE, entry};
use nuggets_core::bot::{Rival, Router};
use nuggets_core::{Client, Move, Outcome, Server, capacity};
use nuggets_replay::chip::{Fitted, Player, RUNS, SERVER, TILES};
use nuggets_replay::{Meter, Work};
use semihosting::println;

capacity!(NoRock { runs: 21 });
capacity!(AnyMap {});
capacity!(Tabled { tiles: TILES, runs: RUNS, baked: true, sight_table: true });
capacity!(ShortNames { tiles: TILES, runs: RUNS, baked: true, name_bytes: 8 });

const LONGEST_COUNT: u32 = 0x00ff_ffff;
const CALIBRATION_INSTRUCTIONS: u64 = 4 * 4 * 4 * 4 * 4;

macro_rules! four_times {
    ($code:expr) => {{
        $code;
        $code;
        $code;
        $code
    }};
}

struct Stopwatch {
    timer: SYST,
    /// The ticks that timing nothing takes.
    overhead: u32,
    /// The ticks that [`CALIBRATION_INSTRUCTIONS`] take.
    calibration: u32,
}

impl Stopwatch {
    fn new(mut timer: SYST) -> Self {
        timer.set_clock_source(SystClkSource::Core);
        timer.set_reload(LONGEST_COUNT);
        timer.enable_counter();
        let mut stopwatch = Self { timer, overhead: 0, calibration: 0 };
        stopwatch.overhead = stopwatch.ticks(&mut || {});
        stopwatch.calibration = stopwatch.ticks(&mut || {
            four_times!(four_times!(four_times!(four_times!(four_times!(cortex_m::asm::nop())))));
        });
        stopwatch
    }

    #[inline(never)]
    fn ticks(&mut self, work: &mut dyn FnMut()) -> u32 {
        self.timer.clear_current();
        while SYST::get_current() == 0 {}
        let start = SYST::get_current();
        work();
        let end = SYST::get_current();
        assert!(!self.timer.has_wrapped(), "the work is shorter than the counter");
        (start - end).saturating_sub(self.overhead)
    }

    fn instructions(&self, ticks: u64) -> u64 {
        ticks * CALIBRATION_INSTRUCTIONS / u64::from(self.calibration)
    }
}

/// What one game took, in ticks.
#[derive(Default)]
struct Tally {
    start: u32,
    /// Moves that weren't blocked, which would flatter a mean, and the steps among them.
    moves: u32,
    steps: u32,
    in_steps: u64,
    /// All that the server did from the first move on.
    in_play: u64,
    worst_step: u32,
    worst_sprint: u32,
}

struct Gauge {
    stopwatch: Stopwatch,
    tally: Tally,
}

impl Meter for Gauge {
    fn run(&mut self, work: Work, call: &mut dyn FnMut() -> Option<(Move, Outcome)>) {
        let (mut played, tally) = (None, &mut self.tally);
        let ticks = self.stopwatch.ticks(&mut || played = call());
        match (work, played) {
            (Work::Start, _) => tally.start = ticks,
            (_, Some((Move::Step(_), Outcome::Done))) => {
                tally.moves += 1;
                tally.steps += 1;
                tally.in_steps += u64::from(ticks);
                tally.worst_step = ticks.max(tally.worst_step);
            }
            (_, Some((Move::Sprint(_), Outcome::Done))) => {
                (tally.moves, tally.worst_sprint) =
                    (tally.moves + 1, ticks.max(tally.worst_sprint));
            }
            _ => {}
        }
        if tally.moves > 0 {
            tally.in_play += u64::from(ticks);
        }
    }
}

impl Gauge {
    /// Prints the figures of a game, and is then ready for another.
    #[inline(never)]
    fn report(&mut self, form: &str) {
        let tally = core::mem::take(&mut self.tally);
        for (name, ticks, count) in [
            ("start", tally.start.into(), 1),
            ("mean_step", tally.in_steps, tally.steps),
            ("worst_step", tally.worst_step.into(), 1),
            ("worst_sprint", tally.worst_sprint.into(), 1),
            ("key", tally.in_play, tally.moves),
        ] {
            println!("{name}_{form} {}", self.stopwatch.instructions(ticks) / u64::from(count));
        }
    }
}

#[cfg(feature = "baked")]
mod baked {
    use super::*;
    use nuggets_core::bot::{Crew, Skill};
    use nuggets_core::map::Baked;
    use nuggets_core::{Input, Round, Setup};
    use semihosting::io::Read;
    use static_cell::ConstStaticCell;

    pub static SERVER: ConstStaticCell<Server<SocketAddrV4, Tabled>> =
        ConstStaticCell::new(Server::new());

    /// The map that was left beside the tape.
    pub fn map() -> &'static Baked {
        static MAP: static_cell::StaticCell<Baked> = static_cell::StaticCell::new();
        static BYTES: ConstStaticCell<[u8; 16 * 1024]> = ConstStaticCell::new([0; _]);
        let mut file = semihosting::fs::File::open(c"tape.baked").expect("there is a baked map");
        let bytes = BYTES.take();
        let len = file.read(bytes).expect("it can be read");
        println!("baked_map {len}");
        MAP.init(Baked::from_bytes(&bytes[..len]).expect("it is sound, and at most 16 KiB"))
    }

    /// The dearest move of three hard bots, over three whole games.
    #[inline(never)]
    pub fn worst_bot_move(map: &Baked, stopwatch: &mut Stopwatch) -> u64 {
        capacity!(Small { tiles: TILES, runs: RUNS, players: 3, baked: true, sight_table: true });
        let (mut round, mut router) = (Round::<Small>::new(), Router::new());
        let (mut crew, mut worst) = (Crew::<Small, 3>::new(), 0);
        for seed in 0..3 {
            round.start(&Setup::baked(map, seed)).expect("the game fits");
            crew.clear();
            while crew.hire(Skill::Hard, seed, |name| round.apply(Input::Join(name))) {}
            let mut now = 0;
            while let Some(next) = crew.poll_at(now, &round) {
                let mut chosen = None;
                let ticks =
                    stopwatch.ticks(&mut || chosen = crew.poll_move(next, &round, &mut router));
                if let Some((letter, key)) = chosen {
                    round.apply(Input::Move(letter, key));
                }
                now = next;
                worst = ticks.max(worst);
            }
        }
        stopwatch.instructions(worst.into())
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
    let mut gauge = Gauge { stopwatch: Stopwatch::new(peripherals.SYST), tally: Tally::default() };
    let mut player = Player::take();

    let stack_before = cortex_m::register::msp::read() as usize;
    println!(
        "digest {}",
        player.play(SERVER.take(), |text, seed| nuggets_core::Setup::new(text, seed), &mut gauge)
    );
    gauge.report("text");
    #[cfg(feature = "baked")]
    let map = baked::map();
    #[cfg(feature = "baked")]
    {
        println!(
            "digest {}",
            player.play(
                baked::SERVER.take(),
                |_, seed| nuggets_core::Setup::baked(map, seed),
                &mut gauge
            )
        );
        gauge.report("table");
    }
    println!("stack {}", stack_before - deepest_stack());
    #[cfg(feature = "baked")]
    if !cfg!(feature = "full") {
        println!("bot_move {}", baked::worst_bot_move(map, &mut gauge.stopwatch));
    }

    println!("state_text {}", size_of::<Server<SocketAddrV4, Fitted>>());
    println!("state_baked {}", size_of::<Server<SocketAddrV4, Tabled>>());
    println!("state_short_names {}", size_of::<Server<SocketAddrV4, ShortNames>>());
    println!("state_no_rock {}", size_of::<Server<SocketAddrV4, NoRock>>());
    println!("state_any_map {}", size_of::<Server<SocketAddrV4, AnyMap>>());
    println!("state_client {}", size_of::<Client<{ 21 * 80 }>>());
    println!("state_compact {}", size_of::<Client<{ 21 * 80 }, nuggets_core::view::Compact>>());
    println!("state_router {}", size_of::<Router<Fitted>>());
    println!("state_rival {}", size_of::<Rival<Fitted>>());
    semihosting::process::exit(0)
}
