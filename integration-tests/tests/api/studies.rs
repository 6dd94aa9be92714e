//! The census and trials, by their own routes and by those for any game.

use reqwest::Method;
use serde_json::{Value, json};
use warren_integration_tests::{Api, Reply, Warren, binary, on_both_buses, succeeded};

use crate::column;

on_both_buses!(a_census_is_a_game_like_any_other, trials_give_each_citys_chance, a_study_can_be_cancelled);

fn local_result(warren: &Warren, flags: &str) -> Value {
    let output = binary("warren").current_dir(warren.file("")).args(flags.split(' ')).arg("--json").output();
    succeeded(output.unwrap()).0.parse().unwrap()
}

async fn a_census_is_a_game_like_any_other(warren: Warren) {
    let api = &warren.api;
    let create = |soups: &str| {
        let request = api.request(Method::POST, "/api/v1/census?wait=60&first=1e3").header("Idempotency-Key", "mine");
        Reply::to(request.json(&json!({"soups": soups, "seed": "a seed", "symmetry": "C1"})))
    };
    let created = create("2^5").await;
    let census = created.json();
    let path = |rest| Api::path_of(&census, "games", rest);
    assert_eq!((created.status, &created.headers["location"]), (201, &path("").parse().unwrap()));
    let mut command = binary("warren");
    command.args(["life", "census", "--json", "--soups", "32", "--first", "1000", "--seed", "a seed"]);
    assert_eq!(census["result"], succeeded(command.output().unwrap()).0.parse::<Value>().unwrap());
    assert_eq!(api.summary(&census).await, census);
    assert_eq!(create("32").await.json(), census);
    create("33").await.refused(409, "");

    let listed = &api.get("/api/v1/games?game=census").await.json()["games"][0];
    assert_eq!((&listed["result"]["done"], listed["result"].get("objects")), (&json!(32), None));
    let events = api.verified(&census).await;
    let stream = Reply::to(api.request(Method::GET, &path("/events")).header("Accept", "text/event-stream")).await;
    assert_eq!(stream.streamed(), events);
    assert_eq!(api.get(&path("/verify")).await.json()["sampled"], true);
    assert_eq!(api.get(&path("/verify?all=true")).await.json(), json!({"valid": true, "events": events.len()}));
    assert_eq!(api.get(&path("?brief=true")).await.json(), *listed);

    let objects = census["result"]["objects"].as_array().unwrap();
    let csv = api.get(&Api::path_of(&census, "census", "/objects")).await;
    assert!(csv.headers["content-type"].to_str().unwrap().starts_with("text/csv"));
    assert_eq!(csv.text().lines().count(), 1 + objects.len());
    let rarest = objects.last().unwrap();
    let soup = api.get(&format!("/api/v1/soups?seed=a+seed&index={}", rarest["samples"][0])).await.text();
    let ash = api.upload("/api/v1/identify", soup).await.json();
    assert!(ash["objects"].as_array().unwrap().iter().any(|object| object["apgcode"] == rarest["apgcode"]));

    let export = api.get(&path("/export")).await.text();
    api.delete(&path("")).await.text();
    api.get(&path("")).await.refused(404, "");
    assert_eq!(api.upload("/api/v1/games/import", export).await.json()["replayed"], true);
    assert_eq!(api.summary(&census).await["result"], census["result"]);
}

