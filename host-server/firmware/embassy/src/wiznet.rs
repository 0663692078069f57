//! Keeps embassy-net-wiznet 0.3 from going deaf.
//!
//! That driver reads one frame for each interrupt, but clears the interrupt for all that are
//! waiting. After a burst it stays so many frames behind, until the chip's buffer is full and no
//! interrupt comes again.

use embassy_futures::select::{Either, select};
use embassy_time::{Duration, Ticker};
use embedded_hal::digital::ErrorType;
use embedded_hal_async::digital::Wait;

/// A WIZnet chip's interrupt pin, which also counts as low once each millisecond.
pub struct PolledPin<P> {
    pin: P,
    /// Kept from call to call, as the driver gives up its wait whenever it has a frame to send.
    ticker: Ticker,
}

impl<P: Wait> PolledPin<P> {
    pub fn new(pin: P) -> Self {
        Self { pin, ticker: Ticker::every(Duration::from_millis(1)) }
    }
}

impl<P: Wait> ErrorType for PolledPin<P> {
    type Error = P::Error;
}

impl<P: Wait> Wait for PolledPin<P> {
    async fn wait_for_low(&mut self) -> Result<(), P::Error> {
        match select(self.pin.wait_for_low(), self.ticker.next()).await {
            Either::First(result) => result,
            Either::Second(()) => Ok(()),
        }
    }

    async fn wait_for_high(&mut self) -> Result<(), P::Error> {
        self.pin.wait_for_high().await
    }

    async fn wait_for_rising_edge(&mut self) -> Result<(), P::Error> {
        self.pin.wait_for_rising_edge().await
    }

    async fn wait_for_falling_edge(&mut self) -> Result<(), P::Error> {
        self.pin.wait_for_falling_edge().await
    }

    async fn wait_for_any_edge(&mut self) -> Result<(), P::Error> {
        self.pin.wait_for_any_edge().await
    }
}
