//! Recordings: as they are, and with their checksums put right so that the records are reached.

#![no_main]

use nuggets_server::Recording;

fn with_checksums(mut file: Vec<u8>) -> Vec<u8> {
    let (mut start, mut len, mut checksum) = (0, 10, 0);
    while let Some(frame) = file.get_mut(start..start + len + 4) {
        if start > 0 {
            frame[1] = !frame[0];
        }
        let mut hasher = crc32fast::Hasher::new_with_initial(checksum);
        hasher.update(&frame[..len]);
        checksum = hasher.finalize();
        frame[len..].copy_from_slice(&checksum.to_le_bytes());
        start += len + 4;
        len = 2 + file.get(start).copied().map_or(0, usize::from);
    }
    file
}

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    for file in [file, &with_checksums(file.into())] {
        let replayed = Recording::parse(file.into()).and_then(|recording| recording.replay(|_, _, _, _| {}));
        match replayed {
            Ok(round) => nuggets_fuzz::check_gold(&round),
            Err(error) => assert!(error.to_string().contains("offset"), "{error}"),
        }
    }
});
