//! Runs each image as a user would, and plays against it.

mod console;
mod embassy;
mod handheld;
mod lan;
mod process;
mod real;
mod serve;
mod stacks;
mod switch;
mod twin;
