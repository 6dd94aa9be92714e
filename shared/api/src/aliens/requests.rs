//! What can be asked of an invasion.

use serde::{Deserialize, Serialize};
use utoipa::openapi::ObjectBuilder;
use utoipa::{IntoParams, ToSchema};
use warren_aliens::{Limits, Settings};
use warren_events::Payload;

use crate::Decimal;
use crate::ranges::{Between, Count, count_within};

type AlienCount = Between<1, { Limits::MAX.aliens }>;
type FightSize = Between<{ Settings::SMALLEST_FIGHT }, { u32::MAX }>;
type RoundCount = Between<0, { Settings::MAX_ROUNDS }>;

fn aliens_schema() -> ObjectBuilder {
    count_within(1..=Limits::MAX.aliens).description(Some("How many aliens land. A server may allow fewer."))
}

fn side_schema() -> ObjectBuilder {
    count_within(1..=Limits::MAX.cities.isqrt()).description(Some("Cities along each side. A server may allow fewer."))
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema, IntoParams)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[into_params(parameter_in = Query)]
#[schema(example = json!({"map": "Foo north=Bar west=Baz\nBar south=Foo\nBaz east=Foo\n", "aliens": 2}))]
pub struct NewInvasion {
    /// The text of a map.
    #[schema(required = true)]
    pub map: Option<String>,
    /// How many aliens land. Required, in the query or in the body.
    #[schema(schema_with = aliens_schema, required = true)]
    #[param(value_type = Option<AlienCount>, inline)]
    pub aliens: Option<Decimal<u64>>,
    /// 1, the default: aliens move one at a time, on the roads as written. 2: all at once, with return roads added.
    #[serde(default, deserialize_with = "crate::count::optional")]
    #[schema(minimum = 1, maximum = 2)]
    #[param(minimum = 1, maximum = 2)]
    pub rules: Option<u64>,
    /// This many aliens in a city, or more, destroy it. By default 2 under rules 1, and 3 under rules 2.
    #[serde(default, deserialize_with = "crate::count::optional")]
    #[schema(value_type = Option<FightSize>, inline)]
    #[param(value_type = Option<FightSize>, inline)]
    pub fight_at: Option<u32>,
    /// The invasion ends after this many rounds. 10000 by default.
    #[serde(default, deserialize_with = "crate::count::optional")]
    #[schema(value_type = Option<RoundCount>, inline)]
    #[param(value_type = Option<RoundCount>, inline)]
    pub max_moves: Option<u32>,
    /// Picked and recorded by default.
    #[schema(value_type = Option<Count>, inline)]
    #[param(value_type = Option<String>)]
    pub seed: Option<Decimal<u64>>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(example = json!({"side": 10}))]
pub struct NewMap {
    /// Cities along each side.
    #[schema(schema_with = side_schema)]
    pub side: Decimal<u64>,
    /// Write each road from one end only, for rules 2.
    #[serde(default)]
    pub partial: bool,
    /// The share of roads to leave out, from 0, the default, to 1.
    #[serde(default)]
    #[schema(minimum = 0, maximum = 1)]
    pub missing: f64,
    /// Picked by default, and reported in the `Warren-Seed` header.
    #[schema(value_type = Option<Count>, inline)]
    pub seed: Option<Decimal<u64>>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize, ToSchema)]
pub struct FightsPage {
    pub offset: u64,
    pub limit: u32,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize, ToSchema)]
pub struct MovesPage {
    pub round: u32,
    /// Within that round, aliens with lower ids are left out.
    pub alien: u32,
    pub limit: u32,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = AliensCommand)]
pub enum Command {
    /// The map is in `file`, never in `settings`.
    Create {
        settings: NewInvasion,
        file: Option<Payload>,
    },
    Cancel,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = AliensQuery)]
pub enum Query {
    Map,
    Layout,
    Fights(FightsPage),
    Moves(MovesPage),
    Generate(NewMap),
}
