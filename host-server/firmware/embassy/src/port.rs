//! A UDP port that says whether each datagram left.

use crate::baked::MAX_DATAGRAM;
use crate::driver::Watch;
use core::net::SocketAddrV4;
use embassy_net::udp::{PacketMetadata, UdpSocket};
use embassy_net::{IpAddress, Stack};
use embassy_time::{Duration, Instant, with_deadline, with_timeout};
use nuggets_core::Millis;
use nuggets_lan::frame::LONGEST_WHOLE;

/// smoltcp's fragmentation buffer, as chosen in `Cargo.toml`, less the IP and UDP headers.
pub(crate) const LONGEST_DATAGRAM: usize = embassy_smoltcp::config::FRAGMENTATION_BUFFER_SIZE - 28;
/// Long enough to ask where the router is, which is all that a datagram can be waiting for.
const PATIENCE: Duration = Duration::from_millis(250);
const ARRIVALS: usize = 64;

/// A socket's storage.
pub(crate) struct Buffers {
    arrivals: [PacketMetadata; ARRIVALS],
    inbox: [u8; 2 * LONGEST_WHOLE],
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
    socket: UdpSocket<'a>,
    watch: &'a Watch,
}

impl<'a> Port<'a> {
    pub(crate) fn open(stack: Stack<'a>, watch: &'a Watch, buffers: &'a mut Buffers) -> Self {
        let Buffers { arrivals, inbox, departures, outbox } = buffers;
        let mut socket = UdpSocket::new(stack, arrivals, inbox, departures, outbox);
        socket.bind(watch.port).expect("a new socket takes any port");
        watch.waiting.set(0);
        Self { socket, watch }
    }

    /// Whether datagrams will be lost unless some are received before much more is sent.
    pub(crate) fn is_backed_up(&self) -> bool {
        self.watch.waiting.get() > ARRIVALS / 2
    }

    /// After an error, open another port: this one would hold all else behind that datagram.
    pub(crate) async fn send(&mut self, to: SocketAddrV4, datagram: &[u8]) -> Result<(), Stuck> {
        self.watch.sent.reset();
        self.socket.send_to(datagram, to).await.map_err(|_| Stuck)?;
        let sent = with_timeout(PATIENCE, self.watch.sent.wait()).await;
        // If it was the processor that was held up, the stack hasn't had its turn yet.
        if sent.is_err() {
            with_timeout(PATIENCE / 10, self.watch.sent.wait()).await.map_err(|_| Stuck)?;
        }
        Ok(())
    }

    /// `None` at the deadline, and for a datagram that can't be answered.
    pub(crate) async fn receive(
        &mut self,
        deadline: Option<Millis>,
        buffer: &mut [u8],
    ) -> Option<(SocketAddrV4, usize)> {
        let deadline = deadline.and_then(Instant::try_from_millis).unwrap_or(Instant::MAX);
        let (len, from) =
            with_deadline(deadline, self.socket.recv_from(buffer)).await.ok()?.ok()?;
        self.watch
            .waiting
            .update(|count| if self.socket.may_recv() { count.saturating_sub(1) } else { 0 });
        let (IpAddress::Ipv4(ip), port) = (from.endpoint.addr, from.endpoint.port);
        (port != 0 && !ip.is_unspecified()).then_some((SocketAddrV4::new(ip, port), len))
    }
}
