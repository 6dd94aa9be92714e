//! The commands that use a server, and those that check what it has recorded, through the binary.

mod dead_letters;
mod games;
mod harness;
mod import;
mod manners;
mod same_output;
mod three;
mod verify;
