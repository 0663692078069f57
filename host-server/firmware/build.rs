//! Links the image for the LM3S6965, and shares its RAM out between the stack and the statics.

use std::{env, fs};

const RAM_BYTES: usize = 64 * 1024;
const FRAGMENTS: &str = "SMOLTCP_FRAGMENTATION_BUFFER_SIZE";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-env-changed={FRAGMENTS}");
    let fragments: usize = env::var(FRAGMENTS).map_or(Ok(8192), |bytes| bytes.parse())?;
    // embassy-net builds its interface on the stack, with that buffer in it.
    let stack = (2 * fragments.next_multiple_of(8) + 8 * 1024).min(RAM_BYTES);
    let statics = RAM_BYTES - stack;
    println!("cargo::rustc-env=STATIC_BYTES={statics}");

    let memory = format!(
        "/* The stack lies below everything else, so an overflow corrupts nothing. */
        MEMORY {{
            FLASH : ORIGIN = 0, LENGTH = 256K
            RAM   : ORIGIN = 0x20000000 + {stack}, LENGTH = {statics}
        }}
        _stack_end = 0x20000000;
        _stack_start = ORIGIN(RAM);"
    );
    let folder = env::var("OUT_DIR")?;
    fs::write(format!("{folder}/memory.x"), memory)?;
    println!("cargo::rustc-link-search={folder}");
    println!("cargo::rustc-link-arg-bins=-Tlink.x");
    Ok(())
}
