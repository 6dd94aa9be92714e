//! Answering a query, within its time limit.

use std::sync::Arc;

use uuid::Uuid;
use warren_events::service::{Document, Query, Question};
use warren_events::{Flaw, Payload, Problem, Verification, from_value, time};

use super::{Desk, Worker, standing};
use crate::{Answer, Game, verify};

impl<G: Game> Worker<G> {
    pub(super) async fn answer(self: Arc<Self>, query: Query) -> Result<Document, Problem> {
        let game_id = match query.question {
            Question::Verify { game_id } => Some(game_id),
            Question::Ask { game_id, .. } => game_id,
        };
        let record = match game_id {
            Some(game_id) => self.record(game_id).await?,
            None => None,
        };
        let desk = Arc::new(Desk::new(&self.client, G::NAME, game_id.unwrap_or(Uuid::nil()), None));
        let answering = self.think(&desk, time::until(query.deadline), |game, context| match query.question {
            Question::Ask { body, .. } => game.query(from_value(body)?, standing(record)?, context),
            Question::Verify { .. } => {
                let head = context.existing(record)?.summary.sequence;
                Ok(Answer::json(&reaching(head, verify(game, context)?)))
            }
        });
        let (media_type, content) = match answering.await? {
            Answer::Bytes { media_type, bytes } => (media_type, self.client.pack(bytes).await?),
            Answer::Stored { media_type, blob } => (media_type, Payload::Blob(blob)),
        };
        Ok(Document { media_type: media_type.into(), content })
    }
}

/// A chain that has lost its tail is sound in itself, and only the game's head shows the loss.
fn reaching(head: u64, verification: Verification) -> Verification {
    if !verification.valid || verification.events > head {
        return verification;
    }
    let flaw = Flaw { sequence: verification.events, reason: format!("the event is missing: the game is at {head}") };
    Verification { valid: false, flaw: Some(flaw), ..verification }
}
