//! Makes new maps: cuts the grid into plots, builds a room on each, and digs passages between.

mod canvas;
mod passages;
mod plots;
mod rooms;

use crate::faults::{ENOUGH_SPOTS, flaws};
use canvas::{Canvas, Dice};
use nuggets_core::map::{MAX_CELLS, Map, Size, Tile};
use rand::SeedableRng;

const SMALLEST: Size = Size { rows: 12, columns: 30 };

/// Reads a size such as `21x79`, if a map of that size can be generated.
pub fn parse_size(text: &str) -> Result<Size, String> {
    let numbers = text
        .split_once(['x', 'X', '×'])
        .map(|(rows, columns)| (rows.parse::<u64>(), columns.parse::<u64>()));
    let Some((Ok(rows), Ok(columns))) = numbers else {
        return Err("write it as ROWSxCOLS, like 21x79".into());
    };
    within_limits(rows, columns)
}

fn within_limits(rows: u64, columns: u64) -> Result<Size, String> {
    if rows < SMALLEST.rows.into() || columns < SMALLEST.columns.into() {
        return Err(format!(
            "the smallest map has {} rows and {} columns",
            SMALLEST.rows, SMALLEST.columns
        ));
    }
    if rows.saturating_mul(columns.saturating_add(1)) > MAX_CELLS as u64 {
        return Err(format!(
            "rows x (columns + 1) can be at most {MAX_CELLS}, to fit one datagram"
        ));
    }
    Ok(Size { rows: rows as u16, columns: columns as u16 })
}

/// The text of a map without faults. Within one release, the size and the seed decide it.
///
/// # Panics
/// If [`parse_size`] would refuse the size.
pub fn generate(size: Size, seed: u64) -> String {
    within_limits(size.rows.into(), size.columns.into()).expect("a size that can be generated");
    let (mut dice, mut map) = (Dice::seed_from_u64(seed), Box::<Map>::default());
    // A small map can come out with too little floor or without a loop, so retry until it is good.
    loop {
        let mut canvas = Canvas {
            size,
            tiles: vec![Tile::Rock; usize::from(size.rows) * usize::from(size.columns)],
        };
        let plots = plots::divide(size, &mut dice);
        plots.iter().for_each(|plot| rooms::build(*plot, &mut canvas, &mut dice));
        let loops = passages::dig(&plots, &mut canvas, &mut dice);
        let text = canvas.text();
        let is_sound = map.load(text.as_bytes()).is_ok() && flaws(&map).is_empty();
        if is_sound && map.room_spots() >= ENOUGH_SPOTS && loops > 0 {
            return text;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::HashSet;

    #[test]
    fn maps_of_every_shape_have_their_size_and_no_flaws() {
        let small = ["12x30", "13x31", "12x79", "40x30", "21x79", "42x146"].map(|size| (size, 12));
        for (size, seeds) in
            small.into_iter().chain(["12x5457", "2112x30", "255x255"].map(|size| (size, 1)))
        {
            let (size, mut map) = (parse_size(size).unwrap(), Box::<Map>::default());
            for seed in 0..seeds {
                map.load(generate(size, seed).as_bytes()).unwrap();
                assert_eq!((map.size(), flaws(&map)), (size, vec![]));
                assert!(map.rooms() >= 3);
            }
        }
    }

    #[test]
    fn a_seed_decides_the_map() {
        let maps: HashSet<_> = [1, 2, 3, 1].map(|seed| generate(SMALLEST, seed)).into();
        assert_eq!(maps.len(), 3);
    }

    #[test]
    fn sizes_out_of_range_are_refused() {
        for size in
            ["11x30", "12x29", "12x5458", "256x255", "21", "21x-1", "99999999999x99999999999"]
        {
            assert!(parse_size(size).is_err(), "{size}");
        }
    }
}
