//! The Game of Three.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::{IntoParams, ToSchema};

pub const GAME: &str = "three";
pub const PLAYER_1: &str = "player1";
pub const PLAYER_2: &str = "player2";

#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
#[schema(example = json!({"value": 56}))]
pub struct NewThree {
    /// The start, from 1 to 2147483646: a number, or a string in decimal or hex. Random by default.
    #[schema(value_type = Option<String>)]
    #[param(value_type = Option<String>)]
    pub value: Option<Value>,
    #[param(inline)]
    pub player1: Option<Seat>,
    #[param(inline)]
    pub player2: Option<Seat>,
}

/// Who makes a player's moves.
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
pub struct PersonsMove {
    /// -1, 0 or 1: whichever makes the value divide by three.
    pub add: i64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Command {
    Create(NewThree),
    Move(PersonsMove),
    /// The opponent's event, as it was posted. The service that gets this replies to it.
    Reply(Value),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Query {
    /// The recorded event that answers a posted one.
    ReplyTo(Value),
}
