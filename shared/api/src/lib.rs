//! The requests that each game's routes take and its service answers. The gateway checks their shape and describes
//! them in OpenAPI; what they mean is up to the service. Holds no rules.

pub mod aliens;
pub mod classic;
pub mod dead_letters;
mod decimal;
pub mod export;
pub mod life;
mod text;
pub mod three;

pub use decimal::Decimal;
pub use text::decode_text;
