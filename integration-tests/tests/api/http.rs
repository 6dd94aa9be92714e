//! Methods, encodings, and the headers that proxies and other sites' pages rely on.

use std::collections::BTreeSet;
use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use reqwest::{Body, Method};
use serde_json::{Value, json};
use warren_integration_tests::{Api, Reply, Warren};

use crate::GLIDER;

fn gzip(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes.as_ref()).unwrap();
    encoder.finish().unwrap()
}

async fn post_encoded(api: &Api, path: &str, encoding: &str, body: impl Into<Body>) -> Reply {
    Reply::to(api.request(Method::POST, path).header("content-encoding", encoding).body(body)).await
}

#[tokio::test]
#[ignore = "needs the built binaries: run ./scripts/test"]
async fn on_every_route_allow_is_true_and_head_changes_nothing() {
    let warren = Warren::single(&[]).await;
    let api = &warren.api;
    let game = api.post("/api/v1/three?wait=60", json!({"value": 56})).await.json();
    let state = json!({"population": 0, "generation": 1, "grid": [[{"alive": false}]]});
    api.post("/queue", state.clone()).await.json();
    let games = api.get("/api/v1/games").await.json();

    let description = api.get("/openapi.json").await.json();
    for (path, operations) in description["paths"].as_object().unwrap() {
        let path = path.replace("{id}", game["gameId"].as_str().unwrap()).replace("{value}", "56");
        let mut taken: BTreeSet<_> = operations.as_object().unwrap().keys().map(|name| name.to_uppercase()).collect();
        let mut refusals = vec![Reply::to(api.request(Method::PUT, &path)).await];
        let head = Reply::to(api.request(Method::HEAD, &path)).await;
        if head.status == 405 {
            refusals.push(head);
        } else {
            taken.insert("HEAD".into());
        }
        for refusal in refusals {
            assert_eq!(refusal.status, 405, "{path}");
            let allowed: BTreeSet<_> =
                refusal.headers["allow"].to_str().unwrap().split(',').map(String::from).collect();
            assert_eq!(allowed, taken, "{path}");
        }
    }
    assert_eq!(api.get("/api/v1/games").await.json(), games);
    assert_eq!(api.get("/dequeue").await.json(), state);
}

#[tokio::test]
#[ignore = "needs the built binaries: run ./scripts/test"]
async fn a_gzipped_body_gives_the_same_as_a_plain_one() {
    let warren = Warren::single(&[]).await;
    let api = &warren.api;
    let settings = r#"{"value": 56}"#;
    let in_two_members = [gzip(&settings[..5]), gzip(&settings[5..])].concat();
    let byte_by_byte = futures::stream::iter(in_two_members.into_iter().map(|byte| std::io::Result::Ok(vec![byte])));
    for (encoding, body) in [
        ("gzip", Body::from(gzip(settings))),
        ("X-GZip, identity", Body::wrap_stream(byte_by_byte)),
        ("identity", Body::from(settings)),
    ] {
        let game = post_encoded(api, "/api/v1/three", encoding, body).await.json();
        assert_eq!(api.verified(&game).await[0]["moveValue"], 56, "{encoding}");
    }
    assert_eq!(post_encoded(api, "/api/v1/three", "gzip", "").await.status, 201);
    // A gzipped file, gzipped again on its way.
    let life = post_encoded(api, "/api/v1/life?start=false", "gzip", gzip(gzip(GLIDER))).await.json();
    assert_eq!(life["result"]["population"], "5");

    let game = api.post("/api/v1/life", json!({"random": "1024x1024", "seed": 1, "start": false})).await.json();
    let export = gzip(api.get(&Api::path_of(&game, "games", "/export")).await.body);
    api.delete(&Api::path_of(&game, "games", "")).await.text();
    let import = "/api/v1/games/import";
    api.upload(import, export.clone()).await.refused(400, "Content-Encoding: gzip");
    post_encoded(api, import, "gzip", export[..export.len() - 4].to_vec()).await.refused(400, "cannot be unpacked");
    assert_eq!(post_encoded(api, import, "gzip", export).await.json()["outcome"], "added");
    assert_eq!(api.summary(&game).await["hash"], game["hash"]);
}

