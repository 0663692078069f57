//! Links for the QEMU machine that goes with the target.

use std::{env, fs, io, path::Path};

fn main() -> io::Result<()> {
    let memory = match env::var("TARGET").unwrap_or_default().as_str() {
        "thumbv6m-none-eabi" => "memory/microbit.x",
        "thumbv7m-none-eabi" => "memory/lm3s6965.x",
        "riscv32imc-unknown-none-elf" => "memory/virt.x",
        _ => return Ok(()),
    };
    let out = env::var("OUT_DIR").map_err(io::Error::other)?;
    fs::copy(memory, Path::new(&out).join("memory.x"))?;
    println!("cargo::rerun-if-changed={memory}");
    println!("cargo::rustc-link-arg-bins=-L{out}");
    println!("cargo::rustc-link-arg-bins=-Tlink.x");
    Ok(())
}
