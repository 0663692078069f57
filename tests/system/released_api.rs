//! A user's program, written against the release. It covers what cargo-semver-checks can't see:
//! types in signatures, other crates' traits, re-exports and macros. It may grow, but no line of
//! it may have to change.

use clap::ValueEnum;
use nuggets::bot::{self, Bot, Direction, Move, Occupant, Pos, Rival, Skill, Tile, View};
use nuggets_core::client::{Line, Notice, Phase, Wait};
use nuggets_core::map::{Character, Map, MapError, Size};
use nuggets_core::quest::{
    Achievements, Book, BookError, Mission, Place, Progress, Quest, Reward, Status, Task, TaskState,
};
use nuggets_core::server::{Address, Departure, Event, Options, Seat, Transmit};
use nuggets_core::{
    BufferTooSmall, Capacity, Client, Desktop, Input, Letter, Millis, Name, Outcome, Round, Rules,
    RulesError, Server, Setup, SetupError, Standing,
};
use std::time::Duration;

nuggets_core::capacity! {
    /// Every field that the macro takes.
    pub(crate) Board {
        rows: 7,
        columns: 27,
        tiles: 189,
        players: 2,
        piles: 30,
        spectators: 1,
        quests: 8,
        tasks: 32,
        runs: 40,
    }
}
nuggets_core::capacity!(Defaults {});

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Wire(u8);

impl Address for Wire {
    fn host(&self) -> u32 {
        self.0.into()
    }
}

/// Wraps the built-in bot, and counts its turns.
struct Counted(Rival, u32);

impl Bot for Counted {
    fn key(&mut self, view: &View) -> Option<Move> {
        self.1 += 1;
        self.0.key(view)
    }
}

#[test]
fn a_skill_is_a_flags_value_and_has_a_pace() {
    #[derive(clap::Parser)]
    struct Flags {
        #[arg(long)]
        skill: Skill,
    }
    const HARD_PACE: Duration = Skill::Hard.pace();

    assert_eq!(<Flags as clap::Parser>::parse_from(["bot", "--skill", "easy"]).skill, Skill::Easy);
    assert!(Skill::value_variants().starts_with(&[Skill::Easy, Skill::Normal, Skill::Hard]));
    assert!(HARD_PACE < Skill::Normal.pace() && Skill::Normal.pace() < Skill::Easy.pace());
}

#[test]
fn a_bot_of_ones_own_plays_on_a_server_from_another_thread() {
    let (_server, port) = crate::serve(&["closet", "1"]);
    let mut bot = Counted(Rival::new(Skill::Hard, 1_u64), 0);
    let game = std::thread::spawn(move || {
        let ended: anyhow::Result<String> =
            bot::play(&mut bot as &mut dyn Bot, "127.0.0.1", port, "Mine", Duration::ZERO);
        (ended.unwrap(), bot.1)
    });
    let (summary, turns) = game.join().unwrap();
    assert!(summary == "GAME OVER:\nA        250 Mine\n" && turns > 0, "{summary}");
}

#[test]
fn a_host_of_ones_own_runs_a_game_with_quests_in_small_buffers() -> anyhow::Result<()> {
    let text: &'static str = nuggets_maps::by_name("closet").unwrap().text;
    let mut map = Box::<Map>::default();
    map.load(text.as_bytes())?;
    let book: Vec<u8> =
        nuggets_server::compile_quests("book", nuggets_maps::QUESTS.as_bytes(), &map)?;

    let (mut setup, mut options) = (Setup::new(text.as_bytes(), 7), Options::default());
    (setup.book, options.secret) = (Some(Book::from_bytes(book.leak())?), Some([7; 16]));
    let mut server = Server::<Wire, Board>::new();
    server.start(&setup, options)?;
    let (mut client, mut buffer) = (Box::<Client>::default(), vec![0; server.max_datagram()]);
    client.call_with_offer(0, Name::new(b"Ada"), [1; 8]);

    let (mut rival, mut joined) = (Rival::new(Skill::Hard, 1), None);
    for now in (0..100_000).step_by(50) {
        if let Some(key) = rival.key(client.view()) {
            client.press(key).unwrap();
        }
        while let Ok(len) = client.poll_transmit(now, &mut buffer) {
            server.handle(now, Wire(1), &buffer[..len], |_: &Server<Wire, Board>, event| {
                if let Event::Played(Input::Join(_), Outcome::Joined(letter)) = event {
                    joined = Some(letter);
                }
            });
        }
        server.handle_timeouts(now, |_, _| {});
        while let Ok(Transmit { to: Wire(1), len, .. }) = server.poll_transmit(now, &mut buffer) {
            client.handle(now, &buffer[..len]);
        }
        if server.is_finished(now) {
            break;
        }
    }
    assert_eq!(client.explanation(), "GAME OVER:\nA        250 Ada\n");
    assert_eq!((joined, client.view().book()), (Letter::from_char('A'), setup.book));
    Ok(())
}

