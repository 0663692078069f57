//! The example bot in Python.

use crate::serve;
use nuggets_tests::programs::{Program, root};
use std::process::Command;

fn python_bot(port: u16, name: &str) -> Program {
    let script = root().join("host-client/examples/classic_bot.py");
    Program::spawn(Command::new("python3").arg(script).args(["127.0.0.1", &port.to_string(), name]))
}

#[test]
#[ignore = "needs Python"]
fn alone_it_finds_all_the_gold() {
    let (server, port) = serve(&["mine", "1"]);
    let summary = python_bot(port, "Monty").finish().succeeded().stdout;
    assert_eq!(summary, "GAME OVER:\nA        250 Monty\n");
    assert_eq!(server.finish().succeeded().summary(), summary);
}

#[test]
#[ignore = "needs Python"]
fn two_play_to_the_end_and_a_refusal_is_told() {
    let (server, port) = serve(&["closet", "1", "--wait-for", "2"]);
    let blank = python_bot(port, " ").finish();
    assert_eq!((blank.code, blank.stdout.contains("must provide")), (Some(1), true));

    let bots = ["Monty", "Zoë"].map(|name| python_bot(port, name));
    let summaries = bots.map(|bot| bot.finish().succeeded().stdout);
    assert!(summaries[0].contains("Monty") && summaries[0].contains("Zoë"));
    assert_eq!(summaries[0], summaries[1]);
    assert_eq!(server.finish().succeeded().summary(), summaries[0]);
}
