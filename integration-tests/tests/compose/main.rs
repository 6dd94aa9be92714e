//! The shipped Dockerfile and compose files, on the base images that `scripts/base-images` provides.
//!
//! This covers a newcomer's first start, passwords that are awkward and then change, a worker that joins a census, the
//! `cli` service, the containers' limits, and Prometheus with its alerts.

mod alerts;
mod observability;
mod postgres;
mod whole;

/// It has what breaks URLs, shells, JSON, SQL, `.env` files and RabbitMQ's own settings.
const AWKWARD_PASSWORD: &str = r#"k3/X#y?+Z,q%41 w== "a" 'b' $HOME ${X} `c` \n é\"#;
