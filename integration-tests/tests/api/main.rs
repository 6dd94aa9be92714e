//! The real binaries, through HTTP: mostly once as the single process, and once as separate services on RabbitMQ.
//!
//! Beside each game's routes, this covers access, limits, overload and slow clients, replicas, games that move between
//! SQLite and PostgreSQL, and the examples in the README and the manual.

mod access;
mod aliens;
mod classic;
mod connections;
mod controls;
mod counts;
mod games;
mod http;
mod identify;
mod imports;
mod life;
mod limits;
mod manual;
mod moving;
mod names;
mod raw_http;
mod replicas;
mod requests;
mod services;
mod strain;
mod studies;
mod three;

use serde_json::Value;

const GLIDER: &str = "x = 3, y = 3\nbo$2bo$3o!\n";
const R_PENTOMINO: &str = "x = 3, y = 3\nb2o$2o$bo!\n";

/// One field of each item.
fn column(items: &[Value], field: &str) -> Value {
    items.iter().map(|item| item[field].clone()).collect()
}

/// The generation in the summary of a game of Life.
fn generation(game: &Value) -> u64 {
    game["result"]["generation"].as_str().unwrap().parse().unwrap()
}

/// A soup that never settles.
fn endless(interval_ms: u32) -> Value {
    serde_json::json!({"random": "160x90", "rule": "B34/S34", "seed": 3, "intervalMs": interval_ms})
}
