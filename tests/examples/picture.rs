//! Plays the real client in a pseudo-terminal until a good moment comes, and saves its screen as
//! the picture in the README.
//!
//! `cargo run --release -p nuggets-tests --example picture`

use anyhow::{Context, Result};
use nuggets_tests::programs::root;
use nuggets_tests::terminal::{Terminal, client_command, size};
use std::fmt::Write;
use std::time::Duration;
use vt100::{Cell, Color, Screen};

const COLUMNS: u16 = 110;
const ROWS: u16 = 23;
/// Of a character, and around the screen, in pixels.
const WIDTH: u16 = 9;
const HEIGHT: u16 = 19;
const MARGIN: u16 = 14;
const PAPER: &str = "#16161a";
const INK: &str = "#e4e4e4";

/// Most of the map is known, and the player has a load and can see gold, a rival and a rumour.
fn is_good_moment(screen: &str) -> bool {
    let rows = screen.lines().skip(1).take(21);
    let map: String = rows.flat_map(|row| row.chars().take(79)).collect();
    let is_lively = map.contains('*') && map.contains('$') && map.contains(['B', 'C', 'D']);
    is_lively && !screen.contains("carrying 0") && map.matches(|c| c != ' ').count() > 480
}

fn play(seed: u64) -> Option<Screen> {
    let flags = ["--heist", "--name", "Ada", "--seed", &seed.to_string()];
    let mut ada = Terminal::run(client_command(&flags), size(COLUMNS, ROWS));
    ada.shows("The heist");
    loop {
        let (text, screen) = (ada.text(), ada.screen());
        if text.starts_with("0:00") {
            return None;
        } else if is_good_moment(&text) {
            return Some(screen);
        }
        // Enter ends the last walk, which would otherwise use up the next key.
        let sees_gold = text.lines().skip(1).take(21).any(|row| row.contains('*'));
        let errand = if sees_gold { "\rg" } else { "\ro" };
        ada.press(if text.contains("HEAVY") { "\rc" } else { errand });
        std::thread::sleep(Duration::from_millis(300));
    }
}

/// From xterm's colour cube and its greys, which are all that the client uses.
fn colour(cell: &Cell) -> String {
    let level = |step: u8| if step == 0 { 0 } else { 55 + 40 * step };
    let [red, green, blue] = match cell.fgcolor() {
        Color::Idx(grey @ 232..) => [8 + 10 * (grey - 232); 3],
        Color::Idx(index @ 16..) => [36, 6, 1].map(|place| level((index - 16) / place % 6)),
        _ => return INK.into(),
    };
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// Each character is placed on its own, so that the grid holds in any font. Some viewers heed only
/// the first place of a text, so no text spans a gap.
fn svg(screen: &Screen) -> Result<String> {
    let (width, height) = (COLUMNS * WIDTH + 2 * MARGIN, ROWS * HEIGHT + 2 * MARGIN);
    let mut svg = format!(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 {width} {height}' font-size='15' \
         font-family='DejaVu Sans Mono,Menlo,Consolas,monospace'>\n\
         <rect width='{width}' height='{height}' rx='8' fill='{PAPER}'/>\n"
    );
    for row in 0..ROWS {
        let cells = (0..COLUMNS).filter_map(|column| Some((column, screen.cell(row, column)?)));
        let cells: Vec<_> = cells.filter(|(_, cell)| !cell.contents().trim().is_empty()).collect();
        let (top, left) = (MARGIN + row * HEIGHT, |column: u16| MARGIN + column * WIDTH);
        for (column, cell) in cells.iter().filter(|(_, cell)| cell.inverse()) {
            let (x, fill) = (left(*column), colour(cell));
            writeln!(
                svg,
                "<rect x='{x}' y='{top}' width='{WIDTH}' height='{HEIGHT}' fill='{fill}'/>"
            )?;
        }
        let ink = |cell: &Cell| if cell.inverse() { PAPER.into() } else { colour(cell) };
        let style = |cell: &Cell| (ink(cell), if cell.bold() { "bold" } else { "normal" });
        for run in cells.chunk_by(|a, b| a.0 + 1 == b.0 && style(a.1) == style(b.1)) {
            let places: Vec<_> = run.iter().map(|(column, _)| left(*column).to_string()).collect();
            let text: String = run.iter().map(|(_, cell)| cell.contents()).collect();
            let text = text.replace('&', "&amp;").replace('<', "&lt;");
            let (x, y, (fill, weight)) = (places.join(" "), top + 14, style(run[0].1));
            writeln!(
                svg,
                "<text x='{x}' y='{y}' fill='{fill}' font-weight='{weight}'>{text}</text>"
            )?;
        }
    }
    Ok(svg + "</svg>\n")
}

fn main() -> Result<()> {
    let screen = (1..=5).find_map(play).context("five heists had no good moment")?;
    Ok(std::fs::write(root().join("docs/game.svg"), svg(&screen)?)?)
}
