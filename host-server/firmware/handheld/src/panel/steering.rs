//! Moving with two buttons. The player keeps walking, A turns left, B turns right, and both together
//! fetch the next pile.

use super::buttons::Press;
use crate::baked::Fitted;
use crate::game::with_router;
use nuggets_core::bot::{Errand, Halt, Memory, Pacer, Walk};
use nuggets_core::map::Direction::{
    self, Down, DownLeft, DownRight, Left, Right, Up, UpLeft, UpRight,
};
use nuggets_core::map::{Pos, Tile};
use nuggets_core::view::Viewpoint;
use nuggets_core::{Millis, Move};

/// Slow enough to turn at a door that has just come into view.
const STEP_MS: Millis = 200;
/// With so little of a heist left, any load is taken to a camp.
const LAST_SECONDS: u16 = 20;

/// Headings and turns are counted in these eighths of a circle.
const CLOCKWISE: [Direction; 8] = [Up, UpRight, Right, DownRight, Down, DownLeft, Left, UpLeft];
const RIGHT_TURN: usize = 2;
const LEFT_TURN: usize = 6;

enum Motion {
    Standing,
    /// Standing, and about to take the first way that is open, turning by so much at a time.
    Starting(usize),
    Walking,
    /// `None` before its first step.
    Fetching(Option<Walk>),
}

pub(super) struct Steering {
    motion: Motion,
    /// Never diagonal.
    heading: usize,
    /// A turn into a wall waits for the next opening on that side, so doors are easy to hit.
    turn: usize,
    pacer: Pacer,
}

impl Steering {
    pub(super) const fn new() -> Self {
        Self { motion: Motion::Standing, heading: 0, turn: 0, pacer: Pacer::new() }
    }

    pub(super) fn stop(&mut self) {
        self.motion = Motion::Standing;
        self.turn = 0;
    }

    pub(super) fn press(&mut self, press: Press) {
        let turn = match press {
            Press::A => LEFT_TURN,
            Press::B => RIGHT_TURN,
            Press::Both => {
                self.stop();
                self.motion = Motion::Fetching(None);
                return;
            }
        };
        if matches!(self.motion, Motion::Standing | Motion::Starting(_)) {
            self.motion = Motion::Starting(turn);
        } else {
            self.motion = Motion::Walking;
            self.turn = (self.turn + turn) % 8;
        }
    }

    /// The step that is due, if any. `memory` must have observed `view`.
    pub(super) fn step(
        &mut self,
        now: Millis,
        view: &impl Viewpoint,
        memory: &Memory<Fitted>,
    ) -> Option<Move> {
        if now < self.pacer.ready_at(view) {
            return None;
        }
        let me = view.me()?;
        let way = match self.motion {
            Motion::Standing => return None,
            Motion::Starting(turn) => self.start(view, me, turn),
            Motion::Walking => self.walk_on(view, memory, me),
            Motion::Fetching(walk) => self.fetch(view, memory, walk),
        };
        let Some(way) = way else {
            self.stop();
            return None;
        };
        self.pacer.pressed(now, view, STEP_MS);
        Some(Move::Step(way))
    }

    fn way(&self, turn: usize) -> Direction {
        CLOCKWISE[(self.heading + turn) % 8]
    }

    /// Returns the way after that turn. A diagonal step leaves the heading as it is.
    fn turn_by(&mut self, turn: usize) -> Direction {
        let way = self.way(turn);
        if turn.is_multiple_of(2) {
            self.heading = (self.heading + turn) % 8;
        }
        self.turn = 0;
        way
    }

    fn start(&mut self, view: &impl Viewpoint, me: Pos, turn: usize) -> Option<Direction> {
        let mut turns = [turn, 0, 2 * turn, 3 * turn, 1, 7, 3, 5].into_iter();
        let turn = turns.find(|turn| view.tile(me.step(self.way(*turn))).is_spot())?;
        self.motion = Motion::Walking;
        Some(self.turn_by(turn))
    }

    fn walk_on(
        &mut self,
        view: &impl Viewpoint,
        memory: &Memory<Fitted>,
        me: Pos,
    ) -> Option<Direction> {
        // A near miss counts.
        if let Some(way) = CLOCKWISE.into_iter().find(|way| memory.piles().contains(&me.step(*way)))
        {
            return Some(way);
        }
        let is_open = |turn: usize| view.tile(me.step(self.way(turn))).is_spot();
        if is_open(self.turn) {
            return Some(self.turn_by(self.turn));
        }
        if is_open(0) {
            return Some(self.way(0));
        }
        if view.tile(me) != Tile::Passage {
            return None;
        }
        // A passage is followed round its bends, as far as a fork.
        let bend = match [RIGHT_TURN, LEFT_TURN, 1, 7].map(is_open) {
            [true, false, ..] => RIGHT_TURN,
            [false, true, ..] => LEFT_TURN,
            [false, false, true, false] => 1,
            [false, false, false, true] => 7,
            _ => return None,
        };
        Some(self.turn_by(bend))
    }

