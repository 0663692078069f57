//! Maps that are valid by the course's rules, and ways across them.

use crate::plain;
use anyhow::{Context, Result, bail, ensure};
use std::collections::VecDeque;
use std::fmt;
use std::io::Read;
use std::path::Path;

pub(crate) const ROCK: u8 = b' ';
pub(crate) const ROOM: u8 = b'.';
pub(crate) const PASSAGE: u8 = b'#';

/// A valid map has room for 26 players and 30 piles.
const FEWEST_ROOM_SPOTS: usize = 56;
const LONGEST_MESSAGE: usize = 65_507;
const LARGEST_FILE: u64 = 1 << 20;

/// The straight keys come first.
pub(crate) const KEYS: [u8; 8] = *b"hljkyubn";

/// Rows down and columns right, for a step or a sprint.
fn offset(key: u8) -> (i32, i32) {
    let is_among = |keys: &[u8]| i32::from(keys.contains(&key.to_ascii_lowercase()));
    (is_among(b"jbn") - is_among(b"kyu"), is_among(b"lun") - is_among(b"hyb"))
}

pub(crate) fn way_name(key: u8) -> &'static str {
    let (down, right) = offset(key);
    let names =
        [["up-left", "up", "up-right"], ["left", "", "right"], ["down-left", "down", "down-right"]];
    names[(down + 1) as usize][(right + 1) as usize]
}

pub(crate) fn tile_name(tile: u8) -> &'static str {
    match tile {
        ROCK => "rock",
        ROOM => "a room spot",
        PASSAGE => "a passage spot",
        _ => "a wall",
    }
}

/// Counted from 0, as in C.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Pos {
    pub(crate) row: i32,
    pub(crate) column: i32,
}

pub(crate) const fn at(row: i32, column: i32) -> Pos {
    Pos { row, column }
}

impl Pos {
    pub(crate) fn step(self, key: u8) -> Self {
        let (down, right) = offset(key);
        at(self.row + down, self.column + right)
    }

    pub(crate) fn neighbours(self) -> [Self; 8] {
        KEYS.map(|key| self.step(key))
    }

    /// In steps, with nothing in the way.
    pub(crate) fn distance(self, other: Self) -> i32 {
        (self.row - other.row).abs().max((self.column - other.column).abs())
    }
}

impl fmt::Display for Pos {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({}, {})", self.row, self.column)
    }
}

/// A value for each tile.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Grid<T> {
    pub(crate) rows: i32,
    pub(crate) columns: i32,
    cells: Vec<T>,
}

impl<T: Copy> Grid<T> {
    pub(crate) fn same_size<U>(&self, value: impl FnMut(Pos) -> U) -> Grid<U> {
        Grid {
            rows: self.rows,
            columns: self.columns,
            cells: self.positions().map(value).collect(),
        }
    }

    pub(crate) fn positions(&self) -> impl Iterator<Item = Pos> + use<T> {
        let columns = self.columns;
        (0..self.rows).flat_map(move |row| (0..columns).map(move |column| at(row, column)))
    }

    pub(crate) fn get(&self, pos: Pos) -> Option<T> {
        let is_inside =
            (0..self.rows).contains(&pos.row) && (0..self.columns).contains(&pos.column);
        is_inside.then(|| self[pos])
    }
}

impl<T> std::ops::Index<Pos> for Grid<T> {
    type Output = T;

    fn index(&self, pos: Pos) -> &T {
        &self.cells[(pos.row * self.columns + pos.column) as usize]
    }
}

impl<T> std::ops::IndexMut<Pos> for Grid<T> {
    fn index_mut(&mut self, pos: Pos) -> &mut T {
        &mut self.cells[(pos.row * self.columns + pos.column) as usize]
    }
}

impl Grid<u8> {
    /// Exactly as the course wants a map file, or the picture in a `DISPLAY`.
    pub(crate) fn text(&self) -> Vec<u8> {
        self.cells.chunks(self.columns as usize).flat_map(|row| [row, b"\n"].concat()).collect()
    }
}

