//! Life's queries from before patterns could be identified. As JSON they are still what the worker takes.

use serde::{Deserialize, Serialize};

use crate::life::{BoardQuery, ViewportQuery};

#[deprecated(note = "use `LifeQuery`")]
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Query {
    Board(BoardQuery),
    Viewport(ViewportQuery),
    Patterns,
}
