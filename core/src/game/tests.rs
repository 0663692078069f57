//! Holds a sprint, with all its short cuts, to the line-by-line rule at every step.

use super::*;
use crate::map::{Direction, Pos, Tile};
use crate::testing::{config, name};
use crate::{Input, Round, Setup};
use proptest::prelude::*;
use std::collections::BTreeSet;
use std::prelude::rust_2024::*;

/// A long hall, lying or standing, with a few blocks and walls in it, so that little stays hidden.
fn any_hall() -> impl Strategy<Value = String> {
    let symbol = proptest::sample::select(&[' ', '#', '+', '+'][..]);
    let block = (0..60usize, 0..60usize, 1..4usize, prop_oneof![1..4usize, 1..60usize], symbol);
    let shape = prop_oneof![(1..7usize, 20..90usize), (10..22usize, 10..22usize)];
    (shape, proptest::collection::vec(block, 0..7), any::<bool>()).prop_map(
        |((rows, columns), blocks, stands)| {
            let mut tiles = vec![vec!['.'; columns]; rows];
            for (top, left, height, width, symbol) in blocks {
                for row in tiles.iter_mut().skip(top % rows).take(height) {
                    row.iter_mut().skip(left).take(width).for_each(|tile| *tile = symbol);
                }
            }
            tiles[0][..8].fill('.');
            if stands {
                tiles = (0..columns).map(|x| tiles.iter().map(|row| row[x]).collect()).collect();
            }
            tiles.iter().map(|row| String::from_iter(row) + "\n").collect()
        },
    )
}

fn known(game: &Game<crate::Desktop>, letter: Letter) -> BTreeSet<Pos> {
    let size = game.map.size();
    size.positions()
        .filter(|pos| game.known_tile(Some(letter), size.cell(*pos)) != Tile::Rock)
        .collect()
}

proptest! {
    #![proptest_config(config(400))]

    #[test]
    fn every_step_of_a_sprint_shows_what_the_line_rule_does(
        map in any_hall(),
        seed: u64,
        sight_radius in proptest::option::weighted(0.2, 2..30u16),
        reports_meetings: bool,
        sprints in proptest::collection::vec((0..4usize, 0..12usize), 1..16),
    ) {
        let (mut round, mut setup) = (Box::<Round>::default(), Setup::new(map.as_bytes(), seed));
        setup.rules.sight_radius = sight_radius;
        round.start(&setup).unwrap();
        (0..4).for_each(|_| _ = round.apply(Input::Join(&name("x"))));
        let game = &mut round.game;
        for (player, way) in sprints {
            let (mover, way) = (Letter::from_index(player).unwrap(), Direction::ALL[way % 8]);
            let (mut tiles, mut met) = (known(game, mover), game.player(mover).unwrap().sees);
            let (mut noted, mut quiet) = (met, 0usize);
            game.make_move(mover, Move::Sprint(way), reports_meetings, |_, _| Default::default(), |game, _, _| {
                let (me, light) = (game.player(mover).unwrap(), game.map.grid().light(game.rules.sight_radius));
                let drawn = game.map.size().positions().filter(|pos| game.map.tile(*pos) != Tile::Rock);
                let before = tiles.len();
                tiles.extend(drawn.filter(|pos| light.joins(me.pos, *pos)));
                assert_eq!(known(game, mover), tiles, "at {:?}", me.pos);
                // A sprint asks only now and then, so ask at every step.
                assert!(quiet == 0 || tiles.len() == before, "not quiet at {:?}", me.pos);
                let promised = game.quiet_steps(mover, way, looking::LookScope::Tiles);
                quiet = promised.unwrap_or(0).max(quiet.saturating_sub(1));
                for other in game.on_map().filter(|other| other.letter != mover) {
                    met.set(other.letter, met.contains(other.letter) || light.joins(me.pos, other.pos));
                    assert_eq!(other.sees.contains(mover), me.sees.contains(other.letter));
                }
                noted.add(me.sees);
                assert!(noted == met || !reports_meetings, "at {:?}", me.pos);
            });
            if game.is_over() {
                break;
            }
        }
    }
}