#[derive(Debug)]
pub(crate) struct Map {
    /// That of its file.
    pub(crate) name: String,
    pub(crate) tiles: Grid<u8>,
}

impl Map {
    /// One room with all the gold in plain sight, and a passage round it.
    pub(crate) fn hall() -> Self {
        Self { name: "hall.txt".into(), ..Self::edge().with_margin() }
    }

    /// The hall, with its passage along the edge of the grid.
    pub(crate) fn edge() -> Self {
        Self::built_in("edge.txt", include_str!("../maps/hall.txt"))
    }

    /// With rock all round, so that a fault at the edge of the grid spoils nothing else.
    pub(crate) fn with_margin(self) -> Self {
        let (rows, columns) = (self.tiles.rows + 2, self.tiles.columns + 2);
        let larger = Grid::<u8> { rows, columns, cells: Vec::new() };
        let tiles = larger.same_size(|pos| self.tile(at(pos.row - 1, pos.column - 1)));
        Self { tiles, ..self }
    }

    /// A concave room with holes, full of lines that graze a corner.
    pub(crate) fn pillars() -> Self {
        Self::built_in("pillars.txt", include_str!("../maps/pillars.txt"))
    }

    /// Doors that face each other, and passages that bend, fork and end.
    pub(crate) fn doors() -> Self {
        Self::built_in("doors.txt", include_str!("../maps/doors.txt"))
    }

    fn built_in(name: &str, text: &str) -> Self {
        Self::parse(name, text.as_bytes()).expect("the built-in maps are valid")
    }

    pub(crate) fn load(path: &Path) -> Result<Self> {
        let load = || {
            let mut text = Vec::new();
            std::fs::File::open(path)?.take(LARGEST_FILE + 1).read_to_end(&mut text)?;
            ensure!(text.len() as u64 <= LARGEST_FILE, "the file is over 1 MiB");
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            Self::parse(&plain::escaped(&*name), &text)
                .context("a server may assume that its map is valid, and this one isn't")
        };
        load().with_context(|| format!("--map {}", path.display()))
    }

    /// Short lines are padded, and CRLF is a line end. The server is given a clean copy.
    fn parse(name: &str, text: &[u8]) -> Result<Self> {
        let lines = text.trim_ascii_end().split(|byte| *byte == b'\n');
        let lines: Vec<_> = lines.map(|line| line.strip_suffix(b"\r").unwrap_or(line)).collect();
        let columns = lines.iter().map(|line| line.len()).max().unwrap_or(0);
        let fits = lines.len() * (columns + 1) + 10 < LONGEST_MESSAGE;
        ensure!(fits, "its DISPLAY would not fit {LONGEST_MESSAGE} bytes");
        let padded = |line: &&[u8]| [*line, &vec![ROCK; columns - line.len()]].concat();
        let cells = lines.iter().flat_map(padded).collect();
        let tiles = Grid { rows: lines.len() as i32, columns: columns as i32, cells };
        let map = Self { name: name.into(), tiles };
        map.validate()?;
        Ok(map)
    }

    fn validate(&self) -> Result<()> {
        let place = |pos: Pos| format!("line {}, column {}", pos.row + 1, pos.column + 1);
        if let Some(pos) = self.tiles.positions().find(|pos| !b" -|+.#".contains(&self.tile(*pos)))
        {
            bail!("{}: {} is not a tile", place(pos), plain::quoted([self.tile(pos)]));
        }
        let rooms: Vec<_> = self.spots().filter(|pos| self.is_room(*pos)).collect();
        let is_open = |pos: &&Pos| KEYS[..4].iter().any(|key| self.tile(pos.step(*key)) == ROCK);
        if let Some(pos) = rooms.iter().find(is_open) {
            bail!("{}: the room has no wall beside this spot", place(*pos));
        }
        ensure!(
            rooms.len() >= FEWEST_ROOM_SPOTS,
            "it has {}, and 26 players and 30 piles need {FEWEST_ROOM_SPOTS}",
            plain::count(rooms.len(), "room spot")
        );
        let (reached, _) = self.spread(rooms[0], &KEYS, |_| true, |_| false);
        if let Some(pos) = self.spots().find(|pos| reached[*pos].is_none()) {
            bail!("{}: nobody can walk here from {}", place(pos), place(rooms[0]));
        }
        Ok(())
    }

