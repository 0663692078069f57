//! Where each machine's datagrams last came from.

use crate::frame::Machine;
use core::net::Ipv4Addr;

/// The machines that wrote, or were written to, most recently. No entry expires.
#[derive(Default)]
pub struct Neighbours(heapless::Vec<Machine, { Self::CAPACITY }, u8>);

impl Neighbours {
    /// Every seat, and nearly as many strangers.
    pub const CAPACITY: usize = 48;

    pub const fn new() -> Self {
        Self(heapless::Vec::new())
    }

    /// Notes where a machine is, and returns whether that is news.
    pub fn learn(&mut self, machine: Machine) -> bool {
        let known = self.find(machine.ip);
        match known {
            Some(_) => _ = self.0.pop(),
            None if self.0.is_full() => _ = self.0.remove(0),
            None => {}
        }
        let _there_is_room = self.0.push(machine);
        known != Some(machine)
    }

    /// Looks a machine up, which makes it the last to be forgotten.
    pub fn find(&mut self, ip: Ipv4Addr) -> Option<Machine> {
        let machine = self.0.remove(self.0.iter().position(|machine| machine.ip == ip)?);
        let _there_is_room = self.0.push(machine);
        Some(machine)
    }

    /// The least recent first.
    pub fn as_slice(&self) -> &[Machine] {
        &self.0
    }
}
