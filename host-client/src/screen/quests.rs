//! Quests in words: the log, the tasks in hand, and announcements.

use super::Theme;
use super::panel::wrap;
use nuggets_core::map::{Pos, Size};
use nuggets_core::quest::{
    Achievements, Book, Mission, Place, Progress, Quest, Reward, Status, Task, TaskState,
};
use nuggets_core::view::View;
use ratatui::style::Style;
use ratatui::text::{Line, Span};

/// Narrow enough to read with ease, and to fit the log of an 80-column terminal.
const DESCRIPTION_WIDTH: usize = 72;

/// `3/5 rooms`; with no count, what the task will ask.
fn measure(mission: Mission, count: Option<u16>, map: Size) -> String {
    let so_far = count.map(|count| format!("{count}/")).unwrap_or_default();
    let goal = mission.goal();
    let plural = if goal == 1 { "" } else { "s" };
    match mission {
        Mission::Hold(_) => format!("{so_far}{goal} nugget{plural}"),
        Mission::PickUp(_) => format!("{so_far}{goal} pile{plural}"),
        Mission::VisitRooms(_) => format!("{so_far}{goal} room{plural}"),
        Mission::VisitRoomAt(pos) => format!("a room at the {} of the map", region(pos, map)),
        Mission::SeePlayers(_) => format!("{so_far}{goal} player{plural} seen"),
        Mission::Swap(_) => format!("{so_far}{goal} swap{plural}"),
        Mission::WalkPassages(_) => format!("{so_far}{goal} passage spot{plural}"),
        Mission::Uncover(_) => format!("{so_far}{goal}% of the map"),
        Mission::Sprint(_) => format!("{so_far}{goal} spot{plural} in a sprint"),
        Mission::Bank(_) => format!("{so_far}{goal} nugget{plural} banked"),
        Mission::Carry(_) => format!("{so_far}{goal} nugget{plural} in one load"),
        Mission::Rob(1) => format!("{so_far}1 robbery"),
        Mission::Rob(_) => format!("{so_far}{goal} robberies"),
        Mission::Win => "win the round".into(),
        _ => String::new(),
    }
}

/// The ninth of the map that `pos` is in, as players see no lines or columns.
fn region(pos: Pos, map: Size) -> &'static str {
    const REGIONS: [[&str; 3]; 3] = [
        ["top left", "top", "top right"],
        ["left", "middle", "right"],
        ["bottom left", "bottom", "bottom right"],
    ];
    let third = |at: u16, length: u16| (3 * usize::from(at) / usize::from(length.max(1))).min(2);
    REGIONS[third(pos.row, map.rows)][third(pos.column, map.columns)]
}

/// ` +40 xp, Magpie badge`, or nothing.
pub(crate) fn reward(reward: Reward<'_>) -> String {
    let experience = (reward.experience > 0).then(|| format!("+{} xp", reward.experience));
    let badge = (!reward.badge.is_empty()).then(|| format!("{} badge", reward.badge));
    let parts: Vec<_> = experience.into_iter().chain(badge).collect();
    if parts.is_empty() { String::new() } else { format!("  {}", parts.join(", ")) }
}

struct Log<'a> {
    book: Book<'a>,
    progress: &'a Progress,
    purse: u32,
    map: Size,
    /// False for a spectator of the whole map, who has no progress to show.
    has_player: bool,
    theme: Theme,
}

impl<'a> Log<'a> {
    fn new(view: &'a View, theme: Theme) -> Option<Self> {
        let (progress, purse, has_player) =
            (view.progress(), view.purse(), view.letter().is_some());
        Some(Self { book: view.book()?, progress, purse, map: view.size(), has_player, theme })
    }

    fn quests(&self) -> impl Iterator<Item = (u8, Quest<'a>)> {
        (0..self.book.quest_count()).filter_map(|id| Some((id, self.book.quest(id)?)))
    }

    fn tasks(&self) -> impl Iterator<Item = (u8, Task<'a>)> {
        (0..self.book.task_count()).filter_map(|id| Some((id, self.book.task(id)?)))
    }

