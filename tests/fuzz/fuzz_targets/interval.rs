//! A client in and around an interval: a real table, with forged datagrams among its true ones.

#![no_main]

use nuggets_fuzz::table::{Caller, Host};
use nuggets_fuzz::{Token, datagrams, use_client};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some(([plan, who], input)) = input.split_first_chunk() else { return };
    let (mut host, mut caller) = (Host::open(*plan), Caller::call(0, 0, *who));
    caller.converse(&mut host, 4);
    for (choice, bytes) in datagrams(input) {
        let (now, (first, rest)) = (host.now, bytes.split_first().unwrap_or((&0, &[])));
        match choice & 7 {
            0 => caller.converse(&mut host, 4),
            1 => host.table.skip(now, |_, _| {}),
            2 => _ = caller.client.stay(now),
            3 => caller.client.handle(now, &caller.forge(0, bytes)),
            // The table's true answer, with its tail replaced.
            4 => {
                let said = caller.speak(now).unwrap_or_default();
                for (to, answer) in host.exchange(caller.peer(), &said) {
                    let body = [&answer[..answer.len().min((*first).into())], rest].concat();
                    let token =
                        caller.token.as_ref().filter(|_| Token::in_invite(&answer).is_none());
                    let forged = token.map(|token| token.seal(&body)).unwrap_or(body);
                    caller.hear(now, &[(to, forged)]);
                }
            }
            5 => caller
                .client
                .handle(now, &[[&b""[..], b"QUIT "][usize::from(first & 1)], rest].concat()),
            6 => caller.client.handle_refusal(),
            _ => use_client(&mut caller.client, now, *first),
        }
        host.now += [0, 60, 500, 2100, 11_000, 31_000, 0, 0][usize::from(choice >> 3 & 7)];
        let sent = host.turn();
        if choice & 64 == 0 {
            caller.hear(host.now, &sent);
        }
        let _ = caller.client.next_round_in(host.now);
    }
    use_client(&mut caller.client, host.now, u8::MAX);
});
