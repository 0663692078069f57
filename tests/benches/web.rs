//! 26 browsers at ten keys a second, through the real gateway and server. Linux only.
//!
//! `cargo bench -p nuggets-tests --bench web`

use anyhow::Result;
use nuggets_tests::Dice;
use nuggets_tests::browser::{PAGE_FILES, Tab, gateway, get, hello};
use nuggets_tests::classic::free_steps;
use nuggets_tests::programs::Program;
use nuggets_tests::terminal::find;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use std::time::{Duration, Instant};

const BROWSERS: u8 = 26;
const KEYS: u32 = 200;
const BETWEEN_KEYS: Duration = Duration::from_millis(100);

#[derive(Default)]
struct Tally {
    /// From each key to the frame in which its player has moved.
    waits: Vec<Duration>,
    /// Keys that moved nobody before the next was due.
    unanswered: u32,
    /// Others' moves count too.
    bytes: usize,
}

/// Steps at random, but never on gold, so that the round goes on.
fn walk(mut tab: Tab, seed: u64) -> Tally {
    let (mut dice, mut tally) = (Dice::seed_from_u64(seed), Tally::default());
    let mut due = Instant::now() + BETWEEN_KEYS.mul_f64(dice.random());
    let mut awaited = None;
    for _ in 0..=KEYS {
        while let Some(left) = due.checked_duration_since(Instant::now()) {
            let _at_least = tab.socket.get_ref().set_read_timeout(Some(left));
            let Ok(len) = tab.receive() else { continue };
            tally.bytes += len;
            let arrived_at = Instant::now();
            if let Some((at, _)) = awaited.take_if(|(_, from)| *from != find(&tab.text(), '@')) {
                tally.waits.push(arrived_at - at);
            }
        }
        let screen = tab.text();
        tally.unanswered += u32::from(awaited.take().is_some());
        // It takes the first line for the word DISPLAY, and here that is the status.
        if let Some(key) = free_steps(screen.as_bytes()).choose(&mut dice) {
            awaited = Some((Instant::now(), find(&screen, '@')));
            tab.press(&char::from(*key).to_string());
        }
        due += BETWEEN_KEYS;
    }
    tally
}

fn main() -> Result<()> {
    let server = Program::server(["mine", "1", "--keep-open"]);
    let (gateway, at) = gateway(server.port(), &["--per-address", "26"]);
    println!(
        "the page, with its headers: {} bytes",
        PAGE_FILES.map(|it| get(at, it)).concat().len()
    );

    let alone = gateway.memory_kib("VmHWM")?;
    let mut tabs: Vec<_> = (0..BROWSERS).map(|it| Tab::open(at, &hello(it, "walker"))).collect();
    tabs.iter_mut().for_each(|tab| _ = tab.shows("nuggets unclaimed"));
    let walkers: Vec<_> =
        (0..).zip(tabs).map(|(seed, tab)| std::thread::spawn(move || walk(tab, seed))).collect();
    let tallies: Vec<_> = walkers.into_iter().map(|walker| walker.join().unwrap()).collect();

    let mut waits: Vec<_> = tallies.iter().flat_map(|tally| &tally.waits).collect();
    waits.sort();
    let at = |percent: usize| waits[(waits.len() - 1) * percent / 100];
    let unanswered: u32 = tallies.iter().map(|tally| tally.unanswered).sum();
    println!(
        "{} steps, shown in {:.1?} (median), {:.1?} (99%), {:.1?} (worst); {unanswered} keys showed none",
        waits.len(),
        at(50),
        at(99),
        at(100)
    );
    let bytes: usize = tallies.iter().map(|tally| tally.bytes).sum();
    println!("{} bytes to a browser for each of its steps", bytes / waits.len());
    let each = (gateway.memory_kib("VmHWM")? - alone) / u32::from(BROWSERS);
    println!("{alone} KiB for the gateway, and {each} KiB more for each browser");
    Ok(())
}
