//! The game that is to be measured: its flags, and what follows from them.

use anyhow::{Context, Result, ensure};
use clap::{Args, ValueEnum};
use nuggets_core::map::{Direction, MAX_CELLS, Map, Pos, Tile};
use nuggets_core::quest::Book;
use nuggets_core::{Round, Setup};
use nuggets_desktop::cli::whole_number;
use nuggets_map_tools::{SightTable, bake, clean_text, compile_quests, load_book, load_map};
use nuggets_probe::Choices;
use std::fmt;
use std::path::PathBuf;

const HEADING: &str = "The game";
/// A whole heist would take QEMU minutes, and shows nothing more.
pub(crate) const HEIST_SECONDS: u16 = 45;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(crate) enum Base {
    Round,
    Server,
    Table,
    Client,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, ValueEnum)]
pub(crate) enum Feature {
    Heist,
    Lobby,
    Quests,
    Sync,
}

impl Feature {
    pub(crate) fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(crate) enum Form {
    Text,
    Baked,
    SightTable,
}

#[derive(Args, Clone, Debug)]
#[group(id = "game")]
#[command(next_help_heading = HEADING)]
pub(crate) struct GameArgs {
    /// The type that it is built on
    #[arg(long, value_name = "TYPE", ignore_case = true, default_value = "server")]
    pub(crate) on: Base,
    /// A map file, or a built-in map
    #[arg(long, default_value = nuggets_maps::DEFAULT.name)]
    map: PathBuf,
    /// The form of the map in the program that --target builds
    #[arg(long, default_value = "baked")]
    pub(crate) form: Form,
    /// Leave room for any map of that size, as text
    #[arg(long, conflicts_with = "form")]
    pub(crate) any_map: bool,
    /// Letters, the bots' too
    #[arg(long, value_name = "N", default_value_t = 26, value_parser = whole_number(1_u8, 26), allow_negative_numbers = true)]
    pub(crate) players: u8,
    /// The room for each name
    #[arg(long, value_name = "N", default_value_t = 50, value_parser = whole_number(4_u8, 50), allow_negative_numbers = true)]
    pub(crate) name_bytes: u8,
    /// Hard bots, on a round or a table
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = whole_number(0_u8, 25), allow_negative_numbers = true)]
    pub(crate) bots: u8,
    /// Seats for sync spectators
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = whole_number(0_u8, 64), allow_negative_numbers = true)]
    pub(crate) spectators: u8,
    /// The core's Cargo features
    #[arg(long, value_name = "A,B,...", value_delimiter = ',')]
    features: Vec<Feature>,
    /// Play with this quest book, or the built-in one; it turns the feature on
    #[arg(long, value_name = "FILE")]
    quests: Option<Option<PathBuf>>,
    /// Play a heist; it turns the feature on
    #[arg(long)]
    pub(crate) heist: bool,
    /// The clients speak the classic protocol, though the feature `sync` is on
    #[arg(long)]
    pub(crate) classic: bool,
    /// With --on client, use its `Compact` storage
    #[arg(long)]
    pub(crate) compact: bool,
}

pub(crate) struct Game {
    pub(crate) args: GameArgs,
    pub(crate) features: Vec<Feature>,
    pub(crate) map: Box<Map>,
    pub(crate) text: String,
    pub(crate) book: Option<Book<'static>>,
    pub(crate) piles: usize,
}

impl Game {
    pub(crate) fn load(args: &GameArgs) -> Result<Self> {
        let mut args = args.clone();
        let takes_bots = matches!(args.on, Base::Round | Base::Table);
        ensure!(args.bots == 0 || takes_bots, "--bots needs --on round or --on table");
        ensure!(args.bots < args.players, "--players counts the bots, and one person at least");
        ensure!(!args.compact || args.on == Base::Client, "--compact needs --on client");
        ensure!(!args.classic || args.on != Base::Round, "--classic is for a game with a network");
        if args.any_map {
            args.form = Form::Text;
        }
        let mut features = args.features.clone();
        features.extend(args.heist.then_some(Feature::Heist));
        features.extend(args.quests.is_some().then_some(Feature::Quests));
        if features.contains(&Feature::Lobby) {
            features.extend([Feature::Heist, Feature::Sync]);
        }
        features.sort();
        features.dedup();

        let map = load_map(&args.map, 0)?;
        let mut game = Self { text: clean_text(&map), args, features, map, book: None, piles: 0 };
        let compiled = match &game.args.quests {
            Some(Some(path)) => Some(load_book(path, &game.map, &game.setup(0).rules)?.0),
            Some(None) => {
                let toml = nuggets_maps::QUESTS.as_bytes();
                Some(compile_quests("the built-in book", toml, &game.map)?)
            }
            None => None,
        };
        game.book = compiled.map(|bytes| Book::from_bytes(bytes.leak())).transpose()?;
        game.piles = game.piles_needed()?;
        Ok(game)
    }

