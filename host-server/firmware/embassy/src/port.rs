//! A UDP port that says whether each datagram left.

use crate::baked::MAX_DATAGRAM;
use crate::driver::Watch;
use crate::peer::Peer;
use core::net::SocketAddrV4;
use core::task::{Context, Poll, Waker};
use embassy_net::udp::{PacketMetadata, UdpMetadata, UdpSocket};
use embassy_net::{IpAddress, Stack};
use embassy_time::{Duration, Instant, with_deadline, with_timeout};
use nuggets_core::Millis;

/// smoltcp's fragmentation buffer, less the IP and UDP headers.
pub(crate) const LONGEST_DATAGRAM: usize = embassy_smoltcp::config::FRAGMENTATION_BUFFER_SIZE - 28;
/// Long enough to ask where the router is, which is all that a datagram can be waiting for.
const PATIENCE: Duration = Duration::from_millis(250);
const ARRIVALS: usize = 64;
/// So many keys, or one datagram that fills a frame and a few keys.
const INBOX_BYTES: usize = 2048;

/// A socket's storage.
pub(crate) struct Buffers {
    arrivals: [PacketMetadata; ARRIVALS],
    inbox: [u8; INBOX_BYTES],
    departures: [PacketMetadata; 1],
    outbox: [u8; MAX_DATAGRAM],
}

impl Buffers {
    pub(crate) const EMPTY: Self = Self {
        arrivals: [PacketMetadata::EMPTY; _],
        inbox: [0; _],
        departures: [PacketMetadata::EMPTY],
        outbox: [0; _],
    };
}

/// A datagram that didn't reach the driver.
pub(crate) struct Stuck;

pub(crate) struct Port<'a> {
    stack: Stack<'a>,
    socket: UdpSocket<'a>,
    watch: &'a Watch,
}

impl<'a> Port<'a> {
    pub(crate) fn open(stack: Stack<'a>, watch: &'a Watch, buffers: &'a mut Buffers) -> Self {
        let Buffers { arrivals, inbox, departures, outbox } = buffers;
        let mut socket = UdpSocket::new(stack, arrivals, inbox, departures, outbox);
        socket.bind(watch.port).expect("a new socket takes any port");
        watch.waiting.set(0);
        Self { stack, socket, watch }
    }

    /// Whether datagrams will be lost unless some are received before much more is sent.
    pub(crate) fn is_backed_up(&self) -> bool {
        self.watch.waiting.get() > ARRIVALS / 2
    }

    /// Hands the stack one datagram. It has room for no more until [`Self::flush`] has returned.
    pub(crate) fn queue(&mut self, to: SocketAddrV4, datagram: &[u8]) -> Result<(), Stuck> {
        self.watch.sent.reset();
        match self.socket.poll_send_to(datagram, to, &mut Context::from_waker(Waker::noop())) {
            Poll::Ready(Ok(())) => Ok(()),
            _ => Err(Stuck),
        }
    }

    /// After an error, open another port: this one would hold all else behind that datagram.
    pub(crate) async fn flush(&mut self) -> Result<(), Stuck> {
        let sent = with_timeout(PATIENCE, self.watch.sent.wait()).await;
        // If it was the processor that was held up, the stack hasn't had its turn yet.
        if sent.is_err() {
            with_timeout(PATIENCE / 10, self.watch.sent.wait()).await.map_err(|_| Stuck)?;
        }
        Ok(())
    }

    /// Gives `handle` the next datagram, where it lies in the socket, unless the deadline comes first.
    pub(crate) async fn receive(
        &mut self,
        deadline: Option<Millis>,
        handle: impl FnOnce(Peer, &[u8]),
    ) {
        let deadline = deadline.and_then(Instant::try_from_millis).unwrap_or(Instant::MAX);
        if with_deadline(deadline, self.socket.wait_recv_ready()).await.is_err() {
            return;
        }
        let subnet = self.stack.config_v4().map(|config| config.address);
        let read = |datagram: &[u8], from: UdpMetadata| {
            let (IpAddress::Ipv4(ip), port) = (from.endpoint.addr, from.endpoint.port);
            // Such a sender couldn't be answered.
            if port != 0 && !ip.is_unspecified() {
                handle(Peer::locate(SocketAddrV4::new(ip, port), subnet), datagram);
            }
        };
        let _may_be_late = with_deadline(deadline, self.socket.recv_from_with(read)).await;
        let left = self.watch.waiting.get().saturating_sub(1);
        self.watch.waiting.set(if self.socket.may_recv() { left } else { 0 });
    }
}
