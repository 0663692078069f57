//! The rules again, written as plainly as they are stated, to hold the core to.

use crate::heist::model::Heist;
use nuggets_core::map::{Pos, Size};
use nuggets_core::{Input, Letter, Move, Round, Rules};
use std::collections::{BTreeMap, BTreeSet};

struct Player {
    /// `None` once they have left.
    pos: Option<Pos>,
    /// For each tile, in reading order.
    remembered: Vec<bool>,
    purse: u16,
    left_at: Pos,
    is_bot: bool,
}

/// It follows a real round's inputs. Only what the dice decide is read from that round.
pub struct Model {
    size: Size,
    rules: Rules,
    tiles: Vec<Vec<u8>>,
    /// The tiles other than rock.
    drawn: Vec<Pos>,
    piles: BTreeMap<Pos, u16>,
    players: Vec<Player>,
    is_held: bool,
    /// Once someone has moved, or the clock has, nobody is waited for.
    has_begun: bool,
    heist: Option<Heist>,
    /// For each spot that someone has stood on, whether each tile is in sight from it.
    fields: BTreeMap<Pos, Vec<bool>>,
}

pub fn display(round: &Round, viewer: Option<Letter>) -> Vec<u8> {
    let Size { rows, columns } = round.map().size();
    let mut text = vec![0; "DISPLAY\n".len() + usize::from(rows) * (usize::from(columns) + 1)];
    round.write_display(viewer, &mut text).unwrap();
    text.split_off("DISPLAY\n".len())
}

fn places_of(symbol: u8, round: &Round) -> BTreeSet<Pos> {
    let symbols = display(round, None).into_iter().filter(|symbol| *symbol != b'\n');
    let places = round.map().size().positions().zip(symbols);
    places.filter(|(_, found)| *found == symbol).map(|(pos, _)| pos).collect()
}

fn nearest(from: Pos, places: impl Iterator<Item = Pos>) -> Option<Pos> {
    let square = |length: u16| u32::from(length).pow(2);
    places.min_by_key(|pos| {
        square(pos.row.abs_diff(from.row)) + square(pos.column.abs_diff(from.column))
    })
}

impl Model {
    pub fn new(round: &Round) -> Self {
        let (map, size) = (round.map(), round.map().size());
        let symbol = |pos| map.tile(pos).symbol() as u8;
        let row = |row| (0..size.columns).map(|column| symbol(Pos { row, column })).collect();
        Self {
            size,
            rules: round.rules(),
            tiles: (0..size.rows).map(row).collect(),
            drawn: size.positions().filter(|pos| symbol(*pos) != b' ').collect(),
            piles: round.piles().collect(),
            players: Vec::new(),
            is_held: false,
            has_begun: false,
            heist: Heist::new(round),
            fields: BTreeMap::new(),
        }
    }

    fn index(&self, pos: Pos) -> usize {
        usize::from(pos.row) * usize::from(self.size.columns) + usize::from(pos.column)
    }

    fn tile(&self, pos: Pos) -> u8 {
        let row = self.tiles.get(usize::from(pos.row));
        row.and_then(|row| row.get(usize::from(pos.column))).copied().unwrap_or(b' ')
    }

    fn is_visible(&self, from: Pos, to: Pos) -> bool {
        let [from, to] = [from, to].map(|pos| [i64::from(pos.row), i64::from(pos.column)]);
        let is_clear_across = |axis: usize| {
            let (along, across) = (to[axis] - from[axis], to[1 - axis] - from[1 - axis]);
            (1..along.abs()).all(|step| {
                // The line is `exact / along` tiles across: on a centre, or between two.
                let exact = from[1 - axis] * along.abs() + across * step;
                [exact / along.abs(), (exact + along.abs() - 1) / along.abs()].iter().any(|near| {
                    let mut at = [*near; 2];
                    at[axis] = from[axis] + step * along.signum();
                    self.tile(Pos { row: at[0] as u16, column: at[1] as u16 }) == b'.'
                })
            })
        };
        let squared = (to[0] - from[0]).pow(2) + (to[1] - from[1]).pow(2);
        let is_within = |radius| (squared as f64).sqrt() < f64::from(radius) + 0.5;
        self.rules.sight_radius.is_none_or(is_within) && is_clear_across(0) && is_clear_across(1)
    }

