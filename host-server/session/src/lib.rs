//! Private sessions between Nuggets programs: the sync protocol inside Noise, over datagrams.
//!
//! A server puts a [`Gate`] in front of its table, and a client speaks through a [`Channel`].
//! Neither touches a socket or a clock; they ask the system only for random bytes. Datagrams from
//! peers that know nothing of sessions pass through unchanged. `docs/sessions.md` has the design.
//!
//! ```
//! use nuggets_core::{Client, Name, Server, Setup, client::Phase, server::Options};
//! use nuggets_session::{Channel, Credential, Gate, Incoming, Via};
//!
//! let random = [7; 16]; // A real program draws new random bytes for each use of this.
//! let mut options = Options::default();
//! options.secret = Some(random);
//! let mut server = Box::<Server<Via<u8>>>::default();
//! server.start(&Setup::new(b"|....|", 1), options)?;
//! let mut gate = Gate::new(&random, None, random);
//!
//! let mut client = Box::<Client>::default();
//! client.call_with_offer(0, Name::new(b"Ada"), [1; 8]);
//! let mut channel = Channel::new(Credential::guest(random), None, [2; 8]);
//!
//! let mut buffer = [0; 2048];
//! while let Ok(len) = channel.poll_transmit(0, &mut client, &mut buffer) {
//!     let seated = server.seats().map(|seat| seat.address);
//!     let Incoming { reply, message } = gate.receive(0, 9, &buffer[..len], seated);
//!     if let Some(reply) = reply {
//!         channel.handle(0, &mut client, &reply);
//!     }
//!     if let Some((from, message)) = message {
//!         server.handle(0, from, &message, |_, _| {});
//!     }
//!     while let Ok(transmit) = server.poll_transmit(0, &mut buffer) {
//!         if let Some(len) = gate.wrap(transmit.to, &mut buffer, transmit.len) {
//!             channel.handle(0, &mut client, &buffer[..len]);
//!         }
//!     }
//! }
//! assert!(client.phase() == Phase::Playing && channel.is_private());
//! # Ok::<(), nuggets_core::SetupError>(())
//! ```

#![forbid(unsafe_code)]

mod channel;
mod gate;
mod handshake;
mod keys;
mod password;
#[cfg(test)]
mod tests;
mod transport;
mod via;
mod wire;

pub use channel::Channel;
pub use gate::{Gate, Incoming};
pub use keys::Credential;
pub use password::Password;
pub use via::Via;
