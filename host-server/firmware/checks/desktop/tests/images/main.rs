//! Runs each image as a user would, and plays against it.

mod lan;
mod process;
mod serve;
mod switch;
mod twin;
