//! Drives servers over loopback, side by side with a floor: a server that has no game, and only
//! sends as many datagrams of the same size.
//!
//! `cargo bench -p nuggets-tests --bench load -- --help`

mod classic;
mod floor;
mod subject;
mod sync;

use anyhow::Result;
use clap::Parser;
use classic::Crowd;
use nuggets_core::map::Map;
use nuggets_map_tools::load_map;
use nuggets_tests::programs::{root, server_path};
use std::path::{Path, PathBuf};
use std::time::Duration;
use subject::{Figures, Subject};

const ROUNDS: usize = 101;
const ROUND: Duration = Duration::from_millis(25);

/// Measures our server, and any other classic servers, against the floor.
#[derive(Parser)]
struct Cli {
    /// Another server's command. It is given MAP and SEED, and must print `port N`
    #[arg(long = "server", value_name = "COMMAND")]
    others: Vec<String>,
    /// Map files, from the top of the repository
    #[arg(long = "map", value_name = "FILE", default_values = ["maps/mine.txt", "maps/citadel.txt"])]
    maps: Vec<PathBuf>,
    /// Numbers of players. A spectator always joins them
    #[arg(long, value_delimiter = ',', default_value = "1,4,26")]
    players: Vec<usize>,
    /// Keep every server on this core. Run the benchmark under `taskset` to place the clients
    #[arg(long, value_name = "N")]
    server_core: Option<String>,
    /// Leave out the comparison with the sync protocol
    #[arg(long)]
    no_sync: bool,
    #[arg(long, hide = true)]
    floor: Option<usize>,
    /// Given by `cargo bench`.
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> Result<()> {
    let cli = Cli::parse();
    if let Some(display_bytes) = cli.floor {
        return floor::serve(display_bytes);
    } else if !cli.bench {
        return Ok(());
    }
    std::env::set_current_dir(root())?;
    for path in &cli.maps {
        let map = load_map(path, 0)?;
        println!("\n{}, {}x{}\n", path.display(), map.size().rows, map.size().columns);
        println!("| players | server | CPU/key | of floor | median | 99% | bytes/key | peak RSS |");
        println!("|--:|---|--:|--:|--:|--:|--:|--:|");
        for players in &cli.players {
            compare(&cli, path, &map, *players)?;
        }
    }
    if let Some(path) = cli.maps.first()
        && !cli.no_sync
    {
        compare_with_sync(&cli, path, &*load_map(path, 0)?)?;
    }
    Ok(())
}

fn start(cli: &Cli, name: &str, command: &[&str]) -> Result<Subject> {
    let pin = cli.server_core.iter().flat_map(|core| ["taskset", "-c", core]);
    Subject::start(name, &Vec::from_iter(pin.chain(command.iter().copied())))
}

fn ours(cli: &Cli, name: &str, map: &Path, flags: &[&str]) -> Result<Subject> {
    let command = [server_path().to_str().unwrap(), map.to_str().unwrap(), "1"];
    start(cli, name, &[&command, flags].concat())
}

fn floor(cli: &Cli, map: &Map) -> Result<Subject> {
    let cells = usize::from(map.size().rows) * (usize::from(map.size().columns) + 1);
    let (this, bytes) = (std::env::current_exe()?, "DISPLAY\n".len() + cells);
    start(cli, "floor", &[this.to_str().unwrap(), "--floor", &bytes.to_string()])
}

/// The servers take short turns, so that whatever else the machine does slows them all alike.
fn compare(cli: &Cli, path: &Path, map: &Map, players: usize) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let recording = folder.path().join("load.nuggets");
    let mut subjects = vec![floor(cli, map)?, ours(cli, "ours", path, &[])?];
    if players == nuggets_core::MAX_PLAYERS {
        subjects.push(ours(
            cli,
            "ours, recording",
            path,
            &["--record", recording.to_str().unwrap()],
        )?);
    }
    for command in &cli.others {
        let words: Vec<_> =
            command.split_whitespace().chain([path.to_str().unwrap(), "1"]).collect();
        subjects.push(start(cli, command, &words)?);
    }
    let crowds = subjects.into_iter().map(|subject| Crowd::join(subject, players));
    let mut crowds = crowds.collect::<Result<Vec<_>>>()?;
    for _ in 0..ROUNDS {
        crowds.iter_mut().try_for_each(|crowd| crowd.press_for(ROUND, Duration::ZERO))?;
    }
    let rows: Vec<_> = crowds.into_iter().map(Crowd::figures).collect();
    for row in &rows {
        let Figures { name, cpu, median, slow, bytes, peak_kib, .. } = row;
        let ratio = row.cpu_ratio(&rows[0]);
        println!(
            "| {players} | {name} | {cpu:.1} µs | {ratio:.2} | {median:.0} µs | {slow:.0} µs | {bytes:.0} | {peak_kib} KiB |"
        );
    }
    Ok(())
}

/// At a human pace a server wakes cold for every key, so the floor is given the same pace.
fn compare_with_sync(cli: &Cli, path: &Path, map: &Map) -> Result<()> {
    const PLAYERS: usize = nuggets_core::MAX_PLAYERS;
    let (spell, between_keys) = (Duration::from_secs(1), Duration::from_millis(100));
    let mut classic = Crowd::join(floor(cli, map)?, PLAYERS)?;
    let mut flat_out = Crowd::join(floor(cli, map)?, PLAYERS)?;
    let mut plain = sync::Crowd::join(ours(cli, "ours, plain", path, &[])?, PLAYERS, false)?;
    let mut private = sync::Crowd::join(ours(cli, "ours, private", path, &[])?, PLAYERS, true)?;
    for _ in 0..15 {
        classic.press_for(spell, between_keys / PLAYERS as u32)?;
        flat_out.press_for(ROUND, Duration::ZERO)?;
        plain.walk_for(spell, between_keys)?;
        private.walk_for(spell, between_keys)?;
    }
    let (classic, flat_out) = (classic.figures(), flat_out.figures());
    let (plain, private) = (plain.figures(), private.figures());
    println!("\n{}, {PLAYERS} players at ten keys a second, and a spectator\n", path.display());
    println!("| per key | bytes, with headers | CPU | private sync's CPU, as a ratio |");
    println!("|---|--:|--:|--:|");
    for (label, row) in [
        ("classic floor, at the same pace", &classic),
        ("classic floor, flat out", &flat_out),
        ("plain sync", &plain),
        ("private sync", &private),
    ] {
        let (bytes, cpu, ratio) = (row.bytes_on_wire, row.cpu, private.cpu_ratio(row));
        println!("| {label} | {bytes:.0} | {cpu:.1} µs | {ratio:.2} |");
    }
    Ok(())
}
