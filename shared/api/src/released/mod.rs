//! What remains only for programs that were written against release 0.1.0.
#![allow(deprecated)]

pub mod classic;
pub mod export;
pub mod life;
pub mod text;
pub mod three;
