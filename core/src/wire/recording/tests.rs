use super::frames::{Chain, HEADER_BYTES};
use super::*;
use crate::testing::{letter, name};
use crate::{Identity, Input, Millis, Move, Name, Round, Setup};
use std::prelude::rust_2024::*;

const INPUTS: usize = 17;

fn setup() -> Setup<'static> {
    let mut setup = Setup::new(nuggets_maps::DEFAULT.text.as_bytes(), 9);
    let rules = &mut setup.rules;
    rules.steal = true;
    rules.keep_open = true;
    rules.sight_radius = Some(4);
    rules.max_piles = Some(12);
    setup
}

/// Every kind of record. `tamper` gives the input to write down for the one that was played.
fn journal(tamper: impl Fn(Input<'_>) -> Input<'_>) -> (Vec<u8>, String) {
    // The second was a name when it was recorded, though it would be refused now.
    let (jose, blank) = (name("José"), Name::recorded("\u{3000}".as_bytes()).unwrap());
    let (a, b) = (letter('A'), letter('B'));
    let moves = "lLjHkn".chars().map(|key| Input::Move(a, Move::from_key(key).unwrap()));
    let opening = [Input::Hold(true), Input::Join(&jose), Input::Join(&blank), Input::Hold(false)];
    let identity = Identity { player: [1; 8], credential: [2; 8] };
    let notes = [Input::MarkBot(a), Input::Identify(b, &identity), Input::Kick(b)];
    let ending = [Input::TakeOver(a, &jose), Input::Leave(b), Input::Return(b), Input::End];

    let (mut round, mut file) = (Box::<Round>::default(), Vec::new());
    round.start(&setup()).unwrap();
    let mut journal =
        Journal::begin_named(1000, 9, &round, Some(&name("mine")), |bytes| file.extend(bytes));
    for (index, input) in (0..).zip(opening.into_iter().chain(moves).chain(notes).chain(ending)) {
        round.apply(input);
        let now = 1000 + index * index * 4000;
        journal.played(now, tamper(input), &round, |bytes| file.extend(bytes));
    }
    journal.finish(&round, |bytes| file.extend(bytes));
    (file, round.summary().to_string())
}

#[derive(Debug)]
struct Replayed {
    times: Vec<Millis>,
    end: Playback,
    summary: String,
}

fn replayed(file: &[u8]) -> Result<Replayed, RecordingError> {
    let (mut space, mut round, mut times) = ([0; 2000], Box::<Round>::default(), Vec::new());
    let (mut playback, opening) = Playback::open(file, &mut space)?;
    assert_eq!((opening.setup.rules, opening.setup.seed), (setup().rules, 9));
    round.start(&opening.setup).unwrap();
    playback.check(&round)?;
    while let Some(entry) = playback.next(file)? {
        entry.check(round.apply(entry.input()), &round)?;
        times.push(playback.time());
    }
    playback.check(&round)?;
    Ok(Replayed { times, end: playback, summary: round.summary().to_string() })
}

fn error_of(file: &[u8]) -> String {
    replayed(file).unwrap_err().to_string()
}

#[test]
fn a_recording_holds_the_whole_game_and_its_times() {
    let (file, summary) = journal(|input| input);
    let replayed = replayed(&file).unwrap();
    assert_eq!((replayed.summary, replayed.end.is_finished()), (summary, true));
    assert!(replayed.times.into_iter().eq((0..INPUTS as Millis).map(|n| n * n * 4000)));
}

#[test]
fn a_recording_tells_the_map_and_who_was_a_bot_or_was_kicked() {
    let ((file, _), mut space) = (journal(|input| input), [0; 2000]);
    let (mut playback, opening) = Playback::open(&file, &mut space).unwrap();
    let entries: Vec<_> = core::iter::from_fn(|| playback.next(&file).unwrap()).collect();
    let (a, b) = (letter('A'), letter('B'));
    let identity = Identity { player: [1; 8], credential: [2; 8] };
    let notes = [Input::MarkBot(a), Input::Identify(b, &identity), Input::Kick(b)];
    assert_eq!(Vec::from_iter(entries[10..13].iter().map(Entry::input)), notes);
    assert_eq!(opening.map_name, "mine");
}

#[test]
fn a_cut_at_any_byte_keeps_every_whole_record() {
    let (file, _) = journal(|input| input);
    let (whole, mut kept) = (replayed(&file).unwrap(), Vec::new());
    for len in 0..file.len() {
        match replayed(&file[..len]) {
            Ok(cut) => {
                assert!(whole.times.starts_with(&cut.times) && !cut.end.is_finished());
                assert_eq!(replayed(&file[..cut.end.offset()]).unwrap().end, cut.end);
                kept.push(cut.times.len());
            }
            Err(error) => {
                assert!(kept.is_empty() && error.to_string().contains("offset"), "{error}")
            }
        }
    }
    kept.dedup();
    assert_eq!(kept, Vec::from_iter(0..=INPUTS));
}

#[test]
fn no_flipped_bit_passes_in_silence_or_costs_more_than_the_last_record() {
    let (mut file, summary) = journal(|input| input);
    for bit in 0..file.len() * 8 {
        file[bit / 8] ^= 1 << (bit % 8);
        match replayed(&file) {
            Ok(replayed) => {
                assert!(
                    replayed.end.offset() < file.len() && bit / 8 >= file.len() - 9,
                    "bit {bit}"
                );
                assert_eq!(replayed.summary, summary);
            }
            Err(error) => assert!(error.to_string().contains("offset"), "{error}"),
        }
        file[bit / 8] ^= 1 << (bit % 8);
    }
}

#[test]
fn zeros_after_a_power_cut_count_as_a_torn_record() {
    let (mut file, _) = journal(|input| input);
    let len = file.len();
    file[len - 15..].fill(0);
    assert_eq!(replayed(&file).unwrap().times.len(), INPUTS - 1);
}

#[test]
fn a_missing_record_is_damage() {
    let (mut file, _) = journal(|input| input);
    file.drain(HEADER_BYTES..HEADER_BYTES + 261);
    assert_eq!(error_of(&file), "damaged at offset 14: a record's checksum is wrong");
}

#[test]
fn a_replay_that_drifts_says_so() {
    let (file, _) = journal(|input| match input {
        Input::Move(letter, Move::Sprint(way)) => Input::Move(letter, Move::Step(way)),
        other => other,
    });
    assert!(error_of(&file).starts_with("the replay drifts from the recorded game at offset"));
}

#[test]
fn other_files_and_newer_versions_are_named_as_such() {
    assert_eq!(error_of(b"+--+"), "not a Nuggets recording (wrong signature at offset 0)");
    let mut header = Vec::new();
    Chain::emit_header(4, &mut |bytes| header.extend(bytes));
    assert!(
        error_of(&header).starts_with("format version 4 (at offset 8) is from a newer release")
    );
}

/// The game as dealt, with more bytes in its set-up and more records after it.
fn extended(in_setup: &[u8], records: &[&[u8]]) -> Vec<u8> {
    let (mut round, mut opening, mut file) = (Box::<Round>::default(), Vec::new(), Vec::new());
    round.start(&setup()).unwrap();
    RecordedSetup::emit(9, &round, None, &mut |bytes| opening.extend(bytes));
    opening.extend(in_setup);
    let mut write = |bytes: &[u8]| file.extend(bytes);
    let mut chain = Chain::emit_header(3, &mut write);
    opening.chunks(200).for_each(|piece| chain.emit(&[&[1], piece].concat(), &mut write));
    chain.emit(&[&[2], &round.fingerprint().to_le_bytes()[..]].concat(), &mut write);
    records.iter().for_each(|record| chain.emit(record, &mut write));
    file
}

#[test]
fn an_extension_is_skipped_unless_it_changes_the_game_and_then_is_refused_by_name() {
    let file = extended(b"\x05motto\x02hi", &[b"\x08\x07\0\0\0\x04chat\x03hey"]);
    assert_eq!(replayed(&file).map(|it| (it.end.offset(), it.end.time())), Ok((file.len(), 7)));
    assert_eq!(
        error_of(&extended(b"\x04Lava\x01\x09", &[])),
        "at offset 14 it needs \"Lava\", which is from a newer release"
    );
    assert!(error_of(&extended(b"", &[b"\x08\0\0\0\0\x04Jump\0"])).contains("needs \"Jump\""));
    assert!(error_of(&extended(b"\x02\x1b[\0", &[])).ends_with("the set-up is malformed"));
}
