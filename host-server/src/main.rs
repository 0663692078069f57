//! The `nuggets-server` program.

fn main() -> std::process::ExitCode {
    nuggets_server::main()
}
