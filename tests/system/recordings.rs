//! Recording a game, and what becomes of old and damaged files.

use crate::{Folder, bot, serve};
use nuggets_tests::programs::{Ended, Program, root};

fn stored(name: &str) -> String {
    root().join("tests/recordings").join(name).to_str().unwrap().into()
}

pub(crate) fn summary_of(path: &str) -> Ended {
    Program::client(["replay", path, "--summary"]).finish()
}

/// These files stand for what users have stored. Neither they nor their summaries may ever change.
#[test]
fn stored_recordings_still_play() {
    for (name, summary) in [
        ("v1-classic.nuggets", "B        182 Ada\nA         68 José\n"),
        (
            "v1-house-rules.nuggets",
            "B        445 Ada\nC        378 Edsger\nA        177 Grace\nD          0 Leaver\n",
        ),
        (
            "v1-solo.nuggets",
            "C         86 Pyrite (bot)\nB         82 Flint (bot)\nA         56 Ada\nD         26 Quartz (bot)\n",
        ),
        (
            "v2-heist.nuggets",
            "B        338 Flint (bot)\nA         17 Ada\nC         16 Grace\nD          7 Edsger\n",
        ),
        // Banking started no quest then, and `--wait-for` counted the bot.
        ("v2-heist-quests.nuggets", "B        104 Flint (bot)\nA         99 Ada\n"),
        (
            "v3-club.nuggets",
            "A        205 Ada\nC         45 Pyrite (bot)\nB          0 Flint (bot)\n",
        ),
    ] {
        let ended = summary_of(&stored(name)).succeeded();
        assert_eq!((&*ended.stdout, &*ended.stderr), (&*format!("GAME OVER:\n{summary}"), ""));
    }
}

#[test]
fn a_recording_needs_nothing_else_and_holds_no_address() {
    let folder = Folder::new();
    let (map, path) =
        (folder.file("map.txt", nuggets_maps::DEFAULT.text), folder.path("game.nuggets"));
    let (server, port) = serve(&[&map, "--record", &path, "--steal", "--wait-for", "2"]);
    let _players = [bot(port, "Ada", &[]), bot(port, "Grace", &["--classic"])];
    let summary = server.finish().succeeded().summary();
    std::fs::remove_file(map).unwrap();
    assert_eq!(summary_of(&path).succeeded().stdout, summary);
    assert_eq!(folder.0.path().read_dir().unwrap().count(), 1, "the secrets are gone");
    let file = std::fs::read(path).unwrap();
    assert!(!file.windows(4).any(|bytes| bytes == b"127." || bytes == [127, 0, 0, 1]));
}

#[test]
fn an_existing_file_is_never_overwritten() {
    let folder = Folder::new();
    let path = folder.file("thesis.txt", "my life's work");
    Program::server(["--record", &path]).finish().refused("exists, and is never overwritten");
    Program::client(["--record", &path]).finish().refused("exists, and is never overwritten");
    Program::server(["--resume", &path]).finish().refused("not a Nuggets recording");
    assert_eq!(std::fs::read_to_string(path).unwrap(), "my life's work");
}

/// A limit on file size fails a write as a full disk does, and needs no privilege.
#[cfg(unix)]
#[test]
fn when_the_disk_fills_the_server_says_so_once_and_the_game_goes_on() {
    let folder = Folder::new();
    let path = folder.path("game.nuggets");
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", "ulimit -f 4; exec \"$0\" warren 1 --no-quests --record \"$1\""]);
    let server = Program::spawn(shell.arg(nuggets_tests::programs::server_path()).arg(&path));
    bot(server.port(), "Ada", &["--skill", "easy"]).finish().succeeded();
    let ended = server.finish().succeeded();
    assert_eq!(ended.summary(), "GAME OVER:\nA        250 Ada\n");
    assert_eq!(ended.stderr.matches("the game goes on, and its recording is tried").count(), 1);
    assert!(summary_of(&path).succeeded().stderr.contains("stops before the game ends"));
}

#[test]
fn a_torn_end_is_a_warning_and_damage_is_refused_with_its_offset() {
    let (folder, whole) = (Folder::new(), std::fs::read(stored("v1-classic.nuggets")).unwrap());
    let torn = summary_of(&folder.file("torn.nuggets", &whole[..whole.len() - 3])).succeeded();
    assert!(torn.stderr.contains("is torn and was dropped"), "{torn:?}");
    assert_eq!(torn.stdout, summary_of(&stored("v1-classic.nuggets")).stdout);

    let mut damaged = whole;
    damaged[20] ^= 4;
    let path = folder.file("damaged.nuggets", &damaged);
    summary_of(&path).refused("damaged at offset 14");
    Program::server(["--resume", &path]).finish().refused("damaged at offset 14");
    assert_eq!(std::fs::read(path).unwrap(), damaged);
}
