//! Code depends on other code one way only: the core by its layers, and no files in a circle.

use nuggets_tests::programs::root;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

/// Every module of the core. Each may use only those before it.
const LAYERS: &str = "bits buffer divide bytes features least maybe text time form capacity map sight game \
    race heist mode quest round wire view bot server table client logging";

const CRATES: [&str; 7] = [
    "core",
    "host-server",
    "host-server/desktop",
    "host-server/session",
    "host-client",
    "maps/tools",
    "tests/referee",
];

/// A module's path within its crate.
type Module = Vec<String>;

fn sources(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().into_iter().flatten().map(|entry| entry.unwrap().path());
    let entries =
        entries.filter(|path| !path.file_stem().unwrap().to_str().unwrap().starts_with("test"));
    entries.flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] }).collect()
}

/// Each module's code, without comments and tests.
fn modules(folder: &Path) -> BTreeMap<Module, String> {
    let read = |file: PathBuf| {
        let path = file.strip_prefix(folder).unwrap().with_extension("");
        let mut module: Module = path.iter().map(|part| part.to_str().unwrap().into()).collect();
        module.pop_if(|last| ["mod", "lib"].contains(&last.as_str()));
        let source = std::fs::read_to_string(file).unwrap().replace('\r', "");
        let code = source.split("#[cfg(test)]\nmod tests {").next().unwrap();
        (module, code.lines().map(|line| line.split("//").next().unwrap()).collect())
    };
    sources(folder).into_iter().map(read).collect()
}

/// Spells out the paths of `a::{b, c::d}`, which starts `text`. Gives the rest of the text too.
fn spell_out<'a>(prefix: &[&'a str], text: &'a str) -> (Vec<Vec<&'a str>>, &'a str) {
    if let Some(mut rest) = text.trim_start().strip_prefix('{') {
        let mut paths = Vec::new();
        loop {
            let (more, after) = spell_out(prefix, rest.trim_start());
            paths.extend(more);
            let end = after.find([',', '}']).unwrap();
            rest = &after[end + 1..];
            if after[end..].starts_with('}') {
                return (paths, rest);
            }
        }
    }
    let end = text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len());
    let path = [prefix, &[&text[..end]]].concat();
    text[end..]
        .strip_prefix("::")
        .map_or((vec![path.clone()], &text[end..]), |rest| spell_out(&path, rest))
}

fn paths_after<'a>(start: &'a str, code: &'a str) -> impl Iterator<Item = Vec<&'a str>> {
    let starts = code.match_indices(start).filter(|(at, _)| !code[..*at].ends_with("::"));
    starts.flat_map(move |(at, _)| spell_out(&[], code[at + start.len()..].trim_start()).0)
}

/// The file that defines what `path` names from within `module`, through any re-export.
fn resolve(all: &BTreeMap<Module, String>, mut module: Module, path: &[&str]) -> Module {
    for name in path {
        let child = [&module[..], &[(*name).to_owned()]].concat();
        let is_its_import = |import: &Vec<&str>| import.len() > 1 && import.last() == Some(name);
        match *name {
            "crate" => module.clear(),
            "super" => _ = module.pop(),
            _ if all.contains_key(&child) => module = child,
            _ => {
                let import = paths_after("use ", &all[&module]).find(is_its_import);
                return import.map_or(module.clone(), |import| resolve(all, module, &import));
            }
        }
    }
    module
}

/// Which module uses which of its siblings, counting all the files of each.
fn uses(all: &BTreeMap<Module, String>) -> BTreeSet<(Module, Module)> {
    let mut uses = BTreeSet::new();
    for (user, code) in all {
        for start in ["crate", "super"] {
            for path in paths_after(&format!("{start}::"), code) {
                let used = resolve(all, user.clone(), &[&[start], &path[..]].concat());
                let shared = user.iter().zip(&used).take_while(|(a, b)| a == b).count();
                if shared < user.len().min(used.len()) {
                    uses.insert((user[..=shared].into(), used[..=shared].into()));
                }
            }
        }
    }
    uses
}

/// What is left once all that can't be in a circle is taken away.
fn circles(mut uses: BTreeSet<(Module, Module)>) -> BTreeSet<(Module, Module)> {
    loop {
        let (users, used): (BTreeSet<_>, BTreeSet<_>) = uses.iter().cloned().unzip();
        let before = uses.len();
        uses.retain(|(from, to)| used.contains(from) && users.contains(to));
        if uses.len() == before {
            return uses;
        }
    }
}

#[test]
fn every_module_of_the_core_has_a_layer_and_uses_only_earlier_ones() {
    let all = modules(&root().join("core/src"));
    let layer = |module: &Module| LAYERS.split_whitespace().position(|name| name == module[0]);
    for module in all.keys().filter(|module| !module.is_empty()) {
        assert!(layer(module).is_some(), "{module:?} has no layer");
    }
    for (user, used) in uses(&all) {
        assert!(layer(&user) >= layer(&used), "{user:?} uses {used:?}");
    }
}

#[test]
fn no_files_form_a_circle() {
    for name in CRATES {
        let all = modules(&root().join(name).join("src"));
        assert_eq!(circles(uses(&all)), BTreeSet::new(), "in {name}");
    }
}

#[test]
fn the_check_sees_every_way_to_import() {
    for source in [
        "use crate::a::Book;",
        "use crate::{ c::Pos, a::{Book as B, self}, };",
        "fn f(book: super::super::a::Book) {}",
        "use crate::Book;",
    ] {
        let files = [
            ("", "pub use a::{Book};"),
            ("a", "use crate::b::inner::f;"),
            ("b", ""),
            ("b/inner", source),
            ("c", ""),
        ];
        let module = |path: &str| path.split_terminator('/').map(String::from).collect();
        let all = files.map(|(path, code)| (module(path), code.to_owned())).into();
        assert_eq!(circles(uses(&all)).len(), 2, "{source}");
    }
}

#[test]
fn the_client_s_screens_use_no_terminal_clock_or_socket() {
    let all = modules(&root().join("host-client/src"));
    let is_screen =
        |module: &Module| module.first().is_some_and(|it| it == "app" || it == "screen");
    for (user, used) in uses(&all).iter().filter(|(user, _)| is_screen(user)) {
        let is_front_end =
            ["terminal", "connection", "console", "play", "web"].contains(&used[0].as_str());
        assert!(!is_front_end, "{user:?} uses {used:?}");
    }
    for (module, code) in all.iter().filter(|(module, _)| is_screen(module)) {
        for name in ["std::io", "std::net", "std::time", "mio::", "nuggets_desktop::Clock"] {
            assert!(!code.contains(name), "{module:?} uses {name}");
        }
    }
}
