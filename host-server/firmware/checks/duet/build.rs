//! Bakes a game for one player, and links it for the micro:bit v1.

use nuggets_bake::Image;

fn main() {
    nuggets_bake::bake(&Image { players: 1, name_bytes: 8, has_quests: false, screen: None });
    nuggets_bake::link("link", &["link.x"]);
}
