//! The real embassy-net-wiznet driver on a model of a W5500, in virtual time.

use embassy_net::driver::{Driver, RxToken, TxToken};
use embassy_net_wiznet::{State, chip::W5500};
use embassy_time::{Duration, MockDriver};
use embedded_hal::digital::{self, OutputPin};
use embedded_hal_async::digital::Wait;
use embedded_hal_async::spi::{self, Operation, SpiDevice};
use nuggets_embassy::PolledPin;
use std::cell::RefCell;
use std::convert::Infallible;
use std::future::poll_fn;
use std::pin::pin;
use std::task::{Context, Poll, Waker};

/// The registers that the driver reads frames through, as the data sheet has them.
#[derive(Default)]
struct Chip {
    /// Each frame after its length, since power-on.
    received: Vec<u8>,
    read_pointer: u16,
    is_interrupting: bool,
}

impl Chip {
    fn receive(&mut self, frame: &[u8]) {
        self.received.extend((frame.len() as u16 + 2).to_be_bytes());
        self.received.extend(frame);
        self.is_interrupting = true;
    }

    fn read(&self, block: u8, address: u16, data: &mut [u8]) {
        let unread = self.received.len() as u16 - self.read_pointer;
        data.copy_from_slice(&match (block, address) {
            (0, 0x39) => vec![4],
            (0, 0x2e) => vec![1],
            (1, 0x20) => 0x4000_u16.to_be_bytes().into(),
            (1, 0x24) => vec![0, 0],
            (1, 0x26) => unread.to_be_bytes().into(),
            (1, 0x28) => self.read_pointer.to_be_bytes().into(),
            (3, _) => self.received[address.into()..][..data.len()].into(),
            _ => panic!("no register {address:#x} in block {block}"),
        });
    }

    fn write(&mut self, block: u8, address: u16, data: &[u8]) {
        match (block, address) {
            (1, 0x02) => self.is_interrupting = false,
            (1, 0x28) => self.read_pointer = u16::from_be_bytes([data[0], data[1]]),
            _ => {}
        }
    }
}

/// The bus, or either pin.
#[derive(Clone, Copy)]
struct Wires<'a>(&'a RefCell<Chip>);

impl spi::ErrorType for Wires<'_> {
    type Error = Infallible;
}

impl SpiDevice for Wires<'_> {
    async fn transaction(&mut self, steps: &mut [Operation<'_, u8>]) -> Result<(), Infallible> {
        let [Operation::Write(address), Operation::Write(control), data] = steps else { panic!() };
        let (block, address) = (control[0] >> 3, u16::from_be_bytes([address[0], address[1]]));
        match data {
            Operation::Write(data) => self.0.borrow_mut().write(block, address, data),
            Operation::TransferInPlace(data) => self.0.borrow().read(block, address, data),
            _ => panic!(),
        }
        Ok(())
    }
}

impl digital::ErrorType for Wires<'_> {
    type Error = Infallible;
}

impl OutputPin for Wires<'_> {
    fn set_low(&mut self) -> Result<(), Infallible> {
        Ok(())
    }

    fn set_high(&mut self) -> Result<(), Infallible> {
        Ok(())
    }
}

impl Wait for Wires<'_> {
    async fn wait_for_low(&mut self) -> Result<(), Infallible> {
        poll_fn(
            |_| if self.0.borrow().is_interrupting { Poll::Ready(Ok(())) } else { Poll::Pending },
        )
        .await
    }

    async fn wait_for_high(&mut self) -> Result<(), Infallible> {
        unreachable!()
    }

    async fn wait_for_rising_edge(&mut self) -> Result<(), Infallible> {
        unreachable!()
    }

    async fn wait_for_falling_edge(&mut self) -> Result<(), Infallible> {
        unreachable!()
    }

    async fn wait_for_any_edge(&mut self) -> Result<(), Infallible> {
        unreachable!()
    }
}

/// Twenty frames arrive at once, while the board keeps sending. Returns those that it reads within
/// a second.
fn frames_read(chip: &RefCell<Chip>, interrupt: impl Wait) -> Vec<u8> {
    let (mut state, cx) = (State::<4, 4>::new(), &mut Context::from_waker(Waker::noop()));
    let tick = || MockDriver::get().advance(Duration::from_micros(250));
    let (bus, reset) = (Wires(chip), Wires(chip));
    let mut starting = pin!(embassy_net_wiznet::new::<_, _, W5500, _, _, _>(
        [2; 6], &mut state, bus, interrupt, reset
    ));
    let (mut device, runner) = loop {
        match starting.as_mut().poll(cx) {
            Poll::Ready(started) => break started.unwrap(),
            Poll::Pending => tick(),
        }
    };

    (0..20).for_each(|number| chip.borrow_mut().receive(&[number; 60]));
    let (mut running, mut read) = (pin!(runner.run()), Vec::new());
    for _ in 0..4000 {
        let Poll::Pending = running.as_mut().poll(cx);
        while let Some((frame, _)) = device.receive(cx) {
            frame.consume(|bytes| read.extend(bytes.first()));
        }
        if let Some(token) = device.transmit(cx) {
            token.consume(60, |_| {});
        }
        tick();
    }
    read
}

#[test]
fn a_burst_is_read_whole_only_through_a_polled_pin() {
    let [bare, polled] = <[RefCell<Chip>; 2]>::default();
    assert_eq!(frames_read(&bare, Wires(&bare)), [0], "the driver is mended: drop `PolledPin`");
    assert_eq!(frames_read(&polled, PolledPin::new(Wires(&polled))), Vec::from_iter(0..20));
}
