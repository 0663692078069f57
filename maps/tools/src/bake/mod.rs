//! Turns a map into the form that the core reads in place. docs/firmware.md has the format.

use anyhow::{Context, Result, bail, ensure};
use nuggets_core::map::{Direction, Map, MapError, Pos, Tile};
use std::collections::{BTreeSet, HashMap};
use std::path::Path;

const VERSION: u8 = 1;
const IN_PLAY: u8 = 0x80;

/// Whether a baked map carries what can be seen from each of its spots.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SightTable {
    /// The chip works sight out at each step.
    Without,
    /// A step is several times cheaper. The table is small for plain rooms, and large among pillars.
    With,
}

/// The bytes for `nuggets_core::baked!`.
///
/// ```
/// use nuggets_core::{Round, Setup, map::Baked};
/// use nuggets_map_tools::{SightTable, bake, load_map};
///
/// let bytes = bake(&*load_map("mine".as_ref(), 0)?, SightTable::Without)?;
///
/// // A firmware has `const MAP: Baked = baked!(include_bytes!(..))`, and `Fitted for MAP`.
/// let map = Baked::from_bytes(bytes.leak())?;
/// nuggets_core::capacity!(Fitted { baked: true });
/// Round::<Fitted>::new().start(&Setup::baked(&map, 7))?;
/// # Ok::<(), anyhow::Error>(())
/// ```
///
/// # Errors
/// If no game can be played on the map, or its sight table would be over 256 KiB.
pub fn bake(map: &Map, sight_table: SightTable) -> Result<Vec<u8>> {
    ensure!(map.room_spots() >= 2, MapError::TooFewSpots);
    let size = map.size();
    let tiles: Vec<Pos> = size.positions().filter(|pos| map.tile(*pos) != Tile::Rock).collect();
    let starts_run = |pos: &&Pos| {
        map.tile(**pos) == Tile::Room && map.tile(pos.step(Direction::Left)) != Tile::Room
    };
    let runs: Vec<&Pos> = tiles.iter().filter(starts_run).collect();

    let mut bytes = vec![b'N', b'M', VERSION];
    put(
        &mut bytes,
        [size.rows, size.columns, map.room_spots(), tiles.len() as u16, runs.len() as u16],
    );
    put_strips(&mut bytes, map, &tiles);
    bytes.extend(tiles.iter().map(|pos| {
        let is_in_play = map.tile(*pos) == Tile::Room && !map.is_cut_off(*pos);
        map.tile(*pos).symbol() as u8 | if is_in_play { IN_PLAY } else { 0 }
    }));
    for pos in runs {
        put(&mut bytes, [cell(map, *pos), map.room_at(*pos).context("a run is in a room")?]);
    }
    if sight_table == SightTable::With {
        put_sight_table(&mut bytes, map, &tiles)?;
    }
    Ok(seal(bytes))
}

/// Reads a map file, and [`bake`]s it.
///
/// # Errors
/// With the file's name, and for a wrong character its line and column.
pub fn bake_file(path: impl AsRef<Path>, sight_table: SightTable) -> Result<Vec<u8>> {
    let name = path.as_ref().display().to_string();
    let mut map = Box::<Map>::default();
    match map.load(&std::fs::read(path).context(name.clone())?) {
        Err(error @ MapError::BadCharacter(at)) => {
            bail!("{name}:{}:{}: {error}", at.line, at.column)
        }
        loaded => loaded.context(name.clone())?,
    }
    bake(&map, sight_table).context(name)
}

/// Adds the FNV-1a checksum.
fn seal(mut bytes: Vec<u8>) -> Vec<u8> {
    let step = |sum: u32, byte: &u8| (sum ^ u32::from(*byte)).wrapping_mul(0x0100_0193);
    bytes.extend(bytes.iter().fold(0x811c_9dc5, step).to_le_bytes());
    bytes
}

fn put(bytes: &mut Vec<u8>, numbers: impl IntoIterator<Item = u16>) {
    bytes.extend(numbers.into_iter().flat_map(u16::to_le_bytes));
}

/// An offset into the text of a display.
fn cell(map: &Map, pos: Pos) -> u16 {
    pos.row * (map.size().columns + 1) + pos.column
}

fn put_strips(bytes: &mut Vec<u8>, map: &Map, tiles: &[Pos]) {
    let cells = cell(map, Pos { row: map.size().rows, column: 0 });
    let mut strips = vec![(0u32, 0u32); cells.div_ceil(32).into()];
    for pos in tiles {
        let (cell, is_room) = (usize::from(cell(map, *pos)), map.tile(*pos) == Tile::Room);
        let (drawn, room) = &mut strips[cell / 32];
        *drawn |= 1 << (cell % 32);
        *room |= u32::from(is_room) << (cell % 32);
    }
    let mut tiles_before = 0;
    for (drawn, room) in strips {
        bytes.extend([drawn, room].into_iter().flat_map(u32::to_le_bytes));
        put(bytes, [tiles_before]);
        tiles_before += drawn.count_ones() as u16;
    }
}

fn put_sight_table(bytes: &mut Vec<u8>, map: &Map, tiles: &[Pos]) -> Result<()> {
    let (mut records, mut firsts) = (Vec::new(), HashMap::new());
    for pos in tiles {
        let mut first = u16::MAX;
        if map.tile(*pos).is_spot() {
            first = *firsts.entry(outlook(map, *pos)).or_insert_with_key(|outlook| {
                records.extend_from_slice(outlook);
                (records.len() - outlook.len()) as u16
            });
        }
        ensure!(
            records.len() < u16::MAX.into(),
            "this map's sight table would be over 256 KiB; bake it without one"
        );
        put(bytes, [first]);
    }
    put(bytes, records.concat());
    Ok(())
}

/// The records of all that is in sight from `viewer`.
fn outlook(map: &Map, viewer: Pos) -> Vec<[u16; 2]> {
    let mut seen = BTreeSet::new();
    map.look(viewer, |pos| _ = seen.insert(pos));
    let seen = Vec::from_iter(seen);
    let bounds = |along: fn(&Pos) -> u16| {
        let low = seen.iter().map(along).min().unwrap_or(0);
        (low, seen.iter().map(along).max().unwrap_or(0) - low)
    };
    let ((top, rows), (left, columns)) = (bounds(|pos| pos.row), bounds(|pos| pos.column));
    let spans = seen.chunk_by(|pos, next| pos.step(Direction::Right) == *next);
    let spans = spans.map(|span| [cell(map, span[0]), span.len() as u16]);
    [[top, left], [rows, columns]].into_iter().chain(spans).chain([[0, 0]]).collect()
}

#[cfg(test)]
mod tests;
