//! Every command, through the binary.

mod aliens;
mod conventions;
mod dead_letters;
mod games;
mod harness;
mod import;
#[cfg(target_os = "linux")]
mod keys;
mod life;
mod same_output;
mod studies;
mod three;
mod verify;
