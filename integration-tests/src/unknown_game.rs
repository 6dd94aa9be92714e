//! A kind of game that Warren does not play, as an import can bring.

use serde_json::json;
use sha2::{Digest, Sha256};

/// The export of a game that this Warren does not know, with events of 100,000 bytes each.
pub fn export_of_chess(events: u64) -> String {
    let game_id = uuid::Uuid::new_v4().to_string();
    let created = "2026-01-01T00:00:00.000Z";
    let mut last = json!({"eventId": "EMPTY", "hash": "0".repeat(64)});
    let mut chain = Vec::new();
    for sequence in 0..events {
        let mut event = json!({
            "gameId": game_id, "created": created, "eventId": uuid::Uuid::new_v4().to_string(),
            "previousEventId": last["eventId"], "type": "MOVE", "comment": "x".repeat(100_000), "game": "chess",
            "sequence": sequence, "previousHash": last["hash"],
        });
        event.sort_all_objects();
        event["hash"] = hex::encode(Sha256::digest(event.to_string())).into();
        chain.push(json!({"event": event}));
        last = event;
    }
    let summary = json!({
        "gameId": game_id, "game": "chess", "status": "finished", "sequence": last["sequence"], "hash": last["hash"],
        "created": created, "updated": created, "settings": {}, "result": {},
    });
    let manifest = json!({"manifest": {"summary": summary, "state": {}, "turn": null, "blobs": [], "keys": []}});
    let lines = [vec![json!({"warrenExport": {"version": 1}}), manifest], chain, vec![json!({"end": {"games": 1}})]];
    lines.iter().flatten().map(|line| format!("{line}\n")).collect()
}