/// Never run: it is enough that it compiles.
#[allow(dead_code)]
mod signatures {
    use super::*;

    static SERVER: std::sync::Mutex<Server<u16, Defaults>> = std::sync::Mutex::new(Server::new());
    const BUFFER: [u8; Client::MAX_DATAGRAM] = [0; 512];
    const LIMITS: [usize; 10] = [
        nuggets_core::MAX_DATAGRAM,
        nuggets_core::MAX_PLAYERS,
        nuggets_core::map::MAX_CELLS,
        nuggets_core::map::MAX_FILE_BYTES,
        Name::MAX_BYTES,
        Book::MAX_QUESTS,
        Book::MAX_TASKS,
        Book::MAX_TITLE,
        Book::MAX_BADGE,
        Book::MAX_BYTES,
    ];

    fn errors(map: MapError, rules: RulesError, book: BookError) -> [SetupError; 3] {
        fn is_error<E: std::error::Error + Copy + Eq + Send + Sync + 'static>() {}
        is_error::<SetupError>();
        is_error::<BufferTooSmall>();
        let _: [MapError; 2] =
            [MapError::OverCapacity, MapError::TooLarge { rows: 0_u32, columns: 0_u32 }];
        let _ =
            (RulesError::OverCapacity, BookError::OverCapacity, BookError::NotARoom { task: 0_u8 });
        if let MapError::BadCharacter(Character { line, column, symbol, .. }) = map {
            let _: (u32, u32, char) = (line, column, symbol);
        }
        [SetupError::Map(map), SetupError::Rules(rules), SetupError::Book(book)]
    }

    fn maps<C: Capacity>(map: &mut Map<C>, pos: Pos, way: Direction) {
        let _: Result<(), MapError> = map.load(b"");
        let _: (Size, Tile, bool) = (map.size(), map.tile(pos), map.is_cut_off(pos));
        let _: (u16, u16, Option<u16>) = (map.room_spots(), map.rooms(), map.room_at(pos));
        let _: (u16, u16, Pos, (i16, i16)) = (pos.row, pos.column, pos.step(way), way.offset());
        let _: Vec<Pos> = Size { rows: 1_u16, columns: 1_u16 }.positions().clone().collect();
        let _: (Option<Tile>, char) = (Tile::from_symbol('.'), Tile::Room.symbol());
        let _: (Option<Move>, char) = (Move::from_key('l'), Move::Sprint(way).key());
        let _: [Direction; 8] = Direction::ALL;
    }

