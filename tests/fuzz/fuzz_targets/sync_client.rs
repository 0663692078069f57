//! Rightly sealed datagrams to a client, before or after a true welcome.

#![no_main]

use nuggets_fuzz::{SmallClient, Token, datagrams, exchange, server, use_client};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((opening, input)) = input.split_first() else { return };
    let (mut server, mut client) = (server(), Box::<SmallClient>::default());
    let token =
        Token::obtain(&mut server, &mut client, 0, if opening & 1 == 0 { "Ada" } else { "" });
    let mut join = [0; 512];
    let len = client.poll_transmit(0, &mut join).unwrap();
    if opening & 2 == 0 {
        exchange(&mut server, 0, 0, &join[..len]).iter().for_each(|sent| client.handle(0, sent));
    }
    for (now, (choice, body)) in (0..).step_by(200).zip(datagrams(input)) {
        client.handle(now, &token.seal(body));
        use_client(&mut client, now, choice);
    }
});
