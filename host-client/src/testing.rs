//! Helpers that the unit tests share.

use nuggets_core::{Client, Name};

/// Player A, who has been sent this display by a classic server.
pub(crate) fn shown(rows: &str) -> Box<Client> {
    let mut client = Box::<Client>::default();
    client.call(0, Name::new(b"Ada"));
    for message in ["OK A", "GOLD 0 42 180", &format!("DISPLAY\n{rows}\n")] {
        client.handle(0, message.as_bytes());
    }
    client
}
