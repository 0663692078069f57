//! The programs as they are built for Windows, under Wine. `.ci/windows` runs this.

use crate::Folder;
use crate::lasting::{ladder, results, words};
use nuggets_tests::eventually;
use nuggets_tests::programs::Program;
use std::process::Command;

fn under_wine(program: &str, line: &str) -> Program {
    let folder = std::env::var("NUGGETS_WINDOWS").expect("run this through .ci/windows");
    Program::spawn(Command::new("wine").arg(format!("{folder}/{program}.exe")).args(words(line)))
}

#[test]
#[ignore = "needs Wine"]
fn a_club_is_killed_and_resumes_and_our_bot_finishes_its_rounds() {
    let folder = Folder::new();
    let state = folder.path("club");
    let line = format!("closet --rounds 2 --interval 0 --bots 1 --wait-for 2 --state Z:{state}");
    let server = under_wine("nuggets-server", &line);
    let port = server.port();
    let bot = |name| under_wine("nuggets", &format!("127.0.0.1 {port} {name} --bot --rounds 2"));
    let ada = bot("Ada");
    let who = || under_wine("nuggets-server", &format!("who Z:{state}")).finish();
    eventually(|| who().stdout.contains("Ada").then_some(())).expect("Ada joins");
    assert!(!server.log().contains("can't"), "{}", server.log());
    drop(server);
    eventually(|| who().stderr.contains("no server is running").then_some(())).expect("it dies");

    let server = under_wine("nuggets-server", &line);
    server.await_log("resuming");
    let bo = bot("Bo");
    for player in [ada, bo] {
        assert_eq!(player.finish().succeeded().stdout.matches("GAME OVER").count(), 2);
    }
    let log = server.finish().succeeded().stderr;
    assert!(!log.contains("can't"), "{log}");
    assert!(results(&state).iter().map(|result| &result["ended"]).eq(["last-pile"; 2]));
    let rungs = ladder(&state);
    assert!(rungs.as_array().unwrap().iter().map(|rung| &rung["rounds"]).eq([2; 3]), "{rungs}");
}
