use super::*;
use crate::{compile_quests, load_map};
use nuggets_core::map::MapSource;
use nuggets_core::map::{Baked, MAX_CELLS, MapError};
use nuggets_core::quest::Book;
use nuggets_core::server::Options;
use nuggets_core::{Capacity, Desktop, Round, Server, Setup, SetupError, baked, capacity};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro128StarStar;

capacity!(Plain { rows: 1, columns: MAX_CELLS - 1, piles: 56, quests: 16, tasks: 64, baked: true });
capacity!(Tabled {
    rows: 1,
    columns: MAX_CELLS - 1,
    piles: 56,
    quests: 16,
    tasks: 64,
    baked: true,
    sight_table: true
});

/// The map `|..#`, as version 1 of the format has it.
const SAMPLE: &[u8] = b"NM\x01\x01\0\x04\0\x02\0\x04\0\x01\0\x0f\0\0\0\x06\0\0\0\0\0|\xae\xae#\x01\0\0\0\x3c\x8c\x7b\xde";

fn loaded(text: &str) -> Box<Map> {
    let mut map = Box::<Map>::default();
    map.load(text.as_bytes()).unwrap();
    map
}

fn checked(bytes: Vec<u8>) -> Result<Baked, MapError> {
    Baked::from_bytes(bytes.leak())
}

/// Every datagram that six classic players and a spectator are sent, and each fingerprint.
fn transcript<C: Capacity>(
    setup: &Setup<'_, impl MapSource<C> + ?Sized>,
    keys: usize,
) -> Vec<(u8, Vec<u8>)> {
    let (mut server, mut sent) = (Box::<Server<u8, C>>::default(), Vec::new());
    server.start(setup, Options::default()).unwrap();
    let (mut dice, mut buffer) =
        (Xoshiro128StarStar::seed_from_u64(1), vec![0; server.max_datagram()]);
    let joins = (0..6).map(|from| (from, b"PLAY x".to_vec())).chain([(6, b"SPECTATE".to_vec())]);
    let keys = (0..keys).map(|count| {
        let key = if count % 97 == 96 {
            b'Q'
        } else {
            b"hjklyubnHJKLYUBN"[dice.random_range(0..16usize)]
        };
        (dice.random_range(0..6), [&b"KEY "[..], &[key]].concat())
    });
    for (from, datagram) in joins.chain(keys) {
        server.handle(0, from, &datagram, |_, _| {});
        while let Ok(transmit) = server.poll_transmit(0, &mut buffer) {
            sent.push((transmit.to, buffer[..transmit.len].to_vec()));
        }
        sent.push((u8::MAX, server.round().fingerprint().to_le_bytes().to_vec()));
    }
    sent
}

#[test]
fn a_baked_game_sends_the_same_bytes_as_one_from_text() {
    let built_in = nuggets_maps::ALL.iter().map(|map| (map.name, 0));
    for (name, seed) in built_in.chain((0..6).map(|seed| ("random", seed))) {
        let map = load_map(name.as_ref(), seed).unwrap();
        let [plain, tabled] = [SightTable::Without, SightTable::With]
            .map(|table| checked(bake(&map, table).unwrap()).unwrap());
        let book = compile_quests("quests.toml", nuggets_maps::QUESTS.as_bytes(), &map).unwrap();
        let (text, book) = (crate::clean_text(&map), Book::from_bytes(book.leak()).ok());
        for sight_radius in [None, Some(4)] {
            let mut from_text = Setup::new(text.as_bytes(), seed);
            from_text.rules.sight_radius = sight_radius;
            from_text.rules.drop_on_quit = true;
            from_text.book = book;
            let [plain, tabled] = [&plain, &tabled].map(|map| {
                let mut setup = Setup::baked(map, seed);
                setup.rules = from_text.rules;
                setup.book = book;
                setup
            });
            let expected = transcript::<Desktop>(&from_text, 300);
            assert!(expected.len() > 100, "{name} {seed}");
            assert!(transcript::<Plain>(&plain, 300) == expected, "{name} {seed}");
            assert!(transcript::<Tabled>(&tabled, 300) == expected, "{name} {seed}, with a table");
        }
    }
}

#[test]
fn a_constant_map_gives_the_exact_capacity() {
    const MAP: Baked = baked!(SAMPLE);
    capacity!(Fitted for MAP { players: 1 });
    assert_eq!(bake(&loaded("|..#"), SightTable::Without).unwrap(), SAMPLE);

    let mut round = Round::<Fitted>::new();
    round.start(&Setup::baked(&MAP, 1)).unwrap();
    assert_eq!(round.map().tile(Pos { row: 0, column: 3 }), Tile::Passage);

    let larger = checked(bake(&loaded("|..##"), SightTable::Without).unwrap()).unwrap();
    let setup = Setup::baked(&larger, 1);
    assert_eq!(round.start(&setup), Err(SetupError::Map(MapError::OverCapacity)));
    assert_eq!(round.shortfall(&setup).map(|lack| (lack.field, lack.needed)), Some(("tiles", 5)));
}

#[test]
fn a_capacity_for_a_sight_table_refuses_a_map_without_one() {
    let started = Box::<Round<Tabled>>::default().start(&Setup::baked(&baked!(SAMPLE), 1));
    assert_eq!(started, Err(SetupError::Map(MapError::NoSightTable)));
}

#[test]
fn damage_is_refused_and_forgery_does_no_harm() {
    let sound = bake(&loaded("+--+ \n|..#.\n|.+.."), SightTable::With).unwrap();
    let mut forgeries_played = 0;
    for at in 0..sound.len() {
        assert_eq!(checked(sound[..at].to_vec()), Err(MapError::Damaged));
        for bit in 0..8 {
            let mut bytes = sound.clone();
            bytes[at] ^= 1 << bit;
            assert_eq!(checked(bytes.clone()), Err(MapError::Damaged));
            bytes.truncate(sound.len() - 4);
            capacity!(Small { rows: 4, columns: 9, baked: true, sight_table: true });
            if let Ok(forged) = checked(seal(bytes))
                && Round::<Small>::new().start(&Setup::baked(&forged, 1)).is_ok()
            {
                transcript::<Small>(&Setup::baked(&forged, 1), 20);
                forgeries_played += 1;
            }
        }
    }
    assert!(forgeries_played > 100);
}

#[test]
fn a_table_that_is_too_large_is_refused() {
    let pillars = format!("{}\n{}\n", ".".repeat(60), "..+".repeat(20)).repeat(15);
    let refusal = bake(&loaded(&pillars), SightTable::With).unwrap_err();
    assert!(refusal.to_string().ends_with("bake it without one"));
}
