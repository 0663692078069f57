//! Datagrams that are written and wait to be sent, so that one system call can send many.

use super::peer::Peer;
use crate::files::plain;
use nuggets_core::server::Transmit;
use nuggets_core::{BufferTooSmall, MAX_DATAGRAM};
use std::io::{self, ErrorKind};
use std::ops::Range;

const BATCH_DATAGRAMS: usize = 32;
/// A batch ends at this size, so that it is still in the cache when the kernel copies it.
const BATCH_BYTES: usize = 64 << 10;

pub(crate) struct Outbox {
    bytes: Vec<u8>,
    waiting: Vec<(Peer, Range<usize>)>,
}

impl Outbox {
    pub(super) fn new() -> Self {
        Self { bytes: vec![0; BATCH_BYTES + MAX_DATAGRAM], waiting: Vec::new() }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.waiting.is_empty()
    }

    /// Lets `write` add datagrams. Returns whether it ran out of them before the batch was full.
    pub(crate) fn fill(
        &mut self,
        mut write: impl FnMut(&mut [u8]) -> nb::Result<Transmit<Peer>, BufferTooSmall>,
    ) -> Result<bool, BufferTooSmall> {
        let mut used = self.waiting.last().map_or(0, |(_, range)| range.end);
        while used < BATCH_BYTES && self.waiting.len() < BATCH_DATAGRAMS {
            let Transmit { to, len, .. } = match write(&mut self.bytes[used..]) {
                Ok(transmit) => transmit,
                Err(nb::Error::WouldBlock) => return Ok(true),
                Err(nb::Error::Other(error)) => return Err(error),
            };
            self.waiting.push((to, used..used + len));
            used += len;
        }
        Ok(false)
    }

    /// `send` takes as many as it can from the front of a batch, or fails on the first.
    pub(super) fn flush(
        &mut self,
        mut send: impl FnMut(&[(Peer, &[u8])]) -> io::Result<usize>,
        mut lost: impl FnMut(Peer, String),
    ) -> bool {
        let batch: Vec<_> =
            self.waiting.iter().map(|(to, at)| (*to, &self.bytes[at.clone()])).collect();
        let mut done = 0;
        while done < batch.len() {
            match send(&batch[done..]) {
                Ok(count) => done += count,
                Err(error) if error.kind() == ErrorKind::WouldBlock => break,
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => {
                    lost(batch[done].0, plain(&error));
                    done += 1;
                }
            }
        }
        self.waiting.drain(..done);
        self.waiting.is_empty()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_buffer_delays_a_datagram_and_an_error_loses_only_that_one() {
        let peer = Peer { remote: ([127, 0, 0, 1], 9).into(), local: None };
        let mut outbox = Outbox::new();
        outbox.bytes[..3].copy_from_slice(b"abc");
        outbox.waiting.extend((0..3).map(|index| (peer, index..index + 1)));

        let errors = [None, Some(ErrorKind::WouldBlock), Some(ErrorKind::ConnectionReset), None];
        let (mut errors, mut sent, mut losses) = (errors.into_iter(), Vec::new(), 0);
        let mut send = |batch: &[(Peer, &[u8])]| match errors.next().unwrap() {
            Some(kind) => Err(kind.into()),
            None => {
                sent.extend_from_slice(batch[0].1);
                Ok(1)
            }
        };
        assert!(!outbox.flush(&mut send, |_, _| losses += 1));
        assert!(outbox.flush(&mut send, |_, _| losses += 1));
        assert_eq!((&sent[..], losses), (&b"ac"[..], 1));
    }
}
