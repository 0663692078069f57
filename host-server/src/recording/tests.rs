use super::frames::{Chain, HEADER_BYTES};
use super::recorder::Journal;
use super::records::Record;
use super::*;
use crate::game::{Game, GameArgs};
use nuggets_core::{Input, Letter, Move, Name};
use std::path::Path;

fn game() -> Game {
    let (mut game, _) = GameArgs::default().load(Some(Path::new("closet")), 9).unwrap();
    (game.rules.steal, game.rules.keep_open) = (true, true);
    (game.rules.sight_radius, game.rules.max_piles) = (Some(4), Some(12));
    game
}

/// Every kind of record. `tamper` gives the input to write down for the one that was played.
fn journal(tamper: impl Fn(Input<'_>) -> Input<'_>) -> (Vec<u8>, String) {
    let (game, name) = (game(), Name::new("José".as_bytes()).unwrap());
    let [a, b] = ['A', 'B'].map(|letter| Letter::from_char(letter).unwrap());
    let moves = "lLjHkn".chars().map(|key| Input::Move(a, Move::from_key(key).unwrap()));
    let opening = [Input::Hold(true), Input::Join(&name), Input::Join(&name), Input::Hold(false)];

    let mut round = game.start().unwrap();
    let mut journal = Journal::begin(1000, &game, &round);
    for (index, input) in
        (0..).zip(opening.into_iter().chain(moves).chain([Input::Leave(b), Input::End]))
    {
        round.apply(input);
        journal.played(1000 + index * index * 4000, tamper(input), &round);
    }
    journal.add(&Record::Finish(round.fingerprint()));
    (journal.unwritten, round.summary().to_string())
}

fn replayed(file: &[u8]) -> anyhow::Result<(Recording, String)> {
    let recording = Recording::parse(file)?;
    let summary = recording.replay(|_, _, _| {})?.summary().to_string();
    Ok((recording, summary))
}

#[test]
fn a_recorded_name_that_only_looks_blank_still_opens() {
    let name = nuggets_core::__private::recorded_name("\u{3000}".as_bytes()).unwrap();
    let (game, input) = (game(), Input::Join(&name));
    let mut round = game.start().unwrap();
    let mut journal = Journal::begin(0, &game, &round);
    round.apply(input);
    journal.played(0, input, &round);
    assert_eq!(replayed(&journal.unwritten).unwrap().1, "GAME OVER:\nA          0 \u{3000}\n");
}

fn error_of(file: &[u8]) -> String {
    format!("{:#}", replayed(file).unwrap_err())
}

#[test]
fn a_recording_holds_the_whole_game_and_its_times() {
    let (file, summary) = journal(|input| input);
    let (recording, replayed) = replayed(&file).unwrap();
    assert_eq!((&recording.game, replayed, recording.is_finished()), (&game(), summary, true));
    let times: Vec<_> = recording.entries.iter().map(|entry| entry.at).collect();
    assert_eq!(times, (0..12).map(|index| index * index * 4000).collect::<Vec<_>>());
}

#[test]
fn a_cut_at_any_byte_keeps_every_whole_record_and_warns_of_a_torn_one() {
    let (file, _) = journal(|input| input);
    let (whole, mut kept) = (Recording::parse(&file).unwrap(), Vec::new());
    for len in 0..file.len() {
        match replayed(&file[..len]) {
            Ok((cut, _)) => {
                assert!(whole.entries.starts_with(&cut.entries) && !cut.is_finished());
                assert_eq!(cut.warning.is_some(), cut.end.0 < len);
                kept.push(cut.entries.len());
            }
            Err(error) => {
                assert!(kept.is_empty() && error.to_string().contains("offset"), "{error}")
            }
        }
    }
    kept.dedup();
    assert_eq!(kept, (0..=12).collect::<Vec<_>>());
}

#[test]
fn no_flipped_bit_passes_in_silence_or_costs_more_than_the_last_record() {
    let (mut file, summary) = journal(|input| input);
    for bit in 0..file.len() * 8 {
        file[bit / 8] ^= 1 << (bit % 8);
        match replayed(&file) {
            Ok((recording, replayed)) => {
                assert!(recording.warning.is_some() && bit / 8 >= file.len() - 9, "bit {bit}");
                assert_eq!(replayed, summary);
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
    let (recording, _) = replayed(&file).unwrap();
    assert_eq!((recording.entries.len(), recording.warning.is_some()), (11, true));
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
    Chain::write_header(&mut header);
    header[8] = 2;
    let checksum = crc32fast::hash(&header[..10]);
    header[10..].copy_from_slice(&checksum.to_le_bytes());
    assert!(
        error_of(&header).starts_with("format version 2 (at offset 8) is from a newer release")
    );
}
