//! The crates that several of Warren's programs use, as one shared library, so that the image holds them only once.
//!
//! The `Dockerfile` turns on the feature `common-library` of `warren-process`. Rust then takes these crates, and all that
//! they depend on, from this library. In any other build, each program is one file that holds all it needs.

use axum as _;
use opentelemetry_otlp as _;
use reqwest as _;
use sqlx as _;
use tracing_subscriber as _;
use utoipa_swagger_ui as _;
use warren_worker as _;
