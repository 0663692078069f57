//! Networks of a test's own, so that no multicast reaches a real one.

use super::run;
use nuggets_tests::programs::{Program, server_path};
use std::path::Path;
use std::process::Command;

/// Set to the namespace that the test has left.
const OUTSIDE: &str = "NUGGETS_TEST_OUTSIDE";

/// Starts the calling test again in a new namespace with only loopback, and there runs `test`.
pub(super) fn isolated(test: impl FnOnce(Isolated)) {
    let here = std::fs::read_link("/proc/self/ns/net").unwrap();
    if std::env::var_os(OUTSIDE).is_some_and(|outside| outside != here) {
        assert_eq!(run("ip -brief link show up"), "", "this is not a new namespace");
        run("ip link set lo up");
        return test(Isolated(()));
    }
    let mut again = Command::new("unshare");
    again.arg("-rn").arg(std::env::current_exe().unwrap()).env(OUTSIDE, here);
    again.args(["--ignored", "--exact", std::thread::current().name().unwrap()]);
    let output = again.output().expect("unshare runs");
    let said = [output.stdout, output.stderr].concat();
    let said = String::from_utf8_lossy(&said);
    assert!(output.status.success() && said.contains(" 1 passed"), "{said}");
}

/// Shows that the test is in a namespace of its own.
pub(super) struct Isolated(());

impl Isolated {
    /// Another machine, at the far end of a cable. Each end gets its `addresses`, and no others.
    pub(super) fn neighbour(&self, near: &[&str], far: &[&str]) -> Neighbour {
        let holder = Program::spawn(Command::new("unshare").args(["-n", "sh", "-c", "echo; cat"]));
        holder.await_stdout("\n");
        let id = holder.id();
        run(&format!("ip link add name near type veth peer name far netns {id}"));
        let there = format!("nsenter -n -t {id} ip");
        for (ip, end, addresses) in [("ip", "near", near), (&there, "far", far)] {
            run(&format!("{ip} link set {end} addrgenmode none"));
            for address in addresses {
                let at_once = if address.contains(':') { " nodad" } else { "" };
                run(&format!("{ip} address add {address} dev {end}{at_once}"));
            }
            run(&format!("{ip} link set {end} up"));
            run(&format!("{ip} link set lo up"));
        }
        Neighbour(holder)
    }
}

pub(super) struct Neighbour(Program);

impl Neighbour {
    pub(super) fn run(&self, line: &str) {
        run(&format!("nsenter -n -t {} {line}", self.0.id()));
    }

    pub(super) fn command(&self, program: &Path) -> Command {
        let mut command = Command::new("nsenter");
        command.args(["-n", "-t", &self.0.id().to_string()]).arg(program);
        command
    }

    /// A server there that is ready, and its port.
    pub(super) fn serve(&self, args: &[&str], password: &str) -> (Program, u16) {
        let mut command = self.command(server_path());
        let server = Program::spawn(command.args(args).env("NUGGETS_PASSWORD", password));
        let port = server.port();
        (server, port)
    }
}
