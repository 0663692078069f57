//! The `nuggets` program.

fn main() -> std::process::ExitCode {
    nuggets::main()
}
