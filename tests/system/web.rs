//! The gateway for browsers. `tests/browser` has what needs a real one.

use crate::club::Club;
use crate::evening::{NOT_READY, port_for_friends};
use crate::{CORRIDOR, Folder, serve, serve_map};
use nix::sys::signal::Signal::SIGTERM;
use nuggets_tests::browser::{PAGE_FILES, Tab, gateway, get, hello, request};
use nuggets_tests::classic::Peer;
use nuggets_tests::programs::{Program, client_path};
use nuggets_tests::terminal::Terminal;
use serde_json::{Value, json};
use std::net::{SocketAddr, TcpStream};
use std::process::Command;

fn with(mut hello: Value, field: &str, value: Value) -> Value {
    hello[field] = value;
    hello
}

#[test]
fn a_reload_keeps_the_seat_and_a_second_tab_is_another_player() {
    let (_server, port) = serve_map(CORRIDOR, &["2", "--keep-open"]);
    let (_gateway, at) = gateway(port, &[]);
    let mut ada = Tab::open(at, &hello(1, "Ada"));
    ada.shows("Player A has");
    ada.press("ll");
    ada.shows(".#@#");

    let mut reloaded = Tab::open(at, &hello(1, "Ada"));
    assert!(reloaded.shows(".#@#").contains("Player A has"));
    assert_eq!(ada.farewell(), "The game goes on in another tab.");
    let other_tab = with(hello(1, "Ada"), "tab", json!(vec![1; 16]));
    Tab::open(at, &other_tab).shows("Player B has");
    reloaded.press("l");
    reloaded.shows("##@#");
}

#[test]
fn it_plays_on_a_classic_server_which_is_told_when_the_gateway_stops() {
    let mut server = Peer::server();
    let (gateway, at) = gateway(server.port(), &[]);
    let mut ada = Tab::open(at, &hello(1, "Ada"));
    server.next_of("PLAY Ada");
    for message in ["OK A", "GRID 1 3", "GOLD 0 0 9", "DISPLAY\n.@*\n"] {
        server.send(message);
    }
    ada.shows(".@*");
    ada.press("l");
    server.next_of("KEY l");
    gateway.signal(SIGTERM);
    server.next_of("KEY Q");
    server.send("QUIT Thanks for playing!");
    assert_eq!(ada.farewell(), "Thanks for playing!");
}

#[test]
fn a_ban_of_one_browser_is_no_ban_of_the_rest() {
    let club = Club::on_mine();
    let (_server, port) = club.start("--lobby 3600");
    let (_gateway, at) = gateway(port, &[]);
    let (mut ada, mut pest) = (Tab::open(at, &hello(1, "Ada")), Tab::open(at, &hello(2, "Pest")));
    ada.shows(NOT_READY);
    pest.shows(NOT_READY);
    club.ask("ban DIR Pest").succeeded();
    assert!(pest.farewell().contains("banned"));
    let again = with(hello(2, "Saint"), "tab", json!(vec![1; 16]));
    assert!(Tab::open(at, &again).farewell().contains("banned"));
    Tab::open(at, &hello(3, "Bo")).shows(NOT_READY);
    ada.shows("Bo");
}