    /// The titles of what `needs` holds and the player hasn't completed.
    fn missing(&self, needs: Achievements) -> Vec<String> {
        let done = self.progress.completed();
        let quests = self.quests().filter(|(id, _)| needs.has_quest(*id) && !done.has_quest(*id));
        let tasks = self.tasks().filter(|(id, _)| needs.has_task(*id) && !done.has_task(*id));
        quests
            .map(|(_, quest)| quest.title)
            .chain(tasks.map(|(_, task)| task.title))
            .map(Into::into)
            .collect()
    }

    fn steps_left(&self, id: u8, quest: &Quest<'_>) -> Option<String> {
        let left = quest.step_budget.saturating_sub(self.progress.steps(id));
        (quest.step_budget > 0).then(|| format!("{left} steps left"))
    }

    fn heading(&self, id: u8, quest: &Quest<'_>) -> Vec<Line<'static>> {
        let (status, theme) = (self.progress.status(id), self.theme);
        let (word, style) = match status {
            Status::NotStarted => ("locked", theme.faint()),
            Status::Started => ("under way", Style::new()),
            Status::Completed => ("completed", theme.good()),
            Status::Failed => ("failed", theme.bad()),
        };
        let mut terms = Vec::from_iter(self.has_player.then(|| word.to_owned()));
        terms.extend(quest.first_to_finish.then(|| "first to finish".into()));
        terms.extend(match status {
            Status::Started => self.steps_left(id, quest),
            _ => (quest.step_budget > 0).then(|| format!("within {} steps", quest.step_budget)),
        });
        let terms =
            if terms.is_empty() { String::new() } else { format!(" ({})", terms.join(", ")) };
        let mut lines = vec![Line::from(vec![
            Span::styled(quest.title.to_owned(), theme.strong()),
            Span::styled(terms, style),
            Span::styled(reward(quest.reward), theme.faint()),
        ])];
        lines.extend(description(self.book.quest_description(id), 2));
        if status == Status::NotStarted {
            let mut needs = self.missing(quest.needs);
            needs.extend(
                (self.progress.level() < quest.needs_level)
                    .then(|| format!("level {}", quest.needs_level)),
            );
            needs.extend(
                (self.purse < quest.needs_purse.into())
                    .then(|| format!("a purse of {}", quest.needs_purse)),
            );
            lines.extend(
                (!needs.is_empty()).then(|| format!("  needs {}", needs.join(", ")).into()),
            );
        }
        lines
    }

    fn task_line(&self, id: u8, task: &Task<'_>, lead: String) -> Line<'static> {
        let (state, theme) = (self.book.task_state(id, self.progress), self.theme);
        let (mark, style) = match state {
            TaskState::Completed => ("[x]", theme.good()),
            TaskState::Open => ("[ ]", Style::new()),
            TaskState::Ahead => ("[.]", theme.faint()),
            TaskState::Closed => ("[-]", theme.faint().crossed_out()),
        };
        let mut asks = vec![measure(task.mission, self.progress.count(id), self.map)];
        let needs = self.missing(task.needs);
        asks.extend(
            (!needs.is_empty() && state == TaskState::Ahead)
                .then(|| format!("needs {}", needs.join(", "))),
        );
        asks.retain(|ask| !ask.is_empty());
        let asks = if asks.is_empty() { String::new() } else { format!(": {}", asks.join("; ")) };
        let text = Span::styled(format!("{mark} {}{asks}", task.title), style);
        Line::from(vec![
            Span::styled(lead, theme.faint()),
            text,
            Span::styled(reward(task.reward), theme.faint()),
        ])
    }

    /// A book from the network may have a cycle, but no task in one can be reached from the top.
    fn branch(&self, quest: u8, place: Place, depth: usize, lines: &mut Vec<Line<'static>>) {
        let here = self.tasks().filter(|(_, task)| (task.quest, task.place) == (quest, place));
        for (index, (id, task)) in here.enumerate() {
            let word = match (place, index) {
                (Place::Errand, 0) if depth == 0 => "",
                (Place::Errand, _) => "and ",
                (_, 1..) => "or ",
                (Place::First, _) => "",
                _ => "then ",
            };
            lines.push(self.task_line(id, &task, format!("{word:>0$}", 5 + 4 * depth)));
            lines.extend(description(self.book.task_description(id), 9 + 4 * depth));
            self.branch(quest, Place::After(id), depth + 1, lines);
        }
    }
}

fn description(text: &str, indent: usize) -> Vec<Line<'static>> {
    if text.is_empty() {
        return Vec::new();
    }
    let indent = indent.min(DESCRIPTION_WIDTH / 2);
    let text = Span::styled(text.to_owned(), Style::new().italic());
    wrap(Line::from(vec![" ".repeat(indent).into(), text]), DESCRIPTION_WIDTH, indent)
}

pub(super) fn log(view: &View, theme: Theme) -> Vec<Line<'static>> {
    let Some(log) = Log::new(view, theme) else {
        return vec!["No quests: this game has none, or the protocol is the classic one.".into()];
    };
    let mut lines = vec![match view.letter() {
        Some(_) => level(log.progress).into(),
        None => "Follow a player to see their progress.".into(),
    }];
    for (id, quest) in log.quests().filter(|(_, it)| it.modes.include(view.heist().is_some())) {
        lines.push(Line::default());
        lines.extend(log.heading(id, &quest));
        let mut own = log.tasks().map(|(_, task)| task).filter(|task| task.quest == id);
        if own.all(|task| task.place == Place::Errand || task.is_checklist()) {
            log.branch(id, Place::Errand, 0, &mut lines);
        } else {
            log.branch(id, Place::First, 0, &mut lines);
            log.branch(id, Place::Errand, 1, &mut lines);
        }
    }
    lines
}

