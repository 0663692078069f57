//! From command-line choices to a game that is sure to start.

use crate::files;
use anyhow::Result;
use clap::Args;
use nuggets_core::quest::Book;
use nuggets_core::{Round, Rules, Setup};
use nuggets_map_tools::{clean_text, compile_quests, cut_off_warning, load_map};
use std::path::{Path, PathBuf};

/// The flags that the server and the solo game share.
#[derive(Args, Clone, Debug, Default)]
#[group(id = "game")]
pub struct GameArgs {
    /// Play with this quest book instead of the built-in one
    #[arg(long, value_name = "FILE", help_heading = "Quests")]
    quests: Option<PathBuf>,
    /// Play without quests
    #[arg(long, conflicts_with = "quests", help_heading = "Quests")]
    no_quests: bool,

    /// How many nuggets there are, up to 65535 [default: 250]
    #[arg(long, value_name = "N", help_heading = HOUSE_RULES, allow_negative_numbers = true)]
    gold: Option<u16>,
    /// The fewest piles, up to 100 [default: 10]
    #[arg(long, value_name = "N", help_heading = HOUSE_RULES, value_parser = up_to(100), allow_negative_numbers = true)]
    min_piles: Option<u8>,
    /// The most piles, up to 100 [default: 30]
    #[arg(long, value_name = "N", help_heading = HOUSE_RULES, value_parser = up_to(100), allow_negative_numbers = true)]
    max_piles: Option<u8>,
    /// Nothing is seen beyond N tiles
    #[arg(long, value_name = "N", help_heading = HOUSE_RULES, allow_negative_numbers = true)]
    sight_radius: Option<u16>,
    /// A swap takes a quarter of the other's purse
    #[arg(long, help_heading = HOUSE_RULES)]
    steal: bool,
    /// A leaver's purse becomes a pile on the nearest free room spot
    #[arg(long, help_heading = HOUSE_RULES)]
    drop_on_quit: bool,
    /// Nobody moves until N players have joined
    #[arg(long, value_name = "N", help_heading = HOUSE_RULES, value_parser = up_to(26), allow_negative_numbers = true)]
    wait_for: Option<u8>,

    /// Record the game to FILE, which must not exist yet
    #[arg(long, value_name = "FILE", help_heading = "Recording")]
    pub record: Option<PathBuf>,
}

const HOUSE_RULES: &str = "House rules";

fn up_to(most: i64) -> clap::builder::RangedI64ValueParser<u8> {
    clap::value_parser!(u8).range(1..=most)
}

/// All that decides a game before its first input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    /// In its clean form.
    pub map: Vec<u8>,
    /// For the dice.
    pub seed: u64,
    /// House rules.
    pub rules: Rules,
    /// Leaked: a process reads one book, or one a round, of 9 KB at most.
    pub book: Option<Book<'static>>,
}

impl Game {
    /// For the core.
    pub fn setup(&self) -> Setup<'_> {
        let mut setup = Setup::new(&self.map, self.seed);
        (setup.rules, setup.book) = (self.rules, self.book);
        setup
    }

    /// The game as it begins.
    pub fn start(&self) -> Result<Box<Round>> {
        let mut round = Box::<Round>::default();
        round.start(&self.setup())?;
        Ok(round)
    }
}

impl GameArgs {
    /// Reads the map and the book. Also gives a warning, if some floor is cut off.
    pub fn load(&self, map: Option<&Path>, seed: u64) -> Result<(Game, Option<String>)> {
        let name = map.unwrap_or(Path::new(nuggets_maps::DEFAULT.name));
        let map = load_map(name, seed)?;
        let book = match &self.quests {
            Some(path) => {
                Some(compile_quests(&path.display().to_string(), &files::read(path)?, &map)?)
            }
            None if self.no_quests => None,
            None => {
                Some(compile_quests("the built-in book", nuggets_maps::QUESTS.as_bytes(), &map)?)
            }
        };
        let book = book.map(|bytes| Book::from_bytes(bytes.leak())).transpose()?;

        let mut rules = Rules::default();
        rules.gold = self.gold.unwrap_or(rules.gold);
        (rules.min_piles, rules.max_piles) = (self.min_piles, self.max_piles);
        (rules.steal, rules.drop_on_quit) = (self.steal, self.drop_on_quit);
        (rules.sight_radius, rules.wait_for) = (self.sight_radius, self.wait_for.unwrap_or(0));

        let game = Game { map: clean_text(&map).into(), seed, rules, book };
        Ok((game, cut_off_warning(name, &map)))
    }
}
