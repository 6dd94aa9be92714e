//! Who is let in: the token, other sites' pages and TLS. No secret may reach a log.

use std::process::Command;

use reqwest::Method;
use serde_json::Value;
use warren_integration_tests::{Broker, PrivateBroker, Process, Reply, Warren, binary, eventually, free_port};

#[tokio::test]
#[ignore = "needs the built binaries: run ./scripts/test"]
async fn with_a_token_every_route_of_the_games_needs_it() {
    let warren = Warren::single(&[("WARREN_TOKEN", "open-sesame")]).await;
    let stranger = warren.api.without_token();
    let description = stranger.get("/openapi.json").await.json();
    let mut open = Vec::new();
    for (path, methods) in description["paths"].as_object().unwrap() {
        for method in methods.as_object().unwrap().keys() {
            let path = path.replace("{id}", &uuid::Uuid::new_v4().to_string()).replace("{value}", "56");
            if Reply::to(stranger.request(method.to_uppercase().parse().unwrap(), &path)).await.status != 401 {
                open.push(path);
            }
        }
    }
    open.sort();
    assert_eq!(open, ["/asyncapi.json", "/healthz", "/metrics", "/readyz"]);
    Reply::to(stranger.request(Method::GET, "/api/v1/games").bearer_auth("open-sesam"))
        .await
        .refused(401, "not this Warren's");
    stranger.get("/").await.text();
    warren.api.get("/player1/play/56").await.json();
    assert!(!warren.process("warren").log().contains("sesame"));
}

#[tokio::test]
#[ignore = "needs the built binaries: run ./scripts/test"]
async fn without_one_other_sites_pages_are_refused() {
    let warren = Warren::single(&[
        ("WARREN_ALLOW_ORIGINS", "https://friend.example/"),
        ("WARREN_ALLOW_HOSTS", "warren.example"),
    ])
    .await;
    let api = &warren.api;
    let play = async |headers: &[(&str, &str)]| {
        let request = api.request(Method::GET, "/player1/play/4");
        Reply::to(headers.iter().fold(request, |request, &(name, value)| request.header(name, value))).await
    };
    play(&[("origin", "https://other.example")]).await.refused(403, "WARREN_ALLOW_ORIGINS");
    play(&[("origin", "null")]).await.refused(403, "WARREN_ALLOW_ORIGINS");
    play(&[("sec-fetch-site", "cross-site")]).await.refused(403, "WARREN_ALLOW_ORIGINS");
    play(&[("sec-fetch-site", "same-site"), ("origin", "http://127.0.0.1:1")])
        .await
        .refused(403, "WARREN_ALLOW_ORIGINS");
    play(&[("host", "other.example"), ("sec-fetch-site", "same-origin")]).await.refused(403, "WARREN_ALLOW_HOSTS");
    assert_eq!(api.get("/api/v1/games").await.json()["games"], Value::Array(vec![]));

    play(&[("origin", &api.url)]).await.json();
    play(&[("sec-fetch-site", "none"), ("host", "localhost:8080")]).await.json();
    play(&[("host", "Warren.example:443")]).await.json();
    let friend = play(&[("origin", "https://friend.example"), ("sec-fetch-site", "cross-site")]).await;
    assert_eq!(
        (friend.status, friend.headers["access-control-allow-origin"].to_str().unwrap()),
        (200, "https://friend.example")
    );
}

#[tokio::test]
#[ignore = "needs the built binaries: run ./scripts/test"]
async fn listening_beyond_loopback_without_a_token_warns() {
    for (setting, warns) in
        [(("WARREN_TOKEN", ""), true), (("WARREN_TOKEN", "secret"), false), (("WARREN_PRIVATE_NETWORK", "true"), false)]
    {
        let mut warren = Warren::new(&[setting, ("WARREN_LISTEN", "0.0.0.0:0")]);
        warren.start("warren");
        let log = eventually("the start", async || {
            Some(warren.process("warren").log()).filter(|log| log.contains("is ready"))
        })
        .await;
        assert_eq!(log.contains("set WARREN_TOKEN"), warns, "{log}");
    }
}

#[tokio::test]
#[ignore = "needs RabbitMQ: run ./scripts/test"]
async fn on_rabbitmq_no_password_reaches_a_log_or_an_error() {
    let wrong = Broker::shared().await.url().replace(":warren@", ":hunter2@");
    let nowhere = format!("postgres://warren:hunter2@127.0.0.1:{}/warren?password=hunter2", free_port());
    let mut warren =
        Warren::new(&[("WARREN_AMQP_URL", &wrong), ("WARREN_DATABASE_URL", &nowhere), ("WARREN_LOG", "trace")]);
    warren.start("warren");
    let waiting = |log: &String| log.contains("ACCESS") && log.contains("waiting for the database");
    let mut seen = eventually("both refusals", async || Some(warren.process("warren").log()).filter(waiting)).await;
    seen += &warren.api.get("/readyz").await.refused(503, "RabbitMQ").to_string();

    let help = binary("warren")
        .args(["serve", "--help"])
        .envs(&warren.settings)
        .env("WARREN_TOKEN", "hunter2")
        .output()
        .unwrap();
    seen += &String::from_utf8_lossy(&help.stdout);
    for (name, malformed) in
        [("WARREN_AMQP_URL", "http://warren:hunter2@x"), ("WARREN_DATABASE_URL", "mysql://warren:hunter2@x")]
    {
        let mut refused = Process::spawn(binary("ledger").env(name, malformed), &warren.file(name));
        assert_eq!(refused.exit_status().await.code(), Some(2));
        assert!(refused.log().contains(name));
        seen += &refused.log();
    }
    assert!(!seen.contains("hunter2"), "{seen}");
}

#[tokio::test]
#[ignore = "needs RabbitMQ: run ./scripts/test"]
async fn rabbitmq_over_tls_is_trusted_by_its_certificate() {
    let mut node = PrivateBroker::default();
    let (folder, port) = (node.file(""), node.broker.port + 4);
    let new_certificate = "req -x509 -newkey rsa:2048 -nodes -days 2";
    for rest in [
        "-subj /CN=authority -keyout ca.key -out ca.pem",
        "-subj /CN=stranger -keyout other.key -out other.pem",
        "-subj /CN=localhost -keyout server.key -out server.pem -CA ca.pem -CAkey ca.key \
         -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=critical,CA:FALSE",
    ] {
        let made = Command::new("openssl")
            .args(new_certificate.split(' ').chain(rest.split(' ')))
            .current_dir(&folder)
            .output();
        assert!(made.unwrap().status.success());
    }
    let folder = folder.display();
    let settings = format!(
        "listeners.ssl.1 = 127.0.0.1:{port}\nssl_options.certfile = {folder}server.pem\nssl_options.keyfile = {folder}server.key\n\
         ssl_options.verify = verify_none\nssl_options.fail_if_no_peer_cert = false\n"
    );
    std::fs::write(node.file("extra.conf"), settings).unwrap();
    node.start().await;

    let url = format!("amqps://warren:warren@127.0.0.1:{port}");
    let trusting = Warren::single(&[("WARREN_AMQP_URL", &url), ("SSL_CERT_FILE", &format!("{folder}ca.pem"))]).await;
    assert_eq!(trusting.api.get("/player1/play/56").await.json()[4]["type"], "END_GAME");
    let mut wary = Warren::new(&[("WARREN_AMQP_URL", &url), ("SSL_CERT_FILE", &format!("{folder}other.pem"))]);
    wary.start("player1");
    eventually("a refusal", async || wary.process("player1").log().contains("certificate").then_some(())).await;
}
