//! A body that is a JSON object. Its values are parsed late, since one of them may be a very large file.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;

use bytes::Bytes;
use serde::de::{self, Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::Value;
use serde_json::value::RawValue;
use warren_events::{Fields, Problem, excerpt};
use warren_host::{Cancel, Host, Lane, Purpose};
use warren_text::parse_count;

/// All the JSON other than a file's text. Room for the most cells that one request may set.
const SETTINGS_BYTES: usize = 2 << 20;
/// Far more than any settings have. Without a bound, a body of tiny keys would take many times its size.
const MOST_KEYS: usize = 1_000;
/// A body up to this size is parsed too quickly to need a thread or a reservation.
pub const SMALL_BODY_BYTES: usize = 16 << 10;

pub struct JsonObject<'a>(BTreeMap<String, &'a RawValue>);

/// Gives `read` the object that `body` holds. A blank body is an empty object.
pub async fn read_object<T>(
    host: &Host,
    body: &[u8],
    read: impl FnOnce(JsonObject<'_>) -> Result<T, Problem>,
) -> Result<T, Problem> {
    let parse = || {
        let text = decode(body)?;
        if text.trim_ascii().is_empty() {
            return read(JsonObject(BTreeMap::new()));
        }
        read(serde_json::from_str(&text).map_err(not_json)?)
    };
    if body.len() <= SMALL_BODY_BYTES {
        return parse();
    }
    check_memory_suffices(host, body, 0)?;
    let _reservation = host.memory.reserve(bytes_to_parse(body), Purpose::Request).await?;
    host.threads.compute(Lane::Request, &Cancel::default(), parse).await
}

/// For a body that holds no file.
pub async fn read_fields(host: &Host, body: Bytes) -> Result<Fields, Problem> {
    read_object(host, &body, |object| object.into_fields()).await
}

/// The body, the parser's memory and a file's text are reserved one by one. If they can never fit together, the
/// refusal must not be one that says to try again.
pub fn check_memory_suffices(host: &Host, body: &[u8], file_bytes: usize) -> Result<(), Problem> {
    if (body.len() + file_bytes) as u64 + bytes_to_parse(body) > host.memory.largest_reservation() {
        return Err(host.memory.past_limit());
    }
    Ok(())
}

/// The parser's copy of a string, and the decoded text if the body is UTF-16.
fn bytes_to_parse(body: &[u8]) -> u64 {
    let copies = if warren_text::released::is_utf16(body) { 3 } else { 1 };
    copies * body.len() as u64
}

fn decode(body: &[u8]) -> Result<Cow<'_, str>, Problem> {
    warren_text::decode_strictly(body).ok_or_else(|| not_json("it is not valid UTF-8 or UTF-16"))
}

fn not_json(cause: impl ToString) -> Problem {
    Problem::bad_input(format!("the body is not a JSON object: {}", excerpt(&cause.to_string(), 200)))
}

impl<'a> JsonObject<'a> {
    pub fn has(&self, key: &str) -> bool {
        self.0.contains_key(key)
    }

    pub fn remove(&mut self, key: &str) -> Option<&'a RawValue> {
        self.0.remove(key)
    }

    pub fn into_fields(self) -> Result<Fields, Problem> {
        if self.0.iter().map(|(key, value)| key.len() + value.get().len()).sum::<usize>() > SETTINGS_BYTES {
            let limit = SETTINGS_BYTES >> 20;
            return Err(Problem::past_limit(format!("the settings are larger than the limit of {limit} MiB")));
        }
        self.0.into_iter().map(|(key, value)| Ok((key, parse_value(value)?))).collect()
    }
}

/// The JSON parser rounds `1e30` and `9007199254740993.0` to floats. A count must stay exact, so it is read from its text.
fn parse_value(value: &RawValue) -> Result<Value, Problem> {
    let text = value.get();
    let is_number = text.starts_with(|first: char| first == '-' || first.is_ascii_digit());
    if is_number {
        if let Ok(count) = parse_count::<u64>(text) {
            return Ok(count.into());
        }
        if let Ok(negative) = parse_count::<i64>(text) {
            return Ok(negative.into());
        }
        // Only a string can hold so large a number.
        if text.parse().is_ok_and(|number: f64| number.abs() > i64::MAX as f64) {
            return Ok(text.into());
        }
    }
    serde_json::from_str(text).map_err(not_json)
}

impl<'de> Deserialize<'de> for JsonObject<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(ObjectVisitor)
    }
}

struct ObjectVisitor;

impl<'de> Visitor<'de> for ObjectVisitor {
    type Value = JsonObject<'de>;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a map")
    }

    fn visit_map<Entries: MapAccess<'de>>(self, mut entries: Entries) -> Result<Self::Value, Entries::Error> {
        let mut object = BTreeMap::new();
        while let Some((key, value)) = entries.next_entry()? {
            object.insert(key, value);
            if object.len() > MOST_KEYS {
                return Err(de::Error::custom(format!("it has more than {MOST_KEYS} keys")));
            }
        }
        Ok(JsonObject(object))
    }
}
