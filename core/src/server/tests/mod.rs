mod classic;
#[cfg(feature = "sync")]
mod sight;
#[cfg(feature = "sync")]
mod sync;
#[cfg(feature = "heist")]
mod timed;

use super::*;
use std::prelude::rust_2024::*;

/// A server whose addresses are numbers, in virtual time.
struct Harness {
    server: Box<Server<u16>>,
    now: Millis,
}

impl Harness {
    fn new(setup: &Setup<'_>, options: Options) -> Self {
        let mut server = Box::<Server<u16>>::default();
        server.start(setup, options).unwrap();
        Self { server, now: 0 }
    }

    fn take(&mut self, from: u16, datagram: impl AsRef<[u8]>) {
        self.server.handle(self.now, from, datagram.as_ref(), |_, _| {});
    }

    fn drain(&mut self) -> Vec<(u16, Vec<u8>)> {
        let mut buffer = vec![0; self.server.max_datagram()];
        let next = || {
            let Transmit { to, len } = self.server.poll_transmit(self.now, &mut buffer).ok()?;
            Some((to, buffer[..len].to_vec()))
        };
        core::iter::from_fn(next).collect()
    }

    fn exchange(&mut self, from: u16, datagram: impl AsRef<[u8]>) -> Vec<(u16, Vec<u8>)> {
        self.take(from, datagram);
        self.drain()
    }
}
