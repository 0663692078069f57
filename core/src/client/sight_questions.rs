//! Asks the server about the tiles that the client can't tell to be in sight or not.

use crate::view::{Storage, View};
use crate::wire::sync::topics::Cell;
use crate::wire::sync::{Question, SightAnswer};

/// The latest question.
pub(super) struct SightQuestions(Question);

impl SightQuestions {
    pub(super) const NONE: Self =
        Self(Question { number: 0, from: Cell(0), cells: heapless::Vec::new() });

    /// What to ask now, if anything.
    pub(super) fn question<const CELLS: usize, S: Storage>(
        &mut self,
        view: &View<CELLS, S>,
    ) -> Option<Question> {
        let from = Cell(view.size().cell(view.me()?) as u16);
        let mut question = Question { number: self.0.number, from, cells: heapless::Vec::new() };
        let _is_all = view.doubts().all(|cell| question.cells.push(Cell(cell as u16)).is_ok());
        if question.cells.is_empty() {
            return None;
        }
        if question != self.0 {
            self.0 = Question { number: question.number.wrapping_add(1), ..question };
        }
        Some(self.0.clone())
    }

    pub(super) fn take<const CELLS: usize, S: Storage>(
        &self,
        answer: SightAnswer,
        view: &mut View<CELLS, S>,
    ) {
        let Question { number, from, cells } = &self.0;
        if answer.number == *number && view.me() == Some(view.size().pos(from.0.into())) {
            for (cell, is_in_sight) in cells.iter().zip(answer.verdicts()) {
                view.settle_doubt(cell.0.into(), is_in_sight);
            }
        }
    }
}
