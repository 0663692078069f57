//! The network on a model of the LM3S6965's controller, whose FIFO is as small as the real one.

use embedded_nal::{UdpClientStack, UdpFullStack};
use nuggets_lan::frame::{Endpoint, EthernetAddress, LONGEST_WHOLE, Machine, Outgoing};
use nuggets_lan::{Error, Neighbours, Network, Socket};
use smoltcp::phy::{self, DeviceCapabilities};
use smoltcp::time::Instant;
use smoltcp::wire::{EthernetFrame, Ipv4Cidr, Ipv4Packet, UdpPacket};
use std::cell::RefCell;
use std::collections::VecDeque;
use std::net::{Ipv4Addr, SocketAddr};

const FIFO_BYTES: usize = 2048;

#[derive(Default)]
struct Wire {
    fifo: VecDeque<Vec<u8>>,
    overflows: usize,
    /// One of these arrives during each frame that is sent.
    coming: VecDeque<Vec<u8>>,
    sent: Vec<Vec<u8>>,
}

impl Wire {
    fn arrive(&mut self, frame: Vec<u8>) {
        // Padded to 60 bytes, between a length and a CRC.
        let stored = |frame: &Vec<u8>| frame.len().max(60) + 6;
        if self.fifo.iter().chain([&frame]).map(stored).sum::<usize>() > FIFO_BYTES {
            self.overflows += 1;
        } else {
            self.fifo.push_back(frame);
        }
    }
}

#[derive(Clone, Copy)]
struct Controller<'a>(&'a RefCell<Wire>);

impl<'w> phy::Device for Controller<'w> {
    type RxToken<'a>
        = Self
    where
        'w: 'a;
    type TxToken<'a>
        = Self
    where
        'w: 'a;

    fn receive(&mut self, _: Instant) -> Option<(Self, Self)> {
        self.0.borrow().fifo.front().map(|_| (*self, *self))
    }

    fn transmit(&mut self, _: Instant) -> Option<Self> {
        Some(*self)
    }

    fn capabilities(&self) -> DeviceCapabilities {
        DeviceCapabilities::default()
    }
}

impl phy::RxToken for Controller<'_> {
    fn consume<R, F: FnOnce(&[u8]) -> R>(self, read: F) -> R {
        read(&self.0.borrow_mut().fifo.pop_front().unwrap())
    }
}

impl phy::TxToken for Controller<'_> {
    fn consume<R, F: FnOnce(&mut [u8]) -> R>(self, len: usize, write: F) -> R {
        let (mut wire, mut frame) = (self.0.borrow_mut(), vec![0; len]);
        let result = write(&mut frame);
        wire.sent.push(frame);
        if let Some(frame) = wire.coming.pop_front() {
            wire.arrive(frame);
        }
        result
    }
}

fn at(number: u8) -> Endpoint {
    let mac = EthernetAddress([2, 0, 0, 0, 0, number]);
    Endpoint { machine: Machine { mac, ip: Ipv4Addr::new(10, 0, 2, number) }, port: 7777 }
}

fn frame(from: Endpoint, to: Endpoint, payload: &[u8]) -> Vec<u8> {
    let mut outgoing = Outgoing::new(from, to, 0, payload).unwrap();
    let mut frame = vec![0; outgoing.next_len().unwrap()];
    outgoing.emit_next(&mut frame);
    frame
}

struct Chip<'a> {
    wire: &'a RefCell<Wire>,
    network: Network<Controller<'a>>,
    socket: Socket,
}

const CHIP: u8 = 200;

impl<'a> Chip<'a> {
    fn on(wire: &'a RefCell<Wire>) -> Self {
        let Machine { mac, ip } = at(CHIP).machine;
        let mut network = Network::new(Controller(wire), mac, Ipv4Cidr::new(ip, 24));
        let mut socket = network.socket().unwrap();
        network.bind(&mut socket, 7777).unwrap();
        Self { wire, network, socket }
    }

    fn receive(&mut self) -> Option<(SocketAddr, Vec<u8>)> {
        let mut buffer = [0; 2000];
        let (len, from) = self.network.receive(&mut self.socket, &mut buffer).ok()?;
        Some((from, buffer[..len].into()))
    }

    fn hear(&mut self, frame: Vec<u8>) -> Option<Vec<u8>> {
        self.wire.borrow_mut().arrive(frame);
        self.receive().map(|(_, payload)| payload)
    }

    fn send(&mut self, to: Endpoint, payload: &[u8]) -> Vec<Vec<u8>> {
        self.wire.borrow_mut().sent.clear();
        self.network.send_to(&mut self.socket, to.address().into(), payload).unwrap();
        self.wire.borrow().sent.clone()
    }

