//! Bots that sit in a round, and take their turns by the clock.

use super::pacer::{Pacer, bot_pause};
use super::rival::{Rival, Skill};
use super::router::Router;
use crate::bytes::Writer;
use crate::capacity::Capacity;

use crate::game::{Letter, Move, Name};
use crate::round::{Outcome, Round};
use crate::time::Millis;
use core::fmt;

const NAMES: &str = "Flint Pyrite Quartz Mica Slate Jasper Onyx Galena Basalt Agate Cobalt Garnet \
    Shale Topaz Beryl Gneiss Opal Talc Zircon Pumice Jade Chalk Marble Gypsum Spinel Amber";

/// The name of the bot that joins after `number` others.
pub(crate) fn bot_name(number: usize) -> Option<Name> {
    let mut text = [0; 12];
    let mut out = Writer::new(&mut text);
    out.bytes(NAMES.as_bytes().split(|byte| *byte == b' ').nth(number)?);
    out.text(" (bot)");
    Name::new(out.written()?)
}

#[derive(Clone)]
struct Member<C: Capacity> {
    letter: Letter,
    rival: Rival<C>,
    /// `None` until it has seen the round under way, so that it never has a head start.
    pacer: Option<Pacer>,
}

/// Up to `BOTS` bots in one [`Round`]. They need no socket, thread or copy of the map.
#[derive(Clone)]
pub struct Crew<C: Capacity, const BOTS: usize> {
    members: heapless::Vec<Member<C>, BOTS, u8>,
    last_asked: u8,
}

impl<C: Capacity, const BOTS: usize> Default for Crew<C, BOTS> {
    fn default() -> Self {
        const { Self::new() }
    }
}

impl<C: Capacity, const BOTS: usize> Crew<C, BOTS> {
    /// A crew of nobody.
    pub const fn new() -> Self {
        Self { members: heapless::Vec::new(), last_asked: 0 }
    }

    /// Lets every bot go, as for a new round.
    pub fn clear(&mut self) {
        self.members.clear();
        self.last_asked = 0;
    }

    /// Adds a bot, if there is room here and `join` gets it a letter. Its name ends in `(bot)`.
    /// Bots that are given the same seed still differ.
    pub fn hire(&mut self, skill: Skill, seed: u64, join: impl FnOnce(&Name) -> Outcome) -> bool {
        if self.members.is_full() {
            return false;
        }
        let Some(name) = bot_name(self.members.len()) else { return false };
        let Outcome::Joined(letter) = join(&name) else { return false };
        self.take_on(letter, skill, seed)
    }

    pub(crate) fn has(&self, letter: Letter) -> bool {
        self.members.iter().any(|member| member.letter == letter)
    }

    pub(crate) fn keep(&mut self, is_wanted: impl Fn(Letter) -> bool) {
        self.members.retain(|member| is_wanted(member.letter));
    }

    // Not inlined: this frame and the sight computation would otherwise share the stack.
    #[cfg_attr(target_os = "none", inline(never))]
    pub(crate) fn take_on(&mut self, letter: Letter, skill: Skill, seed: u64) -> bool {
        let rival = Rival::new(skill, seed ^ (letter.index() as u64) << 56);
        self.members.push(Member { letter, rival, pacer: None }).is_ok()
    }

    /// When to call [`Self::poll_move`]. `None` while no bot may move.
    pub fn poll_at(&self, now: Millis, round: &Round<C>) -> Option<Millis> {
        let is_paused = round.game.is_waiting();
        let on_map = self.members.iter().filter(|member| round.position(member.letter).is_some());
        let due = on_map.filter_map(|member| match member.pacer {
            // The next call notes the pause, or its end.
            Some(_) if is_paused => Some(now),
            None if !is_paused => Some(now),
            None => None,
            Some(pacer) => Some(pacer.ready_at(&round.vantage(Some(member.letter))).max(now)),
        });
        if round.is_over() { None } else { due.min() }
    }

    /// The key of one bot whose turn has come, for the caller to play.
    // Not inlined: its frame would otherwise lie on the stack under `hire` too.
    #[cfg_attr(target_os = "none", inline(never))]
    pub fn poll_move(
        &mut self,
        now: Millis,
        round: &Round<C>,
        router: &mut Router<C>,
    ) -> Option<(Letter, Move)> {
        // It goes round, so that no bot starves on a host that can't keep up with them all.
        for _ in 0..self.members.len() {
            self.last_asked = if usize::from(self.last_asked) + 1 < self.members.len() {
                self.last_asked + 1
            } else {
                0
            };
            let Member { letter, rival, pacer } =
                self.members.get_mut(usize::from(self.last_asked))?;
            let view = round.vantage(Some(*letter));
            if round.is_over() || round.game.is_waiting() {
                *pacer = None;
            } else if pacer.is_none_or(|pacer| pacer.ready_at(&view) <= now) {
                let pause = bot_pause(&view, rival.skill.pace(), &mut rival.dice);
                let Some(pacer) = pacer else {
                    pacer.insert(Pacer::new()).pause(now, pause);
                    continue;
                };
                pacer.pressed(now, &view, pause);
                if let Some(key) = rival.key(&view, router) {
                    return Some((*letter, key));
                }
            }
        }
        None
    }
}

impl<C: Capacity, const BOTS: usize> fmt::Debug for Crew<C, BOTS> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let members = self.members.iter().map(|member| (member.letter, &member.rival));
        f.debug_map().entries(members).finish()
    }
}
