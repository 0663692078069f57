//! One board, with only its LEDs and its buttons.

use crate::bench::{A, BOTH, Bench};
use nuggets_core::map::Pos;
use nuggets_core::view::{Occupant, Viewpoint};
use nuggets_core::{Letter, Millis};
use nuggets_handheld::{Buttons, Handheld};
use std::collections::BTreeSet;

const ME: Option<Letter> = Letter::from_index(0);
const LESSON_MS: Millis = 5200;

struct Player {
    handheld: Box<Handheld>,
    bench: Bench,
}

impl Player {
    fn new(seed: u64) -> Self {
        Self { handheld: Box::default(), bench: Bench::with_buttons(seed) }
    }

    fn after_the_lesson(seed: u64) -> Self {
        let mut player = Self::new(seed);
        player.wait(LESSON_MS);
        player
    }

    fn wait(&mut self, time: Millis) {
        let end = self.bench.now + time;
        while self.bench.now < end {
            self.bench.now = self.handheld.poll(&mut self.bench).expect("a frame is always due");
        }
    }

    fn press(&mut self, buttons: Buttons) {
        self.bench.buttons = Some(buttons);
        self.wait(100);
    }

    fn me(&self) -> Pos {
        self.handheld.round().vantage(ME).me().unwrap()
    }

    /// Presses both buttons every second, and calls `check` after each frame.
    fn fetch_to_the_end(&mut self, mut check: impl FnMut(&Self)) {
        for frame in 0..50_000 {
            if self.handheld.round().is_over() {
                return;
            }
            if frame % 50 == 0 {
                self.bench.buttons = Some(BOTH);
            }
            self.wait(20);
            check(self);
        }
        panic!("the round doesn't end");
    }

    /// The pictures at these times from now, side by side.
    fn strip(&mut self, times: &[Millis]) -> Vec<String> {
        let (start, mut rows) = (self.bench.now, vec![String::new(); 5]);
        for time in times {
            self.wait(start + time + 20 - self.bench.now);
            for (row, leds) in rows.iter_mut().zip(self.bench.leds.to_string().lines()) {
                *row = format!("{row} {leds}").trim().into();
            }
        }
        rows
    }
}

#[test]
fn the_lesson_names_each_button_and_shows_what_it_does() {
    assert_eq!(
        Player::new(1).strip(&[0, 1400, 1500, 2900, 3400, 4600]),
        [
            ".99.. ..... 999.. ..... ..... ....9",
            "9..9. ..... 9..9. ..... ..9.. .....",
            "9999. 944.. 999.. ..449 .999. ..9..",
            "9..9. ..4.. 9..9. ..4.. ..9.. .4...",
            "9..9. ..4.. 999.. ..4.. ..... 4....",
        ]
    );
}

#[test]
fn a_press_ends_the_lesson_and_the_bots_wait_for_the_next() {
    let mut player = Player::new(2);
    player.wait(100);
    let start = player.me();
    player.press(A);
    player.wait(60_000);
    assert_eq!((player.me(), player.handheld.round().unclaimed()), (start, 250));
    assert_eq!(player.bench.leds.0[2][2], 9);
    player.press(A);
    assert_ne!(player.me(), start);
}

#[test]
fn every_frame_shows_the_tiles_around_the_player() {
    let mut seen = BTreeSet::new();
    for seed in 0..10 {
        Player::after_the_lesson(seed).fetch_to_the_end(|player| {
            let round = player.handheld.round();
            let (view, me) = (round.vantage(ME), player.me());
            let occupants = Vec::from_iter(view.occupants());
            for (row, column) in (0..5).flat_map(|row| (0..5).map(move |column| (row, column))) {
                let pos = Pos {
                    row: (me.row + row).wrapping_sub(2),
                    column: (me.column + column).wrapping_sub(2),
                };
                let is_edge = row % 4 == 0 || column % 4 == 0;
                let level = player.bench.leds.0[usize::from(row)][usize::from(column)];
                let what = match occupants.iter().find(|(at, _)| *at == pos) {
                    _ if round.is_over() => return,
                    Some((_, Occupant::Me)) => "me",
                    Some((_, Occupant::Gold)) => "gold",
                    Some(_) => "rival",
                    None if is_edge && level == 7 => "hint",
                    None if !view.tile(pos).is_spot() => "wall",
                    None if view.is_in_sight(pos) => "floor",
                    // It may hold gold that was seen earlier.
                    None => continue,
                };
                seen.insert((what, level));
            }
        });
    }
    let expected = [
        ("floor", 0),
        ("gold", 0),
        ("gold", 9),
        ("hint", 7),
        ("me", 9),
        ("rival", 0),
        ("rival", 7),
        ("wall", 4),
    ];
    assert_eq!(Vec::from_iter(seen), expected);
}

