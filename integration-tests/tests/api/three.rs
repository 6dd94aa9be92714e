//! The Game of Three, by the original program's routes and by those under `/api/v1`.

use reqwest::Method;
use serde_json::{Value, json};
use uuid::Uuid;
use warren_integration_tests::{Api, Reply, Warren, check_chain, on_both_buses};

use crate::column;

on_both_buses!(
    the_players_play_a_game,
    a_client_carries_or_makes_the_events,
    the_originals_examples_post_twice,
    people_take_seats
);

async fn the_players_play_a_game(warren: Warren) {
    let api = &warren.api;
    let played: Vec<Value> = serde_json::from_value(api.get("/player1/play/0x38").await.json()).unwrap();
    assert_eq!(column(&played, "moveValue"), json!([56, 19, 6, 2, 1]));
    assert_eq!(column(&played, "previousMoveValue"), json!([0, 56, 19, 6, 2]));
    assert_eq!(column(&played, "type"), json!(["START_GAME", "NEXT_MOVE", "NEXT_MOVE", "NEXT_MOVE", "END_GAME"]));
    assert_eq!(api.verified(&played[0]).await, played);
    assert_eq!(api.summary(&played[0]).await["result"]["winner"], "PLAYER_1");
    assert_eq!(api.get("/player1/play/1").await.json()[1]["player"], "PLAYER_2");
    assert!(api.get("/player1/play").await.json()[0]["moveValue"].as_u64() >= Some(3));
    api.get("/player1/play/2147483647").await.refused(400, "from 1 to 2147483646");

    let stream =
        async |accept| Reply::to(api.request(Method::GET, "/player1/async/play/56").header("accept", accept)).await;
    let array = stream("*/*").await.json().as_array().unwrap().clone();
    let lines = stream("application/x-ndjson").await.text().lines().map(|line| line.parse().unwrap()).collect();
    for events in [array, lines, stream("text/event-stream").await.streamed()] {
        check_chain(&events);
        assert_eq!(column(&events, "moveValue"), json!([56, 19, 6, 2, 1]));
    }
}

async fn a_client_carries_or_makes_the_events(warren: Warren) {
    let api = &warren.api;
    let start = api.get("/player1/start/44").await.json();
    assert_eq!(api.summary(&start).await["status"], "waiting");
    let mut altered = start.clone();
    altered["moveValue"] = json!(45);
    api.post("/player2", altered).await.refused(400, "differs from its `hash`");
    api.post("/player1", start.clone()).await.refused(400, "post it to /player2");

    let reply = api.post("/player2", start.clone()).await.json();
    assert_eq!((&reply["moveValue"], &reply), (&json!(15), &api.post("/player2", start.clone()).await.json()));
    let own = |value, id: Value| json!({"gameId": start["gameId"], "player": "PLAYER_1", "type": "NEXT_MOVE", "moveValue": value, "eventId": id});
    api.post("/player2", own(6, Value::Null)).await.refused(400, "the move after 15 is 5, not 6");
    api.post("/player2", own(5, start["eventId"].clone())).await.refused(409, "has that `eventId`");
    let id = json!(Uuid::new_v4());
    let reply = api.post("/player2", own(5, id.clone())).await.json();
    assert_eq!(reply["previousEventId"], id);

    let end = api.post("/player1/player1", reply).await.json();
    assert_eq!(api.post("/player2", end.clone()).await.json(), end);
    assert_eq!(column(&api.verified(&start).await, "moveValue"), json!([44, 15, 5, 2, 1]));

    api.delete(&Api::path_of(&start, "games", "")).await.text();
    api.post("/player2", start).await.refused(409, "has been deleted");
}

/// The four events that the original program's README shows.
async fn the_originals_examples_post_twice(warren: Warren) {
    let (first, last) = ("6f109d4c-9ab3-4cf4-b047-3d2c3f4eec6d", "a2f0dd5b-5f36-421e-bd71-3c57dc2f0efa");
    let examples = [
        json!({"gameId": first, "created": "2018-07-28T16:02:42.898", "eventId": "89e85051-452d-4ffc-ac1c-bfa59a2b06e4",
               "previousEventId": "EMPTY", "previousMoveValue": 0, "player": "PLAYER_1", "type": "START_GAME",
               "moveValue": 2147483646}),
        json!({"gameId": first, "created": "2018-07-28T16:02:43.022", "eventId": "0ba032cb-61eb-4b5e-96a8-0a216cee9f68",
               "previousEventId": "89e85051-452d-4ffc-ac1c-bfa59a2b06e4", "previousMoveValue": 2147483646,
               "player": "PLAYER_2", "type": "NEXT_MOVE", "moveValue": 715827882}),
        json!({"gameId": first, "created": "2018-07-28T16:02:43.053", "eventId": "6f626fec-9862-4d67-8105-1da0338dbe5b",
               "previousEventId": "0ba032cb-61eb-4b5e-96a8-0a216cee9f68", "previousMoveValue": 715827882,
               "player": "PLAYER_1", "type": "NEXT_MOVE", "moveValue": 238609294}),
        json!({"gameId": last, "created": "2018-07-30T14:02:53.275", "eventId": "179b78d6-3978-457b-80e1-f4fe565c1180",
               "previousEventId": "318a9197-6f79-41e9-b9ae-ea4ad68be545", "previousMoveValue": 2, "player": "PLAYER_1",
               "type": "END_GAME", "moveValue": 1}),
    ];
    let mut answers = Vec::new();
    for event in examples.iter().chain(&examples) {
        let opponent = if event["player"] == "PLAYER_1" { "/player2" } else { "/player1" };
        answers.push(warren.api.post(opponent, event.clone()).await.json());
    }
    assert_eq!(column(&answers[..4], "moveValue"), json!([715827882, 238609294, 79536431, 1]));
    assert_eq!(answers[..4], answers[4..]);
    assert_eq!(warren.api.verified(&examples[0]).await[0]["eventId"], examples[0]["eventId"]);
    assert_eq!(warren.api.verified(&examples[3]).await.len(), 1);
}

async fn people_take_seats(warren: Warren) {
    let api = &warren.api;
    for (seats, addends) in
        [(["manual", "auto"], &[-1, 1][..]), (["auto", "manual"], &[1, 0]), (["manual"; 2], &[1, -1, 0, 1])]
    {
        let settings = json!({"value": 56, "player1": seats[0], "player2": seats[1]});
        let mut game = api.post("/api/v1/three?wait=60", settings).await.json();
        let moves = Api::path_of(&game, "three", "/moves?wait=60");
        for &addend in addends {
            assert_eq!(game["status"], "waiting");
            api.post(&moves, json!({"add": if addend == 0 { 1 } else { 0 }}))
                .await
                .refused(400, "does not divide by three");
            game = api.post(&moves, json!({"add": addend})).await.json();
        }
        assert_eq!((&game["status"], &game["result"]["winner"]), (&json!("finished"), &json!("PLAYER_1")));
        api.post(&moves, json!({"add": 0})).await.refused(409, "has ended");
        assert_eq!(api.verified(&game).await.len(), 5);
    }
}
