use super::*;
use crate::server::Seat;
use crate::status::{self, Status};

#[test]
fn with_nobody_there_no_bot_sits_down_and_no_timer_runs() {
    let club = Club::<Desktop>::new(MINE, plan(None, 3));
    assert_eq!((club.names().len(), club.table.poll_at(club.now)), (0, None));
}

#[test]
fn the_round_ends_when_only_bots_are_left_and_the_table_goes_back_to_sleep() {
    let mut club = Club::<Desktop>::new(MINE, plan(None, 2));
    club.table.handle(0, plain(9), b"PLAY Ada", |_, _| {});
    assert_eq!(club.names(), ["Ada", "Flint (bot)", "Pyrite (bot)"]);
    club.table.handle(0, plain(9), b"KEY Q", |_, _| {});
    assert!(club.table.round().is_over());
    club.run(60_000);
    assert_eq!((club.table.round_number(), club.table.poll_at(club.now)), (2, None));
}

#[test]
fn in_a_game_that_is_kept_open_bots_wait_for_the_next_person() {
    let mut club = Club::<Desktop>::with(MINE, plan(Some(1), 2), |rules, _| rules.keep_open = true);
    club.table.handle(0, plain(9), b"PLAY Ada", |_, _| {});
    club.table.handle(0, plain(9), b"KEY Q", |_, _| {});
    club.run(60_000);
    assert_eq!((club.table.round().unclaimed(), club.table.poll_at(club.now)), (250, None));
    club.table.handle(club.now, plain(9), b"PLAY Bo", |_, _| {});
    club.run(120_000);
    assert!(club.table.is_finished(club.now));
}

#[test]
fn results_rank_everyone_and_mark_the_bots() {
    let mut club = Club::<Desktop>::new(MINE, plan(Some(1), 1));
    (8..10).for_each(|address| club.table.handle(0, plain(address), b"PLAY Idle (bot)", |_, _| {}));
    club.run_to_the_interval();
    let results =
        club.table.results().map(|row| (row.standing.letter, row.rank, row.standing.is_bot));
    let expected = [('B', 1, true), ('A', 2, false), ('C', 2, false)];
    assert!(results.eq(expected.map(|(who, rank, is_bot)| (letter(who), rank, is_bot))));
}

/// Replays `inputs` at a new table for three bots, and gives Ada her seat back.
fn resumed(inputs: &[Input<'_>], adjust: impl FnOnce(&mut Rules, &mut Options)) -> Club {
    let mut club = Club::<Desktop>::with(MINE, plan(Some(1), 3), adjust);
    club.table.replay(Input::Join(&name("Ada")));
    inputs.iter().for_each(|input| _ = club.table.replay(*input));
    club.table.reseat(0, &[Seat::new(0, plain(9), None)], |_, _| {});
    club
}

/// Letters, in lower case for a bot, and with a `-` after one who has left.
fn company(club: &Club) -> String {
    let mark = |row: crate::Standing<'_>| {
        let letter = row.letter.to_char();
        let letter = if row.is_bot { letter.to_ascii_lowercase() } else { letter };
        format!("{letter}{}", if row.is_playing { "" } else { "-" })
    };
    club.table.round().players().map(mark).collect()
}

#[test]
fn a_resumed_round_knows_its_bots_from_its_inputs_and_hires_none_twice() {
    let (flint, b) = (name("Flint (bot)"), letter('B'));
    let hired = [Input::Join(&flint), Input::MarkBot(b), Input::Kick(b), Input::Leave(b)];
    let club = resumed(&hired, |_, _| {});
    assert_eq!(company(&club), "Ab-cd");
    assert_eq!(club.names(), ["Ada", "Flint (bot)", "Pyrite (bot)", "Quartz (bot)"]);

    // A person of that name has no seat to come back to.
    assert_eq!(company(&resumed(&hired[..1], |_, _| {})), "AB-cde");
    let old = resumed(&hired[..1], |rules, _| rules.is_before_version_3 = true);
    assert_eq!(company(&old), "Abcd");
}

