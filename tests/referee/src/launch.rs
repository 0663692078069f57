//! The command that starts a program: finding the program, and filling in its arguments.

use crate::plain::{self, quoted};
use crate::verdict::Role;
use anyhow::{Result, bail, ensure};
use std::fs::{self, File};
use std::io::Read;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

const PROGRAM: &str = "{program}";
/// How many folders down a program is looked for, and among how many files.
const DEEPEST: usize = 3;
const MOST_ENTRIES: usize = 20_000;

/// The command with its program found, if it was left to be, and seen to be one that can run.
pub(crate) fn resolve(role: Role, given: &[String], folder: &Path) -> Result<Vec<String>> {
    ensure!(folder.is_dir(), "{} is not a folder", quoted(&*folder.to_string_lossy()));
    let mut command = if given.is_empty() { vec![PROGRAM.into()] } else { given.to_vec() };
    if command.iter().any(|word| word.contains(PROGRAM)) {
        let program = find(role, folder)?;
        command.iter_mut().for_each(|word| *word = word.replace(PROGRAM, &program));
    }
    let is_placeholder = command[0].contains('{') && !folder.join(&command[0]).exists();
    ensure!(!is_placeholder, "the command must begin with the program, or with {PROGRAM}");
    if command[0].contains('/')
        && let Some(cause) = obstacle(&folder.join(&command[0]))
    {
        bail!("{} can't be run: {cause}", quoted(&command[0]));
    }
    Ok(command)
}

/// Each argument takes the place of its placeholder, or else goes at the end. A placeholder with no
/// argument is left out, together with an option of its name before it, such as `--seed`.
pub(crate) fn fill(role: Role, command: &[String], arguments: &[&str]) -> Vec<String> {
    let placeholders: &[&str] = match role {
        Role::Server => &["{map}", "{seed}"],
        Role::Client => &["{host}", "{port}", "{name}"],
    };
    let mut words = command.to_vec();
    for placeholder in placeholders.iter().skip(arguments.len()) {
        let name = placeholder.trim_matches(['{', '}']);
        let options = [format!("--{name}"), format!("-{}", &name[..1])];
        while let Some(at) = words.iter().rposition(|word| word.contains(placeholder)) {
            words.remove(at);
            if at > 1 && options.contains(&words[at - 1]) {
                words.remove(at - 1);
            }
        }
    }
    for (index, argument) in arguments.iter().enumerate() {
        match placeholders.get(index).filter(|it| command.iter().any(|word| word.contains(**it))) {
            Some(placeholder) => {
                words.iter_mut().for_each(|it| *it = it.replace(placeholder, argument))
            }
            None => words.push((*argument).into()),
        }
    }
    words
}

/// How well a file's name fits the role: the lower, the better.
fn rank(role: Role, name: &str) -> Option<usize> {
    let name = name.to_lowercase();
    let stem = name.split('.').next().unwrap_or_default();
    // The course's starter kit builds a miniserver, a miniclient and tests.
    let is_aid = stem.starts_with("mini") || stem.contains("test") || name.ends_with(".c");
    match role {
        _ if name == role.name() => Some(0),
        Role::Client if name == "player" => Some(1),
        _ if stem.contains(role.name()) && !is_aid => Some(2),
        _ => None,
    }
}

/// The executable with the best name, and of those the one nearest the top.
fn find(role: Role, folder: &Path) -> Result<String> {
    let (mut found, mut level, mut seen) = (Vec::new(), vec![PathBuf::from(".")], 0);
    for depth in 0..=DEEPEST {
        for parent in std::mem::take(&mut level) {
            for entry in fs::read_dir(folder.join(&parent)).into_iter().flatten().flatten() {
                seen += 1;
                ensure!(
                    seen <= MOST_ENTRIES,
                    "it has over {MOST_ENTRIES} files; name the program after --"
                );
                let Ok(name) = entry.file_name().into_string() else { continue };
                if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                    level.extend((!name.starts_with('.')).then(|| parent.join(&name)));
                } else if let Some(rank) = rank(role, &name)
                    && entry.path().metadata().is_ok_and(|it| it.is_file() && is_executable(&it))
                {
                    found.push(((rank, depth), parent.join(name).to_string_lossy().into_owned()));
                }
            }
        }
    }
    found.sort();
    let role = role.name();
    match &found[..] {
        [] => bail!(
            "it has no executable named like `{role}`; build it with --build, or name it after --"
        ),
        [(best, a), (next, b), ..] if best == next => {
            bail!("its {role} may be {} or {}; name it after --", quoted(a), quoted(b))
        }
        [(_, path), ..] => Ok(path.clone()),
    }
}

