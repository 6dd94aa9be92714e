//! The flags that say which gateway to use.

use anyhow::{Context, anyhow};
use clap::Args;
use reqwest::Url;
use reqwest::header::{AUTHORIZATION, HeaderMap, HeaderValue};

use super::address::Address;
use super::client::Server;

const DEFAULT_SERVER: &str = "http://127.0.0.1:8080";

#[derive(Args)]
#[command(next_help_heading = "Server")]
pub struct ServerArgs {
    /// A gateway's address. Without it, games are played right here, and other commands ask http://127.0.0.1:8080
    #[arg(long, env = "WARREN_SERVER", hide_env_values = true, value_name = "URL", global = true)]
    server: Option<String>,
    /// The gateway for commands that need one, in place of http://127.0.0.1:8080. Games are still played right here
    #[arg(long, env = "WARREN_DEFAULT_SERVER", hide_env_values = true, value_name = "URL", global = true)]
    default_server: Option<String>,
    /// The server's token, if it has one
    #[arg(long, env = "WARREN_TOKEN", hide_env_values = true, global = true)]
    token: Option<String>,
}

impl ServerArgs {
    /// The server that was named, if any, for a command that also works without one.
    pub fn named(&self) -> anyhow::Result<Option<Server>> {
        if non_blank(&self.server).is_none() {
            return Ok(None);
        }
        Ok(Some(self.named_or_default()?))
    }

    pub fn named_or_default(&self) -> anyhow::Result<Server> {
        let (text, setting) = match non_blank(&self.server) {
            Some(named) => (named, "--server (or WARREN_SERVER)"),
            None => (non_blank(&self.default_server).unwrap_or(DEFAULT_SERVER), "WARREN_DEFAULT_SERVER"),
        };
        // The error does not quote the address, since that may hold a password.
        let url = parse_url(text).with_context(|| format!("{setting} takes an address such as {DEFAULT_SERVER}"))?;
        let mut headers = HeaderMap::new();
        if let Some(token) = non_blank(&self.token) {
            let mut bearer = HeaderValue::try_from(format!("Bearer {token}"))
                .map_err(|_| anyhow!("--token (or WARREN_TOKEN) holds a character that a header cannot carry"))?;
            bearer.set_sensitive(true);
            headers.insert(AUTHORIZATION, bearer);
        }
        Server::new(Address::new(url, headers))
    }
}

/// An empty environment variable counts as not set.
fn non_blank(value: &Option<String>) -> Option<&str> {
    value.as_deref().map(str::trim).filter(|value| !value.is_empty())
}

/// Accepts an HTTP or HTTPS address that paths can be appended to. The scheme may be left out.
fn parse_url(text: &str) -> Option<Url> {
    let with_scheme = if text.contains("://") { text.to_owned() } else { format!("http://{text}") };
    let url = Url::parse(&with_scheme).ok()?;
    let is_usable = matches!(url.scheme(), "http" | "https") && url.query().is_none() && url.fragment().is_none();
    is_usable.then_some(url)
}
