//! Queues incoming datagrams, so that a flood delays only its own sender.
//!
//! Left in the socket, a flood would fill its buffer, and the system would drop everyone's keys
//! alike. The costly part of a key is updating every client, so a flooder's keys wait behind all
//! the others, and share one update.

use super::peer::Peer;
use nuggets_core::Millis;
use std::collections::{HashMap, VecDeque};

/// A sender with this many datagrams waiting is flooding. One that waits for answers never is.
const FLOOD_DEPTH: u32 = 128;
/// A sender counts as flooding for as long as it sends this many datagrams in each window.
const FLOOD_RATE: u32 = 16;
pub(crate) const FLOOD_WINDOW_MS: Millis = 10;
/// For each of the two queues, counting a datagram as at least `LEAST_BYTES`.
const MOST_BYTES: usize = 256 << 10;
const LEAST_BYTES: usize = 64;

#[derive(Default)]
struct Sender {
    waiting: u32,
    in_window: u32,
    is_flooding: bool,
}

#[derive(Default)]
struct Queue {
    datagrams: VecDeque<(Peer, Vec<u8>)>,
    bytes: usize,
}

#[derive(Default)]
pub(crate) struct Inbox {
    ordinary: Queue,
    floods: Queue,
    senders: HashMap<Peer, Sender>,
    window_ends_at: Millis,
}

impl Inbox {
    pub(crate) fn is_empty(&self) -> bool {
        self.ordinary.bytes + self.floods.bytes == 0
    }

    /// If there is no room, new datagrams are best left in the socket.
    pub(crate) fn has_room(&self) -> bool {
        self.ordinary.bytes < MOST_BYTES
    }

    pub(crate) fn put(&mut self, from: Peer, datagram: &[u8]) {
        let sender = self.senders.entry(from).or_default();
        sender.in_window += 1;
        sender.is_flooding |= sender.waiting >= FLOOD_DEPTH;
        let queue = if sender.is_flooding { &mut self.floods } else { &mut self.ordinary };
        if queue.bytes < MOST_BYTES {
            sender.waiting += 1;
            queue.bytes += datagram.len().max(LEAST_BYTES);
            queue.datagrams.push_back((from, datagram.into()));
        }
    }

    /// The next datagram, and whether it is part of a flood. Each sender's come in their order.
    pub(crate) fn take(&mut self, now: Millis) -> Option<(Peer, Vec<u8>, bool)> {
        if now >= self.window_ends_at {
            self.window_ends_at = now + FLOOD_WINDOW_MS;
            self.senders.retain(|_, sender| {
                let is_still_fast = std::mem::take(&mut sender.in_window) >= FLOOD_RATE;
                sender.waiting > 0 || (sender.is_flooding && is_still_fast)
            });
        }
        let queue = if self.ordinary.bytes > 0 { &mut self.ordinary } else { &mut self.floods };
        let (from, datagram) = queue.datagrams.pop_front()?;
        queue.bytes -= datagram.len().max(LEAST_BYTES);
        let sender = self.senders.get_mut(&from)?;
        sender.waiting -= 1;
        Some((from, datagram, sender.is_flooding))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn peer(port: u16) -> Peer {
        Peer::new(([127, 0, 0, 1], port).into(), None)
    }

    #[test]
    fn a_flood_waits_behind_the_others_loses_only_its_own_and_is_forgiven() {
        let mut inbox = Inbox::default();
        (0..20_000u16).for_each(|count| inbox.put(peer(1), &count.to_be_bytes()));
        inbox.put(peer(2), b"KEY h");
        let taken: Vec<_> = std::iter::from_fn(|| inbox.take(0)).collect();
        assert_eq!(taken[128], (peer(2), b"KEY h".into(), false));
        let flood = || taken.iter().filter(|(from, ..)| *from == peer(1));
        assert!(flood().all(|(.., is_flood)| *is_flood) && flood().is_sorted_by_key(|it| &it.1));
        assert_eq!(flood().count(), 128 + 4096);

        assert_eq!(inbox.take(10), None);
        inbox.put(peer(1), b"KEY h");
        assert_eq!(inbox.take(10), Some((peer(1), b"KEY h".into(), false)));
    }
}
