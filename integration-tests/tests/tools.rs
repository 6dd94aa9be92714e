//! The operator's commands that need a real broker: `warren bench` and `warren dead-letters`.

use reqwest::Method;
use serde_json::{Value, json};
use warren_integration_tests::{Warren, binary, eventually};

/// The exit status of a command, and the JSON that it prints.
async fn cli(warren: &Warren, words: &str) -> (i32, Value) {
    let mut command = tokio::process::Command::from(binary("warren"));
    let output = command.args(words.split(' ')).args(["--json", "--server", &warren.api.url]).output().await.unwrap();
    eprint!("{}", String::from_utf8_lossy(&output.stderr));
    (output.status.code().unwrap(), serde_json::from_slice(&output.stdout).unwrap_or_default())
}

#[tokio::test]
#[ignore = "needs RabbitMQ: run ./scripts/test"]
async fn bench_measures_rabbitmq_in_the_same_run_and_leaves_no_queue() {
    let warren = Warren::separate(&[]).await;
    let broker = warren.broker.as_ref().unwrap();
    let (url, folder) = (broker.url(), warren.file("").display().to_string());
    let words = format!("bench --games 10 --in-flight 5 --lone-games 2 --amqp-url {url} --sync-dir {folder}");
    let (code, report) = cli(&warren, &words).await;
    assert_eq!((code, &report["load"]["events"], &report["broker"]["messages"]), (0, &json!(210), &json!(5_000)));

    let figure = |pointer| report.pointer(pointer).and_then(Value::as_f64).unwrap();
    let is_close = |given: f64, expected: f64| (given / expected - 1.0).abs() < 1e-9;
    assert!((400.0..1_000.0).contains(&figure("/broker/messageBytes")), "{report}");
    let share = figure("/load/eventsPerSecond") / figure("/broker/messagesPerSecond");
    assert!(is_close(figure("/shareOfCeiling"), share), "{report}");
    let floor = 42.0 * figure("/broker/hopMs/p50") + 21.0 * figure("/fsyncMs/p50");
    assert!(is_close(figure("/loneGameOverFloor"), figure("/loneGameMs/p50") / floor), "{report}");

    let queues = broker.manage(Method::GET, "queues/VHOST?columns=name", Value::Null).await.unwrap().to_string();
    assert!(queues.contains("ledger.append") && !queues.contains("bench"), "{queues}");
}

#[tokio::test]
#[ignore = "needs RabbitMQ: run ./scripts/test"]
async fn dead_letters_on_rabbitmq_are_listed_in_place_replayed_and_dropped() {
    let mut warren = Warren::separate(&[]).await;
    let broker = warren.broker.clone().unwrap();
    for (count, (queue, text)) in (1..).zip([("player1", "hello"), ("ledger.append", "{}"), ("player2", "again")]) {
        broker.type_into(queue, text).await;
        let has_arrived = async || (cli(&warren, "dead-letters list").await.1["total"] == count).then_some(());
        eventually("a dead letter", has_arrived).await;
    }
    let (_, list) = cli(&warren, "dead-letters list").await;
    let field = |name| list["letters"].as_array().unwrap().iter().map(|letter| &letter[name]).collect::<Vec<_>>();
    assert_eq!(field("queue"), ["player1", "ledger.append", "player2"]);
    assert_eq!(field("body"), ["hello", "{}", "again"]);
    assert_eq!(
        cli(&warren, "dead-letters list --limit 1").await.1,
        json!({"total": 3, "letters": [list["letters"][0]]})
    );
    assert_eq!(cli(&warren, "dead-letters list").await.1, list);

    let ids: Vec<&str> = field("id").into_iter().filter_map(Value::as_str).collect();
    assert_eq!(cli(&warren, &format!("dead-letters drop {}", ids[1])).await, (0, json!({"dropped": 1})));
    warren.stop("player2").await;
    let replayed = cli(&warren, &format!("dead-letters replay {}", ids[2])).await;
    assert_eq!(replayed, (0, json!({"replayed": 1, "kept": 0})));
    assert_eq!(broker.peek("player2").await[0]["payload"], "again");
    assert_eq!(cli(&warren, "dead-letters list").await.1, json!({"total": 1, "letters": [list["letters"][0]]}));
    assert_eq!(cli(&warren, "dead-letters drop --all").await, (0, json!({"dropped": 1})));
    assert_eq!(cli(&warren, "dead-letters list").await.1["total"], 0);

    let (code, status) = cli(&warren, "status").await;
    assert_eq!((code, &status["trouble"]), (1, &json!("not running: player2")));
}
