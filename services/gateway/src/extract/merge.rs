//! Reads one type from a query string and a JSON object together, since a setting may be in either.

use std::fmt;

use serde::de::{self, DeserializeOwned, DeserializeSeed, Deserializer, IntoDeserializer, MapAccess, Visitor};
use serde::forward_to_deserialize_any;
use serde_json::Value;
use warren_events::{Fields, Problem};

pub fn merge<T: DeserializeOwned>(query: &str, json: Fields) -> Result<T, Problem> {
    warren_events::deserialize(Merged { query, json })
}

/// For JSON that comes without a query.
pub fn settings_of<T: DeserializeOwned>(json: Fields) -> Result<T, Problem> {
    merge("", json)
}

struct Merged<'de> {
    query: &'de str,
    json: Fields,
}

impl<'de> Deserializer<'de> for Merged<'de> {
    type Error = serde_urlencoded::de::Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Self::Error> {
        let query = serde_urlencoded::Deserializer::new(url::form_urlencoded::parse(self.query.as_bytes()));
        query.deserialize_map(AppendJson { visitor, json: self.json })
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit unit_struct
        newtype_struct seq tuple tuple_struct map struct enum identifier ignored_any
    }
}

/// Shows `visitor` the query's entries, and then those of the JSON object.
struct AppendJson<V> {
    visitor: V,
    json: Fields,
}

impl<'de, V: Visitor<'de>> Visitor<'de> for AppendJson<V> {
    type Value = V::Value;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.visitor.expecting(formatter)
    }

    fn visit_map<Query: MapAccess<'de>>(self, query: Query) -> Result<V::Value, Query::Error> {
        self.visitor.visit_map(Entries { query, json: self.json.into_iter(), json_value: None })
    }
}

struct Entries<Query> {
    query: Query,
    json: serde_json::map::IntoIter,
    /// The value for the latest key, if that came from the JSON object.
    json_value: Option<Value>,
}

impl<'de, Query: MapAccess<'de>> MapAccess<'de> for Entries<Query> {
    type Error = Query::Error;

    fn next_key_seed<Seed: DeserializeSeed<'de>>(&mut self, seed: Seed) -> Result<Option<Seed::Value>, Self::Error> {
        if let Some(name) = self.query.next_key::<String>()? {
            return seed.deserialize(name.into_deserializer()).map(Some);
        }
        let Some((name, value)) = self.json.next() else { return Ok(None) };
        self.json_value = Some(value);
        seed.deserialize(name.into_deserializer()).map(Some)
    }

    fn next_value_seed<Seed: DeserializeSeed<'de>>(&mut self, seed: Seed) -> Result<Seed::Value, Self::Error> {
        match self.json_value.take() {
            Some(value) => seed.deserialize(value).map_err(de::Error::custom),
            None => self.query.next_value_seed(seed),
        }
    }
}
