//! The micro:bit's LEDs and buttons, through QEMU's pins.

use crate::console::terminal;
use crate::handheld::hex_file;
use anyhow::{Context, Result, ensure};
use nuggets_firmware_checks::ScrollReader;
use nuggets_firmware_tools::{Down, Microbit, Picture};
use std::io::{Read, Write};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

const PATIENCE: Duration = Duration::from_secs(400);
const PRESS_AGAIN: Duration = Duration::from_secs(5);

/// Calls `step` until it gives something.
fn eventually<T>(what: &str, mut step: impl FnMut() -> Result<Option<T>>) -> Result<T> {
    let start = Instant::now();
    loop {
        if let Some(found) = step()? {
            return Ok(found);
        }
        ensure!(start.elapsed() < PATIENCE, "it never showed {what}");
    }
}

/// Gives `deliver` all that a board sends.
fn listen(board: &Microbit, mut deliver: impl FnMut(&[u8]) + Send + 'static) -> Result<()> {
    let (mut serial, mut bytes) = (board.serial.try_clone()?, [0; 4096]);
    std::thread::spawn(move || {
        while let Ok(len @ 1..) = serial.read(&mut bytes) {
            deliver(&bytes[..len]);
        }
    });
    Ok(())
}

/// The 25 characters around the player in a terminal, and where the player is.
fn window(screen: &vt100::Screen) -> Option<(String, (u16, u16))> {
    let symbol = |(row, column): (u16, u16)| {
        let is_on_map = (1..22).contains(&row);
        let cell = if is_on_map { screen.cell(row, column) } else { None };
        cell.and_then(|cell| cell.contents().chars().next()).unwrap_or(' ')
    };
    let mut places = (1..22).flat_map(|row| (0..80).map(move |column| (row, column)));
    let me @ (row, column) = places.find(|place| symbol(*place) == '@')?;
    let around =
        (0..25).map(|it| ((row + it / 5).wrapping_sub(2), (column + it % 5).wrapping_sub(2)));
    Some((around.map(symbol).collect(), me))
}

/// Whether the LEDs show those characters, with every blinking one lit.
fn agree(leds: &Picture, symbols: &str) -> bool {
    let hints = leds.as_flattened().iter().zip(symbols.chars()).map(|(level, symbol)| {
        match (symbol, level) {
            ('@' | '*', 9) | ('A'..='Z', 7) | ('.' | '#', 0) | (' ' | '-' | '|' | '+', 4) => 0,
            ('.' | '#' | ' ' | '-' | '|' | '+', 7) => 1,
            _ => 2,
        }
    });
    hints.sum::<u32>() <= 1
}

fn is_map(leds: &Picture) -> bool {
    leds[2][2] == 9 && leds.as_flattened().contains(&4)
}

fn is_searching(leds: &Picture) -> bool {
    leds.as_flattened().iter().sum::<u8>() == 9 && leds[4].contains(&9)
}

fn await_picture(board: &Microbit, what: &str, is_it: impl Fn(&Picture) -> bool) -> Result<()> {
    board.take_pictures();
    eventually(what, || {
        Ok(board.take_pictures().iter().chain([&board.picture()]).any(&is_it).then_some(()))
    })
}

