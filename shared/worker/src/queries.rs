//! Answering a query. It changes nothing and stores nothing, and ends at its deadline or when its caller leaves.

use std::sync::Arc;

use tracing::field::Empty;
use tracing::{Instrument, info_span};
use warren_events::time::Millis;
use warren_events::{Payload, Problem};
use warren_game::{Answer, Context, Depth};
use warren_host::Cancel;
use warren_messaging::{Caller, trace};
use warren_protocol::{Document, GameId, Query, Question, VerificationReport};

use crate::ledger_archive::LedgerArchive;
use crate::task;
use crate::worker::Worker;

pub(crate) async fn handle(worker: Arc<Worker>, query: Query, caller: Caller) {
    let span = info_span!("query", service = worker.role.service, trace_id = Empty);
    trace::begin(&span, caller.traceparent().as_ref());
    answer_caller(worker, query, caller).instrument(span).await;
}

async fn answer_caller(worker: Arc<Worker>, query: Query, mut caller: Caller) {
    let Query { deadline, question } = query;
    let cancel = Cancel::default();
    let answering =
        task::spawn(worker.role.service, &cancel, answer(worker.clone(), question, deadline, cancel.clone()));
    let answering = task::cancel_at(&worker.service().host.clock, deadline, &cancel, answering);
    match caller.cancel_if_gone(&cancel, answering).await {
        Ok(Answer::Bytes { media_type, pieces, reservation }) => {
            caller.reply_with_document(&worker.client, media_type, pieces).await;
            drop(reservation);
        }
        Ok(Answer::Stored { media_type, blob }) => {
            caller.reply(Ok(Document { media_type: media_type.into(), content: Payload::Blob(blob) })).await;
        }
        Err(problem) => caller.reply(Err::<(), _>(problem)).await,
    }
}

async fn answer(worker: Arc<Worker>, question: Question, deadline: Millis, cancel: Cancel) -> Result<Answer, Problem> {
    let context_of = |game_id: GameId| Context { cancel: cancel.clone(), ..worker.game_context(game_id) };
    let handler = &worker.handler;
    match question {
        Question::Ask { game_id: None, body } => handler.query(body, None, context_of(GameId::default())).await,
        Question::Ask { game_id: Some(game_id), body } => {
            handler.query(body, worker.find_game(game_id).await?, context_of(game_id)).await
        }
        Question::Verify { game_id } => verify(&worker, Depth::Replay, deadline, context_of(game_id)).await,
        Question::VerifyAll { game_id } => verify(&worker, Depth::ReplayAll, deadline, context_of(game_id)).await,
        Question::CheckImport { manifest, chain_id, replay } => {
            let archive = Arc::new(LedgerArchive::of_import(worker.client.clone(), chain_id));
            let context = Context { archive, ..context_of(manifest.summary.game_id) };
            let depth = if replay { Depth::Replay } else { Depth::EventsOnly };
            match handler.verify(&manifest, depth, context).await?.flaw {
                Some(flaw) => Err(Problem::bad_input(flaw)),
                None => Ok(Answer::small_json(&handler.prepare_import(*manifest)?)),
            }
        }
    }
}

async fn verify(worker: &Worker, depth: Depth, deadline: Millis, context: Context) -> Result<Answer, Problem> {
    // This refuses a game of another kind.
    worker.find_game(context.game_id).await?;
    let time_left = context.host.clock.until(deadline);
    let manifest = worker.client.manifest(context.game_id, time_left).await?;
    let verification = worker.handler.verify(&manifest, depth, context).await?;
    let sampled = depth == Depth::Replay && worker.handler.is_study();
    Ok(Answer::small_json(&VerificationReport::new(verification, sampled)))
}
