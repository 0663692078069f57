//! Builds the game for a chip, weighs the program, and runs it in QEMU.

use crate::game::{Base, Game};
use crate::probe::{Probe, output_of};
use crate::report::Report;
use crate::script;
use anyhow::{Context, Result, bail, ensure};
use elf::abi::{SHF_ALLOC, SHF_WRITE, SHT_NOBITS};
use elf::{ElfBytes, endian::AnyEndian};
use std::env;
use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;
use wait_timeout::ChildExt;

const PATIENCE: Duration = Duration::from_secs(900);

/// Far more than a chip has, so that any game can be measured.
const CORTEX_M_MEMORY: &str = "MEMORY {
    FLASH : ORIGIN = 0x00000000, LENGTH = 2M
    RAM   : ORIGIN = 0x20000000, LENGTH = 2M
}";
const RISCV_MEMORY: &str = r#"MEMORY {
    FLASH : ORIGIN = 0x80000000, LENGTH = 2M
    RAM   : ORIGIN = 0x80200000, LENGTH = 2M
}
REGION_ALIAS("REGION_TEXT", FLASH);
REGION_ALIAS("REGION_RODATA", FLASH);
REGION_ALIAS("REGION_DATA", RAM);
REGION_ALIAS("REGION_BSS", RAM);
REGION_ALIAS("REGION_HEAP", RAM);
REGION_ALIAS("REGION_STACK", RAM);"#;

const CORTEX_M0: &str = "qemu-system-arm -machine microbit \
    -global nrf51-soc.flash-size=0x200000 -global nrf51-soc.sram-size=0x200000";
const RISCV: &str = "qemu-system-riscv32 -machine virt -bios none";

#[derive(Clone, Copy, Debug)]
pub(crate) struct Chip {
    pub(crate) target: &'static str,
    qemu: &'static str,
}

const CHIPS: [Chip; 6] = [
    Chip { target: "thumbv6m-none-eabi", qemu: CORTEX_M0 },
    Chip { target: "thumbv7m-none-eabi", qemu: "qemu-system-arm -machine mps2-an385" },
    Chip { target: "thumbv7em-none-eabi", qemu: "qemu-system-arm -machine mps2-an386" },
    Chip { target: "thumbv7em-none-eabihf", qemu: "qemu-system-arm -machine mps2-an386" },
    Chip { target: "riscv32imc-unknown-none-elf", qemu: RISCV },
    Chip { target: "riscv32imac-unknown-none-elf", qemu: RISCV },
];

impl Chip {
    pub(crate) fn named(target: &str) -> Result<Self, String> {
        let known = CHIPS.map(|chip| chip.target).join(", ");
        CHIPS.into_iter().find(|chip| chip.target == target).ok_or(format!("give one of {known}"))
    }

    /// Whether Rust's library for it is there, or in a sysroot that its cargo flags name.
    pub(crate) fn is_installed(self) -> bool {
        let variable = format!("CARGO_TARGET_{}_RUSTFLAGS", self.target.to_uppercase());
        let flags = env::var(variable.replace('-', "_")).unwrap_or_default();
        let mut rustc = Command::new(env::var_os("RUSTC").unwrap_or("rustc".into()));
        rustc.args(["--print", "target-libdir", "--target", self.target]);
        output_of(rustc.args(flags.split_whitespace()))
            .is_ok_and(|it| Path::new(it.trim()).is_dir())
    }

    fn build(self, program: &str, game: &Game, probe: &Probe) -> Result<PathBuf> {
        let mut cargo = probe.cargo("rustc", program, game);
        cargo.args(["--profile", "chip", "--target", self.target, "--", "-L"]).arg(&probe.folder);
        let memory = if self.qemu == RISCV { RISCV_MEMORY } else { CORTEX_M_MEMORY };
        probe.keep("memory.x", memory.as_bytes())?;
        output_of(cargo.arg("-Clink-arg=-Tlink.x"))?;
        Ok(probe.folder.join(self.target).join("chip").join(program))
    }

