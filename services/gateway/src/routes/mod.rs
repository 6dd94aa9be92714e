//! Every route, in groups.

pub mod aliens;
pub mod asyncapi;
pub mod classic;
pub mod dead_letters;
pub mod export;
pub mod games;
pub mod import;
pub mod life;
pub mod openapi;
mod paging;
pub mod players;
mod responses;
pub mod system;
pub mod three;
