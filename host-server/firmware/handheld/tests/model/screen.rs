//! The serial terminal.

use crate::bench::{Bench, terminal};
use nuggets_core::view::Viewpoint;
use nuggets_core::{Letter, Millis};
use nuggets_handheld::{Board, Handheld};
use rand::{RngExt, SeedableRng};

struct Player {
    handheld: Handheld,
    bench: Bench,
    deadline: Option<Millis>,
    steps: usize,
}

const ME: Option<Letter> = Letter::from_index(0);

impl Player {
    fn new(seed: u64) -> Self {
        let bench = Bench::new(seed);
        let mut player = Self { handheld: Handheld::new(), bench, deadline: None, steps: 0 };
        player.poll();
        player
    }

    fn text(&self) -> String {
        self.bench.text()
    }

    /// After every frame, a map on the screen must be the round's own.
    fn poll(&mut self) {
        let before = self.handheld.round().vantage(ME).me();
        self.deadline = self.handheld.poll(&mut self.bench);
        let (round, screen) = (self.handheld.round(), self.bench.terminal.screen());
        let view = round.vantage(ME);
        self.steps += usize::from(view.me() != before);
        if !self.text().starts_with("Player") {
            return;
        }
        let (purse, left) = (view.purse(), round.unclaimed());
        let (mut status, mut signs) =
            (format!("Player A has {purse} nuggets ({left} nuggets unclaimed)."), Vec::new());
        if let Some((heist, clock)) = view.heist().zip(view.clock()) {
            let load = heist.carried(ME.unwrap());
            status = format!("Player A has banked {purse}, and carries {load}. {clock}");
            signs.extend(heist.camps().iter().map(|pos| (*pos, '^')));
            signs.extend(heist.rumours().iter().map(|(pos, _)| (*pos, '$')));
            signs.extend(heist.noises().iter().map(|pos| (*pos, '!')));
        }
        assert!(self.text().starts_with(&status), "{}", self.text());
        let occupants = Vec::from_iter(view.occupants());
        for pos in view.size().positions() {
            let occupant = occupants.iter().find(|(at, _)| *at == pos);
            let sign = signs.iter().find(|(at, _)| *at == pos).map(|(_, sign)| *sign);
            let symbol =
                occupant.map(|(_, who)| who.symbol()).or(sign).unwrap_or(view.tile(pos).symbol());
            let cell = screen.cell(pos.row + 1, pos.column).unwrap();
            assert_eq!(cell.contents().chars().next().unwrap_or(' '), symbol, "{pos:?}");
            assert_eq!(
                cell.dim(),
                symbol != ' ' && sign.is_none() && !view.is_in_sight(pos),
                "{pos:?}"
            );
            let has_colour = cell.fgcolor() != vt100::Color::Default;
            assert_eq!(has_colour, occupant.is_some() && symbol != '@', "{pos:?}");
        }
    }

    fn press(&mut self, bytes: impl AsRef<[u8]>) {
        self.bench.typed.extend(bytes.as_ref());
        while !self.bench.typed.is_empty() {
            self.poll();
        }
    }

    fn wait(&mut self, time: Millis) {
        let end = self.bench.now + time;
        while self.deadline.is_some_and(|deadline| deadline <= end) {
            self.bench.sleep_until(self.deadline);
            self.poll();
        }
        self.bench.now = end;
    }

    fn play_to_the_end(&mut self) {
        while !self.handheld.round().is_over() {
            assert!(self.bench.now < 3_600_000, "the round doesn't end");
            self.press("g");
            if self.text().contains("no gold seen") {
                self.press("o");
            }
            self.wait(400);
        }
    }
}

