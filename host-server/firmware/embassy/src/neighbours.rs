//! Where each machine's datagrams last came from.

use crate::frame::Machine;

/// The machines that wrote most recently. No entry expires.
pub(crate) struct Neighbours(heapless::Vec<Machine, { Self::CAPACITY }, u8>);

impl Neighbours {
    /// Every seat, and nearly as many strangers.
    pub(crate) const CAPACITY: usize = 48;

    pub(crate) const fn new() -> Self {
        Self(heapless::Vec::new())
    }

    /// Notes where a machine is, and returns whether that is news.
    pub(crate) fn learn(&mut self, machine: Machine) -> bool {
        let is_news = !self.0.contains(&machine);
        self.0.retain(|known| known.ip != machine.ip);
        if self.0.is_full() {
            self.0.remove(0);
        }
        let _there_is_room = self.0.push(machine);
        is_news
    }

    /// The least recent first.
    pub(crate) fn as_slice(&self) -> &[Machine] {
        &self.0
    }
}
