//! Shows an emulated micro:bit's LEDs in the terminal, and presses its buttons: `leds IMAGE`. With
//! `leds IMAGE --pair`, two boards are wired together.

use anyhow::{Context, Result};
use crossterm::event::{self, Event, KeyCode, KeyModifiers};
use crossterm::style::{Color, Print, PrintStyledContent, Stylize};
use crossterm::{cursor, execute, queue, terminal};
use nuggets_firmware_tools::{Down, Microbit};
use std::io::{Write, stdout};
use std::path::Path;
use std::time::Duration;

const FRAME: Duration = Duration::from_millis(20);
const BOARD_COLUMNS: u16 = 40;
/// For A, B and both, on each board.
const KEYS: [[KeyCode; 3]; 2] = [
    [KeyCode::Left, KeyCode::Right, KeyCode::Up],
    [KeyCode::Char('a'), KeyCode::Char('d'), KeyCode::Char('w')],
];

fn main() -> Result<()> {
    let arguments = Vec::from_iter(std::env::args_os().skip(1));
    let image = Path::new(arguments.first().context("usage: leds IMAGE [--pair]")?);
    let more = std::env::var("NUGGETS_QEMU").unwrap_or_default();
    let more = Vec::from_iter(more.split_whitespace().map(String::from));
    let is_pair = arguments.get(1).is_some_and(|it| it == "--pair");
    let held: &[Down] = if is_pair { &[Down::A, Down::B] } else { &[Down::Neither] };
    let boards = held.iter().map(|held| Microbit::switch_on(image, *held, &more));
    let mut boards = boards.collect::<Result<Vec<_>>>()?;

    // What a lone board sends its terminal must be read too, or the board would wait.
    for (index, board) in boards.iter().enumerate() {
        let mut from = board.serial.try_clone()?;
        let mut to: Box<dyn Write + Send> = match boards.get(1 - index) {
            Some(other) => Box::new(other.serial.try_clone()?),
            None => Box::new(std::io::sink()),
        };
        std::thread::spawn(move || std::io::copy(&mut from, &mut to));
    }

    terminal::enable_raw_mode().context("this needs a terminal")?;
    execute!(stdout(), terminal::EnterAlternateScreen, cursor::Hide)?;
    let played = play(&mut boards);
    execute!(stdout(), cursor::Show, terminal::LeaveAlternateScreen)?;
    terminal::disable_raw_mode()?;
    played
}

fn play(boards: &mut [Microbit]) -> Result<()> {
    loop {
        draw(boards)?;
        if !event::poll(FRAME)? {
            continue;
        }
        let Event::Key(key) = event::read()? else { continue };
        let is_interrupt = key.code == KeyCode::Char('c') && key.modifiers == KeyModifiers::CONTROL;
        if is_interrupt || matches!(key.code, KeyCode::Char('q' | 'Q')) {
            return Ok(());
        }
        for (board, keys) in boards.iter_mut().zip(KEYS) {
            if let Some(index) = keys.iter().position(|it| *it == key.code) {
                board.start_press([Down::A, Down::B, Down::Both][index])?;
            }
        }
    }
}

fn draw(boards: &mut [Microbit]) -> Result<()> {
    let mut out = stdout().lock();
    for (index, (board, [a, b, both])) in (0..).zip(boards.iter_mut().zip(KEYS)) {
        board.tend_press()?;
        let left = 2 + index * BOARD_COLUMNS;
        for (row, levels) in (0..).zip(board.picture()) {
            let [before, after] = if row == 2 { ["(A)  ", "(B)"] } else { ["     ", ""] };
            queue!(out, cursor::MoveTo(left, 1 + 2 * row), Print(before))?;
            for level in levels {
                queue!(out, PrintStyledContent(led(level)), Print("  "))?;
            }
            queue!(out, Print(after))?;
        }
        queue!(out, cursor::MoveTo(left, 12), Print(format!("{a}: A   {b}: B   {both}: both")))?;
    }
    execute!(out, cursor::MoveTo(2, 14), Print("q switches off"))?;
    Ok(())
}

/// Its shape tells its level too, for a terminal with few colours.
fn led(level: u8) -> crossterm::style::StyledContent<&'static str> {
    match level {
        0 => "· ".with(Color::DarkGrey),
        1..=5 => "░░".with(Color::DarkRed),
        6..=8 => "▓▓".with(Color::DarkRed),
        _ => "██".with(Color::Red),
    }
}
