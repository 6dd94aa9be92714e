//! What the RabbitMQ UI shows, read through the API that it uses.

use reqwest::Method;
use serde_json::{Value, json};
use warren_integration_tests::{Warren, eventually};

#[tokio::test]
#[ignore = "needs RabbitMQ: run ./scripts/test"]
async fn consumers_feeds_and_messages_say_whose_they_are_rabbitmq() {
    let warren = Warren::separate(&[("WARREN_RECENT_QUEUES", "true")]).await;
    let broker = warren.broker.as_ref().unwrap();
    let find = async |path, field, start: &str| {
        let search = async || {
            let list = broker.manage(Method::GET, path, Value::Null).await?;
            let mut names = list.as_array()?.iter().filter_map(|item| item.pointer(field)?.as_str());
            names.find(|name| name.starts_with(start)).map(String::from)
        };
        eventually(start, search).await
    };

    let replica = format!(":{}", warren.process("player2").id());
    assert!(find("consumers/VHOST", "/consumer_tag", "player2@").await.ends_with(&replica));
    assert!(find("vhosts/VHOST/connections", "/user_provided_name", "player2@").await.contains(&replica));
    find("queues/VHOST", "/name", "feed.watched-games.gateway@").await;
    find("queues/VHOST", "/name", "feed.stopped-games.gateway@").await;

    warren.api.get("/player1/play/56").await.json();
    let opening = eventually("an event", async || broker.peek("recent.three").await.into_iter().next()).await;
    assert_eq!(opening["properties"]["app_id"], "ledger");
    let start = r#"{"type":"START_GAME","previousMoveValue":0,"player":"PLAYER_1","moveValue":56,"#;
    assert!(opening["payload"].as_str().unwrap().starts_with(start), "{opening}");
}

#[tokio::test]
#[ignore = "needs RabbitMQ: run ./scripts/test"]
async fn any_text_is_a_password_rabbitmq() {
    const PASSWORD: &str = r#"k3/X#y?+Z,q%41 w=="'$\é"#;
    let mut warren = Warren::separate(&[]).await;
    let broker = warren.broker.clone().unwrap();
    let user = uuid::Uuid::new_v4().simple().to_string();
    broker.manage(Method::PUT, &format!("users/{user}"), json!({"password": PASSWORD, "tags": ""})).await.unwrap();
    let everything = json!({"configure": ".*", "write": ".*", "read": ".*"});
    broker.manage(Method::PUT, &format!("permissions/VHOST/{user}"), everything).await.unwrap();
    let url = broker.url().replace("warren:warren", &user);

    warren.stop("player2").await;
    warren.start_with(
        "player2",
        &[("WARREN_AMQP_URL", &url), ("WARREN_AMQP_PASSWORD", PASSWORD), ("WARREN_LOG", "trace")],
    );
    warren.api.until_ready().await;

    assert_eq!(warren.api.get("/player1/play/56?wait=60").await.json()[4]["type"], "END_GAME");
    assert!(!warren.process("player2").log().contains("k3/X#y"));
}
