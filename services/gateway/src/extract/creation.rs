//! The settings and the file of a new game. The body is either JSON settings, which may hold the file's text, or the
//! file itself. `?body=file` says which. Without it the content tells, since `curl` labels every body as a form.

use std::sync::Arc;

use axum::extract::{FromRequest, Request};
use bytes::Bytes;
use serde_json::value::RawValue;
use warren_api::FileSettings;
use warren_events::{Fields, Problem};
use warren_host::{Host, Purpose};
use warren_messaging::with_reservation;

use super::json_object::{check_memory_suffices, read_object};
use super::merge::settings_of;
use super::query::{QueryString, given_twice};
use super::settings::{RawBody, Settings};
use crate::failure::Failure;
use crate::gateway::Gateway;

/// How far into a body to look for the `{` of JSON settings.
const SNIFFED_BYTES: usize = 16 << 10;

pub struct Creation<T> {
    pub settings: T,
    pub file: Option<Bytes>,
}

/// What a body holds.
struct Contents {
    settings: Fields,
    file: Option<Bytes>,
}

impl<T: FileSettings + Send> FromRequest<Arc<Gateway>> for Creation<T> {
    type Rejection = Failure;

    async fn from_request(request: Request, gateway: &Arc<Gateway>) -> Result<Self, Failure> {
        let Some(file_field) = T::FILE_FIELD else {
            let Settings(settings) = Settings::from_request(request, gateway).await?;
            return Ok(Self { settings, file: None });
        };
        let mut query = QueryString::of(request.uri())?;
        let RawBody(body) = RawBody::from_request(request, gateway).await?;
        let contents = match query.remove("body").as_deref() {
            Some("file") => Contents::of_file(body),
            Some(_) => return Err(Problem::bad_input("`body` is `file`, or left out").into()),
            None if body.is_empty() => Contents { settings: Fields::new(), file: None },
            None if starts_like_an_object(&body) => read_json::<T>(gateway.host(), body).await?,
            None => Contents::of_file(body),
        };
        let file = match (contents.file, query.remove(file_field)) {
            (Some(_), Some(_)) => return Err(given_twice(file_field).into()),
            (None, Some(text)) => Some(format!("{text}\n").into()),
            (file, None) => file,
        };
        Ok(Self { settings: query.into_settings(contents.settings)?, file })
    }
}

impl<T: FileSettings> Creation<T> {
    /// For a body that comes without a query, and must be JSON.
    pub async fn from_json(host: &Host, body: Bytes) -> Result<Self, Problem> {
        let Contents { settings, file } = read_json::<T>(host, body).await?;
        Ok(Self { settings: settings_of(settings)?, file })
    }
}

impl Contents {
    fn of_file(file: Bytes) -> Self {
        Self { settings: Fields::new(), file: Some(file) }
    }
}

fn starts_like_an_object(body: &[u8]) -> bool {
    warren_text::decode(&body[..body.len().min(SNIFFED_BYTES)]).trim_ascii_start().starts_with('{')
}

async fn read_json<T: FileSettings>(host: &Host, body: Bytes) -> Result<Contents, Problem> {
    let mut reservation = host.memory.empty_reservation(Purpose::Request);
    let read = read_object(host, &body, |mut object| {
        if T::KEY_OF_JSON_FILES.is_some_and(|key| object.has(key)) {
            return Ok(Contents::of_file(body.clone()));
        }
        let mut file = None;
        if let Some(file_field) = T::FILE_FIELD
            && let Some(value) = object.remove(file_field)
        {
            check_memory_suffices(host, &body, value.get().len())?;
            reservation.try_grow(value.get().len() as u64)?;
            file = file_text(file_field, value)?.map(|text| with_reservation(text.into(), reservation));
        }
        Ok(Contents { settings: object.into_fields()?, file })
    });
    read.await
}

/// When a file has no line end, the services suspect that `curl -d` has stripped them. That cannot happen to a JSON
/// string, so a single line is given one. An object is a file in a JSON format, and is passed on as it is.
fn file_text(field: &str, value: &RawValue) -> Result<Option<String>, Problem> {
    if value.get().starts_with('{') {
        return Ok(Some(value.get().into()));
    }
    let text: Option<String> = serde_json::from_str(value.get())
        .map_err(|_| Problem::bad_input(format!("`{field}` is a string: the text of a file")))?;
    Ok(text.map(|text| if text.contains('\n') { text } else { text + "\n" }))
}
