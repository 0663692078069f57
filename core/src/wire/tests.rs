use super::classic::{Misread, Reply, Request, split};
use crate::bytes::Writer;
use crate::map::Size;
use crate::testing::{config, letter};
use proptest::collection::vec;
use proptest::prelude::*;
use std::prelude::rust_2024::*;

fn emitted(emit: impl FnOnce(&mut Writer<'_>)) -> Vec<u8> {
    let mut buffer = [0; 2000];
    let mut out = Writer::new(&mut buffer);
    emit(&mut out);
    out.written().unwrap().into()
}

#[test]
fn a_message_ends_at_a_nul_less_one_line_end() {
    assert_eq!(split(b"KEY h\r\n\0more\0"), (&b"KEY h"[..], &b"more\0"[..]));
    assert_eq!(split(b"KEY h\n\n").0, b"KEY h\n");
}

#[test]
fn requests_are_read_strictly() {
    assert_eq!(Request::parse(b"PLAY  Ann  Lee"), Some(Request::Play(b" Ann  Lee")));
    assert_eq!(Request::parse(b"PLAY"), Some(Request::Play(b"")));
    for junk in ["", "play x", "PLAYx", " PLAY x", "SPECTATE me", "KEYh"] {
        assert_eq!(Request::parse(junk.as_bytes()), None, "{junk}");
    }
}

#[test]
fn replies_are_read_as_other_servers_write_them() {
    let gold = Reply::Gold { collected: 0, purse: 0, unclaimed: 300 };
    assert_eq!(Reply::parse(b"GOLD  0 -1  300 "), Ok(gold));
    assert_eq!(Reply::parse(b"OK  a"), Ok(Reply::Ok(Some(letter('A')))));
    assert_eq!(Reply::parse(b"OK"), Ok(Reply::Ok(None)));
    assert_eq!(Reply::parse(b"QUIT"), Ok(Reply::Quit(b"")));
    assert_eq!(Reply::parse(b"NO Game is full"), Ok(Reply::No(b"Game is full")));
    assert_eq!(Reply::parse(b"DISPLAY \n  .\n"), Ok(Reply::Display(b"  .\n")));
    assert_eq!(
        [b"GOLDEN 1 2 3", b"GOLD 1 two 3"].map(|text| Reply::parse(text)),
        [Err(Misread::Unknown), Err(Misread::Malformed)]
    );
}

proptest! {
    #![proptest_config(config(500))]

    #[test]
    fn classic_messages_round_trip(text in "[!-~]([ -~]{0,60}[!-~])?", [collected, purse, unclaimed]: [u32; 3], rows: u16, columns: u16) {
        let text = text.as_bytes();
        for request in [Request::Play(text), Request::Spectate, Request::Key(text)] {
            let bytes = emitted(|out| request.emit(out));
            prop_assert_eq!(Request::parse(split(&bytes).0), Some(request));
        }
        let (gold, grid) = (Reply::Gold { collected, purse, unclaimed }, Reply::Grid(Size { rows, columns }));
        let ok = Reply::Ok(crate::Letter::from_index(usize::from(rows) % 26));
        for reply in [ok, grid, gold, Reply::Display(text), Reply::Error(text), Reply::Quit(text)] {
            let bytes = emitted(|out| reply.emit(out));
            prop_assert_eq!(Reply::parse(split(&bytes).0), Ok(reply));
        }
    }

    #[test]
    fn a_reply_is_unknown_unless_its_first_word_is_whole(
        word in "OK|GRID|GOLD|DISPLAY|ERROR|QUIT|NO|GAMEOVER",
        glued in "[!-~]{1,3}",
    ) {
        let reply = |text: String| Reply::parse(text.as_bytes()).err();
        prop_assert_eq!(reply(format!("{word} 1 2 3\n.")), None);
        prop_assert_eq!(reply(format!("{word}{glued} 1 2 3\n.")), Some(Misread::Unknown));
        prop_assert_eq!(reply(format!("{glued}{word} 1 2 3\n.")), Some(Misread::Unknown));
    }
}

mod sync {
    use super::*;
    use crate::map::Tile;
    use crate::wire::sync::*;

    const TOKEN: Key = Key([7; 16]);

    #[test]
    fn the_seal_is_siphash_2_4() {
        let key = Key(core::array::from_fn(|index| index as u8));
        let message: [u8; 15] = core::array::from_fn(|index| index as u8);
        assert_eq!(u64::from_le_bytes(key.digest(&message, ())), 0xa129_ca61_49be_45e5);
    }

    #[test]
    fn an_offer_is_no_shorter_than_its_answer_and_counts_only_from_todays_version() {
        let nonce = [1; 8];
        let mut offer = emitted(|out| Offer { nonce }.emit(out));
        assert_eq!(Offer::parse(&offer[1..offer.len() - 1]), None);
        for (version, parsed) in [(1, None), (2, Some(Offer { nonce })), (9, Some(Offer { nonce }))]
        {
            offer["\0SYNC".len()] = version;
            assert_eq!(Offer::parse(&offer[1..]), parsed);
        }
        let invite = Invite { nonce, ticket: [2; 8], token: TOKEN, cookie: [3; 8] };
        let answer = emitted(|out| invite.emit(out));
        assert!(answer.len() < offer.len());
        assert_eq!(Invite::parse(&answer), Some(invite));
    }

    fn sealed(emit: impl FnOnce(&mut Writer<'_>)) -> Vec<u8> {
        emitted(|out| {
            emit(out);
            TOKEN.seal(out);
        })
    }

    #[test]
    fn what_a_later_release_adds_is_skipped_by_its_length() {
        let later = sealed(|out| {
            ToClient::Pages { switches: 0 }.emit(out);
            out.bytes(&[0xfe, 3, 0xf0, 0xf1, 0xff, 200, 2, 0, 0xff]);
            Page::Name(letter('B')).emit(b"Bo", out);
        });
        let parts: Vec<_> = ToClient::open(&later, &TOKEN).unwrap().1.collect();
        let name = Part::Page(Page::Name(letter('B')), b"Bo");
        assert_eq!(parts, [Part::Unknown, Part::Page(Page::Unknown(200), &[0, 0xff]), name]);

        let dismiss = sealed(|out| out.bytes(&[0x92, 77, 9, 2, 1, 1, 1, 1, 50]));
        let expected = ToClient::Dismiss(Dismissal::Other, Some(NextRound::InMillis(50)));
        assert_eq!(ToClient::open(&dismiss, &TOKEN).unwrap().0, expected);
    }

    proptest! {
        #![proptest_config(config(500))]

        #[test]
        fn tiles_round_trip_in_half_a_byte_each(runs in vec((0..6usize, prop_oneof![1..3usize, 1..80usize]), 0..40)) {
            let mut block: Vec<_> = runs.iter().flat_map(|(tile, run)| vec![Tile::ALL[*tile]; *run]).collect();
            let codes = emitted(|out| tiles::emit(block.iter().copied(), out));
            prop_assert!(codes.len() <= block.len() / 2 + 2);
            let mut read: Vec<_> = tiles::parse(&codes[..codes.len() - 1]).collect();
            for tiles in [&mut block, &mut read] {
                while tiles.pop_if(|tile| *tile == Tile::Rock).is_some() {}
            }
            prop_assert_eq!(read, block);
        }

        #[test]
        fn a_clients_datagrams_round_trip_and_any_flipped_bit_breaks_the_seal(
            [counter, restarts, number, first_key]: [u32; 4],
            [seat, switches]: [u8; 2],
            [is_ping, is_leaving]: [bool; 2],
            cookie: Option<[u8; 8]>,
            keys in vec(any::<u8>(), 0..=64),
            receipts in vec((0..0xf0usize, any::<u16>()), 0..=Receipt::MOST),
            doubts in prop::option::of(vec(any::<u16>(), 0..=Question::MOST)),
            flip: prop::sample::Index,
        ) {
            let question = doubts.map(|cells| Question { number: seat, from: topics::Cell(9), cells: cells.into_iter().map(topics::Cell).collect() });
            let room = Receipt::MOST - question.as_ref().map_or(0, |_| Question::IN_RECEIPTS);
            let receipts = &receipts[..receipts.len().min(room)];
            let receipt = |&(number, count)| Receipt { page: Page::from_number(number).unwrap(), count };
            let (newest_update, keys) = (Serial { restarts, number }, &keys[..]);
            let follows = crate::Letter::from_index(switches.into());
            let report = emitted(|out| {
                let receipts = receipts.iter().map(receipt);
                Report { seat, counter, newest_update, is_ping, is_leaving, switches, follows, cookie, first_key, keys, receipts, question: question.clone() }.emit(&TOKEN, out)
            });
            let Some(ToServer::Report(read)) = ToServer::parse(&report) else { std::panic!() };
            prop_assert!(read.receipts.clone().eq(receipts.iter().map(receipt)));
            let receipts = read.receipts.clone();
            prop_assert_eq!(read, Report { seat, counter, newest_update, is_ping, is_leaving, switches, follows, cookie, first_key, keys, receipts, question: question.clone() });

            let join = Join { ticket: [seat; 8], cookie: [switches; 8], name: is_ping.then_some(keys), #[cfg(feature = "lobby")] member: is_leaving.then_some([seat; 8]) };
            let joining = emitted(|out| join.emit(&TOKEN, out));
            prop_assert_eq!(ToServer::parse(&joining), Some(ToServer::Join(join)));
            for mut bytes in [report, joining] {
                prop_assert!(bytes.len() <= crate::Client::MAX_DATAGRAM && TOKEN.has_sealed(&bytes));
                let bit = flip.index(bytes.len() * 8);
                bytes[bit / 8] ^= 1 << (bit % 8);
                prop_assert!(!TOKEN.has_sealed(&bytes));
            }
        }

        #[test]
        fn a_servers_datagrams_round_trip([restarts, number]: [u32; 2], switches: u8, millis: Option<Option<u32>>) {
            let next_round = millis.map(|millis| millis.map_or(NextRound::Untimed, NextRound::InMillis));
            for head in [
                ToClient::Update { switches, serial: Serial { restarts, number }, keys_applied: !number },
                ToClient::Dismiss(Dismissal::ALL[usize::from(switches) % Dismissal::ALL.len()], next_round),
                ToClient::Pages { switches },
                ToClient::Probe([switches; 8]),
            ] {
                prop_assert_eq!(ToClient::open(&sealed(|out| head.emit(out)), &TOKEN).unwrap().0, head);
            }
        }

        #[test]
        fn every_topic_round_trips(values in vec(any::<(u8, u16, bool)>(), 0..26), word: u16, flag: bool) {
            use crate::game::{Achievements, QuestRecord, Status, TaskRecord};
            use crate::wire::sync::topics::*;

            let each = || values.iter().copied();
            let size = Size { rows: word, columns: !word };
            let intro = Intro { seat: 3, size, sight_radius: flag.then_some(4), timeout_seconds: 5, book_bytes: 6 };
            let players = || each().map(|(n, cell, _)| Sighting(crate::Letter::from_index(usize::from(n) % 26).unwrap(), Cell(cell)));
            let piles = || each().map(|(_, cell, _)| Cell(!cell));
            let rows = || each().map(|(level, purse, is_playing)| Row { is_playing, level, purse });
            let quests = || each().map(|(quest, steps, won)| QuestRecord { quest, steps, status: if won { Status::Completed } else { Status::Failed } });
            let tasks = || each().map(|(task, count, is_completed)| TaskRecord::new(task, is_completed, count));
            let achievements = || each().map(|(n, quests, _)| Achievements { quests, tasks: u64::from(n) << 50 });
            let datagram = sealed(|out| {
                ToClient::Pages { switches: 0 }.emit(out);
                intro.emit(out);
                Scene { players: players(), piles: piles() }.emit(out);
                Standings { unclaimed: word, is_held: flag, players_awaited: 7, rows: rows() }.emit(out);
                Progress { experience: 70_000, quests: quests(), tasks: tasks() }.emit(out);
                End { has_next_round: flag, achievements: achievements() }.emit(out);
            });
            let parts: Vec<_> = ToClient::open(&datagram, &TOKEN).unwrap().1.collect();
            let Ok([Part::Intro(read), Part::Scene(scene), Part::Standings(standings), Part::Progress(progress), Part::End(end)]) = <[_; 5]>::try_from(parts) else { std::panic!() };
            prop_assert_eq!(read, intro);
            prop_assert!(scene.players.eq(players()) && scene.piles.eq(piles()));
            prop_assert_eq!((standings.unclaimed, standings.is_held, standings.players_awaited), (word, flag, 7));
            prop_assert!(standings.rows.eq(rows()));
            prop_assert!(progress.experience == 70_000 && progress.quests.eq(quests()) && progress.tasks.eq(tasks()));
            prop_assert!(end.has_next_round == flag && end.achievements.eq(achievements()));
        }
    }
}
