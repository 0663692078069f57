//! What a person sees and does in the client.

use crate::{CORRIDOR, ONE_STEP, serve, serve_map};
use nuggets_tests::classic::Peer;
use nuggets_tests::programs::Program;
use nuggets_tests::terminal::{Terminal, client_command, find, size};

#[test]
fn two_players_and_a_spectator_see_a_game_to_its_end() {
    let (server, port) = serve_map("....\n", &["2", "--max-piles", "1", "--no-quests"]);
    let mut ada = Terminal::joining(port, &["Ada"]);
    ada.shows("Player A has 0 nuggets (250 nuggets unclaimed).");
    let (grace, spectator) =
        (Terminal::joining(port, &["Grace", "--classic"]), Terminal::joining(port, &[]));
    grace.shows("Player B has 0 nuggets (250 nuggets unclaimed).");
    spectator.shows("Spectator: 250 nuggets unclaimed.");
    ada.press("HL");
    let summary = "GAME OVER:\nA        250 Ada\nB          0 Grace";
    for terminal in [ada, grace, spectator] {
        assert_eq!(terminal.finish(), (0, summary.into()));
    }
    assert_eq!(server.finish().summary().trim_end(), summary);
}

#[test]
fn arrows_the_number_pad_and_shift_send_the_classic_keys() {
    let mut server = Peer::server();
    let mut ada = Terminal::joining(server.port(), &["Ada"]);
    server.receive();
    server.send("OK A");
    ada.shows("Player A");
    ada.press("\x1b[A\x1b[B\x1b[C\x1b[D\x1bOA\x1b[1;2C\x1b[H\x1b[6~7956yN");
    let keys: String = (0..13).map(|_| server.next_of("KEY").split_off(4)).collect();
    assert_eq!(keys, "kjlhkLynyuLyN");
}

#[test]
fn remembered_tiles_are_dimmer_and_no_color_is_honoured() {
    for has_colour in [true, false] {
        let (_server, port) = serve_map(CORRIDOR, &["2"]);
        let mut command = client_command(&["127.0.0.1", &port.to_string(), "Ada", "--classic"]);
        command.env("NO_COLOR", if has_colour { "" } else { "1" });
        let mut ada = Terminal::run(command, size(80, 24));
        ada.shows("@#");
        ada.press("lll");
        ada.shows(".##@#");
        let screen = ada.screen();
        let looks =
            |column| screen.cell(1, column).map(|cell| (cell.fgcolor(), cell.dim())).unwrap();
        assert_eq!(looks(4), (vt100::Color::Default, false));
        assert_ne!(looks(0), looks(4));
        assert_eq!(ada.raw_output().contains("38;5;"), has_colour);
    }
}

#[test]
fn a_step_redraws_only_what_changed_and_ctrl_l_redraws_all() {
    let (_server, port) = serve_map(CORRIDOR, &["2"]);
    let mut ada = Terminal::joining(port, &["Ada"]);
    ada.shows("@#");
    ada.press("lll");
    ada.shows(".##@#");
    let clears = |ada: &Terminal| ada.raw_output().matches("\x1b[2J").count();
    assert_eq!(clears(&ada), 1);
    ada.press("\x0c");
    ada.until(|screen| clears(&ada) == 2 && screen.contains(".##@#"));
}

#[test]
fn a_small_window_follows_the_player_and_any_resize_is_safe() {
    let (_server, port) = serve(&["citadel", "1"]);
    let mut ada = Terminal::joining(port, &["Ada"]);
    assert!(find(&ada.shows("Enlarge the window to 146x43"), '@').is_some());
    for (columns, rows) in [(0, 0), (1, 1), (200, 1), (1, 90), (7, 3), (0, 50), (300, 100)] {
        ada.resize(columns, rows);
        ada.press("?\t\tlh");
    }
    ada.resize(30, 9);
    ada.until(|screen| screen.contains("The map needs 146x43.") && find(screen, '@').is_some());
    ada.resize(146, 43);
    ada.until(|screen| !screen.contains("146x43") && find(screen, '@').is_some());
    ada.press("Q");
    assert_eq!(ada.finish().0, 0);
}

#[test]
fn a_hint_points_to_the_help() {
    let (_server, port) = serve(&[]);
    let mut ada = Terminal::joining(port, &["Ada"]);
    ada.shows("press ? for help");
    ada.press("?");
    assert!(ada.shows("Esc closes").contains("walk to the nearest gold that you have seen"));
    ada.press("?");
    ada.until(|screen| !screen.contains("Esc closes"));
}

#[test]
fn one_key_explores_a_click_walks_back_and_one_key_takes_the_gold() {
    for flags in [&["Ada"][..], &["Ada", "--classic"]] {
        let (_server, port) = serve_map(CORRIDOR, &["2"]);
        let mut ada = Terminal::joining(port, flags);
        ada.shows("@#");
        ada.press("o");
        ada.until(|screen| screen.contains(".#########@*") && screen.contains("gold! g walks"));
        ada.click(7, 1);
        // The pile has gone out of sight, and only a classic screen leaves it unmarked.
        ada.shows(if flags.contains(&"--classic") { ".######@###." } else { ".######@###x" });
        ada.press("lll");
        ada.shows("@*");
        ada.press("g");
        assert!(ada.finish().1.contains("A        250 Ada"));
    }
}

#[test]
fn any_key_stops_a_walk() {
    for stopper in ["o", "x", "\t\t"] {
        let mut server = Peer::server();
        let mut ada = Terminal::joining(server.port(), &["Ada"]);
        server.receive();
        server.send("DISPLAY\n@#   \n");
        ada.shows_row("@#");
        ada.press("o");
        assert_eq!(server.next_of("KEY"), "KEY l");
        ada.press(&format!("{stopper}k"));
        server.next_of("KEY k");
        server.send("DISPLAY\n#@#  \n");
        ada.shows_row("#@#");
        ada.press("j");
        assert_eq!(server.receive(), "KEY j");
    }
}

#[test]
fn keys_can_be_piped_in() {
    let (_server, port) = serve_map(ONE_STEP, &["2"]);
    let mut ada = Program::joining(port, &["Ada"]);
    ada.write(&("h\n".repeat(200) + "l"));
    ada.end_input();
    let ended = ada.finish().succeeded();
    assert_eq!(ended.summary(), "GAME OVER:\nA        250 Ada\n");
    assert!(!ended.stdout.contains('\x1b'));
}

#[test]
fn a_script_is_shown_where_its_keys_led() {
    for flags in [&["Ada"][..], &["Ada", "--classic"]] {
        let (_server, port) = serve_map(CORRIDOR, &["2"]);
        let mut ada = Program::joining(port, flags);
        ada.write("lll");
        ada.end_input();
        let stdout = ada.finish().succeeded().stdout;
        assert!(
            stdout.contains("\n.##@#") && stdout.ends_with("Thanks for playing!\n"),
            "{stdout}"
        );
    }
}
