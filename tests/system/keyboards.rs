//! What terminals of all kinds send, through a real pseudo-terminal.

use nuggets_tests::classic::Peer;
use nuggets_tests::programs::{Program, client_path};
use nuggets_tests::terminal::{Terminal, size};
use portable_pty::CommandBuilder;

fn seated(start: impl Fn(u16) -> Terminal) -> (Peer, Terminal) {
    let mut server = Peer::server();
    let ada = start(server.port());
    server.receive();
    server.send("OK A");
    ada.shows("Player A");
    (server, ada)
}

fn client(port: u16) -> Terminal {
    Terminal::joining(port, &["Ada"])
}

fn keys(server: &mut Peer, count: usize) -> String {
    (0..count).map(|_| server.next_of("KEY").split_off(4)).collect()
}

#[test]
fn every_dialect_sends_the_keys_that_were_typed() {
    let (mut server, mut ada) = seated(client);
    for (bytes, right) in [
        ("\x1b\x1b[B", "j"),
        ("\x1b[El", "L"),
        ("\x1b[c", "L"),
        ("\x1b[7$l", "Yl"),
        ("\x1b]11;rgb:1b1b/2828/bbbb\x07\x1b[?2026;2$y\x1b[Ik", "k"),
    ] {
        ada.press(bytes);
        assert_eq!(keys(&mut server, right.len()), right, "{bytes:?}");
    }
}

#[test]
fn a_lone_esc_acts_by_itself_and_may_still_begin_an_arrow() {
    let (mut server, mut ada) = seated(client);
    ada.press("?");
    ada.shows("Esc closes");
    ada.press("\x1b");
    ada.until(|screen| !screen.contains("Esc closes"));
    ada.press("[B");
    assert_eq!(keys(&mut server, 1), "j");
}

#[test]
fn a_paste_a_small_q_or_another_alphabet_is_explained_and_sends_nothing() {
    for (bytes, notice) in [
        ("\x1b[200~Q\x1b[201~", "pasted text is ignored"),
        ("q", "Q leaves"),
        ("д", "use a Latin keyboard layout"),
    ] {
        let (mut server, mut ada) = seated(client);
        assert!(ada.screen().bracketed_paste());
        ada.press(bytes);
        ada.shows(notice);
        ada.press("k");
        assert_eq!(keys(&mut server, 1), "k");
    }
}

#[test]
fn arrows_can_be_piped_in() {
    let mut server = Peer::server();
    let mut ada = Program::joining(server.port(), &["Ada"]);
    server.receive();
    server.send("OK A");
    server.send("DISPLAY\n@\n");
    ada.write("\x1b[B\n\x1b[200~Q\x1b[201~ \x1b[7$l\n");
    assert_eq!(keys(&mut server, 3), "jYl");
}

#[test]
fn keys_that_were_not_read_never_reach_the_shell() {
    let (server, mut ada) = seated(|port| {
        let mut shell = CommandBuilder::new("sh");
        let script =
            format!("\"$0\" 127.0.0.1 {port} Ada; echo ready; read line; echo \"<$line>\"");
        shell.args(["-c", &script]);
        shell.arg(client_path());
        Terminal::run(shell, size(80, 24))
    });
    ada.press(&"l".repeat(50_000));
    server.send("QUIT Bye.");
    ada.shows("ready");
    assert!(!ada.screen().bracketed_paste());
    ada.press("typed\r");
    assert!(ada.finish().1.ends_with("<typed>"));
}