#[cfg(feature = "sync")]
#[test]
fn a_resumed_round_sends_away_those_whom_new_options_keep_out() {
    let mut club = Club::<Desktop>::with(MINE, plan(None, 0), |_, options| {
        options.no_classic = true;
        options.no_spectators = true;
    });
    ["Ada", "Bo"].iter().for_each(|player| _ = club.table.replay(Input::Join(&name(player))));
    let seats = [
        Seat::new(0, plain(9), None),
        Seat::new(1, plain(8), Some([1; 8])),
        Seat::new(27, plain(7), Some([2; 8])),
    ];
    club.table.reseat(0, &seats, |_, _| {});
    assert_eq!(club.heard_by(9), ["QUIT The server's options now keep you out."]);
    assert!(club.table.server().seats().map(|seat| seat.address.0).eq([8]));
    assert_eq!((company(&club), club.table.round().is_over()), ("A-B".into(), false));
}

#[test]
fn the_host_can_send_a_bot_away() {
    let mut club = Club::<Desktop>::new(MINE, plan(Some(1), 1));
    club.table.handle(0, plain(9), b"PLAY Ada", |_, _| {});
    assert_eq!([1, 1].map(|seat| club.table.unseat(0, seat, |_, _| {})), [true, false]);
    club.run(5000);
    assert_eq!((club.table.round().unclaimed(), club.table.poll_at(club.now)), (250, None));
    assert!(club.table.results().any(|row| row.standing.is_bot));
}

fn paced(keys_a_second: u16) -> Plan {
    Plan { max_pace: keys_a_second.try_into().ok(), ..Plan::default() }
}

/// Sends each key at its time, and gives the time at which each was played.
fn played_at(keys: impl IntoIterator<Item = (Millis, char)>) -> Vec<Millis> {
    let (mut table, mut played) = (Club::<Desktop>::new(".#####.", paced(20)).table, Vec::new());
    table.handle(0, plain(9), b"PLAY Ada", |_, _| {});
    let (mut keys, mut now) = (keys.into_iter().peekable(), 0);
    while let Some(next) =
        keys.peek().map(|(at, _)| *at).into_iter().chain(table.poll_at(now)).min()
    {
        now = next;
        let mut note = |_: &Server<Peer>, event: Event<'_, Peer>| {
            played.extend(matches!(event, Event::Played(..)).then_some(now));
        };
        if let Some((_, key)) = keys.next_if(|(at, _)| *at == now) {
            table.handle(now, plain(9), format!("KEY {key}").as_bytes(), &mut note);
        }
        table.handle_timeouts(now, &mut note);
        while table.poll_transmit(now, &mut [0; 2048]).is_ok() {}
    }
    played
}

#[test]
fn keys_beyond_the_pace_are_played_late_and_leaving_waits_for_them() {
    let played = played_at("kkkkkkkQ".chars().map(|key| (0, key)));
    assert_eq!(played, [0, 0, 0, 0, 0, 50, 100, 150]);
}

#[test]
fn a_burst_after_a_stall_loses_no_key_and_a_flood_gains_nothing() {
    let burst = played_at([(10_000, 'k'); 200]);
    assert_eq!((burst.len(), burst[39], burst[40], burst[199]), (200, 10_000, 10_050, 18_000));

    let flood = played_at((0..20_000).map(|count| (count / 20, 'k')).chain([(999, 'Q')]));
    assert_eq!((flood.len(), flood.last()), (5 + 19 + 1, Some(&999)));
}

#[test]
fn the_status_of_the_fullest_table_is_no_longer_than_the_request() {
    let mut club = Club::<Desktop>::new(MINE, Plan { first_round: u32::MAX - 1, ..plan(None, 1) });
    let long = "é".repeat(25);
    club.table.name_map(Some(name(&long)));
    (0..25).for_each(|address| {
        club.table.handle(0, plain(address), format!("PLAY {long}").as_bytes(), |_, _| {})
    });
    let (request, mut buffer) = (Status::request([5; 8]), [0; 2048]);
    club.table.handle(0, plain(77), &request, |_, _| {});
    let Transmit { to, len } = club.table.poll_transmit(0, &mut buffer).unwrap();
    assert!(to.0 == 77 && len <= request.len());

    let status = Status::parse([5; 8], &buffer[..len]).unwrap();
    assert_eq!((status.map.as_ref(), status.stage), (Some(&name(&long)), status::Stage::Playing));
    let players: Vec<_> = status.players().map(|who| (who.name.unwrap(), who.is_bot)).collect();
    assert_eq!(players[..2], [(name(&long[..36]), false), (name("Flint (bot)"), true)]);
    assert_eq!((players.len(), Status::parse([6; 8], &buffer[..len])), (26, None));

    club.run(0);
    club.table.handle(0, plain(77), &request[..1199], |_, _| {});
    assert!(club.table.poll_transmit(0, &mut buffer).is_err());
}

