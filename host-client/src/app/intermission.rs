//! The end screen, and the way from it into the next round.

use super::quitting::Quitting;
use super::{Organiser, Session};
use crate::keys::{Action, action};
use crate::screen::{Content, ending};
use crate::terminal::Gesture;
use anyhow::Result;
use nuggets_core::Millis;
use nuggets_core::client::{Ending, Phase};

impl Session {
    /// Goes on to the next round with no end screen. Returns whether there is one.
    pub(super) fn skip_interval(&mut self, organiser: &mut dyn Organiser) -> Result<bool> {
        let Self { terminal, connection, .. } = self;
        organiser.next_round();
        let now = connection.now();
        connection.client_mut().stay(now);
        connection
            .exchange_until(|it| it.client().phase() != Phase::Interval || terminal.must_end())?;
        Ok(!matches!(
            connection.client().phase(),
            Phase::Interval | Phase::Ended(Ending::GameOver { .. })
        ))
    }

    /// Returns whether there is a next round to play, or a refusal to hear.
    pub(super) fn sit_out_interval(
        &mut self,
        organiser: &mut dyn Organiser,
        gains: &[String],
    ) -> Result<bool> {
        self.screen.turn_page(Action::Dismiss);
        let flags = organiser.flags_to_repeat().map(|flags| format!("That was {flags}. "));
        let friends = organiser.invitation().map(|command| format!("Friends join with: {command}"));
        let hosts_line = flags.map(|flags| flags + &friends.unwrap_or_default());
        let mut may_start = organiser.is_host();
        let mut quitting = Quitting::default();
        loop {
            self.connection.exchange()?;
            match self.connection.client().phase() {
                _ if self.terminal.must_end() => return Ok(false),
                Phase::Interval => {}
                Phase::Ended(Ending::GameOver { .. } | Ending::TooLate) => return Ok(false),
                _ => return Ok(true),
            }
            let now = self.connection.now();
            // Movement keys that are still held only scroll.
            while self.terminal.is_interactive
                && let Some(gesture) = self.terminal.gesture()
            {
                match gesture {
                    Gesture::Key(key) => {
                        let action = match action(key) {
                            Action::SmallQ => Action::Quit,
                            other => other,
                        };
                        match action {
                            action
                                if quitting.holds_back(
                                    action,
                                    self.connection.client().view(),
                                    organiser,
                                ) =>
                            {
                                self.screen.turn_page(Action::Dismiss);
                            }
                            action if self.screen.turn_page(action) => {}
                            choice @ (Action::Confirm | Action::OtherGame)
                                if std::mem::take(&mut may_start) =>
                            {
                                if choice == Action::OtherGame {
                                    organiser.choose_heist(
                                        self.connection.client().view().heist().is_none(),
                                    );
                                }
                                organiser.next_round();
                                self.connection.client_mut().stay(now);
                                break;
                            }
                            Action::Move(key) => self.screen.scroll_by(key),
                            Action::Quit => return Ok(false),
                            _ => {}
                        }
                    }
                    Gesture::Mouse(mouse) => _ = self.screen.scroll_with_wheel(mouse),
                    Gesture::Paste => {}
                    Gesture::End => return Ok(false),
                }
            }
            let left = self.connection.client().next_round_in(now);
            self.draw_interval(hosts_line.as_deref(), left, gains, quitting.question().as_deref());
            let next_second = left.filter(|left| *left > 0).map(|left| now + (left - 1) % 1000 + 1);
            self.connection.wait(next_second)?;
        }
    }

    fn draw_interval(
        &mut self,
        hosts_line: Option<&str>,
        left: Option<Millis>,
        gains: &[String],
        question: Option<&str>,
    ) {
        let was_heist = self.connection.client().view().heist().is_some();
        let (last_line, keys) = match (hosts_line, left) {
            (Some(line), _) if was_heist => {
                (line.into(), "Enter: another round   m: classic   Q: quit")
            }
            (Some(line), _) => (line.into(), "Enter: another round   m: heist   Q: quit"),
            (None, Some(left)) => (format!("Next round in {} s.", left.div_ceil(1000)), "Q: quit"),
            (None, None) => ("Waiting for the host to start another round.".into(), "Q: quit"),
        };
        let view = self.connection.client().view();
        if self.connection.client().found_game_full() {
            return self.terminal.draw_line("The game is full. Waiting for a seat; Q quits.");
        }
        if view.size().rows == 0 {
            return self.terminal.draw_line(&format!("Between rounds. {last_line} Q quits."));
        }
        let content = Content {
            ending: Some(ending::Ending { last_line, keys: question.unwrap_or(keys), gains }),
            ..Content::new(view, self.connection.is_spectator() || view.letter().is_none())
        };
        self.terminal.draw(view.size(), |frame| self.screen.draw(&content, frame));
    }
}
