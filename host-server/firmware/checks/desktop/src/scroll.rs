//! Reads the text that scrolls across 5x5 LEDs.

use tiny_led_matrix::Render;

const LETTERS: &[u8] = b"0123456789ABCDEHINRSTW";

type Column = [bool; 5];

/// Give it each picture in turn.
#[derive(Default)]
pub struct ScrollReader {
    last: [Column; 5],
    /// The columns of the letter that is coming in.
    letter: Vec<Column>,
    /// With a `?` for whatever it couldn't read.
    pub text: String,
}

impl ScrollReader {
    pub fn read(&mut self, picture: [[u8; 5]; 5]) {
        let columns: [Column; 5] = std::array::from_fn(|x| picture.map(|row| row[x] > 0));
        let last = std::mem::replace(&mut self.last, columns);
        if columns == last {
            return;
        }
        if columns[..4] != last[1..] {
            self.letter.clear();
            self.text.push('?');
        } else if columns[4].contains(&true) {
            self.letter.push(columns[4]);
        } else if !self.letter.is_empty() {
            let shape = std::mem::take(&mut self.letter);
            self.text.push(
                LETTERS.iter().find(|it| shape_of(**it) == shape).map_or('?', |it| *it as char),
            );
        }
        if !columns.as_flattened().contains(&true) {
            self.text.push(' ');
        }
    }

    /// The first whole result: the place and the purse, and then the four standings.
    pub fn result(&self) -> Option<(String, String)> {
        let (finished, _) = self.text.rsplit_once(' ')?;
        let words = Vec::from_iter(finished.split_whitespace());
        let is_result = |words: &&[&str]| {
            ["WIN", "TIE", "2ND", "3RD", "4TH"].contains(&words[0])
                && words.iter().all(|word| !word.contains('?'))
        };
        let words = words.windows(6).find(is_result)?;
        Some((words[..2].join(" "), words[2..].join(" ")))
    }
}

fn shape_of(letter: u8) -> Vec<Column> {
    let glyph = microbit_text::font::character(letter);
    let column = |x| std::array::from_fn(|y| glyph.brightness_at(x, y) > 0);
    (0..5).map(column).filter(|column: &Column| column.contains(&true)).collect()
}
