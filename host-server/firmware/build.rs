//! Bakes the game into the Ethernet firmware, and links it for the LM3S6965.

fn main() {
    nuggets_bake::bake(&nuggets_bake::Image::SERVER);
    nuggets_bake::link("link", &["link.x"]);
}
