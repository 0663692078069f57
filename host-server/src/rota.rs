//! From command-line choices to the games that will be played.

use crate::game::{Game, keep_book};
use crate::house_rules::{HOUSE_RULES, HouseRules, RuleChanges};
use crate::recording::refuse_to_overwrite;
use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use nuggets_core::Name;
use nuggets_core::lobby::RoundInfo;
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
    /// Whether every game is now a heist, if the host has chosen since the start.
    is_heist: Option<bool>,
    /// A game that the owner has put in the place of one, and the rounds before it.
    substitute: Option<(u32, Game)>,
    /// These rounds took no turn from the maps.
    rounds_called_off: u32,
    warnings: Vec<String>,
}

impl GameArgs {
    /// Whether `--record` was given.
    pub fn is_recorded(&self) -> bool {
        self.record.is_some()
    }

    /// Reads the book and the maps, which are played in turn; with none, the default map. With a
    /// `seed`, each round takes the number after the last. With `None`, each has a random one. A
    /// map may be followed by rules of its own, as in `temple+heist+time=90`.
    ///
    /// # Errors
    /// If a file is refused, the rules don't suit a map, or the recording would replace a file.
    pub fn load(&self, maps: &[impl AsRef<Path>], seed: impl Into<Option<u64>>) -> Result<Rota> {
        let seeds = match seed.into() {
            Some(first) => Seeds::Counted(first),
            None => Seeds::Keyed(random_bytes()?),
        };
        let mut rota = Rota {
            games: Vec::new(),
            seeds,
            record: self.record.clone(),
            is_heist: None,
            substitute: None,
            rounds_called_off: 0,
            warnings: Vec::new(),
        };
        let default = maps.is_empty().then_some(Path::new(nuggets_maps::DEFAULT.name));
        for name in maps.iter().map(AsRef::as_ref).chain(default) {
            let (name, changes) = split_rules(name)?;
            let rules = changes.apply(self.house_rules.rules());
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
            let game =
                Game { name: short_name(name), map: clean_text(&map).into(), seed, rules, book };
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

/// A file that has a `+` in its name is still that file.
fn split_rules(entry: &Path) -> Result<(&Path, RuleChanges)> {
    let text = entry.to_str().unwrap_or_default();
    let is_map = |name: &str| {
        let path = Path::new(name);
        path.is_file() || is_random(path) || nuggets_maps::by_name(name).is_some()
    };
    let mut splits = text.rmatch_indices('+').map(|(at, _)| (&text[..at], &text[at + 1..]));
    match splits.find(|(name, _)| is_map(name)) {
        Some((name, words)) if !entry.exists() => {
            Ok((Path::new(name), RuleChanges::from_words(words).context(text.to_owned())?))
        }
        _ => Ok((entry, RuleChanges::default())),
    }
}

fn short_name(map: &Path) -> String {
    map.file_name().unwrap_or_default().to_string_lossy().into()
}

impl Rota {
    /// Makes every later game a heist, or a race.
    pub fn choose_heist(&mut self, is_heist: bool) {
        self.is_heist = Some(is_heist);
    }

    /// What round `rounds_before + 1` is to be, and whether it gets a new map when it is dealt.
    fn planned(&self, rounds_before: u32) -> (Game, bool) {
        if let Some((round, game)) = &self.substitute
            && *round == rounds_before
        {
            return (game.clone(), false);
        }
        let turn = rounds_before.saturating_sub(self.rounds_called_off);
        let (first, is_random) = &self.games[turn as usize % self.games.len()];
        let mut game = Game { seed: self.seeds.after(rounds_before), ..first.clone() };
        match self.is_heist {
            Some(true) => game.rules = game.rules.for_heist(),
            Some(false) => game.rules.heist = false,
            None => {}
        }
        (game, *is_random)
    }

    /// What players are told of round `rounds_before + 1`.
    pub fn info(&self, rounds_before: u32) -> RoundInfo {
        let (game, _) = self.planned(rounds_before);
        RoundInfo::new(Name::new(game.name.as_bytes()), game.rules, game.book.is_some())
    }

    /// Makes round `rounds_before + 1` like `game`, but on `map` and with `changes`.
    pub(crate) fn substitute(
        &mut self,
        rounds_before: u32,
        mut game: Game,
        map: Option<&Path>,
        changes: &RuleChanges,
    ) -> Result<Game> {
        game.seed = self.seeds.after(rounds_before);
        game.rules = changes.apply(game.rules);
        if let Some(map) = map {
            // Reading a pipe or a device could stop the game.
            ensure!(map.is_file() || !map.exists(), "{} is not a file", map.display());
            game.map = clean_text(&*load_map(map, game.seed)?).into();
            game.name = short_name(map);
        }
        game.start()?;
        self.substitute = Some((rounds_before, game.clone()));
        Ok(game)
    }

    pub(crate) fn note_called_off(&mut self) {
        self.rounds_called_off += 1;
    }

    /// The set-up of round `rounds_before + 1`.
    pub fn game(&self, rounds_before: u32) -> Game {
        let (game, is_random) = self.planned(rounds_before);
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
    fn each_map_may_have_rules_of_its_own() {
        let load = |maps: &[&str]| GameArgs::default().load(maps, 7);
        let rota = load(&["mine", "temple+heist+time=90", "mine+steal"]).unwrap();
        let flags = [0, 1, 2, 3].map(|it| crate::house_rule_flags(&rota.game(it).rules).join(" "));
        assert_eq!(flags, ["", "--time 90 --heist", "--steal", ""]);
        assert_eq!(rota.game(1).name, "temple");

        let refusal = |map| format!("{:#}", load(&[map]).unwrap_err());
        assert!(refusal("mine+hiest").starts_with("mine+hiest: unexpected argument '--hiest'"));
        assert!(refusal("mine+time=0").contains("from 1 to 65535"));
    }

    #[test]
    fn a_file_with_a_plus_in_its_name_is_a_map() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("c++.txt");
        std::fs::write(&path, nuggets_maps::DEFAULT.text).unwrap();
        let with_rules = PathBuf::from(format!("{}+heist", path.display()));
        let rota = GameArgs::default().load(&[path, with_rules], 7).unwrap();
        assert_eq!([0, 1].map(|round| rota.game(round).rules.heist), [false, true]);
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
