//! Nuggets against three bots, on a 128x64 screen with four buttons. `board.rs` is the hardware.

#![no_std]
#![no_main]

mod board;

use board::Board;
use embedded_graphics::pixelcolor::BinaryColor::{Off, On};
use embedded_graphics::{prelude::*, primitives::Rectangle};
use nuggets_core::bot::{Crew, Router, Skill};
use nuggets_core::map::{Baked, Pos, Tile};
use nuggets_core::view::{Occupant, Viewpoint};
use nuggets_core::{Input, Letter, Move, Name, Outcome, Round, Setup, baked, capacity};

const MAP: Baked = baked!(include_bytes!(concat!(env!("OUT_DIR"), "/map")));
capacity!(Game for MAP { players: 4, name_bytes: 8 });

#[cortex_m_rt::entry]
fn main() -> ! {
    // `entry` makes each of these a `&'static mut`, which keeps the game off the stack.
    static mut ROUND: Round<Game> = Round::new();
    static mut CREW: Crew<Game, 3> = Crew::new();
    static mut ROUTER: Router<Game> = Router::new();
    static mut BOARD: Board = Board::new();

    loop {
        let seed = BOARD.random();
        let Ok(()) = ROUND.start(&Setup::baked(&MAP, seed)) else { panic!("the game doesn't fit") };
        let name = Name::new(b"You").expect("it isn't blank");
        let Outcome::Joined(me) = ROUND.apply(Input::Join(&name)) else { panic!("no room") };
        CREW.clear();
        while CREW.hire(Skill::Easy, seed, |name| ROUND.apply(Input::Join(name))) {}

        while !ROUND.is_over() {
            // A heist needs `ROUND.apply(Input::Time(millis_since_its_start))` here, too.
            if let Some(way) = BOARD.button() {
                ROUND.apply(Input::Move(me, Move::Step(way)));
            }
            while let Some((bot, key)) = CREW.poll_move(BOARD.millis(), ROUND, ROUTER) {
                ROUND.apply(Input::Move(bot, key));
            }
            let Ok(()) = draw(ROUND, me, &mut BOARD.screen);
            BOARD.show_and_sleep();
        }
    }
}

/// Each tile is 4x4 pixels. Under the map is a bar for each purse, with yours first.
fn draw<D>(round: &Round<Game>, me: Letter, screen: &mut D) -> Result<(), D::Error>
where
    D: DrawTarget<Color = embedded_graphics::pixelcolor::BinaryColor>,
{
    screen.clear(Off)?;
    let mut mark = |pos: Pos, (x, y), (width, height), colour| {
        let corner = Point::new(4 * i32::from(pos.column) + x, 4 * i32::from(pos.row) + y);
        screen.fill_solid(&Rectangle::new(corner, Size::new(width, height)), colour)
    };
    let view = round.vantage(Some(me));
    for pos in view.size().positions() {
        match view.tile(pos).symbol() {
            '-' => mark(pos, (0, 1), (4, 1), On)?,
            '|' => mark(pos, (1, 0), (1, 4), On)?,
            '+' | '#' => mark(pos, (1, 1), (1, 1), On)?,
            _ if view.tile(pos) == Tile::Room && view.is_in_sight(pos) => {
                mark(pos, (1, 1), (1, 1), On)?
            }
            _ => {}
        }
    }
    for (pos, occupant) in view.occupants() {
        match occupant {
            Occupant::Me => mark(pos, (0, 0), (3, 3), On)?,
            Occupant::Gold => mark(pos, (0, 1), (3, 1), On).and(mark(pos, (1, 0), (1, 3), On))?,
            _ => mark(pos, (0, 0), (3, 3), On).and(mark(pos, (1, 1), (1, 1), Off))?,
        }
    }
    for row in round.standings() {
        let under_map = Pos { row: view.size().rows + row.letter.index() as u16, column: 0 };
        mark(under_map, (0, 1), (1 + u32::from(row.purse) / 2, 2), On)?;
    }
    Ok(())
}
