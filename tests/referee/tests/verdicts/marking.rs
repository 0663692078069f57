//! A class, from its folders to its marks.

use crate::running::{finish, named, referee};
use serde_json::Value;
use std::fs;
use std::path::Path;

pub(crate) const ALL: &[(&str, fn())] = named![
    a_class_is_built_found_and_marked,
    a_rubric_gives_weights_partial_credit_and_what_is_left_to_decide,
    placeholders_serve_a_program_with_options,
    a_report_of_the_last_release_is_still_read_and_only_as_text,
];

/// A folder whose `build.sh` makes `program`, which is the stand-in.
fn submit(class: &Path, team: &str, program: &str, quirks: &str) {
    let folder = class.join(team);
    fs::create_dir_all(folder.join(program).parent().unwrap()).unwrap();
    let stand_in = std::env::current_exe().unwrap();
    let script =
        format!("#!/bin/sh\nexec '{}' stand-in server {quirks} \"$@\"\n", stand_in.display());
    fs::write(folder.join("source"), script).unwrap();
    fs::write(folder.join("build.sh"), format!("cp source {program} && chmod +x {program}"))
        .unwrap();
}

/// Holds it to the fields, types and words of Gradescope's "Autograder Specifications".
fn assert_is_for_gradescope(results: &Value) {
    let check = |object: &Value, is_test: bool| {
        for (key, value) in object.as_object().unwrap() {
            let is_right = match (key.as_str(), is_test) {
                ("score", _) | ("max_score", true) | ("execution_time", false) => value.is_number(),
                ("output", _) | ("name" | "number", true) => value.is_string(),
                // The other formats that it lists would render a program's output as markup.
                ("output_format", _) | ("test_output_format" | "test_name_format", false) => {
                    value == "text"
                }
                ("extra_data", _) => value.is_object(),
                ("tags", true) => value.as_array().unwrap().iter().all(Value::is_string),
                ("tests", false) => value.is_array(),
                _ => false,
            };
            assert!(is_right, "{key}: {value}");
        }
    };
    check(results, false);
    let tests = results["tests"].as_array().unwrap();
    tests.iter().for_each(|test| check(test, true));
    let sum: f64 = tests.iter().map(|test| test["score"].as_f64().unwrap()).sum();
    assert!(
        (sum - results["score"].as_f64().unwrap()).abs() < 1e-6
            && results["output_format"] == "text"
    );
}

