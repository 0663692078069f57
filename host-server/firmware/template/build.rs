//! Bakes `map.txt`, and links with `memory.x`.

use nuggets_map_tools::{SightTable, bake_file};
use std::{env, error::Error, fs, path::Path};

fn main() -> Result<(), Box<dyn Error>> {
    let map = bake_file("map.txt", SightTable::Without)?;
    fs::write(Path::new(&env::var("OUT_DIR")?).join("map"), map)?;

    println!("cargo::rustc-link-search={}", env::var("CARGO_MANIFEST_DIR")?);
    println!("cargo::rustc-link-arg=-Tlink.x");
    println!("cargo::rerun-if-changed=map.txt");
    println!("cargo::rerun-if-changed=memory.x");
    Ok(())
}
