//! The entry points of the table, and of recordings.

use crate::{Source, drain, keep_value};
use core::fmt::Display;
use nuggets_core::map::MapSource;
use nuggets_core::recording::{Entry, Journal, Playback, RecordingError};
use nuggets_core::server::{Address, Event};
use nuggets_core::status::Status;
use nuggets_core::table::{Placing, Plan};
use nuggets_core::{Capacity, Server, Setup, Table};

type Observer<A, C> = fn(&Server<A, C>, Event<'_, A>);

/// The `table` and `recording` modules.
pub fn keep_all<A: Address, C: Capacity>()
where
    Source: MapSource<C>,
{
    keep! {
        Table::<A, C, 3>::new => ();
        Table::<A, C, 3>::default => ();
        Table::<A, C, 3>::open => (_, _);
        Table::<A, C, 3>::wants_round => (_, _);
        Table::<A, C, 3>::start => (_, _, &Setup<'_, Source>, _);
        Table::<A, C, 3>::handle => (_, _, _, _, Observer<A, C>);
        Table::<A, C, 3>::handle_timeouts => (_, _, Observer<A, C>);
        Table::<A, C, 3>::poll_transmit => (_, _, _);
        Table::<A, C, 3>::poll_at => (_, _);
        Table::<A, C, 3>::is_finished => (_, _);
        Table::<A, C, 3>::hold => (_, _, _, Observer<A, C>);
        Table::<A, C, 3>::grant => (_, _, _, _, Observer<A, C>);
        Table::<A, C, 3>::join_locally => (_, _, _, Observer<A, C>);
        Table::<A, C, 3>::press_locally => (_, _, _, _, Observer<A, C>);
        Table::<A, C, 3>::skip => (_, _, Observer<A, C>);
        Table::<A, C, 3>::close => (_, _, Observer<A, C>);
        Table::<A, C, 3>::unseat => (_, _, _, Observer<A, C>);
        Table::<A, C, 3>::replay => (_, _);
        Table::<A, C, 3>::reseat => (_, _, _, Observer<A, C>);
        |table: &Table<A, C, 3>| drain(Table::seats_to_save(table)) => (_);
        |table: &Table<A, C, 3>| drain(Table::addresses(table)) => (_);
        Table::<A, C, 3>::objection => (_);
        Table::<A, C, 3>::server => (_);
        Table::<A, C, 3>::round => (_);
        Table::<A, C, 3>::round_number => (_);
        Table::<A, C, 3>::name_map => (_, _);
        Table::<A, C, 3>::identify => (_, _, _, _, Observer<A, C>);
        Table::<A, C, 3>::has_rounds_left => (_);
        |table: &Table<A, C, 3>| drain(Table::results(table)) => (_);
        Plan::default => ();
        Status::request => (_);
        Status::parse => (_, _);
        |status: &Status<'_>| drain(Status::players(status)) => (_);

        Journal::begin::<C> => (_, _, _, fn(&[u8]));
        Journal::begin_named::<C> => (_, _, _, _, fn(&[u8]));
        Journal::played::<C> => (_, _, _, _, fn(&[u8]));
        Journal::finish::<C> => (_, _, fn(&[u8]));
        Journal::checksum => (_);
        Playback::open => (_, _);
        Playback::next => (_, _);
        Playback::check::<C> => (_, _);
        Playback::time => (_);
        Playback::offset => (_);
        Playback::is_finished => (_);
        Playback::carry_on => (_, _);
        Entry::input => (_);
        Entry::check::<C> => (_, _, _);
        RecordingError::is_cut_short => (_);
        RecordingError::fmt => (_, _);
    }
    keep_value::<(Plan, Placing<'_>, Entry, Playback, RecordingError)>();
}