fn a_class_is_built_found_and_marked() {
    let class = tempfile::tempdir().unwrap();
    submit(class.path(), "team/red", "server", "none");
    submit(class.path(), "team-red", "server/server", "300-nuggets");
    submit(class.path(), "=1+1", "bin/server", "crash-at-start");
    submit(class.path(), "<img src=x>", "server", "none");
    let broken = "echo 'grid.c:3: error: expected ;' >&2; exit 2";
    fs::write(class.path().join("<img src=x>/build.sh"), broken).unwrap();
    let flags = "server --time-limit 900 --only gold,swaps --json all.json --junit all.xml \
                 --csv all.csv --reports reports --gradescope graded --keep kept";
    let mut command = referee();
    command.args(flags.split(' ')).args(["--build", "sh build.sh", "--each"]);
    let ended = finish(
        command.args(["team/red", "team-red", "=1+1", "<img src=x>", "late"]).current_dir(&class),
    );
    let table = "\
| program           | result       | mark     | not judged | failures | notes | build | swaps | gold |
| ----------------- | ------------ | -------- | ---------- | -------- | ----- | ----- | ----- | ---- |
| team/red          | ok           | 15/67    | 52         | 0        | 0     | ok    | ok    | ok   |
";
    let squeezed = |text: &str| text.replace([' ', '-'], "");
    assert!(
        ended.code == Some(1) && squeezed(&ended.stdout).contains(&squeezed(table)),
        "{}",
        ended.stdout
    );
    for row in [
        "|teamred|FAIL|14/67|52|",
        "|=1+1|can'tplay|0/67|",
        "|&lt;imgsrc=x&gt;|didn'tbuild|0/67|",
        "|late|didn'trun|0/67|67|",
    ] {
        assert!(squeezed(&ended.stdout).contains(row), "no {row} in {}", ended.stdout);
    }
    assert!(ended.stderr.contains("[2/5] team-red: building, about "), "{}", ended.stderr);
    let again = finish(referee().args(["table", "all.json"]).current_dir(&class)).stdout;
    assert!(ended.stdout.ends_with(&again) && again.lines().count() == 9, "{again}");

    let read = |name: &str| fs::read_to_string(class.path().join(name)).unwrap();
    assert!(read("all.csv").contains("\n'=1+1,server,can't play,1,0,"), "{}", read("all.csv"));
    assert!(read("all.xml").contains("type=\"gold-total\"") && read("all.xml").contains("&lt;img"));
    assert!(read("reports/team+red.txt").starts_with("Nuggets: team/red\n"));
    assert!(read("reports/team-red.txt").contains("-1 for gold-total: finding 1"));
    assert!(read("reports/%3Cimg%20src%3Dx%3E.txt").contains("grid.c:3: error: expected ;"));
    assert!(read("kept/team+red/gold.log").contains("GOLD 0 0 250"));
    assert!(read("kept/team-red/gold.log").contains("GOLD 0 0 300"));
    for (team, score) in [("team-red", 14.0), ("late", 0.0)] {
        let results = serde_json::from_str(&read(&format!("graded/{team}/results.json"))).unwrap();
        assert_is_for_gradescope(&results);
        assert_eq!(results["score"], score);
    }
}

fn a_rubric_gives_weights_partial_credit_and_what_is_left_to_decide() {
    let class = tempfile::tempdir().unwrap();
    submit(class.path(), ".", "server", "seats-25+no-sprint");
    let rubric = "partial = 0.25\n[[server]]\nname = 'all'\npoints = 30\n\
                  rules = { playable = 1, seats = 8, sprint = 4, sprint-sight = 2 }";
    fs::write(class.path().join("mine.toml"), rubric).unwrap();
    let flags =
        "server --time-limit 900 --only full,sprints --rubric mine.toml --gradescope r.json";
    let ended = finish(
        referee().args(flags.split(' ')).args(["--build", "sh build.sh"]).current_dir(&class),
    );
    let parts = [
        "Mark: 6 of 30, with 4 not judged",
        "-12 for seats",
        "-8 for sprint:",
        "sprint-sight not judged: finding 2 is",
    ];
    assert!(parts.iter().all(|part| ended.stdout.contains(part)), "{}", ended.stdout);
    assert!(
        fs::read_to_string(class.path().join("r.json")).unwrap().contains("all (4 not judged)")
    );
}

fn placeholders_serve_a_program_with_options() {
    let mut command = crate::running::judging("server", "seed-option", "arguments,swaps", &[]);
    let ended = finish(command.args(["--seed", "{seed}", "{map}"]));
    assert_eq!(ended.code, Some(0), "{}{}", ended.stdout, ended.stderr);
}

fn a_report_of_the_last_release_is_still_read_and_only_as_text() {
    let folder = tempfile::tempdir().unwrap();
    let old = r#"{"format": 1, "programs": [{"name": "a\u001b[2J", "command": "./server",
        "status": "pass", "error": null, "seconds": 1.0, "findings": [],
        "checks": [{"name": "gold", "about": "\u0007", "status": "pass", "reason": null}]}]}"#;
    fs::write(folder.path().join("old.json"), old).unwrap();
    let ended =
        finish(referee().args(["table", "old.json", "--reports", "."]).current_dir(&folder));
    assert!(
        ended.code == Some(0) && ended.stdout.contains(r"| a\\x1b\[2J | ok "),
        "{}",
        ended.stdout
    );
    let report = fs::read_to_string(folder.path().join("a%5Cx1b%5B2J.txt")).unwrap();
    assert!(!report.contains(['\x1b', '\x07']), "{report}");
}
