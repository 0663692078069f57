//! Everything that a program can be told, in our words, and where the course says it.
//!
//! What the course's REQUIREMENTS.md demands is a failure. What it leaves open, gives only as an
//! example, or demands in one year's edition and not in another's, is a note.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Severity {
    Failure,
    Note,
}

pub(crate) struct Text {
    pub(crate) id: &'static str,
    pub(crate) severity: Severity,
    /// The check that answers for it, wherever it is seen. Empty if that is where it is seen.
    pub(crate) home: &'static str,
    pub(crate) section: &'static str,
    pub(crate) demand: &'static str,
}

macro_rules! rules {
    ($($rule:ident $id:literal $severity:ident $home:literal $section:literal $demand:literal)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub(crate) enum Rule {
            $($rule),*
        }

        impl Rule {
            pub(crate) const ALL: &[Self] = &[$(Self::$rule),*];

            pub(crate) fn text(self) -> Text {
                match self {
                    $(Self::$rule => Text {
                        id: $id,
                        severity: Severity::$severity,
                        home: $home,
                        section: $section,
                        demand: $demand,
                    }),*
                }
            }
        }
    };
}

impl Rule {
    pub(crate) fn named(id: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|rule| rule.text().id == id)
    }

    /// Whether it is broken by a program that stops, whatever it was doing.
    pub(crate) fn is_death(self) -> bool {
        matches!(self, Self::Crash | Self::Hang | Self::EarlyExit)
    }
}

/// What a scenario with malformed messages vouches for.
pub(crate) const ROBUSTNESS: &[Rule] = &[Rule::Obeyed, Rule::Crash, Rule::Hang, Rule::EarlyExit];

