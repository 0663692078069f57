use nuggets_tests::simulation::{run_all, run_clubs};

fn batch(seeds: std::ops::Range<u64>) {
    let tally = run_all(seeds).unwrap_or_else(|error| panic!("{error}"));
    let counts = [
        tally.standings_delivered,
        tally.addresses_changed,
        tally.timeouts,
        tally.restarts,
        tally.handshakes,
    ];
    assert!(tally.keys > 10_000 && !counts.contains(&0), "the batch missed something: {tally:?}");
}

#[test]
fn the_first_batch_of_seeds_keeps_every_promise() {
    batch(0..100);
}

#[test]
fn the_second_batch_of_seeds_keeps_every_promise() {
    batch(100..200);
}

#[test]
fn a_table_that_lasts_keeps_every_promise() {
    let tally = run_clubs(0..100).unwrap_or_else(|error| panic!("{error}"));
    let counts = [
        tally.rounds,
        tally.seats_regained,
        tally.letters_taken_over,
        tally.kicks,
        tally.restarts,
        tally.flags_changed,
        tally.ghosts_timed_out,
        tally.idlers_benched,
        tally.lines_heard,
        tally.bans,
    ];
    assert!(counts.iter().all(|count| *count > 20), "the batch missed something: {tally:?}");
}

#[test]
fn a_seed_replays_its_run() {
    assert_eq!(run_all(0..5), run_all(0..5));
}

/// In these a client is put out of the lobby before it hears that its line was taken, and comes back.
#[test]
fn a_line_is_not_said_again_by_someone_who_returns() {
    for seed in [273, 506] {
        let tally = run_clubs(seed..seed + 1).unwrap_or_else(|error| panic!("{error}"));
        assert!(tally.lines_heard > 0, "{tally:?}");
    }
}

/// In this seed a player who waits for their old letter is seated before the others have come.
#[test]
fn a_player_who_is_seated_early_still_learns_of_the_rest() {
    let tally = run_clubs(2431..2432).unwrap_or_else(|error| panic!("{error}"));
    assert!(tally.screens_agreed > 0, "{tally:?}");
}
