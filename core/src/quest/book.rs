//! The quest book in its compiled form: the same bytes in flash, on the wire and in recordings.

use super::{Mission, Modes, Place, Quest, Reward, Task};
use crate::bytes::{Reader, Writer};
use crate::game::Achievements;
use crate::text;
use core::fmt;

const VERSION: u8 = 2;
const HEADER_BYTES: usize = 3;
const QUEST_BYTES: usize = 20;
const TASK_BYTES: usize = 21;
const FIRST: u8 = 0xff;
const ERRAND: u8 = 0xfe;

const FIRST_TO_FINISH: u8 = 1;
const RACE_ONLY: u8 = 2;
const HEIST_ONLY: u8 = 4;

/// Every quest and task of a game.
///
/// ```
/// use nuggets_core::quest::{Book, Mission, Quest, Task};
///
/// let (mut quest, mut task) = (Quest::default(), Task::default());
/// quest.title = "First strike";
/// task.mission = Mission::PickUp(1);
///
/// let mut buffer = [0; 100];
/// let book = Book::write(&[quest], &[task], &mut buffer)?;
/// assert_eq!(book.quest(0), Some(quest));
/// # Ok::<(), nuggets_core::quest::BookError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Book<'a>(&'a [u8]);

impl<'a> Book<'a> {
    /// The most quests in a book.
    pub const MAX_QUESTS: usize = 16;
    /// The most tasks in a book, errands included.
    pub const MAX_TASKS: usize = 64;
    /// The longest title, in bytes.
    pub const MAX_TITLE: usize = 60;
    /// The longest badge, in bytes.
    pub const MAX_BADGE: usize = 24;
    /// The longest compiled book.
    pub const MAX_BYTES: usize = HEADER_BYTES
        + Self::MAX_QUESTS * QUEST_BYTES
        + Self::MAX_TASKS * TASK_BYTES
        + (Self::MAX_QUESTS + Self::MAX_TASKS) * (2 + Self::MAX_TITLE + Self::MAX_BADGE);

