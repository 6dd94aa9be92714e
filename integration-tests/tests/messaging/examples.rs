//! What the Python examples promise beyond the tour.

use serde_json::{Value, json};

use crate::outsider::Outsider;
use crate::python::{start_example, until_printed};

#[tokio::test]
#[ignore = "needs RabbitMQ and Python: run ./scripts/test"]
async fn the_python_examples_work_on_rabbitmq() {
    let outsider = Outsider::start(&[]).await;
    let wrong_password = outsider.broker.url().replace("warren:warren@", "warren:wrong@");
    let login = [("WARREN_AMQP_URL", wrong_password.as_str()), ("WARREN_AMQP_PASSWORD", "warren")];
    the_subscriber_catches_up_and_drops_repeats(&outsider, &login).await;
    the_player_takes_only_asked_seats(&outsider, &login).await;
}

async fn the_subscriber_catches_up_and_drops_repeats(outsider: &Outsider, login: &[(&str, &str)]) {
    let api = &outsider.warren.api;
    let subscriber = start_example(&outsider.warren, "examples/subscriber.py", login).await;
    let seen = api.get("/player1/play/10").await.json();
    until_printed(&subscriber, "2 END_GAME").await;
    // `kill -9`.
    drop(subscriber);

    for repeat in seen.as_array().unwrap() {
        outsider.broker.type_into("example.subscriber", &repeat.to_string()).await;
    }
    api.delete(&format!("/api/v1/games/{}", seen[0]["gameId"].as_str().unwrap())).await.text();
    api.get("/player1/play/56").await.json();
    let mut subscriber = start_example(&outsider.warren, "examples/subscriber.py", login).await;
    until_printed(&subscriber, "4 END_GAME").await;
    subscriber.signal("INT");
    assert!(subscriber.exit_status().await.success());

    let log = subscriber.log();
    let printed: Vec<&str> = log.lines().skip(1).map(|line| line.split_once(' ').unwrap().1).collect();
    assert_eq!(printed, ["0 START_GAME", "1 NEXT_MOVE", "2 NEXT_MOVE", "3 NEXT_MOVE", "4 END_GAME"]);
}

async fn the_player_takes_only_asked_seats(outsider: &Outsider, login: &[(&str, &str)]) {
    let _player1 = start_example(&outsider.warren, "examples/three_player.py PLAYER_1", login).await;
    let player2 = start_example(&outsider.warren, "examples/three_player.py PLAYER_2", login).await;
    let persons_game = outsider.ask("three.inbox", json!({"value": 999, "player2": "manual"})).await;
    for (settings, values) in [
        (json!({"value": 100, "player1": "asked"}), json!([100, 33, 11, 4, 1])),
        (json!({"value": 100, "player1": "asked", "player2": "asked"}), json!([100, 33, 11, 4, 1])),
        (json!({"value": 1, "player2": "asked"}), json!([1, 1])),
    ] {
        let game = outsider.ask("three.inbox", settings).await;
        assert_eq!(outsider.values_at_end(&game).await, values);
    }
    assert!(!player2.log().contains("got 999"));
    assert_eq!(outsider.warren.api.summary(&persons_game).await["sequence"], 0);
    assert_eq!(outsider.broker.peek("dead-letters").await, [] as [Value; 0]);
}
