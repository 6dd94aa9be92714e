//! The ledger's summary of a study has only a brief result, which keeps lists of games small. An answer about one study
//! has the whole result in its place.

use warren_api::GAMES;
use warren_events::Problem;
use warren_protocol::GameSummary;

use crate::gateway::Gateway;

pub fn is_study(summary: &GameSummary) -> bool {
    GAMES.iter().any(|game| game.is_study && game.name == summary.game)
}

/// For the answer to a change. That is recorded by now, so a result that cannot be read must not make it an error.
pub async fn whole_or_brief(gateway: &Gateway, summary: GameSummary) -> GameSummary {
    if !is_study(&summary) {
        return summary;
    }
    whole(gateway, summary.clone()).await.unwrap_or(summary)
}

pub async fn whole(gateway: &Gateway, study: GameSummary) -> Result<GameSummary, Problem> {
    let _slot = gateway.admission.ledger.take().await?;
    gateway.client.with_whole_result(study).await
}
