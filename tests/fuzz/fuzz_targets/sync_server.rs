//! Rightly sealed datagrams to a server, from two players and a spectator.

#![no_main]

use nuggets_fuzz::{SmallClient, Token, datagrams, exchange, server};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let (mut server, mut client, mut now) = (server(), Box::<SmallClient>::default(), 0);
    let sessions = [(0, "Ada"), (1, "Grace"), (2, "")].map(|(address, name)| {
        let (token, mut join) = (Token::obtain(&mut server, &mut client, address, name), [0; 512]);
        let len = client.poll_transmit(0, &mut join).unwrap();
        exchange(&mut server, 0, address, &join[..len]);
        (token, join)
    });
    for (choice, rest) in datagrams(input) {
        let who = usize::from(choice % 4 % 3);
        let (token, join) = &sessions[who];
        let starts: [&[u8]; 4] = [&[], &join[..9], &join[..17], &[0x82, [0, 1, 27][who]]];
        let body = [starts[usize::from(choice >> 2 & 3)], rest].concat();
        now += [0, 60, 400, 70_000][usize::from(choice >> 4 & 3)];
        let sent = exchange(&mut server, now, choice >> 6, &token.seal(&body));
        assert!(sent.iter().all(|datagram| datagram.len() <= 1200));
    }
});
