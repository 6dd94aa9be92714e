//! Warren behind a real nginx, at a sub-path and with TLS, set up by the example in docs/operations.md.

mod in_chromium;
mod nginx;
mod requests;
