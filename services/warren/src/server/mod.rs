//! Asking a gateway, with errors that say what to do. Paths are under `/api/v1`.

mod address;
mod game;

use std::io::{self, Read, Write};
use std::time::Duration;

use anyhow::{Context, anyhow};
use reqwest::blocking::{Client, ClientBuilder, RequestBuilder, Response};
use reqwest::{Method, StatusCode, header};
use serde::de::DeserializeOwned;

pub use address::{Address, ServerArgs};

use crate::terminal::printable;

/// Just over the longest that a gateway can be set to work on one request.
const SILENCE: Duration = Duration::from_secs(610);
/// No problem document is larger.
const REFUSAL_BYTES: u64 = 64 << 10;

#[derive(Debug, thiserror::Error)]
pub enum Trouble {
    #[error("{0}")]
    NoAnswer(String),
    #[error("{detail}")]
    Refused { status: StatusCode, detail: String },
}

impl Trouble {
    /// Whether another try may go through.
    pub fn is_passing(&self) -> bool {
        match self {
            Self::NoAnswer(_) => true,
            Self::Refused { status, .. } => [429, 502, 503].contains(&status.as_u16()),
        }
    }

    pub fn is_not_found(&self) -> bool {
        matches!(self, Self::Refused { status: StatusCode::NOT_FOUND, .. })
    }
}

#[derive(Clone)]
pub struct Server {
    pub address: Address,
    client: Client,
}

impl Server {
    fn new(address: Address) -> anyhow::Result<Self> {
        let client = ClientBuilder::from(address.client()).timeout(SILENCE).build();
        Ok(Self { client: client.with_context(|| format!("cannot set up a connection to {address}"))?, address })
    }

    pub fn get(&self, path: &str) -> RequestBuilder {
        self.request(Method::GET, path)
    }

    pub fn post(&self, path: &str) -> RequestBuilder {
        self.request(Method::POST, path)
    }

    pub fn request(&self, method: Method, path: &str) -> RequestBuilder {
        self.client.request(method, self.address.of(path))
    }

    /// Any answer but a success is trouble.
    pub fn send(&self, request: RequestBuilder) -> Result<Response, Trouble> {
        let response = request.send().map_err(|error| self.address.no_answer(error))?;
        let status = response.status();
        if status.is_success() {
            return Ok(response);
        }
        let mut body = Vec::new();
        response.take(REFUSAL_BYTES).read_to_end(&mut body).ok();
        Err(self.address.refusal(status, &body))
    }

    pub fn json<T: DeserializeOwned>(&self, request: RequestBuilder) -> anyhow::Result<T> {
        self.parse(self.send(request)?)
    }

    fn parse<T: DeserializeOwned>(&self, response: Response) -> anyhow::Result<T> {
        let body = response.bytes().map_err(|error| self.address.no_answer(error))?;
        serde_json::from_slice(&body).map_err(|error| {
            anyhow!("cannot read the answer of {} ({}): is it a Warren gateway?", self.address, printable(error))
        })
    }

    /// Every item of a paged list, following its `Link` headers.
    pub fn items<T: DeserializeOwned>(&self, path: String) -> impl Iterator<Item = anyhow::Result<T>> {
        let (mut next, mut page) = (Some(path), Vec::new().into_iter());
        std::iter::from_fn(move || {
            while page.len() == 0 {
                match self.page(&next.take()?) {
                    Ok((items, after)) => (page, next) = (items.into_iter(), after),
                    Err(error) => return Some(Err(error)),
                }
            }
            page.next().map(Ok)
        })
    }

    fn page<T: DeserializeOwned>(&self, path: &str) -> anyhow::Result<(Vec<T>, Option<String>)> {
        let response = self.send(self.get(path))?;
        let link = response.headers().get(header::LINK).and_then(|link| link.to_str().ok());
        let next = link.and_then(|link| Some(link.strip_prefix("</api/v1")?.split_once('>')?.0.to_owned()));
        Ok((self.parse(response)?, next))
    }

    /// Streams an answer. What goes wrong on the server's side is never an error of `out`'s kind.
    pub fn copy(&self, request: RequestBuilder, out: &mut dyn Write) -> io::Result<()> {
        let mut response = self.send(request).map_err(io::Error::other)?;
        let mut buffer = vec![0; 64 << 10];
        loop {
            match response.read(&mut buffer).map_err(|error| io::Error::other(self.address.no_answer(error)))? {
                0 => return Ok(()),
                count => out.write_all(&buffer[..count])?,
            }
        }
    }
}