#[tokio::test]
#[ignore = "needs the built binaries: run ./scripts/test"]
async fn another_encoding_or_a_broken_gzip_is_refused_by_name() {
    let warren = Warren::single(&[]).await;
    let api = &warren.api;
    let packed = gzip(r#"{"value": 56}"#);
    for path in ["/api/v1/three", "/api/v1/life", "/queue", "/api/v1/games/import"] {
        for encoding in ["br", "deflate", "gzip, gzip"] {
            let refusal = post_encoded(api, path, encoding, packed.clone()).await;
            refusal.refused(415, encoding);
            assert_eq!(refusal.headers["accept-encoding"], "gzip");
        }
    }
    let mut wrong_checksum = packed.clone();
    wrong_checksum[packed.len() - 8] ^= 1;
    let cut_short = packed[..packed.len() - 9].to_vec();
    let with_more_after = [&packed[..], b"and some more text"].concat();
    for body in [wrong_checksum, cut_short, with_more_after, br#"{"value": 56}"#.into(), b"{}".into()] {
        post_encoded(api, "/api/v1/three", "gzip", body).await.refused(400, "cannot be unpacked");
    }
    assert_eq!(api.get("/api/v1/games").await.json()["games"], json!([]));
}

#[tokio::test]
#[ignore = "needs the built binaries: run ./scripts/test"]
async fn the_limits_apply_to_a_body_once_it_is_unpacked() {
    // Members can be joined, so this unpacks to 64 MiB. Packed, it is within every limit.
    let bomb = gzip(vec![b' '; 1 << 20]).repeat(64);
    assert!(bomb.len() < 1 << 20);
    for (variable, mib, path) in [
        ("WARREN_MAX_BODY_MB", "1", "/api/v1/life"),
        ("WARREN_MEMORY_MB", "64", "/api/v1/life"),
        ("WARREN_MAX_IMPORT_MB", "1", "/api/v1/games/import"),
    ] {
        let warren = Warren::single(&[(variable, mib)]).await;
        post_encoded(&warren.api, path, "gzip", bomb.clone()).await.refused(413, variable);
        post_encoded(&warren.api, "/api/v1/life", "gzip", gzip(GLIDER)).await.json();
    }
}

#[tokio::test]
#[ignore = "needs the built binaries: run ./scripts/test"]
async fn a_proxys_prefix_is_used_only_if_it_is_a_plain_path() {
    let warren = Warren::single(&[]).await;
    let create = async |prefix: &str| {
        Reply::to(warren.api.request(Method::POST, "/api/v1/three").header("x-forwarded-prefix", prefix)).await
    };
    for prefix in ["//other.example", "https://other.example", r"/\other.example", "warren", "/a>; rel=b", "/a?b"] {
        create(prefix).await.refused(400, "X-Forwarded-Prefix");
    }
    assert_eq!(warren.api.get("/api/v1/games").await.json()["games"], json!([]));
    for (prefix, start) in [("/a/b/", "/a/b"), ("/", ""), ("", "")] {
        let created = create(prefix).await;
        assert_eq!(created.headers["location"], format!("{start}{}", Api::path_of(&created.json(), "games", "")));
    }
}

#[tokio::test]
#[ignore = "needs the built binaries: run ./scripts/test"]
async fn every_streamed_answer_asks_not_to_be_buffered() {
    let warren = Warren::single(&[]).await;
    let api = &warren.api;
    let game = api.post("/api/v1/three?wait=60", Value::Null).await.json();
    for (path, accept) in [
        (Api::path_of(&game, "games", "/events"), "text/event-stream"),
        (Api::path_of(&game, "games", "/export"), "*/*"),
        ("/player1/async/play/56".into(), "application/json"),
        ("/player1/async/play/56".into(), "application/x-ndjson"),
    ] {
        let reply = Reply::to(api.request(Method::GET, &path).header("accept", accept)).await;
        assert_eq!(reply.headers["x-accel-buffering"], "no", "{path}");
    }
    assert!(!api.get("/api/v1/games").await.headers.contains_key("x-accel-buffering"));
}

#[tokio::test]
#[ignore = "needs the built binaries: run ./scripts/test"]
async fn an_allowed_site_can_send_a_trace_and_read_its_id() {
    let origin = "https://friend.example";
    let warren = Warren::single(&[("WARREN_ALLOW_ORIGINS", origin), ("WARREN_TOKEN", "open-sesame")]).await;
    let preflight = warren.api.without_token().request(Method::OPTIONS, "/api/v1/three").header("origin", origin);
    let preflight = preflight.header("access-control-request-method", "POST");
    let preflight = Reply::to(preflight.header("access-control-request-headers", "authorization,traceparent")).await;
    assert_eq!(preflight.status, 200);
    assert_eq!(preflight.headers["access-control-allow-headers"], "authorization,traceparent");

    let created = Reply::to(warren.api.request(Method::POST, "/api/v1/three").header("origin", origin)).await;
    // That covers `trace-id`, `Location` and `Link`.
    assert_eq!(created.headers["access-control-expose-headers"], "*");
}
