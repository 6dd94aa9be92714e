//! What programs see through the proxy.

use reqwest::{Body, Method};
use serde_json::json;
use warren_integration_tests::{Reply, binary, succeeded};

use crate::nginx::Nginx;

fn header<'a>(reply: &'a Reply, name: &str) -> &'a str {
    reply.headers[name].to_str().unwrap()
}

#[tokio::test]
#[ignore = "needs nginx: run ./scripts/test"]
async fn behind_nginx_links_keep_the_sub_path() {
    let nginx = Nginx::start(&[]).await;
    let created = Reply::to(nginx.request(Method::POST, "/warren/api/v1/three?value=56&wait=60")).await;
    let game = header(&created, "location");
    assert_eq!(nginx.get(game).await.json(), created.json());

    let first_page = nginx.get(&format!("{game}/events?limit=3")).await;
    let next = header(&first_page, "link").split(['<', '>']).nth(1).unwrap();
    assert_eq!(nginx.get(next).await.json()[0]["sequence"], 3);

    assert_eq!(header(&nginx.get("/warren/docs").await, "location"), "/warren/docs/");
    assert_eq!(header(&nginx.get("/warren").await, "location"), format!("{}/warren/", nginx.origin));
}

#[tokio::test]
#[ignore = "needs nginx: run ./scripts/test"]
async fn behind_nginx_an_event_arrives_while_its_stream_is_open() {
    let nginx = Nginx::start(&[]).await;
    let settings = json!({"value": 56, "player2": "manual"});
    let created = Reply::to(nginx.request(Method::POST, "/warren/api/v1/three").json(&settings)).await;
    let watch = nginx.request(Method::GET, &format!("{}/events", header(&created, "location")));
    let mut stream = watch.header("accept", "text/event-stream").send().await.unwrap();
    let mut read_until = async |words: &str| {
        let mut text = String::new();
        while !text.contains(words) {
            text += &String::from_utf8_lossy(&stream.chunk().await.unwrap().expect("the stream is open"));
        }
    };
    // The game waits for a person, so nothing would ever fill a buffer or end the stream.
    read_until("START_GAME").await;
    let moves = format!("/warren/api/v1/three/{}/moves", created.json()["gameId"].as_str().unwrap());
    Reply::to(nginx.request(Method::POST, &moves).json(&json!({"add": 1}))).await.json();
    read_until("NEXT_MOVE").await;
}

#[tokio::test]
#[ignore = "needs nginx: run ./scripts/test"]
async fn behind_nginx_only_warren_limits_an_upload() {
    let nginx = Nginx::start(&[("WARREN_MAX_BODY_MB", "4")]).await;
    let upload =
        async |body: Body| Reply::to(nginx.request(Method::POST, "/warren/api/v1/life?start=false").body(body)).await;
    // By default nginx takes 1 MiB.
    let glider_of = |mib: usize| format!("{}x = 3, y = 3\nbo$2bo$3o!\n", "#C 0123456789ab\n".repeat(mib << 16));
    assert_eq!(upload(glider_of(3).into()).await.json()["result"]["population"], "5");
    let chunked = Body::wrap_stream(futures::stream::iter([std::io::Result::Ok(glider_of(3))]));
    assert_eq!(upload(chunked).await.json()["result"]["population"], "5");
    upload(glider_of(5).into()).await.refused(413, "WARREN_MAX_BODY_MB");
}

#[tokio::test]
#[ignore = "needs nginx: run ./scripts/test"]
async fn behind_nginx_other_hosts_and_origins_are_still_refused() {
    let nginx = Nginx::start(&[("WARREN_ALLOW_HOSTS", "games.example.org")]).await;
    let play = async |headers: &[(&str, &str)]| {
        let request = nginx.request(Method::GET, "/warren/player1/play/4");
        Reply::to(headers.iter().fold(request, |request, &(name, value)| request.header(name, value))).await
    };
    play(&[("origin", &nginx.origin)]).await.json();
    play(&[("host", "games.example.org"), ("origin", "https://games.example.org")]).await.json();
    play(&[("host", "other.example")]).await.refused(403, "WARREN_ALLOW_HOSTS");
    let from_elsewhere = [("host", "games.example.org"), ("origin", "https://other.example")];
    play(&from_elsewhere).await.refused(403, "WARREN_ALLOW_ORIGINS");
}

#[tokio::test]
#[ignore = "needs nginx: run ./scripts/test"]
async fn behind_nginx_the_command_line_plays_exports_and_imports() {
    let nginx = Nginx::start(&[("WARREN_TOKEN", "open-sesame")]).await;
    nginx.get("/warren/api/v1/games").await.refused(401, "WARREN_TOKEN");
    let run = |arguments: &str| {
        let mut command = binary("warren");
        command.current_dir(nginx.warren.file("")).env("SSL_CERT_FILE", "certificate.pem");
        command.args(arguments.split(' ')).args(["--token", "open-sesame", "--server"]);
        succeeded(command.arg(format!("{}/warren", nginx.origin)).output().unwrap()).0
    };
    assert!(run("three play 56").contains("19"));
    run("export --out games.jsonl");
    let api = &nginx.warren.api;
    let games = api.get("/api/v1/games").await.json();
    api.delete(&format!("/api/v1/games/{}", games["games"][0]["gameId"].as_str().unwrap())).await.text();
    run("import games.jsonl");
    let imported = api.get("/api/v1/games").await.json();
    assert_eq!(imported["games"][0]["hash"], games["games"][0]["hash"]);
}
