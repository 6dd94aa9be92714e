//! What an inbox makes of one message: its body and its properties.

use std::net::TcpListener;

use reqwest::Method;
use serde_json::{Value, json};
use warren_bus::{Bus, Message};
use warren_integration_tests::{PATIENCE, Reply};

use crate::outsider::{Outsider, payload};

const MAP: &str = "Ash east=Birch\nBirch west=Ash\n";

#[tokio::test]
#[ignore = "needs RabbitMQ: run ./scripts/test"]
async fn inboxes_on_rabbitmq_take_what_http_takes() {
    // Traces are on, though nothing reads them here.
    let collector = TcpListener::bind("127.0.0.1:0").unwrap();
    let endpoint = format!("http://{}", collector.local_addr().unwrap());
    let outsider = Outsider::start(&[("WARREN_MAX_BODY_MB", "1"), ("OTEL_EXPORTER_OTLP_ENDPOINT", &endpoint)]).await;
    a_typed_message_starts_each_game(&outsider).await;
    a_message_is_logged_in_its_senders_trace(&outsider).await;
    a_reply_has_the_senders_correlation_id(&outsider).await;
    a_message_id_is_an_idempotency_key(&outsider).await;
    text_as_editors_save_it_is_read_and_answered_by_direct_reply_to(&outsider).await;
    a_refusal_is_the_one_that_http_gives(&outsider).await;
    a_dead_letter_says_what_was_expected(&outsider).await;
    no_reply_goes_to_one_of_warrens_queues(&outsider).await;
}

async fn a_typed_message_starts_each_game(outsider: &Outsider) {
    for (game, body, result, expected) in [
        ("three", json!({"value": 56}), "moves", json!(4)),
        ("life", json!({"pattern": "diehard"}), "generation", json!("130")),
        ("aliens", json!({"map": MAP, "aliens": 2}), "cities", json!(2)),
        ("census", json!({"soups": "1e1"}), "soupsDone", json!(10)),
        ("trials", json!({"map": MAP, "aliens": "2,3", "trials": 5.0}), "trialsDone", json!(10)),
    ] {
        let endings = outsider.broker.subscribe(&format!("{game}.*.finished")).await;
        outsider.broker.type_into(&format!("{game}.inbox"), &body.to_string()).await;
        let ending = payload(&outsider.broker.take(&endings).await);
        outsider.warren.api.verified(&ending).await;
        assert_eq!(outsider.warren.api.summary(&ending).await["result"][result], expected);
    }
}

async fn a_message_is_logged_in_its_senders_trace(outsider: &Outsider) {
    let trace_id = "4bf92f3577b34da6a3ce929d0e0e4736";
    let headers = json!({"traceparent": format!("00-{trace_id}-00f067aa0ba902b7-01")});
    outsider.broker.publish("three.inbox", "{}", json!({"reply_to": outsider.replies, "headers": headers})).await;
    let reply = outsider.broker.take(&outsider.replies).await;
    assert!(reply["properties"]["headers"]["traceparent"].as_str().unwrap().contains(trace_id), "{reply}");

    let game_id = payload(&reply)["gameId"].as_str().unwrap().to_owned();
    outsider.until_logged("gateway", trace_id).await;
    let log = outsider.warren.process("gateway").log();
    let lines: Vec<&str> = log.lines().filter(|line| line.contains(trace_id)).collect();
    let [line] = lines[..] else { panic!("expected one line: {lines:?}") };
    assert!(line.contains("three.inbox took a request for a game") && line.contains(&game_id[28..]), "{line}");
    outsider.until_logged("player1", trace_id).await;
}

async fn a_reply_has_the_senders_correlation_id(outsider: &Outsider) {
    for (body, mut properties, kind, echoed) in [
        ("{}", json!({"correlation_id": "c1", "message_id": "m1"}), "summary", "c1"),
        ("{}", json!({"message_id": "m2"}), "summary", "m2"),
        ("[]", json!({"correlation_id": "c3"}), "problem", "c3"),
    ] {
        properties["reply_to"] = json!(outsider.replies);
        outsider.broker.publish("three.inbox", body, properties).await;
        let reply = outsider.broker.take(&outsider.replies).await;
        assert_eq!([&reply["properties"]["type"], &reply["properties"]["correlation_id"]], [kind, echoed]);
    }
}

