use super::light::Floor;
use super::*;
use crate::map::Pos;
use crate::testing::{any_map_text, config, load};
use proptest::prelude::*;
use std::collections::BTreeSet;
use std::prelude::rust_2024::*;

/// The rule as written: at each row and column strictly between, one centre or two neighbours.
fn plain_rule(is_room: impl Fn(i32, i32) -> bool, from: Pos, to: Pos) -> bool {
    let (row, column) = (i32::from(from.row), i32::from(from.column));
    let (down, right) = (i32::from(to.row) - row, i32::from(to.column) - column);
    let clear = |along: i32, across: i32, is_room: &dyn Fn(i32, i32) -> bool| {
        (1..along.abs()).all(|i| {
            let (whole, part) =
                ((across * i).div_euclid(along.abs()), (across * i).rem_euclid(along.abs()));
            let at = i * along.signum();
            is_room(at, whole) || (part != 0 && is_room(at, whole + 1))
        })
    };
    clear(down, right, &|r, c| is_room(row + r, column + c))
        && clear(right, down, &|c, r| is_room(row + r, column + c))
}

fn field<const N: usize>(light: &Light<impl Floor>, from: Pos) -> BTreeSet<Pos> {
    let mut seen = BTreeSet::new();
    let reach = light.sweep::<N>(from, &mut |cell| _ = seen.insert(light.size.pos(cell)));
    assert!(seen.iter().all(|pos| reach.covers(*pos)));
    seen
}

/// The tiles in sight from `@`, which stands on a room spot.
fn picture(rows: &[&str], radius: Option<u16>) -> Vec<String> {
    let text = rows.join("\n");
    let map = load(&text.replace('@', "."));
    let (grid, size) = (map.grid(), map.size());
    let light = grid.light(radius);
    let seen = field::<12>(&light, size.pos(text.find('@').unwrap()));
    let symbol = |pos| if seen.contains(&pos) { map.tile(pos).symbol() } else { '?' };
    let symbols: Vec<char> = size.positions().map(symbol).collect();
    symbols.chunks(size.columns.into()).map(String::from_iter).collect()
}

#[test]
fn a_lone_pillar_hides_only_what_is_exactly_behind_it() {
    assert_eq!(
        picture(&["@......", "..+....", ".......", "......."], None),
        [".......", "..+....", "....?..", "......?"]
    );
}

#[test]
fn a_passage_is_dark_beyond_its_first_spot() {
    assert_eq!(picture(&["|.@.###"], None), ["|...#??"]);
}

#[test]
fn a_radius_leaves_a_round_pool() {
    assert_eq!(
        picture(&["@...", "....", "....", "...."], Some(2)),
        ["...?", "...?", "..??", "????"]
    );
}

#[test]
fn work_follows_what_is_visible_and_not_the_map() {
    let probes = |margin: usize| {
        let room = format!("{}|.....|{}\n", ".".repeat(margin), ".".repeat(margin));
        let wall = room.replace("|.....|", "+-----+");
        let map = load(&[wall.clone(), room.repeat(5), wall].concat());
        let (grid, count) = (map.grid(), core::cell::Cell::new(0));
        let is_clear = |cell| {
            count.set(count.get() + 1);
            grid.is_room(cell)
        };
        let viewer = Pos { row: 3, column: margin as u16 + 2 };
        Light { size: map.size(), floor: is_clear, radius: None }.look(viewer, |_| {});
        count.get()
    };
    // Tiles are read up to 32 at a time, so even the small margin is wider than that.
    assert_eq!(probes(40), probes(4000));
}

#[test]
fn the_longest_maps_do_not_overflow() {
    for text in [".".repeat(65_498), ".\n".repeat(32_749), (".".repeat(32_748) + "\n").repeat(2)] {
        let map = load(&text);
        let grid = map.grid();
        let light = grid.light(None);
        assert_eq!(field::<12>(&light, Pos::default()).len(), grid.tiles());
    }
}

proptest! {
    #![proptest_config(config(300))]

    #[test]
    fn fast_sight_equals_the_plain_rule(
        text in prop_oneof![3 => any_map_text(24, 40), 1 => any_map_text(5, 150)],
        radius in proptest::option::weighted(0.3, 1..12u16),
    ) {
        let map = load(&text);
        let (grid, size) = (map.grid(), map.size());
        let light = grid.light(radius);
        let is_room = |row, column| grid.is_room(size.cell(Pos { row: row as u16, column: column as u16 }));
        for from in size.positions().filter(|pos| map.tile(*pos).is_spot()).step_by(7) {
            let near = |to: &Pos| radius.is_none_or(|r| f64::from(from.distance_squared(*to)).sqrt() < f64::from(r) + 0.5);
            let plain: BTreeSet<_> = size.positions().filter(near).filter(|to| plain_rule(is_room, from, *to)).collect();
            let by_line: BTreeSet<_> = size.positions().filter(|to| light.joins(*to, from)).collect();
            prop_assert_eq!(&by_line, &plain, "lines to {:?}", from);
            prop_assert_eq!(&field::<12>(&light, from), &plain, "from {:?}", from);
            let by_tile = Light { size, floor: |cell| grid.is_room(cell), radius };
            prop_assert_eq!(&field::<12>(&by_tile, from), &plain, "tile by tile, from {:?}", from);
            prop_assert_eq!(&field::<2>(&light, from), &plain, "with a full stack, from {:?}", from);
        }
    }
}
