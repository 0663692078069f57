//! What the referee says, and how it behaves itself.

use crate::running::{finish, judging, named, referee, select, verdict};
use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

pub(crate) const ALL: &[(&str, fn())] = named![
    a_crash_a_hang_an_exit_and_silence_are_told_apart,
    a_sight_fault_is_drawn_walked_and_repeatable,
    a_crash_shows_plain_last_words_and_the_rest_is_still_judged,
    what_a_fault_hides_or_time_cuts_short_is_no_pass,
    a_plain_fault_is_told_once_and_the_rest_is_judged,
    probes_are_shown_and_never_sent_where_they_would_do_harm,
    a_client_that_is_stuck_is_shown_with_its_screen,
    a_sanitizer_s_first_error_is_shown_and_all_output_is_kept,
    valgrind_s_errors_and_leaks_are_findings,
    a_command_that_cannot_run_exits_with_2,
    own_maps_are_toured_and_transcripts_kept,
    an_allowed_rule_is_a_note,
    nothing_is_left_running_even_after_ctrl_c,
];

fn a_crash_a_hang_an_exit_and_silence_are_told_apart() {
    let cases = [
        ("crash-on-stranger", "malformed", "crash", "SIGABRT"),
        ("hang-on-empty", "malformed", "hang", "on an empty datagram: it still runs, but slept"),
        ("spin-on-empty", "malformed", "hang", "as an endless loop would"),
        ("hang-on-play", "handshake", "hang", "on PLAY"),
        ("exit-on-empty", "malformed", "exit", "with code 3"),
        ("mute", "handshake", "silence", "It sent nothing at all"),
    ];
    std::thread::scope(|scope| {
        for (quirk, check, symptom, words) in cases {
            scope.spawn(move || {
                let (_, program) = verdict("server", quirk, check, &[]);
                let details = select(&program["findings"], ("symptom", symptom), "detail");
                assert!(matches!(details[..], [only] if only.contains(words)), "{program:#}");
                assert!(program["findings"][0]["last_output"].to_string().contains("serverPort"));
            });
        }
    });
}

fn a_sight_fault_is_drawn_walked_and_repeatable() {
    let report = finish(&mut judging("server", "either-blocks", "sight", &[])).stdout;
    let parts = ["1. FAIL sight", "(REQUIREMENTS.md: Visibility)", "should be", "was sent", " ^"];
    for part in parts.into_iter().chain(["it passes between a", "so it is clear", "-> PLAY"]) {
        assert!(report.contains(part), "no {part:?} in\n{report}");
    }
    let repeat = report.lines().find_map(|line| line.split_once("To repeat: nuggets-referee "));
    let again = finish(referee().args(shell_words::split(repeat.unwrap().1).unwrap())).stdout;
    assert_eq!(again.split("To repeat").next(), report.split("To repeat").next());
}

fn a_crash_shows_plain_last_words_and_the_rest_is_still_judged() {
    let ended = finish(&mut judging("server", "crash-on-spectate", "spectator,gold", &[]));
    let report = ended.stdout;
    assert!(report.contains(r"stderr: \x1b[2J\x1b]0;owned\x07last words"), "{report}");
    assert!(report.contains("line 19999") && report.len() < 2000 && !report.contains('\x1b'));
    assert!(report.contains("It crashed on SPECTATE") && report.contains("pass        gold"));
    assert!(ended.stderr.contains("4/4 scenarios"), "it shows progress: {}", ended.stderr);
}

fn what_a_fault_hides_or_time_cuts_short_is_no_pass() {
    let (_, program) = verdict("server", "summary-without-names", "ending,names", &[]);
    let reasons = select(&program["checks"], ("status", "not-judged"), "reason");
    assert_eq!(reasons, ["finding 1 is in the way"], "{program:#}");
    let (code, program) = verdict("server", "slow", "full", &["--time-limit", "3"]);
    assert_eq!((code, &program["status"]), (Some(2), &"not-judged".into()));
    assert!(program.to_string().contains("--time-limit") && program["findings"][0].is_null());
}

fn a_plain_fault_is_told_once_and_the_rest_is_judged() {
    for (quirk, words) in [
        ("blank-line", "a blank line after the word DISPLAY"),
        ("late-gold", "There is no GOLD"),
        ("no-marker-on-pile", "the display has no @"),
        ("cut-summary", "cut off after 1024 bytes"),
    ] {
        let (_, program) = verdict("server", quirk, "handshake,full,gold,ending,memory", &[]);
        let details = select(&program["findings"], ("severity", "failure"), "detail");
        assert!(matches!(details[..], [only] if only.contains(words)), "{program:#}");
        let unjudged = select(&program["checks"], ("status", "not-judged"), "name");
        assert!(unjudged.is_empty(), "{program:#}");
    }
    let report = finish(&mut judging("server", "newlines", "handshake,gold", &[])).stdout;
    assert!(report.contains("pass*       gold") && report.contains("elsewhere: 1"), "{report}");
}

fn probes_are_shown_and_never_sent_where_they_would_do_harm() {
    let exchange = |quirks, check, rule| {
        let (_, program) = verdict("server", quirks, check, &[]);
        assert_eq!(select(&program["findings"], ("severity", "failure"), "rule"), [rule]);
        program["findings"][0]["exchange"].to_string()
    };
    assert!(exchange("no-quit-update", "leaving", "update-on-quit").contains("(a probe) -> PING"));
    assert!(
        !exchange("no-quit-update+anything-joins", "leaving", "update-on-quit").contains("PING")
    );
    assert_eq!(exchange("seats-25", "full", "seats").matches("-> PLAY").count(), 26);
}

