//! Walks for the player: to a spot, to gold, or into the unknown. It only presses ordinary keys.

use crate::explore::{Memory, route};
use nuggets_core::client::{Occupant, View};
use nuggets_core::map::Pos;
use nuggets_core::{Client, Millis, Move};

/// About the rate at which a held key repeats.
const STEP_MS: Millis = 40;
/// A step that shows no effect for this long was lost, or refused.
const PATIENCE_MS: Millis = 600;
const ATTEMPTS: u8 = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Errand {
    To(Pos),
    Gold,
    Explore,
}

pub(super) enum Progress {
    Press(Move),
    WaitUntil(Millis),
    /// It is over, with this to say.
    Ended(Option<&'static str>),
}

pub(super) struct Travel {
    pub(super) errand: Errand,
    /// When the last step was pressed, and from where.
    last_step: Option<(Millis, Pos)>,
    failed_steps: u8,
    /// Exploring stops for gold other than this. A walk to gold narrows it to the nearest pile.
    known_gold: Vec<Pos>,
}

fn gold_in_sight(view: &View) -> impl Iterator<Item = Pos> {
    view.size().positions().filter(|pos| view.occupant(*pos) == Some(Occupant::Gold))
}

impl Travel {
    pub(super) fn new(errand: Errand, view: &View) -> Self {
        Self { errand, last_step: None, failed_steps: 0, known_gold: gold_in_sight(view).collect() }
    }

    /// Each step waits for the answer to the last, so that a slow link can't make it overshoot.
    pub(super) fn advance(&mut self, now: Millis, client: &Client, memory: &Memory) -> Progress {
        let view = client.view();
        let Some(me) = view.me() else { return Progress::Ended(None) };
        if let Some((pressed_at, from)) = self.last_step {
            let is_sure =
                client.keys_waiting() < if self.errand == Errand::Explore { 1 } else { 8 };
            let wait = if me != from && is_sure { STEP_MS } else { PATIENCE_MS };
            if now < pressed_at + wait {
                return Progress::WaitUntil(pressed_at + wait);
            } else if !is_sure {
                return Progress::WaitUntil(now + PATIENCE_MS);
            }
            self.failed_steps = if me == from { self.failed_steps + 1 } else { 0 };
        }
        if self.failed_steps >= ATTEMPTS {
            return Progress::Ended(Some("can't get any further"));
        }
        match self.next_step(me, view, memory) {
            Ok(key) => {
                self.last_step = Some((now, me));
                Progress::Press(key)
            }
            Err(why) => Progress::Ended(why),
        }
    }

    fn next_step(
        &mut self,
        me: Pos,
        view: &View,
        memory: &Memory,
    ) -> Result<Move, Option<&'static str>> {
        let found = match self.errand {
            Errand::To(goal) if goal == me => return Err(None),
            Errand::To(goal) => route(view, false, |pos| pos == goal).ok_or("no known way there"),
            Errand::Gold if self.known_gold == [me] => return Err(None),
            Errand::Gold if self.known_gold.is_empty() => Err("no gold in sight"),
            Errand::Gold => {
                let found = route(view, false, |pos| self.known_gold.contains(&pos));
                found
                    .inspect(|(_, pile)| self.known_gold = vec![*pile])
                    .ok_or("no known way to the gold")
            }
            Errand::Explore if gold_in_sight(view).any(|pile| !self.known_gold.contains(&pile)) => {
                Err("gold! g walks to it")
            }
            Errand::Explore => {
                let unexplored = route(view, false, |pos| memory.is_unexplored(view, pos));
                let remembered = || route(view, false, |pos| memory.has_gold(pos));
                unexplored.or_else(remembered).ok_or("nothing left to explore")
            }
        };
        found.map(|(key, _)| key).map_err(Some)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::shown;

    /// What a travel does when shown each screen in turn, at the time given.
    fn story(errand: Errand, screens: &[(Millis, &str)]) -> Vec<String> {
        let (mut travel, mut memory) =
            (Travel::new(errand, shown(screens[0].1).view()), Memory::default());
        let advance = |(now, screen): &(Millis, &str)| {
            let client = shown(screen);
            memory.observe(client.view());
            match travel.advance(*now, &client, &memory) {
                Progress::Press(key) => key.key().into(),
                Progress::WaitUntil(time) => time.to_string(),
                Progress::Ended(why) => why.unwrap_or("there").into(),
            }
        };
        screens.iter().map(advance).collect()
    }

    #[test]
    fn it_walks_to_the_nearest_gold_at_the_pace_of_a_held_key() {
        let screens = [(0, "*..@.*"), (5, "*..@.*"), (9, "*...@*"), (40, "*...@*"), (80, "*....@")];
        assert_eq!(story(Errand::Gold, &screens), ["l", "600", "40", "l", "there"]);
        assert_eq!(story(Errand::Gold, &[(0, "@.")]), ["no gold in sight"]);
    }

    #[test]
    fn exploring_stops_for_new_gold() {
        assert_eq!(
            story(Errand::Explore, &[(0, "@#  "), (40, "#@.*")]),
            ["l", "gold! g walks to it"]
        );
        assert_eq!(story(Errand::Explore, &[(0, "|@.|")]), ["nothing left to explore"]);
    }

    #[test]
    fn it_gives_up_on_steps_that_have_no_effect() {
        let screens = [0, 600, 1200, 1800, 2400].map(|now| (now, "@.."));
        let goal = Errand::To(Pos { row: 0, column: 2 });
        assert_eq!(story(goal, &screens), ["l", "l", "l", "l", "can't get any further"]);
    }
}
