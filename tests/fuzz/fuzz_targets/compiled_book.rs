//! Quest books as they come from a server or a recording.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| nuggets_fuzz::play_with_book(bytes));
