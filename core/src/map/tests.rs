use super::*;
use crate::bits;
use crate::testing::{any_map_text, config, load};
use proptest::prelude::*;
use std::collections::BTreeSet;
use std::prelude::rust_2024::*;

const CLEAN: &str = " +--+\n |..#\n +--+\n";

fn drawn(file: &[u8]) -> Result<String, MapError> {
    let mut map = Box::<Map>::default();
    map.load(file)?;
    let mut text = vec![0; map.size().cells()];
    map.grid().draw(&mut text, |rank| rank..usize::MAX);
    Ok(String::from_utf8(text).unwrap())
}

fn cut_off(text: &str) -> Vec<u16> {
    let map = load(text);
    map.size().positions().filter(|pos| map.is_cut_off(*pos)).map(|pos| pos.column).collect()
}

#[test]
fn every_way_of_saving_gives_the_same_map() {
    let utf16 =
        |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
    let marked = format!("\u{feff}{}", CLEAN.replace('\n', "\r\n"));
    let files: [Vec<u8>; 11] = [
        CLEAN.replace('\n', "\r\n").into(),
        CLEAN.replace('\n', "\r").into(),
        " +--+\r\n |..#\r +--+\n".into(),
        CLEAN.trim_end().into(),
        format!("{CLEAN}\n\r\n\n").into(),
        CLEAN.replace(' ', "\u{a0}").into(),
        CLEAN.bytes().map(|byte| if byte == b' ' { 0xa0 } else { byte }).collect(),
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        utf16(CLEAN, u16::to_le_bytes),
        marked.clone().into(),
    ];
    for file in files {
        assert_eq!(drawn(&file).as_deref(), Ok(CLEAN), "{file:?}");
    }
}

#[test]
fn short_lines_are_padded_and_only_empty_last_lines_dropped() {
    assert_eq!(drawn(b"\n..\n#\n \n\n").unwrap(), "  \n..\n# \n  \n");
}

#[test]
fn a_stray_character_is_refused_with_its_place() {
    let bad =
        |line, column, symbol| Err(MapError::BadCharacter(Character { line, column, symbol }));
    assert_eq!(drawn(b"..\r\n.\t."), bad(2, 2, '\t'));
    assert_eq!(drawn("\u{a0}..é".as_bytes()), bad(1, 4, 'é'));
    assert_eq!(drawn(b"..\xff"), bad(1, 3, '\u{fffd}'));
}

#[test]
fn an_error_never_repeats_a_control_character() {
    assert!(drawn(b"\x1b[2J").unwrap_err().to_string().starts_with("U+001B is not a tile"));
}

#[test]
fn the_limits_are_exact() {
    assert_eq!(drawn(&[b'.'; 65_498]).unwrap().len() + "DISPLAY\n".len(), 65_507);
    assert_eq!(drawn(&[b'.'; 65_499]), Err(MapError::TooLarge { rows: 1, columns: 65_499 }));
    let padded = |len: usize| [&b".."[..], &vec![b'\n'; len - 2]].concat();
    assert!(drawn(&padded(1 << 20)).is_ok());
    assert_eq!(drawn(&padded((1 << 20) + 1)), Err(MapError::FileTooLarge));
}

#[test]
fn a_map_needs_two_room_spots_within_a_walk() {
    for file in ["", "###", ".", ". ."] {
        assert_eq!(drawn(file.as_bytes()), Err(MapError::TooFewSpots));
    }
    assert!(drawn(b". \n #\n. ").is_ok());
}

#[test]
fn the_region_with_most_room_spots_is_used_and_the_first_in_a_tie() {
    assert_eq!(cut_off("..####|.#.."), [0, 1]);
    assert_eq!(cut_off("..|.."), [3, 4]);
}

#[test]
fn a_map_over_the_capacity_is_refused() {
    crate::capacity!(Small { rows: 2, columns: 15, tiles: 4 });
    let mut map = Map::<Small>::new();
    assert_eq!(map.load(b"...."), Ok(()));
    assert_eq!(map.load(b"....."), Err(MapError::OverCapacity));
    assert_eq!(map.load(format!("..{}", " ".repeat(30)).as_bytes()), Err(MapError::OverCapacity));
}

fn region(start: Pos, ways: &[Direction], is_inside: impl Fn(Pos) -> bool) -> BTreeSet<Pos> {
    let (mut found, mut waiting) = (BTreeSet::from([start]), vec![start]);
    while let Some(pos) = waiting.pop() {
        let near = ways.iter().map(|way| pos.step(*way));
        waiting.extend(near.filter(|pos| is_inside(*pos) && found.insert(*pos)));
    }
    found
}

proptest! {
    #![proptest_config(config(200))]

    #[test]
    fn just_the_known_tiles_are_drawn(
        file in any_map_text(12, 70),
        known in proptest::collection::vec(prop_oneof![Just(0), Just(!0), any::<u32>()], 64),
        start in 0..64_usize,
    ) {
        let mut map = Box::<Map>::default();
        let _too_few_spots = map.load(file.as_bytes());
        let (grid, mut text) = (map.grid(), vec![0; map.size().cells()]);
        grid.draw(&mut text, |rank| {
            let run = bits::run_from(&known, start + rank, start + grid.tiles());
            run.start - start..run.end - start
        });
        for (cell, symbol) in text.into_iter().enumerate() {
            let expected = match grid.rank(cell) {
                Some(rank) if bits::contains(&known, start + rank) => grid.tile(cell).symbol(),
                _ if (cell + 1) % grid.size.stride() == 0 => '\n',
                _ => ' ',
            };
            prop_assert_eq!(char::from(symbol), expected);
        }
    }

    #[test]
    fn a_ragged_map_loads_as_its_clean_form_does(rest in "[ .#|+\\r\\n-]{0,30}") {
        let text = drawn(format!("..{rest}").as_bytes()).unwrap();
        prop_assert_eq!(drawn(text.as_bytes()), Ok(text));
    }

    #[test]
    fn a_stray_character_is_refused(text in any_map_text(4, 6), at in 0..3usize, stray in "[0-9a-z@*]") {
        let file = [&text[..at], &stray, &text[at..]].concat();
        prop_assert!(drawn(file.as_bytes()).is_err());
    }

    #[test]
    fn regions_and_rooms_match_a_plain_search(text in any_map_text(9, 12)) {
        let text = text.replace(".....", "..|||");
        prop_assert_eq!(drawn(text.as_bytes()), Ok(text.clone()));
        let map = load(&text);
        let is_room = |pos| map.tile(pos) == Tile::Room;
        let floor: Vec<_> = map.size().positions().filter(|pos| is_room(*pos)).collect();
        let walk = |pos: &Pos| -> Vec<_> {
            let spots = region(*pos, &Direction::ALL, |pos| map.tile(pos).is_spot());
            spots.into_iter().filter(|pos| is_room(*pos)).collect()
        };
        let largest = floor.iter().rev().map(walk).max_by_key(|spots| (spots.len(), core::cmp::Reverse(spots[0]))).unwrap();
        let in_play: Vec<_> = floor.iter().copied().filter(|pos| !map.is_cut_off(*pos)).collect();
        prop_assert_eq!(usize::from(map.room_spots()), largest.len());
        prop_assert_eq!(in_play, largest);
        #[cfg(feature = "quests")]
        for pos in &floor {
            let same = floor.iter().copied().filter(|other| map.room_at(*other) == map.room_at(*pos));
            prop_assert_eq!(same.collect::<BTreeSet<_>>(), region(*pos, &Direction::ALL[..4], is_room));
        }
    }
}
