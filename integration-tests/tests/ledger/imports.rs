//! An import becomes a game whole, or not at all.

use std::time::Duration;

use serde_json::{Value, json};
use uuid::Uuid;
use warren_events::{Arrival, IdempotencyKey, ProblemKind, Status};
use warren_protocol::{Action, EventQuery, GameManifest, GameSummary, Next, NextTurn};

use crate::rig::{HOUR, Rig, id};
use crate::updates::events;

on_both_databases!(
    an_import_is_unseen_until_it_is_whole,
    an_abandoned_import_is_cleaned_up,
    a_manifest_past_its_bounds_is_refused,
);

impl Rig {
    /// Gives a finished game's manifest and events, and deletes it.
    async fn move_out(&self) -> (GameManifest, Vec<Value>) {
        let game = self.create(events(&["A", "B", "C"], Next::Finish)).await;
        let manifest = self.client.manifest(id(&game), Duration::ZERO).await.unwrap();
        let (chain, _) = self.events(EventQuery::new(id(&game), 0, 100)).await;
        self.client.change(id(&game), Action::Delete).await.unwrap();
        self.wait_for_count("events", 0).await;
        self.wait_for_count("loose_chains", 0).await;
        (manifest, chain)
    }
}

async fn an_import_is_unseen_until_it_is_whole(rig: Rig) {
    let (manifest, chain) = rig.move_out().await;
    let chain_id = rig.upload_events(&manifest, &chain).await;
    assert_eq!(rig.list().await, []);

    assert_eq!(rig.client.finish_import(manifest.clone(), chain_id).await, Ok(Arrival::Added));
    assert_eq!(rig.client.finish_import(manifest.clone(), chain_id).await, Ok(Arrival::Unchanged));
    assert_eq!(rig.events(EventQuery::new(manifest.summary.game_id, 0, 100)).await.0, chain);
    assert_eq!(rig.list().await, [manifest.summary]);
    assert_eq!(rig.count("loose_chains").await, 0);
}

async fn an_abandoned_import_is_cleaned_up(rig: Rig) {
    let (manifest, chain) = rig.move_out().await;
    let chain_id = rig.upload_events(&manifest, &chain).await;
    assert_eq!(rig.count("events").await, 3);

    rig.sql(format!("UPDATE loose_chains SET delete_after = delete_after - {}", 2 * HOUR)).await;
    rig.wait_for_count("loose_chains", 0).await;
    assert_eq!(rig.count("events").await, 0);
    assert!(rig.client.finish_import(manifest, chain_id).await.unwrap_err().detail.contains("no longer there"));
}

async fn a_manifest_past_its_bounds_is_refused(rig: Rig) {
    let (manifest, chain) = rig.move_out().await;
    let chain_id = rig.upload_events(&manifest, &chain).await;
    let with_summary = |summary| GameManifest { summary, ..manifest.clone() };
    let summary = || manifest.summary.clone();
    let key = |_| IdempotencyKey { id: Uuid::new_v4(), fingerprint: "0".repeat(64) };
    let nested = (0..100).fold(json!(0), |inner, _| json!([inner]));
    let running = with_summary(GameSummary { status: Status::Running, ..summary() });
    for (forged, fault) in [
        (with_summary(GameSummary { reason: Some("x".repeat(1 << 20)), ..summary() }), "`reason`"),
        (with_summary(GameSummary { result: nested, ..summary() }), "nested"),
        (GameManifest { state: json!("x".repeat(1 << 20)), ..manifest.clone() }, "state"),
        (GameManifest { keys: (0..16_385).map(key).collect(), ..manifest.clone() }, "`keys`"),
        (GameManifest { turn: Some(NextTurn::of("finished")), ..running.clone() }, "is a status"),
        (running, "`turn`"),
    ] {
        let refusal = rig.client.finish_import(forged, chain_id).await.unwrap_err();
        assert_eq!(refusal.kind, ProblemKind::BadInput, "{refusal}");
        assert!(refusal.detail.contains(fault), "{refusal}");
    }
    assert_eq!(rig.list().await, []);
}
