//! Games that move from one Warren to another in mid-play.

use reqwest::Method;
use serde_json::{Value, json};
use warren_integration_tests::{Api, Reply, Warren, new_postgres_database};

async fn export(api: &Api, game: &Value) -> String {
    api.get(&Api::path_of(game, "games", "/export")).await.text()
}

async fn import(api: &Api, export: &str) -> Reply {
    api.upload("/api/v1/games/import", export.to_owned()).await
}

#[tokio::test]
#[ignore = "needs PostgreSQL: run ./scripts/test"]
async fn between_sqlite_and_postgres() {
    let sqlite = Warren::single(&[]).await;
    let postgres = Warren::single(&[("WARREN_DATABASE_URL", &new_postgres_database().await)]).await;
    for (old, new) in [(&sqlite.api, &postgres.api), (&postgres.api, &sqlite.api)] {
        a_running_game_plays_on_and_keeps_its_key(old, new).await;
        a_chain_is_extended_but_never_overwritten(old, new).await;
    }
}

async fn a_running_game_plays_on_and_keeps_its_key(old: &Api, new: &Api) {
    let create = async |api: &Api| {
        let request = api.request(Method::POST, "/api/v1/life").header("idempotency-key", &old.url);
        Reply::to(request.json(&json!({"pattern": "diehard", "intervalMs": 20}))).await.json()
    };
    let game = create(old).await;
    old.until(&game, |game| game["sequence"] != 0).await;
    // Release 0.1.0 exported the time at which a turn was due. Here the old host's clock was far ahead.
    let saved = export(old, &game).await.replacen(r#""turn":{"#, r#""turn":{"dueAt":11798191000000,"#, 1);
    assert!(saved.contains("dueAt"));
    assert_eq!(import(new, &saved).await.status, 201);

    assert_eq!(new.at_rest(&game).await["result"], old.at_rest(&game).await["result"]);
    let events = new.verified(&game).await;
    assert_eq!(events[..2], old.verified(&game).await[..2]);
    assert!(events.is_sorted_by_key(|event| event["eventId"].as_str()));
    assert_eq!(import(new, &saved).await.json()["outcome"], "unchanged");
    assert_eq!(create(new).await["gameId"], game["gameId"]);
}

async fn a_chain_is_extended_but_never_overwritten(old: &Api, new: &Api) {
    let game = old.post("/api/v1/life", json!({"random": "600x600", "start": false})).await.json();
    let step = async |api: &Api| api.post(&Api::path_of(&game, "life", "/step?wait=60"), Value::Null).await.json();
    step(old).await;
    let first = export(old, &game).await;
    assert_eq!(import(new, &first).await.json()["outcome"], "added");
    step(old).await;
    assert_eq!(import(new, &export(old, &game).await).await.json()["outcome"], "extended");
    assert_eq!(export(new, &game).await, export(old, &game).await);

    // The same step on each side makes events that differ in their ids.
    let (theirs, ours) = (step(old).await, step(new).await);
    assert_eq!(theirs["result"], ours["result"]);
    import(new, &export(old, &game).await).await.refused(409, "is here with other events");
    import(new, &first.repeat(2)).await.refused(400, "takes one game");
    import(new, "").await.refused(400, "holds no game");
    assert_eq!(new.summary(&game).await, ours);
}
