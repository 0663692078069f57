//! A client and its end of a session, as a program has them.

use super::network::{Address, Datagram};
use crate::Dice;
use nuggets_core::{Client, Millis, Name};
use nuggets_session::{Channel, Credential, Password};
use rand::RngExt;
use std::ops::{Deref, DerefMut};

pub(super) struct Station {
    client: Box<Client>,
    channel: Channel,
}

impl Station {
    pub(super) fn new() -> Self {
        Self { client: Box::default(), channel: Channel::plain() }
    }

    /// Without a credential it offers only the plain sync protocol, as a chip does.
    pub(super) fn offer(
        &mut self,
        now: Millis,
        name: Option<Name>,
        (credential, password): (Option<Credential>, Option<Password>),
        dice: &mut Dice,
    ) {
        self.client.call_with_offer(now, name, dice.random());
        self.channel = match credential {
            Some(credential) => Channel::new(credential, password, dice.random()),
            None => Channel::plain(),
        };
    }

    pub(super) fn handle(&mut self, now: Millis, datagram: &[u8]) {
        self.channel.handle(now, &mut self.client, datagram);
    }

    pub(super) fn poll_at(&self, now: Millis) -> Option<Millis> {
        self.channel.poll_at(now, &self.client)
    }

    pub(super) fn poll_transmit(&mut self, now: Millis, from: Address) -> Option<Datagram> {
        let mut buffer = [0; Channel::MAX_DATAGRAM];
        let len = self.channel.poll_transmit(now, &mut self.client, &mut buffer).ok()?;
        Some(Datagram { is_to_server: true, client: from, bytes: buffer[..len].into() })
    }
}

impl Deref for Station {
    type Target = Client;

    fn deref(&self) -> &Client {
        &self.client
    }
}

impl DerefMut for Station {
    fn deref_mut(&mut self) -> &mut Client {
        &mut self.client
    }
}