    /// Checks a compiled book.
    ///
    /// # Errors
    /// If it is from a later release, or isn't a book.
    pub fn from_bytes(bytes: &'a [u8]) -> Result<Self, BookError> {
        if bytes.first().is_some_and(|version| *version > VERSION) {
            return Err(BookError::NewerVersion);
        }
        let book = Self(bytes);
        let is_sound_task = |task: Task<'_>| {
            let has_parent =
                |parent| book.task_rules(parent).is_some_and(|p| p.quest == task.quest);
            task.quest < book.quest_count()
                && !matches!(task.place, Place::After(parent) if !has_parent(parent))
        };
        let is_sound = matches!(bytes, [1..=VERSION, 0..=16, 0..=64, ..])
            && bytes.len() <= Self::MAX_BYTES
            && (0..book.quest_count()).all(|id| book.quest(id).is_some())
            && (0..book.task_count()).all(|id| book.task(id).is_some_and(is_sound_task));
        if is_sound { Ok(book) } else { Err(BookError::Malformed) }
    }

    /// Compiles a book into `buffer`, for which [`Self::MAX_BYTES`] is always enough.
    ///
    /// # Errors
    /// If it is over a limit, refers to what it doesn't hold, or has control characters.
    pub fn write(
        quests: &[Quest<'_>],
        tasks: &[Task<'_>],
        buffer: &'a mut [u8],
    ) -> Result<Self, BookError> {
        let labels = || {
            let of_quests = quests.iter().map(|quest| (quest.title, quest.reward.badge));
            of_quests.chain(tasks.iter().map(|task| (task.title, task.reward.badge)))
        };
        if quests.len() > Self::MAX_QUESTS
            || tasks.len() > Self::MAX_TASKS
            || labels().any(|(title, badge)| title.len().max(badge.len()) > Self::MAX_TITLE)
        {
            return Err(BookError::Malformed);
        }
        // Clients of release 0.1 can show any book that needs nothing newer.
        let fits_version_1 = quests.iter().all(|quest| quest.modes == Modes::Any)
            && tasks.iter().all(|task| task.mission.is_in_version_1());
        let version = if fits_version_1 { 1 } else { VERSION };
        let mut out = Writer::new(buffer);
        out.bytes(&[version, quests.len() as u8, tasks.len() as u8]);
        let mut text_at = HEADER_BYTES + quests.len() * QUEST_BYTES + tasks.len() * TASK_BYTES;
        let mut common =
            |out: &mut Writer<'_>, title: &str, needs: Achievements, pay: Reward<'_>| {
                out.u16(text_at as u16);
                out.u16(pay.experience);
                out.u16(needs.quests);
                out.u64(needs.tasks);
                text_at += 2 + title.len() + pay.badge.len();
            };
        for quest in quests {
            common(&mut out, quest.title, quest.needs, quest.reward);
            let modes = match quest.modes {
                Modes::Any => 0,
                Modes::Race => RACE_ONLY,
                Modes::Heist => HEIST_ONLY,
            };
            out.bytes(&[quest.needs_level, modes | u8::from(quest.first_to_finish)]);
            out.u16(quest.needs_purse);
            out.u16(quest.step_budget);
        }
        for task in tasks {
            let place = match task.place {
                Place::First => FIRST,
                Place::Errand => ERRAND,
                Place::After(parent) => parent.min(ERRAND - 1),
            };
            let (kind, first, second) = task.mission.to_fields();
            common(&mut out, task.title, task.needs, task.reward);
            out.bytes(&[task.quest, place, kind]);
            out.u16(first);
            out.u16(second);
        }
        for (title, badge) in labels() {
            out.counted(title.as_bytes());
            out.counted(badge.as_bytes());
        }
        let len = out.len();
        Self::from_bytes(buffer.get(..len).ok_or(BookError::Malformed)?)
    }

    /// The compiled form.
    pub fn as_bytes(&self) -> &'a [u8] {
        self.0
    }

    /// Quests are numbered from 0 up to this.
    pub fn quest_count(&self) -> u8 {
        self.0.get(1).copied().unwrap_or(0)
    }

    /// Tasks are numbered from 0 up to this.
    pub fn task_count(&self) -> u8 {
        self.0.get(2).copied().unwrap_or(0)
    }

    /// The most quests, and the most tasks, that one round can have. A [capacity](crate::capacity)
    /// needs room for so many.
    pub fn most_in_a_round(&self) -> [usize; 2] {
        let mut most = [0; 2];
        for is_heist in [false, true] {
            let is_played = |quest: &u8| self.modes(*quest).include(is_heist);
            let quests = (0..self.quest_count()).filter(is_played).count();
            let owners = (0..self.task_count()).filter_map(|id| Some(self.task_place(id)?.0));
            most = [most[0].max(quests), most[1].max(owners.filter(is_played).count())];
        }
        most
    }

    /// One quest.
    pub fn quest(&self, id: u8) -> Option<Quest<'a>> {
        let mut quest = self.quest_rules(id)?;
        (quest.title, quest.reward.badge) = self.labels(self.quest_record(id)?)?;
        Some(quest)
    }

    /// One task.
    pub fn task(&self, id: u8) -> Option<Task<'a>> {
        let mut task = self.task_rules(id)?;
        (task.title, task.reward.badge) = self.labels(self.task_record(id)?)?;
        Some(task)
    }

    /// A quest without its title and badge, which are slow to check and change no rule.
    pub(super) fn quest_rules(&self, id: u8) -> Option<Quest<'a>> {
        let mut record = Reader(self.quest_record(id)?);
        let (reward, needs) = read_common(&mut record)?;
        let [needs_level, flags] = record.array()?;
        let (needs_purse, step_budget) = (record.u16()?, self.step_budget(id)?);
        let first_to_finish = flags & FIRST_TO_FINISH != 0;
        Some(Quest {
            title: "",
            modes: self.modes(id),
            needs_level,
            needs_purse,
            needs,
            step_budget,
            first_to_finish,
            reward,
        })
    }

    /// A task without its title and badge.
    pub(super) fn task_rules(&self, id: u8) -> Option<Task<'a>> {
        let (reward, needs) = read_common(&mut Reader(self.task_record(id)?))?;
        let ((quest, place), mission) = (self.task_place(id)?, self.mission(id)?);
        Some(Task { title: "", quest, place, needs, mission, reward })
    }

    // The next four are called at every step, so each decodes only the fields that it needs.

    /// A task's quest, and its place there.
    pub(super) fn task_place(&self, id: u8) -> Option<(u8, Place)> {
        let &[.., quest, place, _kind, _, _, _, _] = self.task_record(id)?;
        let place = match place {
            FIRST => Place::First,
            ERRAND => Place::Errand,
            parent => Place::After(parent),
        };
        Some((quest, place))
    }

    pub(super) fn mission(&self, task: u8) -> Option<Mission> {
        let &[.., kind, a, b, c, d] = self.task_record(task)?;
        Mission::from_fields(kind, u16::from_le_bytes([a, b]), u16::from_le_bytes([c, d]))
    }

    pub(super) fn modes(&self, quest: u8) -> Modes {
        match self.quest_record(quest) {
            Some([.., flags, _, _, _, _]) if flags & RACE_ONLY != 0 => Modes::Race,
            Some([.., flags, _, _, _, _]) if flags & HEIST_ONLY != 0 => Modes::Heist,
            _ => Modes::Any,
        }
    }

    pub(super) fn step_budget(&self, quest: u8) -> Option<u16> {
        self.quest_record(quest)?.last_chunk().copied().map(u16::from_le_bytes)
    }

    /// The book up to the end of its last labels, and what follows them.
    pub(super) fn split_extensions(&self) -> (&'a [u8], &'a [u8]) {
        let quests =
            (0..self.quest_count()).filter_map(|id| Some(self.quest_record(id)?.as_slice()));
        let tasks = (0..self.task_count()).filter_map(|id| Some(self.task_record(id)?.as_slice()));
        let ends = quests.chain(tasks).filter_map(|record| {
            let mut labels = Reader(self.0.get(Reader(record).u16()?.into()..)?);
            let _title_and_badge = (labels.counted()?, labels.counted()?);
            Some(self.0.len() - labels.0.len())
        });
        self.0.split_at_checked(ends.max().unwrap_or(HEADER_BYTES)).unwrap_or((self.0, &[]))
    }

    fn quest_record(&self, id: u8) -> Option<&'a [u8; QUEST_BYTES]> {
        let start = HEADER_BYTES + usize::from(id) * QUEST_BYTES;
        if id < self.quest_count() { self.0.get(start..)?.first_chunk() } else { None }
    }

    fn task_record(&self, id: u8) -> Option<&'a [u8; TASK_BYTES]> {
        let quests = usize::from(self.quest_count());
        let start = HEADER_BYTES + quests * QUEST_BYTES + usize::from(id) * TASK_BYTES;
        if id < self.task_count() { self.0.get(start..)?.first_chunk() } else { None }
    }

    fn labels(&self, record: &[u8]) -> Option<(&'a str, &'a str)> {
        let mut labels = Reader(self.0.get(Reader(record).u16()?.into()..)?);
        let mut label = |longest: usize| {
            let label = core::str::from_utf8(labels.counted()?).ok()?;
            (label.len() <= longest && label.chars().all(text::is_plain)).then_some(label)
        };
        Some((label(Self::MAX_TITLE)?, label(Self::MAX_BADGE)?))
    }
}

fn read_common(record: &mut Reader<'_>) -> Option<(Reward<'static>, Achievements)> {
    let _labels_at = record.u16()?;
    let reward = Reward { experience: record.u16()?, badge: "" };
    Some((reward, Achievements { quests: record.u16()?, tasks: record.u64()? }))
}

/// Why a book is refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum BookError {
    /// A later release compiled it.
    NewerVersion,
    /// The bytes aren't a book.
    Malformed,
    /// More quests or tasks than the host's [`Capacity`](crate::Capacity) has room for.
    OverCapacity,
    /// A task names a spot that isn't in a room that players can reach on this map.
    NotARoom {
        /// The task's number.
        task: u8,
    },
}

impl fmt::Display for BookError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::NewerVersion => "the quest book is from a later release",
            Self::Malformed => "the quest book is malformed",
            Self::OverCapacity => "the quest book is larger than this build has room for",
            Self::NotARoom { .. } => "a task's spot is not in a room that players can reach",
        })
    }
}

impl core::error::Error for BookError {}
