//! Turns the buttons' levels into presses: of one, or of both together.

use nuggets_core::Millis;

/// Two thumbs that mean to press together land within this long.
const CHORD_MS: Millis = 80;

/// Which buttons are down.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Buttons {
    pub a: bool,
    pub b: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Press {
    A,
    B,
    Both,
}

/// A bouncing contact reads as down for a whole frame, so one frame with both up ends a press.
#[derive(Clone, Copy)]
pub(super) enum Debouncer {
    Up,
    /// One is down, and the other may follow.
    Undecided {
        press: Press,
        since: Millis,
    },
    /// The press has counted already.
    Held,
}

impl Debouncer {
    /// A button that is held at power-on is no press.
    pub(super) const fn new() -> Self {
        Self::Held
    }

    pub(super) fn read(&mut self, now: Millis, down: Buttons) -> Option<Press> {
        let now_down = match (down.a, down.b) {
            (true, true) => Some(Press::Both),
            (true, false) => Some(Press::A),
            (false, true) => Some(Press::B),
            (false, false) => None,
        };
        let (next, press) = match (*self, now_down) {
            (Self::Undecided { press, .. }, None) => (Self::Up, Some(press)),
            (_, None) => (Self::Up, None),
            (Self::Held, _) => (Self::Held, None),
            (_, Some(Press::Both)) => (Self::Held, Some(Press::Both)),
            (Self::Up, Some(press)) => (Self::Undecided { press, since: now }, None),
            (Self::Undecided { press, since }, _) if now >= since + CHORD_MS => {
                (Self::Held, Some(press))
            }
            (undecided, _) => (undecided, None),
        };
        *self = next;
        press
    }
}

#[cfg(test)]
mod tests {
    extern crate std;
    use super::{Press::*, *};
    use std::vec::Vec;

    /// A character for each frame: the button that is down, or `+` for both.
    fn presses(frames: &str) -> Vec<Press> {
        let mut debouncer = Debouncer::new();
        let read = |(now, down)| {
            debouncer.read(now, Buttons { a: "a+".contains(down), b: "b+".contains(down) })
        };
        (0..).step_by(20).zip(frames.chars()).filter_map(read).collect()
    }

    #[test]
    fn a_tap_and_a_long_press_each_count_once() {
        assert_eq!(presses(" a bbbbbbbbbbbb a "), [A, B, A]);
        assert_eq!(presses(" aaaaa"), [A], "it doesn't wait for the release");
    }

    #[test]
    fn thumbs_that_land_and_lift_apart_are_one_press_of_both() {
        assert_eq!(presses(" aaa+++++bbb + "), [Both, Both]);
    }

    #[test]
    fn a_button_held_at_power_on_is_no_press() {
        assert_eq!(presses("bbbbbbbb a "), [A]);
    }
}
