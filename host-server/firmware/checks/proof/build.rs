//! Makes a failed link list the calls that lead to the panic.

fn main() {
    println!("cargo::rustc-link-arg-bins=--why-live=*rust_begin_unwind*");
}
