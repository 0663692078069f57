//! What each key does, and when a walk takes its steps.

use super::keys::Key;
use crate::game::{Game, ME, with_router};
use nuggets_core::bot::{Errand, Pacer, Skill, Walk};
use nuggets_core::view::Viewpoint;
use nuggets_core::{Millis, Move};

const NOTICE_MS: Millis = 4000;
const REALLY_QUIT: Notice = Notice::Text("Q again ends this round");

/// What the screen is to show.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Page {
    Map,
    Help,
    QuestLog,
    Summary,
}

/// A few words at the right of the status line.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Notice {
    Text(&'static str),
    Gold(u32),
    Robbed(u32),
}

/// What the player has asked for, until it is due.
#[derive(Clone, Copy)]
enum Intent {
    Key(Move),
    Walk(Walk),
}

pub(super) struct Controls {
    pub(super) page: Page,
    /// With the time at which it goes.
    pub(super) notice: Option<(Notice, Millis)>,
    intent: Option<Intent>,
    pacer: Pacer,
    last_key: Key,
    /// Banked and carried together, when the screen was last drawn.
    gold: u32,
}

impl Controls {
    pub(super) const fn new() -> Self {
        Self {
            page: Page::Map,
            notice: None,
            intent: None,
            pacer: Pacer::new(),
            last_key: Key::Noise,
            gold: 0,
        }
    }

    /// Returns whether a new round is wanted.
    pub(super) fn press(&mut self, now: Millis, game: &mut Game, key: Key) -> bool {
        let last_key = core::mem::replace(&mut self.last_key, key);
        if matches!(key, Key::Noise | Key::Redraw) {
            return false;
        }
        self.follow(now, game);
        self.intent = None;
        let is_asked = self.notice.take_if(|(notice, _)| *notice == REALLY_QUIT).is_some();
        let may_choose = self.page == Page::Summary || !game.has_begun;
        match (self.page, key) {
            (Page::Map | Page::Summary, Key::Help) => self.page = Page::Help,
            (Page::Map | Page::Summary, Key::QuestLog) => self.page = Page::QuestLog,
            (Page::Help | Page::QuestLog, _) => self.page = Page::Map,
            (Page::Summary, Key::Enter) => return true,
            (page, Key::Skill) if may_choose => {
                game.skill = match game.skill {
                    Skill::Easy => Skill::Normal,
                    Skill::Normal => Skill::Hard,
                    _ => Skill::Easy,
                };
                return page == Page::Map;
            }
            (_, Key::Mode) if may_choose => {
                game.is_heist = !game.is_heist;
                return true;
            }
            (Page::Summary, _) | (_, Key::Enter | Key::Escape | Key::SprintNext) => {}
            (_, Key::Move(key)) => {
                let key =
                    if last_key == Key::SprintNext { Move::Sprint(key.direction()) } else { key };
                self.intent = Some(Intent::Key(key));
                self.pacer.pause(now, 0);
                self.advance(now, game);
            }
            (_, Key::Walk(errand))
                if game.is_heist || matches!(errand, Errand::Gold | Errand::Explore) =>
            {
                self.intent = Some(Intent::Walk(Walk::new(errand)));
            }
            // Twice running, so that noise ends no round.
            (_, Key::Quit) if is_asked && last_key == key => game.end(now),
            (_, Key::Quit) => self.say(now, REALLY_QUIT),
            _ => self.say(now, Notice::Text("unknown keystroke")),
        }
        // The bots wait while a page covers the map.
        game.pause(now, self.page != Page::Map);
        false
    }

    pub(super) fn give_way(&mut self, now: Millis, game: &mut Game) {
        self.intent = None;
        self.page = Page::Map;
        game.pause(now, false);
    }

    /// Takes the step that is due. Returns whether the notice has changed.
    pub(super) fn advance(&mut self, now: Millis, game: &mut Game) -> bool {
        let before = self.notice;
        self.notice.take_if(|(_, until)| *until <= now);
        if now >= self.pacer.ready_at(&game.view()) {
            match self.intent.take() {
                Some(Intent::Key(key)) => self.play(now, game, key, 0),
                Some(Intent::Walk(walk)) => self.walk_on(now, game, walk),
                None => {}
            }
        }
        self.notice != before
    }

    fn walk_on(&mut self, now: Millis, game: &mut Game, mut walk: Walk) {
        match with_router(|router| walk.step(&game.view(), &game.memory, router)) {
            Ok(key) => {
                self.intent = Some(Intent::Walk(walk));
                self.play(now, game, key, Walk::STEP_MS);
            }
            Err(halt) => {
                if let Some(why) = halt.reason() {
                    self.say(now, Notice::Text(why));
                }
            }
        }
    }

    fn play(&mut self, now: Millis, game: &mut Game, key: Move, pause: Millis) {
        self.pacer.pressed(now, &game.view(), pause);
        game.play(now, key);
    }

    /// Takes note of what has happened in the game, by whoever's doing.
    pub(super) fn follow(&mut self, now: Millis, game: &Game) {
        let view = game.view();
        let gold = view.purse() + view.heist().map_or(0, |heist| heist.carried(ME).into());
        let before = core::mem::replace(&mut self.gold, gold);
        if !game.has_begun {
            // A new round has emptied the purse.
        } else if gold > before {
            self.say(now, Notice::Gold(gold - before));
        } else if gold < before {
            self.say(now, Notice::Robbed(before - gold));
        }
        if game.round().is_over() && matches!(self.page, Page::Map | Page::Summary) {
            self.page = Page::Summary;
            self.intent = None;
            self.notice = None;
        }
    }

    pub(super) fn poll_at(&self, game: &Game) -> Option<Millis> {
        let step = self.intent.map(|_| self.pacer.ready_at(&game.view()));
        step.into_iter().chain(self.notice.map(|(_, until)| until)).min()
    }

    fn say(&mut self, now: Millis, notice: Notice) {
        self.notice = Some((notice, now + NOTICE_MS));
    }
}
