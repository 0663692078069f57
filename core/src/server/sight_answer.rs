//! Tells a sync client whether the tiles that it asks about are in sight.

use crate::capacity::Capacity;
use crate::game::Letter;
use crate::round::Round;
use crate::wire::sync::{Question, SightAnswer};

/// An answer ends once its lines have crossed this many rows and columns, so no question is dear.
const MOST_CROSSINGS: usize = 2048;

/// `None` unless the question is about where `viewer` stands, as it may learn of nowhere else.
pub(super) fn answer<C: Capacity>(
    question: &Question,
    round: &Round<C>,
    viewer: Letter,
) -> Option<SightAnswer> {
    let (size, light) = (round.map().size(), round.map().grid().light(round.rules().sight_radius));
    let from = round.position(viewer).filter(|pos| size.cell(*pos) == question.from.0.into())?;
    let (mut count, mut in_sight, mut crossings) = (0, 0u32, 0);
    for target in question.cells.iter().map(|cell| size.pos(cell.0.into())) {
        in_sight |= u32::from(size.contains(target) && light.joins(from, target)) << (count % 32);
        count += 1;
        crossings += usize::from(from.row.abs_diff(target.row));
        crossings += usize::from(from.column.abs_diff(target.column));
        if crossings >= MOST_CROSSINGS {
            break;
        }
    }
    Some(SightAnswer { number: question.number, count, in_sight: in_sight.to_le_bytes() })
}
