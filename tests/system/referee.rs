//! Our own programs pass the referee, with a note for each way that we differ from the course.

use nuggets_tests::programs::{client_path, referee_path, server_path};
use std::path::Path;
use std::process::Command;

fn notes(role: &str, program: &Path) -> Vec<String> {
    let home = tempfile::tempdir().unwrap();
    let mut referee = Command::new(referee_path());
    referee.args([role, "--quiet", "--time-limit", "900", "--"]).arg(program);
    referee.env("HOME", home.path()).env("XDG_STATE_HOME", home.path());
    let output = referee.env("XDG_DATA_HOME", home.path()).output().unwrap();
    let report = String::from_utf8(output.stdout).unwrap();
    assert!(output.status.success(), "{report}{}", String::from_utf8_lossy(&output.stderr));
    report.lines().filter_map(|line| Some(line.split_once(". note ")?.1.into())).collect()
}

#[test]
fn the_server_passes() {
    assert_eq!(notes("server", server_path()), ["defaults", "deserted"]);
}

#[test]
fn the_client_passes() {
    assert_eq!(notes("client", client_path()), ["after-nul", "key-withheld"]);
}

#[test]
fn the_referee_gives_completions_and_man_pages() {
    let print = |args: &[&str]| {
        let output = Command::new(referee_path()).args(args).output().unwrap();
        assert!(output.status.success(), "{args:?}");
        String::from_utf8(output.stdout).unwrap()
    };
    assert!(print(&["--completions", "bash"]).contains("--time-limit"));
    assert!(print(&["--man"]).contains(".TH nuggets-referee"));
    let folder = tempfile::tempdir().unwrap();
    print(&["--man", folder.path().to_str().unwrap()]);
    assert!(folder.path().join("nuggets-referee-server.1").exists());
}
