//! A gateway's address and credentials: how to connect to it, and how to name it in errors.

use std::fmt;
use std::net::IpAddr;
use std::time::Duration;

use reqwest::header::HeaderMap;
use reqwest::{ClientBuilder, StatusCode, Url, redirect};

use super::error::RequestError;
use crate::terminal::printable;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);

#[derive(Clone)]
pub struct Address {
    url: Url,
    /// Sent with every request: the token, if there is one.
    headers: HeaderMap,
}

impl Address {
    pub(super) fn new(url: Url, headers: HeaderMap) -> Self {
        Self { url, headers }
    }

    /// The URL of `path` under `/api/v1`.
    pub fn api_url(&self, path: &str) -> String {
        format!("{}/api/v1{path}", self.url.as_str().trim_end_matches('/'))
    }

    pub fn client_builder(&self) -> ClientBuilder {
        // This fails only if a provider is installed already, which is fine.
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

    /// The error for a connection that failed.
    ///
    /// Only the text of the cause is kept. As an `io::Error`, a broken connection would be mistaken for a closed
    /// standard output, which ends the program without a message.
    pub fn no_answer(&self, error: impl Into<anyhow::Error>) -> RequestError {
        let cause = printable(error.into().root_cause());
        let advice = if cause.contains("certificate") {
            "if you trust its certificate, name that or its issuer's in SSL_CERT_FILE"
        } else {
            "start a server with `warren serve`, or name another with --server"
        };
        RequestError::NoAnswer(format!("no answer from {self} ({cause}): {advice}"))
    }

    /// The error for an answer that is not the expected one, in the words of its problem document if it has one.
    pub fn refusal(&self, status: StatusCode, body: &[u8]) -> RequestError {
        let problem: serde_json::Value = serde_json::from_slice(body).unwrap_or_default();
        let detail = match (status, problem["detail"].as_str()) {
            (StatusCode::UNAUTHORIZED, _) if self.headers.is_empty() => {
                format!("{self} needs its token: give it with --token or WARREN_TOKEN")
            }
            (StatusCode::UNAUTHORIZED, _) => format!("{self} refuses that token: check --token or WARREN_TOKEN"),
            (_, Some(detail)) => printable(detail),
            (_, None) => format!("{self} answered {status}: is that the address of a Warren gateway?"),
        };
        RequestError::Refused { status, detail }
    }
}

/// Leaves out any user name and password.
impl fmt::Display for Address {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}{}", self.url.origin().ascii_serialization(), self.url.path().trim_end_matches('/'))
    }
}
