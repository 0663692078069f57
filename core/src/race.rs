//! The classic mode: gold goes straight to the purse, and the last pile ends the round.
//!
//! The house rules that move gold between purses are here too.

use crate::capacity::Capacity;
use crate::game::{Game, Letter, Score, Step};
use crate::least::least;

/// Decides what a step is worth.
pub(crate) fn score<C: Capacity>(game: &mut Game<C>, step: Step) -> Score {
    let mut score = Score::default();
    if let Some(victim) = step.swapped
        && game.rules.steal
    {
        score[0].has_robbed = steal(game, step.mover, victim);
    }
    if step.found > 0 {
        credit_mover(game, step.mover, step.found);
        if game.piles.is_empty() {
            game.end();
        }
    }
    score
}

/// Returns whether the victim had anything.
fn steal<C: Capacity>(game: &mut Game<C>, thief: Letter, victim: Letter) -> bool {
    let Some(victim) = game.player_mut(victim) else { return false };
    let loot = victim.purse.div_ceil(4);
    if loot > 0 {
        victim.purse -= loot;
        credit_mover(game, thief, loot);
    }
    loot > 0
}

/// Adds to the purse of the player whose key this is, and has the clients told.
fn credit_mover<C: Capacity>(game: &mut Game<C>, mover: Letter, nuggets: u16) {
    if let Some(player) = game.player_mut(mover) {
        player.purse += nuggets;
    }
    game.changes.note_collected(nuggets);
    game.changes.note_standings();
}

/// With `drop_on_quit`, the purse of a player who has left becomes a pile on the nearest free spot.
/// Nearest is as the crow flies, and the first in reading order in a tie.
pub(crate) fn drop_purse<C: Capacity>(game: &mut Game<C>, letter: Letter) {
    if !game.rules.drop_on_quit {
        return;
    }
    let Some(leaver) = game.player_mut(letter) else { return };
    let (from, nuggets) = (leaver.pos, core::mem::take(&mut leaver.purse));
    if nuggets == 0 {
        return;
    }
    let free_spots = game.spots_in_play().filter(|pos| game.is_free(*pos));
    // Someone who returns can leave, and drop a purse, more than once.
    let most_piles = game.rules.most_piles(game.map.room_spots(), game.players.len());
    let has_room = most_piles.is_ok_and(|most| game.piles.len() < most);
    match least(free_spots, |pos| pos.distance_squared(from)) {
        Some(pos) if has_room => game.lay_pile(pos, nuggets),
        _ => game.add_to_nearest_pile(from, nuggets),
    }
}
