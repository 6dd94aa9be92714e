//! A database that each release wrote, with games in every state, and how each of those games ends. From 0.2.0 on, an
//! export of the same games lies beside it.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::PathBuf;

use flate2::read::GzDecoder;
use serde::Deserialize;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use warren_integration_tests::{Api, Warren, binary, eventually, repository, succeeded};

const DEFAULT_GAME: &str = "00000000-0000-7000-8000-000000000001";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Expected {
    game_id: String,
    /// Of the last stored event.
    sequence: usize,
    hash: String,
    /// POST requests to make first: the method, the route and the body.
    then: Vec<(String, String, Value)>,
    /// The SHA-256 of what each route answers, without its comment lines.
    files: BTreeMap<String, String>,
    /// Fields that the summary has once the game is no longer running.
    summary: Value,
}

fn released_file(release: &str, name: &str) -> PathBuf {
    repository(&format!("integration-tests/tests/compatibility/released/{release}-every-state/{name}"))
}

async fn warren_on_the_database_of(release: &str) -> Warren {
    let mut warren = Warren::new(&[]);
    let mut packed = GzDecoder::new(File::open(released_file(release, "warren.db.gz")).unwrap());
    std::io::copy(&mut packed, &mut File::create(warren.file("warren.db")).unwrap()).unwrap();
    warren.start("warren");
    warren.api.until_ready().await;
    warren
}

fn expected_games(release: &str) -> BTreeMap<String, Expected> {
    serde_json::from_reader(File::open(released_file(release, "expected.json")).unwrap()).unwrap()
}

fn contains(actual: &Value, expected: &Value) -> bool {
    match expected.as_object() {
        Some(fields) => fields.iter().all(|(name, field)| actual.get(name).is_some_and(|it| contains(it, field))),
        None => actual == expected,
    }
}

fn digest_without_comments(text: &str) -> String {
    let lines: Vec<&str> = text.lines().filter(|line| !line.starts_with('#')).collect();
    hex::encode(Sha256::digest(lines.join("\n")))
}

async fn plays_on_to_the_expected_end(api: &Api, name: &str, expected: &Expected) {
    let game = json!({"gameId": expected.game_id});
    for (method, route, body) in &expected.then {
        assert_eq!(method, "POST");
        api.post(route, body.clone()).await.json();
    }
    let summary = api.at_rest(&game).await;
    assert!(contains(&summary, &expected.summary), "{name}: {summary} lacks {}", expected.summary);
    assert_eq!(api.verified(&game).await[expected.sequence]["hash"], expected.hash, "{name}");
    for (route, digest) in &expected.files {
        assert_eq!(digest_without_comments(&api.get(route).await.text()), *digest, "{name}: {route}");
    }
}

#[tokio::test]
#[ignore = "needs the built binaries: run ./scripts/test"]
async fn every_game_of_0_1_0_opens_whole_and_plays_on() {
    every_game_opens_whole_and_plays_on("0.1.0").await;
}

#[tokio::test]
#[ignore = "needs the built binaries: run ./scripts/test"]
async fn every_game_of_0_2_0_opens_whole_and_plays_on() {
    every_game_opens_whole_and_plays_on("0.2.0").await;
}

#[tokio::test]
#[ignore = "needs the built binaries: run ./scripts/test"]
async fn every_game_of_0_2_0_imports_whole_and_plays_on() {
    let warren = Warren::single(&[]).await;
    let mut import = binary("warren");
    import.args(["import", "--server", &warren.api.url]).arg(released_file("0.2.0", "export.jsonl.gz"));
    succeeded(import.output().unwrap());
    for (name, expected) in expected_games("0.2.0") {
        plays_on_to_the_expected_end(&warren.api, &name, &expected).await;
    }
}

async fn every_game_opens_whole_and_plays_on(release: &str) {
    let warren = warren_on_the_database_of(release).await;
    let api = &warren.api;
    for (name, expected) in expected_games(release) {
        plays_on_to_the_expected_end(api, &name, &expected).await;
    }

    api.post("/start", Value::Null).await.json();
    eventually("a state of the default game", async || (api.get("/dequeue").await.status == 200).then_some(())).await;
    api.post("/stop", Value::Null).await.json();
    api.verified(&json!({"gameId": DEFAULT_GAME})).await;
}
