//! Which gateway to ask, and an HTTP client that is set up for it.

use std::fmt;
use std::net::IpAddr;
use std::time::Duration;

use anyhow::{Context, anyhow};
use clap::Args;
use reqwest::header::{AUTHORIZATION, HeaderMap, HeaderValue};
use reqwest::{ClientBuilder, StatusCode, Url, redirect};

use super::{Server, Trouble};
use crate::terminal::printable;

const USUAL: &str = "http://127.0.0.1:8080";
const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);

#[derive(Args)]
#[command(next_help_heading = "Server")]
pub struct ServerArgs {
    /// A gateway's address. Without it, games are played right here, and other commands ask http://127.0.0.1:8080
    #[arg(long, env = "WARREN_SERVER", hide_env_values = true, value_name = "URL", global = true)]
    server: Option<String>,
    /// The server's token, if it has one
    #[arg(long, env = "WARREN_TOKEN", hide_env_values = true, global = true)]
    token: Option<String>,
}

/// An empty variable is one that is not set.
fn given(value: &Option<String>) -> Option<&str> {
    value.as_deref().map(str::trim).filter(|value| !value.is_empty())
}

impl ServerArgs {
    /// The server that was named, for a command that can do without one.
    pub fn named(&self) -> anyhow::Result<Option<Server>> {
        given(&self.server).map(|_| self.named_or_usual()).transpose()
    }

    pub fn named_or_usual(&self) -> anyhow::Result<Server> {
        let text = given(&self.server).unwrap_or(USUAL);
        let url = Url::parse(&if text.contains("://") { text.into() } else { format!("http://{text}") }).ok();
        // The text is not quoted, since it may hold a password.
        let url = url
            .filter(|url| ["http", "https"].contains(&url.scheme()) && url.query().or(url.fragment()).is_none())
            .with_context(|| format!("--server (or WARREN_SERVER) takes an address such as {USUAL}"))?;
        let mut headers = HeaderMap::new();
        if let Some(token) = given(&self.token) {
            let mut bearer = HeaderValue::try_from(format!("Bearer {token}"))
                .map_err(|_| anyhow!("--token (or WARREN_TOKEN) holds a character that a header cannot carry"))?;
            bearer.set_sensitive(true);
            headers.insert(AUTHORIZATION, bearer);
        }
        Server::new(Address { url, headers })
    }
}

#[derive(Clone)]
pub struct Address {
    url: Url,
    headers: HeaderMap,
}

impl Address {
    /// `path` is under `/api/v1`.
    pub fn of(&self, path: &str) -> String {
        format!("{}/api/v1{path}", self.url.as_str().trim_end_matches('/'))
    }

    pub fn client(&self) -> ClientBuilder {
        // Fails only if it is installed already.
        #[allow(
            deprecated,
            reason = "AMQP runs on ring too, and a second library of cryptography is not worth its weight"
        )]
        rustls::crypto::ring::default_provider().install_default().ok();
        let mut client = reqwest::Client::builder()
            .user_agent(concat!("warren/", env!("CARGO_PKG_VERSION")))
            .default_headers(self.headers.clone())
            .connect_timeout(CONNECT_TIMEOUT)
            // A redirected POST would arrive as a GET.
            .redirect(redirect::Policy::none());
        if self.url.scheme() == "http" {
            // The system's certificates are slow to load, and a small container has none.
            client = client.tls_certs_only([]);
        }
        if self.is_loopback() { client.no_proxy() } else { client }
    }

    fn is_loopback(&self) -> bool {
        let host = self.url.host_str().unwrap_or_default();
        let is_local = |ip: IpAddr| ip.is_loopback() || ip.is_unspecified();
        host == "localhost" || host.ends_with(".localhost") || host.trim_matches(['[', ']']).parse().is_ok_and(is_local)
    }

    /// Keeps only the words of the cause: a broken connection must not pass for a closed pipe, which ends quietly.
    pub fn no_answer(&self, error: impl Into<anyhow::Error>) -> Trouble {
        let cause = printable(error.into().root_cause());
        let advice = if cause.contains("certificate") {
            "if you trust its certificate, name that or its issuer's in SSL_CERT_FILE"
        } else {
            "start a server with `warren serve`, or name another with --server"
        };
        Trouble::NoAnswer(format!("no answer from {self} ({cause}): {advice}"))
    }

    pub fn refusal(&self, status: StatusCode, body: &[u8]) -> Trouble {
        let problem: serde_json::Value = serde_json::from_slice(body).unwrap_or_default();
        let detail = match (status, problem["detail"].as_str()) {
            (StatusCode::UNAUTHORIZED, _) if self.headers.is_empty() => {
                format!("{self} needs its token: give it with --token or WARREN_TOKEN")
            }
            (StatusCode::UNAUTHORIZED, _) => format!("{self} refuses that token: check --token or WARREN_TOKEN"),
            (_, Some(detail)) => printable(detail),
            (_, None) => format!("{self} answered {status}: is that the address of a Warren gateway?"),
        };
        Trouble::Refused { status, detail }
    }
}

/// Without any password.
impl fmt::Display for Address {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}{}", self.url.origin().ascii_serialization(), self.url.path().trim_end_matches('/'))
    }
}
