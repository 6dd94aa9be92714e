//! Three's command and settings from before `intervalMs`. As JSON they are still what the players take.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::{IntoParams, ToSchema};

use crate::three::{PersonsMove, Seat};

#[deprecated(note = "use `NewGame`")]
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

#[deprecated(note = "use `ThreeCommand`")]
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Command {
    Create(NewThree),
    Move(PersonsMove),
    Reply(Value),
}
