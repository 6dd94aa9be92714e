//! Reading a request: its game id, its query and its body. The content tells what a body is, whatever its content type.

use std::collections::BTreeMap;
use std::future::ready;
use std::sync::Arc;
use std::time::Duration;

use axum::body::{BodyDataStream, HttpBody};
use axum::extract::{FromRequest, FromRequestParts, Path, Request};
use axum::http::request::Parts;
use axum::http::{HeaderMap, header};
use bytes::Bytes;
use futures::StreamExt;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use serde_json::value::RawValue;
use tokio::sync::OwnedSemaphorePermit;
use utoipa::IntoParams;
use uuid::Uuid;
use warren_api::decode_text;
use warren_events::{Fields, Payload, Problem, ProblemKind, excerpt, from_value};

use crate::failure::Failure;
use crate::gateway::Gateway;

const MIB: usize = 1 << 20;
/// JSON other than a file's text. Room for the most cells that one request may set.
const SETTINGS_BYTES: usize = 2 * MIB;
const LONGEST_WAIT_SECONDS: f64 = 3_600.0;
const LONGEST_KEY_BYTES: usize = 255;
/// A client that sends nothing for this long is not given the memory that its body holds any longer.
const BODY_SILENCE: Duration = Duration::from_secs(30);
/// A refused body is read and dropped for this long, or its sender would see a broken connection and not the refusal.
const LINGER: Duration = Duration::from_secs(5);

/// The `{id}` of a route.
#[derive(IntoParams)]
#[into_params(names("id"), parameter_in = Path)]
pub struct GameId(pub Uuid);

impl<State: Send + Sync> FromRequestParts<State> for GameId {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, state: &State) -> Result<Self, Failure> {
        let text = Path::<String>::from_request_parts(parts, state).await.map(|path| path.0).unwrap_or_default();
        let refusal = |_| Problem::bad_input(format!("`{}` is not a game's id, which is a UUID", excerpt(&text, 60)));
        Ok(Self(text.parse().map_err(refusal)?))
    }
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Wait {
    /// Hold the answer for up to this many seconds, until the game is no longer running.
    wait: Option<f64>,
}

/// Describes the header in OpenAPI. [`Input::idempotency_key`] reads it.
#[derive(IntoParams)]
#[into_params(names("Idempotency-Key"), parameter_in = Header)]
pub struct IdempotencyKey(
    /// Makes the request safe to repeat: a repeat answers with the game that the first one made.
    #[expect(dead_code, reason = "only its description is used")]
    Option<String>,
);

/// For a route that takes no settings, so that a misspelt `wait` is still refused.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NoSettings {}

pub struct Input {
    pub wait: Duration,
    pub headers: HeaderMap,
    pub body: Bytes,
    /// Without `wait`.
    query: Fields,
    _memory: Vec<OwnedSemaphorePermit>,
}

impl FromRequest<Arc<Gateway>> for Input {
    type Rejection = Failure;

    async fn from_request(request: Request, gateway: &Arc<Gateway>) -> Result<Self, Failure> {
        let (parts, body) = request.into_parts();
        let mut query = read_query(parts.uri.query().unwrap_or_default())?;
        let Wait { wait } = from_value(Value::Object(query.remove_entry("wait").into_iter().collect()))?;
        let wait = wait.unwrap_or_default();
        if !(0.0..=LONGEST_WAIT_SECONDS).contains(&wait) {
            return Err(Problem::bad_input(format!("`wait` is from 0 to {LONGEST_WAIT_SECONDS} seconds")).into());
        }
        let mut frames = body.into_data_stream();
        let read = read_body(&mut frames, gateway).await;
        // A client that asked before sending has sent nothing, and reading would invite it to.
        if read.is_err() && !parts.headers.contains_key(header::EXPECT) {
            tokio::spawn(tokio::time::timeout(LINGER, frames.take_while(|frame| ready(frame.is_ok())).count()));
        }
        let (body, _memory) = read?;
        Ok(Self { wait: Duration::from_secs_f64(wait), headers: parts.headers, body, query, _memory })
    }
}

impl Input {
    /// The settings in the query and in a JSON body, together.
    pub fn settings<T: DeserializeOwned>(&self) -> Result<T, Problem> {
        let text = decode_text(&self.body);
        let in_body = if text.trim_ascii().is_empty() { BTreeMap::new() } else { read_object(&text)? };
        self.with_query(in_body)
    }

    /// For a route whose body is no settings.
    pub fn query_settings<T: DeserializeOwned>(&self) -> Result<T, Problem> {
        self.with_query(BTreeMap::new())
    }

