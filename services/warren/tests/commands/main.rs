//! Every command, through the binary.

mod aliens;
mod conventions;
mod dead_letters;
mod games;
mod harness;
mod import;
mod life;
mod same_output;
mod studies;
mod three;
mod verify;
