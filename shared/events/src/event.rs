//! The envelope that every game shares, and how a proposed event becomes a sealed one.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use sha2::{Digest, Sha256};
use utoipa::ToSchema;
use uuid::Uuid;

use crate::time::{self, Millis};
use crate::{Problem, from_value};

pub const START_GAME: &str = "START_GAME";
pub const END_GAME: &str = "END_GAME";
/// Written by the ledger when it gives up on a turn. No game's rules see it.
pub const FAIL: &str = "FAIL";
/// Written by the ledger when a failed game is tried again. No game's rules see it.
pub const RETRY: &str = "RETRY";
/// The `previousEventId` of a chain's first event.
pub const NO_EVENT: &str = "EMPTY";
pub(crate) const NO_HASH: &str = "0000000000000000000000000000000000000000000000000000000000000000";

const ENVELOPE: [&str; 9] =
    ["gameId", "created", "eventId", "previousEventId", "type", "game", "sequence", "previousHash", "hash"];

/// Past this, JSON readers in other languages round, and would compute another hash.
const LARGEST_EXACT_NUMBER: u64 = 1 << 53;

pub type Fields = serde_json::Map<String, Value>;

/// One link of a game's chain. Each game adds fields of its own.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct GameEvent {
    // The fields are written in this order. What happened comes first, since the RabbitMQ UI cuts long lines off.
    #[serde(rename = "type")]
    pub kind: String,
    #[serde(flatten)]
    #[schema(value_type = HashMap<String, Value>)]
    pub fields: Fields,
    pub game: String,
    /// Its place in the chain, from 0.
    pub sequence: u64,
    pub game_id: Uuid,
    /// When the ledger sealed it, in UTC. Never goes back along a chain.
    pub created: String,
    /// An event that is delivered twice has the same id both times.
    pub event_id: Uuid,
    /// `EMPTY` in the first event.
    pub previous_event_id: String,
    pub previous_hash: String,
    /// SHA-256 of the event without `hash`, in RFC 8785 canonical JSON.
    #[serde(skip_serializing_if = "String::is_empty")]
    #[schema(required = true)]
    pub hash: String,
}

impl GameEvent {
    /// The game's own view of the event: its `type` and its fields.
    pub fn body<T: DeserializeOwned>(&self) -> Result<T, Problem> {
        let mut fields = self.fields.clone();
        fields.insert("type".into(), self.kind.clone().into());
        from_value(fields.into())
    }

    pub fn is_from_ledger(&self) -> bool {
        self.kind == FAIL || self.kind == RETRY
    }
}

/// An event that the ledger writes itself, in the chain of any game.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "type", rename_all = "SCREAMING_SNAKE_CASE")]
pub enum LedgerEvent {
    /// The ledger has given up on a turn, and the game has failed.
    Fail { reason: String },
    /// A failed game's turn is tried again.
    Retry,
}

/// An event as a service proposes it: no place in a chain yet.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Draft {
    #[serde(rename = "type")]
    pub kind: String,
    /// A client's own id for the event, which is kept.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub event_id: Option<Uuid>,
    #[serde(flatten)]
    #[schema(value_type = HashMap<String, Value>)]
    pub fields: Fields,
}

impl Draft {
    /// # Panics
    /// If `body` is not an object with a `type`, which is a mistake in the calling game.
    pub fn of(body: &impl Serialize) -> Self {
        serde_json::to_value(body).and_then(serde_json::from_value).expect("an event body is an object with a type")
    }

    /// Refuses what would make the sealed event ambiguous or its hash differ between languages.
    pub fn check(&self) -> Result<(), Problem> {
        let is_type = |byte: u8| byte.is_ascii_uppercase() || byte == b'_';
        if !(1..=64).contains(&self.kind.len()) || !self.kind.bytes().all(is_type) {
            return Err(Problem::bad_input("an event's type is up to 64 capital letters and underscores"));
        }
        if let Some(name) = ENVELOPE.iter().find(|name| self.fields.contains_key(**name)) {
            return Err(Problem::bad_input(format!("the field `{name}` belongs to the envelope")));
        }
        if !self.fields.values().all(is_exact) {
            return Err(Problem::bad_input("fractions and numbers past 2^53 must be decimal strings in an event"));
        }
        Ok(())
    }

    /// Links the draft to `previous` and gives it its time, id and hash. `last_id` is the last id that Warren made
    /// for this chain, which need not be the previous event's.
    pub fn seal(self, game: (&str, Uuid), previous: Option<&GameEvent>, last_id: &mut Uuid, now: Millis) -> GameEvent {
        self.seal_with_randomness(game, previous, last_id, now, rand::random())
    }

    /// Like [`seal`](Self::seal), with the random part of the event's id given, so that a simulation can repeat it.
    pub fn seal_with_randomness(
        self,
        (game, game_id): (&str, Uuid),
        previous: Option<&GameEvent>,
        last_id: &mut Uuid,
        now: Millis,
        random: [u8; 10],
    ) -> GameEvent {
        let created = previous.and_then(|event| time::parse(&event.created)).map_or(now, |head| head.max(now));
        if self.event_id.is_none() {
            *last_id = id_after(*last_id, created, random);
        }
        let event_id = self.event_id.unwrap_or(*last_id);
        let mut event = GameEvent {
            game_id,
            created: time::format(created),
            event_id,
            previous_event_id: previous.map_or(NO_EVENT.into(), |event| event.event_id.to_string()),
            kind: self.kind,
            fields: self.fields,
            game: game.into(),
            sequence: previous.map_or(0, |event| event.sequence + 1),
            previous_hash: previous.map_or(NO_HASH.into(), |event| event.hash.clone()),
            hash: String::new(),
        };
        event.hash = hash_of(&event);
        event
    }
}

/// The lower-case hex SHA-256 of `unsealed` in RFC 8785 canonical JSON.
pub fn hash_of(unsealed: &impl Serialize) -> String {
    let canonical = serde_json_canonicalizer::to_vec(unsealed).expect("JSON has a canonical form");
    hex::encode(Sha256::digest(canonical))
}

/// A UUIDv7 for `moment` that sorts after `last`.
fn id_after(last: Uuid, moment: Millis, mut random: [u8; 10]) -> Uuid {
    // Clearing the top bit of the last field leaves 2^61 increments before a carry could reach the variant.
    random[2] &= 0x1f;
    let fresh = uuid::Builder::from_unix_timestamp_millis(moment.unsigned_abs(), &random).into_uuid();
    fresh.max(Uuid::from_u128(last.as_u128().saturating_add(1)))
}

fn is_exact(value: &Value) -> bool {
    match value {
        Value::Number(number) => number.as_i64().is_some_and(|whole| whole.unsigned_abs() <= LARGEST_EXACT_NUMBER),
        Value::Array(items) => items.iter().all(is_exact),
        Value::Object(fields) => fields.values().all(is_exact),
        Value::Null | Value::Bool(_) | Value::String(_) => true,
    }
}
