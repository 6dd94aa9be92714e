//! The alien invasion.

use serde_json::{Value, json};
use warren_integration_tests::{Api, Warren, binary, on_both_buses};

on_both_buses!(
    the_service_tells_what_the_command_line_does,
    a_long_invasion_can_be_cancelled,
    one_survives_a_killed_worker
);

/// Too few aliens in a city for a fight, so it goes on for as many rounds as it is given.
fn peaceful(rounds: u32) -> String {
    format!("/api/v1/aliens?aliens=2000&fightAt=40&seed=1&maxMoves={rounds}")
}

async fn generated(api: &Api, recipe: Value) -> String {
    api.post("/api/v1/maps", recipe).await.text()
}

async fn the_service_tells_what_the_command_line_does(warren: Warren) {
    let api = &warren.api;
    // The second map is too large to travel in a message.
    for (rules, side) in [(1, 12), (2, 170)] {
        let (map, aliens) =
            (generated(api, json!({"side": side, "partial": rules == 2, "seed": 1})).await, side * side / 2);
        std::fs::write(warren.file("map.txt"), &map).unwrap();
        let flags = format!("aliens run --json --seed 7 --max-moves 200 --aliens {aliens} --rules {rules}");
        let local = binary("warren").args(flags.split(' ')).arg(warren.file("map.txt")).output().unwrap();
        let mut local: Value = serde_json::from_slice(&local.stdout).unwrap();
        let [fights, standing] = ["fights", "map"].map(|field| local.as_object_mut().unwrap().remove(field).unwrap());

        let game = api
            .upload(&format!("/api/v1/aliens?seed=7&maxMoves=200&aliens={aliens}&rules={rules}&wait=60"), map)
            .await
            .json();
        let path = |rest| Api::path_of(&game, "aliens", rest);
        assert_eq!(game["result"], local);
        assert_eq!(api.get(&path("/map")).await.text(), standing);
        assert_eq!(json!(api.all_pages(&path("/fights?limit=500")).await), fights);
        assert_eq!(api.get(&path("/layout")).await.json()["width"], side);
        let events = api.verified(&game).await;
        if side == 12 {
            let told: Vec<&Value> = events.iter().filter_map(|event| event["fights"].as_array()).flatten().collect();
            assert_eq!(json!(told), fights);
            let moves = api.all_pages(&path("/moves?limit=50")).await;
            assert_eq!(
                moves.iter().filter(|made| made["from"].is_string() && made["to"].is_string()).count(),
                local["moves"]
            );
        }
    }
}

async fn a_long_invasion_can_be_cancelled(warren: Warren) {
    let api = &warren.api;
    let game = api.upload(&peaceful(1_000_000_000), generated(api, json!({"side": 40})).await).await.json();
    api.until(&game, |game| game["result"]["rounds"] != 0).await;
    let cancel = Api::path_of(&game, "aliens", "/cancel");
    let cancelled = api.post(&cancel, Value::Null).await.json();
    assert_eq!((&cancelled["status"], &cancelled["result"]["cancelled"]), (&json!("finished"), &json!(true)));
    api.post(&cancel, Value::Null).await.refused(409, "already finished");
    assert_eq!(api.get(&Api::path_of(&game, "aliens", "/map")).await.text().lines().count(), 1_600);
    assert_eq!(api.verified(&game).await.last().unwrap()["type"], "END_GAME");
}

async fn one_survives_a_killed_worker(mut warren: Warren) {
    let api = warren.api.clone();
    let map = generated(&api, json!({"side": 40})).await;
    let game = api.upload(&peaceful(1_000_000_000), map).await.json();
    api.until(&game, |game| game["result"]["rounds"] != 0).await;
    let host = warren.host_of("alien-sim");
    warren.kill(host);
    warren.start(host);
    let at_restart = api.until(&game, |_| true).await["sequence"].as_u64().unwrap();
    api.until(&game, |game| game["sequence"].as_u64().unwrap() > at_restart + 1).await;
    api.post(&Api::path_of(&game, "aliens", "/cancel"), Value::Null).await.json();
    api.verified(&game).await;
}
