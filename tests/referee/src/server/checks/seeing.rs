//! Sight and memory. No spectator takes part, so a broken one doesn't matter.

use crate::case::Case;
use crate::finding::{Outcome, Stop};
use crate::map::at;
use crate::rules::Rule;
use crate::scenario::Scenario;
use crate::server::bench::{Bench, Board, is_bad_luck};

/// The spot under the last pile can't be looked from, so it is left for another game.
const MOST_GAMES: u32 = 4;

/// Stands on every spot, with `walkers` who take over from each other.
///
/// A display keeps what was seen, so a tile shows whether it is in sight only the first time, or
/// when it is occupied. Each new walker therefore brings an empty memory, and those who have
/// stopped are markers to be seen, and watch the walker in their turn.
fn every_spot<'m>(
    bench: &Bench<'m>,
    case: &Case,
    board: &Board<'m>,
    walkers: usize,
    first_game: u32,
) -> Outcome {
    let mut visited = board.map.tiles.same_size(|pos| !board.map.is_spot(pos));
    let share = board.map.spots().count().div_ceil(walkers);
    for later in first_game..first_game + MOST_GAMES {
        let outcome = bench.play_on(case, board, later, |game| {
            for walker in 0..walkers {
                if game.state.is_over || board.map.spots().all(|pos| visited[pos]) {
                    break;
                }
                let walker = game.join(format!("Walker{walker}"))?;
                game.tour(walker, &mut visited, share)?;
            }
            Ok(())
        });
        if !is_bad_luck(&outcome) || later + 1 == first_game + MOST_GAMES {
            outcome?;
        }
        if board.map.spots().all(|pos| visited[pos]) {
            return Ok(());
        }
    }
    let left = board.map.spots().filter(|pos| !visited[*pos]).count();
    Err(Stop::Unjudged(format!("each game ended with {left} of the spots still to look from")))
}

pub(super) fn sight<'a, 'm>(
    bench: &'a Bench<'m>,
    board: &'a Board<'m>,
    walkers: usize,
) -> Vec<Scenario<'a>> {
    let rules = &[Rule::Sight, Rule::OccupantSight, Rule::Unshown];
    vec![
        Scenario::new(&[Rule::Sight], move |case| every_spot(bench, case, board, 1, 0)),
        Scenario::new(rules, move |case| every_spot(bench, case, board, walkers, 1)),
    ]
}

pub(super) fn memory<'a>(bench: &'a Bench) -> Vec<Scenario<'a>> {
    vec![bench.scenario(&[Rule::Ghost, Rule::Memory], |game| {
        let (ada, grace) = (game.join("Ada")?, game.join("Grace")?);
        // Ada passes through each door while Grace looks on, and leaves the gold behind.
        game.walk_to(grace, at(6, 10))?;
        game.walk_to(ada, at(6, 5))?;
        game.walk_to(ada, at(6, 1))?;
        game.walk_to(ada, at(1, 6))?;
        game.collect(grace)?;
        game.walk_to(ada, at(3, 10))
    })]
}
