//! What the referee believes of a program as a whole, and which faults shake each belief.
//!
//! A fault names the beliefs that it rests on. If another fault has shaken one of them, in any
//! scenario, the first may be only an effect of that one, and is not held against the program.
//! What is believed of a single game is in `server::state`.

use crate::rules::Rule;

macro_rules! beliefs {
    ($($(#[$doc:meta])* $belief:ident,)*) => {
        /// A fault that shakes one of these may rest only on those before it.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Belief {
            $($(#[$doc])* $belief),*
        }

        impl Belief {
            pub(crate) const ALL: &[Self] = &[$(Self::$belief),*];
        }
    };
}

beliefs! {
    /// The server speaks today's protocol, and not that of 2019.
    Protocol,
    /// It adds nothing to the end of its messages.
    Form,
    /// A player's welcome is whole.
    Welcome,
    /// A straight step goes where it should.
    Steps,
    /// So does a diagonal one.
    Diagonals,
    /// The displays that it sends to bystanders are up to date.
    Updates,
    /// It draws its lines of sight as the course does.
    Lines,
    /// It hides what lies well behind a wall. Only some faults of sight shake this.
    Walls,
    /// It shows what lies across open floor. Likewise.
    OpenFloor,
    /// Its sight is right everywhere.
    ExactSight,
    /// It shows gold and players whenever they are in sight.
    Occupants,
    /// It keeps what a player has seen.
    Memory,
    /// It draws tiles and players where they are.
    Tiles,
    /// A pile goes when it is stepped on, and only then.
    Piles,
    /// Its `GOLD` messages add up.
    Sums,
    /// It tells the players of every change.
    Broadcasts,
    /// It cuts names at the right length.
    NameLengths,
    /// The client shows the map to a player.
    PlayerMap,
    /// It shows a player the status.
    PlayerStatus,
    /// It sends the keys of a player.
    PlayerKeys,
}

impl Belief {
    pub(crate) fn is_shaken_by(self, rule: Rule, is_slight: bool) -> bool {
        let rules: &[Rule] = match self {
            Self::Steps | Self::Sums if is_slight => &[],
            Self::Walls | Self::OpenFloor => &[],
            Self::Protocol => &[Rule::OldProtocol],
            Self::Form => &[Rule::Format],
            Self::Welcome => &[Rule::Welcome],
            Self::Steps | Self::Diagonals => &[Rule::Step],
            Self::Updates => &[Rule::Stale],
            Self::Lines => &[Rule::Sight],
            Self::ExactSight => &[Rule::Sight, Rule::OccupantSight],
            Self::Occupants => &[Rule::Unshown],
            Self::Memory => &[Rule::Memory],
            Self::Tiles => &[Rule::Tiles, Rule::Swap],
            Self::Piles => &[Rule::Collect, Rule::Landing],
            Self::Sums => &[Rule::GoldSum],
            Self::Broadcasts => {
                &[Rule::JoinUpdate, Rule::MoveUpdate, Rule::LeaveUpdate, Rule::Collect]
            }
            Self::NameLengths => &[Rule::NameLength],
            Self::PlayerMap => &[Rule::MapShown],
            Self::PlayerStatus => &[Rule::Status],
            Self::PlayerKeys => &[Rule::KeySent],
        };
        rules.contains(&rule)
    }

    /// Whether the rules that rest on it can be judged without it too: from the mover's own
    /// displays, from tiles that are plainly in or out of sight, or from the rest of a message.
    pub(crate) fn is_dispensable(self) -> bool {
        matches!(
            self,
            Self::Form | Self::Welcome | Self::Updates | Self::ExactSight | Self::Broadcasts
        )
    }
}