    fn fetch(
        &mut self,
        view: &impl Viewpoint,
        memory: &Memory<Fitted>,
        walk: Option<Walk>,
    ) -> Option<Direction> {
        // When a walk ends short of gold, such as an exploration that has found some, another begins.
        let fresh = [best_errand(view, memory), Errand::Explore].map(Walk::new);
        for mut walk in walk.into_iter().chain(fresh) {
            match with_router(|router| walk.step(view, memory, router)) {
                Ok(key) => {
                    let way = CLOCKWISE.iter().position(|way| *way == key.direction())?;
                    if way.is_multiple_of(2) {
                        self.heading = way;
                    }
                    self.motion = Motion::Fetching(Some(walk));
                    return Some(key.direction());
                }
                Err(Halt::Arrived) if walk.errand() != Errand::Rumour => return None,
                Err(_) => {}
            }
        }
        None
    }
}

/// What both buttons do, and so what the hint points to.
pub(super) fn best_errand(view: &impl Viewpoint, memory: &Memory<Fitted>) -> Errand {
    let knows_gold = !memory.piles().is_empty();
    if let Some(heist) = view.heist() {
        let is_late = view.clock().is_some_and(|clock| clock.seconds_left <= LAST_SECONDS);
        // Only the board that holds the game plays a heist.
        let has_load = heist.carried(crate::game::ME) > 0;
        if heist.is_heavy() || (has_load && (is_late || !knows_gold)) {
            return Errand::Camp;
        }
        if !knows_gold && !heist.rumours().is_empty() {
            return Errand::Rumour;
        }
    }
    if knows_gold { Errand::Gold } else { Errand::Explore }
}

#[cfg(test)]
mod tests {
    extern crate std;
    use super::*;
    use nuggets_core::Client;
    use std::{boxed::Box, format, string::String};

    /// Plays a character of `presses` before each step: `A`, `B`, `+` for both, or a space. Then
    /// walks on until the player stands. Returns the keys.
    fn keys(map: &[&str], presses: &str) -> String {
        let mut client = Box::<Client>::default();
        client.call(0, nuggets_core::Name::new(b"Ada"));
        let mut screen = map.join("\n") + "\n";
        let (mut at, stride) = (screen.find('@').unwrap(), map[0].len() as isize + 1);
        let floor = if screen.contains('.') { "." } else { "#" };
        screen.replace_range(at..=at, floor);
        let (mut steering, mut memory, mut keys) = (Steering::new(), Memory::new(), String::new());
        for (step, press) in (0..30).zip(presses.chars().chain(core::iter::repeat(' '))) {
            // The bare map first, so that the client knows what the player stands on.
            for shown in [screen.clone(), format!("{}@{}", &screen[..at], &screen[at + 1..])] {
                client.handle(0, format!("DISPLAY\n{shown}").as_bytes());
            }
            memory.observe(client.view());
            match press {
                'A' => steering.press(Press::A),
                'B' => steering.press(Press::B),
                '+' => steering.press(Press::Both),
                _ => {}
            }
            if let Some(key) = steering.step(step * STEP_MS, client.view(), &memory) {
                let (rows, columns) = key.direction().offset();
                at = at.strict_add_signed(isize::from(rows) * stride + isize::from(columns));
                if &screen[at..=at] == "*" {
                    screen.replace_range(at..=at, ".");
                }
                keys.push(key.key());
            }
        }
        keys
    }

    #[test]
    fn a_turns_left_and_b_right_and_a_wall_stops_the_walk() {
        let room = ["....", "....", "..@.", "...."];
        assert_eq!(keys(&room, "A"), "hh");
        assert_eq!(keys(&room, "B"), "l");
        assert_eq!(keys(&room, "AB"), "hkk");
        assert_eq!(keys(&room, "A   A"), "hhj");
    }

    #[test]
    fn an_early_turn_waits_for_the_door() {
        assert_eq!(keys(&["   #  ", "---#--", "@....."], "BA"), "lllkk");
    }

    #[test]
    fn a_passage_is_followed_round_its_bends_as_far_as_a_fork() {
        assert_eq!(keys(&["@#    ", " ##  #", "   ###", "     #"], "B"), "ljlnll");
    }

    #[test]
    fn two_presses_turn_round_and_so_does_one_in_a_dead_end() {
        assert_eq!(keys(&["@####"], "BAA"), "llhh");
        assert_eq!(keys(&["@##"], "B   B"), "llhh");
    }

    #[test]
    fn gold_beside_the_way_is_picked_up() {
        assert_eq!(keys(&["..*..", "@...."], "B"), "lull");
    }

    #[test]
    fn both_fetch_one_pile_and_a_turn_takes_over() {
        assert_eq!(keys(&["*....@..*"], "+"), "lll");
        assert_eq!(keys(&["*....@..*"], "+    +"), "lllhhhhhhhh");
        assert_eq!(keys(&["@...*", "-.---"], "+B"), "lj");
    }
}