    /// Rows and columns, as in a `GRID`.
    pub(crate) fn size(&self) -> (i64, i64) {
        (self.tiles.rows.into(), self.tiles.columns.into())
    }

    /// Beyond the edge is rock.
    pub(crate) fn tile(&self, pos: Pos) -> u8 {
        self.tiles.get(pos).unwrap_or(ROCK)
    }

    pub(crate) fn is_room(&self, pos: Pos) -> bool {
        self.tile(pos) == ROOM
    }

    pub(crate) fn is_spot(&self, pos: Pos) -> bool {
        matches!(self.tile(pos), ROOM | PASSAGE)
    }

    pub(crate) fn is_on_edge(&self, pos: Pos) -> bool {
        pos.neighbours().iter().any(|other| self.tiles.get(*other).is_none())
    }

    pub(crate) fn spots(&self) -> impl Iterator<Item = Pos> {
        self.tiles.positions().filter(|pos| self.is_spot(*pos))
    }

    /// The spots that a key leads over: one for a step, any number for a sprint.
    pub(crate) fn path(&self, from: Pos, key: u8) -> Vec<Pos> {
        let onward = std::iter::successors(Some(from.step(key)), |pos| Some(pos.step(key)));
        let most = if key.is_ascii_uppercase() { usize::MAX } else { 1 };
        onward.take_while(|pos| self.is_spot(*pos)).take(most).collect()
    }

    /// The first key of a shortest way to another spot that is a goal.
    pub(crate) fn first_key(
        &self,
        from: Pos,
        keys: &[u8],
        is_open: impl Fn(Pos) -> bool,
        is_goal: impl Fn(Pos) -> bool,
    ) -> Option<u8> {
        let (first_keys, goal) = self.spread(from, keys, is_open, is_goal);
        first_keys[goal?]
    }

    fn spread(
        &self,
        from: Pos,
        keys: &[u8],
        is_open: impl Fn(Pos) -> bool,
        is_goal: impl Fn(Pos) -> bool,
    ) -> (Grid<Option<u8>>, Option<Pos>) {
        let mut first_keys = self.tiles.same_size(|pos| (pos == from).then_some(0));
        let mut queue = VecDeque::from([from]);
        while let Some(pos) = queue.pop_front() {
            for (key, next) in keys.iter().map(|key| (*key, pos.step(*key))) {
                if self.is_spot(next) && first_keys[next].is_none() && is_open(next) {
                    first_keys[next] = if pos == from { Some(key) } else { first_keys[pos] };
                    if is_goal(next) {
                        return (first_keys, Some(next));
                    }
                    queue.push_back(next);
                }
            }
        }
        (first_keys, None)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ragged_file_with_crlf_becomes_a_rectangle() {
        let hall = Map::edge().tiles;
        let windows = include_str!("../maps/hall.txt").replace('\n', "\r\n");
        assert_eq!(Map::parse("", windows.as_bytes()).unwrap().tiles, hall);
        assert_eq!(hall.text().len(), 12 * 22);
    }

    #[test]
    fn a_map_that_a_server_need_not_accept_is_refused_with_its_place() {
        let hall = include_str!("../maps/hall.txt");
        for (text, cause) in [
            (hall.replacen('.', "\t", 1), r"line 4, column 5: `\t` is not a tile"),
            (hall.replacen('|', " ", 1), "line 4, column 5: the room has no wall"),
            (format!("{hall}#"), "line 13, column 1: nobody can walk here"),
            ("+-+\n|.|\n+-+".into(), "it has 1 room spot,"),
            (String::new(), "it has 0 room spots"),
            ("#".repeat(70_000), "would not fit"),
        ] {
            let error = Map::parse("", text.as_bytes()).unwrap_err().to_string();
            assert!(error.contains(cause), "{error}");
        }
    }
}
