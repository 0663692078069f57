//! A lobby and its clients: true and altered reports to the table, and altered updates to the clients.

#![no_main]

use nuggets_core::Name;
use nuggets_core::lobby::{LadderPage, Rung, Speaker};
use nuggets_core::table::Ban;
use nuggets_fuzz::table::{Caller, Host};
use nuggets_fuzz::{check_text, datagrams};

fn enter(now: u64, address: u8, choice: u8) -> Caller {
    let mut caller = Caller::call(now, address, choice);
    caller.client.enter_lobby();
    caller
}

fn check_all_that_it_shows(caller: &mut Caller) {
    while let Some(line) = caller.client.poll_chat() {
        check_text(line.text());
        assert!(!line.text().contains(['\n', '\u{2028}']));
        if let Speaker::Player(name) = &line.speaker {
            check_text(name.as_str());
        }
    }
    let rows = caller.client.board().into_iter().flat_map(|board| board.rows());
    rows.for_each(|row| check_text(row.name.as_str()));
    let rungs = caller.client.ladder().ok().flatten().unwrap_or_default();
    rungs.iter().for_each(|rung| check_text(rung.name.as_str()));
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((plan, input)) = input.split_first() else { return };
    let mut host = Host::open(*plan);
    host.table.open_lobby((plan & 128 == 0).then_some(3000));
    let name = Name::new(&[b'x'; 50]).unwrap();
    let rung = Rung { name, is_bot: false, wins: 1, rounds: 2, gold: 3, best: 3 };
    host.table.post_ladder(vec![rung; 9]);
    let mut callers = [0, 1, 2, 3].map(|address| enter(0, address, address * 9));
    callers.iter_mut().for_each(|caller| caller.converse(&mut host, 4));
    for (choice, bytes) in datagrams(input) {
        let (caller, now) = (&mut callers[usize::from(choice & 3)], host.now);
        let (from, (first, rest)) = (caller.peer(), bytes.split_first().unwrap_or((&0, &[])));
        let mut datagram = Vec::new();
        match choice >> 2 & 15 {
            0 => *caller = enter(now, caller.address, *first),
            1 => caller.client.set_ready(first & 1 == 0),
            2 => _ = caller.client.say(&String::from_utf8_lossy(bytes)),
            3 => caller.client.fetch_ladder(),
            // A report is held back, to be tampered with.
            4 | 5 => {
                caller.client.set_ready(false);
                caller.speak(now);
                datagram = caller.forge(usize::from(*first), rest);
            }
            // The table's true answer, with its tail replaced.
            6 | 7 => {
                caller.client.fetch_ladder();
                let said = caller.speak(now).unwrap_or_default();
                for (to, answer) in host.exchange(from, &said) {
                    let body = [&answer[..answer.len().min((*first).into())], rest].concat();
                    let forged = caller.token.as_ref().map(|token| token.seal(&body));
                    caller.hear(now, &[(to, forged.unwrap_or(body))]);
                }
            }
            8 => _ = caller.client.stay(now),
            9 => caller.client.leave(now),
            10 => host.table.skip(now, |_, _| {}),
            11 => host.table.hold(now, first & 1 == 0, |_, _| {}),
            12 if first & 1 == 0 => _ = host.table.ban(now, Ban::of(from), |_, _| {}),
            12 => host.table.unban(Ban::of(from)),
            13 if first & 1 == 0 => _ = host.table.begin_now(now, |_, _| {}),
            13 => _ = host.table.call_off(now, |_, _| {}),
            14 => datagram = LadderPage::request([0; 8], *first).into(),
            _ => {
                let reply = [&[0x97][..], &[0; 8], bytes].concat();
                let rungs =
                    LadderPage::parse_reply([0; 8], &reply).into_iter().flat_map(|it| it.rungs());
                rungs.for_each(|rung| check_text(rung.name.as_str()));
            }
        }
        host.now += [0, 60, 1100, 7000][usize::from(choice >> 6)];
        let sent = host.exchange(from, &datagram);
        for caller in &mut callers {
            caller.hear(host.now, &sent);
            caller.converse(&mut host, 2);
            check_all_that_it_shows(caller);
        }
    }
});
