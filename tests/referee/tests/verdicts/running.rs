//! Runs the referee on a stand-in.

use serde_json::Value;
use std::process::{Command, Output};

/// A test must not run out of time on a busy machine.
const PATIENCE: [&str; 2] = ["--time-limit", "900"];

pub(crate) fn referee() -> Command {
    Command::new(env!("CARGO_BIN_EXE_nuggets-referee"))
}

pub(crate) fn judging(role: &str, quirks: &str, checks: &str, flags: &[&str]) -> Command {
    let mut command = referee();
    command.arg(role).args(flags);
    if !flags.contains(&PATIENCE[0]) {
        command.args(PATIENCE);
    }
    if !checks.is_empty() {
        command.args(["--only", checks]);
    }
    command.arg("--").arg(std::env::current_exe().unwrap()).args(["stand-in", role, quirks]);
    command
}

pub(crate) struct Ended {
    pub(crate) code: Option<i32>,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

pub(crate) fn finish(command: &mut Command) -> Ended {
    let Output { status, stdout, stderr } = command.output().unwrap();
    let [stdout, stderr] = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Ended { code: status.code(), stdout, stderr }
}

/// The exit code, and the program's part of the JSON.
pub(crate) fn verdict(
    role: &str,
    quirks: &str,
    checks: &str,
    flags: &[&str],
) -> (Option<i32>, Value) {
    let ended = finish(&mut judging(role, quirks, checks, &[flags, &["--json"]].concat()));
    let report: Value = serde_json::from_str(&ended.stdout).expect(&ended.stderr);
    (ended.code, report["programs"][0].clone())
}

/// The `field` of each item of `list` whose `key` is `value`.
pub(crate) fn select<'a>(list: &'a Value, (key, value): (&str, &str), field: &str) -> Vec<&'a str> {
    let items = list.as_array().unwrap().iter().filter(|item| item[key] == value);
    items.map(|item| item[field].as_str().unwrap()).collect()
}

macro_rules! named {
    ($($test:ident),* $(,)?) => { &[$((stringify!($test), $test)),*] };
}
pub(crate) use named;
