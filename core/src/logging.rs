//! `defmt::Format` for the values that a host is handed, all here so that the feature is switched
//! once.
//!
//! What a server reports and the small values in it are interned, and use none of `core::fmt`.
//! Errors and the rarer values go through their `Display` or `Debug`.

use crate::bot::{Errand, Gait, Halt, Route, Skill};
use crate::client::{Ending, LastKey, Notice, Phase};
use crate::map::{Direction, MapError, Pos, Size, Tile};
use crate::recording::RecordingError;
use crate::server::{Departure, Distance, Event, Objection, Seat, Transmit};
use crate::table::{Placing, Plan};
use crate::view::{Briefing, Deed, Occupant, Wait};
use crate::{BufferTooSmall, Clock, Input, Letter, Move, Name, Outcome, Rules, RulesError};
use crate::{Identity, RoundEnd, SetupError, Shortfall, Standing};
use defmt::{Debug2Format, Display2Format, Format, Formatter};

/// A variant that isn't listed goes through `Debug`.
macro_rules! interned {
    ($(impl$(<$address:ident>)? for $type:ty { $($shape:pat => ($($form:tt)*),)* })*) => {$(
        impl$(<$address: Format + core::fmt::Debug>)? Format for $type {
            fn format(&self, f: Formatter<'_>) {
                match self {
                    $($shape => defmt::write!(f, $($form)*),)*
                    #[allow(unreachable_patterns)]
                    _ => Debug2Format(self).format(f),
                }
            }
        }
    )*};
}

macro_rules! through {
    ($adapter:ident: $($type:ty),*) => {$(
        impl Format for $type {
            fn format(&self, f: Formatter<'_>) {
                $adapter(self).format(f);
            }
        }
    )*};
}

interned! {
    impl for Letter { letter => ("{=char}", letter.to_char()), }
    impl for Name { name => ("{=str:?}", name.as_str()), }
    impl for Move { key => ("{=char}", key.key()), }
    impl for Pos { Self { row, column } => ("row {}, column {}", row, column), }
    impl for Size { Self { rows, columns } => ("{}x{}", rows, columns), }
    impl for Standing<'_> { row => ("{} {} {=str:?}", row.letter, row.purse, row.name), }
    impl<A> for Seat<A> { seat => ("seat {} at {}", seat.number, seat.address), }
    impl<A> for Transmit<A> { Self { to, len } => ("{} bytes to {}", len, to), }
    impl<A> for Event<'_, A> {
        Self::Seated(seat) => ("Seated({})", seat),
        Self::Moved(seat) => ("Moved({})", seat),
        Self::Unseated(seat, why) => ("Unseated({}, {})", seat, why),
        Self::Played(input, outcome) => ("Played({}, {})", input, outcome),
    }
    impl for Departure {
        Self::Quit => ("Quit"),
        Self::TimedOut => ("TimedOut"),
        Self::Replaced => ("Replaced"),
        Self::Removed => ("Removed"),
        Self::NoLongerAdmitted => ("NoLongerAdmitted"),
        Self::Woke => ("Woke"),
    }
    impl for Input<'_> {
        Self::Join(name) => ("Join({})", name),
        Self::Move(letter, key) => ("Move({}, {})", letter, key),
        Self::Leave(letter) => ("Leave({})", letter),
        Self::Hold(is_held) => ("Hold({})", is_held),
        Self::End => ("End"),
        Self::TakeOver(letter, name) => ("TakeOver({}, {})", letter, name),
        Self::Return(letter) => ("Return({})", letter),
        Self::Time(time) => ("Time({})", time),
        Self::MarkBot(letter) => ("MarkBot({})", letter),
        Self::Identify(letter, _) => ("Identify({})", letter),
        Self::Kick(letter) => ("Kick({})", letter),
    }
    impl for Outcome {
        Self::Done => ("Done"),
        Self::Joined(letter) => ("Joined({})", letter),
        Self::Blocked => ("Blocked"),
        Self::Waiting => ("Waiting"),
        Self::Full => ("Full"),
        Self::Refused => ("Refused"),
    }
}

through!(Display2Format: BufferTooSmall, MapError, RecordingError, RulesError, SetupError);
through!(Debug2Format: Direction, Ending, Errand, Gait, Halt, LastKey, Notice, Objection, Occupant);
through!(Debug2Format: Briefing, Clock, Deed, Distance, Identity, RoundEnd);
through!(Debug2Format: Phase, Placing<'_>, Plan, Route, Rules, Shortfall, Skill, Tile, Wait);

#[cfg(feature = "quests")]
mod quests {
    use super::{Debug2Format, Display2Format, Format, Formatter};
    use crate::quest::{BookError, Mission, Status, TaskState};

    through!(Display2Format: BookError);
    through!(Debug2Format: Mission, Status, TaskState);
}
