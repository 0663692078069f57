//! Turns what happens in the game into each player's progress.

use super::{Book, BookError, Mission, Status};
use crate::bits;
use crate::buffer::Empty;
use crate::capacity::Capacity;
use crate::game::{Game, Letter, Letters, Score, Step, Takings};
use crate::map::{Map, Tile};

/// What missions ask about a player that the game doesn't keep.
#[derive(Clone, Copy)]
struct Tally {
    players_seen: Letters,
    rooms_visited: u16,
    /// The room that the player is in.
    room: Option<u16>,
}

/// What one player did in one step.
#[derive(Clone, Copy, Default)]
struct Activity {
    /// Whether the step was the player's own, and so counts against budgets.
    stepped: bool,
    /// Whether they are somewhere new, by any means.
    arrived: bool,
    swapped: bool,
    took_pile: bool,
    sprinted: u16,
    takings: Takings,
    has_won: bool,
}

#[derive(Clone)]
pub(crate) struct Tracker<C: Capacity> {
    pub(crate) book: Option<Book<'static>>,
    tallies: C::Players<Tally>,
    /// For each player in turn, a bit for each room number.
    visits: C::Visits<u32>,
}

impl<C: Capacity> Tracker<C> {
    pub(crate) const fn new() -> Self {
        Self { book: None, tallies: Empty::EMPTY, visits: Empty::EMPTY }
    }

    pub(crate) fn start(
        &mut self,
        book: Option<Book<'static>>,
        map: &Map<C>,
    ) -> Result<(), BookError> {
        self.tallies.clear();
        self.visits.clear();
        self.book = book;
        let Some(book) = book else { return Ok(()) };
        let [quests, tasks] = book.most_in_a_round();
        if quests > C::LIMITS.quests || tasks > C::LIMITS.tasks {
            return Err(BookError::OverCapacity);
        }
        let is_astray = |mission| matches!(mission, Mission::VisitRoomAt(pos) if map.room_at(pos).is_none() || map.is_cut_off(pos));
        match book.all_tasks().find(|(_, task)| is_astray(task.mission)) {
            Some((task, _)) => Err(BookError::NotARoom { task }),
            None => Ok(()),
        }
    }

    pub(crate) fn has_book(&self) -> bool {
        self.book.is_some()
    }

