//! The entry points of views and bots.

use crate::{drain, keep_value};
use nuggets_core::bot::{
    Crew, Errand, Gait, Halt, Memory, Pacer, Rival, Route, Router, Skill, Walk,
};
use nuggets_core::map::Pos;
use nuggets_core::view::{Briefing, Deed, Vantage, View, Viewpoint};
use nuggets_core::{Capacity, Name, Outcome, Round};

fn keep_for<V: Viewpoint, C: Capacity>() {
    keep! {
        V::size => (_);
        V::tile => (_, _);
        V::me => (_);
        V::is_in_sight => (_, _);
        V::look => (_, fn(Pos));
        V::purse => (_);
        V::clock => (_);
        Pacer::default => ();
        Pacer::new => ();
        Pacer::pause => (_, _, _);
        Pacer::pressed => (_, _, &V, _);
        Pacer::ready_at => (_, &V);
        V::heist => (_);
        V::mark_spots => (_, _);
        V::most_piles => (_);
        |view: &V| drain(V::occupants(view)) => (_);
        |view: &V, from, key| drain(V::track(view, from, key)) => (_, _, _);
        Router::<C>::nearest => (_, &V, _, _, &dyn Fn(Pos) -> bool);
        Router::<C>::towards => (_, &V, _, _, _);
        Memory::<C>::observe => (_, &V);
        Memory::<C>::is_unexplored => (_, &V, _);
        Rival::<C>::key => (_, &V, _);
        Walk::step => (_, &V, &Memory<C>, _);
    }
}

/// The `view` and `bot` modules.
pub fn keep_all<const CELLS: usize, C: Capacity>() {
    keep_for::<View<CELLS>, C>();
    keep_for::<Vantage<'_, C>, C>();
    keep! {
        Round::<C>::vantage => (_, _);
        View::<CELLS>::clock => (_);
        View::<CELLS>::heist => (_);
        Briefing::default => ();
        Briefing::camps => (_);
        Briefing::rumours => (_);
        Briefing::noises => (_);
        Briefing::carried => (_, _);
        Briefing::is_safe => (_, _);
        Briefing::is_heavy => (_);

        Router::<C>::new => ();
        Router::<C>::default => ();
        Memory::<C>::new => ();
        Memory::<C>::default => ();
        Memory::<C>::clear => (_);
        Memory::<C>::piles => (_);
        Rival::<C>::new => (_, _);
        Skill::name => (_);
        Skill::named => (_);
        Skill::pace => (_);
        Crew::<C, 3>::new => ();
        Crew::<C, 3>::default => ();
        Crew::<C, 3>::clone => (_);
        Crew::<C, 3>::clear => (_);
        Crew::<C, 3>::hire => (_, _, _, fn(&Name) -> Outcome);
        Crew::<C, 3>::poll_at => (_, _, _);
        Crew::<C, 3>::poll_move => (_, _, _, _);
        Walk::new => (_);
        Walk::errand => (_);
        Halt::reason => (_);
    }
    keep_value::<(Briefing, Deed, Errand, Gait, Halt, Route, Skill)>();
}
