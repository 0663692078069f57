//! The Embassy server on the desktop, at 10.0.2.15. Its Ethernet is a loopback socket that carries
//! one frame in each datagram, as QEMU's `-nic socket` does.
//!
//! usage: desktop SWITCH_PORT [SEED [BOTS]]

use anyhow::{Context as _, Result};
use core::task::Context;
use embassy_executor::Spawner;
use embassy_net::driver::{self, Capabilities, Driver, HardwareAddress, LinkState};
use embassy_net::{Config, Ipv4Cidr, Runner, StackResources, StaticConfigV4};
use embassy_sync::waitqueue::AtomicWaker;
use nuggets_embassy::{PORT, Watch, Watchful, serve};
use std::net::{Ipv4Addr, UdpSocket};
use std::sync::mpsc::{Receiver, sync_channel};

const ADDRESS: Ipv4Cidr = Ipv4Cidr::new(Ipv4Addr::new(10, 0, 2, 15), 24);
const ROUTER: Ipv4Addr = Ipv4Addr::new(10, 0, 2, 2);
const LONGEST_FRAME: usize = 1514;

static ARRIVAL: AtomicWaker = AtomicWaker::new();

struct Cable {
    socket: UdpSocket,
    arrivals: Receiver<Vec<u8>>,
    /// Like a real controller, it can't take two frames at once.
    is_sending: bool,
}

impl Cable {
    fn plug_in(switch_port: u16) -> Result<Self> {
        let socket = UdpSocket::bind((Ipv4Addr::LOCALHOST, 0))?;
        socket.connect((Ipv4Addr::LOCALHOST, switch_port))?;
        // Tells the switch which port this end has.
        socket.send(&[])?;
        let (reader, (queue, arrivals)) = (socket.try_clone()?, sync_channel(64));
        std::thread::spawn(move || {
            let mut frame = [0; LONGEST_FRAME];
            while reader.recv(&mut frame).is_ok_and(|len| queue.send(frame[..len].into()).is_ok()) {
                ARRIVAL.wake();
            }
        });
        Ok(Self { socket, arrivals, is_sending: false })
    }
}

struct Arrival(Vec<u8>);

impl Driver for Cable {
    type RxToken<'a> = Arrival;
    type TxToken<'a> = &'a mut Self;

    fn receive(&mut self, cx: &mut Context) -> Option<(Arrival, &mut Self)> {
        ARRIVAL.register(cx.waker());
        Some((Arrival(self.arrivals.try_recv().ok()?), self))
    }

    fn transmit(&mut self, cx: &mut Context) -> Option<&mut Self> {
        if self.is_sending {
            cx.waker().wake_by_ref();
        }
        (!self.is_sending).then_some(self)
    }

    /// The stack asks this at the end of each of its turns.
    fn link_state(&mut self, _: &mut Context) -> LinkState {
        self.is_sending = false;
        LinkState::Up
    }

    fn capabilities(&self) -> Capabilities {
        let mut capabilities = Capabilities::default();
        capabilities.max_transmission_unit = LONGEST_FRAME;
        capabilities
    }

    fn hardware_address(&self) -> HardwareAddress {
        HardwareAddress::Ethernet([2, 0, 0, 0, 1, 0])
    }
}

impl driver::RxToken for Arrival {
    fn consume<R, F: FnOnce(&mut [u8]) -> R>(mut self, read: F) -> R {
        read(&mut self.0)
    }
}

impl driver::TxToken for &mut Cable {
    fn consume<R, F: FnOnce(&mut [u8]) -> R>(self, len: usize, write: F) -> R {
        let mut frame = vec![0; len];
        let result = write(&mut frame);
        // With no switch there, a frame goes nowhere.
        let _ = self.socket.send(&frame);
        self.is_sending = true;
        result
    }
}

fn entropy() -> [u8; 16] {
    let mut bytes = [0; _];
    getrandom::fill(&mut bytes).expect("the system has randomness to give");
    bytes
}

fn random_number() -> u64 {
    u128::from_le_bytes(entropy()) as u64
}

#[embassy_executor::task]
async fn run_stack(mut runner: Runner<'static, Watchful<'static, Cable>>) -> ! {
    runner.run().await
}

async fn run(spawner: Spawner) -> Result<()> {
    let mut arguments = std::env::args().skip(1);
    let port = arguments.next().and_then(|port| port.parse().ok());
    let port = port.context("usage: desktop SWITCH_PORT [SEED [BOTS]]")?;
    let seed = arguments.next().map(|seed| seed.parse().context("a seed is a whole number"));
    let mut counted: Option<u64> = seed.transpose()?;
    let mut next_seed = move || match counted {
        Some(seed) => {
            counted = Some(seed.wrapping_add(1));
            seed
        }
        None => random_number(),
    };
    let bots = arguments.next().map_or(Ok(0), |bots| bots.parse()).context("BOTS is a number")?;

    let (watch, resources) = Box::leak(Box::new((Watch::new(PORT), StackResources::<1>::new())));
    let dns_servers = Default::default();
    let config = StaticConfigV4 { address: ADDRESS, gateway: Some(ROUTER), dns_servers };
    let driver = Watchful::new(Cable::plug_in(port)?, watch);
    let (stack, runner) =
        embassy_net::new(driver, Config::ipv4_static(config), resources, random_number());
    spawner.spawn(run_stack(runner)?);
    serve(stack, watch, bots, &mut next_seed, entropy(), |report| println!("{report:?}")).await
}

#[embassy_executor::main]
async fn main(spawner: Spawner) {
    if let Err(error) = run(spawner).await {
        eprintln!("desktop: {error:#}");
        std::process::exit(1);
    }
}
