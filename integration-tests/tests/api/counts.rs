//! Every count is read alike, whichever route takes it and wherever in the request it stands.

use serde_json::{Value, json};
use warren_integration_tests::{Api, Warren};

const MAP: &str = "Ash east=Birch\nBirch west=Ash\n";

#[tokio::test]
#[ignore = "needs the built binaries: run ./scripts/test"]
async fn counts_are_read_exactly_in_every_spelling() {
    let warren = Warren::single(&[]).await;
    settings_take_every_spelling(&warren.api).await;
    json_numbers_are_never_rounded(&warren.api).await;
    every_whole_number_in_a_query_is_a_count(&warren.api).await;
}

async fn settings_take_every_spelling(api: &Api) {
    for (game, mut body, name, expected) in [
        ("three", json!({"player2": "manual"}), "value", json!(1000)),
        ("three", json!({"player2": "manual"}), "intervalMs", json!(1000)),
        ("life", json!({"pattern": "glider", "start": false}), "intervalMs", json!(1000)),
        ("life", json!({"pattern": "glider", "start": false}), "generations", json!("1000")),
        ("aliens", json!({"map": MAP}), "aliens", json!(1000)),
        ("aliens", json!({"map": MAP, "aliens": 2}), "maxMoves", json!(1000)),
        ("aliens", json!({"map": MAP, "aliens": 2, "maxMoves": 1}), "fightAt", json!(1000)),
    ] {
        let path = format!("/api/v1/{game}");
        let in_query = api.post(&format!("{path}?{name}=1e3"), body.clone()).await.json();
        assert_eq!(in_query["settings"][name], expected, "{name} in the query");
        body[name] = json!("COUNT");
        for spelling in ["1e3", "1000.0", r#""1,000""#, r#""10^3""#] {
            let game = api.upload(&path, body.to_string().replace(r#""COUNT""#, spelling)).await.json();
            assert_eq!(game["settings"][name], expected, "{name} as {spelling}");
        }
    }
    let soup = api.post("/api/v1/life", json!({"random": "2^3x1e1", "density": 1, "start": false})).await.json();
    assert_eq!(soup["result"]["population"], "80");
    let changed = api.patch(&Api::path_of(&soup, "life", ""), json!({"intervalMs": "2^10"})).await.json();
    assert_eq!(changed["settings"]["intervalMs"], 1024);
}

async fn json_numbers_are_never_rounded(api: &Api) {
    let jump = |to: &str| api.upload("/api/v1/life?wait=60", format!(r#"{{"pattern": "block", "jump": {to}}}"#));
    assert_eq!(jump("9007199254740993.0").await.json()["result"]["generation"], "9007199254740993");
    assert_eq!(jump("1e25").await.json()["result"]["generation"], format!("1{}", "0".repeat(25)));
    jump("1e999").await.refused(400, "`jump`: `1e999` is too large");
    jump("1.5").await.refused(400, "`jump`: `1.5` is not a whole number");
    jump("-1e3").await.refused(400, "`jump`: `-1000` is negative");
}

/// The routes come from the OpenAPI document, so a new one that reads a number in its own way is found.
async fn every_whole_number_in_a_query_is_a_count(api: &Api) {
    let document = api.get("/openapi.json").await.json();
    let is_integer = |kind: &Value| kind == "integer" || kind[0] == "integer";
    let mut checked = 0;
    for (path, item) in document["paths"].as_object().unwrap() {
        let path = path.replace("{id}", "019b76da-a800-7000-8000-000000000056");
        for (method, operation) in item.as_object().unwrap() {
            let parameters = operation["parameters"].as_array().into_iter().flatten();
            for parameter in parameters.filter(|it| it["in"] == "query" && is_integer(&it["schema"]["type"])) {
                let name = parameter["name"].as_str().unwrap();
                let url = format!("{path}?{name}=2%5E99999999999");
                let reply = if method == "get" { api.get(&url).await } else { api.post(&url, Value::Null).await };
                reply.refused(400, &format!("`{name}`: `2^99999999999` is too large"));
                checked += 1;
            }
        }
    }
    assert!(checked >= 19, "only {checked} parameters were found");
}
