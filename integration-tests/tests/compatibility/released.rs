//! A database and an export of the same five games: one finished game of each kind, a game of Life in mid-run, and a
//! game of Three that waits for a person.

use reqwest::Method;
use serde_json::{Value, json};
use warren_integration_tests::{Api, Reply, Warren, binary, repository, succeeded};

const FOLDER: &str = "integration-tests/tests/compatibility/released";

#[tokio::test]
#[ignore = "needs the built binaries: run ./scripts/test"]
async fn the_first_database_opens_whole_and_plays_on() {
    let mut warren = Warren::new(&[]);
    std::fs::copy(repository(FOLDER).join("0.1.0.db"), warren.file("warren.db")).unwrap();
    warren.start("warren");
    warren.api.until_ready().await;
    is_whole_and_plays_on(&warren.api).await;
}

#[tokio::test]
#[ignore = "needs the built binaries: run ./scripts/test"]
async fn the_first_export_imports_whole_and_plays_on() {
    let warren = Warren::single(&[]).await;
    let mut import = binary("warren");
    import.args(["import", "--server", &warren.api.url]).arg(repository(FOLDER).join("0.1.0.jsonl"));
    succeeded(import.output().unwrap());
    is_whole_and_plays_on(&warren.api).await;
}

async fn is_whole_and_plays_on(api: &Api) {
    let export = std::fs::read_to_string(repository(FOLDER).join("0.1.0.jsonl")).unwrap();
    let lines: Vec<Value> = export.lines().map(|line| line.parse().unwrap()).collect();
    let saved: Vec<&Value> = lines.iter().filter_map(|line| line.pointer("/manifest/summary")).collect();
    let [three, life, aliens, waiting, running] = saved[..] else { panic!("{saved:?}") };
    for game in [three, life, aliens, waiting] {
        assert_eq!(api.summary(game).await, *game);
    }
    assert!(api.get(&Api::path_of(life, "life", "/board?generation=50")).await.text().contains("rule = B3/S23"));
    assert_eq!(api.get(&Api::path_of(aliens, "aliens", "/map")).await.text().lines().count(), 60);
    let repeat = api.request(Method::POST, "/api/v1/three").header("idempotency-key", "first");
    assert_eq!(Reply::to(repeat.json(&json!({"value": 56}))).await.json(), *three);

    let moved = api.post(&Api::path_of(waiting, "three", "/moves?wait=60"), json!({"add": -1})).await.json();
    assert_eq!(moved["status"], "finished");
    assert_eq!(running["status"], "running");
    let ended = api.at_rest(running).await;
    assert_eq!((&ended["result"]["generation"], &ended["result"]["population"]), (&json!("130"), &json!("0")));
    for game in saved {
        let events =
            lines.iter().filter_map(|line| line.get("event")).filter(|event| event["gameId"] == game["gameId"]);
        assert!(api.verified(game).await.starts_with(&events.cloned().collect::<Vec<_>>()));
    }
}
