//! Replies to a request for the status.

#![no_main]

use nuggets_core::status::Status;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    for reply in [input, &[&[0x95][..], &[0; 8], input].concat()] {
        let Some(status) = Status::parse([0; 8], reply) else { continue };
        let names = status.players().map(|player| player.name).chain([status.map.clone()]);
        names.flatten().for_each(|name| nuggets_fuzz::check_text(name.as_str()));
    }
});