    fn stand(&mut self, player: usize, pos: Pos) {
        if !self.fields.contains_key(&pos) {
            let is_seen = |to| self.tile(to) != b' ' && self.is_visible(pos, to);
            let in_sight = self.size.positions().map(is_seen);
            self.fields.insert(pos, in_sight.collect());
        }
        self.players[player].pos = Some(pos);
        let tiles = self.players[player].remembered.iter_mut().zip(&self.fields[&pos]);
        tiles.for_each(|(is_remembered, is_in_sight)| *is_remembered |= is_in_sight);
    }

    /// Plays `input`, which `round` has just played.
    pub fn follow(&mut self, input: Input<'_>, round: &Round) {
        match input {
            Input::Join(_) => {
                let letter = b'A' + self.players.len() as u8;
                let pos = places_of(letter, round).into_iter().next().expect("they have landed");
                assert!(
                    self.tile(pos) == b'.' && self.occupants(None).iter().all(|(at, _)| *at != pos)
                );
                let remembered = vec![false; self.size.positions().count()];
                self.players.push(Player {
                    pos: None,
                    remembered,
                    purse: 0,
                    left_at: pos,
                    is_bot: false,
                });
                self.stand(self.players.len() - 1, pos);
            }
            Input::Move(letter, key) => self.press(letter.index(), key),
            Input::MarkBot(letter) => self.players[letter.index()].is_bot = true,
            Input::Time(millis) => {
                self.has_begun = true;
                let bell = u32::from(round.clock().unwrap().seconds) * 1000;
                assert_eq!(round.is_over(), millis >= bell, "the bell ends the game");
                self.heist.iter_mut().for_each(|heist| heist.pass_time(millis, round));
            }
            Input::Leave(letter) => {
                let from = self.players[letter.index()].pos.take().expect("a leaver is on the map");
                self.players[letter.index()].left_at = from;
                if self.rules.drop_on_quit && self.players[letter.index()].purse > 0 {
                    self.drop_purse(letter.index(), from, round);
                }
                self.heist.iter_mut().for_each(|heist| heist.leave(letter.index(), round));
            }
            Input::TakeOver(letter, _) => {
                if self.players[letter.index()].pos.is_none() {
                    self.come_back(letter, round);
                }
                let player = &mut self.players[letter.index()];
                player.is_bot = false;
                let (from, purse) =
                    (player.pos.expect("it is on the map"), std::mem::take(&mut player.purse));
                *self
                    .piles
                    .get_mut(&nearest(from, round.piles().map(|(pos, _)| pos)).unwrap())
                    .unwrap() += purse;
            }
            Input::Return(letter) => self.come_back(letter, round),
            Input::Hold(is_held) => self.is_held = is_held,
            _ => {}
        }
        if let Some(heist) = &mut self.heist {
            self.piles = round.piles().collect();
            return heist.check(round);
        }
        for row in round.standings() {
            assert_eq!(row.purse, self.players[row.letter.index()].purse, "{}'s purse", row.letter);
        }
        assert_eq!(BTreeMap::from_iter(round.piles()), self.piles);
        let purses: u16 = round.standings().map(|row| row.purse).sum();
        assert_eq!(purses + round.unclaimed(), self.rules.gold, "gold is conserved");
        assert!(round.is_over() || !self.piles.is_empty(), "the last pile ends the game");
    }

    fn come_back(&mut self, letter: Letter, round: &Round) {
        let pos = round.position(letter).expect("they are back");
        let before = self.players[letter.index()].left_at;
        let is_free = |pos| self.occupants(None).iter().all(|(at, _)| *at != pos);
        assert!(is_free(pos) && (pos == before || !is_free(before)));
        self.stand(letter.index(), pos);
    }

    /// On the nearest free room spot that the game uses, or else on the nearest pile.
    fn drop_purse(&mut self, leaver: usize, from: Pos, round: &Round) {
        let purse = std::mem::take(&mut self.players[leaver].purse);
        let taken: Vec<_> = self.occupants(None).into_iter().map(|(pos, _)| pos).collect();
        let is_free = |pos: &Pos| {
            self.tile(*pos) == b'.' && !round.map().is_cut_off(*pos) && !taken.contains(pos)
        };
        let spot = nearest(from, self.size.positions().filter(is_free));
        // Which of two piles is the nearer in a tie depends on the order in which they were dealt.
        let pile = || nearest(from, round.piles().map(|(pos, _)| pos));
        *self.piles.entry(spot.or_else(pile).expect("a pile is left")).or_default() += purse;
    }

