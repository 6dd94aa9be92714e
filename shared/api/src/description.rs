//! What every game's description has.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::{IntoParams, ToSchema};
use warren_events::Payload;

/// The format of the games that this release creates. A game's first event and its stored state both say it. Those of
/// release 0.1.0 say nothing, and are format 1.
pub const FORMAT: u32 = 2;

pub trait GameApi: 'static {
    const INFO: GameInfo;
    /// Asks for a change.
    type Command: Serialize + DeserializeOwned + Clone + Send + Sync;
    /// Asks for information.
    type Query: Serialize + DeserializeOwned + Clone + Send + Sync;
    /// An event's `type` and the game's own fields, without the envelope.
    type Event: Serialize + DeserializeOwned + Send + Sync;
    /// The `settings` of the game's summary.
    type Settings: Serialize + DeserializeOwned;
    /// The `result` of the game's summary.
    type Result: Serialize + DeserializeOwned;
}

/// What the gateway needs in order to offer a game to other programs.
pub trait ListedGame:
    GameApi<Command: ToSchema, Query: ToSchema, Event: ToSchema, Settings: ToSchema, Result: ToSchema>
{
    /// What a request for a new game says.
    type NewGame: FileSettings + ToSchema + IntoParams + Send;
    /// What such a request does, in a line.
    const PURPOSE: &'static str;
    /// Its id in the OpenAPI document, which is its name in a generated client.
    const CREATE_OPERATION: &'static str;
    /// What the game's inbox takes, with an example. It ends the reason for a dead letter, after "Send".
    const INBOX_HINT: &'static str;

    fn create(settings: Self::NewGame, file: Option<Payload>) -> Self::Command;

    /// Requests for a new game, each with a title, for `/docs` to offer. Without any, it offers `NewGame`'s example.
    fn example_requests() -> Vec<(&'static str, Value)> {
        Vec::new()
    }

    /// A game's first event and a later one, without their envelopes, as examples for the documents.
    fn example_events() -> [Value; 2];
}

#[derive(Clone, Copy, Debug)]
pub struct GameInfo {
    /// The `game` field of its events.
    pub name: &'static str,
    /// Who plays it. The first takes its commands.
    pub services: &'static [&'static str],
    /// Whether it has work that goes in slices, and so has `.long` and `.stops` queues.
    pub has_long_turns: bool,
    /// A study has a `.shards` queue, and all its turns are long.
    pub is_study: bool,
}

impl GameInfo {
    /// How the names of the queues for one service's turns and commands begin. A study has queues of its own, so that
    /// it never holds up the service's other game.
    pub fn queue_prefix<'a>(&self, service: &'a str) -> &'a str {
        if self.is_study { self.name } else { service }
    }
}

/// Whether a request's settings can come with a file. If so, its body is either the settings or the file.
pub trait FileSettings: DeserializeOwned {
    /// The setting that holds the file's text when the body is JSON. `None` if there is never a file.
    const FILE_FIELD: Option<&'static str> = None;
    /// If one of the game's file formats is a JSON object: a key that such a file has, and that settings never do.
    const KEY_OF_JSON_FILES: Option<&'static str> = None;
}

/// Part of a long list, as a service gives it to the gateway.
#[derive(Debug, Serialize, Deserialize)]
pub struct Page<Item> {
    pub items: Vec<Item>,
    /// The first item of the next page, if there is one.
    pub next: Option<Item>,
}

impl<Item> Page<Item> {
    /// `items` is what is left of the list, or at least one item more than `limit` of it.
    pub fn new(mut items: Vec<Item>, limit: u32) -> Self {
        let next = items.drain(items.len().min(limit as usize)..).next();
        Self { items, next }
    }
}