    fn rounds(round: &mut Round<Desktop>, setup: &Setup<'_>, name: &Name, letter: Letter) {
        let _: (&[u8], u64, Rules, Option<Book<'static>>) =
            (setup.map, setup.seed, setup.rules, setup.book);
        let _: Result<(), SetupError> = round.start(setup);
        let _: Outcome = round.apply(Input::Join(name));
        let _ = [
            Input::Move(letter, Move::Step(Direction::Up)),
            Input::Leave(letter),
            Input::Hold(true),
        ];
        let _: (bool, &Map, u16, u32) =
            (round.is_over(), round.map(), round.unclaimed(), round.fingerprint());
        let _: (Option<Book<'static>>, Option<&Progress>) = (round.book(), round.progress(letter));
        let _: (String, Round, &str) = (round.summary().to_string(), round.clone(), name.as_str());
        for Standing { letter, name, purse, is_playing, level, .. } in round.standings() {
            let _: (usize, &str, u16, bool, u8) = (letter.index(), name, purse, is_playing, level);
        }
        let rules = round.rules();
        let _: (u16, Option<u16>, u8) = (rules.gold, rules.sight_radius, rules.wait_for);
        let _: [Option<u8>; 2] = [rules.min_piles, rules.max_piles];
        let _: [bool; 3] = [rules.steal, rules.drop_on_quit, rules.keep_open];
    }

    fn servers<A: Address, C: Capacity>(server: &mut Server<A, C>, address: A, options: Options) {
        let now: Millis = 0_u64;
        let _: nb::Result<Transmit<A>, BufferTooSmall> = server.poll_transmit(now, &mut []);
        let _: (&Round<C>, Option<Millis>) = (server.round(), server.poll_at(now));
        let () = server.hold(now, true, |_, _: Event<'_, A>| {});
        let () = server.end(now, |_, event| {
            if let Event::Unseated(seat, Departure::Quit)
            | Event::Seated(seat)
            | Event::Moved(seat) = event
            {
                let _: (u8, A, Option<[u8; 8]>) = (seat.number, seat.address, seat.ticket);
            }
        });
        let _: Vec<Seat<A>> = server.seats().collect();
        let _: Outcome = server.replay(Input::End);
        let _: bool = server.reseat(now, Seat::new(0, address, None));
        let _: [bool; 3] = [options.no_classic, options.no_spectators, options.has_next_round];
        let _: (u16, u32, Options) = (options.timeout_seconds, options.restarts, options);
    }

    fn clients<const CELLS: usize>(client: &mut Client<CELLS>, key: Move) {
        let ((), ()) = (client.call(0, None), client.leave(0));
        let () = client.handle(0, b"");
        let _: nb::Result<(), std::convert::Infallible> = client.press(key);
        let _: nb::Result<usize, BufferTooSmall> = client.poll_transmit(0, &mut []);
        let _: [Option<Millis>; 2] = [client.poll_at(0), client.out_of_contact(0)];
        let _: (Phase, bool, usize) = (client.phase(), client.is_synced(), client.keys_waiting());
        let _: bool = client.follow(Letter::from_index(0));
        let _: &nuggets_core::client::View<CELLS> = client.view();
        match client.poll_notice() {
            Some(
                Notice::Gold(0_u32)
                | Notice::Robbed(0_u32)
                | Notice::Task(0_u8)
                | Notice::Level(0_u8),
            ) => {}
            Some(Notice::Quest(0_u8, Status::Failed)) => {}
            Some(Notice::Error(line)) => println!("{}", Line::as_str(&line)),
            _ => {}
        }
    }

    fn views<const CELLS: usize>(
        view: &mut View<CELLS>,
        round: &Round<Board>,
        pos: Pos,
        letter: Letter,
    ) {
        view.show(round, Some(letter));
        let _: (Size, Tile, Option<Occupant>) = (view.size(), view.tile(pos), view.occupant(pos));
        let _: (bool, char, Option<Pos>) = (view.is_in_sight(pos), view.symbol(pos), view.me());
        let _: (Option<Letter>, u32, Option<u32>) = (view.letter(), view.purse(), view.unclaimed());
        let _: (Option<Wait>, Vec<Standing<'_>>) = (view.wait(), view.standings().collect());
        let _: (&Progress, Achievements) = (view.progress(), view.achievements(letter));
        let _ = (Occupant::Player(letter), Occupant::Other(0_u8), Wait::ForPlayers(0_u8));
    }

    fn books<'a>(book: Book<'a>, quest: Quest<'a>, task: Task<'a>, progress: &Progress<Board>) {
        let _: Result<Book<'_>, BookError> = Book::write(&[quest], &[task], &mut []);
        let _: (&'a [u8], u8, u8) = (book.as_bytes(), book.quest_count(), book.task_count());
        let _: (Option<Quest<'a>>, Option<Task<'a>>) = (book.quest(0), book.task(0));
        let _: (TaskState, Vec<&'a str>) =
            (book.task_state(0, progress), book.badges(quest.needs).collect());
        let _: (&str, u8, u16, u16) =
            (quest.title, quest.needs_level, quest.needs_purse, quest.step_budget);
        let _: (&str, u8, Place, Mission) = (task.title, task.quest, task.place, task.mission);
        let Reward { experience, badge, .. } = task.reward;
        let _: (u16, &str, u16) = (experience, badge, Mission::Hold(0_u16).goal());
        let _: (u32, u32, u8) = (progress.experience(), progress.next_level_at(), progress.level());
        let _: (Status, u16, Option<u16>) =
            (progress.status(0), progress.steps(0), progress.count(0));
    }
}
