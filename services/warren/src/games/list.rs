//! A server's list of games, page by page.

use clap::Args;
use serde::Serialize;
use warren_protocol::{GamePage, GameSummary};

use crate::server::Server;

/// The most games that a gateway lists at once.
const MAX_PAGE_SIZE: usize = 500;

#[derive(Args, Default, Serialize)]
pub struct Filter {
    /// Only `three`, `life`, `aliens`, `census` or `trials`
    #[arg(long)]
    pub game: Option<String>,
    /// Only `running`, `paused`, `waiting`, `finished` or `failed`
    #[arg(long)]
    pub status: Option<String>,
    /// Only those with this text in their names
    #[arg(long, value_name = "TEXT")]
    #[serde(rename = "q")]
    pub search: Option<String>,
}

/// Fetches up to `limit` games, newest first. Only what `keep` takes from each stays in memory.
pub fn list<T>(server: &Server, filter: &Filter, limit: usize, keep: fn(GameSummary) -> T) -> anyhow::Result<Vec<T>> {
    let mut games = Vec::new();
    let mut cursor = None;
    loop {
        let page_size = MAX_PAGE_SIZE.min(limit - games.len());
        let request = server.get(&format!("/games?limit={page_size}"));
        let page: GamePage = server.json(request.query(filter).query(&[("cursor", cursor)]))?;
        games.extend(page.games.into_iter().map(keep));
        cursor = page.next;
        if cursor.is_none() || games.len() >= limit {
            return Ok(games);
        }
    }
}
