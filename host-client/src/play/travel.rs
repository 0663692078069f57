//! Paces a walk to what the server answers.

use nuggets_core::bot::{Errand, Memory, Router, Walk};
use nuggets_core::map::Pos;
use nuggets_core::{Client, Millis, Move};

/// A step that shows no effect for this long was lost, or refused.
const PATIENCE_MS: Millis = 600;
const ATTEMPTS: u8 = 4;

pub(super) enum Progress {
    Press(Move),
    WaitUntil(Millis),
    /// It is over, with this to say.
    Ended(Option<&'static str>),
}

pub(super) struct Travel {
    pub(super) walk: Walk,
    /// When the last step was pressed, and from where.
    last_step: Option<(Millis, Pos)>,
    failed_steps: u8,
}

impl Travel {
    pub(super) fn new(errand: Errand) -> Self {
        Self { walk: Walk::new(errand), last_step: None, failed_steps: 0 }
    }

    /// Each step waits for the answer to the last, so that a slow link can't make it overshoot.
    pub(super) fn advance(
        &mut self,
        now: Millis,
        client: &Client,
        memory: &Memory,
        router: &mut Router,
    ) -> Progress {
        let view = client.view();
        let Some(me) = view.me() else { return Progress::Ended(None) };
        if let Some((pressed_at, from)) = self.last_step {
            let is_sure =
                client.keys_waiting() < if self.walk.errand() == Errand::Explore { 1 } else { 8 };
            let wait = if me != from && is_sure { Walk::STEP_MS } else { PATIENCE_MS };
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
        match self.walk.step(view, memory, router) {
            Ok(key) => {
                self.last_step = Some((now, me));
                Progress::Press(key)
            }
            Err(halt) => Progress::Ended(halt.reason()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::shown;

    /// What a travel does when shown each screen in turn, at the time given.
    fn story(errand: Errand, screens: &[(Millis, &str)]) -> Vec<String> {
        let (mut travel, mut memory) = (Travel::new(errand), Memory::default());
        let advance = |(now, screen): &(Millis, &str)| {
            let client = shown(screen);
            memory.observe(client.view());
            match travel.advance(*now, &client, &memory, &mut Router::new()) {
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
        assert_eq!(story(Errand::Gold, &[(0, "@.")]), ["no gold seen; o explores"]);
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
