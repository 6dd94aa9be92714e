//! What programs and stored data rely on.
//!
//! The files in `released/` were written by released versions, and are never edited. Those in `snapshots/` are
//! rewritten by `UPDATE_EXPECT=1 ./scripts/test --test compatibility`, so that a change shows in review.

mod census_names;
mod every_state;
mod released;
mod snapshots;
