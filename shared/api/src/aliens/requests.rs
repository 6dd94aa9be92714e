//! What can be asked of an invasion.

use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use warren_events::Payload;

use crate::Decimal;

#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema, IntoParams)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[into_params(parameter_in = Query)]
#[schema(example = json!({"map": "Foo north=Bar west=Baz\nBar south=Foo\nBaz east=Foo\n", "aliens": 2}))]
pub struct NewInvasion {
    /// The text of a map.
    pub map: Option<String>,
    /// How many aliens land. Required.
    #[schema(value_type = Option<u64>)]
    #[param(value_type = Option<u64>)]
    pub aliens: Option<Decimal<u64>>,
    /// 1, the default: aliens move one at a time, on the roads as written. 2: all at once, with return roads added.
    pub rules: Option<u64>,
    /// This many aliens in a city, or more, destroy it. By default 2 under rules 1, and 3 under rules 2.
    pub fight_at: Option<u32>,
    /// The invasion ends after this many rounds. 10000 by default.
    pub max_moves: Option<u32>,
    /// Picked and recorded by default.
    #[schema(value_type = Option<String>)]
    #[param(value_type = Option<String>)]
    pub seed: Option<Decimal<u64>>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(example = json!({"side": 10}))]
pub struct NewMap {
    /// Cities along each side.
    #[schema(value_type = u64)]
    pub side: Decimal<u64>,
    /// Write each road from one end only, for rules 2.
    #[serde(default)]
    pub partial: bool,
    /// The share of roads to leave out, from 0, the default, to 1.
    #[serde(default)]
    pub missing: f64,
    /// Picked by default, and reported in the `Warren-Seed` header.
    #[schema(value_type = Option<String>)]
    pub seed: Option<Decimal<u64>>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct FightsPage {
    pub offset: u64,
    pub limit: u32,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct MovesPage {
    pub round: u32,
    /// Within that round, aliens with lower ids are left out.
    pub alien: u32,
    pub limit: u32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Command {
    /// The map is in `file`, never in `settings`.
    Create {
        settings: NewInvasion,
        file: Option<Payload>,
    },
    Cancel,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Query {
    Map,
    Layout,
    Fights(FightsPage),
    Moves(MovesPage),
    Generate(NewMap),
}