    fn mac_used_for(&mut self, to: Endpoint) -> EthernetAddress {
        EthernetFrame::new_checked(&self.send(to, b"hello")[0]).unwrap().dst_addr()
    }
}

#[test]
fn no_key_is_lost_while_a_whole_table_is_sent_its_displays() {
    let wire = RefCell::default();
    let mut chip = Chip::on(&wire);
    let senders: Vec<_> = (0..54).map(|key| at(1 + key % 26)).collect();
    wire.borrow_mut().coming =
        senders.iter().map(|from| frame(*from, at(CHIP), b"KEY l")).collect();

    assert!(!chip.network.is_backed_up());
    (1..=27).for_each(|seat| _ = chip.send(at(seat), &[b'.'; 1688]));
    assert!(chip.network.is_backed_up());

    let heard: Vec<_> = std::iter::from_fn(|| chip.receive()).collect();
    let keys = senders.iter().map(|from| (from.address().into(), b"KEY l".to_vec()));
    assert_eq!((wire.borrow().overflows, heard), (0, keys.collect()));
}

#[test]
fn a_datagram_of_any_length_goes_out_whole_with_its_checksum() {
    let wire = RefCell::default();
    let mut chip = Chip::on(&wire);
    for len in [0, 1, 1471, 1472, 1473, 1688, 2952, 2953, 6182, 65_507] {
        let payload: Vec<u8> = (0..len).map(|index| (index * 7 % 251) as u8).collect();
        let (frames, mut whole) = (chip.send(at(1), &payload), Vec::new());
        for (index, frame) in frames.iter().enumerate() {
            let packet = Ipv4Packet::new_checked(&frame[14..]).unwrap();
            assert!(frame.len() <= 1514 && packet.verify_checksum());
            assert_eq!(usize::from(packet.frag_offset()), whole.len());
            assert_eq!(packet.more_frags(), index + 1 < frames.len());
            whole.extend(packet.payload());
        }
        let datagram = UdpPacket::new_checked(&whole[..]).unwrap();
        assert!(datagram.verify_checksum(&at(CHIP).machine.ip.into(), &at(1).machine.ip.into()));
        assert_eq!(datagram.payload(), payload);
    }
    let refusal = chip.network.send_to(&mut chip.socket, at(1).address().into(), &[0; 65_508]);
    assert_eq!(refusal, Err(Error::TooLong.into()));
}

#[test]
fn an_answer_goes_to_where_that_machine_last_wrote_from() {
    let wire = RefCell::default();
    let mut chip = Chip::on(&wire);
    for router in [at(1), at(2)] {
        let machine = Machine { ip: Ipv4Addr::new(192, 0, 2, 9), ..router.machine };
        let distant = Endpoint { machine, port: 5 };
        chip.hear(frame(distant, at(CHIP), b"PLAY Ada")).unwrap();
        assert_eq!(chip.mac_used_for(distant), router.machine.mac);
    }
}

#[test]
fn strangers_crowd_out_only_machines_that_are_not_being_served() {
    let wire = RefCell::default();
    let mut chip = Chip::on(&wire);
    for number in 1..=2 * Neighbours::CAPACITY as u8 {
        chip.hear(frame(at(number), at(CHIP), b"hello")).unwrap();
        assert_eq!(chip.mac_used_for(at(1)), at(1).machine.mac);
    }
    assert_eq!(chip.mac_used_for(at(2)), EthernetAddress::BROADCAST);
}

#[test]
fn only_sound_datagrams_for_this_port_are_taken() {
    let wire = RefCell::default();
    let mut chip = Chip::on(&wire);
    let longest = [b'x'; LONGEST_WHOLE];
    assert_eq!(chip.hear(frame(at(1), at(CHIP), &longest)).unwrap(), longest);
    assert_eq!(chip.hear(frame(at(1), at(255), b"to all")).unwrap(), b"to all");

    assert_eq!(chip.hear(frame(at(1), at(CHIP), &[b'x'; LONGEST_WHOLE + 1])), None);
    assert_eq!(chip.hear(frame(at(1), at(2), b"KEY l")), None);
    assert_eq!(chip.hear(frame(at(1), Endpoint { port: 1, ..at(CHIP) }, b"KEY l")), None);
    assert_eq!(chip.hear(frame(Endpoint { port: 0, ..at(1) }, at(CHIP), b"KEY l")), None);
    assert_eq!(chip.hear(frame(at(255), at(CHIP), b"KEY l")), None);
    let sound = frame(at(1), at(CHIP), b"KEY l");
    // The controller checks the two MACs, with its CRC.
    for index in 12..sound.len() {
        let mut damaged = sound.clone();
        damaged[index] ^= 0x10;
        assert_eq!((chip.hear(damaged), chip.hear(sound[..index].into())), (None, None));
    }
}
