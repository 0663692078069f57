//! `nuggets-referee`: tells you what is wrong with your own Nuggets server or client.

#[cfg(unix)]
fn main() -> std::process::ExitCode {
    nuggets_referee::main()
}

#[cfg(not(unix))]
fn main() -> std::process::ExitCode {
    eprintln!("nuggets-referee needs Unix's pseudo-terminals; on Windows, run it in WSL");
    2.into()
}
