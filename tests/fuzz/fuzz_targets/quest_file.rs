//! Quest books as people write them, and a game with any that compiles.

#![no_main]

use nuggets_core::quest::Book;

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    match nuggets_map_tools::compile_quests("book", file, &nuggets_fuzz::LOADED_MAP) {
        Ok(bytes) => nuggets_fuzz::play_with_book(Book::from_bytes(&bytes).unwrap().as_bytes()),
        Err(error) => assert!(error.to_string().starts_with("book:"), "{error}"),
    }
});
