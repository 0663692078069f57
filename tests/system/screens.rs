//! What terminals of all kinds are shown.

use crate::{Folder, ONE_STEP, serve_map};
use nuggets_tests::classic::Peer;
use nuggets_tests::terminal::{Terminal, client_command, size};
use vt100::Color;

/// Ada, on a terminal with these variables, is shown `map` by a classic server.
fn shown(map: &str, variables: &[(&str, &str)], (columns, rows): (u16, u16)) -> (Peer, Terminal) {
    let mut server = Peer::server();
    let mut command = client_command(&["127.0.0.1", &server.port().to_string(), "Ada"]);
    ["COLORTERM", "COLUMNS", "LINES"].iter().for_each(|name| command.env_remove(name));
    variables.iter().for_each(|(name, value)| command.env(name, value));
    let ada = Terminal::run(command, size(columns, rows));
    server.receive();
    server.send("OK A");
    server.send(format!("DISPLAY\n{map}\n"));
    (server, ada)
}

#[test]
fn each_terminal_gets_only_its_colours_and_tells_sight_memory_and_players_apart() {
    for (name, colours) in
        [("xterm-256color", 256), ("xterm-16color", 16), ("xterm", 8), ("linux", 8), ("vt220", 0)]
    {
        let (_server, mut ada) = shown("..##@.*B", &[("TERM", name)], (80, 24));
        ada.shows("..##@.*B");
        let screen = ada.screen();
        // Not dimness, which a VT220 lacks.
        let looks = [0, 4, 5, 7]
            .map(|column| screen.cell(1, column).unwrap())
            .map(|cell| (cell.fgcolor(), cell.bold(), cell.underline(), cell.inverse()));
        assert!((1..4).all(|at| !looks[..at].contains(&looks[at])), "{name}: {looks:?}");
        for (colour, ..) in looks {
            let is_its_own =
                matches!(colour, Color::Idx(index @ 1..) if u16::from(index) < colours);
            assert!(is_its_own || colour == Color::Default, "{name}: {colour:?}");
        }
        ada.press("?");
        ada.shows("Esc closes");
        assert_eq!(ada.raw_output().contains("38;5;"), colours == 256, "{name}");
    }
}

#[test]
fn boxes_are_in_ascii_unless_the_locale_is_utf_8() {
    for (locale, is_ascii) in [("de_DE.ISO-8859-1", true), ("C", true), ("de_DE.UTF-8", false)] {
        let (_server, mut ada) = shown("..##@.*B", &[("LC_ALL", locale)], (80, 24));
        ada.press("?");
        ada.shows("Esc closes");
        assert_eq!(ada.raw_output().is_ascii(), is_ascii, "{locale}");
    }
}

#[test]
fn a_terminal_that_cannot_place_its_cursor_is_refused_only_what_needs_a_screen() {
    let on_dumb = |args: &[&str]| {
        let mut command = client_command(args);
        command.env("TERM", "dumb");
        let ada = Terminal::run(command, size(80, 24));
        ada.until(|screen| screen.contains("xterm") || screen.contains("250"));
        assert!(!ada.raw_output().contains('\x1b'));
        ada.finish()
    };
    let folder = Folder::new();
    let (recording, unmade) = (folder.path("game.nuggets"), folder.path("unmade.nuggets"));
    let (server, port) = serve_map(ONE_STEP, &["2", "--record", &recording]);
    let port = port.to_string();
    let why = "nuggets: TERM=dumb can't place the cursor; try TERM=xterm, or another terminal";
    let refusal = (1, why.to_owned());
    assert_eq!(on_dumb(&["127.0.0.1", &port, "Ada"]), refusal);
    assert_eq!(on_dumb(&["--record", &unmade]), refusal);
    assert!(!std::fs::exists(unmade).unwrap());

    let summary = (0, "GAME OVER:\nA        250 Bo".to_owned());
    assert_eq!(on_dumb(&["127.0.0.1", &port, "Bo", "--bot"]), summary);
    server.finish().succeeded();
    assert_eq!(on_dumb(&["replay", &recording]), refusal);
    assert_eq!(on_dumb(&["replay", &recording, "--summary"]), summary);
}