async fn trials_give_each_citys_chance(warren: Warren) {
    let api = &warren.api;
    let map = api.post("/api/v1/maps", json!({"side": 6, "seed": 1})).await.text();
    std::fs::write(warren.file("map.txt"), &map).unwrap();
    let trials =
        api.upload("/api/v1/trials?aliens=10,30&trials=5e1&seed=3&maxMoves=99&wait=60", map.clone()).await.json();
    let flags = "aliens trials map.txt --aliens 10,30 --trials 50 --seed 3 --max-moves 99";
    assert_eq!(trials["result"], local_result(&warren, flags));
    let settings = json!({"map": map, "aliens": [10, 30], "trials": 50, "seed": 3, "maxMoves": 99});
    assert_eq!(api.post("/api/v1/trials?wait=60", settings).await.json()["result"], trials["result"]);
    let search = api.upload("/api/v1/trials?destroy=25%25&trials=20&seed=3&wait=60", map.clone()).await.json();
    assert_eq!(search["result"], local_result(&warren, "aliens trials map.txt --destroy 25% --trials 20 --seed 3"));
    api.verified(&search).await;

    let path = |rest| Api::path_of(&trials, "trials", rest);
    assert_eq!(api.get(&path("/map")).await.text(), map);
    let names = column(api.get(&path("/layout")).await.json()["cities"].as_array().unwrap(), "name");
    let chances = api.get(&path("/cities?aliens=1e1")).await.json()["chances"].take();
    let sum: f64 = chances.as_array().unwrap().iter().map(|chance| chance.as_f64().unwrap()).sum();
    assert!((sum - trials["result"]["points"][0]["destroyed"]["mean"].as_f64().unwrap()).abs() < 0.01, "{sum}");

    let csv = api.get(&path("/cities?format=csv")).await.text();
    assert_eq!(Reply::to(api.request(Method::GET, &path("/cities")).header("Accept", "text/csv")).await.text(), csv);
    let rows: Vec<Vec<&str>> = csv.lines().map(|line| line.split(',').collect()).collect();
    assert_eq!((&rows[0], rows.len()), (&vec!["city", "10", "30"], 37));
    for (city, row) in rows[1..].iter().enumerate() {
        assert_eq!((Some(row[0]), row[1].parse().ok()), (names[city].as_str(), chances[city].as_f64()));
    }
    api.get(&path("/cities?format=csv&aliens=10")).await.refused(400, "takes no `aliens`");
    api.get(&path("/cities?aliens=11")).await.refused(404, "11");
}

async fn a_study_can_be_cancelled(warren: Warren) {
    let api = &warren.api;
    let map = api.post("/api/v1/maps", json!({"side": 20})).await.text();
    for (kind, settings, list) in [
        ("census", json!({"soups": "1e8"}), "objects"),
        ("trials", json!({"map": map, "aliens": 100, "trials": "1e7"}), "points"),
    ] {
        let study = api.post(&format!("/api/v1/{kind}"), settings).await.json();
        let running = api.until(&study, |study| study["result"]["done"] != 0).await;
        assert!(running["result"][list][0].is_object() && running["progress"]["workers"][0].is_object(), "{running}");
        let cancel = Api::path_of(&study, kind, "/cancel");
        let cancelled = api.post(&cancel, Value::Null).await.json();
        assert_eq!((&cancelled["status"], &cancelled["result"]["cancelled"]), (&json!("finished"), &json!(true)));
        assert!(cancelled["result"][list][0].is_object(), "{cancelled}");
        assert_eq!(api.summary(&study).await, cancelled);
        api.post(&cancel, Value::Null).await.refused(409, "already finished");
    }
}

#[tokio::test]
#[ignore = "needs the built binaries: run ./scripts/test"]
async fn a_bad_study_is_refused_and_leaves_no_game() {
    let warren = Warren::single(&[]).await;
    let api = &warren.api;
    let map = "Ash east=Birch\nBirch west=Ash\n";
    for (kind, settings, status, words) in [
        ("census", json!({"soups": 0}), 400, "soup"),
        ("census", json!({"soups": "1e15"}), 413, "soups"),
        ("census", json!({"soups": "2^99999999999"}), 400, "`soups`: `2^99999999999` is too large"),
        ("census", json!({"soup": 5}), 400, "unknown field `soup`"),
        ("census", json!({"symmetry": "D5"}), 400, "`symmetry`"),
        ("census", json!({"rule": "B3/S23:T20,20"}), 400, "unbounded plane"),
        ("trials", json!({"aliens": 2}), 400, "map"),
        ("trials", json!({"map": map}), 400, "aliens"),
        ("trials", json!({"map": map, "aliens": 2, "destroy": "50%"}), 400, "either `aliens`"),
        ("trials", json!({"map": map, "aliens": 2, "trials": "1e15"}), 413, "trials"),
        ("trials", json!({"map": "Ash up=Birch\n", "aliens": 2}), 400, "line 1"),
    ] {
        api.post(&format!("/api/v1/{kind}"), settings).await.refused(status, words);
    }
    for kind in ["census", "trials"] {
        assert_eq!(api.get(&format!("/api/v1/games?game={kind}")).await.json()["games"], json!([]));
    }
    // The two are played by one service, and must not be taken for each other.
    let life = api.post("/api/v1/life", json!({"pattern": "glider", "start": false})).await.json();
    api.post(&Api::path_of(&life, "census", "/cancel"), Value::Null).await.refused(404, "");
    let census = api.post("/api/v1/census", json!({"soups": 1})).await.json();
    api.post(&Api::path_of(&census, "life", "/stop"), Value::Null).await.refused(404, "");
}
