//! Both ends of a private session, with true, altered and made-up datagrams between them.

#![no_main]

use nuggets_core::{Client, Name};
use nuggets_fuzz::datagrams;
use nuggets_session::{Channel, Credential, Gate, Incoming, Password};

const FORGED: u8 = 9;

/// `datagram`, with `bytes[1..]` written over it from `bytes[0]` on.
fn patch(datagram: &[u8], bytes: &[u8]) -> Vec<u8> {
    let Some((at, patch)) = bytes.split_first() else { return datagram.into() };
    let (head, tail) = datagram.split_at(datagram.len().min((*at).into()));
    [head, patch, tail.get(patch.len()..).unwrap_or_default()].concat()
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((choice, input)) = input.split_first() else { return };
    let password = |bit: u8| (choice & bit != 0).then(|| Password::new(b"open"));
    let mut gate = Gate::new(&[1; 16], password(1), [2; 16]);
    let mut channel = Channel::new(Credential::kept([3; 16]), password(2), [4; 8]);
    let mut client = Box::<Client>::default();
    client.call_with_offer(0, Name::new(b"Ada"), [5; 8]);

    let (mut now, mut buffer) = (0, [0; 2048]);
    let (mut up, mut down) = (Vec::new(), Vec::new());
    for (choice, bytes) in datagrams(input) {
        now += [0, 300, 4000, 130_000][usize::from(choice >> 6)];
        let to_server = match choice & 7 {
            0 => {
                if let Ok(len) = channel.poll_transmit(now, &mut client, &mut buffer) {
                    up = buffer[..len].to_vec();
                }
                up.clone()
            }
            1 => patch(&up, bytes),
            2 => up[..up.len().min(bytes.len())].to_vec(),
            3 => bytes.to_vec(),
            to_client => {
                let datagram = match to_client {
                    4 => patch(&down, bytes),
                    5 => down[..down.len().min(bytes.len())].to_vec(),
                    6 => bytes.to_vec(),
                    _ => down.clone(),
                };
                let was_private = channel.is_private();
                channel.handle(now, &mut client, &datagram);
                assert!(channel.is_private() || !was_private, "it fell back");
                continue;
            }
        };

        let from = if choice & 8 == 0 { 0 } else { FORGED };
        let handshakes = gate.handshakes();
        let Incoming { reply, message } = gate.receive(now, from, &to_server, [].into_iter());
        assert!(from != FORGED || gate.handshakes() == handshakes, "work without a cookie");
        if let Some((sender, message)) = message.filter(|(sender, _)| sender.key().is_some()) {
            assert!(message.starts_with(b"PLAY Ada\0SYNC") || message.starts_with(b"KEY Q"));
            // The client reads this as a classic server's message.
            let len = bytes.len().min(1200);
            buffer[..len].copy_from_slice(&bytes[..len]);
            if let Some(len) = gate.wrap(sender, &mut buffer, len) {
                down = buffer[..len].to_vec();
            }
        }
        if let Some(reply) = reply {
            assert!(reply.len() <= to_server.len(), "it amplifies");
            if from != FORGED {
                down = reply;
            }
        }
    }
});
