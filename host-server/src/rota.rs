//! From command-line choices to the games that will be played.

use crate::game::{Game, keep_book};
use crate::house_rules::{HOUSE_RULES, HouseRules};
use crate::recording::refuse_to_overwrite;
use anyhow::{Result, bail, ensure};
use clap::Args;
use nuggets_core::quest::{Book, Mission};
use nuggets_desktop::random::random_bytes;
use nuggets_map_tools::{
    clean_text, compile_quests, cut_off_warning, is_random, load_book, load_map,
};
use siphasher::sip::SipHasher24;
use std::path::{Path, PathBuf};

/// The flags that the server and the solo game share.
#[derive(Args, Clone, Debug, Default)]
#[group(skip)] // Its flags join the group "game", which `HouseRules` declares.
pub struct GameArgs {
    /// Play with this quest book instead of the built-in one
    #[arg(long, value_name = "FILE", help_heading = "Quests", group = "game")]
    quests: Option<PathBuf>,
    /// Play without quests
    #[arg(long, conflicts_with = "quests", help_heading = "Quests", group = "game")]
    no_quests: bool,

    #[command(flatten)]
    house_rules: HouseRules,
    /// The classic game: no quests, and no house rule but the gold and the piles
    #[arg(long, help_heading = HOUSE_RULES, group = "game")]
    #[arg(conflicts_with_all = ["quests", "not_classic", "wait_for", "heist"])]
    plain: bool,

    /// Record the game to FILE, which must not exist yet
    #[arg(long, value_name = "FILE", help_heading = "Recording", group = "game")]
    record: Option<PathBuf>,
}

/// Where each round's seed comes from.
#[derive(Clone, Copy)]
enum Seeds {
    /// The owner gave the first, and each round takes the next number.
    Counted(u64),
    /// From a random key, so that no round's seed tells another's.
    Keyed([u8; 16]),
}

impl Seeds {
    fn after(self, rounds: u32) -> u64 {
        match self {
            Self::Counted(first) => first.wrapping_add(rounds.into()),
            Self::Keyed(key) => SipHasher24::new_with_key(&key).hash(&rounds.to_le_bytes()),
        }
    }
}

impl std::fmt::Debug for Seeds {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Seeds").finish_non_exhaustive()
    }
}

/// The game of each round. Every file is read at the start, so none can be missing later.
#[derive(Clone, Debug)]
pub struct Rota {
    /// One for each map, and whether that map is made anew from each round's seed.
    games: Vec<(Game, bool)>,
    seeds: Seeds,
    pub(crate) record: Option<PathBuf>,
    /// The mode of the games that it gives, which may change between rounds.
    pub is_heist: bool,
    warnings: Vec<String>,
}

impl GameArgs {
    /// Reads the book and the maps, which are played in turn; with none, the default map. With a
    /// `seed`, each round takes the number after the last. With `None`, each has a random one.
    ///
    /// # Errors
    /// If a file is refused, the rules don't suit a map, or the recording would replace a file.
    pub fn load(&self, maps: &[impl AsRef<Path>], seed: impl Into<Option<u64>>) -> Result<Rota> {
        let seeds = match seed.into() {
            Some(first) => Seeds::Counted(first),
            None => Seeds::Keyed(random_bytes()?),
        };
        let rules = self.house_rules.rules();
        let mut rota = Rota {
            games: Vec::new(),
            seeds,
            record: self.record.clone(),
            is_heist: rules.heist,
            warnings: Vec::new(),
        };
        let default = maps.is_empty().then_some(Path::new(nuggets_maps::DEFAULT.name));
        for name in maps.iter().map(AsRef::as_ref).chain(default) {
            let seed = seeds.after(rota.games.len() as u32);
            let map = load_map(name, seed)?;
            let book = match &self.quests {
                Some(path) => {
                    let (book, warnings) = load_book(path, &map, &rules)?;
                    let on = if maps.len() > 1 {
                        format!(" (on {})", name.display())
                    } else {
                        String::new()
                    };
                    rota.warnings.extend(warnings.into_iter().map(|warning| warning + &on));
                    Some(book)
                }
                None if self.no_quests || self.plain => None,
                None => Some(compile_quests(
                    "the built-in book",
                    nuggets_maps::QUESTS.as_bytes(),
                    &map,
                )?),
            };
            let book = book.as_deref().map(keep_book).transpose()?;
            let short = name.file_name().unwrap_or_default().to_string_lossy().into();
            let game = Game { name: short, map: clean_text(&map).into(), seed, rules, book };
            match game.start() {
                Err(error) if maps.len() > 1 => bail!("{}: {error}", name.display()),
                started => started?,
            };
            rota.warnings.extend(cut_off_warning(name, &map));
            rota.games.push((game, is_random(name)));
        }
        self.record.as_deref().map(refuse_to_overwrite).transpose()?;
        Ok(rota)
    }
}

impl Rota {
    /// The set-up of round `rounds_before + 1`.
    pub fn game(&self, rounds_before: u32) -> Game {
        let (first, is_random) = &self.games[rounds_before as usize % self.games.len()];
        let mut game = Game { seed: self.seeds.after(rounds_before), ..first.clone() };
        game.rules.heist = false;
        if self.is_heist {
            game.rules = game.rules.for_heist();
        }
        let map = is_random.then(|| load_map(Path::new(&game.name), game.seed).ok()).flatten();
        let fresh = map.map(|map| Game { map: clean_text(&map).into(), ..game.clone() });
        // A new map may be too small for the rules, but the one made at the start was not.
        fresh.filter(|fresh| fresh.start().is_ok()).unwrap_or(game)
    }

    /// What the person who chose the files should know, a line each.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    pub(crate) fn keep_open(&mut self) {
        self.games.iter_mut().for_each(|(game, _)| game.rules.keep_open = true);
    }

    pub(crate) fn check_that_it_lasts(&self) -> Result<()> {
        let mut random = self.games.iter().filter(|(_, is_random)| *is_random);
        ensure!(
            !random.any(|(game, _)| game.book.is_some_and(names_a_spot)),
            "the book has a visit-room-at, but random makes a new map for each round"
        );
        Ok(())
    }
}

fn names_a_spot(book: Book<'_>) -> bool {
    let mut tasks = (0..book.task_count()).filter_map(|id| book.task(id));
    tasks.any(|task| matches!(task.mission, Mission::VisitRoomAt(_)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn maps_go_round_with_the_seeds_and_all_share_one_copy_of_the_book() {
        let load = || GameArgs::default().load(&["closet", "random"], 7).unwrap();
        let games = [0, 1, 2, 3].map(|round| load().game(round));
        assert_eq!(games.each_ref().map(|game| game.seed), [7, 8, 9, 10]);
        assert!(games[0].map == games[2].map && games[1].map != games[3].map);
        let copy = |game: &Game| game.book.unwrap().as_bytes().as_ptr();
        assert!(games.iter().all(|game| copy(game) == copy(&games[0])));
    }

    #[test]
    fn without_a_seed_each_round_has_a_long_one_that_is_far_from_the_others() {
        let load = || GameArgs::default().load(&["closet"], None).unwrap();
        let mut seeds = Vec::from_iter(
            [load(), load()].iter().flat_map(|rota| [0, 1, 2].map(|round| rota.game(round).seed)),
        );
        seeds.push(0);
        seeds.sort();
        assert!(seeds.is_sorted_by(|a, b| b - a > u32::MAX.into()), "{seeds:?}");
    }
}
