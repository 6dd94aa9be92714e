//! The `name` that the creation of any game may have beside that game's own settings.

use std::fmt;
use std::marker::PhantomData;

use serde::de::value::MapAccessDeserializer;
use serde::de::{self, Deserialize, DeserializeSeed, Deserializer, IntoDeserializer, MapAccess, Visitor};
use utoipa::openapi::path::{Parameter, ParameterBuilder, ParameterIn};
use utoipa::openapi::{ObjectBuilder, RefOr, Required, Schema, Type};
use utoipa::{IntoParams, PartialSchema, ToSchema};
use warren_api::FileSettings;
use warren_protocol::limits::{NAME_CHARS, check_display_name};

/// Trimmed. Blank text, or null, is no name.
#[derive(Default)]
pub struct GameName(pub Option<String>);

/// `#[serde(flatten)]` would do this, but the settings could then not refuse a misspelt field.
pub struct Named<T> {
    pub name: Option<String>,
    pub settings: T,
}

impl<T: FileSettings> FileSettings for Named<T> {
    const FILE_FIELD: Option<&'static str> = T::FILE_FIELD;
    const KEY_OF_JSON_FILES: Option<&'static str> = T::KEY_OF_JSON_FILES;
}

impl<'de> Deserialize<'de> for GameName {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = Option::<String>::deserialize(deserializer)?.unwrap_or_default();
        let name = text.trim();
        check_display_name(name).map_err(|problem| de::Error::custom(problem.detail))?;
        Ok(Self((!name.is_empty()).then(|| name.into())))
    }
}

impl PartialSchema for GameName {
    fn schema() -> RefOr<Schema> {
        let description = "What to call the game. One line, which `GET /api/v1/games?q=` searches.";
        ObjectBuilder::new()
            .schema_type(Type::String)
            .max_length(Some(NAME_CHARS))
            .description(Some(description))
            .into()
    }
}

impl ToSchema for GameName {}

impl IntoParams for GameName {
    fn into_params(_: impl Fn() -> Option<ParameterIn>) -> Vec<Parameter> {
        let parameter = ParameterBuilder::new().name("name").parameter_in(ParameterIn::Query).required(Required::False);
        vec![parameter.schema(Some(Self::schema())).build()]
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Named<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(NamedVisitor(PhantomData))
    }
}

struct NamedVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for NamedVisitor<T> {
    type Value = Named<T>;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a map")
    }

    fn visit_map<Entries: MapAccess<'de>>(self, entries: Entries) -> Result<Named<T>, Entries::Error> {
        let mut others = WithoutName { entries, name: GameName::default() };
        let settings = T::deserialize(MapAccessDeserializer::new(&mut others))?;
        Ok(Named { name: others.name.0, settings })
    }
}

/// Passes on every entry but `name`, which it keeps.
struct WithoutName<Entries> {
    entries: Entries,
    name: GameName,
}

impl<'de, Entries: MapAccess<'de>> MapAccess<'de> for WithoutName<Entries> {
    type Error = Entries::Error;

    fn next_key_seed<Seed: DeserializeSeed<'de>>(&mut self, seed: Seed) -> Result<Option<Seed::Value>, Self::Error> {
        while let Some(key) = self.entries.next_key::<String>()? {
            if key != "name" {
                return seed.deserialize(key.into_deserializer()).map(Some);
            }
            self.name = self.entries.next_value()?;
        }
        Ok(None)
    }

    fn next_value_seed<Seed: DeserializeSeed<'de>>(&mut self, seed: Seed) -> Result<Seed::Value, Self::Error> {
        self.entries.next_value_seed(seed)
    }
}