    /// Adds all that it can measure to `report`, and gives the sizes of the game's types.
    pub(crate) fn measure(
        self,
        game: &Game,
        probe: &Probe,
        report: &mut Report,
    ) -> Result<Vec<u64>> {
        report.machine = self.target.into();
        let (tape, digest) = script::record(game)?;
        let start_up = weigh(&self.build("bare", game, probe)?, report)?;
        let (map, book) = match game.args.on {
            Base::Client => (0, 0),
            _ => (game.map_bytes()?.len(), game.book.map_or(0, |book| book.as_bytes().len())),
        };
        let parts = [("map", map as u64), ("book", book as u64), ("vectors", start_up)];
        let code =
            parts.iter().fold(report.figures["flash"], |left, (_, it)| left.saturating_sub(*it));
        for (part, bytes) in parts.into_iter().chain([("code", code)]) {
            report.add(&format!("flash.{part}"), bytes);
        }

        let gauge = self.build("gauge", game, probe)?;
        probe.keep("tape", &tape)?;
        match self.run(&gauge, probe)? {
            Some(output) => {
                let played = read_figures(&output, report);
                if game.sends_what_the_desktop_does() {
                    ensure!(
                        played == Some(&digest),
                        "the chip played differently from the desktop, whose digest is {digest}:\n{output}"
                    );
                    report.digest = Some(digest);
                } else {
                    let why = "whether it plays as the desktop does, as the bots' names are cut";
                    report.missing.push(format!("{why}: give --name-bytes 12"));
                }
            }
            None => {
                let qemu = self.qemu.split(' ').next().unwrap_or_default();
                report.missing.push(format!("stack and instructions: install {qemu}"));
            }
        }
        sizes_in(&gauge)
    }

    /// `None` if QEMU isn't there.
    fn run(self, gauge: &Path, probe: &Probe) -> Result<Option<String>> {
        let (mut words, log) = (self.qemu.split_whitespace(), probe.folder.join("output"));
        let mut qemu = Command::new(words.next().unwrap_or_default());
        qemu.args(words).args(["-display", "none", "-monitor", "none", "-nic", "none"]);
        qemu.args(["-semihosting-config", "enable=on,target=native"]);
        qemu.args(["-icount", "shift=2,sleep=off", "-kernel"]).arg(gauge);
        let file = File::create(&log)?;
        qemu.current_dir(&probe.folder).stdin(Stdio::null()).stdout(file.try_clone()?).stderr(file);
        let mut child = match qemu.spawn() {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            spawned => spawned.context("can't run QEMU")?,
        };
        let Some(status) = child.wait_timeout(PATIENCE)? else {
            child.kill()?;
            bail!("the game took QEMU more than {} s", PATIENCE.as_secs());
        };
        let output = fs::read_to_string(log)?;
        ensure!(status.success(), "the game failed in QEMU:\n{output}");
        Ok(Some(output))
    }
}

/// Adds the gauge's figures to `report`, and gives its digest.
fn read_figures<'a>(output: &'a str, report: &mut Report) -> Option<&'a str> {
    let mut digest = None;
    for (name, value) in output.lines().filter_map(|line| line.split_once(' ')) {
        match (name, value.parse()) {
            ("digest", _) => digest = Some(value),
            ("stack", Ok(bytes)) => report.add_stack(bytes),
            (name, Ok(count)) => report.add(&format!("instructions.{name}"), count),
            // QEMU's own remarks.
            _ => {}
        }
    }
    digest
}

/// Adds a program's flash and statics to `report`, and gives the size of its vector table.
pub(crate) fn weigh(program: &Path, report: &mut Report) -> Result<u64> {
    let place = || program.display().to_string();
    let bytes = fs::read(program).with_context(place)?;
    let file = ElfBytes::<AnyEndian>::minimal_parse(&bytes);
    let file = file.ok().context("it is not an ELF file").with_context(place)?;
    let (Some(sections), Some(names)) = file.section_headers_with_strtab().with_context(place)?
    else {
        bail!("{}: it has no sections", place());
    };
    let mut vectors = 0;
    for section in sections.iter().filter(|section| section.sh_flags & u64::from(SHF_ALLOC) != 0) {
        let name = names.get(section.sh_name as usize)?;
        let is_in_flash = section.sh_type != SHT_NOBITS;
        let is_static = section.sh_flags & u64::from(SHF_WRITE) != 0;
        let is_spare_ram = [".stack", ".heap"].contains(&name);
        report.add("flash", if is_in_flash { section.sh_size } else { 0 });
        report.add("statics", if is_static && !is_spare_ram { section.sh_size } else { 0 });
        if name == ".vector_table" {
            vectors = section.sh_size;
        }
    }
    Ok(vectors)
}

fn sizes_in(gauge: &Path) -> Result<Vec<u64>> {
    let bytes = fs::read(gauge)?;
    let file = ElfBytes::<AnyEndian>::minimal_parse(&bytes)?;
    let (symbols, names) = file.symbol_table()?.context("the gauge has no symbols")?;
    let is_sizes = |name: u32| names.get(name as usize).is_ok_and(|name| name == "SIZES");
    let symbol =
        symbols.iter().find(|it| is_sizes(it.st_name)).context("the gauge has no sizes")?;
    let section = file.section_headers().context("no sections")?.get(symbol.st_shndx.into())?;
    let start = (section.sh_offset + symbol.st_value - section.sh_addr) as usize;
    let (words, _) = bytes[start..][..symbol.st_size as usize].as_chunks();
    Ok(words.iter().map(|word| u32::from_le_bytes(*word).into()).collect())
}
