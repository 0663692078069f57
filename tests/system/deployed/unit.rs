//! The systemd units: that systemd takes them, and that their filters allow what each program does.

use super::discovery::find_until;
use super::namespace::isolated;
use super::{run, shipped};
use crate::{Folder, bot, serve};
use nix::sys::signal::Signal::SIGTERM;
use nuggets_tests::browser::{Tab, get, hello};
use nuggets_tests::classic::Peer;
use nuggets_tests::eventually;
use nuggets_tests::programs::{Program, client_path, server_path};
use std::collections::BTreeSet;
use std::process::Command;

/// With the program that was just built in place of the installed one.
fn unit() -> String {
    let text = std::fs::read_to_string(shipped("nuggets.service")).unwrap();
    text.replace("/usr/local/bin/nuggets-server", server_path().to_str().unwrap())
}

fn web_unit() -> String {
    let text = std::fs::read_to_string(shipped("nuggets-web.service")).unwrap();
    text.replace("/usr/local/bin/nuggets", client_path().to_str().unwrap())
}

fn values<'a>(unit: &'a str, key: &'a str) -> impl Iterator<Item = &'a str> {
    unit.lines().filter_map(move |line| line.strip_prefix(key)?.strip_prefix('='))
}

/// `verify` only warns of a line that it ignores, so its status isn't enough.
fn passes(check: &[&str], unit: &str) -> Result<(), String> {
    let folder = Folder::new();
    let mut command = Command::new("systemd-analyze");
    let ended =
        Program::spawn(command.args(check).arg(folder.file("nuggets.service", unit))).finish();
    let has_passed = ended.code == Some(0) && !ended.stderr.contains("nuggets.service");
    if has_passed { Ok(()) } else { Err(ended.stderr + &ended.stdout) }
}

#[test]
#[ignore = "needs systemd-analyze"]
fn systemd_finds_no_fault_in_them_and_little_exposure() {
    let (verify, security) = (["verify"], ["security", "--offline=true", "--threshold=15"]);
    // `passes` names each file after the server's unit.
    for unit in [unit(), web_unit().replace("After=nuggets.service", "")] {
        passes(&verify, &unit).unwrap();
        passes(&security, &unit).unwrap();
    }

    let spoilt = |check: &[&str], from, to| passes(check, &unit().replace(from, to)).unwrap_err();
    assert!(spoilt(&verify, "ProtectHome", "ProtectHouse").contains("ProtectHouse"));
    assert!(spoilt(&verify, "nuggets-server ", "missing ").contains("not executable"));
    assert!(spoilt(&security, "DynamicUser=yes", "").contains("runs as root"));
}

/// The calls in a group, or the one call of that name.
fn expand(name: &str) -> Vec<String> {
    if !name.starts_with('@') {
        return vec![name.into()];
    }
    let listing = run(&format!("systemd-analyze syscall-filter {name}"));
    let members = listing.lines().skip(1).map(str::trim);
    members.filter(|line| !line.is_empty() && !line.starts_with('#')).flat_map(expand).collect()
}

fn allowed_calls(unit: &str) -> BTreeSet<String> {
    let mut allowed = BTreeSet::new();
    for filter in values(unit, "SystemCallFilter") {
        let calls = filter.trim_start_matches('~').split(' ').flat_map(expand);
        if filter.starts_with('~') {
            calls.for_each(|call| _ = allowed.remove(&call));
        } else {
            allowed.extend(calls);
        }
    }
    allowed
}

/// Runs the unit's command until `meanwhile` is done, stops it as systemd does, and gives each call.
fn trace(unit: &str, folder: &Folder, meanwhile: impl FnOnce(u16)) -> String {
    let (line, file) = (values(unit, "ExecStart").next().unwrap(), folder.path("trace"));
    let mut command = Command::new("strace");
    command.args(["--daemonize", "--follow-forks", "--output", &file]);
    command.args(line.replace("%S/", &folder.path("")).split(' '));
    let server = Program::spawn(&mut command);
    meanwhile(server.port());
    server.signal(SIGTERM);
    // The tracer holds stderr open, so this waits for it too.
    let code = server.finish().code.unwrap().to_string();
    assert!(code == "0" || values(unit, "SuccessExitStatus").any(|it| it == code), "{code}");
    std::fs::read_to_string(file).unwrap()
}

/// `expected` are calls that the trace must have, to show that it is whole.
fn assert_allows(unit: &str, trace: &str, expected: &[&str]) {
    let lines = trace.lines().filter_map(|line| line.split_once(' ')?.1.trim().split_once('('));
    let calls: Vec<_> = lines.filter(|(name, _)| !name.contains(' ')).collect();
    let used: BTreeSet<_> = calls.iter().map(|(name, _)| name.to_string()).collect();
    assert!(expected.iter().all(|call| used.contains(*call)), "{used:?}");
    assert_eq!(used.difference(&allowed_calls(unit)).collect::<Vec<_>>(), [""; 0]);

    let sockets = calls.iter().filter(|(name, _)| *name == "socket");
    let used: BTreeSet<_> = sockets.filter_map(|(_, args)| args.split(',').next()).collect();
    let families = values(unit, "RestrictAddressFamilies").flat_map(|list| list.split(' '));
    assert_eq!(used, families.collect());
}

#[test]
#[ignore = "needs systemd-analyze, strace and network namespaces"]
fn its_filters_allow_a_round_the_owner_discovery_and_a_restart() {
    isolated(|network| {
        let (unit, folder) = (unit().replace(" --state", " --advertise --state"), Folder::new());
        let owner =
            |verb: &str| Program::server([verb, &folder.path("nuggets")]).finish().succeeded();
        let _far = network.neighbour(&["10.9.0.1/24", "fe80::1/64"], &[]);
        let first = trace(&unit, &folder, |port| {
            assert_eq!(Peer::client(port).ask("PLAY Ada"), "OK A");
            // An answer from another of the machine's addresses takes another call.
            Program::client(["status", "127.0.0.2", &port.to_string()]).finish().succeeded();
            find_until(&network, |list| list.contains("1 playing"));
        });
        let second = trace(&unit, &folder, |port| {
            bot(port, "Grace", &[]).finish().succeeded();
            assert!(owner("who").stdout.contains("Ada"));
            eventually(|| owner("scores").stdout.contains("Grace").then_some(())).unwrap();
            owner("next");
        });

        assert_allows(&unit, &(first + &second), &["sendto", "sendmsg", "fdatasync"]);
    });
}

#[test]
#[ignore = "needs systemd-analyze, strace and network namespaces"]
fn the_gateway_s_filters_allow_a_page_and_a_game() {
    isolated(|_| {
        // A public address makes it look its own subnets up.
        run("ip address add 192.0.2.1/24 dev lo");
        let unit = web_unit().replace("127.0.0.1:8080", "[::]:8080");
        let _server = serve(&["--port", "7777"]);
        let trace = trace(&unit, &Folder::new(), |port| {
            let at = ([192, 0, 2, 1], port).into();
            assert!(get(at, "/about.json").contains("players"));
            Tab::open(at, &hello(1, "Ada")).shows("Player A has");
        });
        assert_allows(&unit, &trace, &["accept4", "sendto"]);
    });
}

#[test]
fn the_unit_has_no_start_limit() {
    let unit = std::fs::read_to_string(shipped("nuggets.service")).unwrap();
    let section = unit.split("[Service]").next().unwrap();
    assert!(section.lines().any(|line| line == "StartLimitIntervalSec=0"), "{section}");
}