rules! {
    // Either program
    Crash "crash" Failure "" "Server, Client, Malformed messages"
        "The program handles whatever comes without crashing."
    Hang "hang" Failure "" "Server, Client, Malformed messages"
        "The program goes back to waiting for messages after each one."
    EarlyExit "early-exit" Failure "" "Server, Client, Malformed messages"
        "The program runs until its game is over."
    Arguments "arguments" Failure "arguments" "Server, Client"
        "Bad arguments get an error message and an exit code other than 0."
    Defaults "defaults" Note "arguments" "Server, Client"
        "The course's programs have no default for an argument that is left out."
    Obeyed "malformed-obeyed" Failure "malformed" "Malformed messages"
        "A message that doesn't follow the protocol exactly changes nothing."
    AfterNul "after-nul" Note "handshake" "Network protocol"
        "A message is plain text. A C program doesn't see a NUL byte, or what follows it."
    ExitCode "exit-code" Note "ending" "Server, Client"
        "A program that ends as it should usually exits with 0."
    Build "build" Failure "build" "the rubric's penalties"
        "The submission builds."
    BuildWarnings "build-warnings" Note "build" "the rubric's penalties"
        "The compiler gives no warnings."
    MemoryError "memory-error" Failure "valgrind" "Server, Client, and the rubric's penalties"
        "The program uses only memory that is its own, and has been set."
    Leak "leak" Failure "valgrind" "Server, Client, and the rubric's penalties"
        "By the end of a game, the program has lost no memory."

    // A server. `Role::is_bound_by` goes by the first rule of each of these groups.
    Seed "seed" Failure "arguments" "Server"
        "The seed decides all that is random, so the same seed gives the same game."
    Announcement "announcement" Failure "ending" "Server"
        "The server announces its port."
    LateAnnouncement "late-announcement" Note "ending" "Server"
        "The port should be on the screen while the server runs."
    Welcome "welcome" Failure "handshake" "Player to server"
        "A new player is sent OK, and then GRID, GOLD and DISPLAY."
    WelcomeOrder "welcome-order" Note "handshake" "Player to server, Misordered messages"
        "A client may count on the order OK, GRID, GOLD, DISPLAY."
    Format "format" Failure "handshake" "Network protocol"
        "A message has exactly the protocol's form: single spaces, and no newline unless shown."
    OldProtocol "old-protocol" Failure "handshake" "Server to clients"
        "Refusals and the summary come as QUIT and an explanation. NO and GAMEOVER are from 2019."
    Extra "extra-message" Note "handshake" "Network protocol"
        "The protocol has no such message, and a client may complain of it."
    GridSize "grid" Failure "handshake" "Server to clients"
        "GRID gives the map's rows and then its columns."
    Shape "display-shape" Failure "handshake" "Server to clients"
        "A DISPLAY has every row of the map at full width, each ending in a newline."
    Marker "own-marker" Failure "handshake" "Server to clients"
        "Players see themselves as @, once."
    Landing "landing" Failure "handshake" "the overview"
        "A new player lands on an empty room spot, with an empty purse."
    Letters "letters" Failure "handshake" "Player to server, Server"
        "Each player gets a capital letter that nobody has had."
    JoinUpdate "update-on-join" Failure "handshake" "the overview"
        "Every display shows the players in sight at all times, so a join updates the others."
    BlankName "blank-name" Failure "names" "Player to server"
        "A name that is empty, or only spaces, is refused."
    RefusalText "refusal-text" Failure "" "Player to server"
        "A refusal has the protocol's exact words."
    NameWhole "name-whole" Failure "names" "Player to server"
        "The name is all that follows PLAY and one space, whatever is in it."
    NameLength "name-length" Failure "names" "Player to server, Constants"
        "A name is kept up to 50 characters, and cut there."
    NameCleaning "name-cleaning" Failure "names" "Player to server"
        "In a name, each character that is neither printable nor a blank becomes _."
    Seats "seats" Failure "full" "Server, Constants"
        "A game takes 26 players and no more, even after some have left."
    Spectate "spectate" Failure "spectator" "Spectator to server"
        "A spectator is sent GRID, GOLD and DISPLAY."
    SpectatorView "spectator-view" Failure "spectator" "Spectator to server"
        "The spectator sees every tile, player and pile, hears of each change, and is not on the map."
    SpectatorGold "spectator-gold" Failure "spectator" "Server to clients"
        "The spectator's GOLD has 0, 0 and the nuggets that are left."
    Replacement "replacement" Failure "spectator" "Spectator to server"
        "A new spectator takes the place of the old one, who is sent QUIT and then forgotten."
    Step "step" Failure "keys" "Client interface"
        "Each of h j k l y u b n moves one step, if there is a spot to land on."
    Blocked "blocked" Failure "keys" "Client interface"
        "A player stays put at a wall, at rock and at the edge of the grid."
    UnknownKey "unknown-key" Failure "keys" "Player to server, Spectator to server"
        "A key that means nothing is ignored."
    MoveUpdate "update-on-move" Failure "keys" "Player to server"
        "After a move, every client is sent a DISPLAY."
    Stale "stale-display" Failure "keys" "the overview, Player to server"
        "A display shows the game as it is now, also to a player who hasn't moved."
    SparedUpdate "spared-update" Note "keys" "Player to server"
        "After a move, the course sends a DISPLAY even to those who see no change."
    Tiles "tiles" Failure "keys" "Client interface"
        "A display shows each tile as the map has it, and each player where they stand."
    Sprint "sprint" Failure "sprints" "Client interface"
        "A capital repeats its step until that is no longer possible."
    SprintSight "sprint-sight" Failure "sprints" "Visibility"
        "A sprinter sees, and remembers, what is in sight from each spot along the way."
    Swap "swap" Failure "swaps" "the overview"
        "Stepping on another player makes the two change places."
    GoldTotal "gold-total" Failure "gold" "Constants"
        "A game has 250 nuggets."
    Piles "piles" Failure "gold" "Server, Constants"
        "The gold lies in 10 to 30 piles, on room spots."
    FewPiles "few-piles" Note "gold" "Server, Constants"
        "Two piles dropped on one spot can leave fewer than 10."
    Collect "collect" Failure "gold" "the overview, Player to server"
        "Stepping on a pile takes it off the map, and every client is sent GOLD."
    GoldSum "gold-sum" Failure "gold" "Server to clients"
        "In GOLD n p r, n is what this client just took, p is its purse, and r is what is left."
    LastGold "last-gold" Note "ending" "Player to server"
        "Every client is sent GOLD for each pile, which may be taken to include the last."
    Sight "sight" Failure "sight" "Visibility"
        "A tile is in sight unless the line to it hits a tile, or passes between two, with no room \
         spot there."
    OccupantSight "occupant-sight" Failure "sight" "Visibility"
        "Only the bare map decides sight. Players and gold neither hide nor reveal anything."
    Ghost "out-of-sight" Failure "memory" "the overview, Visibility"
        "Gold and other players are shown only while they are in sight."
    Unshown "in-sight" Failure "sight" "the overview, Visibility"
        "Gold and other players are shown whenever they are in sight."
    Memory "memory" Failure "memory" "the overview, Visibility"
        "A tile that a player has seen stays on their display."
    Goodbye "goodbye" Failure "leaving" "Client interface, Server to clients"
        "KEY Q is answered with QUIT, and that client is out of the game."
    GoodbyeText "goodbye-text" Note "leaving" "Server to clients"
        "The course's examples word this QUIT differently."
    LeaverStays "leaver-stays" Failure "leaving" "Server"
        "A player who quits is taken off the map."
    LeaveUpdate "update-on-quit" Failure "leaving" "Server, the overview"
        "Every display shows the players in sight at all times, so a quit updates the others."
    AfterGoodbye "after-goodbye" Note "leaving" "Server to clients"
        "A player who has quit needs no more messages."
    Deserted "deserted" Note "leaving" "Server"
        "The course ends a game when the gold is gone, and doesn't say what an empty one does."
    GameEnd "game-end" Failure "ending" "Server"
        "When the last pile is taken, and no sooner, every client is sent QUIT and the summary."
    SummaryTitle "summary-title" Failure "ending" "Server, Server to clients"
        "The last message begins QUIT GAME OVER:"
    SummaryRows "summary-rows" Failure "ending" "Server"
        "The summary has a row for each player, even one who quit: letter, purse and name."
    SummaryPrinted "summary-printed" Failure "ending" "Server"
        "The server prints the summary too."
    ServerExit "server-exit" Failure "ending" "Server"
        "After the summary, the server exits."
    Chatter "stdout" Note "ending" "Server"
        "Only what the game needs goes to stdout. Logs belong on stderr."

    // A client
    Join "join" Failure "handshake" "Client, Player to server, Spectator to server"
        "With a name, the client sends PLAY, a space and the name. With none it sends SPECTATE."
    Status "status" Failure "status" "Client, Client interface"
        "The first line gives the letter, the purse and the nuggets left, as they are now."
    StatusAtOnce "status-at-once" Failure "status" "Client"
        "The display is updated whenever news arrives, so on GOLD too."
    StatusWords "status-words" Note "status" "Client interface"
        "The course words the status line differently."
    Received "gold-received" Note "status" "Client interface"
        "The course's example shows gold that was just taken to the right of the status."
    MapShown "map" Failure "map" "Client, Client interface"
        "The latest DISPLAY is shown as it is, under the status line."
    MapPlace "map-place" Note "map" "Client interface"
        "The course's map begins at the left of the second line."
    KeySent "key-sent" Failure "keys" "Client interface, Player to server"
        "Each key is sent at once, as KEY, a space and the key."
    KeyWithheld "key-withheld" Note "keys" "Client"
        "Since 2023 the course sends every key, even one that means nothing. Before, it was open."
    Watching "watching" Failure "spectator" "Client, Client interface"
        "A spectator is shown the status line and the map, and can quit."
    Window "window" Failure "window" "Client interface"
        "If the window is too small, and only then, the client says so and waits for a larger one."
    WindowSize "window-size" Note "window" "Client interface"
        "The user should be told what size is needed."
    ErrorShown "error-shown" Failure "error" "Malformed messages"
        "The text of an ERROR is shown on the status line."
    Noted "malformed-noted" Failure "malformed" "Client"
        "An unknown or malformed message gets a brief note on the status line."
    EndOfInput "end-of-input" Failure "eof" "Client"
        "At the end of its input, the client sends KEY Q."
    ClientExit "client-exit" Failure "ending" "Client, Server to clients"
        "On QUIT, the client exits."
    Explanation "explanation" Failure "ending" "Server to clients"
        "On QUIT, the client leaves curses, and then prints the explanation and a newline."
    QuitWord "quit-word" Note "ending" "Server to clients"
        "The word QUIT is not part of the explanation."
    Terminal "terminal" Failure "ending" "Server to clients"
        "On QUIT, the client leaves curses, which puts the terminal back as it was."
}
