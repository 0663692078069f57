//! Measures what a Nuggets game takes. `docs/footprint.md` is the manual.

mod chip;
mod game;
mod probe;
mod report;
mod script;
mod source;

use anyhow::{Result, bail};
use chip::Chip;
use clap::Parser;
use game::{Game, GameArgs};
use nuggets_desktop::cli;
use probe::Probe;
use report::{Column, Report};
use std::path::PathBuf;
use std::process::ExitCode;

const OUTPUT: &str = "What to print";

/// Measures the RAM, the flash and the instructions that your game takes.
#[derive(Parser)]
#[command(name = "footprint", bin_name = "cargo bench --bench footprint --")]
struct Cli {
    #[command(flatten)]
    game: GameArgs,
    /// Build it for this chip, such as thumbv6m-none-eabi, and run it if QEMU is there
    #[arg(long, value_name = "TRIPLE", value_parser = Chip::named, group = "built")]
    target: Option<Chip>,
    /// Measure this ELF file, which you have built, in place of a game
    #[arg(long, value_name = "FILE", conflicts_with = "game", group = "built")]
    program: Option<PathBuf>,
    /// The stack of that program, if you have measured it
    #[arg(long, value_name = "BYTES", requires = "program", conflicts_with_all = ["game", "target"])]
    stack: Option<u64>,

    /// Print JSON
    #[arg(long, help_heading = OUTPUT)]
    json: bool,
    /// Keep the figures under this name
    #[arg(long, value_name = "NAME", value_parser = parse_name, help_heading = OUTPUT)]
    save: Option<String>,
    /// Show how each figure differs from those saved under this name
    #[arg(long, value_name = "NAME", value_parser = parse_name, help_heading = OUTPUT)]
    against: Option<String>,
    /// Exit with 1 unless it fits so many bytes, such as 16K,256K
    #[arg(long, value_name = "RAM,FLASH", value_parser = parse_room, requires = "built", help_heading = OUTPUT)]
    fits: Option<(u64, u64)>,
    /// Print these figures as the cells of a Markdown row, and exit with 1 if one is over its budget
    #[arg(long, value_name = "NAME[<=BUDGET],...", value_delimiter = ',', help_heading = OUTPUT)]
    #[arg(conflicts_with_all = ["json", "against"])]
    row: Vec<Column>,
}

fn parse_name(text: &str) -> Result<String, &'static str> {
    let is_plain = text.chars().all(|it| it.is_ascii_alphanumeric() || "-_".contains(it));
    if is_plain && (1..=64).contains(&text.len()) {
        Ok(text.into())
    } else {
        Err("give up to 64 letters, digits, - and _")
    }
}

fn parse_room(text: &str) -> Result<(u64, u64), &'static str> {
    let bytes = |text: &str| {
        let text = text.trim().to_uppercase();
        let number = text.trim_end_matches(char::is_alphabetic);
        let unit = match &text[number.len()..] {
            "" | "B" => 1,
            "K" | "KB" | "KIB" => 1 << 10,
            "M" | "MB" | "MIB" => 1 << 20,
            _ => return None,
        };
        number.trim_end().parse::<u64>().ok()?.checked_mul(unit)
    };
    let room = text.split_once(',').and_then(|(ram, flash)| bytes(ram).zip(bytes(flash)));
    room.ok_or("give the RAM and the flash in bytes, K or M, such as 16K,256K")
}

fn measure(cli: &Cli, probe: &Probe) -> Result<Report> {
    let mut report = Report::default();
    if let Some(program) = &cli.program {
        report.subject = program.display().to_string();
        chip::weigh(program, &mut report)?;
        match cli.stack {
            Some(stack) => report.add_stack(stack),
            None => report.missing.push("the stack, which --stack gives".into()),
        }
        return Ok(report);
    }
    let game = Game::load(&cli.game)?;
    let names = source::write(&game, probe)?;
    report.subject = game.to_string();
    report.capacity = source::lines_to_paste(&game);
    let sizes = match &cli.target {
        Some(chip) if chip.is_installed() => chip.measure(&game, probe, &mut report)?,
        absent => {
            let how = match absent {
                Some(chip) => format!("run `rustup target add {}`", chip.target),
                None => "give --target, such as thumbv6m-none-eabi".into(),
            };
            report.missing.push(format!("flash, statics, stack and instructions: {how}"));
            report.machine = format!("this machine, with {}-bit pointers", usize::BITS);
            probe.sizes_here(&game)?
        }
    };
    names.add_state(&game, &sizes, &mut report);
    Ok(report)
}

/// Returns whether it fits.
fn run(cli: &Cli) -> Result<bool> {
    let probe = Probe::open()?;
    let before = cli.against.as_ref().map(|name| Report::load(&probe.folder, name)).transpose()?;
    let report = measure(cli, &probe)?;
    if let Some(name) = &cli.save {
        report.save(&probe.folder, name)?;
    }
    let mut over = Vec::new();
    if !cli.row.is_empty() {
        cli::print(report.row(&cli.row, &mut over)?)?;
    } else if cli.json {
        cli::print(report.to_json(before.as_ref()))?;
    } else {
        cli::print(report.to_text(before.as_ref()))?;
    }
    if let Some((ram, flash)) = cli.fits {
        for (name, room) in [("statics", ram), ("ram", ram), ("flash", flash)] {
            over.extend(report.excess(name, room));
        }
        if over.is_empty() && !report.figures.contains_key("ram") {
            bail!("can't tell whether it fits without {}", report.missing.join("; "));
        }
    }
    over.iter().for_each(|line| eprintln!("footprint: {line}"));
    Ok(over.is_empty())
}

/// An error exits with 2, so that 1 always means "too large".
fn main() -> ExitCode {
    cli::run(|cli: Cli| match run(&cli) {
        Ok(fits) => Ok(ExitCode::from(u8::from(!fits))),
        Err(error) => {
            for line in format!("footprint: {error:#}").lines() {
                eprintln!("{}", nuggets_desktop::printable(line));
            }
            Ok(ExitCode::from(2))
        }
    })
}
