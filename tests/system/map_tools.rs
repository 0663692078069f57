use crate::{Folder, bot, serve};
use nuggets_tests::programs::Program;

#[test]
fn check_fails_for_what_the_server_refuses_and_when_strict_for_any_fault() {
    let folder = Folder::new();
    let (poor, broken) =
        (folder.file("poor.txt", "+- +\n|..|\n+--+"), folder.file("broken.txt", "..x"));
    let check = |args: &[&str]| Program::server([&["check"], args].concat()).finish();
    let report = check(&["mine", &poor]).succeeded().stdout;
    assert!(report.starts_with("mine: 21x79, 8 rooms, 317 room spots"), "{report}");
    assert!(report.contains("poor.txt:1:3: warning: a gap in the wall"), "{report}");
    assert_eq!(check(&["--strict", "mine"]).code, Some(0));
    assert_eq!(check(&["--strict", &poor]).code, Some(1));
    assert_eq!(check(&[&broken, "mine"]).code, Some(1));
}

#[test]
fn a_generated_map_passes_a_strict_check_at_the_smallest_and_largest_sizes() {
    let folder = Folder::new();
    for size in ["12x30", "21x79", "255x255", "12x5457", "2112x30"] {
        let generate = || Program::server(["generate", "--size", size, "--seed", "7"]).finish();
        let map = generate().succeeded().stdout;
        assert_eq!(map, generate().stdout);
        let report = Program::server(["check", "--strict", &folder.file("new.txt", map)]).finish();
        assert!(report.succeeded().stdout.contains(&format!(": {size}, ")));
    }
}

#[test]
fn the_map_named_random_is_playable() {
    let (server, port) = serve(&["random", "3"]);
    bot(port, "Solo", &[]).finish().succeeded();
    assert_eq!(server.finish().summary(), "GAME OVER:\nA        250 Solo\n");
}
