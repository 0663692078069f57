//! One UDP port on Ethernet, which no absent machine can hold up.
//!
//! smoltcp's `Interface` asks where each machine is once a minute, asks only once a second in all,
//! and sends nothing else from a socket until it hears. A server only ever answers, so this crate
//! never asks: it sends each datagram to where that machine's last one came from, which for a
//! distant machine is its router. Parsing, checksums and the device trait are smoltcp's.

#![no_std]

pub mod frame;
mod inbox;
mod neighbours;
mod network;

pub use neighbours::Neighbours;
pub use network::{Error, Network, Socket};
