//! Turns a program for the RP2040 into a UF2 file: `uf2 ELF FILE`.

use anyhow::{Context, Result, bail};
use elf2flash_core::{NoProgress, boards::RP2040, elf2uf2};
use std::fs;

fn main() -> Result<()> {
    let [_, program, file] = &Vec::from_iter(std::env::args_os())[..] else {
        bail!("usage: uf2 ELF FILE")
    };
    let mut blocks = Vec::new();
    elf2uf2(fs::read(program)?, &mut blocks, &RP2040, NoProgress)?;
    fs::write(file, blocks).with_context(|| format!("can't write {}", file.display()))
}