async fn a_message_id_is_an_idempotency_key(outsider: &Outsider) {
    for (game, body, other_body) in [
        ("three", json!({"value": 56, "intervalMs": 1}), json!({"value": 57})),
        ("life", json!({"pattern": "OO\nOO"}), json!({"pattern": "OOO"})),
        ("aliens", json!({"map": MAP, "aliens": 2}), json!({"map": MAP, "aliens": 3})),
        ("census", json!({"soups": 1}), json!({"soups": 2})),
        ("trials", json!({"map": MAP, "aliens": 2, "trials": 1}), json!({"map": MAP, "aliens": 3, "trials": 1})),
    ] {
        let key = format!("key of {game}");
        let ask = async |body: &Value| {
            let properties = json!({"message_id": key, "reply_to": outsider.replies});
            outsider.broker.publish(&format!("{game}.inbox"), &body.to_string(), properties).await;
            outsider.next_answer().await
        };
        let request = outsider.warren.api.request(Method::POST, &format!("/api/v1/{game}"));
        let first = ask(&body).await;
        assert_eq!(first["game"], game, "{first}");
        assert_eq!(ask(&body).await["gameId"], first["gameId"]);
        assert_eq!(
            Reply::to(request.header("Idempotency-Key", &key).json(&body)).await.json()["gameId"],
            first["gameId"]
        );
        assert_eq!(ask(&other_body).await["status"], 409);
    }
    let [first, second] = [outsider.ask("three.inbox", "{}").await, outsider.ask("three.inbox", "{}").await];
    assert_ne!(first["gameId"], second["gameId"], "without an id, two equal messages are two games");
}

async fn text_as_editors_save_it_is_read_and_answered_by_direct_reply_to(outsider: &Outsider) {
    let bus = outsider.connect().await;
    let text = "\u{feff}{\r\n\t\"value\": 56\r\n}\r\n";
    for body in [text.as_bytes().to_vec(), text.encode_utf16().flat_map(u16::to_le_bytes).collect()] {
        let reply = bus.request("three.inbox", Message::new("", "", body), PATIENCE).await.unwrap();
        let summary: Value = serde_json::from_slice(&reply.body).unwrap();
        assert_eq!(summary["settings"]["value"], 56, "{summary}");
    }
}

async fn a_refusal_is_the_one_that_http_gives(outsider: &Outsider) {
    let too_large = json!({"pattern": "O".repeat(1 << 20)}).to_string();
    for (game, body, status) in [
        ("three", "hello", 400),
        ("three", "[56]", 400),
        ("three", r#"{"valeu": 56}"#, 400),
        ("three", r#"{"value": 0}"#, 400),
        ("life", r#"{"pattern": "acorn""#, 400),
        ("life", r#"{"pattern": "acorn", "rule": "B9"}"#, 400),
        ("life", &too_large, 413),
        ("aliens", r#"{"map": "Ash up=Birch", "aliens": 2}"#, 400),
        ("census", r#"{"soups": "1e15"}"#, 413),
        ("trials", r#"{"map": "Ash east=Birch"}"#, 400),
    ] {
        let by_http = outsider.warren.api.upload(&format!("/api/v1/{game}"), body.to_owned()).await.refused(status, "");
        assert_eq!(outsider.ask(&format!("{game}.inbox"), body).await, by_http);
    }
    assert_eq!(outsider.broker.peek("dead-letters").await, [] as [Value; 0]);
}

async fn a_dead_letter_says_what_was_expected(outsider: &Outsider) {
    let long_name = json!({"n".repeat(1_000): 1}).to_string();
    for inbox in ["three.inbox", "life.inbox", "aliens.inbox", "census.inbox", "trials.inbox"] {
        let mut reason = String::new();
        for (body, cause) in [
            ("", "it is empty"),
            (" \r\n", "it is empty"),
            ("play, please", "not a JSON object: expected value at line 1 column 1"),
            ("[56]", "not a JSON object: invalid type: sequence"),
            (r#"{"valeu": 56}"#, "unknown field `valeu`, expected one of"),
            (&long_name, "unknown field `nnn"),
        ] {
            reason = outsider.reason_for(inbox, body).await;
            assert!(reason.contains(cause) && reason.contains("such as {") && reason.ends_with('}'), "{reason}");
        }
        let example = &reason[reason.find("such as ").unwrap() + "such as ".len()..=reason.find('}').unwrap()];
        let summary = outsider.ask(inbox, example).await;
        assert!(summary["gameId"].is_string(), "the example {example} is refused: {summary}");
    }
}

async fn no_reply_goes_to_one_of_warrens_queues(outsider: &Outsider) {
    let games_before = outsider.games("three").await.len();
    let queues = outsider.broker.manage(Method::GET, "queues/VHOST?columns=name", Value::Null).await.unwrap();
    let names = queues.as_array().unwrap().iter().map(|queue| queue["name"].as_str().unwrap());
    let warrens: Vec<&str> = names.filter(|name| !name.starts_with("test-")).collect();
    assert!(warrens.contains(&"three.inbox") && warrens.contains(&"dead-letters"), "{warrens:?}");
    for name in warrens {
        outsider.broker.publish("three.inbox", "{}", json!({"reply_to": name})).await;
        let letter = outsider.broker.take("dead-letters").await;
        let reason = letter["properties"]["headers"]["reason"].as_str().unwrap();
        assert!(reason.contains("one of Warren's queues") && letter["payload"] == "{}", "{letter}");
    }
    assert_eq!(outsider.games("three").await.len(), games_before);
    assert_eq!(outsider.broker.peek("dead-letters").await, [] as [Value; 0]);
}
