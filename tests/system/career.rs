//! A career from one game to the next.

use crate::{Folder, ONE_STEP};
use nuggets_tests::home::Home;
use nuggets_tests::programs::{Ended, Program, client_path};
use nuggets_tests::terminal::{Terminal, client_command, size};
use std::path::PathBuf;
use std::process::Command;

const SAMPLE: &str = include_str!("../samples/v1-career.toml");

fn home_with(career: &str) -> (Home, PathBuf) {
    let home = Home::default();
    let path = home.path().join("data/nuggets/career.toml");
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::fs::write(&path, career).unwrap();
    (home, path)
}

fn play(home: &Home, args: &[&str]) -> Terminal {
    let mut command = client_command(&[&["--name", "Ada"], args].concat());
    home.variables().into_iter().for_each(|(name, path)| command.env(name, path));
    Terminal::run(command, size(120, 40))
}

fn career(home: &Home) -> Ended {
    Program::spawn(Command::new(client_path()).arg("career").envs(home.variables())).finish()
}

/// One step takes all the gold.
fn one_step(home: &Home, more: &[&str]) -> Terminal {
    let folder = Folder::new();
    let map = folder.file("map.txt", ONE_STEP);
    let mut ada = play(home, &[&["--map", &map, "--seed", "2"], more].concat());
    ada.shows("| @ * |");
    ada.press("l");
    ada.shows("nobody to beat");
    ada
}

#[test]
fn the_level_carries_into_the_next_round_and_its_recording() {
    let (home, folder) = (Home::default(), Folder::new());
    let mut ada = one_step(&home, &["--record", &folder.path("game.nuggets")]);
    ada.shows("+370 xp, now level 3, new badges: Tycoon, Hoarder, Mapmaker");
    ada.press("\r");
    ada.until(|screen| screen.contains("start the race") && screen.contains("Level 3, "));
    ada.press("g");
    assert!(!ada.shows("nobody to beat").contains("new badge"));
    ada.press("Q");
    let printed = ada.finish().1;
    assert!(printed.contains("Career: +"), "{printed}");
    let replay = ["replay", &folder.path("game-2.nuggets"), "--summary"];
    assert_eq!(Program::client(replay).finish().succeeded().stderr, "");
    assert!(career(&home).succeeded().stdout.contains("2x Tycoon"));
}

#[test]
fn what_was_gained_is_printed_in_lines_that_fit_the_window() {
    for columns in [70, 50] {
        let home = Home::default();
        let mut ada = one_step(&home, &[]);
        ada.resize(columns, 40);
        ada.press("Q");
        let printed = ada.finish().1;
        let gains = &printed[printed.find("Career: ").unwrap()..];
        assert!(gains.lines().count() > 1 && gains.ends_with(" xp to level 4"), "{printed}");
        assert!(gains.lines().rev().skip(1).all(|row| row.ends_with(',')), "{printed}");
    }
}

#[test]
fn a_career_of_version_1_opens_whole_and_stays_whole() {
    let (home, path) = home_with(SAMPLE);
    let report = career(&home).succeeded().stdout;
    for line in [
        "Level 4, 640/1000 xp\n  level 5 opens Master of the Mine\n",
        "    2x Mole          Prospector: Roam the tunnels\n",
        "    1x Lookout\n",
        "  easy         2     2            2  mine 161, temple 140\n  hard         5     1",
        "not yet played today; 4 days played, 0 in a row",
    ] {
        assert!(report.contains(line), "{line}\n{report}");
    }
    let mut ada = play(&home, &["--map", "closet", "--max-piles", "1", "--skill", "hard"]);
    ada.shows("Level 4, ");
    ada.press("k");
    ada.shows("Career: +");
    let saved = std::fs::read_to_string(path).unwrap();
    assert_eq!(saved.split_once("[records").unwrap().1, SAMPLE.split_once("[records").unwrap().1);
}

#[test]
fn a_damaged_career_is_set_aside_and_the_game_goes_on() {
    let (home, path) = home_with("version = 1\nexperience = lots\n");
    let mut ada = one_step(&home, &[]);
    ada.shows("bad career file");
    ada.press("Q");
    let (code, printed) = ada.finish();
    assert!(code == 0 && printed.contains("damaged (line 2"), "{printed}");
    let kept = std::fs::read_to_string(path.with_extension("damaged-1.toml")).unwrap();
    assert!(kept.contains("lots") && career(&home).succeeded().stdout.contains("1x Tycoon"));
}

#[test]
fn a_round_given_up_for_the_other_game_before_its_first_move_counts_for_nothing() {
    let home = Home::default();
    let mut ada = play(&home, &[]);
    ada.shows("m: play a heist instead");
    ada.press("m");
    ada.shows("The heist");
    ada.press("\r");
    ada.shows("m: the classic race instead");
    ada.press("m");
    ada.until(|screen| screen.contains("m: play a heist") && screen.contains("D Quartz"));
    assert!(!ada.raw_output().contains("OVER"));
    ada.press("Q");
    assert_eq!(ada.finish(), (0, "Thanks for playing!".into()));
    assert!(career(&home).succeeded().stdout.contains("No round against bots is finished yet."));
}

#[test]
fn leaving_is_a_loss_once_the_player_has_moved() {
    let home = Home::default();
    let mut ada = play(&home, &[]);
    ada.shows("m: play a heist instead");
    ada.press("hm");
    ada.shows("unknown keystroke");
    ada.press("Q");
    ada.finish();
    let report = career(&home).succeeded().stdout;
    assert!(report.contains("  normal       1     0            0"), "{report}");
}

#[test]
fn leaving_without_a_move_pays_nothing_though_a_task_was_done() {
    let home = Home::default();
    // All land in one room, and so have met.
    let mut ada = play(&home, &["--map", "closet", "--seed", "8", "--bots", "8"]);
    ada.until(|screen| screen.contains("Level 1, ") && !screen.contains("Level 1, 0/"));
    ada.press("Q");
    ada.finish();
    assert!(career(&home).succeeded().stdout.starts_with("Level 1, 0/100 xp"));
}

#[test]
fn a_book_of_ones_own_pays_nothing_into_the_career() {
    let (home, folder) = (Home::default(), Folder::new());
    let book = "[[quest]]\nid = 'a'\nexperience = 900\n[[quest.task]]\nid = 'b'\npick-up = 1";
    let mut ada = one_step(&home, &["--quests", &folder.file("book.toml", book)]);
    ada.press("Q");
    ada.finish();
    assert!(career(&home).succeeded().stdout.starts_with("Level 1, 0/100 xp"));
}

#[test]
fn the_daily_game_is_the_same_for_everyone() {
    Program::client(["--daily", "--seed", "1"]).finish().refused("--daily");
    Program::client(["--daily", "--gold", "60000"]).finish().refused("--daily");
    let day = || std::time::UNIX_EPOCH.elapsed().unwrap().as_secs() / 86_400;
    let first_screen = |args: &[&str]| {
        let ada = play(&Home::default(), args);
        let screen = ada.until(|screen| screen.contains("D Quartz") && screen.contains("xp"));
        assert_eq!(screen.contains("today's game"), args == ["--daily"]);
        Vec::from_iter(screen.lines().take(22).map(|row| String::from_iter(row.chars().take(79))))
    };
    let today = day();
    let (daily, seed) = (first_screen(&["--daily"]), (10_000 * today).to_string());
    assert!(daily == first_screen(&["--map", "random", "--seed", &seed]) || day() != today);
}
