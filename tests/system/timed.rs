//! Rounds that end at the bell.

use crate::recordings::summary_of;
use crate::{CORRIDOR, Folder, serve_map};
use nuggets_tests::classic::Peer;
use nuggets_tests::terminal::Terminal;

#[test]
fn the_clock_is_shown_and_the_bell_ends_the_round_for_everyone() {
    let (folder, map) = (Folder::new(), format!("..{CORRIDOR}"));
    let path = folder.path("game.nuggets");
    let (server, port) =
        serve_map(&map, &["2", "--time", "2", "--wait-for", "2", "--record", &path]);
    let ada = Terminal::joining(port, &["Ada"]);
    ada.shows("0:02  Player A has 0 nuggets");
    let (mut bo, _) = Peer::player(port, "Bo");
    let summary = "GAME OVER:\nA          0 Ada\nB          0 Bo\n";
    assert_eq!(bo.next_of("QUIT"), format!("QUIT {summary}"));
    assert!(ada.finish().1.contains("B          0 Bo"));
    assert_eq!(server.finish().succeeded().summary(), summary);
    assert_eq!(summary_of(&path).succeeded().stdout, summary);
}
