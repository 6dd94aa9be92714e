//! A gateway, as its users see it.

use reqwest::header::HeaderMap;
use reqwest::{Body, Method, RequestBuilder};
use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::{PATIENCE, eventually};

#[derive(Clone)]
pub struct Api {
    /// Without a slash at the end.
    pub url: String,
    token: Option<String>,
    http: reqwest::Client,
}

pub(crate) fn http_client() -> reqwest::Client {
    // The command line turns on reqwest's TLS for the whole workspace, and that needs a provider even for http.
    #[allow(deprecated, reason = "Warren itself uses ring")]
    rustls::crypto::ring::default_provider().install_default().ok();
    // No pooling: a connection to a gateway that has since been killed would fail the next request.
    reqwest::Client::builder()
        .no_proxy()
        .tls_certs_only([])
        .pool_max_idle_per_host(0)
        .timeout(PATIENCE)
        .build()
        .unwrap()
}

#[derive(Debug)]
pub struct Reply {
    pub status: u16,
    pub headers: HeaderMap,
    pub body: Vec<u8>,
}

impl Reply {
    pub async fn to(request: RequestBuilder) -> Self {
        Self::try_to(request).await.unwrap()
    }

    pub async fn try_to(request: RequestBuilder) -> reqwest::Result<Self> {
        let response = request.send().await?;
        let (status, headers) = (response.status().as_u16(), response.headers().clone());
        Ok(Self { status, headers, body: response.bytes().await?.into() })
    }

    /// The body of a success.
    #[track_caller]
    pub fn text(&self) -> String {
        let text = String::from_utf8_lossy(&self.body).into_owned();
        assert!((200..300).contains(&self.status), "{}: {text}", self.status);
        text
    }

    /// The body of a success.
    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.text()).unwrap()
    }

    /// The data of each server-sent event.
    #[track_caller]
    pub fn streamed(&self) -> Vec<Value> {
        self.text()
            .lines()
            .filter_map(|line| line.strip_prefix("data:"))
            .map(|data| serde_json::from_str(data).unwrap())
            .collect()
    }

    /// Expects a problem document whose `detail` holds `words`, and gives it.
    #[track_caller]
    pub fn refused(&self, status: u16, words: &str) -> Value {
        let problem: Value = serde_json::from_slice(&self.body).unwrap_or_default();
        assert_eq!(self.status, status, "{}", String::from_utf8_lossy(&self.body));
        assert_eq!(self.headers["content-type"], "application/problem+json");
        assert!(problem["detail"].as_str().unwrap().contains(words), "expected `{words}` in {problem}");
        problem
    }
}

impl Api {
    pub fn new(port: u16, token: Option<String>) -> Self {
        Self { url: format!("http://127.0.0.1:{port}"), token, http: http_client() }
    }

    pub fn without_token(&self) -> Self {
        Self { token: None, ..self.clone() }
    }

    pub fn request(&self, method: Method, path: &str) -> RequestBuilder {
        let request = self.http.request(method, format!("{}{path}", self.url));
        match &self.token {
            Some(token) => request.bearer_auth(token),
            None => request,
        }
    }

    pub async fn get(&self, path: &str) -> Reply {
        Reply::to(self.request(Method::GET, path)).await
    }

    pub async fn delete(&self, path: &str) -> Reply {
        Reply::to(self.request(Method::DELETE, path)).await
    }

    /// Null sends no body.
    pub async fn post(&self, path: &str, body: Value) -> Reply {
        let request = self.request(Method::POST, path);
        Reply::to(if body.is_null() { request } else { request.json(&body) }).await
    }

    pub async fn patch(&self, path: &str, body: Value) -> Reply {
        Reply::to(self.request(Method::PATCH, path).json(&body)).await
    }

    pub async fn upload(&self, path: &str, file: impl Into<Body>) -> Reply {
        Reply::to(self.request(Method::POST, path).body(file)).await
    }

    pub async fn until_ready(&self) {
        let ready =
            async || Reply::try_to(self.request(Method::GET, "/readyz")).await.ok().filter(|reply| reply.status == 200);
        eventually("Warren to be ready", ready).await;
    }

    /// `game` is a summary or an event, here and below.
    pub fn path_of(game: &Value, kind: &str, rest: &str) -> String {
        format!("/api/v1/{kind}/{}{rest}", game["gameId"].as_str().expect("a game"))
    }

    pub async fn summary(&self, game: &Value) -> Value {
        self.get(&Self::path_of(game, "games", "")).await.json()
    }

    /// The first summary that satisfies `wanted`, through any outage.
    pub async fn until(&self, game: &Value, wanted: impl Fn(&Value) -> bool) -> Value {
        eventually(&format!("a change in {game}"), async || {
            let reply = Reply::try_to(self.request(Method::GET, &Self::path_of(game, "games", ""))).await.ok()?;
            (reply.status == 200).then(|| reply.json()).filter(&wanted)
        })
        .await
    }

    pub async fn at_rest(&self, game: &Value) -> Value {
        self.until(game, |summary| summary["status"] != "running").await
    }

    /// Every item of a paged list, by its `Link` headers.
    pub async fn all_pages(&self, first: &str) -> Vec<Value> {
        let (mut items, mut next) = (Vec::new(), Some(first.to_owned()));
        while let Some(path) = next {
            let page = self.get(&path).await;
            items.extend(page.json().as_array().unwrap().iter().cloned());
            next = page.headers.get("link").map(|link| link.to_str().unwrap().split(['<', '>']).nth(1).unwrap().into());
        }
        items
    }

    /// The game's events, once both this harness and the gateway have found them sound.
    pub async fn verified(&self, game: &Value) -> Vec<Value> {
        let events = self.all_pages(&Self::path_of(game, "games", "/events")).await;
        check_chain(&events);
        let verification = self.get(&Self::path_of(game, "games", "/verify")).await.json();
        assert_eq!(verification["valid"], true, "{verification}");
        events
    }
}

/// Checks links and hashes as a user's own few lines would, with none of Warren's code.
#[track_caller]
pub fn check_chain(events: &[Value]) {
    let mut last = serde_json::json!({"eventId": "EMPTY", "hash": "0".repeat(64), "created": ""});
    assert!(!events.is_empty());
    for (sequence, event) in events.iter().enumerate() {
        assert_eq!(event["sequence"], sequence);
        assert_eq!((&event["previousEventId"], &event["previousHash"]), (&last["eventId"], &last["hash"]));
        assert!(event["created"].as_str() >= last["created"].as_str());
        let mut unsealed = event.clone();
        unsealed.as_object_mut().unwrap().remove("hash");
        unsealed.sort_all_objects();
        assert_eq!(event["hash"], hex::encode(Sha256::digest(unsealed.to_string())), "the hash of {event}");
        last = event.clone();
    }
}
