//! Five seconds at power-on that teach the buttons: each is named, and a dot shows what it does.

use super::leds::{BRIGHT, DIM, Leds};
use super::window::is_gold_lit;
use nuggets_core::Millis;

const STEP_MS: Millis = 200;

/// Rows and columns.
type Path = &'static [(usize, usize)];

enum Slide {
    Letter(u8),
    Walk(Path),
    /// There is gold at the end.
    Fetch(Path),
}

const SLIDES: [(Slide, Millis); 8] = [
    (Slide::Letter(b'A'), 500),
    (Slide::Walk(&[(4, 2), (3, 2), (2, 2), (2, 1), (2, 0)]), 5 * STEP_MS),
    (Slide::Letter(b'B'), 500),
    (Slide::Walk(&[(4, 2), (3, 2), (2, 2), (2, 3), (2, 4)]), 5 * STEP_MS),
    (Slide::Letter(b'A'), 300),
    (Slide::Letter(b'+'), 300),
    (Slide::Letter(b'B'), 300),
    (Slide::Fetch(&[(4, 0), (4, 0), (3, 1), (2, 2), (1, 3), (0, 4)]), 6 * STEP_MS),
];

/// `None` once the lesson is over.
pub(super) fn frame(mut age: Millis) -> Option<Leds> {
    for (slide, millis) in &SLIDES {
        if age < *millis {
            return Some(draw(slide, age));
        }
        age -= millis;
    }
    None
}

fn draw(slide: &Slide, age: Millis) -> Leds {
    let path = match slide {
        Slide::Letter(letter) => return Leds::letter(*letter),
        Slide::Walk(path) | Slide::Fetch(path) => path,
    };
    let mut leds = Leds::DARK;
    let mut light = |(row, column): (usize, usize), level| leds.0[row][column] = level;
    if matches!(slide, Slide::Fetch(_)) && is_gold_lit(age) {
        light(path[path.len() - 1], BRIGHT);
    }
    let steps = (age / STEP_MS) as usize;
    path[..steps].iter().for_each(|behind| light(*behind, DIM));
    light(path[steps], BRIGHT);
    leds
}
