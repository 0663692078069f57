//! Datagrams to a table: joins from plain and private callers, status requests and paced keys, among real
//! clients, bots, kicks and rounds.

#![no_main]

use nuggets_core::Move;
use nuggets_core::status::Status;
use nuggets_fuzz::datagrams;
use nuggets_fuzz::table::{Caller, Host};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((plan, input)) = input.split_first() else { return };
    let mut host = Host::open(*plan);
    let mut callers = [0, 1, 2, 3].map(|address| Caller::call(0, address, address));
    for (choice, bytes) in datagrams(input) {
        let (caller, now) = (&mut callers[usize::from(choice & 3)], host.now);
        let (from, (first, rest)) = (caller.peer(), bytes.split_first().unwrap_or((&0, &[])));
        let mut datagram = Vec::new();
        match choice >> 2 & 15 {
            0 => *caller = Caller::call(now, caller.address, *first),
            1 => caller.converse(&mut host, 4),
            // An offer is answered, and the join after it is held back to be tampered with.
            2 => {
                caller.converse(&mut host, 1);
                caller.speak(now);
            }
            3 | 4 => datagram = caller.forge(usize::from(*first), rest),
            5 => {
                let keys = bytes.iter().filter_map(|key| Move::from_key((*key).into()));
                keys.for_each(|key| _ = caller.client.press(key));
                caller.converse(&mut host, 2);
            }
            6 => caller.client.leave(now),
            7 => _ = caller.client.stay(now),
            8 => datagram = [b"PLAY ", bytes].concat(),
            9 => bytes
                .iter()
                .for_each(|key| _ = host.exchange(from, &[b"KEY ", &[*key][..]].concat())),
            10 => {
                let request = [&Status::request([0; 8])[..1], rest, &[0; 1300]].concat();
                host.check_status(from, &request[..1201 - usize::from(*first)]);
            }
            11 => _ = host.table.unseat(now, *first, |_, _| {}),
            12 => host.table.skip(now, |_, _| {}),
            13 => host.table.hold(now, first & 1 == 0, |_, _| {}),
            14 => caller.address = *first,
            _ => datagram = bytes.into(),
        }
        host.now += [0, 60, 1100, 70_000][usize::from(choice >> 6)];
        let sent = host.exchange(from, &datagram);
        callers.iter_mut().for_each(|caller| caller.hear(host.now, &sent));
    }
});
