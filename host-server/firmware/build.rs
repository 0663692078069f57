//! Bakes a map and a quest book into the firmware, and sizes the server to fit them.
//!
//! | variable | names | default |
//! |---|---|---|
//! | `NUGGETS_MAP` | a built-in map, or a file by its full path | `mine` |
//! | `NUGGETS_QUESTS` | a TOML file by its full path | the built-in book |

use anyhow::{Context, Result, bail};
use nuggets_core::map::{Direction, Map, MapError, Size, Tile};
use nuggets_core::quest::Book;
use nuggets_core::server::Options;
use nuggets_core::{Server, Setup};
use std::path::PathBuf;
use std::{env, fs};

fn main() {
    if let Err(error) = bake() {
        println!("cargo::error={error:#}");
    }
}

fn bake() -> Result<()> {
    let (name, file) = input("NUGGETS_MAP", nuggets_maps::DEFAULT.text)?;
    let mut map = Box::<Map>::default();
    if let Err(error @ MapError::BadCharacter(at)) = map.load(&file) {
        bail!("{name}:{}:{}: {error}", at.line, at.column);
    }
    let mut server = Box::<Server<u8>>::default();
    server.start(&Setup::new(&file, 0), Options::default()).context(name.clone())?;

    let (Size { rows, columns }, datagram) = (map.size(), server.max_datagram());
    let (mut tiles, mut runs) = (0, 0);
    for pos in map.size().positions() {
        let (tile, before) = (map.tile(pos), map.tile(pos.step(Direction::Left)));
        tiles += usize::from(tile != Tile::Rock);
        runs += usize::from(tile == Tile::Room && before != Tile::Room);
    }

    let (name, toml) = input("NUGGETS_QUESTS", nuggets_maps::QUESTS)?;
    let compiled = nuggets_map_tools::compile_quests(&name, &toml, &map)?;
    let book = Book::from_bytes(&compiled)?;
    let (quests, tasks) = (book.quest_count(), book.task_count());

    let out = PathBuf::from(env::var("OUT_DIR")?);
    let source = format!(
        "const MAP: &[u8] = &{file:?};
        const BOOK: &[u8] = &{compiled:?};
        const MAX_DATAGRAM: usize = {datagram};
        nuggets_core::capacity!(Fitted {{
            rows: {rows}, columns: {columns}, tiles: {tiles}, runs: {runs},
            quests: {quests}, tasks: {tasks},
        }});"
    );
    fs::write(out.join("game.rs"), source)?;

    println!("cargo::rerun-if-changed=link/memory.x");
    println!("cargo::rustc-link-arg-bins=-L{}/link", env::var("CARGO_MANIFEST_DIR")?);
    println!("cargo::rustc-link-arg-bins=-Tlink.x");
    Ok(())
}

/// The name and the bytes of the file that a variable names.
fn input(variable: &str, default: &str) -> Result<(String, Vec<u8>)> {
    println!("cargo::rerun-if-env-changed={variable}");
    let name = env::var(variable).unwrap_or_default();
    if name.is_empty() {
        return Ok(("built-in".into(), default.into()));
    }
    if let Some(map) = nuggets_maps::by_name(&name) {
        return Ok((name, map.text.into()));
    }
    println!("cargo::rerun-if-changed={name}");
    let bytes = fs::read(&name).context(name.clone())?;
    Ok((name, bytes))
}
