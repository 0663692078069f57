use super::classic::{Reply, Request, split};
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
    assert_eq!(Reply::parse(b"GOLD  0 -1  300 "), Some(gold));
    assert_eq!(Reply::parse(b"OK  a"), Some(Reply::Ok(Some(letter('A')))));
    assert_eq!(Reply::parse(b"OK"), Some(Reply::Ok(None)));
    assert_eq!(Reply::parse(b"QUIT"), Some(Reply::Quit(b"")));
    assert_eq!(Reply::parse(b"DISPLAY \n  .\n"), Some(Reply::Display(b"  .\n")));
    assert_eq!([b"GOLDEN 1 2 3", b"GOLD 1 two 3"].map(|text| Reply::parse(text)), [None; 2]);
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
            prop_assert_eq!(Reply::parse(split(&bytes).0), Some(reply));
        }
    }

    #[test]
    fn whatever_parses_is_a_known_word(word in "(|OK|GRID |GOLD |DISPLAY|PLAY|KEY )", rest in vec(any::<u8>(), 0..20)) {
        let bytes = [word.as_bytes(), &rest].concat();
        let is_message = Request::parse(&bytes).is_some() || Reply::parse(&bytes).is_some();
        prop_assert!(!is_message || !word.is_empty());
    }
}

#[cfg(feature = "sync")]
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
    fn an_offer_is_as_long_as_its_answer_and_a_later_version_is_taken() {
        let mut offer = emitted(|out| emit_offer([1; 8], out));
        let invite = Invite { nonce: [1; 8], ticket: [2; 8], token: TOKEN, cookie: [3; 8] };
        let answer = emitted(|out| invite.emit(out));
        assert_eq!((offer.len() - 1, Invite::parse(&answer)), (answer.len(), Some(invite)));
        assert_eq!(parse_offer(&offer[1..offer.len() - 1]), None);
        offer[5] = 9;
        assert_eq!(parse_offer(&offer[1..]), Some([1; 8]));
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
        fn datagrams_round_trip_and_any_flipped_bit_breaks_the_seal(
            [counter, restarts, number, first_key]: [u32; 4],
            [seat, switches]: [u8; 2],
            [is_ping, is_leaving]: [bool; 2],
            cookie: Option<[u8; 8]>,
            keys in vec(any::<u8>(), 0..64),
            receipts in vec(any::<[u8; 3]>(), 0..128),
            flip: prop::sample::Index,
        ) {
            let (serial, follows) = (Serial { restarts, number }, crate::Letter::from_index(switches.into()));
            let (keys, receipts) = (&keys[..], &receipts[..]);
            let report = Report { seat, counter, newest_update: serial, is_ping, is_leaving, switches, follows, cookie, first_key, keys, receipts };
            let join = ToServer::Join { ticket: [seat; 8], cookie: [switches; 8], name: is_ping.then_some(keys) };
            for message in [ToServer::Report(report), join] {
                let mut bytes = emitted(|out| message.emit(&TOKEN, out));
                prop_assert!(bytes.len() <= crate::Client::MAX_DATAGRAM && TOKEN.has_sealed(&bytes));
                prop_assert_eq!(ToServer::parse(&bytes), Some(message));
                let bit = flip.index(bytes.len() * 8);
                bytes[bit / 8] ^= 1 << (bit % 8);
                prop_assert!(!TOKEN.has_sealed(&bytes));
            }
            let update = ToClient::Update { switches, serial, keys_applied: first_key };
            let dismiss = ToClient::Dismiss(Dismissal::ALL[usize::from(seat) % 6]);
            for head in [update, dismiss, ToClient::Pages { switches }, ToClient::Probe([seat; 8])] {
                let bytes = emitted(|out| {
                    head.emit(out);
                    out.bytes(keys);
                    TOKEN.seal(out);
                });
                let (opened, parts) = ToClient::open(&bytes, &TOKEN).unwrap();
                prop_assert_eq!(opened, head);
                prop_assert!(parts.count() <= keys.len());
            }
        }
    }
}
