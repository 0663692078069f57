//! Recordings: as they are, and with their checksums put right so that the records are reached.

#![no_main]

use nuggets_fuzz::with_checksums;
use nuggets_server::Recording;

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    for file in [file, &with_checksums(file.into())] {
        let replayed =
            Recording::parse(file.into()).and_then(|recording| recording.replay(|_, _, _, _| {}));
        match replayed {
            Ok(round) => nuggets_fuzz::check_gold(&round),
            Err(error) => assert!(error.to_string().contains("offset"), "{error}"),
        }
    }
});
