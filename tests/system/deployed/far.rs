//! Clients at public addresses, which exist only inside the test's own namespace.

use super::namespace::isolated;
use super::run;
use crate::{Folder, ONE_STEP, serve};
use nuggets_tests::browser::get;
use nuggets_tests::classic::Peer;
use nuggets_tests::programs::{Program, client_path};
use std::net::{SocketAddr, UdpSocket};

const SERVER: &str = "192.0.2.1";
const ON_ITS_SUBNET: &str = "192.0.2.9";
const FAR: &str = "203.0.113.9";

fn lay_out_network() {
    run(&format!("ip address add {SERVER}/24 dev lo"));
    // Sockets can be bound to it, though no interface has it.
    run(&format!("ip route add local {FAR} dev lo src {SERVER}"));
}

fn client_at(ip: &str, port: u16) -> UdpSocket {
    let socket = UdpSocket::bind((ip, 0)).unwrap();
    socket.connect((SERVER, port)).unwrap();
    socket.set_read_timeout(Some(nuggets_tests::PATIENCE)).unwrap();
    socket
}

fn ask(socket: &UdpSocket, message: &str) -> String {
    let mut answer = [0; 2048];
    socket.send(message.as_bytes()).unwrap();
    let len = socket.recv(&mut answer).unwrap();
    String::from_utf8_lossy(&answer[..len]).into()
}

#[test]
#[ignore = "needs network namespaces"]
fn a_far_classic_client_gets_no_more_than_it_sent_and_the_log_names_the_flag() {
    isolated(|_| {
        lay_out_network();
        let (server, port) = serve(&["--rounds", "forever", "--bots", "3"]);
        for message in ["PLAY x", "SPECTATE", &format!("PLAY {}", "x".repeat(50))] {
            let far = client_at(FAR, port);
            let answer = ask(&far, message);
            assert!(answer.starts_with("QUIT") && answer.len() <= message.len(), "{answer}");
            // Once this has its display, all that was owed to the far one has been sent.
            Peer::player(port, "Ada");
            far.set_nonblocking(true).unwrap();
            assert!(far.recv(&mut [0; 9]).is_err());
        }
        server.await_log(&format!("--classic-from {FAR}"));
        assert!(ask(&client_at(ON_ITS_SUBNET, port), "PLAY Bo").starts_with("OK "));
    });
}

#[test]
#[ignore = "needs network namespaces"]
fn the_flag_admits_a_far_client_until_a_restart_without_it() {
    isolated(|_| {
        lay_out_network();
        let folder = Folder::new();
        let club = ["--keep-open", "--state", &folder.path("club")];
        let (server, port) = serve(&[&club[..], &["--classic-from", "203.0.113.0/24"]].concat());
        let far = client_at(FAR, port);
        assert_eq!(ask(&far, "PLAY Ada"), "OK A");
        drop(server);
        let (server, _) = serve(&[&club[..], &["--classic-from", "anywhere"]].concat());
        let who = || Program::server(["who", club[2]]).finish().succeeded().stdout;
        assert!(who().contains(FAR));
        drop(server);
        let _server = serve(&club);
        assert!(!who().contains(FAR));
    });
}

#[test]
#[ignore = "needs network namespaces"]
fn our_own_client_joins_from_far_away_unless_it_speaks_only_classic() {
    isolated(|network| {
        let neighbour = network.neighbour(&[&format!("{FAR}/24")], &[&format!("{SERVER}/24")]);
        run("ip route add default dev near");
        neighbour.run("ip route add default dev far");
        let folder = Folder::new();
        let (server, port) = neighbour.serve(&[&folder.file("map.txt", ONE_STEP)], "");
        let bot =
            |flag| Program::client([SERVER, &port.to_string(), "Ada", "--bot", flag]).finish();
        bot("--classic");
        server.await_log(&format!("--classic-from {FAR}"));
        assert_eq!(bot("--pace=0").succeeded().summary(), "GAME OVER:\nA        250 Ada\n");
    });
}

#[test]
#[ignore = "needs network namespaces"]
fn the_gateway_tells_a_far_browser_why_it_is_refused() {
    isolated(|network| {
        let neighbour = network.neighbour(&[&format!("{FAR}/24")], &[&format!("{SERVER}/24")]);
        run("ip route add default dev near");
        neighbour.run("ip route add default dev far");
        let mut command = neighbour.command(client_path());
        let gateway =
            Program::spawn(command.args(["web", "127.0.0.1", "7777", "--listen=0.0.0.0:0"]));
        let at = SocketAddr::new(SERVER.parse().unwrap(), gateway.port());
        let answer = get(at, "/");
        assert!(answer.starts_with("HTTP/1.1 403") && answer.contains("behind TLS"), "{answer}");

        run(&format!("ip address add {ON_ITS_SUBNET}/24 dev near"));
        assert!(get(at, "/").starts_with("HTTP/1.1 200"));
    });
}