fn is_executable(metadata: &fs::Metadata) -> bool {
    metadata.permissions().mode() & 0o111 != 0
}

/// What would keep the file from running, where the system's own error would mislead.
fn obstacle(path: &Path) -> Option<String> {
    let metadata = path.metadata().ok()?;
    if metadata.is_dir() {
        return Some("it is a folder".into());
    } else if !metadata.is_file() || !is_executable(&metadata) {
        return Some("it is not executable; `chmod +x` mends that".into());
    }
    let mut start = Vec::new();
    File::open(path).ok()?.take(256).read_to_end(&mut start).ok()?;
    if cfg!(target_os = "linux") && start.starts_with(b"\xcf\xfa\xed\xfe") {
        return Some("it was built for macOS, and must be built again here".into());
    } else if start.starts_with(b"\xef\xbb\xbf#!") {
        return Some("it has a byte-order mark before its `#!`; save it without".into());
    }
    let line = start.strip_prefix(b"#!")?.split(|byte| *byte == b'\n').next()?;
    if line.ends_with(b"\r") {
        return Some(
            "its `#!` line ends in CR, as Windows saves it; save it with Unix line ends".into(),
        );
    }
    let Some(interpreter) = str::from_utf8(line).ok()?.split_whitespace().next() else {
        return Some("its `#!` line names no interpreter".into());
    };
    let is_missing = interpreter.starts_with('/') && !Path::new(interpreter).exists();
    is_missing.then(|| format!("its interpreter, {}, doesn't exist", plain::quoted(interpreter)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn arguments_fill_their_placeholders_and_the_rest_follow() {
        let filled = |command: &str, arguments: &[&str]| {
            let command: Vec<_> = command.split(' ').map(String::from).collect();
            fill(Role::Server, &command, arguments).join(" ")
        };
        assert_eq!(filled("s --plain", &["m", "1"]), "s --plain m 1");
        assert_eq!(
            filled("s --seed {seed} {map} --plain", &["m", "1", "2"]),
            "s --seed 1 m --plain 2"
        );
        assert_eq!(filled("s {map} --seed {seed} --plain", &["m"]), "s m --plain");
        assert_eq!(filled("s --plain {map} --seed={seed}", &[]), "s --plain");
    }

    fn folder_with(files: &[(&str, &str)]) -> tempfile::TempDir {
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in files {
            let path = folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(&path, text).unwrap();
            fs::set_permissions(&path, fs::Permissions::from_mode(0o755)).unwrap();
        }
        folder
    }

    fn resolved(role: Role, files: &[(&str, &str)]) -> String {
        resolve(role, &[], folder_with(files).path())
            .map_or_else(|it| it.to_string(), |it| it.join(" "))
    }

    #[test]
    fn the_program_is_found_among_the_starter_kit_s() {
        let files = ["support/miniserver", "src/main/server", "runserver.sh", "player/player"]
            .map(|it| (it, ""));
        assert_eq!(resolved(Role::Server, &files), "./src/main/server");
        assert_eq!(resolved(Role::Client, &files), "./player/player");
        assert!(resolved(Role::Server, &files[..1]).contains("no executable named like `server`"));
        let twins = resolved(Role::Server, &[("a/server", ""), ("b/server", "")]);
        assert!(twins.contains("`./a/server` or `./b/server`"), "{twins}");
    }

    #[test]
    fn a_script_that_cannot_start_is_told_why() {
        for (text, cause) in [
            ("#!/bin/sh\r\nexit\r\n", "ends in CR"),
            ("#!/no/python9 -u\n", "its interpreter, `/no/python9`, doesn't exist"),
            ("#!\n", "names no interpreter"),
        ] {
            let error = resolved(Role::Server, &[("server", text)]);
            assert!(error.contains(cause), "{error}");
        }
    }
}
