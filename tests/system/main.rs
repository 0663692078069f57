//! The real programs over loopback UDP, with the client in a real pseudo-terminal.

mod arguments;
mod badges;
mod bots;
mod career;
#[cfg(unix)]
mod club;
#[cfg(target_os = "linux")]
mod deployed;
#[cfg(target_os = "linux")]
mod disk;
#[cfg(unix)]
mod evening;
mod foreign_servers;
#[cfg(unix)]
mod hardships;
#[cfg(unix)]
mod keyboards;
#[cfg(unix)]
mod lasting;
mod layers;
#[cfg(unix)]
mod leaving;
mod map_tools;
mod playing;
mod quests;
mod recordings;
// A release build has only the two programs.
#[cfg(all(unix, debug_assertions))]
mod referee;
mod release;
mod replay;
#[cfg(unix)]
mod resume;
mod samples;
#[cfg(unix)]
mod screens;
#[cfg(unix)]
mod seats;
mod server;
#[cfg(unix)]
mod signals;
mod simulation;
mod solo;
mod strangers;
mod sync;
mod timed;
#[cfg(unix)]
mod web;
#[cfg(unix)]
mod windows;

use nuggets_tests::programs::Program;

/// Two room spots: the player lands on one, and all the gold is on the other.
const ONE_STEP: &str = "+--+\n|..|\n+--+\n";

/// The player lands at one end and the gold lies at the other, out of sight. With seed 2, the
/// player is on the left.
const CORRIDOR: &str = ".##########.\n";

/// A folder that goes when the test ends.
struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> String {
        self.0.path().join(name).to_str().unwrap().into()
    }

    fn file(&self, name: &str, contents: impl AsRef<[u8]>) -> String {
        std::fs::write(self.path(name), contents).unwrap();
        self.path(name)
    }
}

/// A server that is ready, and its port.
fn serve(args: &[&str]) -> (Program, u16) {
    let server = Program::server(args);
    let port = server.port();
    (server, port)
}

/// A server on a map with this text. `args` begins with the seed.
fn serve_map(map: &str, args: &[&str]) -> (Program, u16) {
    let folder = Folder::new();
    serve(&[&[&*folder.file("map.txt", map)], args].concat())
}

/// A bot that plays as fast as it is answered.
fn bot(port: u16, name: &str, flags: &[&str]) -> Program {
    Program::joining(port, &[&[name, "--bot", "--pace", "0"], flags].concat())
}
