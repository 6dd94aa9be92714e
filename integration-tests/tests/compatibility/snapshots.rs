//! The OpenAPI document, and each game's summary and events, as a client sees them.

use expect_test::expect_file;
use serde_json::{Map, Value, json};
use warren_integration_tests::{Api, Warren};

/// These differ from run to run.
const MASKED: [&str; 10] =
    ["gameId", "created", "updated", "eventId", "previousEventId", "sequence", "previousHash", "hash", "ms", "worker"];

fn masked(mut value: Value) -> Value {
    for shard in value.get_mut("shards").and_then(Value::as_array_mut).into_iter().flatten() {
        *shard = masked(shard.take());
    }
    for (_, field) in value.as_object_mut().unwrap().iter_mut().filter(|(name, _)| MASKED.contains(&name.as_str())) {
        *field = if field.is_string() { json!("…") } else { json!(0) };
    }
    value
}

/// The game's summary, and the first event of each type.
async fn sample(api: &Api, game: &Value) -> Value {
    let mut samples = Map::from_iter([("summary".into(), masked(api.at_rest(game).await))]);
    for event in api.verified(game).await {
        samples.entry(event["type"].as_str().unwrap()).or_insert_with(|| masked(event.clone()));
    }
    samples.into()
}

#[tokio::test]
#[ignore = "needs the built binaries: run ./scripts/test"]
async fn the_openapi_document() {
    let document = Warren::single(&[]).await.api.get("/openapi.json").await.json();
    expect_file!["snapshots/openapi.json"].assert_eq(&format!("{document:#}\n"));
}

#[tokio::test]
#[ignore = "needs the built binaries: run ./scripts/test"]
async fn summaries_and_events() {
    let warren = Warren::single(&[]).await;
    let api = &warren.api;
    let create = async |kind: &str, settings| api.post(&format!("/api/v1/{kind}"), settings).await.json();
    let three = create("three", json!({"value": 56})).await;
    let aliens = create("aliens", json!({"map": "Ash east=Birch\nCedar north=Ash\n", "aliens": 2, "seed": 1})).await;

    let life = create("life", json!({"pattern": "glider", "generations": 3, "intervalMs": 10})).await;
    let control = async |route: &str, body| api.post(&Api::path_of(&life, "life", route), body).await.json();
    api.at_rest(&life).await;
    control("/cells", json!({"alive": [[9, 9]], "dead": [[8, 8]], "toggle": [[7, 7]]})).await;
    control("/jump?wait=60", json!({"generations": 8})).await;
    api.patch(&Api::path_of(&life, "life", ""), json!({"generations": 0, "intervalMs": 6000, "rule": "B36/S23"}))
        .await
        .json();
    control("/start", Value::Null).await;
    api.until(&life, |game| game["result"]["generation"] == "12").await;
    control("/stop", Value::Null).await;
    control("/reset", Value::Null).await;
    control("/randomize", json!({"random": "8x8", "seed": 1})).await;
    control("/paste", json!({"pattern": "blinker", "x": 0, "y": 0})).await;
    control("/fill", json!({"x": 0, "y": 0, "width": 2, "height": 2})).await;
    control("/step", Value::Null).await;
    for route in ["/rewind", "/undo", "/redo", "/undo", "/undo"] {
        control(route, Value::Null).await;
    }

    // One play each, so that the speed of the machine has no say in the shards.
    let census = create("census", json!({"soups": 1, "seed": "a"})).await;
    let trials = create("trials", json!({"map": "Ash east=Birch\n", "aliens": 2, "trials": 1, "seed": 1})).await;

    let mut samples = json!({});
    for game in [three, life, aliens, census, trials] {
        samples[game["game"].as_str().unwrap()] = sample(api, &game).await;
    }
    expect_file!["snapshots/events.json"].assert_eq(&format!("{samples:#}\n"));
}
