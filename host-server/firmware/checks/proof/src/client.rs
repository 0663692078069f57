//! The entry points of the client.

use crate::{drain, keep_value};
use nuggets_core::client::{Ending, Line, Notice, Occupant, Phase, Pilot, View, Wait};
use nuggets_core::{Capacity, Client, Move};

/// The whole `client` module.
pub fn keep_all<const CELLS: usize, C: Capacity>() {
    keep! {
        Client::<CELLS>::new => ();
        Client::<CELLS>::default => ();
        Client::<CELLS>::call => (_, _, _);
        Client::<CELLS>::handle => (_, _, _);
        Client::<CELLS>::press => (_, _);
        Client::<CELLS>::leave => (_, _);
        Client::<CELLS>::poll_transmit => (_, _, _);
        Client::<CELLS>::poll_at => (_, _);
        Client::<CELLS>::poll_notice => (_);
        Client::<CELLS>::phase => (_);
        Client::<CELLS>::view => (_);
        Client::<CELLS>::explanation => (_);
        Client::<CELLS>::is_synced => (_);
        Client::<CELLS>::keys_waiting => (_);

        Client::<CELLS>::stop_calling_at => (_, _);
        Client::<CELLS>::handle_refusal => (_);
        Client::<CELLS>::last_key => (_, _);
        Client::<CELLS>::stay => (_, _);
        Client::<CELLS>::next_round_in => (_, _);
        Pilot::new => (_, _);
        Pilot::steer::<CELLS> => (_, _, _, fn(&View<CELLS>) -> Option<Move>);

        View::<CELLS>::new => ();
        View::<CELLS>::default => ();
        View::<CELLS>::clone => (_);
        View::<CELLS>::show::<C> => (_, _, _);
        View::<CELLS>::size => (_);
        View::<CELLS>::tile => (_, _);
        View::<CELLS>::occupant => (_, _);
        View::<CELLS>::is_in_sight => (_, _);
        View::<CELLS>::symbol => (_, _);
        View::<CELLS>::me => (_);
        View::<CELLS>::letter => (_);
        View::<CELLS>::purse => (_);
        View::<CELLS>::unclaimed => (_);
        View::<CELLS>::wait => (_);
        |view: &View<CELLS>| drain(View::standings(view)) => (_);
        Occupant::symbol => (_);
        Line::as_str => (_);
    }
    #[cfg(feature = "sync")]
    keep! {
        Client::<CELLS>::call_with_offer => (_, _, _, _);
        Client::<CELLS>::out_of_contact => (_, _);
        Client::<CELLS>::show_credential => (_, _);
        Client::<CELLS>::show_password => (_, _);
        Client::<CELLS>::follow => (_, _);
    }
    #[cfg(feature = "quests")]
    keep! {
        View::<CELLS>::book => (_);
        View::<CELLS>::progress => (_);
        View::<CELLS>::achievements => (_, _);
    }
    keep_value::<(Ending, Line, Notice, Occupant, Phase, Wait)>();
}
