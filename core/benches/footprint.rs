//! Shows where the bytes of a server's state go, and how they grow with the map and the players.
//!
//! A part's size is what the server loses when its capacity for that part is set to nothing. The
//! sizes are this machine's: a 32-bit chip's are a few bytes less.

use nuggets_core::map::Map;
use nuggets_core::{Capacity, MAX_PLAYERS, Name, Round, Server};
use std::net::SocketAddrV4;

/// A server is a round and its sessions, and a round is a map and the game on it.
#[derive(Clone, Copy)]
struct Bytes {
    map: usize,
    game: usize,
    sessions: usize,
}

impl Bytes {
    fn of<C: Capacity>() -> Self {
        let (map, round) = (size_of::<Map<C>>(), size_of::<Round<C>>());
        Self { map, game: round - map, sessions: size_of::<Server<SocketAddrV4, C>>() - round }
    }

    fn total(self) -> usize {
        self.map + self.game + self.sessions
    }
}

macro_rules! bytes {
    ($($limits:tt)*) => {{
        nuggets_core::capacity!(Chosen { $($limits)* });
        Bytes::of::<Chosen>()
    }};
}

/// The default map's tiles other than rock, and its runs of room spots.
const TILES: usize = 743;
const RUNS: usize = 28;

fn print_parts() {
    let whole = bytes!(tiles: TILES, runs: RUNS);
    let no_tiles = bytes!(tiles: 0);
    let no_quests = bytes!(tiles: 0, quests: 0, tasks: 0);
    let no_gold = bytes!(tiles: 0, quests: 0, tasks: 0, piles: 0);
    let nobody = bytes!(tiles: 0, quests: 0, tasks: 0, piles: 0, players: 0, spectators: 0);
    let names = MAX_PLAYERS * size_of::<Name>();
    let parts = [
        ("map", whole.map),
        ("what players remember of it", whole.game - no_tiles.game),
        ("quest records", no_tiles.game - no_quests.game),
        ("gold, and who sees it", no_quests.game - no_gold.game),
        ("names", names),
        ("the rest of the players", no_gold.game - nobody.game - names),
        ("sessions", whole.sessions - nobody.sessions),
        ("rules, dice, rate limits and the rest", nobody.game + nobody.sessions),
        ("all state", whole.total()),
    ];
    println!("\n| {:<38} |  bytes | share |\n|---|--:|--:|", "the default map, with 26 players");
    for (part, bytes) in parts {
        let share = 100.0 * bytes as f64 / whole.total() as f64;
        println!("| {part:<38} | {bytes:>6} | {share:>4.0}% |");
    }
}

macro_rules! print_growth {
    ($label:literal, $rows:literal x $columns:literal, $tiles:expr, $runs:expr) => {
        print_growth!($label, $rows x $columns, $tiles, $runs, [1, 4, 12, 26])
    };
    ($label:literal, $rows:literal x $columns:literal, $tiles:expr, $runs:expr, [$($players:literal),*]) => {{
        print!("| {:<24} | {:>5} |", format!("{}x{} {}", $rows, $columns, $label), $tiles);
        $(
            let bytes = bytes!(
                rows: $rows, columns: $columns, tiles: $tiles, runs: $runs, players: $players
            );
            print!(" {:>10} |", bytes.total());
        )*
        println!();
    }};
}

fn main() {
    let switch = |is_on| if is_on { "on" } else { "off" };
    let (quests, sync) = (switch(cfg!(feature = "quests")), switch(cfg!(feature = "sync")));
    println!("A server's state with `quests` {quests} and `sync` {sync}.");
    print_parts();

    println!("\n| {:<24} | tiles |   1 player |  4 players | 12 players | 26 players |", "map");
    println!("|---|--:|--:|--:|--:|--:|");
    print_growth!("with one room", 7 x 20, 140, 5);
    print_growth!("the default", 21 x 79, TILES, RUNS);
    print_growth!("with no rock", 21 x 79, 21 * 79, 21);
    print_growth!("half rock", 42 x 146, 21 * 146, 140);
    print_growth!("half rock", 200 x 320, 100 * 320, 1400);
}
