//! The game against bots, with no server to start.

use crate::{Folder, ONE_STEP};
use nuggets_core::map::Size;
use nuggets_map_tools::generate;
use nuggets_tests::programs::Program;
use nuggets_tests::terminal::{Terminal, client_command, find, size};

#[test]
fn with_no_arguments_three_bots_wait_for_the_first_key() {
    let mut player = Terminal::client(&[]);
    let screen = player.shows("D Quartz (bot) 0");
    assert!(screen.starts_with("Player A has 0 nuggets (250 nuggets unclaimed)."));
    assert!(screen.contains("? for help"));
    player.press("h");
    player.until(|screen| screen.starts_with("Player A") && !screen.contains("(250 nuggets"));
    player.press("Q");
    assert_eq!(player.finish(), (0, "Thanks for playing!".into()));
}

#[test]
fn the_end_screen_ranks_everyone_and_each_round_is_recorded() {
    let folder = Folder::new();
    let recording = folder.path("night.nuggets");
    let flags = "--map closet --seed 8 --name Ada --bots 2 --skill hard --max-piles 2 --record";
    let mut ada =
        Terminal::client(&[&flags.split(' ').collect::<Vec<_>>()[..], &[&recording]].concat());
    for seed in [8, 9] {
        ada.until(|screen| screen.contains("start the race") && screen.contains("C Pyrite"));
        ada.press("k");
        let screen = ada.shows("Enter: another round");
        assert!(
            screen.contains(&format!(
                "That was --map closet --bots 2 --skill hard --max-piles 2 --seed {seed}."
            )),
            "{screen}"
        );
        assert!(
            ["A Ada", "B Flint", "C Pyrite", " 1. ", "level"].iter().all(|s| screen.contains(s))
        );
        ada.press(if seed == 8 { "\r" } else { "Q" });
    }
    let (code, printed) = ada.finish();
    let replay = |name| Program::client(["replay", &folder.path(name), "--summary"]).finish();
    assert!(code == 0 && printed.starts_with(&replay("night-2.nuggets").succeeded().summary()));
    assert_eq!(replay("night.nuggets").succeeded().stderr, "");
}

#[test]
fn the_seed_decides_the_game() {
    let folder = Folder::new();
    let map = folder.file("map.txt", ONE_STEP);
    let mut ada = Terminal::client(&["--map", &map, "--seed", "2", "--bots", "3", "--name", "Ada"]);
    ada.shows("|@*|");
    ada.press("l");
    ada.shows("nobody to beat");
    ada.press("q");
    let printed = ada.finish().1;
    assert!(printed.starts_with("GAME OVER:\nA        250 Ada\n\nLevels and badges:\n 1. A Ada"));
}

#[test]
fn the_help_pauses_a_private_game() {
    let mut ada = Terminal::run(client_command(&["--skill", "easy"]), size(120, 50));
    ada.shows("D Quartz");
    ada.press("h?");
    ada.shows("Paused.");
    ada.press("?");
    ada.until(|screen| !screen.contains("Paused.") && !screen.contains("Help"));
}

#[test]
fn warnings_about_the_book_can_be_read_before_the_game() {
    let folder = Folder::new();
    let book = "[[quest]]\nid = 'a'\nsteps = 10\n[[quest.task]]\nid = 'far'\nwalk-passages = 40";
    let command = client_command(&["--quests", &folder.file("book.toml", book)]);
    let mut ada = Terminal::run(command, size(200, 24));
    ada.shows("a warning: ? shows it");
    ada.press("?");
    ada.shows("book.toml:5: \"far\" can never be done");
    ada.press("Q");
    assert!(ada.finish().1.contains("can never be done"));
}

#[test]
fn a_book_that_names_a_spot_is_refused_with_a_map_that_changes() {
    let (folder, map) = (Folder::new(), generate(Size { rows: 21, columns: 79 }, 1));
    let (column, row) = find(&format!("\n{map}"), '.').unwrap();
    let spot = format!("{{ line = {row}, column = {} }}", column + 1);
    let book = format!("[[quest]]\nid = 'a'\n[[quest.task]]\nid = 'b'\nvisit-room-at = {spot}");
    let flags = ["--map", "random", "--seed", "1", "--quests", &folder.file("book.toml", book)];
    Program::client(flags).finish().refused("a new map for each round");
}

#[test]
fn friends_join_an_open_game_and_are_carried_into_the_next_round() {
    let flags = "--open --map closet --seed 1 --name Ada --bots 1 --skill hard --max-piles 1";
    let mut ada = Terminal::client(&flags.split(' ').collect::<Vec<_>>());
    let screen = ada.until(|screen| screen.contains(" NAME") && screen.contains("B Flint"));
    let command =
        screen.lines().find_map(|row| row.split_once("Friends join with: nuggets ")).unwrap().1;
    let mut grace =
        Terminal::joining(command.split(' ').nth(1).unwrap().parse().unwrap(), &["Grace"]);
    for player in [&mut grace, &mut ada] {
        player.shows("Press Space");
        player.press(" ");
    }
    for player in [&mut grace, &mut ada] {
        player.shows("Space: lobby");
        player.press(" ");
        player.until(|screen| screen.contains("Round 2 starts") && screen.contains("C Grace"));
    }
    ada.press("Q");
    ada.shows("End the game for your friend too?");
    ada.press("\x1b");
    ada.shows("Press Space");
    ada.press("Q");
    ada.shows("End the game for your friend too?");
    ada.press("Q");
    assert_eq!(ada.finish().0, 0);
    let (code, printed) = grace.finish();
    assert!(code == 0 && printed.starts_with("GAME OVER:"), "{printed}");
}
