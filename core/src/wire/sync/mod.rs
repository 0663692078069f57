//! The sync protocol: the offer, and the datagrams that follow it.

mod datagrams;
mod handshake;
mod list;
mod no_session;
mod parts;
mod questions;
mod seal;
pub(crate) mod tiles;
mod timed;
pub(crate) mod topics;

pub(crate) use datagrams::{Dismissal, Join, NextRound, Report, Serial, ToClient, ToServer};
pub(crate) use handshake::{Cookie, Invite, Nonce, Offer, Ticket};
pub(crate) use list::Items;
pub(crate) use no_session::NoSession;
pub(crate) use parts::{Page, Part, Receipt};
pub(crate) use questions::{Question, SightAnswer};
pub(crate) use seal::{Key, MAX_DATAGRAM, SEAL_BYTES, sealed_body};
pub(crate) use topics::{Intro, Topic};
