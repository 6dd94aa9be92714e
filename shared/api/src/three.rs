//! The Game of Three.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use utoipa::{IntoParams, ToSchema};
use uuid::Uuid;
use warren_events::Payload;
use warren_three::{Kind, Move, Player, STARTS};

use crate::description::{FORMAT, FileSettings, GameApi, GameInfo, ListedGame};
use crate::ranges::{Between, CountBetween};
#[allow(deprecated)]
pub use crate::released::three::{Command, NewThree};

pub const GAME: &str = "three";
pub const PLAYER_1: &str = "player1";
pub const PLAYER_2: &str = "player2";
pub const LONGEST_INTERVAL_MS: u32 = 60_000;

type Interval = Between<0, LONGEST_INTERVAL_MS>;
type Start = CountBetween<{ *STARTS.start() }, { *STARTS.end() }>;

pub struct ThreeApi;

impl GameApi for ThreeApi {
    const INFO: GameInfo =
        GameInfo { name: GAME, services: &[PLAYER_1, PLAYER_2], has_long_turns: false, is_study: false };
    type Command = ThreeCommand;
    type Query = Query;
    type Event = ThreeEvent;
    type Settings = ThreeSettings;
    type Result = Score;
}

impl ListedGame for ThreeApi {
    type NewGame = NewGame;
    const PURPOSE: &'static str = "Start a game, with a service or a person in each seat";
    const CREATE_OPERATION: &'static str = "create_three";
    const INBOX_HINT: &'static str = r#"a new game, such as {"value": 56}, or a move, such as {"gameId": "ID", "player": "PLAYER_2", "type": "NEXT_MOVE", "moveValue": 19}"#;

    fn create(settings: NewGame, _: Option<Payload>) -> Self::Command {
        ThreeCommand::Create(settings)
    }

    fn example_requests() -> Vec<(&'static str, Value)> {
        vec![
            ("Two services", json!({"value": 56})),
            ("Slowly, to watch in the RabbitMQ UI", json!({"value": 1000000, "intervalMs": 1000})),
            ("Against a person", json!({"value": 56, "player2": "manual"})),
        ]
    }

    fn example_events() -> [Value; 2] {
        let opening = json!({
            "type": "START_GAME", "previousMoveValue": 0, "player": "PLAYER_1", "moveValue": 56,
            "format": FORMAT, "player1": "auto", "player2": "auto",
        });
        [opening, json!({"type": "NEXT_MOVE", "previousMoveValue": 56, "player": "PLAYER_2", "moveValue": 19})]
    }
}

impl FileSettings for NewGame {}

pub fn service_of(player: Player) -> &'static str {
    match player {
        Player::One => PLAYER_1,
        Player::Two => PLAYER_2,
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema, IntoParams)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
#[into_params(parameter_in = Query)]
#[schema(as = NewThree, example = json!({"value": 56}))]
#[non_exhaustive]
pub struct NewGame {
    /// The start, from 1 to 2147483646: a number, or a string in decimal or hex. Random by default.
    #[schema(value_type = Option<Start>, inline)]
    #[param(value_type = Option<String>)]
    pub value: Option<Value>,
    #[param(inline)]
    pub player1: Option<Seat>,
    #[param(inline)]
    pub player2: Option<Seat>,
    /// A pause before each automatic move, in milliseconds. None by default.
    // Left out if absent, so that an `Idempotency-Key` from release 0.1.0 still matches its request.
    #[serde(default, deserialize_with = "crate::count::optional", skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<Interval>, inline)]
    #[param(value_type = Option<Interval>, inline)]
    pub interval_ms: Option<u32>,
}

impl NewGame {
    /// With no pause between moves.
    pub fn new(value: Option<Value>, player1: Seat, player2: Seat) -> Self {
        Self { value, player1: Some(player1), player2: Some(player2), interval_ms: None }
    }
}

/// Who makes a player's moves. `auto`, the default, is the player's service. `manual` is a person. `asked` waits for an
/// event to be posted: the seat's own move, or the opponent's, which the service then answers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub enum Seat {
    /// The player's service, as soon as it is its turn.
    #[default]
    Auto,
    /// A person.
    Manual,
    /// The player's service, when the opponent's event is posted to it.
    Asked,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(example = json!({"add": 1}))]
pub struct PersonsMove {
    /// -1, 0 or 1: whichever makes the value divide by three.
    #[serde(deserialize_with = "crate::count::required")]
    #[schema(minimum = -1, maximum = 1)]
    pub add: i64,
}

/// A player's event, as a client posts it: one that Warren gave, with all its fields, or one of the client's own. The
/// links and `created` are Warren's to set, so they are not read. An event that differs from its `hash` is refused.
#[derive(Clone, Debug, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct PostedMove {
    /// An id that Warren does not know opens a game.
    pub game_id: Uuid,
    #[serde(rename = "type")]
    pub kind: Kind,
    pub player: Player,
    /// The value after the move.
    pub move_value: u32,
    pub previous_move_value: Option<u32>,
    /// The client's own id for the event, which is kept.
    pub event_id: Option<Uuid>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub enum ThreeCommand {
    Create(NewGame),
    Move(PersonsMove),
    /// The opponent's event, as it was posted. The service that gets this replies to it.
    #[schema(value_type = PostedMove)]
    Reply(Value),
    /// Like `Reply`, for a sender who does not wait for the reply. An `auto` seat makes it in a turn of its own.
    #[schema(value_type = PostedMove)]
    Post(Value),
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = ThreeQuery)]
pub enum Query {
    /// The recorded event that answers a posted one.
    #[schema(value_type = PostedMove)]
    ReplyTo(Value),
}

/// A move of Three. The first event of a game also says how the game is set up.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct ThreeEvent {
    #[serde(flatten)]
    pub played: Move,
    /// Only in a game's first event, and not in format 1.
    #[serde(flatten)]
    pub setup: Option<Setup>,
    /// A client's own id for the event, which the ledger keeps.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(ignore)]
    pub event_id: Option<Uuid>,
}

/// How a game is to be played.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Setup {
    pub format: u32,
    pub player1: Seat,
    pub player2: Seat,
    /// The pause before each automatic move, if there is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub interval_ms: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct ThreeSettings {
    /// The start.
    pub value: u32,
    pub player1: Seat,
    pub player2: Seat,
    /// The pause before each automatic move, if there is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub interval_ms: Option<u32>,
}

/// A game's `result`.
#[derive(Debug, Serialize, Deserialize, ToSchema)]
#[schema(as = ThreeResult)]
pub struct Score {
    pub start: u32,
    pub value: u32,
    pub moves: u32,
    /// Whose move it is, until someone has won.
    #[schema(required = true)]
    pub turn: Option<Player>,
    #[schema(required = true)]
    pub winner: Option<Player>,
}

impl Score {
    pub fn new(start: u32, moves: u32, last: Move) -> Self {
        let turn = last.reply().ok().map(|reply| reply.player);
        Self { start, value: last.move_value, moves, turn, winner: turn.is_none().then_some(last.player) }
    }
}
