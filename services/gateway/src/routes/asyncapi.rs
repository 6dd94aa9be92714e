//! The AsyncAPI document.

use crate::gateway::Routes;

pub fn routes() -> Routes {
    Routes::new()
}
