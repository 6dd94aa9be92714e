//! Every route, in groups.

mod aliases;
pub mod aliens;
pub mod asyncapi;
pub mod classic;
pub mod count;
pub mod create;
pub mod dead_letters;
mod described;
pub mod export;
pub mod games;
pub mod identify;
pub mod import;
pub mod life;
pub mod openapi;
mod paging;
pub mod players;
mod responses;
mod schemas;
pub mod studies;
pub mod system;
pub mod three;
