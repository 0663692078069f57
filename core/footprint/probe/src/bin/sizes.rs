//! Prints the sizes of the chosen game's types on this machine.

fn main() {
    nuggets_probe::chosen::SIZES.iter().for_each(|size| println!("{size}"));
}
