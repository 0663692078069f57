//! Datagrams to a client from a classic server.

#![no_main]

use nuggets_fuzz::{SmallClient, datagrams, use_client};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut client = Box::<SmallClient>::default();
    let name = if input.len().is_multiple_of(2) { nuggets_core::Name::new(b"Ada") } else { None };
    client.call_with_offer(0, name, [0; 8]);
    for (now, (choice, rest)) in (0..).step_by(100).zip(datagrams(input)) {
        let starts = ["", "OK ", "GRID ", "GOLD ", "DISPLAY\n", "ERROR ", "QUIT "];
        client.handle(now, &[starts[usize::from(choice) % starts.len()].as_bytes(), rest].concat());
        use_client(&mut client, now, choice);
    }
});