#[test]
fn charts_change_no_display_even_if_only_some_fit() {
    crate::capacity!(ThreeCharts { drawn_map_bytes: 3 * 1700 });
    let mut club = Club::<ThreeCharts>::new(MINE, plan(None, 1));
    let (mut sent, mut drawn, mut displays) = ([0; 2048], [0; 2048], 0);
    // In a later round, a count of tiles may stand for other tiles.
    for (map, seed) in [(MINE, 1), (MINE, 2), (&MINE.replace('|', "+"), 2)] {
        club.table.start(0, &Setup::new(map.as_bytes(), seed), Options::default()).unwrap();
        let joins = [&b"PLAY Ada"[..], b"PLAY Bo", b"PLAY Cy", b"SPECTATE"].map(Vec::from);
        let keys =
            b"lJhKLjHkunby".iter().cycle().take(99).map(|key| [&b"KEY "[..], &[*key]].concat());
        let requests = (0..).zip(joins).chain((0..3).cycle().zip(keys));
        for (from, request) in requests {
            club.table.handle(0, plain(from), &request, |_, _| {});
            while let Ok(Transmit { to, len }) = club.table.poll_transmit(0, &mut sent) {
                if sent.starts_with(b"DISPLAY") {
                    let seat = club.table.server().seats().find(|seat| seat.address == to).unwrap();
                    club.table.round().write_display(seat.letter(), &mut drawn).unwrap();
                    assert_eq!(str::from_utf8(&sent[..len]), str::from_utf8(&drawn[..len]));
                    displays += 1;
                }
            }
        }
    }
    assert!(displays > 300, "{displays}");
}

#[test]
fn a_small_game_needs_only_a_small_buffer_and_nothing_is_cut_to_fit_it() {
    crate::capacity!(Small { rows: 12, columns: 30, players: 4, name_bytes: 8 });
    crate::capacity!(Tiny { rows: 1, columns: 8, players: 2, name_bytes: 4, piles: 4 });
    fn sent<C: Capacity<Form = crate::form::TextForm>>(
        map: &str,
        spare: usize,
    ) -> (usize, Vec<Vec<u8>>) {
        let mut table = Box::<Table<u8, C>>::default();
        table.open(Plan { first_round: u32::MAX, ..Plan::default() });
        table.start(0, &Setup::new(map.as_bytes(), 1), Options::default()).unwrap();
        table.name_map(Some(name(&"m".repeat(50))));
        let (needed, mut sent) = (table.server().max_datagram(), Vec::new());
        assert!(needed <= Server::<u8, C>::MAX_DATAGRAM);
        let mut buffer = vec![0; needed + spare];
        let (join, status) = (b"PLAY a very long name", crate::status::Status::request([0; 8]));
        let joins = (0..5).map(|from| (from, &join[..]));
        for (from, message) in joins.chain([(0, &b"PLAY x"[..]), (9, &status), (9, b"")]) {
            table.handle(0, from, message, |_, _| {});
            if message.is_empty() {
                table.skip(0, |_, _| {});
            }
            while let Ok(transmit) = table.poll_transmit(0, &mut buffer) {
                sent.push(buffer[..transmit.len].to_vec());
            }
        }
        (needed, sent)
    }
    let hall = format!("{}\n", ".".repeat(30)).repeat(12);
    assert_eq!(sent::<Small>(&hall, 0), (380, sent::<Small>(&hall, 2000).1));
    // With a lobby, the status also tells the rules.
    let tiniest = if cfg!(feature = "lobby") { 99 } else { 89 };
    assert_eq!(sent::<Tiny>("........", 0), (tiniest, sent::<Tiny>("........", 2000).1));
}
