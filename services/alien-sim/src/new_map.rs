//! The text of a map that has just been sent, as it is to be read and stored.

use std::borrow::Cow;

use bytes::Bytes;
use warren_aliens::clean_pasted_map;
use warren_events::{BlobId, Payload, Problem};
use warren_game::Context;
use warren_messaging::with_reservation;

/// UTF-16 that is cleaned becomes UTF-8, which may be half as long again.
const COPY_BYTES_PER_BYTE: u64 = 2;

pub struct NewMap {
    pub text: Bytes,
    /// If the gateway has stored this very text.
    stored_as: Option<BlobId>,
}

impl NewMap {
    pub async fn receive(file: Option<Payload>, context: &Context) -> Result<Self, Problem> {
        let file = file.ok_or_else(|| Problem::bad_input("give a map as the body, or as `map`"))?;
        let sent = context.unpack(&file).await?;
        let memory = context.reserve(COPY_BYTES_PER_BYTE * sent.len() as u64).await?;
        Ok(match context.compute(|| clean(&sent)).await {
            Some(cleaned) => Self { text: with_reservation(cleaned.into(), memory), stored_as: None },
            None => Self { text: sent, stored_as: file.blob().cloned() },
        })
    }

    pub async fn store(self, context: &Context) -> Result<BlobId, Problem> {
        match self.stored_as {
            Some(id) => Ok(id),
            None => context.store(self.text).await,
        }
    }
}

/// `None` if there is nothing to take out.
fn clean(sent: &[u8]) -> Option<Vec<u8>> {
    // If `curl -d` has joined the lines, a comment would take the rest of the map with it. The parser refuses such a map.
    memchr::memchr2(b'\n', b'\r', sent)?;
    match clean_pasted_map(sent.into()) {
        Cow::Owned(cleaned) => Some(cleaned),
        Cow::Borrowed(_) => None,
    }
}
