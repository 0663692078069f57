//! The Embassy server on a Cortex-M3 with 64 KiB of RAM. All but [`board`] is what the Pico runs.

#![no_std]
#![no_main]

mod board;

use board::{Ethernet, print, println};
use embassy_executor::Spawner;
use embassy_net::{Config, Runner, Stack, StackResources, StaticConfigV4};
use nuggets_core::server::Event;
use nuggets_core::table::Plan;
use nuggets_core::{Capacity, Input, Outcome, Round};
use nuggets_embassy::{PORT, Report, STATE_BYTES, Watch, Watchful, number, serve_plan};
use static_cell::StaticCell;

const BOTS: usize = number(option_env!("NUGGETS_BOTS"), 0);
/// 0 is for ever.
const ROUNDS: usize = number(option_env!("NUGGETS_ROUNDS"), 1);
/// For the tasks, the clock and the executor.
const OTHER_STATICS: usize = 1536;

const _: () = assert!(
    STATE_BYTES + size_of::<StackResources<1>>() + OTHER_STATICS
        <= number(option_env!("STATIC_BYTES"), 0),
    "the map is too large for this chip: it has more tiles or rooms than the RAM can hold"
);

#[cortex_m_rt::entry]
fn main() -> ! {
    board::run(start)
}

// Not inlined, so that the stack which builds the network is free again for the game.
#[inline(never)]
fn start(spawner: Spawner) {
    static WATCH: StaticCell<Watch> = StaticCell::new();
    static RESOURCES: StaticCell<StackResources<1>> = StaticCell::new();

    let (watch, resources) =
        (&*WATCH.init(Watch::new(PORT)), RESOURCES.init(StackResources::new()));
    let config = Config::ipv4_static(StaticConfigV4 {
        address: board::ADDRESS,
        gateway: Some(board::ROUTER),
        dns_servers: Default::default(),
    });
    let (stack, runner) =
        embassy_net::new(Watchful::new(Ethernet, watch), config, resources, random());
    spawner.spawn(run_network(runner).expect("it is spawned once"));
    spawner.spawn(run_game(stack, watch).expect("it is spawned once"));
}

#[embassy_executor::task]
async fn run_network(mut runner: Runner<'static, Watchful<'static, Ethernet>>) -> ! {
    runner.run().await
}

#[embassy_executor::task]
async fn run_game(stack: Stack<'static>, watch: &'static Watch) -> ! {
    let mut plan = Plan::default();
    plan.bots = BOTS as u8;
    plan.rounds = (ROUNDS > 0).then_some(ROUNDS as u32);
    let mut chosen = board::chosen_seed();
    let next_seed = || {
        let Some(seed) = chosen else { return random() };
        chosen = Some(seed.wrapping_add(1));
        seed
    };
    serve_plan(stack, watch, plan, next_seed, board::entropy(), log).await;
    board::power_off()
}

fn random() -> u64 {
    u128::from_le_bytes(board::entropy()) as u64
}

fn log<C: Capacity>(report: Report<'_>, round: &Round<C>) {
    match report {
        Report::Dealt(seed) => println!("seed {seed}"),
        Report::NotSent { to, len } => println!("not sent: {len} bytes to {to}"),
        Report::Game(Event::Played(input, outcome)) => {
            match (input, outcome) {
                (Input::Join(name), Outcome::Joined(letter)) => {
                    println!("{letter} joined: {}", name.as_str());
                }
                (Input::Leave(letter), _) => println!("{letter} left"),
                _ => {}
            }
            if round.is_over() {
                print!("{}", round.summary());
            }
        }
        Report::Game(_) => {}
    }
}
