//! A game as the command line names it: by its id, or by the short id that the page shows.

use std::str::FromStr;

use anyhow::{anyhow, bail};
use warren_protocol::GameId;

use super::list::{Filter, list};
use crate::server::Server;

#[derive(Clone)]
pub enum GameRef {
    Whole(GameId),
    Short(String),
}

impl FromStr for GameRef {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> anyhow::Result<Self> {
        let text = text.trim();
        if GameId::is_short(text) {
            return Ok(Self::Short(text.to_ascii_lowercase()));
        }
        let refusal = |_| anyhow!("a game's id is a UUID, as `warren games list` shows, or its last 8 digits");
        text.parse().map(Self::Whole).map_err(refusal)
    }
}

impl GameRef {
    /// Asks the server only about a short id.
    pub fn resolve(&self, server: &Server) -> anyhow::Result<GameId> {
        let short = match self {
            Self::Whole(id) => return Ok(*id),
            Self::Short(short) => short,
        };
        let filter = Filter { search: Some(short.clone()), ..Filter::default() };
        let mut ids = list(server, &filter, usize::MAX, |game| game.game_id)?;
        // The search also finds games that have these digits in their names.
        ids.retain(|id| id.to_string().ends_with(short));
        match ids[..] {
            [id] => Ok(id),
            [] => bail!("no game has an id that ends in {short}"),
            [one, other, ..] => bail!("{} ids end in {short}, such as {one} and {other}: give the whole id", ids.len()),
        }
    }

    pub fn resolve_all(games: &[Self], server: &Server) -> anyhow::Result<Vec<GameId>> {
        games.iter().map(|game| game.resolve(server)).collect()
    }
}