#[test]
fn the_hint_lies_towards_the_nearest_pile_that_is_off_the_leds() {
    let mut hints = BTreeSet::new();
    for seed in 0..400 {
        let mut player = Player::after_the_lesson(seed);
        // To the start of a blink, when rivals are dark.
        player.wait(5540 - player.bench.now);
        let (view, me) = (player.handheld.round().vantage(ME), player.me());
        let offset = |pos: Pos| {
            (f64::from(pos.row) - f64::from(me.row), f64::from(pos.column) - f64::from(me.column))
        };
        let piles =
            view.occupants().filter(|(_, it)| *it == Occupant::Gold).map(|(pos, _)| offset(pos));
        let steps = |(rows, columns): &(f64, f64)| rows.abs().max(columns.abs());
        let Some(nearest) = piles.min_by_key(|pile| steps(pile) as u32) else { continue };
        let lit = player.bench.leds.0.as_flattened().iter().position(|level| *level == 7);
        if let Some(lit) = lit {
            let [row, column] = [lit / 5, lit % 5].map(|it| (it as f64 - 2.0) / 2.0);
            let off = (row - nearest.0 / steps(&nearest), column - nearest.1 / steps(&nearest));
            assert!(steps(&nearest) > 2.0 && steps(&off) <= 0.25, "seed {seed}");
            hints.insert(lit);
        }
    }
    assert!(hints.len() >= 8, "{hints:?}");
}

#[test]
fn the_purse_scrolls_by_when_the_player_stands_and_the_result_at_the_end() {
    let mut player = Player::after_the_lesson(3);
    player.press(BOTH);
    while player.handheld.round().vantage(ME).purse() == 0 {
        player.wait(20);
    }
    player.wait(5000);
    let purse = player.handheld.round().vantage(ME).purse();
    assert!(
        player.bench.scroll.text.contains(&format!("{purse} ")),
        "{}",
        player.bench.scroll.text
    );

    player.fetch_to_the_end(|_| {});
    player.press(A);
    player.wait(20_000);
    let round = player.handheld.round();
    let rows = Vec::from_iter(round.standings().map(|row| format!("{}{}", row.letter, row.purse)));
    let place = round.standings().position(|row| Some(row.letter) == ME).unwrap();
    let mine = format!("{} {}", ["WIN", "2ND", "3RD", "4TH"][place], round.vantage(ME).purse());
    assert_eq!(player.bench.scroll.result(), Some((mine, rows.join(" "))));

    player.press(A);
    assert_eq!((player.handheld.round().unclaimed(), player.bench.leds.0[2][2]), (250, 9));
    assert!(player.bench.text().starts_with("Player A has 0 nuggets"));
}

#[test]
fn the_bots_get_harder_after_a_win_and_easier_after_the_last_place() {
    let (mut player, mut changes) = (Player::after_the_lesson(4), BTreeSet::new());
    let skill = |player: &Player| {
        let text = player.bench.text();
        ["s: easy", "s: normal", "s: hard"].iter().position(|it| text.contains(it)).unwrap()
    };
    let mut rounds = [[0; 2]; 3];
    for _ in 0..100 {
        let before = skill(&player);
        player.fetch_to_the_end(|_| {});
        let (round, purse) = (player.handheld.round(), player.handheld.round().vantage(ME).purse());
        let richer = round.standings().filter(|row| u32::from(row.purse) > purse).count();
        player.wait(2000);
        player.press(A);
        changes.insert((before, richer, skill(&player)));
        rounds[before][0] += usize::from(richer == 0);
        rounds[before][1] += 1;
    }
    println!("wins and rounds against easy, normal and hard bots: {rounds:?}");
    for (before, richer, after) in &changes {
        let expected = [(before + 1).min(2), *before, *before, before.saturating_sub(1)][*richer];
        assert_eq!(*after, expected);
    }
    assert!(changes.contains(&(1, 0, 2)) && changes.contains(&(2, 3, 1)));
}

#[test]
fn both_buttons_bank_gold_in_a_heist() {
    let mut player = Player::new(5);
    player.bench.typed.push_back(b'm');
    player.wait(100);
    player.fetch_to_the_end(|_| {});
    assert!(player.handheld.round().vantage(ME).purse() >= 40);
}