fn a_client_that_is_stuck_is_shown_with_its_screen() {
    let report = finish(&mut judging("client", "hang-on-welcome", "map", &[])).stdout;
    assert!(
        report.contains("It hung on the welcome") && report.contains(": Loading..."),
        "{report}"
    );
    let (_, program) = verdict("client", "swaps-grid", "map,keys", &[]);
    assert!(program["findings"][0]["detail"].to_string().contains("enlarge the window to 80 by 8"));
    assert!(select(&program["checks"], ("status", "not-judged"), "name").is_empty(), "{program:#}");
}

fn a_sanitizer_s_first_error_is_shown_and_all_output_is_kept() {
    let kept = tempfile::tempdir().unwrap();
    let flags = ["--keep", kept.path().to_str().unwrap()];
    let report = finish(&mut judging("server", "sanitized", "spectator", &flags)).stdout;
    assert!(report.contains("crashed on SPECTATE, with a sanitizer's error"), "{report}");
    assert!(report.contains("#0 0x55 in add_spectator game.c:12") && !report.contains("legend"));
    let read = |name| fs::read_to_string(kept.path().join(name)).unwrap();
    assert!(read("spectator.log").contains("output/spectator-0-1.stdout"));
    assert_eq!(read("output/spectator-0-1.stderr").lines().count(), 9003);
}

fn valgrind_s_errors_and_leaks_are_findings() {
    let (code, program) = verdict("client", "misuses-memory", "valgrind", &["--valgrind"]);
    let rules = select(&program["findings"], ("check", "valgrind"), "rule");
    assert_eq!((code, rules), (Some(1), vec!["memory-error", "leak"]), "{program:#}");
    for (index, words) in [(0, "Invalid read of size 1"), (1, "definitely lost")] {
        let stack = program["findings"][index]["picture"].to_string();
        assert!(stack.contains(words) && stack.contains("misuse_memory"), "{stack}");
    }
}

fn a_command_that_cannot_run_exits_with_2() {
    let mistakes: [(&[&str], _); 6] = [
        (&["server", "--", "./nowhere"], "`./nowhere` can't be run"),
        (&["client", "--", "false"], "It exited on starting, with code 1"),
        (&["server", "--only", "site", "--", "true"], "the checks are arguments, handshake"),
        (&["server", "--map", "Cargo.toml", "--", "true"], "line 1, column 1: `[` is not a tile"),
        (&["server", "--allow", "all", "--", "true"], "no such rule"),
        (&["table", "Cargo.toml"], "no report from --json"),
    ];
    for (arguments, cause) in mistakes {
        let ended = finish(referee().args(arguments));
        assert!(ended.code == Some(2) && ended.stderr.contains(cause), "{}", ended.stderr);
    }
}

fn own_maps_are_toured_and_transcripts_kept() {
    let folder = tempfile::tempdir().unwrap();
    let (wall, floor) = ("+----------+\r\n", "|..........|\r\n".repeat(5));
    let map = format!("{wall}{floor}|..........###\r\n{wall}");
    fs::write(folder.path().join("mine.txt"), &map).unwrap();
    let flags = ["--map", "mine.txt", "--keep", "."];
    let run = |quirk| finish(judging("server", quirk, "map:mine.txt", &flags).current_dir(&folder));
    assert_eq!(run("none").code, Some(0));
    assert!(run("lit-passages").stdout.contains("server --map mine.txt --only map:mine.txt"));
    let read = |name| fs::read_to_string(folder.path().join(name)).unwrap();
    assert!(read("map:mine.txt.log").contains("player A <- GRID 8 14\n"));
    assert_eq!(read("mine.txt"), map);
}

fn an_allowed_rule_is_a_note() {
    let (code, program) = verdict("server", "300-nuggets", "gold", &["--allow", "gold-total"]);
    assert_eq!(code, Some(0));
    assert_eq!(select(&program["findings"], ("severity", "note"), "rule"), ["gold-total"]);
}

fn nothing_is_left_running_even_after_ctrl_c() {
    if !cfg!(target_os = "linux") {
        return;
    }
    for is_interrupted in [false, true] {
        let folder = tempfile::tempdir().unwrap();
        let ids = || fs::read_to_string(folder.path().join("pids")).unwrap_or_default();
        let quirks = if is_interrupted { "spawns-daemon+mute" } else { "spawns-daemon" };
        let mut command: Command = judging("server", quirks, "handshake", &["--quiet"]);
        let mut child = command.current_dir(&folder).stdout(Stdio::null()).spawn().unwrap();
        while ids().is_empty() && child.try_wait().unwrap().is_none() {
            std::thread::sleep(Duration::from_millis(5));
        }
        if is_interrupted {
            let id = rustix::process::Pid::from_child(&child);
            rustix::process::kill_process(id, rustix::process::Signal::INT).unwrap();
        }
        assert_eq!(child.wait().unwrap().code(), Some(if is_interrupted { 130 } else { 0 }));
        assert!(!ids().is_empty());
        for id in ids().split_whitespace() {
            assert!(!Path::new("/proc").join(id).exists(), "{id} is still there");
        }
    }
}
