//! Bakes the game into the handheld, and links it for the micro:bit that goes with the target.

use nuggets_bake::{Image, Size};

fn main() {
    // A terminal of 80x24, less three rows of text. In the last column its cursor would wrap.
    let screen = Some(Size { rows: 21, columns: 79 });
    let (name_bytes, has_quests) = ("Quartz (bot)".len(), cfg!(feature = "quests"));
    nuggets_bake::bake(&Image { players: 4, name_bytes, has_quests, screen });
    nuggets_bake::link("link", &["link.x"]);
}
