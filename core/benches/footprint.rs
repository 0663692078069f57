//! Runs the footprint tool in `core/footprint`: `cargo bench --bench footprint -- --help`.
//!
//! The tool is a crate of its own, so that the core's tests needn't build all that it uses.

use std::env;
use std::process::{Command, ExitCode};

fn main() -> std::io::Result<ExitCode> {
    let manifest = concat!(env!("CARGO_MANIFEST_DIR"), "/footprint/Cargo.toml");
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["run", "--quiet", "--manifest-path", manifest, "--"]);
    cargo.args(env::args_os().skip(1).filter(|argument| argument != "--bench"));
    // Cargo has moved to this crate's folder, but the user's paths start from their own.
    if let Some(folder) = env::var_os("PWD") {
        cargo.current_dir(folder);
    }
    // Any other code makes cargo report a failure, but it passes the code on.
    Ok(ExitCode::from(cargo.status()?.code().unwrap_or(2) as u8))
}
