//! Today's code with what the releases shipped. `.ci/guard` builds that, and runs these.

mod examples;
mod peers;
