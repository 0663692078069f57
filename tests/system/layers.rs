//! The core's modules depend on each other one way only.

use nuggets_tests::programs::root;
use std::path::{Path, PathBuf};

/// Each may use only those before it.
const LAYERS: [&str; 8] = ["map", "sight", "game", "quest", "round", "wire", "server", "client"];

fn sources(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let entries = entries.filter(|path| path.file_stem().unwrap() != "tests");
    entries.flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] }).collect()
}

/// The names in the paths of some source, comments and tests aside. The crate's root counts as the
/// module that it takes each name from.
fn modules_named(source: &str, root_source: &str) -> Vec<String> {
    let code = source.split("#[cfg(test)]\nmod tests {").next().unwrap();
    let code: String = code.lines().map(|line| line.split("//").next().unwrap()).collect();
    let is_apart = |c: char| !c.is_alphanumeric() && c != '_';
    let mut names = Vec::new();
    for path in ["crate::", "super::"].iter().flat_map(|start| code.split(start).skip(1)) {
        let end = if path.starts_with('{') { path.find(';') } else { path.find(is_apart) };
        names.extend(path[..end.unwrap_or(path.len())].split(is_apart).map(str::to_owned));
    }
    for export in root_source.lines().filter_map(|line| line.strip_prefix("pub use ")) {
        let (module, items) = export.split_once("::").unwrap();
        let is_used = |item: &str| !item.is_empty() && code.contains(&format!("crate::{item}"));
        names.extend(items.split(is_apart).any(is_used).then(|| module.to_owned()));
    }
    names
}

#[test]
fn players_know_nothing_of_the_quest_module_nor_any_layer_of_a_later_one() {
    let read = |path: &Path| std::fs::read_to_string(path).unwrap().replace('\r', "");
    let core = root().join("core/src");
    for (index, layer) in LAYERS.iter().enumerate() {
        for file in sources(&core.join(layer)) {
            let named = modules_named(&read(&file), &read(&core.join("lib.rs")));
            let later = LAYERS[index + 1..].iter().find(|later| named.contains(&(**later).into()));
            assert_eq!(later, None, "{} uses a later layer", file.display());
        }
    }
}

#[test]
fn the_check_sees_every_way_to_import() {
    for source in [
        "use crate::quest::Book;",
        "use crate::{\n    map::Pos,\n    quest::Book,\n};",
        "fn f(book: super::super::quest::Book) {}",
        "use crate::Book;",
    ] {
        assert!(
            modules_named(source, "pub use quest::{Book};").contains(&"quest".into()),
            "{source}"
        );
    }
}
