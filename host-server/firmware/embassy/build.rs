//! Bakes the game into the Embassy server, and links the Pico's image.

fn main() {
    nuggets_bake::bake(&nuggets_bake::Image::SERVER);
    // Another board's image would otherwise find this `memory.x` too.
    if cfg!(feature = "pico") {
        nuggets_bake::link("link", &["link.x", "link-rp.x", "defmt.x"]);
    }
}
