//! The entry points that the `lobby` feature adds.

use crate::{drain, keep_value};
use nuggets_core::client::NotSaid;
use nuggets_core::lobby::{Board, ChatLine, LadderPage, RoundInfo, Rung};
use nuggets_core::server::{Address, Event};
use nuggets_core::table::Ban;
use nuggets_core::view::Storage;
use nuggets_core::{Capacity, Client, Server, Table};

type Observer<A, C> = fn(&Server<A, C>, Event<'_, A>);

/// The `lobby` module, and both ends of it.
pub fn keep_all<A: Address, C: Capacity, const CELLS: usize, S: Storage>() {
    keep! {
        Table::<A, C, 3>::open_lobby => (_, _);
        Table::<A, C, 3>::is_lobby_open => (_);
        Table::<A, C, 3>::begin_now => (_, _, Observer<A, C>);
        Table::<A, C, 3>::call_off => (_, _, Observer<A, C>);
        Table::<A, C, 3>::has_yet_to_begin => (_);
        Table::<A, C, 3>::is_paused => (_);
        Table::<A, C, 3>::announce => (_, _);
        Table::<A, C, 3>::post_ladder => (_, Option<Rung>);
        Table::<A, C, 3>::say => (_, _, Observer<A, C>);
        |table: &Table<A, C, 3>, now| drain(Table::visitors(table, now)) => (_, _);
        Table::<A, C, 3>::is_shared => (_, _, _);
        Table::<A, C, 3>::ban => (_, _, _, Observer<A, C>);
        Table::<A, C, 3>::unban => (_, _);
        Ban::of => (A);

        Client::<CELLS, S>::enter_lobby => (_);
        Client::<CELLS, S>::board => (_);
        Client::<CELLS, S>::starts_in => (_, _);
        Client::<CELLS, S>::set_ready => (_, _);
        Client::<CELLS, S>::is_ready => (_);
        Client::<CELLS, S>::say => (_, _);
        Client::<CELLS, S>::lines_waiting => (_);
        Client::<CELLS, S>::poll_chat => (_);
        Client::<CELLS, S>::take_lines_missed => (_);
        Client::<CELLS, S>::fetch_ladder => (_);
        Client::<CELLS, S>::ladder => (_);

        Board::rows => (_);
        ChatLine::text => (_);
        RoundInfo::new => (_, _, _);
        RoundInfo::seconds => (_);
        LadderPage::request => (_, _);
        LadderPage::parse_reply => (_, _);
        |page: &LadderPage<'_>| drain(LadderPage::rungs(page)) => (_);
    }
    keep_value::<(Ban, Board, ChatLine, NotSaid, RoundInfo, Rung)>();
}
