//! The programs that the releases' docs show, built against today's crates.

use crate::serve;
use nuggets_tests::programs::Program;
use std::process::Command;

fn example(name: &str, args: &[&str]) -> Program {
    let folder = std::env::var("NUGGETS_EXAMPLES").expect("run this through .ci/guard");
    Program::spawn(Command::new(format!("{folder}/{name}")).args(args))
}

#[test]
#[ignore = "needs the releases' examples; run .ci/guard"]
fn each_releases_own_bot_takes_all_the_gold() {
    for name in ["first_own_bot", "own_bot"] {
        let (_server, port) = serve(&["closet", "1"]);
        let ended = example(name, &["127.0.0.1", &port.to_string()]).finish().succeeded();
        assert_eq!(ended.stdout, "GAME OVER:\nA        250 Greedy\n");
    }
}

#[test]
#[ignore = "needs the releases' examples; run .ci/guard"]
fn the_own_client_plays_two_rounds_on_the_own_server() {
    let server = example("own_server", &[]);
    let client = example("own_client", &[&server.port().to_string()]);
    assert_eq!(client.finish().succeeded().stdout.matches("GAME OVER").count(), 2);
    server.finish().succeeded();
}

#[test]
#[ignore = "needs the releases' examples; run .ci/guard"]
fn the_snippet_for_a_baked_map_deals_a_game() {
    assert_eq!(example("baked", &[]).finish().succeeded().stdout, "250\n");
}
