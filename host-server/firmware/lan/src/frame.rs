//! Reading and writing Ethernet frames of ARP and of UDP over IPv4.

use core::net::{Ipv4Addr, SocketAddrV4};
use smoltcp::phy::ChecksumCapabilities;
pub use smoltcp::wire::EthernetAddress;
use smoltcp::wire::{ArpOperation, ArpPacket, ArpRepr, IpProtocol, Ipv4Packet, Ipv4Repr};
use smoltcp::wire::{ETHERNET_HEADER_LEN, EthernetFrame, EthernetProtocol, EthernetRepr};
use smoltcp::wire::{IPV4_HEADER_LEN, UDP_HEADER_LEN, UdpPacket, UdpRepr, checksum};

/// The length of a frame of ARP.
pub const ARP_BYTES: usize = ETHERNET_HEADER_LEN + 28;
/// The longest datagram that needs only one frame.
pub const LONGEST_WHOLE: usize = FRAGMENT_BYTES - UDP_HEADER_LEN;

const FRAGMENT_BYTES: usize = 1500 - IPV4_HEADER_LEN;
const HOP_LIMIT: u8 = 64;

/// A machine's two addresses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Machine {
    pub mac: EthernetAddress,
    pub ip: Ipv4Addr,
}

/// A port on a machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Endpoint {
    pub machine: Machine,
    pub port: u16,
}

impl Endpoint {
    pub fn address(self) -> SocketAddrV4 {
        SocketAddrV4::new(self.machine.ip, self.port)
    }
}

/// A frame that a server has use for.
#[derive(Debug, PartialEq, Eq)]
pub enum Frame<'a> {
    WhoHas { from: Machine, wanted: Ipv4Addr },
    Datagram { from: Endpoint, to: SocketAddrV4, payload: &'a [u8] },
}

impl<'a> Frame<'a> {
    /// `None` for any other frame, a damaged one, a fragment, or one that can't be answered.
    pub fn parse(bytes: &'a [u8]) -> Option<Self> {
        let frame = EthernetFrame::new_checked(bytes).ok()?;
        let (from, parsed) = match frame.ethertype() {
            EthernetProtocol::Arp => Self::parse_arp(frame.payload())?,
            EthernetProtocol::Ipv4 => Self::parse_udp(frame.src_addr(), frame.payload())?,
            _ => return None,
        };
        (from.mac.is_unicast() && !from.ip.is_multicast() && !from.ip.is_broadcast())
            .then_some(parsed)
    }

    fn parse_arp(bytes: &[u8]) -> Option<(Machine, Self)> {
        let ArpRepr::EthernetIpv4 {
            operation: ArpOperation::Request,
            source_hardware_addr: mac,
            source_protocol_addr: ip,
            target_protocol_addr: wanted,
            ..
        } = ArpRepr::parse(&ArpPacket::new_checked(bytes).ok()?).ok()?
        else {
            return None;
        };
        let from = Machine { mac, ip };
        Some((from, Self::WhoHas { from, wanted }))
    }

    fn parse_udp(mac: EthernetAddress, bytes: &'a [u8]) -> Option<(Machine, Self)> {
        let checks = ChecksumCapabilities::default();
        let packet = Ipv4Packet::new_checked(bytes).ok()?;
        let Ipv4Repr { src_addr: ip, dst_addr, next_header, .. } =
            Ipv4Repr::parse(&packet, &checks).ok()?;
        if next_header != IpProtocol::Udp || packet.more_frags() || packet.frag_offset() > 0 {
            return None;
        }
        let datagram = UdpPacket::new_checked(packet.payload()).ok()?;
        let ports = UdpRepr::parse(&datagram, &ip.into(), &dst_addr.into(), &checks).ok()?;
        let from = Endpoint { machine: Machine { mac, ip }, port: ports.src_port };
        let to = SocketAddrV4::new(dst_addr, ports.dst_port);
        (from.port != 0 && !ip.is_unspecified())
            .then(|| (from.machine, Self::Datagram { from, to, payload: datagram.payload() }))
    }
}

/// Whether a frame ends a datagram from `port`. Only a first fragment has the port, so any last
/// fragment counts.
pub fn ends_datagram_from(port: u16, bytes: &[u8]) -> bool {
    let frame = EthernetFrame::new_checked(bytes).ok();
    let packet = frame
        .filter(|frame| frame.ethertype() == EthernetProtocol::Ipv4)
        .and_then(|frame| Ipv4Packet::new_checked(frame.payload()).ok());
    packet.is_some_and(|packet| {
        let is_ours = packet.frag_offset() > 0 || packet.payload().starts_with(&port.to_be_bytes());
        packet.next_header() == IpProtocol::Udp && !packet.more_frags() && is_ours
    })
}