    /// The core says how many, when it refuses a capacity that has none.
    fn piles_needed(&self) -> Result<usize> {
        nuggets_core::capacity!(NoPiles {
            rows: 1,
            columns: MAX_CELLS - 1,
            piles: 0,
            quests: 16,
            tasks: 64
        });
        let size = self.map.size();
        let all_floor = (".".repeat(size.columns.into()) + "\n").repeat(size.rows.into());
        let (mut round, mut setup) = (Box::<Round<NoPiles>>::default(), self.setup(0));
        if self.args.any_map {
            setup.map = all_floor.as_bytes();
            setup.book = None;
        }
        let refusal = round.start(&setup).err().context("a game needs a pile")?;
        Ok(round.shortfall(&setup).ok_or(refusal)?.needed)
    }

    pub(crate) fn setup(&self, seed: u64) -> Setup<'_> {
        let mut setup = Setup::new(self.text.as_bytes(), seed);
        setup.book = self.book;
        setup.rules.heist = self.args.heist;
        setup.rules.seconds = self.args.heist.then_some(HEIST_SECONDS);
        setup
    }

    pub(crate) fn has(&self, feature: Feature) -> bool {
        self.features.contains(&feature)
    }

    pub(crate) fn choices(&self) -> Choices {
        let is_classic_client = self.args.on == Base::Client && self.args.classic;
        let has_sync = self.has(Feature::Sync) && !is_classic_client;
        Choices { bots: self.args.bots, has_sync, is_timed: self.args.heist }
    }

    /// A table sends its bots' names, which are cut if there is too little room for them.
    pub(crate) fn sends_what_the_desktop_does(&self) -> bool {
        let cuts_names = usize::from(self.args.name_bytes) < "Pyrite (bot)".len();
        !(self.args.on == Base::Table && self.args.bots > 0 && cuts_names)
    }

    pub(crate) fn cells(&self) -> usize {
        usize::from(self.map.size().rows) * (usize::from(self.map.size().columns) + 1)
    }

    pub(crate) fn tiles(&self) -> usize {
        self.map.size().positions().filter(|pos| self.map.tile(*pos) != Tile::Rock).count()
    }

    /// Unbroken horizontal runs of room spots.
    pub(crate) fn runs(&self) -> usize {
        let is_room = |pos: Pos| self.map.tile(pos) == Tile::Room;
        let starts_run = |pos: &Pos| is_room(*pos) && !is_room(pos.step(Direction::Left));
        self.map.size().positions().filter(starts_run).count()
    }

    /// As the program holds it in flash.
    pub(crate) fn map_bytes(&self) -> Result<Vec<u8>> {
        match self.args.form {
            Form::Text => Ok(self.text.clone().into()),
            Form::Baked => bake(&self.map, SightTable::Without),
            Form::SightTable => bake(&self.map, SightTable::With),
        }
    }
}

impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let GameArgs { on, map, players, name_bytes, bots, heist, .. } = &self.args;
        let (size, mode) = (self.map.size(), if *heist { "heist" } else { "race" });
        let map = nuggets_desktop::printable(&map.to_string_lossy());
        write!(f, "A {on:?} with a {mode} on {map} ({}x{}), ", size.rows, size.columns)?;
        write!(f, "players: {players}, bots: {bots}, name bytes: {name_bytes}, features: ")?;
        let features: Vec<_> = self.features.iter().map(|feature| feature.name()).collect();
        f.write_str(&if features.is_empty() { "none".into() } else { features.join(", ") })?;
        write!(f, ", form: {:?}, spectators: {}", self.args.form, self.args.spectators)?;
        if let Some(book) = self.book {
            write!(f, ", quests: {}", book.quest_count())?;
        }
        let GameArgs { any_map, classic, compact, .. } = self.args;
        for (is_given, flag) in [(any_map, "any map"), (classic, "classic"), (compact, "compact")] {
            if is_given {
                write!(f, ", {flag}")?;
            }
        }
        Ok(())
    }
}
