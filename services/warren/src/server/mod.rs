//! The HTTP client of a Warren gateway, with errors that tell the user what to do. Paths are under `/api/v1`.

mod address;
mod arguments;
mod client;
mod error;
mod event_stream;
mod game;
mod retry;

pub use address::Address;
pub use arguments::ServerArgs;
pub use client::{PagedItems, Server};
pub use error::RequestError;
pub use event_stream::follow_events;
pub use game::RemoteGame;
pub use retry::with_retries;
