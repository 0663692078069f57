//! The dearest sprint on each kind of map, and on the same kind at a tenth of the area.
//!
//! With no arguments it prints times. `sprint KIND` runs that one sprint at full size, for
//! `valgrind --tool=callgrind --toggle-collect='*the_sprint*'` to count its instructions.

mod vast;

use nuggets_core::map::Direction;
use nuggets_core::{Input, Letter, MAX_PLAYERS, Move, Name, Round, Setup};
use std::time::{Duration, Instant};
use vast::{KINDS, Kind, text};

/// Where a player stands, and how many room spots lie each way along the map's longer side.
fn room_to_run(round: &Round, letter: Letter, ways: [Direction; 2]) -> [usize; 2] {
    let mut screen = vec![0; nuggets_core::MAX_DATAGRAM];
    round.write_display(Some(letter), &mut screen).expect("it fits");
    let cell = screen["DISPLAY\n".len()..].iter().position(|symbol| *symbol == b'@');
    let (cell, stride) = (cell.expect("they play"), usize::from(round.map().size().columns) + 1);
    let pos =
        nuggets_core::map::Pos { row: (cell / stride) as u16, column: (cell % stride) as u16 };
    ways.map(|way| {
        let ahead = std::iter::successors(Some(pos.step(way)), |pos| Some(pos.step(way)));
        ahead.take_while(|pos| round.map().tile(*pos).is_spot()).count()
    })
}

/// A full game that has just begun, and its longest sprint, over a few seeds.
fn longest_sprint(kind: &Kind, size: (usize, usize)) -> (usize, Box<Round>, Input<'static>) {
    use Direction::{Down, Left, Right, Up};
    let ways = if size.0 > size.1 { [Up, Down] } else { [Left, Right] };
    let (map, name) = (text(kind, size), Name::new(b"runner").expect("not blank"));
    let longest_in = |seed| {
        let mut round = Box::<Round>::default();
        round.start(&Setup::new(map.as_bytes(), seed)).expect("the map is sound");
        (0..MAX_PLAYERS).for_each(|_| _ = round.apply(Input::Join(&name)));
        let sprints = (0..MAX_PLAYERS).filter_map(Letter::from_index).flat_map(|letter| {
            let keys = ways.map(|way| Input::Move(letter, Move::Sprint(way)));
            room_to_run(&round, letter, ways).into_iter().zip(keys)
        });
        let (steps, key) = sprints.max_by_key(|(steps, _)| *steps).expect("there are players");
        (steps, round, key)
    };
    (0..4).map(longest_in).max_by_key(|(steps, ..)| *steps).expect("there are seeds")
}

#[inline(never)]
fn the_sprint(round: &mut Round, key: Input<'_>) {
    std::hint::black_box(round.apply(key));
}

fn best_time(round: &Round, key: Input<'_>) -> Duration {
    let time = |_| {
        let (mut round, start) = (Box::new(round.clone()), Instant::now());
        the_sprint(&mut round, key);
        start.elapsed()
    };
    (0..5).map(time).min().expect("there are runs")
}

fn main() {
    let is_given = |word: &str| std::env::args().any(|arg| arg == word);
    if let Some(kind) = KINDS.iter().find(|kind| is_given(kind.name)) {
        let (steps, mut round, key) =
            longest_sprint(kind, kind.sizes[usize::from(is_given("tenth"))]);
        the_sprint(&mut round, key);
        println!("{}: {steps} steps, fingerprint {:08x}", kind.name, round.fingerprint());
    } else if is_given("--bench") {
        println!("| map | steps | ms | at a tenth of the area | ms |\n|---|--:|--:|--:|--:|");
        for kind in &KINDS {
            print!("| {} ", kind.name);
            for (steps, round, key) in kind.sizes.map(|size| longest_sprint(kind, size)) {
                print!("| {steps} | {:.2} ", best_time(&round, key).as_secs_f64() * 1e3);
            }
            println!("|");
        }
    }
}
