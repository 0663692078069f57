//! The entry points of the server.

use crate::{Source, drain, keep_text, keep_value};
use core::fmt::Display;
use nuggets_core::map::MapSource;
use nuggets_core::server::{
    Address, Departure, Event, Objection, Options, RateLimit, Seat, Transmit,
};
use nuggets_core::{BufferTooSmall, Capacity, Round, Server, Setup};

/// What a host needs to serve a game and print its summary.
pub fn keep_run_loop<A: Address, C: Capacity>()
where
    Source: MapSource<C>,
{
    keep! {
        Server::<A, C>::start => (_, &Setup<'_, Source>, _);
        Server::<A, C>::handle => (_, _, _, _, fn(&Server<A, C>, Event<'_, A>));
        Server::<A, C>::handle_timeouts => (_, _, fn(&Server<A, C>, Event<'_, A>));
        Server::<A, C>::poll_transmit => (_, _, _);
        Server::<A, C>::poll_at => (_, _);
        Server::<A, C>::is_finished => (_, _);
        Server::<A, C>::max_datagram => (_);
        |server: &Server<A, C>| keep_text(&Round::summary(Server::round(server))) => (_);
    }
    #[cfg(feature = "quests")]
    keep! { nuggets_core::quest::Book::from_bytes => (_); }
}

/// The whole `server` module.
pub fn keep_all<A: Address, C: Capacity>()
where
    Source: MapSource<C>,
{
    keep_run_loop::<A, C>();
    keep! {
        Server::<A, C>::new => ();
        Server::<A, C>::default => ();
        Server::<A, C>::hold => (_, _, _, fn(&Server<A, C>, Event<'_, A>));
        Server::<A, C>::end => (_, _, fn(&Server<A, C>, Event<'_, A>));
        Server::<A, C>::unseat => (_, _, _, fn(&Server<A, C>, Event<'_, A>));
        Server::<A, C>::objection => (_);
        Objection::fmt => (_, _);
        Server::<A, C>::replay => (_, _);
        Server::<A, C>::reseat => (_, _, _);
        |server: &Server<A, C>| drain(Server::seats(server)) => (_);
        A::host => (_);
        A::distance => (_);
        A::caller => (_);
        Seat::<A>::new => (_, _, _);
        Seat::<A>::letter => (_);
        Options::default => ();
        RateLimit::<100, 50>::take => (_, _);
        BufferTooSmall::check => (_, _);
        BufferTooSmall::fmt => (_, _);
    }
    keep_value::<(Event<'_, A>, Seat<A>, Transmit<A>, Departure, Options, BufferTooSmall)>();
}
