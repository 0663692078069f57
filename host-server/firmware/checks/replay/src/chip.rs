//! Plays a tape on a chip. The tape stays on the host, and is read through semihosting.

use crate::{Digest, address, options};
use core::net::SocketAddrV4;
use nuggets_core::{Millis, Server, Setup};
use semihosting::fs::File;
use semihosting::io::Read;
use static_cell::ConstStaticCell;

const MAP: &[u8] = nuggets_maps::DEFAULT.text.as_bytes();

nuggets_core::capacity! {
    /// Fits the default map, as the firmware's build fits the map that it is given.
    pub Fitted { rows: 21, columns: 79, tiles: count_tiles(MAP), runs: count_runs(MAP) }
}

/// The server that a tape is played into.
pub type ChipServer = Server<SocketAddrV4, Fitted>;

/// Holds the map file at first, and then each datagram in and out.
type Buffer = [u8; 1700];

static SERVER: ConstStaticCell<ChipServer> = ConstStaticCell::new(Server::new());
static BUFFER: ConstStaticCell<Buffer> = ConstStaticCell::new([0; _]);

const fn count_tiles(mut map: &[u8]) -> usize {
    let mut tiles = 0;
    while let [symbol, rest @ ..] = map {
        (tiles, map) = (tiles + symbol.is_ascii_graphic() as usize, rest);
    }
    tiles
}

const fn count_runs(mut map: &[u8]) -> usize {
    let mut runs = 0;
    while let [symbol, rest @ ..] = map {
        (runs, map) = (runs + (*symbol == b'.' && !matches!(rest, [b'.', ..])) as usize, rest);
    }
    runs
}

/// The tape that is being played.
pub struct Tape(File);

impl Tape {
    /// Opens the file `tape` in the emulator's working directory.
    pub fn open() -> Self {
        Self(File::open(c"tape").expect("there is a tape"))
    }

    /// Plays the whole game, giving each datagram to the server through `handle`.
    #[inline(never)]
    pub fn play(
        mut self,
        mut handle: impl FnMut(&mut ChipServer, Millis, SocketAddrV4, &[u8]),
    ) -> Digest {
        let (server, buffer) = (SERVER.take(), BUFFER.take());
        self.start(server, buffer);
        let (mut digest, mut now) = (Digest::default(), 0);
        while let Some(time) = self.array() {
            now = Millis::from_le_bytes(time);
            let from = address(self.u16());
            if let datagram @ [_, ..] = self.bytes(buffer) {
                handle(server, now, from, datagram);
            }
            digest.drain(server, now, buffer, |_, _| {});
        }
        digest.finish(server, now);
        digest
    }

    fn start(&mut self, server: &mut ChipServer, buffer: &mut Buffer) {
        let seed = u64::from_le_bytes(self.array().expect("the tape has a seed"));
        let setup = Setup::new(self.bytes(buffer), seed);
        server.start(&self.add_book(setup), options()).expect("the game fits");
    }

    #[cfg(feature = "full")]
    fn add_book<'a>(&mut self, mut setup: Setup<'a>) -> Setup<'a> {
        use nuggets_core::quest::Book;
        static BOOK: ConstStaticCell<[u8; Book::MAX_BYTES]> = ConstStaticCell::new([0; _]);

        if let book @ [_, ..] = self.bytes(BOOK.take()) {
            setup.book = Some(Book::from_bytes(book).expect("the book is sound"));
        }
        setup
    }

    #[cfg(not(feature = "full"))]
    fn add_book<'a>(&mut self, setup: Setup<'a>) -> Setup<'a> {
        assert!(self.u16() == 0, "this build has no quests");
        setup
    }

    fn array<const N: usize>(&mut self) -> Option<[u8; N]> {
        let mut array = [0; N];
        self.0.read_exact(&mut array).ok().map(|()| array)
    }

    fn u16(&mut self) -> u16 {
        u16::from_le_bytes(self.array().expect("the tape is whole"))
    }

    fn bytes<'a>(&mut self, buffer: &'a mut [u8]) -> &'a [u8] {
        let bytes = &mut buffer[..self.u16().into()];
        self.0.read_exact(bytes).expect("the tape is whole");
        bytes
    }
}