#[test]
fn each_browser_must_know_the_password_even_if_the_gateway_s_user_does() {
    let club = Club::on_mine();
    let (_server, port) = club.start_after("export NUGGETS_PASSWORD=sesame", "--lobby 3600");
    let mut command = Command::new(client_path());
    command.args(["web", "127.0.0.1", &port.to_string(), "--listen", "127.0.0.1:0"]);
    let gateway = Program::spawn(command.env("NUGGETS_PASSWORD", "sesame"));
    let at = SocketAddr::from(([127, 0, 0, 1], gateway.port()));
    let typing = |browser, password| {
        Tab::open(at, &with(hello(browser, "Ada"), "password", json!(password)))
    };
    assert_eq!(typing(1, "").farewell(), "This server needs a password.");
    assert_eq!(typing(2, "barley").farewell(), "The password is wrong.");
    typing(3, "sesame").shows(NOT_READY);
    let about = get(at, "/about.json");
    assert!(about.contains(r#""password":true"#) && !about.contains("Ada"), "{about}");
}

#[test]
fn it_serves_only_its_own_small_page_and_only_under_its_own_name() {
    let (_gateway, at) = gateway(Peer::server().port(), &[]);
    let answers = PAGE_FILES.map(|path| get(at, path));
    for answer in &answers {
        assert!(answer.starts_with("HTTP/1.1 200") && answer.contains("default-src 'none'"));
    }
    assert!(answers.concat().len() < 50_000);

    let status = |lines: &[&str]| request(at, lines)[9..12].to_owned();
    let host = &format!("Host: {at}");
    for path in ["/../Cargo.toml", "/Cargo.toml", "//etc/passwd", "/replay.js"] {
        assert_eq!(status(&[&format!("GET {path} HTTP/1.1"), host]), "404");
    }
    assert_eq!(status(&["GET / HTTP/1.1", "Host: other.example"]), "403");
    let origin = "Origin: http://other.example";
    assert_eq!(status(&["GET /play HTTP/1.1", host, "Upgrade: websocket", origin]), "403");
    assert_eq!(status(&["POST / HTTP/1.1", host]), "400");
    let long = format!("Cookie: {}", "x".repeat(9000));
    assert!(request(at, &["GET / HTTP/1.1", host, &long]).contains("over 8192 bytes"));
}

#[test]
fn past_each_limit_comes_a_refusal_that_names_it() {
    let (_server, port) = serve(&["--keep-open"]);
    let (_gateway, at) = gateway(port, &["--per-address", "1"]);
    let playing = |browser| {
        let mut tab = Tab::open(at, &hello(browser, "Ada"));
        tab.shows("nuggets unclaimed");
        tab
    };
    let huge = with(hello(1, "Ada"), "window", json!({ "columns": 201, "rows": 24 }));
    assert!(Tab::open(at, &huge).farewell().contains("from 1 to 200 columns"));
    assert_eq!(Tab::open(at, &hello(1, " ")).farewell(), "A name can't be blank.");
    assert!(Tab::open(at, &json!("hello")).farewell().contains("didn't understand"));

    let mut wordy = playing(1);
    assert!(Tab::open(at, &hello(2, "Bo")).farewell().contains("from one address"));
    wordy.send(&json!({ "say": "x".repeat(3000) }));
    assert_eq!(wordy.farewell(), "A message has at most 2048 bytes.");

    let (_gateway, at) = gateway(port, &[]);
    let mut hasty = Tab::open(at, &hello(3, "Cy"));
    hasty.shows("nuggets unclaimed");
    hasty.press(&"x".repeat(20_000));
    assert!(hasty.farewell().contains("100 messages a second"));
}

#[test]
fn an_address_with_too_many_connections_is_told_so() {
    let (_gateway, at) = gateway(Peer::server().port(), &[]);
    // They are dropped after five seconds, so a slow machine may need a second try.
    let is_refused = || {
        let _idle: Vec<_> = (0..32).map(|_| TcpStream::connect(at).unwrap()).collect();
        get(at, "/").contains("Your address has too many connections")
    };
    assert!(is_refused() || is_refused());
    nuggets_tests::eventually(|| get(at, "/").starts_with("HTTP/1.1 200").then_some(())).unwrap();
}

#[test]
fn a_browser_that_stops_reading_holds_nobody_up_and_then_catches_up() {
    let (_server, port) = serve(&["mine", "1", "--keep-open"]);
    let (_gateway, at) = gateway(port, &[]);
    let mut deaf = Tab::open(at, &hello(1, "Deaf"));
    deaf.shows("Player A has");
    let mut ada = Tab::open(at, &hello(2, "Ada"));
    ada.shows("Player B has");
    for turn in 0..90 {
        // Each new size costs a whole frame.
        deaf.send(&json!({ "window": { "columns": 199 + turn % 2, "rows": 80 } }));
        ada.press("?");
        ada.shows(" Help ");
        ada.press("?");
        ada.until(|screen| !screen.contains(" Help "));
    }
    ada.send(&json!({ "say": "still here" }));
    deaf.shows("<Ada> still here");
}

#[test]
fn an_open_game_shows_its_address_and_a_code_and_a_browser_joins_it() {
    let mut host = Terminal::client(&["--open", "--web", "--name", "Ada", "--bots", "0"]);
    let lobby = host.until(|screen| screen.contains(NOT_READY) && screen.contains("█▀▀▀▀▀█"));
    let address = lobby.split("http://").nth(1).unwrap().split('/').next().unwrap();
    let port = address.parse::<SocketAddr>().unwrap().port();
    let mut bo = Tab::open(([127, 0, 0, 1], port).into(), &hello(1, "Bo"));
    bo.shows(NOT_READY);
    bo.press(" ");
    host.shows("Bo");
    host.press(" ");
    bo.shows("Player B has");
}

#[test]
fn a_guest_is_told_when_the_host_goes_between_rounds() {
    let folder = Folder::new();
    let map = folder.file("map", "....\n");
    let mut host = Terminal::client(&["--open", "--name", "Ada", "--bots", "0", "--map", &map]);
    let lobby = host.shows(NOT_READY);
    let port = port_for_friends(&lobby);
    let (_gateway, at) = gateway(port, &[]);
    let mut bo = Tab::open(at, &hello(1, "Bo"));
    bo.shows(NOT_READY);
    host.press("S");
    bo.shows("Player B has");
    bo.press("HL");
    bo.shows("GAME OVER");
    drop(host);
    let farewell = bo.farewell();
    assert!(farewell.starts_with("No round follows") && farewell.contains("250 Bo"), "{farewell}");
}
