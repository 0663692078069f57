//! The entry points of the client.

use crate::{drain, keep_value};
use nuggets_core::client::{Controls, Ending, Line, Notice, Phase, Pilot};
use nuggets_core::view::{Occupant, Storage, View, Wait};
use nuggets_core::{Capacity, Client, Move};

/// The whole `client` module.
pub fn keep_all<const CELLS: usize, S: Storage, C: Capacity>() {
    keep! {
        Client::<CELLS, S>::new => ();
        Client::<CELLS, S>::default => ();
        Client::<CELLS, S>::call => (_, _, _);
        Client::<CELLS, S>::handle => (_, _, _);
        Client::<CELLS, S>::press => (_, _);
        Client::<CELLS, S>::leave => (_, _);
        Client::<CELLS, S>::poll_transmit => (_, _, _);
        Client::<CELLS, S>::poll_at => (_, _);
        Client::<CELLS, S>::poll_notice => (_);
        Client::<CELLS, S>::phase => (_);
        Client::<CELLS, S>::view => (_);
        Client::<CELLS, S>::explanation => (_);
        Client::<CELLS, S>::is_synced => (_);
        Client::<CELLS, S>::keys_waiting => (_);

        Client::<CELLS, S>::stop_calling_at => (_, _);
        Client::<CELLS, S>::handle_refusal => (_);
        Client::<CELLS, S>::last_key => (_, _);
        Client::<CELLS, S>::found_game_full => (_);
        Client::<CELLS, S>::is_idle => (_);
        Client::<CELLS, S>::stay => (_, _);
        Client::<CELLS, S>::next_round_in => (_, _);
        Controls::default => ();
        Controls::offer => (_, _, _);
        Controls::start_walk => (_, _);
        Controls::stop_walk => (_);
        Controls::ready_at::<CELLS, S> => (_, _);
        Controls::poll_at::<CELLS, S> => (_, _, _);
        Controls::poll::<CELLS, S, C> => (_, _, _, _, _);
        Pilot::new => (_, _);
        Pilot::checking_the_server => (_);
        Pilot::steer::<CELLS, S> => (_, _, _, fn(&View<CELLS, S>) -> Option<Move>);

        View::<CELLS, S>::new => ();
        View::<CELLS, S>::default => ();
        View::<CELLS, S>::clone => (_);
        View::<CELLS, S>::show::<C> => (_, _, _);
        View::<CELLS, S>::size => (_);
        View::<CELLS, S>::tile => (_, _);
        View::<CELLS, S>::occupant => (_, _);
        View::<CELLS, S>::is_in_sight => (_, _);
        View::<CELLS, S>::symbol => (_, _);
        View::<CELLS, S>::me => (_);
        View::<CELLS, S>::letter => (_);
        View::<CELLS, S>::purse => (_);
        View::<CELLS, S>::unclaimed => (_);
        View::<CELLS, S>::wait => (_);
        |view: &View<CELLS, S>| drain(View::standings(view)) => (_);
        View::<CELLS, S>::spectators => (_);
        View::<CELLS, S>::is_played_out => (_);
        |view: &View<CELLS, S>| drain(View::winners(view)) => (_);
        Occupant::symbol => (_);
        Line::as_str => (_);
    }
    #[cfg(feature = "sync")]
    keep! {
        Client::<CELLS, S>::call_with_offer => (_, _, _, _);
        Client::<CELLS, S>::out_of_contact => (_, _);
        Client::<CELLS, S>::handle_lost_seat => (_);
        Client::<CELLS, S>::follow => (_, _);
    }
    #[cfg(feature = "quests")]
    keep! {
        View::<CELLS, S>::book => (_);
        View::<CELLS, S>::progress => (_);
        View::<CELLS, S>::achievements => (_, _);
    }
    keep_value::<(Ending, Line, Notice, Occupant, Phase, Wait)>();
}

// `measure` builds with no features and with all, so the budget for `sync` alone is held here.
#[cfg(all(feature = "sync", not(feature = "quests")))]
const _: () = assert!(size_of::<Client<{ 21 * 80 }, nuggets_core::view::Compact>>() <= 4096);
