//! A LAN of separate machines, each a whole smoltcp stack. The chip's cable is a loopback socket
//! that carries one Ethernet frame in each datagram.

use crate::twin::Wiring;
use anyhow::{Result, ensure};
use smoltcp::iface::{Config, Interface, SocketHandle, SocketSet};
use smoltcp::phy::{self, DeviceCapabilities, Medium};
use smoltcp::socket::icmp;
use smoltcp::socket::udp::{self, PacketBuffer, PacketMetadata};
use smoltcp::time::Instant;
use smoltcp::wire::{EthernetAddress, EthernetFrame, Icmpv4Packet, Icmpv4Repr, Ipv4Cidr};
use std::collections::VecDeque;
use std::net::{Ipv4Addr, UdpSocket};
use std::time::Duration;

const CHIP: (Ipv4Addr, u16) = (Ipv4Addr::new(10, 0, 2, 15), 7777);
const LONGEST_FRAME: usize = 1514;

#[derive(Default)]
struct Cable {
    arriving: VecDeque<Vec<u8>>,
    leaving: Vec<Vec<u8>>,
}

struct Arrival(Vec<u8>);
struct Departure<'a>(&'a mut Vec<Vec<u8>>);

impl phy::Device for Cable {
    type RxToken<'a> = Arrival;
    type TxToken<'a> = Departure<'a>;

    fn receive(&mut self, _: Instant) -> Option<(Arrival, Departure<'_>)> {
        Some((Arrival(self.arriving.pop_front()?), Departure(&mut self.leaving)))
    }

    fn transmit(&mut self, _: Instant) -> Option<Departure<'_>> {
        Some(Departure(&mut self.leaving))
    }

    fn capabilities(&self) -> DeviceCapabilities {
        let mut capabilities = DeviceCapabilities::default();
        capabilities.medium = Medium::Ethernet;
        capabilities.max_transmission_unit = LONGEST_FRAME;
        capabilities
    }
}

impl phy::RxToken for Arrival {
    fn consume<R, F: FnOnce(&[u8]) -> R>(self, read: F) -> R {
        read(&self.0)
    }
}

impl phy::TxToken for Departure<'_> {
    fn consume<R, F: FnOnce(&mut [u8]) -> R>(self, len: usize, write: F) -> R {
        write(self.0.push_mut(vec![0; len]))
    }
}

struct Machine {
    mac: EthernetAddress,
    cable: Cable,
    interface: Interface,
    sockets: SocketSet<'static>,
    socket: SocketHandle,
    is_plugged_in: bool,
}

impl Machine {
    fn new(number: u8) -> Result<Self> {
        let (mac, mut cable) = (EthernetAddress([2, 0, 0, 0, 0, number]), Cable::default());
        let mut interface = Interface::new(Config::new(mac.into()), &mut cable, Instant::now());
        let address = Ipv4Cidr::new(Ipv4Addr::new(10, 0, 2, 100 + number), 24);
        interface.update_ip_addrs(|addresses| addresses.extend([address.into()]));

        let buffer = || PacketBuffer::new(vec![PacketMetadata::EMPTY; 256], vec![0; 1 << 18]);
        let mut socket = udp::Socket::new(buffer(), buffer());
        socket.bind(50_000)?;
        let mut sockets = SocketSet::new(Vec::new());
        let socket = sockets.add(socket);
        Ok(Self { mac, cable, interface, sockets, socket, is_plugged_in: true })
    }

    fn socket(&mut self) -> &mut udp::Socket<'static> {
        self.sockets.get_mut(self.socket)
    }
}

pub struct Switch {
    uplink: UdpSocket,
    machines: Vec<Machine>,
}

impl Switch {
    pub fn new() -> Result<Self> {
        let uplink = UdpSocket::bind((Ipv4Addr::LOCALHOST, 0))?;
        socket2::SockRef::from(&uplink).set_recv_buffer_size(1 << 20)?;
        Ok(Self { uplink, machines: Vec::new() })
    }

    /// Where the chip is to send its frames.
    pub fn port(&self) -> Result<String> {
        Ok(self.uplink.local_addr()?.port().to_string())
    }

    /// The chip's first frame tells which port it has.
    pub fn wait_for_the_chip(&self) -> Result<()> {
        self.uplink.set_read_timeout(Some(Duration::from_secs(60)))?;
        self.uplink.connect(self.uplink.recv_from(&mut [0; LONGEST_FRAME])?.1)?;
        Ok(self.uplink.set_nonblocking(true)?)
    }

    /// One datagram arrives from beyond the LAN, by way of the first machine.
    pub fn send_from_afar(&mut self, ip: Ipv4Addr, datagram: &[u8]) -> Result<()> {
        let mut ends = udp::UdpMetadata::from(CHIP);
        ends.local_address = Some(ip.into());
        self.machines[0].socket().send_slice(datagram, ends)?;
        self.carry();
        Ok(())
    }

    /// Waits for the chip's answer.
    pub fn ping(&mut self, client: usize) -> Result<()> {
        let buffer = || icmp::PacketBuffer::new(vec![icmp::PacketMetadata::EMPTY], vec![0; 64]);
        let mut socket = icmp::Socket::new(buffer(), buffer());
        socket.bind(icmp::Endpoint::Ident(1))?;
        let request = Icmpv4Repr::EchoRequest { ident: 1, seq_no: 0, data: b"ping" };
        let bytes = socket.send(request.buffer_len(), CHIP.0.into())?;
        request.emit(&mut Icmpv4Packet::new_unchecked(bytes), &Default::default());
        let (socket, start) =
            (self.machines[client].sockets.add(socket), std::time::Instant::now());
        while !self.machines[client].sockets.get::<icmp::Socket>(socket).can_recv() {
            ensure!(start.elapsed() < Duration::from_secs(60), "the chip doesn't answer a ping");
            self.carry();
            std::thread::sleep(Duration::from_millis(1));
        }
        Ok(())
    }

    pub fn plug(&mut self, client: usize, is_plugged_in: bool) {
        self.machines[client].is_plugged_in = is_plugged_in;
    }
}

impl Wiring for Switch {
    fn add_client(&mut self) -> Result<()> {
        self.machines.push(Machine::new(self.machines.len().try_into()?)?);
        Ok(())
    }

    fn send(&mut self, client: usize, datagram: &[u8]) {
        // An unplugged machine fills its own queue.
        let _ = self.machines[client].socket().send_slice(datagram, CHIP);
    }

    fn receive(&mut self, client: usize, buffer: &mut [u8]) -> Option<usize> {
        Some(self.machines[client].socket().recv_slice(buffer).ok()?.0)
    }

    fn carry(&mut self) {
        let mut buffer = [0; 2 * LONGEST_FRAME];
        while let Ok(len) = self.uplink.recv(&mut buffer) {
            assert!(len <= LONGEST_FRAME, "a frame of {len} bytes");
            let to = EthernetFrame::new_checked(&buffer[..len]).expect("a frame").dst_addr();
            for machine in &mut self.machines {
                if machine.is_plugged_in && (to == machine.mac || to.is_broadcast()) {
                    machine.cable.arriving.push_back(buffer[..len].into());
                }
            }
        }
        for machine in &mut self.machines {
            machine.interface.poll(Instant::now(), &mut machine.cable, &mut machine.sockets);
            for frame in machine.cable.leaving.drain(..).filter(|_| machine.is_plugged_in) {
                // The chip may have finished already. Any other loss shows as a disagreement.
                let _ = self.uplink.send(&frame);
            }
        }
    }

    fn is_plugged_in(&self, client: usize) -> bool {
        self.machines[client].is_plugged_in
    }
}
