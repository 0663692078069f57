//! A datagram that is written, and waits for room in the send buffer.

use super::peer::Peer;
use nuggets_core::{BufferTooSmall, MAX_DATAGRAM};
use std::io::{self, ErrorKind};

/// It holds one at a time, which is then still in the cache when the kernel copies it. Sending many
/// with one system call saves nothing that can be measured.
pub(crate) struct Outbox {
    bytes: Vec<u8>,
    /// Where it goes, and its length.
    waiting: Option<(Peer, usize)>,
}

impl Outbox {
    pub(super) fn new() -> Self {
        Self { bytes: vec![0; MAX_DATAGRAM], waiting: None }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.waiting.is_none()
    }

    /// Lets `write` add a datagram, unless one waits. Returns whether one waits now.
    pub(crate) fn fill(
        &mut self,
        write: impl FnOnce(&mut [u8]) -> nb::Result<(Peer, usize), BufferTooSmall>,
    ) -> Result<bool, BufferTooSmall> {
        if self.is_empty() {
            match write(&mut self.bytes) {
                Ok(transmit) => self.waiting = Some(transmit),
                Err(nb::Error::WouldBlock) => return Ok(false),
                Err(nb::Error::Other(error)) => return Err(error),
            }
        }
        Ok(true)
    }

    /// Returns whether it is empty now.
    pub(super) fn flush(
        &mut self,
        mut send: impl FnMut(Peer, &[u8]) -> io::Result<usize>,
        mut lost: impl FnMut(Peer, String),
    ) -> bool {
        while let Some((to, len)) = self.waiting {
            match send(to, &self.bytes[..len]) {
                Err(error) if error.kind() == ErrorKind::WouldBlock => return false,
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                Err(error) => lost(to, error.to_string()),
                Ok(_) => {}
            }
            self.waiting = None;
        }
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use nuggets_core::server::Options;
    use nuggets_core::{Server, Setup};

    #[test]
    fn a_full_buffer_delays_a_datagram_and_an_error_loses_only_that_one() {
        let peer = Peer::new(([127, 0, 0, 1], 9).into(), None);
        let (mut server, mut outbox) = (Box::<Server<Peer>>::default(), Outbox::new());
        server.start(&Setup::new(b"..", 1), Options::default()).unwrap();
        server.handle(0, peer, b"SPECTATE", |_, _| {});

        use ErrorKind::{ConnectionReset, Interrupted, WouldBlock};
        let errors = [Some(WouldBlock), Some(Interrupted), None, Some(ConnectionReset), None];
        let (mut errors, mut sent, mut losses) = (errors.into_iter(), Vec::new(), 0);
        let mut send = |_, datagram: &[u8]| match errors.next().unwrap() {
            Some(kind) => Err(kind.into()),
            None => {
                sent.extend_from_slice(&datagram[..4]);
                Ok(datagram.len())
            }
        };
        let mut flushes = Vec::new();
        let mut next = |space: &mut [u8]| server.poll_transmit(0, space).map(|it| (it.to, it.len));
        while outbox.fill(&mut next).unwrap() {
            flushes.push(outbox.flush(&mut send, |_, _| losses += 1));
        }
        assert_eq!((&sent[..], losses), (&b"GRIDDISP"[..], 1));
        assert_eq!(flushes, [false, true, true, true]);
    }
}
