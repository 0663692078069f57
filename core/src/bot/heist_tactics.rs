//! How the built-in bot plays a heist. Every goal has a handicap in steps, and it goes for the one
//! that is nearest with its handicap.

use super::memory::Memory;
use super::router::Router;
use super::trail::{Reached, Trail};
use crate::capacity::Capacity;
use crate::game::Move;
use crate::heist::{Briefing, rest_after};
use crate::least::least;
use crate::map::Pos;
use crate::view::{Occupant, Viewpoint};

const EXPLORE: u32 = 14;
const RUMOUR: u32 = 20;
const NOISE: u32 = 10;
const CAMP: u32 = 4;
/// On its way home it still takes a pile that is this near.
const DETOUR: u32 = 3;
/// With a load, it works out the way home each second from this many before the bell.
const LAST_SECONDS: u16 = 45;

/// What tells one skill from another, beside speed.
#[derive(Clone, Copy)]
pub(super) struct HeistSkill {
    /// It goes home with this many nuggets.
    pub(super) full_load: u16,
    /// It goes a step out of its way for every so many nuggets that someone carries.
    pub(super) nuggets_a_step: u16,
    /// It looks into a noise that is this many steps away, if anyone is heavy.
    pub(super) earshot: u16,
    /// In how many keys of a hundred it thinks of sprinting.
    pub(super) sprints: u16,
    /// The mean time of its steps, when it isn't heavy.
    pub(super) step_ms: u32,
}

/// A plan holds until any of this changes.
#[derive(Clone, Copy, Default, PartialEq)]
struct Situation {
    carried: u16,
    piles: (u8, usize),
    rumours: (usize, Option<(Pos, u16)>),
    /// The nearest who is worth the way.
    prey: Option<Pos>,
    noise: Option<Pos>,
    seconds_left: Option<u16>,
}

#[derive(Clone, Copy)]
pub(super) struct HeistTactics(Option<(Trail, Situation)>);

impl HeistTactics {
    pub(super) const NEW: Self = Self(None);

    /// `None` if there is nothing to go for.
    pub(super) fn key<C: Capacity>(
        &mut self,
        (view, heist): (&impl Viewpoint, &Briefing),
        (memory, router): (&Memory<C>, &mut Router<C>),
        skill: HeistSkill,
        may_sprint: bool,
    ) -> Option<Move> {
        let (me, situation) = (view.me()?, Situation::of(view, heist, memory, skill)?);
        let kept = self.0.take().filter(|(_, before)| *before == situation);
        let kept = kept.and_then(|(trail, _)| trail.onward(me));
        let trail = kept.or_else(|| situation.plan(view, heist, memory, router, skill))?;
        self.0 = Some((trail, situation));

        let way = trail.ways().next()?;
        let run = trail.ways().take_while(|next| *next == way).count();
        let length = view.track(me, Move::Sprint(way)).count();
        // A sprint ends only at a wall, and each tile too far is one to walk back.
        let is_worth_it = length > 1 && run > 1 + 2 * length.saturating_sub(run);
        let is_lunge = run > 1 && situation.prey == Some(trail.goal) && trail.ways().count() == run;
        let sprints = may_sprint && !heist.is_heavy() && (is_worth_it || is_lunge);
        Some(if sprints { Move::Sprint(way) } else { Move::Step(way) })
    }
}

impl Situation {
    fn of<C: Capacity>(
        view: &impl Viewpoint,
        heist: &Briefing,
        memory: &Memory<C>,
        skill: HeistSkill,
    ) -> Option<Self> {
        let (me, carried) = (view.me()?, heist.own_load());
        // A heavy player can be caught up with. Any other has to be met.
        let reach =
            |stake: u16| stake / skill.nuggets_a_step.max(1) * (1 + stake / Briefing::HEAVY);
        let may_rob = heist.viewer.is_some_and(|viewer| !heist.is_safe(viewer));
        let prey = view.occupants().filter_map(|(pos, occupant)| match occupant {
            Occupant::Player(letter) if me.steps_to(pos) <= reach(heist.robbable_load(letter)) => {
                Some(pos)
            }
            _ => None,
        });
        let is_anyone_heavy = heist.loads.iter().any(|load| load.carried >= Briefing::HEAVY);
        let listens = is_anyone_heavy && !heist.is_heavy();
        let seconds_left = view.clock().map(|clock| clock.seconds_left);
        Some(Self {
            carried,
            piles: (memory.piles_noticed, memory.piles().len()),
            rumours: (heist.rumours.len(), heist.rumours.last().copied()),
            prey: if may_rob { least(prey, |pos| me.steps_to(*pos).into()) } else { None },
            noise: heist
                .noises
                .first()
                .copied()
                .filter(|pos| listens && me.steps_to(*pos) <= skill.earshot),
            seconds_left: seconds_left.filter(|left| carried > 0 && *left <= LAST_SECONDS),
        })
    }

    fn plan<C: Capacity>(
        &self,
        view: &impl Viewpoint,
        heist: &Briefing,
        memory: &Memory<C>,
        router: &mut Router<C>,
        skill: HeistSkill,
    ) -> Option<Trail> {
        let (me, is_full) = (view.me()?, self.carried >= skill.full_load);
        if let Some(seconds_left) = self.seconds_left {
            let home = router.heading_for(view, memory, heist.camps.iter().copied());
            let step_ms = skill.step_ms.max(rest_after(1, heist.is_heavy())) * 5 / 4;
            let is_due =
                |home: &Trail| home.cost.saturating_mul(step_ms) / 1000 + 3 >= seconds_left.into();
            if let Some(home) = home.filter(is_due) {
                return Some(home);
            }
        }
        let room_left = u32::from(skill.full_load.saturating_sub(self.carried));
        let camps = if self.carried > 0 { &heist.camps[..] } else { &[] };
        let camps = camps.iter().map(|camp| (*camp, CAMP + room_left / 2));
        // A rumour is worth the walk only until its vein has been seen.
        let unseen = heist.rumours.iter().filter(|(centre, _)| {
            !is_full && memory.piles().iter().all(|pile| pile.steps_to(*centre) > 4)
        });
        let rumours = unseen.map(|(pos, worth)| (*pos, RUMOUR.saturating_sub((worth / 4).into())));
        let noise = self.noise.map(|pos| (pos, NOISE));
        let mut places = heapless::Vec::<(Pos, u32), 12>::new();
        camps.chain(rumours).chain(noise).for_each(|place| _ = places.push(place));

        let best = router.best(view, me, |reached @ Reached { pos, steps, .. }| {
            let is_in_reach = !is_full || steps <= DETOUR;
            if is_in_reach && (self.prey == Some(pos) || memory.piles().contains(&pos)) {
                return Some(0);
            }
            let guess = |(place, handicap): &(Pos, u32)| match pos.steps_to(*place) {
                0 => 0,
                steps => handicap + 2 * u32::from(steps),
            };
            let place = least(places.iter(), |place| guess(place)).and_then(|(place, handicap)| {
                Some(handicap + reached.steps_on_to(*place, view, memory)?)
            });
            let explore = (!is_full && memory.is_unexplored(view, pos)).then_some(EXPLORE);
            place.into_iter().chain(explore).min()
        });
        // With nothing to go for, the middle of the map is nearest to the next vein.
        let middle = Pos { row: view.size().rows / 2, column: view.size().columns / 2 };
        best.or_else(|| router.best(view, me, |at| Some(2 * u32::from(at.pos.steps_to(middle)))))
    }
}
