//! What each key does, and when the bots and a walk take their steps.

use crate::baked::{self, Fitted};
use crate::keys::Key;
use nuggets_core::bot::{Crew, Memory, Pacer, Router, Skill, Walk};
use nuggets_core::view::{Vantage, Viewpoint};
use nuggets_core::{Input, Letter, Millis, Move, Name, Round};

pub(crate) const BOTS: usize = 3;
/// The player joins first.
pub(crate) const ME: Letter = Letter::from_index(0).expect("A is a letter");
const NOTICE_MS: Millis = 4000;
const REALLY_QUIT: Notice = Notice::Text("Q again ends this round");

/// What the screen is to show.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Page {
    Map,
    Help,
    QuestLog,
    Summary,
}

/// A few words at the right of the status line.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Notice {
    Text(&'static str),
    Gold(u32),
}

pub(crate) struct Game {
    pub(crate) round: Round<Fitted>,
    pub(crate) page: Page,
    pub(crate) skill: Skill,
    /// Nobody moves before the player does.
    pub(crate) has_begun: bool,
    /// With the time at which it goes.
    pub(crate) notice: Option<(Notice, Millis)>,
    /// It has always observed the latest view.
    pub(crate) memory: Memory<Fitted>,
    crew: Crew<Fitted, BOTS>,
    walk: Option<Walk>,
    pacer: Pacer,
    last_key: Key,
}

impl Game {
    pub(crate) const fn new() -> Self {
        Self {
            round: Round::new(),
            page: Page::Map,
            skill: Skill::Normal,
            has_begun: false,
            notice: None,
            crew: Crew::new(),
            memory: Memory::new(),
            walk: None,
            pacer: Pacer::new(),
            last_key: Key::Noise,
        }
    }

    pub(crate) fn view(&self) -> Vantage<'_, Fitted> {
        self.round.vantage(Some(ME))
    }

    #[inline(never)]
    pub(crate) fn deal(&mut self, seed: u64) {
        let Self { round, crew, memory, skill, .. } = self;
        let started = round.start(&baked::setup(seed));
        assert!(started.is_ok(), "the build checked the map");
        Name::new(b"you").iter().for_each(|name| _ = round.apply(Input::Join(name)));
        crew.clear();
        while crew.hire(*skill, seed, |name| round.apply(Input::Join(name))) {}
        memory.clear();
        self.page = Page::Map;
        self.has_begun = false;
        self.notice = None;
        self.walk = None;
        self.settle();
    }

    /// Returns whether a new round is wanted.
    pub(crate) fn press(&mut self, now: Millis, key: Key) -> bool {
        let last_key = core::mem::replace(&mut self.last_key, key);
        if matches!(key, Key::Noise | Key::Redraw) {
            return false;
        }
        self.walk = None;
        let is_asked = self.notice.take_if(|(notice, _)| *notice == REALLY_QUIT).is_some();
        match (self.page, key) {
            (Page::Map | Page::Summary, Key::Help) => self.page = Page::Help,
            (Page::Map | Page::Summary, Key::QuestLog) => self.page = Page::QuestLog,
            (Page::Help | Page::QuestLog, _) => self.page = Page::Map,
            (Page::Summary, Key::Enter) => return true,
            (page, Key::Skill) if page == Page::Summary || !self.has_begun => {
                self.skill = match self.skill {
                    Skill::Easy => Skill::Normal,
                    Skill::Normal => Skill::Hard,
                    _ => Skill::Easy,
                };
                return page == Page::Map;
            }
            (Page::Summary, _) | (_, Key::Enter | Key::Escape | Key::SprintNext) => {}
            (_, Key::Move(key)) => {
                let sprints = last_key == Key::SprintNext;
                self.play(now, if sprints { Move::Sprint(key.direction()) } else { key });
            }
            (_, Key::Walk(errand)) => self.walk = Some(Walk::new(errand)),
            // Twice running, so that noise ends no round.
            (_, Key::Quit) if is_asked && last_key == key => _ = self.round.apply(Input::End),
            (_, Key::Quit) => self.say(now, REALLY_QUIT),
            _ => self.say(now, Notice::Text("unknown keystroke")),
        }
        self.settle();
        false
    }

    /// Lets the walk and the bots take the steps that are due.
    pub(crate) fn advance(&mut self, now: Millis) {
        self.notice.take_if(|(_, until)| *until <= now);
        if now >= self.pacer.ready_at(&self.view())
            && let Some(mut walk) = self.walk.take()
        {
            match with_router(|router| walk.step(&self.view(), &self.memory, router)) {
                Ok(key) => {
                    self.walk = Some(walk);
                    self.pacer.pressed(now, &self.round.vantage(Some(ME)), Walk::STEP_MS);
                    self.play(now, key);
                }
                Err(halt) => {
                    halt.reason().into_iter().for_each(|why| self.say(now, Notice::Text(why)))
                }
            }
        }
        while let Some((bot, key)) = with_router(|r| self.crew.poll_move(now, &self.round, r)) {
            self.round.apply(Input::Move(bot, key));
        }
        self.settle();
    }

    pub(crate) fn poll_at(&self, now: Millis) -> Option<Millis> {
        let walk = self.walk.map(|_| self.pacer.ready_at(&self.view()));
        let notice = self.notice.map(|(_, until)| until);
        [self.crew.poll_at(now, &self.round), walk, notice].into_iter().flatten().min()
    }

    fn say(&mut self, now: Millis, notice: Notice) {
        self.notice = Some((notice, now + NOTICE_MS));
    }

    fn play(&mut self, now: Millis, key: Move) {
        let purse = self.view().purse();
        self.has_begun = true;
        self.round.apply(Input::Hold(false));
        self.round.apply(Input::Move(ME, key));
        if let gained @ 1.. = self.view().purse().saturating_sub(purse) {
            self.say(now, Notice::Gold(gained));
        }
    }

    /// The bots also wait while a page covers the map.
    fn settle(&mut self) {
        self.round.apply(Input::Hold(!self.has_begun || self.page != Page::Map));
        self.memory.observe(&self.round.vantage(Some(ME)));
        if self.round.is_over() && self.page == Page::Map {
            self.page = Page::Summary;
            self.walk = None;
            self.notice = None;
        }
    }
}

/// The router is only scratch space, so it shares the stack with drawing and dealing.
#[inline(never)]
fn with_router<T>(work: impl FnOnce(&mut Router<Fitted>) -> T) -> T {
    work(&mut const { Router::new() })
}
