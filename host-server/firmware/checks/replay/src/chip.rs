//! Plays a tape on a chip. The tape stays on the host, and is read through semihosting.

use crate::{Digest, Meter, Work, address, options};
use core::net::SocketAddrV4;
use nuggets_core::map::MapSource;
use nuggets_core::server::Event;
use nuggets_core::{Capacity, Input, Millis, Server, Setup};
use semihosting::fs::File;
use semihosting::io::Read;
use static_cell::ConstStaticCell;

const MAP: &[u8] = nuggets_maps::DEFAULT.text.as_bytes();

/// The default map's tiles other than rock.
pub const TILES: usize = count_tiles(MAP);
/// Its runs of room spots.
pub const RUNS: usize = count_runs(MAP);

nuggets_core::capacity! {
    /// Fits the default map, as the firmware's build fits the map that it is given.
    pub Fitted { rows: 21, columns: 79, tiles: TILES, runs: RUNS }
}

/// Holds the map file at first, and then each datagram in and out.
type Buffer = [u8; 1700];

/// A server for the map as text.
pub static SERVER: ConstStaticCell<Server<SocketAddrV4, Fitted>> =
    ConstStaticCell::new(Server::new());
static BUFFER: ConstStaticCell<Buffer> = ConstStaticCell::new([0; _]);

const fn count_tiles(mut map: &[u8]) -> usize {
    let mut tiles = 0;
    while let [symbol, rest @ ..] = map {
        tiles += symbol.is_ascii_graphic() as usize;
        map = rest;
    }
    tiles
}

const fn count_runs(mut map: &[u8]) -> usize {
    let mut runs = 0;
    while let [symbol, rest @ ..] = map {
        runs += (*symbol == b'.' && !matches!(rest, [b'.', ..])) as usize;
        map = rest;
    }
    runs
}

/// Plays the file `tape` in the emulator's working directory.
pub struct Player {
    buffer: &'static mut Buffer,
    /// The book as it was first read, since a game borrows it for good.
    #[cfg(feature = "full")]
    book: Option<nuggets_core::quest::Book<'static>>,
}

impl Player {
    /// There is only one.
    pub fn take() -> Self {
        Self {
            buffer: BUFFER.take(),
            #[cfg(feature = "full")]
            book: None,
        }
    }

    /// Plays the whole game. `choose_map` is given the tape's own map and seed.
    #[inline(never)]
    pub fn play<C: Capacity, M: MapSource<C> + ?Sized>(
        &mut self,
        server: &mut Server<SocketAddrV4, C>,
        choose_map: impl Fn(&[u8], u64) -> Setup<'_, M>,
        meter: &mut impl Meter,
    ) -> Digest {
        let mut tape = Tape(File::open(c"tape").expect("there is a tape"));
        self.start(&mut tape, server, choose_map, meter);
        let (mut digest, mut now) = (Digest::default(), 0);
        while let Some(time) = tape.array() {
            now = Millis::from_le_bytes(time);
            let from = address(tape.u16());
            if let datagram @ [_, ..] = tape.bytes(self.buffer) {
                meter.run(Work::Handle, &mut || {
                    let mut played = None;
                    server.handle(now, from, datagram, |_, event| {
                        if let Event::Played(Input::Move(_, key), outcome) = event {
                            played = Some((key, outcome));
                        }
                    });
                    played
                });
            }
            digest.drain(server, now, self.buffer, meter, |_, _| {});
        }
        digest.finish(server, now);
        digest
    }

    #[inline(never)]
    fn start<C: Capacity, M: MapSource<C> + ?Sized>(
        &mut self,
        tape: &mut Tape,
        server: &mut Server<SocketAddrV4, C>,
        choose_map: impl Fn(&[u8], u64) -> Setup<'_, M>,
        meter: &mut impl Meter,
    ) {
        let seed = u64::from_le_bytes(tape.array().expect("the tape has a seed"));

        #[cfg_attr(not(feature = "full"), expect(unused_mut, reason = "only quests have a book"))]
        let mut setup = choose_map(tape.bytes(self.buffer), seed);
        #[cfg(feature = "full")]
        {
            self.book = tape.book(self.book);
            setup.book = self.book;
        }
        #[cfg(not(feature = "full"))]
        assert!(tape.u16() == 0, "this build has no quests");
        meter.run(Work::Start, &mut || {
            server.start(&setup, options()).expect("the game fits");
            None
        });
    }
}

struct Tape(File);

impl Tape {
    #[cfg(feature = "full")]
    fn book(
        &mut self,
        known: Option<nuggets_core::quest::Book<'static>>,
    ) -> Option<nuggets_core::quest::Book<'static>> {
        use nuggets_core::quest::Book;
        static BOOK: ConstStaticCell<[u8; 4096]> = ConstStaticCell::new([0; _]);

        match BOOK.try_take() {
            Some(buffer) => Some(self.bytes(buffer))
                .filter(|bytes| !bytes.is_empty())
                .map(|bytes| Book::from_bytes(bytes).expect("the book is sound")),
            None => {
                (0..self.u16()).for_each(|_| _ = self.array::<1>());
                known
            }
        }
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
