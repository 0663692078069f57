//! A person's time at a server: gestures in, and frames of cells out.
//!
//! It touches no terminal, clock or socket. A front end carries the [`Client`]'s datagrams, and
//! after each exchange calls [`App::update`], [`App::handle`] for each gesture, [`App::advance`]
//! and [`App::draw`].

mod chat;
mod heist;
mod intermission;
mod lobby;
mod news;
#[cfg(feature = "web")]
mod outline;
mod own_game;
mod playing;
mod prompts;
mod quitting;
mod shared;

#[cfg(feature = "web")]
pub(crate) use outline::Outline;
pub(crate) use own_game::OwnGame;
pub(crate) use shared::{Audience, LinkStatus};

use crate::keys::Gesture;
use crate::screen::{Content, Screen, Theme};
use chat::Chat;
use heist::HeistLesson;
use intermission::Intermission;
use nuggets_core::client::{Ending, Phase};
use nuggets_core::view::View;
use nuggets_core::{Client, Millis};
use playing::Playing;
use ratatui::buffer::Buffer;
use shared::Shared;

enum Stage {
    Playing(Box<Playing>),
    /// A round that hadn't begun was called off for the other mode, so it has no end screen.
    Switching,
    Intermission(Intermission),
    Done,
}

/// How the last round ended, to be told once the screen is gone.
pub(crate) struct Farewell {
    pub(crate) is_error: bool,
    pub(crate) explanation: String,
    /// Why the wait for another round has ended, if the player didn't end it.
    pub(crate) postscript: Option<&'static str>,
    /// With the final standings, and what the round added to the career.
    pub(crate) game_over: Option<(Box<View>, Vec<String>)>,
}

pub(crate) struct App {
    shared: Shared,
    stage: Stage,
    farewell: Option<Farewell>,
}

impl App {
    /// `own_game` is `None` for a guest on someone else's server.
    pub(crate) fn new(
        audience: Audience,
        theme: Theme,
        own_game: Option<OwnGame>,
        knows_heist: bool,
    ) -> Self {
        let mut screen = Screen::new(theme);
        screen.is_touch = audience.is_touch;
        let shared = Shared {
            audience,
            screen,
            own_game,
            is_newcomer: true,
            heist_lesson: if knows_heist { HeistLesson::Read } else { HeistLesson::Unread },
            chat: Chat::new(theme),
            warnings: Vec::new(),
        };
        Self { shared, stage: Stage::Playing(Box::default()), farewell: None }
    }

    /// Takes in what the client has heard, which may end a round or begin one.
    pub(crate) fn update(&mut self, now: Millis, client: &mut Client) {
        self.shared.chat.listen(now, client);
        self.follow_phase(now, client);
        let is_heist_awaited = match &self.stage {
            Stage::Playing(playing) => playing.is_heist_awaited(client),
            Stage::Intermission(it) => {
                it.shows_lobby(now, client) && client.board().is_some_and(lobby::is_heist_next)
            }
            Stage::Switching | Stage::Done => false,
        };
        let Shared { audience, heist_lesson, screen, chat, .. } = &mut self.shared;
        if audience.is_typing && !audience.is_spectator && !chat.is_open() {
            heist_lesson.follow(is_heist_awaited, screen);
        }
    }

    /// Whether the player has read the heist's rules, now or before.
    pub(crate) fn knows_heist(&self) -> bool {
        self.shared.heist_lesson == HeistLesson::Read
    }

    fn follow_phase(&mut self, now: Millis, client: &mut Client) {
        match (&mut self.stage, client.phase()) {
            (Stage::Done, _) | (Stage::Switching | Stage::Intermission(_), Phase::Interval) => {}
            (Stage::Playing(playing), Phase::Ended(ending)) => {
                let playing = std::mem::take(playing);
                self.stage = self.end_round(now, client, ending, &playing);
            }
            (Stage::Playing(playing), _) => playing.update(now, client, &mut self.shared),
            (_, Phase::Ended(Ending::GameOver { .. } | Ending::TooLate)) => {
                if let Some(farewell) = &mut self.farewell {
                    farewell.postscript =
                        Some("No round follows: the server has closed, or no longer answers.");
                }
                self.stage = Stage::Done
            }
            // There is a next round to play, or a refusal to hear.
            _ => {
                self.stage = Stage::Playing(Box::default());
                self.follow_phase(now, client);
            }
        }
    }

