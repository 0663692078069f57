//! Map files, and a game on any that loads.

#![no_main]

libfuzzer_sys::fuzz_target!(|file: &[u8]| nuggets_fuzz::play(&nuggets_core::Setup::new(file, 1)));
