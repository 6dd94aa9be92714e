//! What games are called, and finding them by it.

use serde_json::{Value, json};
use warren_integration_tests::{Api, Warren, new_postgres_database};

use crate::{GLIDER, column};

#[tokio::test]
#[ignore = "needs the built binaries: run ./scripts/test"]
async fn on_sqlite() {
    games_are_named_found_and_moved(&Warren::single(&[]).await.api).await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL: run ./scripts/test"]
async fn on_postgres() {
    let warren = Warren::single(&[("WARREN_DATABASE_URL", &new_postgres_database().await)]).await;
    games_are_named_found_and_moved(&warren.api).await;
}

async fn found(api: &Api, search: &str) -> Value {
    column(api.get(&format!("/api/v1/games?q={search}")).await.json()["games"].as_array().unwrap(), "name")
}

async fn games_are_named_found_and_moved(api: &Api) {
    let map = "Ash east=Birch\n";
    for (kind, settings) in [
        ("three", json!({"value": 56, "name": " ZOË's 100% "})),
        ("aliens", json!({"map": map, "aliens": 1, "name": "a_b!"})),
        ("census", json!({"soups": 1, "name": "a\\b"})),
        ("trials", json!({"map": map, "aliens": 1, "trials": 1, "name": "axb"})),
        ("life", json!({"pattern": "lwss"})),
    ] {
        api.post(&format!("/api/v1/{kind}?wait=60"), settings).await.json();
    }
    let from_file = api.upload("/api/v1/life?start=false", format!("#N Little\tship\r\n{GLIDER}")).await.json();
    for (search, names) in [
        ("zoë", json!(["ZOË's 100%"])),
        ("%25", json!(["ZOË's 100%"])),
        ("a_b", json!(["a_b!"])),
        ("!", json!(["a_b!"])),
        ("%5C", json!(["a\\b"])),
        ("ship", json!(["Little ship", "Lightweight spaceship"])),
        ("ship&status=finished&game=life", json!(["Lightweight spaceship"])),
        (&from_file["gameId"].as_str().unwrap()[28..], json!(["Little ship"])),
    ] {
        assert_eq!(found(api, search).await, names, "{search}");
    }

    let path = Api::path_of(&from_file, "games", "");
    api.patch(&path, json!({"name": "two\nlines"})).await.refused(400, "`name`: a name is one line");
    api.patch(&path, json!({"name": "x".repeat(201)})).await.refused(400, "at most 200 characters");
    api.get("/api/v1/games?q=%00").await.refused(400, "`q`");
    assert_eq!(api.patch(&path, json!({"name": ""})).await.json().get("name"), None);
    let renamed = api.patch(&path, json!({"name": "Boat"})).await.json();
    assert_eq!((&renamed["name"], &renamed["hash"]), (&json!("Boat"), &from_file["hash"]));

    let export = api.get(&format!("{path}/export")).await.text();
    api.delete(&path).await;
    api.patch(&path, json!({"name": "Gone"})).await.refused(404, "there is no game");
    assert_eq!(found(api, "boat").await, json!([]));
    api.upload("/api/v1/games/import", export).await.json();
    assert_eq!(found(api, "boat").await, json!(["Boat"]));
}