/// Writes the [`ARP_BYTES`] in which one machine tells another where it is.
pub fn emit_is_at(from: Machine, to: Machine, bytes: &mut [u8]) {
    let arp = ArpRepr::EthernetIpv4 {
        operation: ArpOperation::Reply,
        source_hardware_addr: from.mac,
        source_protocol_addr: from.ip,
        target_hardware_addr: to.mac,
        target_protocol_addr: to.ip,
    };
    arp.emit(&mut ArpPacket::new_unchecked(emit_header(from, to, EthernetProtocol::Arp, bytes)));
}

/// Returns the rest of the frame.
fn emit_header(from: Machine, to: Machine, kind: EthernetProtocol, bytes: &mut [u8]) -> &mut [u8] {
    let (header, rest) = bytes.split_at_mut(ETHERNET_HEADER_LEN);
    EthernetRepr { src_addr: from.mac, dst_addr: to.mac, ethertype: kind }
        .emit(&mut EthernetFrame::new_unchecked(header));
    rest
}

/// A datagram on its way out. Its frames are cut straight from the sender's buffer.
pub struct Outgoing<'a> {
    from: Machine,
    to: Machine,
    /// Tells the receiver which fragments belong together.
    ident: u16,
    header: [u8; UDP_HEADER_LEN],
    payload: &'a [u8],
    /// How much of the header and the payload has been written.
    offset: usize,
}

impl<'a> Outgoing<'a> {
    /// `None` if the payload is too long for UDP.
    pub fn new(from: Endpoint, to: Endpoint, ident: u16, payload: &'a [u8]) -> Option<Self> {
        let len = u16::try_from(IPV4_HEADER_LEN + UDP_HEADER_LEN + payload.len()).ok()?
            - IPV4_HEADER_LEN as u16;
        let mut header = UdpPacket::new_unchecked([0; UDP_HEADER_LEN]);
        header.set_src_port(from.port);
        header.set_dst_port(to.port);
        header.set_len(len);
        let (from, to) = (from.machine, to.machine);
        let sum = !checksum::combine(&[
            checksum::pseudo_header_v4(&from.ip, &to.ip, IpProtocol::Udp, len.into()),
            checksum::data(header.as_ref()),
            checksum::data(payload),
        ]);
        // Zero would mean that there is no checksum.
        header.set_checksum(if sum == 0 { 0xffff } else { sum });
        Some(Self { from, to, ident, header: header.into_inner(), payload, offset: 0 })
    }

    fn remaining(&self) -> usize {
        UDP_HEADER_LEN + self.payload.len() - self.offset
    }

    /// The length of the next frame, if one is left.
    pub fn next_len(&self) -> Option<usize> {
        let len = self.remaining().min(FRAGMENT_BYTES);
        (len > 0).then_some(ETHERNET_HEADER_LEN + IPV4_HEADER_LEN + len)
    }

    /// Writes the next frame into exactly [`Self::next_len`] bytes.
    pub fn emit_next(&mut self, bytes: &mut [u8]) {
        let (start, len) = (self.offset, self.remaining().min(FRAGMENT_BYTES));
        self.offset += len;
        let bytes = emit_header(self.from, self.to, EthernetProtocol::Ipv4, bytes);
        let mut packet = Ipv4Packet::new_unchecked(bytes);
        let header = Ipv4Repr {
            src_addr: self.from.ip,
            dst_addr: self.to.ip,
            next_header: IpProtocol::Udp,
            payload_len: len,
            hop_limit: HOP_LIMIT,
        };
        header.emit(&mut packet, &ChecksumCapabilities::ignored());
        packet.set_ident(self.ident);
        packet.set_dont_frag(false);
        packet.set_more_frags(self.remaining() > 0);
        packet.set_frag_offset(start as u16);
        packet.fill_checksum();

        let header = self.header.get(start..).unwrap_or_default();
        let (front, back) = packet.payload_mut().split_at_mut(header.len());
        front.copy_from_slice(header);
        back.copy_from_slice(&self.payload[start.saturating_sub(UDP_HEADER_LEN)..][..back.len()]);
    }
}
