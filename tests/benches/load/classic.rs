//! Classic clients that take turns to step. Each key waits until everyone has their display.

use crate::subject::{Figures, Meter, Subject};
use anyhow::{Context, Result};
use nuggets_core::MAX_DATAGRAM;
use nuggets_tests::Dice;
use nuggets_tests::classic::free_steps;
use rand::SeedableRng;
use rand::seq::IndexedRandom;
use std::net::UdpSocket;
use std::time::{Duration, Instant};

/// A server that is silent for this long has sent all that it will for a join.
const SETTLE: Duration = Duration::from_millis(30);

struct Member {
    socket: UdpSocket,
    display: Vec<u8>,
}

pub(crate) struct Crowd {
    subject: Subject,
    /// The spectator is last, and has no `@` to move.
    members: Vec<Member>,
    turn: usize,
    dice: Dice,
    buffer: Vec<u8>,
}

impl Crowd {
    pub(crate) fn join(subject: Subject, players: usize) -> Result<Self> {
        let (dice, buffer) = (Dice::seed_from_u64(1), vec![0; MAX_DATAGRAM]);
        let mut crowd = Self { subject, members: Vec::new(), turn: 0, dice, buffer };
        for request in (0..players).map(|n| format!("PLAY walker {n}")).chain(["SPECTATE".into()]) {
            let socket = UdpSocket::bind("127.0.0.1:0")?;
            socket.connect(crowd.subject.address)?;
            socket.set_read_timeout(Some(Duration::from_secs(5)))?;
            socket.send(request.as_bytes())?;
            crowd.members.push(Member { socket, display: Vec::new() });
            crowd.await_display(crowd.members.len() - 1)?;
            crowd.catch_up()?;
        }
        std::thread::sleep(SETTLE);
        crowd.catch_up()?;
        crowd.subject.meter = Meter::default();
        Ok(crowd)
    }

    fn await_display(&mut self, index: usize) -> Result<()> {
        let context = || format!("{} stopped sending displays", self.subject.name());
        let (member, mut lens) = (&mut self.members[index], Vec::new());
        loop {
            let len = member.socket.recv(&mut self.buffer).with_context(context)?;
            lens.push(len);
            if self.buffer[..len].starts_with(b"DISPLAY") {
                self.buffer[..len].clone_into(&mut member.display);
                break;
            }
        }
        lens.into_iter().for_each(|len| self.subject.meter.count(len));
        Ok(())
    }

    fn catch_up(&mut self) -> Result<()> {
        for index in 0..self.members.len() {
            self.members[index].socket.set_nonblocking(true)?;
            while self.await_display(index).is_ok() {}
            self.members[index].socket.set_nonblocking(false)?;
        }
        Ok(())
    }

    /// With `interval` zero, each key follows the last at once.
    pub(crate) fn press_for(&mut self, spell: Duration, interval: Duration) -> Result<()> {
        let (start, mut due) = (Instant::now(), Instant::now());
        self.subject.begin_spell();
        while start.elapsed() < spell {
            self.turn = (self.turn + 1) % self.members.len();
            let steps = free_steps(&self.members[self.turn].display);
            let Some(key) = steps.choose(&mut self.dice).copied() else { continue };
            due += interval;
            std::thread::sleep(due.saturating_duration_since(Instant::now()));
            self.press(key)?;
        }
        self.subject.end_spell();
        Ok(())
    }

    fn press(&mut self, key: u8) -> Result<()> {
        let (mover, sent_at) = (self.turn, Instant::now());
        let len = self.members[mover].socket.send(&[b"KEY ", &[key][..]].concat())?;
        self.await_display(mover)?;
        let meter = &mut self.subject.meter;
        meter.latencies.push(sent_at.elapsed());
        meter.count(len);
        meter.keys += 1;
        // From the last back, so that the driver wakes once, as seldom as it can.
        let mut others = (0..self.members.len()).rev().filter(|index| *index != mover);
        others.try_for_each(|index| self.await_display(index))
    }

    pub(crate) fn figures(self) -> Figures {
        self.subject.figures()
    }
}
