//! The entry points of a game without a network.

use crate::{Source, drain, keep_value};
use core::fmt::Display;
use nuggets_core::map::MapSource;
use nuggets_core::map::{self, Baked, Character, Direction, Map, MapError, Pos, Size, Tile};

use nuggets_core::{Capacity, Input, Letter, Move, Name, Outcome, Round, Rules, RulesError};
use nuggets_core::{Identity, RoundEnd, Setup, SetupError, Shortfall, Standing};

nuggets_core::capacity!(FromText {});

/// [`Round`], the `map` module, and the values that they take and give.
pub fn keep_all<C: Capacity>()
where
    Source: MapSource<C>,
{
    keep! {
        Round::<C>::new => ();
        Round::<C>::default => ();
        Round::<C>::clone => (_);
        Round::<C>::start => (_, &Setup<'_, Source>);
        Round::<C>::apply => (_, _);
        Round::<C>::is_over => (_);
        Round::<C>::end => (_);
        RoundEnd::is_played_out => (_);

        Identity::of_player => (_);
        Round::<C>::map => (_);
        Round::<C>::rules => (_);
        Round::<C>::unclaimed => (_);
        Round::<C>::fingerprint => (_);
        Round::<C>::write_display => (_, _, _);
        |round: &Round<C>| drain(Round::standings(round)) => (_);
        Round::<C>::clock => (_);
        nuggets_core::Clock::fmt => (_, _);
        Round::<C>::position => (_, _);
        |round: &Round<C>| drain(Round::piles(round)) => (_);
        Setup::<Source>::clone => (_);
        Round::<C>::shortfall => (_, &Setup<'_, Source>);
        Shortfall::fmt => (_, _);
        Setup::baked => (_, _);
        Baked::from_bytes => (_);
        Baked::limits => (_);
        Setup::new => (_, _);
        SetupError::fmt => (_, _);
        Rules::default => ();
        Rules::piles => (_, _);
        RulesError::fmt => (_, _);

        Letter::from_index => (_);
        Letter::from_char => (_);
        Letter::index => (_);
        Letter::to_char => (_);
        Letter::fmt => (_, _);
        Move::from_key => (_);
        Move::key => (_);
        Move::direction => (_);
        Name::new => (_);
        Name::as_str => (_);

        Map::<C>::new => ();
        Map::<C>::default => ();
        Map::<C>::clone => (_);
        Map::<FromText>::load => (_, _);
        Map::<C>::size => (_);
        Map::<C>::tile => (_, _);
        Map::<C>::room_spots => (_);
        Map::<C>::is_cut_off => (_, _);
        |file| drain(map::characters(file)) => (_);
        MapError::fmt => (_, _);
        Map::<C>::look => (_, _, fn(Pos));
        Tile::from_symbol => (_);
        Tile::symbol => (_);
        Tile::is_spot => (_);
        Pos::step => (_, _);
        Direction::offset => (_);
        Size::contains => (_, _);
        |size: Size| drain(Size::positions(size)) => (_);
    }
    #[cfg(feature = "heist")]
    keep! {
        Rules::most_from_veins => (_);
        Rules::for_heist => (_);
    }
    keep_value::<(Input<'_>, Outcome, Standing<'_>, Rules, Letter, Move, Name)>();
    keep_value::<(nuggets_core::Clock, Baked, Character, Direction, Pos, Size, Tile)>();
    keep_value::<(MapError, RulesError, SetupError, Shortfall)>();
}
