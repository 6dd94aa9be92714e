//! What all games share: lists, idempotency keys, event streams and the refusal of bad input.

use std::collections::HashSet;

use futures::future::join_all;
use reqwest::Method;
use serde_json::{Value, json};
use warren_integration_tests::{Api, Reply, Warren, on_both_buses};

use crate::{GLIDER, column, endless};

on_both_buses!(games_are_listed_paged_and_deleted, a_key_makes_creation_safe_to_repeat, streams_resume_and_follow);

async fn games_are_listed_paged_and_deleted(warren: Warren) {
    let api = &warren.api;
    let mut made = Vec::new();
    for value in [4, 56, 100] {
        made.insert(0, api.post("/api/v1/three?wait=60", json!({"value": value})).await.json());
    }
    let life = api.upload("/api/v1/life?start=false", GLIDER).await;
    assert_eq!(
        (life.status, life.headers["location"].to_str().unwrap()),
        (201, &*Api::path_of(&life.json(), "games", ""))
    );

    let page = api.get("/api/v1/games?game=three&limit=2").await.json();
    assert_eq!(page["games"], json!(made[..2]));
    let rest = api.get(&format!("/api/v1/games?game=three&cursor={}", page["next"].as_str().unwrap())).await.json();
    assert_eq!(rest, json!({"games": made[2..], "next": null}));
    assert_eq!(api.get("/api/v1/games?status=paused").await.json()["games"], json!([life.json()]));

    let events = api.all_pages(&Api::path_of(&made[1], "games", "/events?limit=2")).await;
    assert_eq!(column(&events, "sequence"), json!([0, 1, 2, 3, 4]));

    let path = Api::path_of(&made[1], "games", "");
    assert_eq!(api.delete(&path).await.status, 204);
    for gone in [api.get(&path).await, api.delete(&path).await, api.get(&format!("{path}/events")).await] {
        gone.refused(404, "there is no game");
    }
    assert_eq!(api.get("/api/v1/games").await.json()["games"].as_array().unwrap().len(), 3);
}

async fn a_key_makes_creation_safe_to_repeat(warren: Warren) {
    let api = &warren.api;
    let create = |settings: Value| {
        Reply::to(api.request(Method::POST, "/api/v1/life").header("idempotency-key", "key, one").json(&settings))
    };
    let repeats = join_all((0..8).map(|_| create(json!({"random": "20x20", "start": false})))).await;
    assert_eq!(repeats.iter().map(|reply| reply.json()["gameId"].to_string()).collect::<HashSet<_>>().len(), 1);
    assert_eq!(api.get("/api/v1/games").await.json()["games"].as_array().unwrap().len(), 1);
    create(json!({"random": "30x30"})).await.refused(409, "another request");
}

async fn streams_resume_and_follow(warren: Warren) {
    let api = &warren.api;
    let stream = |game: &Value, query: &str| {
        api.request(Method::GET, &Api::path_of(game, "games", &format!("/events{query}")))
            .header("accept", "text/event-stream")
    };
    let mut settings = endless(10);
    settings["generations"] = json!(50);
    let game = api.post("/api/v1/life", settings).await.json();
    assert_eq!(Reply::to(stream(&game, "")).await.streamed(), api.verified(&game).await);
    assert_eq!(
        column(&Reply::to(stream(&game, "").header("last-event-id", "48")).await.streamed(), "sequence"),
        json!([49, 50])
    );
    assert_eq!(Reply::to(stream(&game, "?after=50")).await.status, 204);

    // With `follow` it stays open past the ending, until the game is deleted.
    let mut following = stream(&game, "?after=50&follow=true").send().await.unwrap();
    api.post(&Api::path_of(&game, "life", "/reset"), Value::Null).await.json();
    assert!(String::from_utf8_lossy(&following.chunk().await.unwrap().unwrap()).contains(r#""type":"RESET""#));
    api.delete(&Api::path_of(&game, "games", "")).await.text();
    while following.chunk().await.unwrap().is_some() {}
}

#[tokio::test]
#[ignore = "needs the built binaries: run ./scripts/test"]
async fn bad_input_names_its_cause_and_changes_nothing() {
    let warren = Warren::single(&[]).await;
    let api = &warren.api;
    for (path, body, status, words) in [
        ("life", "Dear team,\nplease find the pattern attached.", 400, "line 1"),
        ("life", "x = 3, y = 3, rule = B3/S23bo$2bo$3o!", 400, "--data-binary"),
        ("life", r#"{"pattern": "glider", "generatoins": 5}"#, 400, "generatoins"),
        ("life?generations=-1", GLIDER, 400, "`generations`: `-1` is negative"),
        ("life?generations=1", r#"{"pattern": "glider", "generations": 2}"#, 400, "given twice"),
        ("life?intervalMs=5", GLIDER, 400, "from 10 to 6000"),
        ("life?rule=Nowhere", GLIDER, 400, "needs the file Nowhere.rule"),
        ("life?wait=soon", GLIDER, 400, "`wait`"),
        ("life?random=9x9", GLIDER, 400, "not both"),
        ("life", r#"{"random": "9x9", "density": 2}"#, 400, "density"),
        ("life", "{\n\"random\": }", 400, "line 2"),
        ("life", "", 400, "give a pattern"),
        ("life", r#"{"random": "10000000x10000000"}"#, 413, "limit"),
        ("aliens?aliens=2", "Ash\nBirch\nCedar up=Ash\n", 400, "line 3"),
        ("aliens?aliens=2", "Ash north=BirchBirch south=Ash", 400, "--data-binary"),
        ("aliens", "Ash\n", 400, "`aliens`"),
        ("aliens?aliens=99999999999999", "Ash\n", 413, "WARREN_MAX_ALIENS"),
        ("maps", r#"{"side": 100000}"#, 413, "WARREN_MAX_CITIES"),
        ("three", r#"{"value": [56]}"#, 400, "a start is a whole number"),
        ("three", r#"{"player1": "human"}"#, 400, "manual"),
    ] {
        api.upload(&format!("/api/v1/{path}"), body).await.refused(status, words);
    }
    assert_eq!(api.get("/api/v1/games").await.json()["games"], json!([]));

    let three = api.post("/api/v1/three", Value::Null).await.json();
    api.post(&Api::path_of(&three, "life", "/stop"), Value::Null).await.refused(404, "a game of three");
    api.get(&format!("/api/v1/games/{}", "x".repeat(400))).await.refused(400, "UUID");
    api.get("/api/v1/games?cursor=x'--").await.refused(400, "`next`");
    api.get("/nowhere").await.refused(404, "/docs");
    api.get("/api/v1/life").await.refused(405, "GET");
}

#[tokio::test]
#[ignore = "needs the built binaries: run ./scripts/test"]
async fn the_api_describes_itself_without_the_network() {
    let warren = Warren::single(&[]).await;
    let description = warren.api.get("/openapi.json").await.json();
    for path in ["/api/v1/life/{id}/cells", "/player1/play", "/player1/play/{value}", "/game/reset", "/readyz"] {
        assert!(description["paths"][path].is_object(), "{path} is not described");
    }
    for reference in description.to_string().split(r##""$ref":"#"##).skip(1) {
        let pointer = reference.split('"').next().unwrap();
        assert!(description.pointer(pointer).is_some(), "{pointer} leads nowhere");
    }
    let viewer = warren.api.get("/docs").await.text() + &warren.api.get("/docs/swagger-initializer.js").await.text();
    assert!(
        viewer.contains("/openapi.json")
            && viewer.contains(r#""validatorUrl": "none""#)
            && !viewer.contains("https://")
    );
}
