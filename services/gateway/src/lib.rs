//! The gateway turns a request into a command or a query for the service that owns the game. It holds no rules and no
//! state, so any number of gateways can serve the same games.
//!
//! A request passes through `server` (its connection), `access` (who may ask), `extract` (its typed input) and one of
//! the `routes`, which takes a slot from `admission` and then uses `commands`, `queries` or `follow`.

mod access;
mod admission;
mod args;
mod body;
mod commands;
mod content_encoding;
mod extract;
mod failure;
mod feed;
mod follow;
mod gateway;
mod import;
mod inbox;
mod listen;
mod methods;
mod page;
mod proxy;
mod queries;
mod request_log;
mod router;
mod routes;
mod run;
mod server;
mod system;
mod waiting;
mod whole_result;

pub use crate::args::GatewayArgs;
pub use crate::listen::Listeners;
pub use crate::run::run;