    fn end_round(
        &mut self,
        now: Millis,
        client: &mut Client,
        ending: Ending,
        playing: &Playing,
    ) -> Stage {
        let is_game_over = matches!(ending, Ending::GameOver { .. });
        let (mut gains, mut to_share) = (Vec::new(), None);
        if let Some(own_game) = &mut self.shared.own_game {
            if playing.is_switching && is_game_over {
                own_game.next_round();
                client.stay(now);
                return Stage::Switching;
            }
            to_share = own_game.career.line_to_share(client.view());
            own_game.keepsakes.extend(to_share.clone());
            gains = own_game.round_ended(client.view());
        }
        self.farewell = Some(Farewell {
            is_error: matches!(ending, Ending::LostContact | Ending::GaveUp),
            explanation: explanation(client).into(),
            postscript: None,
            game_over: is_game_over.then(|| (Box::new(client.view().clone()), gains.clone())),
        });
        // A script wants its summary, but can wait for a round to begin.
        let may_stay = self.shared.audience.is_typing || ending == Ending::TooLate;
        if may_stay && client.stay(now) {
            let was_played = playing.has_begun || (is_game_over && client.view().is_played_out());
            Stage::Intermission(Intermission::new(
                now,
                (gains, to_share),
                was_played,
                client,
                &mut self.shared,
            ))
        } else {
            Stage::Done
        }
    }

    /// Whether the round has just ended, so that a frame drawn before the next update is its last.
    pub(crate) fn is_at_last_frame(&self, client: &Client) -> bool {
        matches!((&self.stage, client.phase()), (Stage::Playing(_), Phase::Ended(_)))
    }

    pub(crate) fn is_done(&self) -> bool {
        matches!(self.stage, Stage::Done)
    }

    /// If not, gestures should wait where they are, so that none is lost.
    pub(crate) fn wants_gesture(&self, now: Millis, client: &Client) -> bool {
        match &self.stage {
            Stage::Playing(playing) => playing.wants_gesture(now, client, &self.shared),
            Stage::Intermission(_) => self.shared.audience.is_typing,
            Stage::Switching | Stage::Done => false,
        }
    }

    pub(crate) fn handle(&mut self, now: Millis, client: &mut Client, gesture: Gesture) {
        let Shared { chat, own_game, .. } = &mut self.shared;
        if chat.is_open() && !matches!(gesture, Gesture::End) {
            return chat.handle(now, client, own_game.as_ref(), &gesture);
        }
        match &mut self.stage {
            Stage::Playing(playing) => playing.handle(now, client, &mut self.shared, gesture),
            Stage::Intermission(intermission) => {
                if intermission.handle(now, client, &mut self.shared, gesture).is_break() {
                    self.stage = Stage::Done;
                }
            }
            Stage::Switching | Stage::Done => {}
        }
    }

    /// Leaves without asking, as for a signal.
    pub(crate) fn leave(&mut self, now: Millis, client: &mut Client) {
        match self.stage {
            Stage::Playing(_) => client.leave(now),
            _ => self.stage = Stage::Done,
        }
    }

    /// Presses the keys that are due. Returns when to call everything again if nothing happens first.
    pub(crate) fn advance(&mut self, now: Millis, client: &mut Client) -> Option<Millis> {
        if self.is_at_last_frame(client) {
            return Some(now);
        }
        let own = match &mut self.stage {
            Stage::Playing(playing) => playing.advance(now, client, &mut self.shared),
            Stage::Intermission(intermission) => intermission.poll_at(now),
            Stage::Switching => None,
            Stage::Done => Some(now),
        };
        [own, intermission::next_second(now, client), self.shared.chat.poll_at(now)]
            .into_iter()
            .flatten()
            .min()
    }

    pub(crate) fn draw(
        &mut self,
        now: Millis,
        client: &Client,
        link: &LinkStatus,
        frame: &mut Buffer,
    ) {
        let shared = &mut self.shared;
        match &self.stage {
            Stage::Playing(playing) => playing.draw(now, client, shared, link, frame),
            Stage::Intermission(intermission) => {
                intermission.draw(now, client, shared, link, frame)
            }
            Stage::Switching | Stage::Done => {
                shared.screen.draw(&Content::new(client.view(), false), frame);
            }
        }
    }

    /// Gives what is left to tell, and any warnings that were only shown in passing.
    pub(crate) fn close(self) -> (Option<Farewell>, Vec<String>, Option<OwnGame>) {
        (self.farewell, self.shared.warnings, self.shared.own_game)
    }
}

fn explanation(client: &Client) -> &str {
    if !client.explanation().is_empty() {
        client.explanation()
    } else if client.view().size().rows == 0 {
        // A refusal is never longer than the request, and so may have no room for a reason.
        "The server turned you away without saying why. It may take classic clients only from \
         nearby, or not at all."
    } else {
        "The server ended the game without saying why."
    }
}

#[cfg(test)]
mod tests;
