//! Bakes a map and a quest book into an image, and sizes the game to fit them.
//!
//! | variable | names | default |
//! |---|---|---|
//! | `NUGGETS_MAP` | a built-in map, or a file by its full path | `mine` |
//! | `NUGGETS_QUESTS` | a TOML file by its full path | the built-in book |

use anyhow::{Context, Result, bail, ensure};
pub use nuggets_core::map::Size;
use nuggets_core::map::{Map, MapError, Tile};
use nuggets_core::quest::Book;
use nuggets_core::server::Options;
use nuggets_core::{MAX_PLAYERS, Name, Server, Setup};
use nuggets_map_tools::SightTable;
use std::path::PathBuf;
use std::{env, fs};

/// A sight table makes a step cheaper, but grows with the square of a room. Each chip here can
/// spare this much flash.
const LONGEST_WITH_SIGHT_TABLE: usize = 96 * 1024;
/// One larger room would take minutes to work out.
const MOST_TILES_FOR_SIGHT_TABLE: usize = 2048;

/// What an image has room for.
pub struct Image {
    pub players: usize,
    pub name_bytes: usize,
    pub has_quests: bool,
    /// The largest map that it can show.
    pub screen: Option<Size>,
}

impl Image {
    pub const SERVER: Self =
        Self { players: MAX_PLAYERS, name_bytes: Name::MAX_BYTES, has_quests: true, screen: None };
}

/// Writes `game.rs` for the image to include. It has `setup(seed)`, the capacity `Fitted`, the
/// map's `ROWS`, `COLUMNS` and `TILES`, and the `MAX_DATAGRAM` of a server.
pub fn bake(image: &Image) {
    for variable in ["NUGGETS_MAP", "NUGGETS_QUESTS"] {
        println!("cargo::rerun-if-env-changed={variable}");
        if let Ok(name) = env::var(variable)
            && !name.is_empty()
            && nuggets_maps::by_name(&name).is_none()
        {
            println!("cargo::rerun-if-changed={name}");
        }
    }
    if let Err(error) = write_game(image) {
        println!("cargo::error={error:#}");
    }
}

/// Links the package's programs for a chip with `scripts`, and the `memory.x` in `folder`.
pub fn link(folder: &str, scripts: &[&str]) {
    if env::var("CARGO_CFG_TARGET_OS").is_ok_and(|system| system == "none") {
        // Only a copy in this folder is found before one that a chip's crate brings.
        let out = env::var("OUT_DIR").unwrap_or_default();
        if let Err(error) = fs::copy(format!("{folder}/memory.x"), format!("{out}/memory.x")) {
            println!("cargo::error={folder}/memory.x: {error}");
        }
        println!("cargo::rerun-if-changed={folder}/memory.x");
        println!("cargo::rustc-link-search={out}");
        scripts.iter().for_each(|script| println!("cargo::rustc-link-arg-bins=-T{script}"));
    }
}

/// The name of the map that `NUGGETS_MAP` chooses, and the map.
pub fn chosen_map() -> Result<(String, Box<Map>)> {
    let (name, file) = input("NUGGETS_MAP", nuggets_maps::DEFAULT.text)?;
    let mut map = Box::<Map>::default();
    if let Err(error @ MapError::BadCharacter(at)) = map.load(&file) {
        bail!("{name}:{}:{}: {error}", at.line, at.column);
    }
    let mut server = Box::<Server<u8>>::default();
    server.start(&Setup::new(&file, 0), Options::default()).context(name.clone())?;
    Ok((name, map))
}

fn write_game(image: &Image) -> Result<()> {
    let (name, map) = chosen_map()?;
    let Size { rows, columns } = map.size();
    if let Some(Size { rows: most_rows, columns: most_columns }) = image.screen {
        ensure!(
            rows <= most_rows && columns <= most_columns,
            "{name}: the map is {rows}x{columns}, and the screen has room for \
             {most_rows}x{most_columns}"
        );
    }
    let tiles = map.size().positions().filter(|pos| map.tile(*pos) != Tile::Rock).count();
    let with_table = (tiles <= MOST_TILES_FOR_SIGHT_TABLE)
        .then(|| nuggets_map_tools::bake(&map, SightTable::With));
    let baked = match with_table {
        Some(Ok(bytes)) if bytes.len() <= LONGEST_WITH_SIGHT_TABLE => bytes,
        _ => nuggets_map_tools::bake(&map, SightTable::Without)?,
    };

    let (mut quests, mut tasks, mut add_book) = (0, 0, String::new());
    if image.has_quests {
        let (name, toml) = input("NUGGETS_QUESTS", nuggets_maps::QUESTS)?;
        let compiled = nuggets_map_tools::compile_quests(&name, &toml, &map)?;
        let book = Book::from_bytes(&compiled)?;
        [quests, tasks] = book.most_in_a_round();
        add_book =
            format!("setup.book = nuggets_core::quest::Book::from_bytes(&{compiled:?}).ok();");
    }

    let Image { players, name_bytes, .. } = image;
    let source = format!(
        r#"#[allow(dead_code, reason = "each image needs only some")]
        pub mod sizes {{
            pub const ROWS: usize = {rows};
            pub const COLUMNS: usize = {columns};
            pub const TILES: usize = {tiles};
            pub const MAX_DATAGRAM: usize = nuggets_core::Server::<u8, super::Fitted>::MAX_DATAGRAM;
        }}
        pub use sizes::*;
        const MAP: nuggets_core::map::Baked = nuggets_core::baked!(&{baked:?});
        nuggets_core::capacity!(pub Fitted for MAP {{
            players: {players}, name_bytes: {name_bytes}, quests: {quests}, tasks: {tasks},
        }});
        #[allow(unused_mut, clippy::let_and_return, reason = "there may be no book")]
        pub fn setup(seed: u64) -> nuggets_core::Setup<'static, nuggets_core::map::Baked> {{
            let mut setup = nuggets_core::Setup::baked(&MAP, seed);
            {add_book}
            setup
        }}"#
    );
    Ok(fs::write(PathBuf::from(env::var("OUT_DIR")?).join("game.rs"), source)?)
}

/// The name and the bytes of the file that a variable names.
fn input(variable: &str, default: &str) -> Result<(String, Vec<u8>)> {
    let name = env::var(variable).unwrap_or_default();
    if name.is_empty() {
        return Ok(("built-in".into(), default.into()));
    }
    if let Some(map) = nuggets_maps::by_name(&name) {
        return Ok((name, map.text.into()));
    }
    let bytes = fs::read(&name).context(name.clone())?;
    Ok((name, bytes))
}