    fn press(&mut self, mover: usize, key: Move) {
        let people = self.players.iter().filter(|player| player.pos.is_some() && !player.is_bot);
        let lacks_people = !self.has_begun && people.count() < self.rules.wait_for.into();
        let is_waiting = self.is_held || lacks_people;
        let Some(key) = self.heist.as_ref().map_or(Some(key), |heist| heist.allow(mover, key))
        else {
            return;
        };
        let mut tiles = 0;
        while !is_waiting && (self.rules.heist || !self.piles.is_empty()) {
            let from = self.players[mover].pos.expect("a mover is on the map");
            let to = from.step(key.direction());
            if !b".#".contains(&self.tile(to)) {
                break;
            }
            let other = self.players.iter().position(|player| player.pos == Some(to));
            tiles += 1;
            self.has_begun = true;
            self.heist.iter_mut().for_each(|heist| heist.step(mover, (from, to), other, tiles));
            if let Some(other) = other {
                self.stand(other, from);
                let loot = if self.rules.steal { self.players[other].purse.div_ceil(4) } else { 0 };
                self.players[other].purse -= loot;
                self.players[mover].purse += loot;
            }
            self.stand(mover, to);
            self.players[mover].purse += self.piles.remove(&to).unwrap_or(0);
            if matches!(key, Move::Step(_)) {
                break;
            }
        }
    }

    /// What `viewer` sees standing where; with `None`, what the spectator sees.
    pub fn occupants(&self, viewer: Option<Letter>) -> Vec<(Pos, u8)> {
        let own_place = viewer.map(|letter| self.players[letter.index()].pos);
        let field = own_place.flatten().map(|own| &self.fields[&own]);
        let is_in_sight =
            |pos: &Pos| viewer.is_none() || field.is_some_and(|field| field[self.index(*pos)]);
        let players = self.players.iter().zip(b'A'..).filter_map(|(player, letter)| {
            Some((player.pos?, if Some(player.pos) == own_place { b'@' } else { letter }))
        });
        let piles = self.piles.keys().map(|pos| (*pos, b'*'));
        piles.chain(players).filter(|(pos, _)| is_in_sight(pos)).collect()
    }

    /// The bare tile as `viewer` remembers it.
    pub fn known_tile(&self, viewer: Option<Letter>, pos: Pos) -> u8 {
        let is_known = |letter: Letter| self.players[letter.index()].remembered[self.index(pos)];
        if viewer.is_none_or(is_known) { self.tile(pos) } else { b' ' }
    }

    pub fn tiles_known(&self, letter: Letter) -> usize {
        self.players[letter.index()].remembered.iter().filter(|is_known| **is_known).count()
    }

    /// The rows of a `DISPLAY`, which in a heist has marks for camps and rumours.
    pub fn display(&self, viewer: Option<Letter>) -> Vec<u8> {
        let mut text = self.picture(viewer);
        let Some(heist) = &self.heist else { return text };
        let is_carrying = viewer.is_some_and(|letter| heist.is_carrying(letter.index()));
        let own = viewer.and_then(|letter| self.players[letter.index()].pos);
        let is_lure =
            |pos: &&Pos| !is_carrying && own.is_some_and(|own| !self.is_visible(own, **pos));
        let rumours = heist.rumours.iter().filter(is_lure).map(|pos| (pos, b'*'));
        let camps = heist.camps.iter().map(|pos| (pos, if is_carrying { b'*' } else { b'#' }));
        for (pos, symbol) in rumours.chain(camps) {
            let cell = self.index(*pos) + usize::from(pos.row);
            text[cell] = if text[cell] == b'.' { symbol } else { text[cell] };
        }
        text
    }

    /// The tiles and their occupants, as rows of text.
    pub fn picture(&self, viewer: Option<Letter>) -> Vec<u8> {
        let stride = usize::from(self.size.columns) + 1;
        let mut text = [&vec![b' '; stride - 1][..], b"\n"].concat().repeat(self.size.rows.into());
        let tiles = self.drawn.iter().map(|pos| (*pos, self.known_tile(viewer, *pos)));
        for (pos, symbol) in tiles.chain(self.occupants(viewer)) {
            text[usize::from(pos.row) * stride + usize::from(pos.column)] = symbol;
        }
        text
    }
}
