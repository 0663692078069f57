//! What surrounds a server that lasts. These need more than Rust, so `.ci/deployed` runs them.

mod damaged_state;
mod discovery;
mod far;
mod firewall;
mod guests;
mod namespace;
mod python_bot;
mod ssh;
mod unit;

use nuggets_tests::programs::{Program, root};
use std::path::PathBuf;
use std::process::Command;

fn shipped(name: &str) -> PathBuf {
    root().join("host-server/deploy").join(name)
}

/// Runs a command whose words have no spaces, and gives its stdout.
#[track_caller]
fn run(line: &str) -> String {
    let (program, args) = line.split_once(' ').unwrap();
    Program::spawn(Command::new(program).args(args.split(' '))).finish().succeeded().stdout
}