#[test]
fn whole_rounds_are_drawn_truly_in_few_bytes_a_step() {
    let (mut bytes, mut steps) = (0, 0);
    for seed in 0..10 {
        let mut player = Player::new(seed);
        player.press("\x0c");
        player.bench.bytes_sent = 0;
        player.steps = 0;
        player.play_to_the_end();
        bytes += player.bench.bytes_sent;
        steps += player.steps;

        let summary = player.handheld.round().summary().to_string();
        assert!(player.text().starts_with(summary.trim_end()), "{}", player.text());
        assert_eq!(summary.matches("(bot)").count(), 3);
        let has_won = player.handheld.round().standings().next().map(|row| row.letter) == ME;
        assert_eq!(
            player.text().contains("You win!") || player.text().contains("A draw."),
            has_won
        );
        assert_eq!(player.deadline, None, "it sleeps at the summary");

        player.press("\r");
        assert!(player.text().starts_with("Player A has 0 nuggets (250 nuggets unclaimed)."));
    }
    println!("{} bytes a step, over {steps} steps", bytes / steps);
    assert!(bytes / steps <= 70, "{} bytes a step", bytes / steps);
}

#[test]
fn the_bots_wait_for_the_first_step_and_while_the_help_is_open() {
    let mut player = Player::new(1);
    assert_eq!(player.deadline, None);
    player.press("h?");
    assert!(player.text().contains("Ctrl-L           redraw"));
    player.wait(600_000);
    assert!(player.handheld.round().unclaimed() > 200 && player.deadline.is_none());

    player.press("\x1b");
    player.wait(600_000);
    assert!(player.text().starts_with("GAME OVER:"));
}

#[test]
fn a_terminal_that_comes_late_is_drawn_on_the_first_key_and_on_ctrl_l() {
    let mut player = Player::new(2);
    for key in ["x", "\x0c"] {
        player.bench.terminal = terminal();
        player.bench.terminal.process(b"\x1b[31mlogin: \x1b[3");
        player.press(key);
        assert!(player.text().starts_with("Player A") && player.text().contains('@'));
    }
}

#[test]
fn noise_ends_no_round_and_the_next_key_counts() {
    let (mut player, mut dice) = (Player::new(3), rand_xoshiro::SplitMix64::seed_from_u64(3));
    player.press(b"Q\xffQ\0");
    player.press(Vec::from_iter((0..1000).map(|_| dice.random::<u8>())));
    player.wait(200);
    assert!(!player.handheld.round().is_over());

    player.press(" \x0cQ");
    assert!(player.text().contains("Q again ends this round"));
    player.press("Q");
    assert!(player.text().starts_with("GAME OVER:"));
}

#[test]
fn five_makes_the_next_step_a_sprint() {
    let [mut padded, mut shifted] = [4, 4].map(Player::new);
    padded.press("5\x1b[C54");
    shifted.press("LH");
    assert_eq!(padded.text(), shifted.text());
}

#[test]
fn the_skill_can_be_changed_until_the_first_step() {
    let mut player = Player::new(5);
    player.press("s");
    assert!(player.text().contains("s: hard bots"));
    player.press("hs");
    assert!(player.text().contains("unknown keystroke"));
    player.press("QQs");
    assert!(player.text().contains("s: easy bots"));
}

#[test]
fn m_changes_to_a_heist_that_is_drawn_truly_until_the_bell_and_back() {
    let mut player = Player::new(7);
    player.press("m?");
    assert!(player.text().contains("walk to the nearest camp"));
    player.press(" ");
    assert!(player.text().starts_with("Player A has banked 0, and carries 0. 2:30"));
    for key in "ogogrgc".chars().cycle() {
        if player.handheld.round().is_over() {
            break;
        }
        player.press(key.to_string());
        player.wait(3000);
    }
    assert!(player.bench.now >= 150_000 && player.handheld.round().vantage(ME).purse() > 0);
    assert!(player.text().contains("m: race"), "{}", player.text());
    player.press("m");
    assert!(player.text().starts_with("Player A has 0 nuggets (250 nuggets unclaimed)."));
}

#[cfg(feature = "quests")]
#[test]
fn quests_are_logged_announced_and_summed_up() {
    let mut player = Player::new(6);
    player.press("\t");
    assert!(player.text().contains("Prospector (under way)\n  [ ] Strike gold: 0/1"));
    player.press(" ");
    while !player.text().contains("Done: ") {
        assert!(!player.handheld.round().is_over());
        player.press("o");
        player.wait(40);
    }
    player.play_to_the_end();
    assert!(player.text().contains("You reached level"));
}
