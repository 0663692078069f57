//! The little that [`Watchful`](crate::Watchful) needs to know of Ethernet frames.

use core::net::{Ipv4Addr, SocketAddrV4};
use embassy_smoltcp::phy::ChecksumCapabilities;
pub(crate) use embassy_smoltcp::wire::EthernetAddress;
use embassy_smoltcp::wire::{ArpOperation, ArpPacket, ArpRepr, IpProtocol, Ipv4Packet};
use embassy_smoltcp::wire::{ETHERNET_HEADER_LEN, EthernetFrame, EthernetProtocol, EthernetRepr};
use embassy_smoltcp::wire::{UdpPacket, UdpRepr};

/// The length of a frame of ARP.
pub(crate) const ARP_BYTES: usize = ETHERNET_HEADER_LEN + 28;

/// A machine's two addresses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Machine {
    pub(crate) mac: EthernetAddress,
    pub(crate) ip: Ipv4Addr,
}

/// A frame's packet, if that is all or part of a UDP datagram.
fn udp_packet(bytes: &[u8]) -> Option<Ipv4Packet<&[u8]>> {
    let frame = EthernetFrame::new_checked(bytes).ok()?;
    let packet = Ipv4Packet::new_checked(frame.payload()).ok()?;
    if frame.ethertype() != EthernetProtocol::Ipv4 || packet.next_header() != IpProtocol::Udp {
        return None;
    }
    Some(packet)
}

/// The sender and the destination of a whole, sound datagram from one machine to one other.
pub(crate) fn datagram_ends(bytes: &[u8]) -> Option<(Machine, SocketAddrV4)> {
    let (frame, packet) = (EthernetFrame::new_checked(bytes).ok()?, udp_packet(bytes)?);
    let is_whole = !packet.more_frags() && packet.frag_offset() == 0;
    let is_unicast = frame.src_addr().is_unicast() && frame.dst_addr().is_unicast();
    if !is_whole || !is_unicast {
        return None;
    }
    let (from, to) = (packet.src_addr(), packet.dst_addr());
    let datagram = UdpPacket::new_checked(packet.payload()).ok()?;
    let checks = ChecksumCapabilities::default();
    let ports = UdpRepr::parse(&datagram, &from.into(), &to.into(), &checks).ok()?;
    Some((Machine { mac: frame.src_addr(), ip: from }, SocketAddrV4::new(to, ports.dst_port)))
}

/// Whether a frame ends a datagram from `port`. Only a first fragment has the port, so any last
/// fragment counts.
pub(crate) fn ends_datagram_from(port: u16, bytes: &[u8]) -> bool {
    let Some(packet) = udp_packet(bytes) else { return false };
    let is_ours = packet.frag_offset() > 0 || packet.payload().starts_with(&port.to_be_bytes());
    is_ours && !packet.more_frags()
}

/// Writes the [`ARP_BYTES`] in which one machine tells another where it is.
pub(crate) fn emit_is_at(from: Machine, to: Machine, bytes: &mut [u8]) {
    let mut frame = EthernetFrame::new_unchecked(bytes);
    EthernetRepr { src_addr: from.mac, dst_addr: to.mac, ethertype: EthernetProtocol::Arp }
        .emit(&mut frame);
    let arp = ArpRepr::EthernetIpv4 {
        operation: ArpOperation::Reply,
        source_hardware_addr: from.mac,
        source_protocol_addr: from.ip,
        target_hardware_addr: to.mac,
        target_protocol_addr: to.ip,
    };
    arp.emit(&mut ArpPacket::new_unchecked(frame.payload_mut()));
}
