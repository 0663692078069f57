//! Sync clients that each walk at random, at their own steady pace.

use crate::subject::{Figures, Meter, Subject};
use anyhow::{Result, ensure};
use mio::net::UdpSocket;
use mio::{Events, Interest, Poll, Token};
use nuggets_core::client::Phase;
use nuggets_core::map::Direction;
use nuggets_core::view::Occupant;
use nuggets_core::{Client, Millis, Move, Name};
use nuggets_session::{Channel, Credential};
use nuggets_tests::Dice;
use rand::seq::IteratorRandom;
use rand::{RngExt, SeedableRng};
use std::time::{Duration, Instant};

struct Member {
    socket: UdpSocket,
    client: Box<Client>,
    channel: Channel,
    next_key_at: Millis,
}

pub(crate) struct Crowd {
    subject: Subject,
    members: Vec<Member>,
    poll: Poll,
    start: Instant,
    dice: Dice,
}

impl Crowd {
    pub(crate) fn join(subject: Subject, players: usize, is_private: bool) -> Result<Self> {
        let (poll, mut dice, mut members) = (Poll::new()?, Dice::seed_from_u64(1), Vec::new());
        for name in (0..players).map(|n| Name::new(format!("walker {n}").as_bytes())).chain([None])
        {
            let mut socket = UdpSocket::bind(([127, 0, 0, 1], 0).into())?;
            socket.connect(subject.address)?;
            poll.registry().register(&mut socket, Token(members.len()), Interest::READABLE)?;
            let mut client = Box::<Client>::default();
            client.call_with_offer(0, name, dice.random());
            let channel = if is_private {
                Channel::new(Credential::kept(dice.random()), None, dice.random())
            } else {
                Channel::plain()
            };
            members.push(Member { socket, client, channel, next_key_at: Millis::MAX });
        }
        let mut crowd = Self { subject, members, poll, start: Instant::now(), dice };
        crowd.run(Duration::from_secs(1), 0)?;
        ensure!(crowd.members.iter().all(|member| member.channel.is_private() == is_private));
        crowd.subject.meter = Meter::default();
        Ok(crowd)
    }

    fn now(&self) -> Millis {
        self.start.elapsed().as_millis() as Millis
    }

    pub(crate) fn walk_for(&mut self, spell: Duration, interval: Duration) -> Result<()> {
        // While the other servers had their turns, this one repeated itself to clients that slept.
        let meter = std::mem::take(&mut self.subject.meter);
        self.members.iter_mut().for_each(|member| member.next_key_at = Millis::MAX);
        self.run(Duration::from_millis(400), 0)?;
        self.subject.meter = meter;

        let (now, interval) = (self.now(), interval.as_millis() as Millis);
        for member in self.members.iter_mut().filter(|member| member.client.view().me().is_some()) {
            member.next_key_at = now + self.dice.random_range(..interval);
        }
        self.subject.begin_spell();
        self.run(spell, interval)?;
        self.subject.end_spell();
        Ok(())
    }

    fn run(&mut self, spell: Duration, interval: Millis) -> Result<()> {
        let end = self.now() + spell.as_millis() as Millis;
        let (mut events, mut buffer) = (Events::with_capacity(64), [0; 1500]);
        while self.now() < end {
            let (now, mut wake_at) = (self.now(), end);
            let meter = &mut self.subject.meter;
            for Member { socket, client, channel, next_key_at } in &mut self.members {
                while let Ok(len) = socket.recv(&mut buffer) {
                    meter.count(len);
                    channel.handle(now, client, &buffer[..len]);
                }
                if now >= *next_key_at {
                    let view = client.view();
                    // The game must outlast the benchmark, so gold is left where it lies.
                    let is_free = |pos| {
                        view.tile(pos).is_spot() && view.occupant(pos) != Some(Occupant::Gold)
                    };
                    let is_open =
                        |way: &Direction| view.me().is_some_and(|me| is_free(me.step(*way)));
                    let way = Direction::ALL.into_iter().filter(is_open).choose(&mut self.dice);
                    meter.keys +=
                        usize::from(way.is_some_and(|way| client.press(Move::Step(way)).is_ok()));
                    *next_key_at += interval;
                }
                while let Ok(len) = channel.poll_transmit(now, client, &mut buffer) {
                    meter.count(socket.send(&buffer[..len])?);
                }
                wake_at =
                    wake_at.min(*next_key_at).min(channel.poll_at(now, client).unwrap_or(end));
            }
            self.poll
                .poll(&mut events, Some(Duration::from_millis(wake_at.saturating_sub(now))))?;
        }
        let is_playing =
            |member: &Member| member.client.phase() == Phase::Playing && member.client.is_synced();
        ensure!(self.members.iter().all(is_playing), "a sync client is not in the game");
        Ok(())
    }

    pub(crate) fn figures(self) -> Figures {
        self.subject.figures()
    }
}