#[test]
fn the_leds_show_what_the_terminal_does_and_the_buttons_play_a_round_to_its_end() -> Result<()> {
    let mut board = Microbit::switch_on(hex_file(&[])?.path(), Down::Neither, &[])?;
    let screen = Arc::new(Mutex::new(terminal()));
    let shared = Arc::clone(&screen);
    listen(&board, move |bytes| shared.lock().unwrap().process(bytes))?;
    let text = || screen.lock().unwrap().screen().contents();
    let shown = || window(screen.lock().unwrap().screen());

    // The lesson ends by itself. After that, each press walks as far as a wall or a fork.
    let (mut last_place, mut last_press) = (None, None::<(Down, Instant)>);
    for press in [Down::A, Down::B, Down::B, Down::Both] {
        last_place = Some(eventually("the tiles around the player", || {
            // A press that comes just as a walk ends moves nobody, and bots may end the round.
            if let Some((again, _)) = last_press.filter(|(_, at)| at.elapsed() > PRESS_AGAIN) {
                board.press(again)?;
                last_press = Some((again, Instant::now()));
            }
            let pictures = board.take_pictures();
            let Some((symbols, place)) = shown() else { return Ok(None) };
            let has_agreed =
                pictures.iter().chain([&board.picture()]).any(|leds| agree(leds, &symbols));
            Ok((has_agreed && last_place != Some(place)).then_some(place))
        })?);
        board.press(press)?;
        last_press = Some((press, Instant::now()));
    }

    // A press that comes after the end is too soon to start another round.
    eventually("the summary", || {
        board.press(Down::Both)?;
        Ok(text().contains("Enter: another round").then_some(()))
    })?;
    let mut reader = ScrollReader::default();
    let (mine, standings) = eventually("the result", || {
        board.take_pictures().into_iter().for_each(|leds| reader.read(leds));
        Ok(reader.result())
    })?;
    let summary = text();
    let rows = Vec::from_iter(
        summary.lines().skip(1).take(4).map(|row| Vec::from_iter(row.split_whitespace())),
    );
    assert_eq!(standings, Vec::from_iter(rows.iter().map(|row| row[..2].concat())).join(" "));
    assert_eq!(&mine[4..], rows.iter().find(|row| row[2] == "you").context("no row")?[1]);

    board.press(Down::A)?;
    eventually("a new round", || {
        board.take_pictures();
        Ok(text().contains("250 nuggets unclaimed").then_some(()))
    })
}

/// Wires two boards together, and plays a round in which the wires are cut for a while. They are
/// left at the result.
pub fn play_as_a_pair(image: &Path, for_qemu: [&str; 2]) -> Result<[Microbit; 2]> {
    let words = |text: &str| Vec::from_iter(text.split_whitespace().map(String::from));
    let mut boards = [
        Microbit::switch_on(image, Down::A, &words(for_qemu[0]))?,
        Microbit::switch_on(image, Down::B, &words(for_qemu[1]))?,
    ];
    let is_cut = Arc::new(AtomicBool::new(true));
    for (from, to) in [(0, 1), (1, 0)] {
        let (mut wire, is_cut) = (boards[to].serial.try_clone()?, Arc::clone(&is_cut));
        listen(&boards[from], move |bytes| {
            if !is_cut.load(Ordering::Relaxed) {
                let _other_may_be_off = wire.write_all(bytes);
            }
        })?;
    }
    // Only the searching dot is ever alone in a corner on the right.
    for board in &boards {
        await_picture(board, "the search", |leds| is_searching(leds) && leds[4][4] == 9)?;
    }

    for must_cut in [true, false] {
        is_cut.store(false, Ordering::Relaxed);
        eventually("the map", || {
            boards.iter_mut().try_for_each(|board| board.press(Down::Both))?;
            Ok(boards[1].take_pictures().iter().any(is_map).then_some(()))
        })?;
        if must_cut {
            is_cut.store(true, Ordering::Relaxed);
            await_picture(&boards[1], "the cut", |leds| is_searching(leds) && leds[4][4] == 9)?;
        }
    }

    // The host presses no more, as that would dismiss the result.
    let mut readers = <[ScrollReader; 2]>::default();
    let [host, guest] = eventually("both results", || {
        boards[1].press(Down::Both)?;
        for (board, reader) in boards.iter().zip(&mut readers) {
            board.take_pictures().into_iter().for_each(|leds| reader.read(leds));
        }
        Ok(readers[0].result().zip(readers[1].result()).map(<[_; 2]>::from))
    })?;
    assert_eq!(host.1, guest.1);
    let purses = host.1.split(' ').map(|row| row[1..].parse::<u16>());
    assert_eq!(purses.sum::<Result<u16, _>>()?, 250);
    assert!(host.1.split(' ').any(|row| row == format!("A{}", &host.0[4..])));
    assert!(guest.1.split(' ').any(|row| row == format!("D{}", &guest.0[4..])));
    Ok(boards)
}

#[test]
fn two_boards_play_to_the_same_summary_through_a_cut_and_then_start_another_round() -> Result<()> {
    let [mut host, mut guest] = play_as_a_pair(hex_file(&[])?.path(), [""; 2])?;
    host.press(Down::B)?;
    eventually("a new round", || {
        guest.press(Down::Both)?;
        Ok(is_map(&guest.picture()).then_some(()))
    })
}
