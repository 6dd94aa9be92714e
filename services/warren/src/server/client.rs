//! Blocking requests to a gateway, and reading their answers: as JSON, as a paged list or as a stream of bytes.

use std::io::{self, Read, Write};
use std::time::Duration;
use std::vec;

use anyhow::{Context, anyhow};
use reqwest::blocking::{Client, ClientBuilder, RequestBuilder, Response};
use reqwest::{Method, Url, header};
use serde::de::DeserializeOwned;
use warren_protocol::{GameId, GameSummary};

use super::address::Address;
use super::error::RequestError;
use crate::terminal::printable;

/// Just over the longest that a gateway can be configured to work on one request.
const REQUEST_TIMEOUT: Duration = Duration::from_secs(610);
/// How much of an error's body is read. No problem document of Warren's is larger.
const MAX_ERROR_BODY_BYTES: u64 = 64 << 10;
const COPY_BUFFER_BYTES: usize = 64 << 10;

#[derive(Clone)]
pub struct Server {
    pub address: Address,
    client: Client,
}

impl Server {
    pub(super) fn new(address: Address) -> anyhow::Result<Self> {
        let client = ClientBuilder::from(address.client_builder())
            .timeout(REQUEST_TIMEOUT)
            .build()
            .with_context(|| format!("cannot set up a connection to {address}"))?;
        Ok(Self { address, client })
    }

    pub fn get(&self, path: &str) -> RequestBuilder {
        self.request(Method::GET, path)
    }

    pub fn post(&self, path: &str) -> RequestBuilder {
        self.request(Method::POST, path)
    }

    pub fn request(&self, method: Method, path: &str) -> RequestBuilder {
        self.client.request(method, self.address.api_url(path))
    }

    /// Sends a request. Any status but 2xx is an error.
    pub fn send(&self, request: RequestBuilder) -> Result<Response, RequestError> {
        let response = request.send().map_err(|error| self.address.no_answer(error))?;
        let status = response.status();
        if status.is_success() {
            return Ok(response);
        }
        let mut body = Vec::new();
        // If the body cannot be read, the status alone is reported.
        response.take(MAX_ERROR_BODY_BYTES).read_to_end(&mut body).ok();
        Err(self.address.refusal(status, &body))
    }

    /// Sends a request and parses the answer.
    pub fn json<T: DeserializeOwned>(&self, request: RequestBuilder) -> anyhow::Result<T> {
        self.parse_json(self.send(request)?)
    }

    pub fn summary(&self, game_id: GameId) -> anyhow::Result<GameSummary> {
        self.json(self.get(&format!("/games/{game_id}")))
    }

    /// Ends an invasion or a study where it stands.
    pub fn cancel(&self, game: &GameSummary) -> anyhow::Result<GameSummary> {
        self.json(self.post(&format!("/{}/{}/cancel", game.game, game.game_id)))
    }

    /// Every item of a paged list. Nothing is fetched until the iterator is read.
    pub fn paged_items<T>(&self, path: String) -> PagedItems<'_, T> {
        PagedItems { server: self, page: Vec::new().into_iter(), next_path: Some(path) }
    }

    /// Sends a request and streams the answer to `out`.
    ///
    /// A failure on the server's side has the kind `Other`, so that it is never mistaken for `out` being closed.
    pub fn copy(&self, request: RequestBuilder, out: &mut dyn Write) -> io::Result<()> {
        let mut response = self.send(request).map_err(io::Error::other)?;
        let mut buffer = vec![0; COPY_BUFFER_BYTES];
        loop {
            let length = response.read(&mut buffer).map_err(|error| io::Error::other(self.address.no_answer(error)))?;
            if length == 0 {
                return Ok(());
            }
            out.write_all(&buffer[..length])?;
        }
    }

    fn parse_json<T: DeserializeOwned>(&self, response: Response) -> anyhow::Result<T> {
        let body = response.bytes().map_err(|error| self.address.no_answer(error))?;
        serde_json::from_slice(&body).map_err(|error| {
            anyhow!("cannot read the answer of {} ({}): is it a Warren gateway?", self.address, printable(error))
        })
    }
}

/// Iterates over a paged list by following its `Link` headers. It ends after the first error.
pub struct PagedItems<'a, T> {
    server: &'a Server,
    page: vec::IntoIter<T>,
    next_path: Option<String>,
}

impl<T: DeserializeOwned> PagedItems<'_, T> {
    fn fetch_page(&mut self, path: &str) -> anyhow::Result<()> {
        let response = self.server.send(self.server.get(path))?;
        let link = response.headers().get(header::LINK).and_then(|link| link.to_str().ok());
        let next_path = link.and_then(|link| next_page_path(response.url(), link));
        let items: Vec<T> = self.server.parse_json(response)?;
        self.page = items.into_iter();
        self.next_path = next_path;
        Ok(())
    }
}

impl<T: DeserializeOwned> Iterator for PagedItems<'_, T> {
    type Item = anyhow::Result<T>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            if let Some(item) = self.page.next() {
                return Some(Ok(item));
            }
            let path = self.next_path.take()?;
            if let Err(error) = self.fetch_page(&path) {
                return Some(Err(error));
            }
        }
    }
}

/// The part after `/api/v1` of the target of a header such as `Link: </api/v1/path?query>; rel="next"`. The target may
/// be relative to the page's own URL, or start with the prefix of a proxy.
fn next_page_path(page_url: &Url, link: &str) -> Option<String> {
    let (target, _) = link.strip_prefix('<')?.split_once('>')?;
    let url = page_url.join(target).ok()?;
    let (_, path) = url.path().rsplit_once("/api/v1")?;
    Some(format!("{path}?{}", url.query().unwrap_or_default()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_next_page_is_found_behind_a_proxy() {
        let page_url = Url::parse("http://127.0.0.1/warren/api/v1/aliens/1/moves?limit=2").unwrap();
        for target in ["/api/v1/aliens/1/moves", "/warren/api/v1/aliens/1/moves", "moves", ""] {
            let link = format!("<{target}?from=3>; rel=\"next\"");
            assert_eq!(next_page_path(&page_url, &link).unwrap(), "/aliens/1/moves?from=3");
        }
    }
}
