//! Datagrams to a server from strangers and classic clients.

#![no_main]

use nuggets_fuzz::{datagrams, exchange, server};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut server = server();
    for (now, (choice, rest)) in (0..).zip(datagrams(input)) {
        let start: &[u8] = [&b""[..], b"PLAY ", b"KEY ", b"SPECTATE"][usize::from(choice >> 6)];
        exchange(&mut server, now, choice % 32, &[start, rest].concat());
    }
});