    pub(crate) fn book_bytes(&self) -> &'static [u8] {
        self.book.map_or(&[], |book| book.as_bytes())
    }

    pub(crate) fn joined(&mut self, game: &mut Game<C>, letter: Letter) {
        let fresh = Tally { players_seen: Letters::NONE, rooms_visited: 0, room: None };
        let words = game.map.room_numbers().div_ceil(32);
        if let Some(taken_over) = self.tallies.get_mut(letter.index()) {
            *taken_over = fresh;
            self.visits.iter_mut().skip(letter.index() * words).take(words).for_each(|w| *w = 0);
            game.changes.progress.set(letter, true);
        } else {
            let _has_room = self.tallies.push(fresh);
            let _fits = self.visits.resize((letter.index() + 1) * words, 0);
        }
        self.update_player(game, letter, Activity { arrived: true, ..Activity::default() }, true);
        self.update_onlookers(game, letter);
    }

    /// A player has come back. They fail any first-to-finish quest that someone won meanwhile.
    pub(crate) fn returned(&mut self, game: &mut Game<C>, letter: Letter) {
        let (Some(book), Some(&tally)) = (self.book, self.tallies.get(letter.index())) else {
            return;
        };
        let mut turn = Updater { book, game, letter, tally };
        for (id, _) in book.all_quests().filter(|(_, quest)| quest.first_to_finish) {
            if turn.game.players.iter().any(|rival| rival.progress.status(id) == Status::Completed)
            {
                turn.fail(letter, id);
            }
        }
        self.update_player(game, letter, Activity { arrived: true, ..Activity::default() }, true);
        self.update_onlookers(game, letter);
    }

    pub(crate) fn granted(&mut self, game: &mut Game<C>, letter: Letter, experience: u32) {
        if let (Some(book), Some(&tally)) = (self.book, self.tallies.get(letter.index())) {
            let mut turn = Updater { book, game, letter, tally };
            turn.pay(experience);
            turn.settle();
        }
    }

    /// The mover goes first, so a tie in a first-to-finish quest is theirs.
    pub(crate) fn stepped(&mut self, game: &mut Game<C>, step: Step, [takings, others]: Score) {
        let activity =
            Activity { arrived: true, swapped: step.swapped.is_some(), ..Activity::default() };
        let (took_pile, sprinted) = (step.found > 0, step.sprinted);
        let own = Activity { stepped: true, took_pile, sprinted, takings, ..activity };
        let may_be_richer = took_pile || activity.swapped || takings.banked > 0;
        self.update_player(game, step.mover, own, may_be_richer);
        if let Some(other) = step.swapped {
            self.update_player(
                game,
                other,
                Activity { takings: others, ..activity },
                others.banked > 0,
            );
            self.update_onlookers(game, other);
        }
        self.update_onlookers(game, step.mover);
    }

    pub(crate) fn won(&mut self, game: &mut Game<C>, winner: Letter) {
        // With any other book, a round must end just as its older recordings do.
        if self.book.is_some_and(|it| it.all_tasks().any(|(_, task)| task.mission == Mission::Win))
        {
            self.update_player(
                game,
                winner,
                Activity { has_won: true, ..Activity::default() },
                false,
            );
        }
    }

    /// Updates the players who have just seen `seen` for the first time, even without moving.
    fn update_onlookers(&mut self, game: &mut Game<C>, seen: Letter) {
        for onlooker in game.player(seen).map_or(Letters::NONE, |player| player.sees).iter() {
            let tally = self.tallies.get(onlooker.index());
            if tally.is_some_and(|tally| !tally.players_seen.contains(seen)) {
                self.update_player(game, onlooker, Activity::default(), false);
            }
        }
    }

    /// Updates one player's quests. `may_unlock` says that something outside their quest records,
    /// such as the purse, may now meet a prerequisite.
    fn update_player(
        &mut self,
        game: &mut Game<C>,
        letter: Letter,
        activity: Activity,
        may_unlock: bool,
    ) {
        let Some(book) = self.book else { return };
        let Some(tally) = self.tally(game, letter, activity) else { return };
        let mut turn = Updater { book, game, letter, tally };
        turn.count_step(activity);
        if turn.measure(activity).is_some() || may_unlock {
            turn.settle();
        }
        turn.fail_spent_budgets();
    }

    fn tally(&mut self, game: &Game<C>, letter: Letter, activity: Activity) -> Option<Tally> {
        let (player, tally) = (game.player(letter)?, self.tallies.get_mut(letter.index())?);
        tally.players_seen.add(player.sees);
        if activity.arrived {
            tally.room = game.map.room_at(player.pos);
            let first_bit = letter.index() * game.map.room_numbers().next_multiple_of(32);
            let visit = |room| bits::insert(&mut self.visits, first_bit + usize::from(room));
            tally.rooms_visited += u16::from(tally.room.is_some_and(visit));
        }
        Some(*tally)
    }
}

/// Brings one player's records up to date.
struct Updater<'a, C: Capacity> {
    book: Book<'static>,
    game: &'a mut Game<C>,
    letter: Letter,
    tally: Tally,
}