    /// The settings and the file of a creation. A JSON body has the file's text in `file_field`; any other body is the file.
    pub async fn settings_and_file<T: DeserializeOwned>(
        &mut self,
        file_field: &str,
        gateway: &Gateway,
    ) -> Result<(T, Option<Payload>), Problem> {
        let in_query =
            self.query.remove(file_field).map(|value| value.as_str().map_or_else(|| value.to_string(), String::from));
        // Taken, so that a long `wait` does not hold a large body.
        let (body, _memory) = (std::mem::take(&mut self.body), std::mem::take(&mut self._memory));
        let text = decode_text(&body);
        let object = text.trim_ascii_start().starts_with(b"{").then(|| read_object(&text)).transpose()?;
        let (in_body, file) = match object {
            Some(mut object) if !object.contains_key("grid") => {
                let file = object.remove(file_field).map(|value| file_text(file_field, value)).transpose()?;
                (object, file.flatten().map(Bytes::from))
            }
            _ => (BTreeMap::new(), (!body.is_empty()).then(|| body.clone())),
        };
        let settings = self.with_query(in_body)?;
        let file = match (file, in_query) {
            (Some(_), Some(_)) => return Err(given_twice(file_field)),
            (file, in_query) => file.or(in_query.map(|text| format!("{text}\n").into())),
        };
        Ok((settings, if let Some(file) = file { Some(gateway.client.pack(file).await?) } else { None }))
    }

    fn with_query<T: DeserializeOwned>(&self, in_body: BTreeMap<String, &RawValue>) -> Result<T, Problem> {
        if in_body.values().map(|value| value.get().len()).sum::<usize>() > SETTINGS_BYTES {
            return Err(Problem::past_limit(format!(
                "the settings are larger than the limit of {} MiB",
                SETTINGS_BYTES / MIB
            )));
        }
        let mut settings = self.query.clone();
        for (name, value) in in_body {
            let value = serde_json::from_str(value.get()).map_err(not_json)?;
            if settings.insert(name.clone(), value).is_some() {
                return Err(given_twice(&name));
            }
        }
        from_value(settings.into())
    }

    pub fn idempotency_key(&self) -> Result<Option<&[u8]>, Problem> {
        match self.headers.get("idempotency-key").map(|key| key.as_bytes()) {
            Some(key) if !(1..=LONGEST_KEY_BYTES).contains(&key.len()) => {
                Err(Problem::bad_input(format!("an Idempotency-Key is 1 to {LONGEST_KEY_BYTES} bytes")))
            }
            key => Ok(key),
        }
    }

    pub fn accepts(&self, media_type: &str) -> bool {
        self.headers
            .get_all(header::ACCEPT)
            .iter()
            .any(|value| value.to_str().is_ok_and(|value| value.contains(media_type)))
    }
}

/// A string in JSON has all its line ends. The one added shows that none were stripped on the way.
fn file_text(field: &str, value: &RawValue) -> Result<Option<String>, Problem> {
    if value.get().starts_with('{') {
        return Ok(Some(value.get().into()));
    }
    let text: Option<String> = serde_json::from_str(value.get())
        .map_err(|_| Problem::bad_input(format!("`{field}` is a string: the text of a file")))?;
    Ok(text.map(|text| if text.contains('\n') { text } else { text + "\n" }))
}

/// Leaves the values unparsed, since one of them may be a very large file.
fn read_object(text: &[u8]) -> Result<BTreeMap<String, &RawValue>, Problem> {
    serde_json::from_slice(text).map_err(not_json)
}

fn not_json(error: serde_json::Error) -> Problem {
    Problem::bad_input(format!("the body is not a JSON object: {}", excerpt(&error.to_string(), 200)))
}

fn given_twice(name: &str) -> Problem {
    Problem::bad_input(format!("`{}` is given twice", excerpt(name, 60)))
}

/// Gives each value the JSON type that it looks like, so that one set of types reads both queries and bodies.
fn read_query(query: &str) -> Result<Fields, Problem> {
    let mut fields = Fields::new();
    for (name, text) in url::form_urlencoded::parse(query.as_bytes()) {
        let value = match serde_json::from_str(&text) {
            Ok(Value::Number(number)) if !number.is_f64() || text.contains('.') => number.into(),
            Ok(Value::Bool(flag)) => flag.into(),
            _ => Value::from(text),
        };
        if fields.insert(name.to_string(), value).is_some() {
            return Err(given_twice(&name));
        }
    }
    Ok(fields)
}

async fn read_body(
    frames: &mut BodyDataStream,
    gateway: &Gateway,
) -> Result<(Bytes, Vec<OwnedSemaphorePermit>), Problem> {
    let limit = gateway.args.max_body_mb;
    let check = |bytes: u64| {
        let too_large =
            || Problem::past_limit(format!("the body is larger than the limit of {limit} MiB (WARREN_MAX_BODY_MB)"));
        (bytes <= u64::from(limit) * MIB as u64).then_some(()).ok_or_else(too_large)
    };
    check(HttpBody::size_hint(frames).lower())?;
    let (mut bytes, mut memory) = (Vec::new(), Vec::new());
    let broken = |cause: String| Problem::bad_input(format!("the body did not arrive whole: {cause}"));
    while let Some(frame) =
        tokio::time::timeout(BODY_SILENCE, frames.next()).await.map_err(|late| broken(late.to_string()))?
    {
        let frame = frame.map_err(|error| broken(error.to_string()))?;
        check((bytes.len() + frame.len()) as u64)?;
        while memory.len() < (bytes.len() + frame.len()) / MIB {
            let busy =
                |_| Problem::new(ProblemKind::Overloaded, "too many large uploads are under way; try again soon");
            memory.push(gateway.body_memory.clone().try_acquire_owned().map_err(busy)?);
        }
        bytes.extend_from_slice(&frame);
    }
    Ok((bytes.into(), memory))
}
