//! Taking in a game from another Warren: whole or not at all, and never over events that differ.

use serde_json::{Value, json};
use warren_events::ledger::{EventQuery, Receipt};
use warren_events::{Arrival, BlobId, ChainCheck, Draft, Flaw, GameEvent, Manifest, Payload, Problem, Status};
use warren_service::Client;

use crate::Ledger;
use crate::batch::{self, Batch};
use crate::game_row::GameRow;
use crate::store::{Names, unavailable};

pub async fn run(ledger: &Ledger, manifest: Manifest, chain: Payload) -> Result<Arrival, Problem> {
    let text = Client::new(ledger.node.clone()).unpack(chain).await?;
    let checking = tokio::task::spawn_blocking(move || checked(&manifest, &text).map(|chain| (manifest, chain)));
    let (manifest, chain) = checking.await.map_err(Problem::internal)??;

    let (store, summary) = (&ledger.store, &manifest.summary);
    // A hash vouches for every event before it, so one comparison shows that the whole chain is here.
    let head = EventQuery { game_id: summary.game_id, from: summary.sequence, limit: 1, except: None };
    let (stored, _) = store.events(&head, summary.sequence, 0).await.map_err(unavailable)?;
    if stored.iter().any(|text| text.parse::<Value>().is_ok_and(|event| event["hash"] == summary.hash)) {
        return Ok(Arrival::Unchanged);
    }
    let kept = store.manifest(summary.game_id).await.map_err(unavailable)?.map(|ours| ours.blobs).unwrap_or_default();
    ledger.transact(|| Names::in_manifest(&manifest), |batch| add(batch, &manifest, &chain, &kept)).await?
}

fn checked(manifest: &Manifest, text: &[u8]) -> Result<Vec<GameEvent>, Problem> {
    let Manifest { summary, state, turn, keys, .. } = manifest;
    batch::check_routable(&summary.game, turn.as_ref().map(|turn| turn.service.as_str()), state)?;
    if turn.is_some() != matches!(summary.status, Status::Running | Status::Failed) {
        return Err(Problem::bad_input("a manifest has a `turn` if its game is running or failed, and not otherwise"));
    }
    if !keys.iter().all(|key| key.fingerprint.bytes().all(|byte| byte.is_ascii_hexdigit())) {
        return Err(Problem::bad_input("a key's `fingerprint` is in hexadecimal"));
    }
    let events: Vec<Value> = serde_json::from_slice(text).map_err(Problem::bad_input)?;
    let (end, mut links) = (manifest.check_end(&events), ChainCheck::default());
    let chain = events.into_iter().map(|written| {
        let event = links.push(written.clone())?.clone();
        let flaw = |reason| Flaw { sequence: event.sequence, reason };
        let draft = Draft { kind: event.kind.clone(), event_id: None, fields: event.fields.clone() };
        draft.check().map_err(|problem| flaw(problem.detail))?;
        // We store the event as we write it, and its hash has to cover that.
        if json!(event) == written { Ok(event) } else { Err(flaw("it is not spelt as Warren writes it".into())) }
    });
    let chain = chain.collect::<Result<_, Flaw>>().map_err(Problem::bad_input)?;
    end.map(|()| chain).map_err(Problem::bad_input)
}

/// `kept` are the blobs of the game as this ledger has it.
fn add(batch: &mut Batch, manifest: &Manifest, chain: &[GameEvent], kept: &[BlobId]) -> Result<Arrival, Problem> {
    let game_id = manifest.summary.game_id;
    let found = batch.loaded.games.get(&game_id);
    let (ours, was_deleted) = (found.and_then(Option::as_ref), found.is_some_and(Option::is_none));
    let shared = ours.map_or(0, |row| row.head.sequence as usize + 1);
    if ours.is_some_and(|row| chain.get(shared - 1).is_none_or(|event| event.hash != row.head.hash)) {
        return Err(Problem::conflict(format!("game {game_id} is here with other events, and has been left as it is")));
    }
    if shared == chain.len() {
        return Ok(Arrival::Unchanged);
    }
    let starts = manifest.summary.status == Status::Running && ours.is_none_or(|row| row.status != Status::Running);
    batch.admit(starts, &manifest.blobs)?;

    let row = GameRow::arrive(manifest.clone(), chain, &mut batch.moment);
    batch.loaded.games.insert(game_id, Some(row));
    batch.changed.insert(game_id);
    batch.revived.extend(was_deleted.then_some(game_id));
    batch.started += u64::from(starts);
    batch.moment.sealed.extend_from_slice(&chain[shared..]);
    batch.blob_uses.extend(kept.iter().map(|id| (game_id, id.clone(), false)));
    batch.blob_uses.extend(manifest.blobs.iter().map(|id| (game_id, id.clone(), true)));
    for key in &manifest.keys {
        let fingerprint = Some(key.fingerprint.clone());
        if batch.loaded.receipts.insert(key.id, (game_id, fingerprint.clone())).is_none() {
            batch.new_receipts.push((game_id, Receipt { id: key.id, deadline: batch.moment.now, fingerprint }));
        }
    }
    Ok(if shared == 0 { Arrival::Added } else { Arrival::Extended })
}
