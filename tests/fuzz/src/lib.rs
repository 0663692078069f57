//! What the fuzz targets share: a small game, and ways past the checks that would stop a fuzzer.

pub mod table;

use nuggets_core::map::Map;
use nuggets_core::quest::Book;
use nuggets_core::server::Options;
use nuggets_core::view::View;
use nuggets_core::{Capacity, Client, Input, Letter, Millis, Move, Name, Round, Server, Setup};
use std::hash::Hasher;
use std::sync::LazyLock;

nuggets_core::capacity!(pub Small { rows: 21, columns: 79, piles: 56, quests: 16, tasks: 64 });

pub type SmallServer = Server<u8, Small>;
pub type SmallClient = Client<4096>;

pub const MAP: &[u8] = b"+-----+   +---+\n|.....#####...|\n|..+..|   |...|\n+-----+   +---+\n";

pub static LOADED_MAP: LazyLock<Box<Map>> = LazyLock::new(|| {
    let mut map = Box::<Map>::default();
    map.load(MAP).unwrap();
    map
});

static BOOK: LazyLock<Vec<u8>> = LazyLock::new(|| {
    nuggets_map_tools::compile_quests("book", nuggets_maps::QUESTS.as_bytes(), &LOADED_MAP).unwrap()
});

pub fn setup() -> Setup<'static> {
    let mut setup = Setup::new(MAP, 1);
    setup.book = Book::from_bytes(&BOOK).ok();
    setup.rules.steal = true;
    setup.rules.drop_on_quit = true;
    setup.rules.keep_open = true;
    setup
}

pub fn options() -> Options {
    let mut options = Options::default();
    options.secret = Some([7; 16]);
    options
}

pub fn server() -> Box<SmallServer> {
    let mut server = Box::<SmallServer>::default();
    server.start(&setup(), options()).unwrap();
    server
}

/// Cuts an input into datagrams. Each has a byte for the target's own use, then a length byte.
pub fn datagrams(mut input: &[u8]) -> impl Iterator<Item = (u8, &[u8])> {
    std::iter::from_fn(move || {
        let [choice, len] = *input.split_off(..2)? else { return None };
        Some((choice, input.split_off(..usize::from(len).min(input.len()))?))
    })
}

/// Handles a datagram, checks the server, and returns what it sends.
pub fn exchange(server: &mut SmallServer, now: Millis, from: u8, datagram: &[u8]) -> Vec<Vec<u8>> {
    server.handle(now, from, datagram, |_, _| {});
    server.handle_timeouts(now, |_, _| {});
    let (mut buffer, mut sent) = ([0; 2048], Vec::new());
    while let Ok(transmit) = server.poll_transmit(now, &mut buffer) {
        sent.push(buffer[..transmit.len].to_vec());
        assert!(sent.len() < 500, "it never stops sending");
    }
    assert!(server.poll_at(now).is_none_or(|at| at > now), "its host would spin");
    check_gold(server.round());
    sent
}

pub fn check_gold(round: &Round<impl Capacity>) {
    let purses: u16 = round.standings().map(|row| row.purse).sum();
    assert_eq!(purses + round.unclaimed(), round.rules().gold);
}

/// A session's token, with which any bytes can be made to pass for its datagrams.
pub struct Token([u8; 16]);

impl Token {
    /// Has `client` call from `address`, and hands it the invite.
    pub fn obtain(
        server: &mut SmallServer,
        client: &mut SmallClient,
        address: u8,
        name: &str,
    ) -> Self {
        let mut buffer = [0; Client::MAX_DATAGRAM];
        client.call_with_offer(0, Name::new(name.as_bytes()), [address; 8]);
        let len = client.poll_transmit(0, &mut buffer).unwrap();
        let invite = exchange(server, 0, address, &buffer[..len]).remove(0);
        client.handle(0, &invite);
        Self::in_invite(&invite).unwrap()
    }

    pub fn in_invite(datagram: &[u8]) -> Option<Self> {
        datagram.strip_prefix(&[0x90])?.get(17..)?.first_chunk().copied().map(Self)
    }

    pub fn seal(&self, body: &[u8]) -> Vec<u8> {
        let mut hasher = siphasher::sip::SipHasher24::new_with_key(&self.0);
        hasher.write(body);
        [body, &hasher.finish().to_le_bytes()].concat()
    }
}

/// Does all that a host does with a client, and checks that its text is safe to print.
pub fn use_client(client: &mut SmallClient, now: Millis, choice: u8) {
    match choice {
        0 => client.leave(now),
        1..8 => _ = client.follow(Letter::from_index(choice.into())),
        _ => _ = Move::from_key(choice.into()).map(|key| client.press(key)),
    }
    let (mut buffer, mut sent) = ([0; Client::MAX_DATAGRAM], 0);
    while let Ok(len) = client.poll_transmit(now, &mut buffer) {
        sent += 1;
        assert!(len <= buffer.len() && sent < 500);
    }
    assert!(client.poll_at(now).is_none_or(|at| at > now), "its host would spin");
    let mut text = client.explanation().replace('\n', "") + &all_text(client.view());
    while let Some(notice) = client.poll_notice() {
        if let nuggets_core::client::Notice::Error(line) = notice {
            text += line.as_str();
        }
    }
    check_text(&text);
}

pub fn check_text(text: &str) {
    assert!(text.chars().all(|c| c == '\t' || !c.is_control()));
}

fn all_text(view: &View<4096>) -> String {
    let mut text: String = view.size().positions().map(|pos| view.symbol(pos)).collect();
    text.extend(view.standings().map(|row| row.name));
    if let Some(book) = view.book() {
        text.extend((0..book.quest_count()).map(|id| book.quest(id).unwrap().title));
        text.extend(book.badges(view.progress().completed()));
        (0..book.task_count()).for_each(|id| _ = book.task_state(id, view.progress()));
    }
    text
}

/// Two players sprint and step about.
pub fn play(setup: &Setup<'_>) {
    let (mut round, name) = (Box::<Round<Small>>::default(), Name::new(b"Ada").unwrap());
    if round.start(setup).is_err() {
        return;
    }
    (0..2).for_each(|_| _ = round.apply(Input::Join(&name)));
    for (index, key) in "LJHKnyUBlhkjLLuLHHJK".chars().enumerate() {
        let letter = Letter::from_index(index % 2).unwrap();
        round.apply(Input::Move(letter, Move::from_key(key).unwrap()));
        check_gold(&round);
    }
    round.write_display(Letter::from_index(0), &mut [0; 2048]).unwrap();
}

/// Plays with a compiled book, if it is one.
pub fn play_with_book(bytes: &[u8]) {
    if Book::from_bytes(bytes).is_ok() {
        let mut setup = Setup::new(MAP, 1);
        setup.book = Book::from_bytes(bytes.to_vec().leak()).ok();
        play(&setup);
    }
}

/// Puts the checksums of a recording right, so that its records are reached.
pub fn with_checksums(mut file: Vec<u8>) -> Vec<u8> {
    let (mut start, mut len, mut checksum) = (0, 10, 0);
    while let Some(frame) = file.get_mut(start..start + len + 4) {
        if start > 0 {
            frame[1] = !frame[0];
        }
        let mut hasher = crc32fast::Hasher::new_with_initial(checksum);
        hasher.update(&frame[..len]);
        checksum = hasher.finalize();
        frame[len..].copy_from_slice(&checksum.to_le_bytes());
        start += len + 4;
        len = 2 + file.get(start).copied().map_or(0, usize::from);
    }
    file
}
