//! What an import checks, and how much it may hold.

use serde_json::{Value, json};
use warren_integration_tests::{Api, Reply, Warren, export_of_chess};

const IMPORT: &str = "/api/v1/games/import";

/// The lines of a game's export. The game is deleted, so that it can be imported again.
async fn take_out(api: &Api, game: &Value) -> Vec<Value> {
    let export = api.get(&Api::path_of(game, "games", "/export")).await.text();
    assert_eq!(api.delete(&Api::path_of(game, "games", "")).await.status, 204);
    export.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn text_of(lines: &[Value]) -> String {
    lines.iter().map(|line| format!("{line}\n")).collect()
}

async fn import_with(api: &Api, lines: &[Value], change_manifest: impl FnOnce(&mut Value)) -> Reply {
    let mut lines = lines.to_vec();
    change_manifest(&mut lines[1]["manifest"]);
    api.upload(IMPORT, text_of(&lines)).await
}

#[tokio::test]
#[ignore = "needs the built binaries: run ./scripts/test"]
async fn a_manifest_that_is_untrue_or_too_large_is_refused() {
    let warren = Warren::single(&[]).await;
    let api = &warren.api;
    let game = api.post("/api/v1/three?wait=60", json!({"value": 56})).await.json();
    let lines = take_out(api, &game).await;
    let with = async |pointer: &str, value: Value| {
        import_with(api, &lines, |manifest| *manifest.pointer_mut(pointer).unwrap() = value).await
    };
    let with_reason = async |bytes| {
        import_with(api, &lines, |manifest| manifest["summary"]["reason"] = "x".repeat(bytes).into()).await
    };

    with("/summary/result/winner", json!("PLAYER_2")).await.refused(400, "winner");
    with("/summary/result", (0..124).fold(json!(0), |inner, _| json!([inner]))).await.refused(400, "nested");
    let key = json!({"id": game["gameId"], "fingerprint": "0".repeat(64)});
    with("/keys", json!(vec![key; 16_385])).await.refused(400, "`keys`");
    with_reason(2_000).await.refused(400, "`reason`");
    with_reason(9 << 20).await.refused(413, "a line of an export");
    assert_eq!(api.get("/api/v1/games").await.json()["games"], json!([]));

    let imported = api.upload(IMPORT, text_of(&lines)).await.json();
    assert_eq!(imported, json!({"gameId": game["gameId"], "outcome": "added", "replayed": true}));
    let again = api.upload(&format!("{IMPORT}?replay=false"), text_of(&lines)).await.json();
    assert_eq!(again, json!({"gameId": game["gameId"], "outcome": "unchanged", "replayed": false}));
}

#[tokio::test]
#[ignore = "needs the built binaries: run ./scripts/test"]
async fn a_board_of_several_chunks_must_be_whole() {
    let warren = Warren::single(&[]).await;
    let api = &warren.api;
    let game = api.post("/api/v1/life", json!({"random": "4096x4096", "seed": 1, "start": false})).await.json();
    let lines = take_out(api, &game).await;
    let without = |is_left_out: fn(&Value) -> bool| {
        text_of(&lines.iter().filter(|line| !is_left_out(line)).cloned().collect::<Vec<_>>())
    };
    api.upload(IMPORT, without(|line| line["blob"]["index"] == 1)).await.refused(400, "differs from its hash");
    api.upload(IMPORT, without(|line| line["blob"].is_object())).await.refused(400, "is missing");
    api.upload(IMPORT, without(|line| line["end"].is_object())).await.refused(400, "cut off");
    assert_eq!(api.upload(IMPORT, text_of(&lines)).await.status, 201);
    api.verified(&game).await;
}

#[tokio::test]
#[ignore = "needs the built binaries: run ./scripts/test"]
async fn an_import_may_be_larger_than_any_body_that_the_budget_could_hold() {
    let export = export_of_chess(450);
    let warren = Warren::single(&[("WARREN_MEMORY_MB", "64")]).await;
    warren.api.upload("/api/v1/life", export.clone()).await.refused(413, "WARREN_MEMORY_MB");
    let imported = warren.api.upload(IMPORT, export).await.json();
    assert_eq!(imported["replayed"], false);
    assert_eq!(warren.api.summary(&imported).await["sequence"], 449);
}

#[tokio::test]
#[ignore = "needs the built binaries: run ./scripts/test"]
async fn an_import_has_a_limit_if_either_variable_sets_one() {
    let export = export_of_chess(15);
    for variable in ["WARREN_MAX_BODY_MB", "WARREN_MAX_IMPORT_MB"] {
        let warren = Warren::single(&[(variable, "1")]).await;
        warren.api.upload(IMPORT, export.clone()).await.refused(413, variable);
        let of_unknown_length = futures::stream::iter([std::io::Result::Ok(export.clone())]);
        warren.api.upload(IMPORT, reqwest::Body::wrap_stream(of_unknown_length)).await.refused(413, variable);
    }
    let warren = Warren::single(&[("WARREN_MAX_BODY_MB", "1"), ("WARREN_MAX_IMPORT_MB", "2")]).await;
    assert_eq!(warren.api.upload(IMPORT, export).await.status, 201);
}
