//! `--advertise` and `nuggets find`. Neither may ever run outside `isolated`.

use super::namespace::{Isolated, isolated};
use crate::Folder;
use mdns_sd::{ServiceDaemon, ServiceEvent, ServiceInfo};
use nix::sys::signal::Signal::{SIGINT, SIGTERM};
use nuggets_server::SERVICE_TYPE;
use nuggets_tests::classic::Peer;
use nuggets_tests::programs::Program;
use nuggets_tests::{PATIENCE, eventually};
use std::net::UdpSocket;

/// Looks until the list is as wanted, since a server takes a second to claim its name.
#[track_caller]
pub(super) fn find_until(_: &Isolated, is_wanted: impl Fn(&str) -> bool) -> String {
    let mut list = String::new();
    let found = eventually(|| {
        list = Program::client(["find"]).finish().stdout;
        is_wanted(&list).then_some(())
    });
    assert!(found.is_some(), "{list}");
    list
}

fn joins(command: &str) {
    let words = command.split_whitespace().skip(1).chain(["--bot", "--pace", "0"]);
    let summary = Program::client(words).finish().succeeded().summary();
    assert_eq!(summary, "GAME OVER:\nA        250 NAME\n");
}

#[test]
#[ignore = "needs network namespaces"]
fn the_games_of_another_machine_are_listed_with_commands_that_join_them() {
    isolated(|network| {
        let far = network.neighbour(&["10.9.0.1/24"], &["10.9.0.2/24", "10.9.0.3/24"]);
        let (_club, club) = far.serve(&["closet", "--advertise=Club\x1b[2J\n\u{202e}é"], "");
        let (_shut, shut) = far.serve(&["--advertise", "temple", "--bind", "10.9.0.3"], "secret");
        let _unlisted =
            [far.serve(&[], ""), far.serve(&["--advertise", "--bind", "localhost"], "")];
        let wanted = format!(
            "Club_[2J__é: round 1 on closet, nobody playing\n    nuggets 10.9.0.2 {club} NAME\n\
             Nuggets: round 1 on temple, needs a password\n    nuggets 10.9.0.3 {shut} NAME\n"
        );
        joins(find_until(&network, |list| list == wanted).lines().nth(1).unwrap());
    });
}

#[test]
#[ignore = "needs network namespaces"]
fn a_cable_with_only_link_local_addresses_is_enough() {
    isolated(|network| {
        let far = network.neighbour(&["fe80::1/64"], &["fe80::2/64"]);
        let _server = far.serve(&["closet", "--advertise"], "");
        let list =
            find_until(&network, |list| list.contains("nobody playing\n    nuggets fe80::2%"));
        joins(list.lines().nth(1).unwrap());
    });
}

#[test]
#[ignore = "needs network namespaces"]
fn a_game_is_withdrawn_however_its_server_is_asked_to_end() {
    isolated(|network| {
        let (far, folder) = (network.neighbour(&["10.9.0.1/24"], &["10.9.0.2/24"]), Folder::new());
        let daemon = ServiceDaemon::new().unwrap();
        let events = daemon.browse(SERVICE_TYPE).unwrap();
        // A record that isn't withdrawn lasts for 120 s, which is longer than this waits.
        let next = || std::iter::from_fn(|| events.recv_timeout(PATIENCE).ok());
        let state = folder.path("state");
        for (signal, flags) in [(SIGINT, &[][..]), (SIGTERM, &["--state", &state])] {
            let (server, port) = far.serve(&[&["--advertise"], flags].concat(), "");
            let name = next().find_map(|event| match event {
                ServiceEvent::ServiceResolved(game) if game.port == port => Some(game.fullname),
                _ => None,
            });
            server.signal(signal);
            server.finish().succeeded();
            let gone = eventually(|| match events.try_recv() {
                Ok(ServiceEvent::ServiceRemoved(_, gone)) => Some(gone),
                _ => None,
            });
            assert_eq!(gone.unwrap(), name.unwrap());
        }
    });
}

#[test]
#[ignore = "needs network namespaces"]
fn without_the_flag_there_is_no_socket_for_it_and_nothing_to_find() {
    isolated(|_| {
        let sockets = || super::run("ss --udp --all --numeric --no-header");
        let (_server, port) = crate::serve(&[]);
        Program::client(["find", "--wait", "1"]).finish().refused("only if it has --advertise");
        assert!(sockets().lines().count() == 1 && sockets().contains(&format!(":{port} ")));

        Program::client(["find", "--wait", "61"]).finish().refused("from 1 to 60");
        let flag = format!("--advertise={}", "x".repeat(51));
        Program::server([flag]).finish().refused("at most 50 bytes");
    });
}

#[test]
#[ignore = "needs network namespaces"]
fn a_game_on_this_machine_is_found_and_one_that_is_deaf_is_marked() {
    isolated(|network| {
        let (_server, port) = crate::serve(&["--advertise=Here"]);
        let mut ada = Peer::client(port);
        assert_eq!(ada.ask("PLAY Ada"), "OK A");

        let (deaf, daemon) =
            (UdpSocket::bind("127.0.0.1:0").unwrap(), ServiceDaemon::new().unwrap());
        let (deaf, title) = (deaf.local_addr().unwrap().port(), [("title", "Deaf")]);
        let game = ServiceInfo::new(SERVICE_TYPE, "a", "a.local.", "127.0.0.1", deaf, &title[..]);
        daemon.register(game.unwrap()).unwrap();

        let wanted = format!(
            "Deaf: it doesn't answer; a firewall may be closing its port\n    \
             nuggets 127.0.0.1 {deaf} NAME\n\
             Here: round 1 on mine, 1 playing\n    nuggets 127.0.0.1 {port} NAME\n"
        );
        find_until(&network, |list| list == wanted);
    });
}
