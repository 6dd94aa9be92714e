//! Every command, through the binary.

mod aliens;
mod dead_letters;
mod games;
mod harness;
mod import;
mod life;
mod manners;
mod same_output;
mod three;
mod verify;
