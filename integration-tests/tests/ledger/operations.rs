//! What an operator does with the database of a real `warren`: its URL and password, a backup, and tampering.

use serde_json::{Value, json};
use sqlx::AssertSqlSafe;
use uuid::Uuid;
use warren_integration_tests::{Api, Warren, new_postgres_database};

use crate::rig::connect;

#[tokio::test]
#[ignore = "needs PostgreSQL: run ./scripts/test"]
async fn on_postgres_a_password_may_be_any_text() {
    let password = "k3/X#y?+Z,q%41 w==";
    let url = new_postgres_database().await;
    let user = format!("user_{}", Uuid::new_v4().simple());
    let create_user = format!("CREATE ROLE {user} LOGIN SUPERUSER PASSWORD '{password}'");
    sqlx::query(AssertSqlSafe(create_user)).execute(&connect(&url).await).await.unwrap();

    for (login, variable) in
        [(user.clone(), password), (format!("{user}:wrong"), password), ("warren:warren".into(), "")]
    {
        let url = url.replace("warren:warren", &login);
        let settings =
            [("WARREN_DATABASE_URL", &*url), ("WARREN_DATABASE_PASSWORD", variable), ("WARREN_LOG", "debug")];
        let warren = Warren::single(&settings).await;
        assert_eq!(warren.api.post("/api/v1/three?wait=60", json!({"value": 56})).await.json()["status"], "finished");
        assert!(!warren.process("warren").log().contains("k3"), "the password is in the log");
    }
}

#[tokio::test]
#[ignore = "needs the built binaries: run ./scripts/test"]
async fn options_in_a_sqlite_url_name_no_file_unless_release_0_1_0_has_made_it() {
    let folder = tempfile::tempdir().unwrap();
    let (plain, odd) = (folder.path().join("w.db"), folder.path().join("w.db?mode=rwc"));
    let url = format!("sqlite://{}", odd.display());
    let mut warren = Warren::single(&[("WARREN_DATABASE_URL", &url)]).await;
    let game = warren.api.post("/api/v1/three?wait=60", json!({"value": 56})).await.json();
    warren.stop("warren").await;
    assert!(plain.exists() && !odd.exists());

    std::fs::rename(&plain, &odd).unwrap();
    warren.start("warren");
    warren.api.until_ready().await;
    assert_eq!(warren.api.summary(&game).await, game);
    assert!(!plain.exists());
}

#[tokio::test]
#[ignore = "needs the built binaries: run ./scripts/test"]
async fn a_backup_taken_in_mid_play_restores_and_plays_on() {
    let warren = Warren::single(&[]).await;
    let game = warren.api.post("/api/v1/life", json!({"pattern": "diehard", "intervalMs": 30})).await.json();
    warren.api.until(&game, |game| game["sequence"] != 0).await;
    let mut restored = Warren::new(&[]);
    let live = connect(&warren.settings["WARREN_DATABASE_URL"]).await;
    sqlx::query("VACUUM INTO $1").bind(restored.file("warren.db").display().to_string()).execute(&live).await.unwrap();

    restored.start("warren");
    assert_eq!(restored.api.at_rest(&game).await["result"], warren.api.at_rest(&game).await["result"]);
    restored.api.verified(&game).await;
}

#[tokio::test]
#[ignore = "needs the built binaries: run ./scripts/test"]
async fn verification_names_the_first_event_that_was_tampered_with() {
    let warren = Warren::single(&[]).await;
    let (api, database) = (&warren.api, connect(&warren.settings["WARREN_DATABASE_URL"]).await);
    for (route, settings, field, forged) in [
        ("three", json!({"value": 56}), "moveValue", json!(20)),
        ("life", json!({"pattern": "glider", "intervalMs": 10}), "population", json!("6")),
        ("aliens", json!({"map": "Ash east=Birch\n", "aliens": 5, "seed": 1}), "survivors", json!(4)),
    ] {
        let game = api.post(&format!("/api/v1/{route}?wait=60"), settings).await.json();
        let events = api.verified(&game).await;
        let flaw_with = async |statement: &'static str, event: &Value| {
            let change = sqlx::query(statement).bind(game["gameId"].as_str().unwrap()).bind(event["sequence"].as_i64());
            change.bind(event.to_string()).execute(&database).await.unwrap();
            let found = api.get(&Api::path_of(&game, "games", "/verify")).await.json();
            assert_eq!((&found["valid"], &found["sequence"]), (&json!(false), &event["sequence"]));
            found["reason"].as_str().unwrap().to_owned()
        };
        let delete = "DELETE FROM events WHERE game_id = $1 AND sequence = $2 AND json = $3";
        assert!(flaw_with(delete, events.last().unwrap()).await.contains("missing"));

        let update = "UPDATE events SET json = $3 WHERE game_id = $1 AND sequence = $2";
        let mut event = events[1].clone();
        event[field] = forged;
        assert!(flaw_with(update, &event).await.contains("differs from its hash"));
        // With a hash to match, only the replay can tell.
        event.as_object_mut().unwrap().remove("hash");
        event["hash"] = warren_events::hash_of(&event).into();
        let reason = flaw_with(update, &event).await;
        assert!(reason.contains("the rules give") || reason.contains("the move after"), "{reason}");
    }
}
