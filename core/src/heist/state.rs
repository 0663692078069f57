//! All that a heist adds to a game, how it begins, and what each seat is told of it.

use super::briefing::{Briefing, Deed, Load};
use super::rules::{CAMP_DRAWS, MOST_CAMPS, MOST_RUMOURS, SHELTER, TILES_FOR_CAMPS, VEIN_PILES};
use crate::buffer::Empty;
use crate::capacity::{Capacity, most_piles_in_heist};

use crate::game::{Game, Letter, Letters};
use crate::least::least;
use crate::map::{Pos, Tile};

/// Within so many steps of the camp, a player lands in sight of it if they can.
const NEAR: u32 = 10;

#[derive(Clone, Copy, Default)]
pub(super) struct Noise {
    pub(super) pos: Pos,
    pub(super) until: u32,
    pub(super) heard_by: Letters,
}

/// Times are milliseconds of play.
#[derive(Clone, Copy, Default)]
pub(super) struct Thief {
    pub(super) carried: u16,
    pub(super) rested_at: u32,
    pub(super) safe_until: u32,
    /// Whether their last step, or their landing, left them near a camp.
    pub(super) is_sheltered: bool,
    /// The last noise that they made.
    pub(super) noise: Noise,
    pub(super) deed: Option<(u8, Deed)>,
}

impl Thief {
    /// Whoever is safe can neither be robbed nor rob.
    pub(super) fn is_safe(&self, now: u32) -> bool {
        self.is_sheltered || self.safe_until > now
    }
}

#[derive(Clone)]
pub(super) struct Vein {
    pub(super) centre: Pos,
    pub(super) nuggets: u16,
    /// Those not yet taken.
    pub(super) piles: heapless::Vec<Pos, VEIN_PILES, u8>,
}

#[derive(Clone)]
pub(crate) struct Heist<C: Capacity> {
    pub(super) camps: heapless::Vec<Pos, MOST_CAMPS, u8>,
    /// By letter.
    pub(super) thieves: C::Players<Thief>,
    pub(super) veins: heapless::Vec<Vein, MOST_RUMOURS, u8>,
    /// All the gold dealt so far, veins included. Veins stop before this would overflow a purse.
    pub(super) dealt: u16,
    /// Whether the move under way began with a heavy load.
    pub(super) is_move_heavy: bool,
    /// Whether the latest input changed anyone's briefing.
    pub(crate) has_changed: bool,
    /// The players whom that change concerns. A classic client has no briefing, so it is sent text.
    pub(crate) concerned: Letters,
}

impl<C: Capacity> Heist<C> {
    /// It has no camps until it is [started](Self::start).
    pub(crate) const fn new() -> Self {
        Self {
            camps: heapless::Vec::new(),
            thieves: Empty::EMPTY,
            veins: heapless::Vec::new(),
            dealt: 0,
            is_move_heavy: false,
            has_changed: false,
            concerned: Letters::NONE,
        }
    }

    /// Places the camps in a game that has just been dealt.
    pub(crate) fn start(&mut self, game: &mut Game<C>) {
        self.dealt = game.rules.gold;
        let tiles = game.map.grid().tiles();
        for _ in 0..2 + TILES_FOR_CAMPS.iter().filter(|least| tiles >= **least).count() {
            if let Some(pos) = self.spot_far_from_camps(game, CAMP_DRAWS) {
                let _has_room = self.camps.push(pos);
            }
        }
    }

    pub(crate) fn forget_changes(&mut self) {
        self.has_changed = false;
        self.concerned = Letters::NONE;
    }

    /// Notes that the briefing has changed, and that it concerns `letter`.
    pub(super) fn mark_changed(&mut self, letter: Letter) {
        self.has_changed = true;
        self.concerned.set(letter, true);
    }

    /// Draws `draws` random free spots, and returns the one furthest from its nearest camp.
    pub(super) fn spot_far_from_camps(&self, game: &mut Game<C>, draws: u8) -> Option<Pos> {
        let nearest = |pos: &Pos| self.camps.iter().map(|camp| camp.distance_squared(*pos)).min();
        let drawn = (0..draws).filter_map(|_| game.random_free_spot());
        least(drawn.filter(|pos| !self.camps.contains(pos)), |pos| !nearest(pos).unwrap_or(0))
    }

    /// Everyone lands beside the same camp, as on any map some camps are better placed than others.
    pub(crate) fn landing_spot(&self, game: &mut Game<C>) -> Option<Pos> {
        spot_beside(game, *self.camps.first()?)
    }

    pub(crate) fn joined(&mut self, letter: Letter, pos: Pos) {
        let thief = Thief { is_sheltered: self.shelters(pos), ..Thief::default() };
        let _has_room = self.thieves.push(thief);
        self.mark_changed(letter);
    }

    pub(super) fn shelters(&self, pos: Pos) -> bool {
        self.camps.iter().any(|camp| camp.steps_to(pos) <= SHELTER)
    }

