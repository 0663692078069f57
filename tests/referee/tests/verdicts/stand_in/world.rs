//! The stand-in server's game.

use super::has;
use std::collections::{BTreeMap, BTreeSet};
use std::net::SocketAddr;

pub(super) type Pos = (i32, i32);

pub(super) struct Player {
    /// `None` once they have left.
    pub(super) address: Option<SocketAddr>,
    pub(super) name: String,
    pub(super) at: Pos,
    pub(super) purse: u32,
    pub(super) known: BTreeSet<Pos>,
    /// Their last step took a pile.
    pub(super) is_on_pile: bool,
}

pub(super) struct World {
    pub(super) rows: Vec<Vec<u8>>,
    pub(super) piles: BTreeMap<Pos, u32>,
    pub(super) players: Vec<Player>,
    dice: u64,
}

impl World {
    pub(super) fn new(map: &str, seed: u64) -> Self {
        let rows = map.lines().map(|line| line.into()).collect();
        let mut world = Self { rows, piles: BTreeMap::new(), players: Vec::new(), dice: seed };
        let piles = if has("five-piles") { 5 } else { 10 + world.roll(5) as u32 };
        let total = if has("300-nuggets") { 300 } else { 250 };
        for index in 0..piles {
            let spot = world.free_spot();
            world.piles.insert(spot, total / piles + if index == 0 { total % piles } else { 0 });
        }
        world
    }

    fn roll(&mut self, sides: usize) -> usize {
        self.dice = self.dice.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.dice >> 33) as usize % sides
    }

    fn all(&self) -> impl Iterator<Item = Pos> + use<> {
        let (rows, columns) = (self.rows.len() as i32, self.rows[0].len() as i32);
        (0..rows).flat_map(move |row| (0..columns).map(move |column| (row, column)))
    }

    pub(super) fn free_spot(&mut self) -> Pos {
        let wants_pile = has("lands-on-gold") && self.players.len() == 1;
        let is_free = |pos: &Pos| {
            self.piles.contains_key(pos) == wants_pile && self.player_at(*pos).is_none()
        };
        let free: Vec<_> =
            self.all().filter(|pos| self.tile(*pos) == b'.').filter(is_free).collect();
        free[self.roll(free.len())]
    }

    pub(super) fn tile(&self, (row, column): Pos) -> u8 {
        *self.rows.get(row as usize).and_then(|line| line.get(column as usize)).unwrap_or(&b' ')
    }

    pub(super) fn player_at(&self, pos: Pos) -> Option<usize> {
        let is_there = |player: &Player| player.address.is_some() || has("leaver-stays");
        self.players.iter().position(|player| player.at == pos && is_there(player))
    }

    fn is_clear(&self, pos: Pos) -> bool {
        match self.tile(pos) {
            b'.' => !(has("gold-blocks-sight") && self.piles.contains_key(&pos)),
            b'#' => {
                has("lit-passages")
                    || has("players-light-passages") && self.player_at(pos).is_some()
            }
            _ => false,
        }
    }

    fn sees(&self, from: Pos, to: Pos) -> bool {
        let is_clear_along = |from: Pos, to: Pos, turn: fn(Pos) -> Pos| {
            (from.0.min(to.0) + 1..from.0.max(to.0)).all(|a| {
                let b = f64::from(from.1)
                    + f64::from((a - from.0) * (to.1 - from.1)) / f64::from(to.0 - from.0);
                let is_clear = |b: f64| self.is_clear(turn((a, b as i32)));
                if has("either-blocks") {
                    is_clear(b.floor()) && is_clear(b.ceil())
                } else if has("rounded-line") {
                    is_clear(b.round())
                } else {
                    is_clear(b.floor()) || is_clear(b.ceil())
                }
            })
        };
        let turn = |(a, b)| (b, a);
        has("sees-all")
            || is_clear_along(from, to, |pos| pos)
                && (has("rows-only") || is_clear_along(turn(from), turn(to), turn))
    }

    pub(super) fn look(&mut self, player: usize) {
        let Player { at, known, .. } = &self.players[player];
        let forgets = has("forgets");
        let fresh =
            self.all().filter(|pos| self.tile(*pos) != b' ' && (forgets || !known.contains(pos)));
        let seen: Vec<_> = fresh.filter(|pos| self.sees(*at, *pos)).collect();
        if forgets {
            self.players[player].known.clear();
        }
        self.players[player].known.extend(seen);
    }

    pub(super) fn picture(&mut self, viewer: Option<usize>) -> String {
        viewer.into_iter().for_each(|player| self.look(player));
        let me = viewer.map(|player| &self.players[player]);
        let symbol = |pos: Pos| {
            let is_in_sight = || has("ghosts") || me.is_none_or(|me| self.sees(me.at, pos));
            match self.player_at(pos) {
                _ if me.is_some_and(|me| !me.known.contains(&pos)) => b' ',
                Some(player) if self.players[player].is_on_pile && has("no-marker-on-pile") => b'.',
                Some(player) if Some(player) == viewer && !has("own-letter") => b'@',
                Some(player) if is_in_sight() => b'A' + player as u8,
                None if viewer.is_none() && has("spectator-sees-no-gold") => self.tile(pos),
                None if self.piles.contains_key(&pos) && is_in_sight() => b'*',
                _ => self.tile(pos),
            }
        };
        let symbols: Vec<_> = self.all().map(symbol).collect();
        let rows = symbols.chunks(self.rows[0].len());
        rows.map(|row| String::from_utf8_lossy(row) + "\n").collect()
    }

    pub(super) fn summary(&self) -> String {
        let row = |(letter, player): (char, &Player)| {
            if has("summary-without-names") {
                format!("{letter} {}\n", player.purse)
            } else if has("summary-without-leavers") && player.address.is_none() {
                String::new()
            } else if has("own-summary") {
                format!("| {letter} | {:03} | {} |\n", player.purse, player.name)
            } else {
                format!("{letter} {:10} {}\n", player.purse, player.name)
            }
        };
        let mut rows: Vec<_> = ('A'..).zip(&self.players).map(row).collect();
        if has("own-summary") {
            rows.push("| Letter | Gold | Name |\n".into());
            rows.reverse();
        }
        format!("GAME OVER:\n{}", rows.concat())
    }
}
