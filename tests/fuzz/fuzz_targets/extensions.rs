//! Recordings of version 2, with any extensions in the set-up and among the records. What is read
//! is played whatever its fingerprint, and must then record and replay as the same game.

#![no_main]

use nuggets_core::recording::{Journal, Playback};
use nuggets_core::{Outcome, Round};
use nuggets_fuzz::{MAP, check_gold, datagrams, with_checksums};

const NAMES: [&str; 8] = ["TakeOver", "Return", "Time", "Clock", "Heist", "Grant", "note", "Later"];

fn extension(choice: u8, value: &[u8]) -> Vec<u8> {
    let name = NAMES[usize::from(choice & 7)].as_bytes();
    if choice & 8 == 0 {
        [&[name.len() as u8], name, &[value.len() as u8], value].concat()
    } else {
        value.into()
    }
}

fn recording(input: &[u8]) -> Vec<u8> {
    let mut file = b"NUGGETS\x1a\x02\0....".to_vec();
    let mut add = |record: &[u8]| {
        let record = &record[..record.len().min(255)];
        file.extend([&[record.len() as u8, 0], record, b"...."].concat());
    };
    // Seed 0, 250 nuggets, every house rule that is a flag, the map, and no book.
    add(&[&[1][..], &[0; 8], &[250, 0, 0, 0, 0, 0, 0, 7, MAP.len() as u8, 0], MAP, &[0, 0]]
        .concat());
    let mut pieces = datagrams(input).peekable();
    while let Some((choice, value)) = pieces.next_if(|(choice, _)| *choice >= 0xc0) {
        add(&[vec![1], extension(choice, value)].concat());
    }
    add(&[2, 0, 0, 0, 0]);
    for (choice, value) in pieces {
        add(&match choice {
            0x80.. => [vec![8, choice, 0, 0, 0], extension(choice, value)].concat(),
            _ => [&[choice, 1, 0, 0, 0], value].concat(),
        });
    }
    with_checksums(file)
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let (file, mut space, mut round) = (recording(input), [0; 1024], Box::<Round>::default());
    let Ok((mut playback, opening)) = Playback::open(&file, &mut space) else { return };
    if round.start(&opening.setup).is_err() {
        return;
    }
    let mut copy = Vec::new();
    let mut journal = Journal::begin(0, 0, &round, |bytes| copy.extend(bytes));
    while let Ok(Some(entry)) = playback.next(&file) {
        if !matches!(round.apply(entry.input()), Outcome::Refused | Outcome::Full) {
            journal.played(playback.time(), entry.input(), &round, |bytes| copy.extend(bytes));
        }
        check_gold(&round);
    }
    journal.finish(&round, |bytes| copy.extend(bytes));

    let (mut playback, opening) = Playback::open(&copy, &mut space).unwrap();
    round.start(&opening.setup).unwrap();
    while let Some(entry) = playback.next(&copy).unwrap() {
        entry.check(round.apply(entry.input()), &round).unwrap();
    }
    playback.check(&round).unwrap();
});