    /// What a player carries stays behind when they go, as a pile.
    pub(crate) fn drop_load(&mut self, game: &mut Game<C>, letter: Letter) {
        let Some(thief) = self.thieves.get_mut(letter.index()) else { return };
        let Some(from) = game.player(letter).map(|player| player.pos) else { return };
        let nuggets = core::mem::take(&mut thief.carried);
        if nuggets == 0 {
            return;
        }
        let spots = game.spots_in_play().filter(|pos| self.may_hold_pile(game, *pos));
        match least(spots, |pos| pos.distance_squared(from)) {
            Some(pos) => game.lay_pile(pos, nuggets),
            None => game.add_to_nearest_pile(from, nuggets),
        }
        self.has_changed = true;
    }

    pub(super) fn may_hold_pile(&self, game: &Game<C>, pos: Pos) -> bool {
        game.piles.len() < most_piles_in_heist(game.map.room_spots())
            && game.map.tile(pos) == Tile::Room
            && !game.map.is_cut_off(pos)
            && !self.camps.contains(&pos)
            && game.is_free(pos)
    }

    pub(crate) fn carried(&self, letter: Letter) -> u16 {
        self.thieves.get(letter.index()).map_or(0, |thief| thief.carried)
    }

    /// Where the noises are that a player still hears.
    pub(super) fn heard_by(&self, letter: Letter, now: u32) -> impl Iterator<Item = Pos> {
        let noises = self.thieves.iter().map(|thief| thief.noise);
        let heard =
            noises.filter(move |noise| noise.until > now && noise.heard_by.contains(letter));
        heard.map(|noise| noise.pos)
    }

    pub(crate) fn brief(&self, game: &Game<C>, viewer: Option<Letter>) -> Briefing {
        let (now, mut briefing) = (game.played(), Briefing::default());
        briefing.camps = self.camps.clone();
        briefing.viewer = viewer;
        self.veins.iter().for_each(|vein| _ = briefing.rumours.push((vein.centre, vein.nuggets)));
        for thief in self.thieves.iter() {
            let load = Load { carried: thief.carried, is_safe: thief.is_safe(now) };
            let _has_room = briefing.loads.push(load);
        }
        let Some(me) = viewer.and_then(|viewer| game.player(viewer)) else { return briefing };
        briefing.deed = self.thieves.get(me.letter.index()).and_then(|thief| thief.deed);
        loop {
            let untold = self.heard_by(me.letter, now).filter(|pos| !briefing.noises.contains(pos));
            let nearest = least(untold, |pos| pos.distance_squared(me.pos));
            if nearest.is_none_or(|pos| briefing.noises.push(pos).is_err()) {
                return briefing;
            }
        }
    }

    /// Fake piles that guide a client which knows only piles: the camps if the player has a load,
    /// and else the rumours. Only known spots are used, as a pile would reveal an unknown one.
    pub(crate) fn lures(&self, game: &Game<C>, viewer: Letter) -> impl Iterator<Item = Pos> {
        let is_carrying = self.carried(viewer) > 0;
        let me = game.on_map().find(|me| me.letter == viewer).map(|me| me.pos);
        let camps = if is_carrying { &self.camps[..] } else { &[] };
        let rumours = self.veins.iter().map(|vein| vein.centre).filter(move |centre| {
            !is_carrying && me.is_some_and(|me| !game.sight(me).reaches(*centre))
        });
        camps.iter().copied().chain(rumours).filter(move |pos| {
            game.known_tile(Some(viewer), game.map.size().cell(*pos)) == Tile::Room
        })
    }

    /// Marks a classic display, using only classic symbols: `#` for a camp, and `*` for a lure.
    pub(crate) fn draw(&self, game: &Game<C>, viewer: Option<Letter>, text: &mut [u8]) {
        let lures = viewer.into_iter().flat_map(|viewer| self.lures(game, viewer));
        let camps = self.camps.iter().map(|camp| (*camp, b'#'));
        for (pos, symbol) in lures.map(|pos| (pos, b'*')).chain(camps) {
            if let Some(cell @ b'.') = text.get_mut(game.map.size().cell(pos)) {
                *cell = symbol;
            }
        }
    }

    /// Feeds the heist's state to `mix`, for the round's fingerprint.
    pub(crate) fn digest(&self, mut mix: impl FnMut(u32)) {
        for pos in self.camps.iter().chain(self.veins.iter().map(|vein| &vein.centre)) {
            mix(u32::from(pos.row) << 16 | u32::from(pos.column));
        }
        for thief in self.thieves.iter() {
            [thief.carried.into(), thief.rested_at, thief.safe_until]
                .into_iter()
                .for_each(&mut mix);
        }
    }
}

/// A random one of the free spots nearest to `camp`, so that the order of joining doesn't decide.
fn spot_beside<C: Capacity>(game: &mut Game<C>, camp: Pos) -> Option<Pos> {
    let remoteness = |game: &Game<C>, pos: Pos| match u32::from(camp.steps_to(pos)) {
        0 => u32::MAX,
        steps if steps < NEAR && game.sight(camp).reaches(pos) => steps,
        steps => steps + NEAR,
    };
    let free = game.spots_in_play().filter(|pos| game.is_free(*pos));
    let nearest = free.map(|pos| remoteness(game, pos)).min()?;
    let is_best = |game: &Game<C>, pos| remoteness(game, pos) == nearest && game.is_free(pos);
    let count = game.spots_in_play().filter(|pos| is_best(game, *pos)).count();
    let chosen = game.dice.below(count as u16);
    game.spots_in_play().filter(|pos| is_best(game, *pos)).nth(chosen.into())
}
