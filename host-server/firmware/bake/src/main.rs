//! Prints the size of fragmentation buffer that smoltcp needs for the map in `NUGGETS_MAP`. A build
//! script can't choose that, as smoltcp is compiled first.

use nuggets_bake::{Size, chosen_map};
use std::process::ExitCode;

/// A display's first line, the IP and UDP headers, and what a capacity rounds up by.
const OVERHEAD: usize = 8 + 28 + 32;
/// It holds the longest summary too.
const SMALLEST: usize = 2048;

fn main() -> ExitCode {
    match chosen_map() {
        Ok((_, map)) => {
            let Size { rows, columns } = map.size();
            let needed = usize::from(rows) * (usize::from(columns) + 1) + OVERHEAD;
            // Few sizes, as each has smoltcp compiled again.
            println!("{}", needed.next_multiple_of(512).max(SMALLEST));
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("{error:#}");
            ExitCode::FAILURE
        }
    }
}