#[test]
fn a_size_of_nothing_is_that_of_the_variables_or_80_by_24() {
    let map = format!("@{}", "#".repeat(200));
    for (variables, columns) in [(&[][..], 80), (&[("COLUMNS", "100"), ("LINES", "30")], 100)] {
        let (_server, ada) = shown(&map, variables, (0, 0));
        ada.until(|_| ada.raw_output().contains("Enlarge"));
        let mut emulator = vt100::Parser::new(50.try_into().unwrap(), 250.try_into().unwrap(), 0);
        emulator.process(ada.raw_output().as_bytes());
        assert_eq!(emulator.screen().contents().lines().nth(1), Some(&map[..columns]));
    }
}

#[test]
fn no_name_moves_the_columns_after_it() {
    let names = [
        "I ❤\u{fe0f} gold",
        "1\u{fe0f}\u{20e3}st",
        "⌚\u{fe0e}s",
        "👨\u{200d}👩\u{200d}👧",
        "👍🏽",
        "🇳🇴",
        "名前",
        "ｶﾞｷﾞ",
        "Jose\u{301}",
        "\u{301}x",
        "\u{fe0f}x",
        "x\u{600}",
        "لا",
        "किताब",
        "\u{1112}\u{1161}\u{11ab}",
        "a\u{ad}\u{200b}b",
        "a\tb",
        "a\u{2028}b",
        "名前がとても長いプレイヤーです",
    ];
    let (_server, port) = serve_map(&".".repeat(60), &["1", "--no-quests", "--max-piles", "1"]);
    let mut spectator =
        Terminal::run(client_command(&["127.0.0.1", &port.to_string()]), size(115, 24));
    let _players = names.map(|name| Peer::player(port, name));
    spectator.until(|screen| screen.contains("S 名") && screen.ends_with('┘'));
    let screen = spectator.screen();
    let last_of = |row, symbol| {
        (80..115).rfind(|column| screen.cell(row, *column).unwrap().contents() == symbol)
    };
    let purses: Vec<_> = (1..24).filter_map(|row| last_of(row, "0")).collect();
    assert_eq!(purses, [purses[0]; 19], "{}", spectator.text());

    // A page cuts through the names, and closing it must mend them.
    let before = spectator.text();
    spectator.press("?");
    spectator.shows("Esc closes");
    spectator.press("?");
    spectator.until(|screen| screen == before);
}

#[test]
fn a_right_to_left_name_cannot_draw_its_purse_into_its_own_order() {
    let (_server, port) = serve_map(ONE_STEP, &["2"]);
    let mut dan = Terminal::joining(port, &["דן לב"]);
    dan.shows("A דן לב\u{200e}   0");
    let output = dan.raw_output();
    assert!(output.contains("\x1b[8l") && !output.contains("\x1b[8h"));
    dan.press("l");
    dan.until(|screen| {
        screen.contains("Levels and badges") && dan.raw_output().contains("\x1b[8h")
    });
    let printed = dan.finish().1;
    assert!(
        printed.contains("250 דן לב\n") && printed.contains("A דן לב\u{200e}   250"),
        "{printed}"
    );
}

#[test]
fn a_notice_ends_at_the_edge_whatever_width_the_terminal_gives_its_emoji() {
    for emoji in ["❤\u{fe0f}", "👨\u{200d}👩\u{200d}👧", "👍🏽"] {
        let (server, ada) = shown("@", &[], (80, 24));
        server.send(format!("ERROR {emoji} it!"));
        ada.shows("it!");
        assert_eq!(ada.screen().cell(0, 79).unwrap().contents(), "!", "{emoji}");
    }
}