fn level(progress: &Progress) -> String {
    format!("Level {}, {}/{} xp", progress.level(), progress.experience(), progress.next_level_at())
}

/// Whether too little gold is left on the map for it. In a heist, more comes.
fn is_out_of_reach(mission: Mission, count: u16, view: &View) -> bool {
    let Some(unclaimed) = view.unclaimed() else { return false };
    let missing = u32::from(mission.goal().saturating_sub(count));
    let takes_gold = matches!(mission, Mission::Hold(_) | Mission::PickUp(_));
    takes_gold && view.heist().is_none() && missing > unclaimed
}

/// The level, then each open task's title and measure. Tasks with a step budget come first, and
/// those that are out of reach last.
pub(super) fn in_hand(view: &View, theme: Theme) -> Option<(String, Vec<(String, String)>)> {
    let log = Log::new(view, theme).filter(|log| log.has_player)?;
    let mut tasks = Vec::new();
    for (id, task) in log.tasks() {
        if log.book.task_state(id, log.progress) != TaskState::Open {
            continue;
        }
        let count = log.progress.count(id);
        let mut text = measure(task.mission, count, log.map);
        let hurry = log.book.quest(task.quest).and_then(|quest| log.steps_left(task.quest, &quest));
        if let Some(steps_left) = &hurry {
            text += &format!(", {steps_left}");
        }
        let order = (is_out_of_reach(task.mission, count.unwrap_or(0), view), hurry.is_none());
        tasks.push((order, (task.title.to_owned(), text)));
    }
    tasks.sort_by_key(|(order, _)| *order);
    Some((level(log.progress), tasks.into_iter().map(|(_, task)| task).collect()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use nuggets_core::{Input, Letter, Name};
    use nuggets_server::GameArgs;

    fn tasks_in_hand(gold: u16) -> Vec<String> {
        let book = b"[[quest]]\nid = 'q'\nall = true\ntask = [{ id = 'rich', hold = 190 },
            { id = 'far', visit-room-at = [20, 10] }]";
        let mut game = GameArgs::default().load(&["mine"], 1).unwrap().game(0);
        let map = nuggets_map_tools::load_map("mine".as_ref(), 0).unwrap();
        let book = nuggets_map_tools::compile_quests("book", book, &map).unwrap();
        game.book = Some(Book::from_bytes(book.leak()).unwrap());
        game.rules.gold = gold;
        let (mut round, mut view) = (game.start().unwrap(), Box::<View>::default());
        round.apply(Input::Join(&Name::new(b"Ada").unwrap()));
        view.show(&round, Letter::from_char('A'));
        let (_, tasks) = in_hand(&view, Theme::with_colours(0)).unwrap();
        tasks.into_iter().map(|(_, measure)| measure).collect()
    }

    #[test]
    fn a_task_that_the_gold_left_is_too_little_for_comes_last() {
        let room = "a room at the bottom left of the map";
        assert_eq!(tasks_in_hand(190), ["0/190 nuggets", room]);
        assert_eq!(tasks_in_hand(35), [room, "0/190 nuggets"]);
    }
}
