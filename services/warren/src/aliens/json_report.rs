//! What `warren aliens run --json` prints.

use serde::ser::{Error as _, SerializeSeq};
use serde::{Serialize, Serializer};
use warren_aliens::{Fight, Outcome};

use super::arguments::RunArgs;
use super::source::InvasionSource;
use crate::terminal;

#[derive(Serialize)]
struct Report<Moves> {
    #[serde(flatten)]
    counts: Outcome,
    fights: Vec<Fight>,
    map: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    movements: Option<Moves>,
}

/// `source` must be finished, with none of its fights read.
pub fn print(mut source: impl InvasionSource, args: &RunArgs) -> anyhow::Result<()> {
    let mut map = Vec::new();
    source.write_final_map(&mut map)?;
    let mut fights = Vec::new();
    source.read_new_fights(|fight| {
        fights.push(fight);
        Ok(())
    })?;
    terminal::print_json(&Report {
        counts: source.counts(),
        fights,
        map: String::from_utf8(map)?,
        movements: args.moves.then_some(StreamedMoves(&source)),
    })
}

/// Serializes as the list of all moves, without holding them in memory.
struct StreamedMoves<'a, Source>(&'a Source);

impl<Source: InvasionSource> Serialize for StreamedMoves<'_, Source> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut list = serializer.serialize_seq(None)?;
        // The serializer's errors are passed on as they are, so that a closed pipe is still recognized as one.
        self.0.replay_all_moves(|alien_move| match alien_move {
            Ok(alien_move) => list.serialize_element(&alien_move),
            Err(error) => Err(S::Error::custom(error)),
        })?;
        list.end()
    }
}