impl<C: Capacity> Updater<'_, C> {
    fn count_step(&mut self, activity: Activity) {
        if !activity.stepped {
            return;
        }
        let Some(player) = self.game.players.get_mut(self.letter.index()) else { return };
        for record in player.progress.quests.iter_mut() {
            let has_budget = || self.book.step_budget(record.quest) > Some(0);
            if record.status == Status::Started && has_budget() {
                record.steps = record.steps.saturating_add(1);
                self.game.changes.progress.set(self.letter, true);
            }
        }
    }

    /// Updates the counts of the open tasks, and returns the first in the book that is met.
    fn measure(&mut self, activity: Activity) -> Option<u8> {
        let (map, tally) = (&self.game.map, self.tally);
        let player = self.game.players.get_mut(self.letter.index())?;
        let mut first_met = None;
        for record in player.progress.tasks.iter_mut().filter(|record| !record.is_completed()) {
            let mission = self.book.mission(record.task())?;
            let plus = |happened: bool| record.count.saturating_add(happened.into());
            let count = match mission {
                Mission::Nothing => 0,
                Mission::Hold(_) => player.purse,
                Mission::PickUp(_) => plus(activity.took_pile),
                Mission::VisitRooms(_) => tally.rooms_visited,
                Mission::VisitRoomAt(pos) => (map.room_at(pos) == tally.room).into(),
                Mission::SeePlayers(_) => tally.players_seen.iter().count() as u16,
                Mission::Swap(_) => plus(activity.swapped),
                Mission::WalkPassages(_) => {
                    plus(activity.arrived && map.tile(player.pos) == Tile::Passage)
                }
                Mission::Uncover(_) => {
                    (usize::from(player.tiles_known) * 100).checked_div(map.grid().tiles())? as u16
                }
                Mission::Sprint(_) => record.count.max(activity.sprinted),
                Mission::Bank(_) => record.count.saturating_add(activity.takings.banked),
                Mission::Carry(_) => record.count.max(activity.takings.carried),
                Mission::Rob(_) => plus(activity.takings.has_robbed),
                Mission::Win => plus(activity.has_won),
            }
            .min(mission.goal());
            if record.count != count {
                record.count = count;
                self.game.changes.progress.set(self.letter, true);
            }
            if count == mission.goal() && first_met.is_none_or(|first| record.task() < first) {
                first_met = Some(record.task());
            }
        }
        first_met
    }

    /// Starts, opens and completes until nothing more follows. Each pass completes one more task,
    /// and a task is never completed twice, so this ends on any book.
    fn settle(&mut self) {
        loop {
            self.start_quests();
            self.reopen(self.letter);
            // With no activity, so that a step doesn't count again for a task that it opened.
            let Some(met) = self.measure(Activity::default()) else { return };
            if !self.complete(met) {
                return;
            }
        }
    }

    fn start_quests(&mut self) {
        let Some(player) = self.game.player(self.letter) else { return };
        let (level, purse) = (player.progress.level(), player.purse);
        let (book, completed) = (self.book, player.progress.completed());
        let mut begun = super::Achievements::default();
        player.progress.quests.iter().for_each(|record| begun.add_quest(record.quest));
        for id in 0..book.quest_count() {
            if begun.has_quest(id) || !book.modes(id).include(self.game.rules.is_heist()) {
                continue;
            }
            let Some(quest) = book.quest_rules(id) else { continue };
            let may_start = level >= quest.needs_level
                && purse >= quest.needs_purse
                && completed.includes(quest.needs);
            if may_start && self.set_status(self.letter, id, Status::Started) {
                let mut statuses = self.game.players.iter().map(|rival| rival.progress.status(id));
                if quest.first_to_finish && statuses.any(|status| status == Status::Completed) {
                    self.set_status(self.letter, id, Status::Failed);
                }
            }
        }
    }

    /// Returns whether the task was open.
    fn complete(&mut self, id: u8) -> bool {
        let Some(task) = self.book.task_rules(id) else { return false };
        let Some(player) = self.game.player_mut(self.letter) else { return false };
        if !player.progress.complete_task(id) {
            return false;
        }
        self.pay(task.reward.experience.into());
        if self.book.is_leaf(id, &task)
            && self.set_status(self.letter, task.quest, Status::Completed)
            && let Some(quest) = self.book.quest_rules(task.quest)
        {
            self.pay(quest.reward.experience.into());
            if quest.first_to_finish {
                for rival in self.game.playing.iter() {
                    self.fail(rival, task.quest);
                }
            }
        }
        true
    }

    fn pay(&mut self, experience: u32) {
        let Some(player) = self.game.player_mut(self.letter) else { return };
        let level = player.progress.level();
        player.progress.experience = player.progress.experience.saturating_add(experience);
        let has_risen = player.progress.level() != level;
        if has_risen {
            self.game.changes.note_standings();
        }
        self.game.changes.progress.set(self.letter, true);
    }

    /// The last step of a budget may still complete the quest, so this comes after the rest.
    fn fail_spent_budgets(&mut self) {
        let Some(player) = self.game.player(self.letter) else { return };
        let mut spent = super::Achievements::default();
        for record in player.progress.quests.iter() {
            let budget = || self.book.step_budget(record.quest);
            if record.status == Status::Started
                && record.steps > 0
                && Some(record.steps) >= budget()
            {
                spent.add_quest(record.quest);
            }
        }
        for quest in bits::members([spent.quests.into()]) {
            self.fail(self.letter, quest as u8);
        }
    }

    fn fail(&mut self, letter: Letter, quest: u8) {
        if self.set_status(letter, quest, Status::Failed) {
            self.reopen(letter);
        }
    }

    fn set_status(&mut self, letter: Letter, quest: u8, status: Status) -> bool {
        let player = self.game.player_mut(letter);
        let changed = player.is_some_and(|player| player.progress.set_status(quest, status));
        if changed {
            self.game.changes.progress.set(letter, true);
        }
        changed
    }

    fn reopen(&mut self, letter: Letter) {
        if let Some(player) = self.game.player_mut(letter) {
            self.book.reopen(&mut player.progress);
        }
    }
}
