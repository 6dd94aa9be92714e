//! The ledger's tables, on SQLite or PostgreSQL. One set of statements serves both.

mod backlogs;
mod blobs;
mod bulk_sql;
mod clock;
mod columns;
mod commit;
mod connections;
mod cursors;
mod events;
mod filter;
mod games;
mod location;
mod receipts;

pub use commit::RowsToLock;
pub use connections::Store;
pub use events::NewEvent;
pub use location::Location;
