//! Paces a walk to what the server answers.

use nuggets_core::bot::{Errand, Memory, Router, Walk};
use nuggets_core::client::LastKey;
use nuggets_core::{Client, Millis, Move};

/// A step that shows no effect for this long was lost, or refused.
const PATIENCE_MS: Millis = 600;
const ATTEMPTS: u32 = 4;

pub(super) enum Progress {
    Press(Move),
    WaitUntil(Millis),
    /// It is over, with this to say.
    Ended(Option<&'static str>),
}

pub(super) struct Travel {
    pub(super) walk: Walk,
    stepped_at: Option<Millis>,
}

impl Travel {
    pub(super) fn new(errand: Errand) -> Self {
        Self { walk: Walk::new(errand), stepped_at: None }
    }

    /// Each step waits for the answer to the last, so that a slow link can't make it overshoot.
    pub(super) fn advance(
        &mut self,
        now: Millis,
        client: &Client,
        memory: &Memory,
        router: &mut Router,
    ) -> Progress {
        // A sync client shows its steps at once, so on known ground it can run a little ahead.
        let may_run_ahead =
            matches!(self.walk.errand(), Errand::To(_) | Errand::Gold) && client.keys_waiting() < 8;
        let due_at = match (client.last_key(now), self.stepped_at) {
            (_, None) => now,
            (LastKey::Answered, Some(at)) => at + Walk::STEP_MS,
            (LastKey::Awaited(None), Some(at)) if may_run_ahead => at + Walk::STEP_MS,
            (LastKey::Awaited(None), _) => now + PATIENCE_MS,
            (_, Some(at)) => at + PATIENCE_MS,
        };
        if now < due_at {
            return Progress::WaitUntil(due_at);
        } else if self.stepped_at.is_some()
            && matches!(client.last_key(now), LastKey::Fruitless(ATTEMPTS..))
        {
            return Progress::Ended(Some("can't get any further"));
        }
        match self.walk.step(client.view(), memory, router) {
            Ok(key) => {
                self.stepped_at = Some(now);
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
    use nuggets_core::map::Pos;

    /// What a travel does when shown each screen in turn, at the time given.
    fn story(errand: Errand, screens: &[(Millis, &str)]) -> Vec<String> {
        let (mut travel, mut memory) = (Travel::new(errand), Memory::default());
        let mut client = shown(screens[0].1);
        let advance = |(now, screen): &(Millis, &str)| {
            client.handle(*now, format!("DISPLAY\n{screen}\n").as_bytes());
            memory.observe(client.view());
            match travel.advance(*now, &client, &memory, &mut Router::new()) {
                Progress::Press(key) => {
                    client.press(key).unwrap();
                    client.poll_transmit(*now, &mut [0; Client::MAX_DATAGRAM]).unwrap();
                    key.key().into()
                }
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
