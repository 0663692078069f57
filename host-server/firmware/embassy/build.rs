//! Bakes the game into the Embassy server, and on a chip links it for the RP2040.

fn main() {
    nuggets_bake::bake(&nuggets_bake::Image::SERVER);
    nuggets_bake::link("link", &["link.x", "link-rp.x", "defmt.x"]);
}
