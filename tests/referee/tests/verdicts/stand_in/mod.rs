//! A server and a client as a student might write them, with quirks to be switched on by name.
//! They share nothing with the referee, not even the way that they draw a line.

mod client;
mod server;
mod world;

use std::process::exit;
use std::sync::OnceLock;

static QUIRKS: OnceLock<Vec<String>> = OnceLock::new();

fn has(quirk: &str) -> bool {
    QUIRKS.get().is_some_and(|all| all.iter().any(|name| name == quirk))
}

fn usage(text: &str) -> ! {
    eprintln!("usage: {text}");
    exit(if has("usage-exits-0") { 0 } else { 2 })
}

fn block_for_ever() -> ! {
    loop {
        std::thread::park();
    }
}

/// `arguments` are the role, the quirks joined by `+`, and what the referee adds.
pub(crate) fn run(arguments: &[String]) {
    let [role, quirks, rest @ ..] = arguments else { usage("ROLE QUIRKS ...") };
    QUIRKS.get_or_init(|| quirks.split('+').map(String::from).collect());
    if role == "server" { server::run(rest) } else { client::run(rest) }
}
