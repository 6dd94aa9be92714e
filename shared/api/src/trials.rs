//! Invasion trials: a study of many invasions of one map.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::{IntoParams, ToSchema};
use warren_aliens::{AlienCounts, Settings, Share, TrialPlan, TrialReport};
use warren_events::BlobId;
use warren_events::Payload;

use crate::aliens::SERVICE;
use crate::decimal::Decimal;
use crate::description::{FileSettings, GameApi, GameInfo, ListedGame};
use crate::ranges::{Between, Count, CountBetween};
use crate::study::{BriefResult, Extent, StudyApi, StudyCommand, StudyEvent};

pub const GAME: &str = "trials";

pub type Command = StudyCommand<NewTrials>;

type TrialCount = CountBetween<1, { TrialPlan::MAX_TRIALS as u32 }>;
type FightSize = Between<{ Settings::SMALLEST_FIGHT }, { u32::MAX }>;
type RoundCount = Between<0, { Settings::MAX_ROUNDS }>;

pub struct TrialsApi;

impl GameApi for TrialsApi {
    const INFO: GameInfo = GameInfo { name: GAME, services: &[SERVICE], has_long_turns: true, is_study: true };
    type Command = Command;
    type Query = Query;
    type Event = StudyEvent<TrialsSettings>;
    type Settings = TrialsSettings;
    type Result = BriefResult;
}

impl ListedGame for TrialsApi {
    type NewGame = NewTrials;
    const PURPOSE: &'static str = "Invade a map many times";
    const CREATE_OPERATION: &'static str = "create_trials";
    const INBOX_HINT: &'static str = r#"a new study, such as {"map": "Ash east=Birch", "aliens": [2, 3]}"#;

    fn create(settings: NewTrials, file: Option<Payload>) -> Self::Command {
        Command::Create { settings, file }
    }

    fn example_events() -> [Value; 2] {
        crate::study::example_events()
    }
}

impl StudyApi for TrialsApi {
    const UNIT: &'static str = "trials";
    type New = NewTrials;
    type WholeResult = TrialsResult;
}

impl FileSettings for NewTrials {
    const FILE_FIELD: Option<&'static str> = Some("map");
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema, IntoParams)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[into_params(parameter_in = Query)]
#[schema(example = json!({"map": "Foo north=Bar west=Baz\nBar south=Foo\nBaz east=Foo\n", "aliens": "2,3", "trials": 20}))]
pub struct NewTrials {
    /// The text of a map.
    #[schema(required = true)]
    pub map: Option<String>,
    /// The numbers of aliens to try, such as `500,4000` or `1000..9000/1000`. Give this or `destroy`.
    #[param(value_type = Option<String>)]
    pub aliens: Option<AlienCounts>,
    /// Search for the number of aliens that destroys this share of the cities, such as `50%`.
    #[param(value_type = Option<String>)]
    pub destroy: Option<Share>,
    /// Invasions at each number of aliens. 100 by default.
    #[schema(value_type = Option<TrialCount>, inline)]
    #[param(value_type = Option<TrialCount>, inline)]
    pub trials: Option<Decimal<u64>>,
    /// As for an invasion.
    #[serde(default, deserialize_with = "crate::count::optional")]
    #[schema(minimum = 1, maximum = 2)]
    #[param(minimum = 1, maximum = 2)]
    pub rules: Option<u64>,
    /// As for an invasion.
    #[serde(default, deserialize_with = "crate::count::optional")]
    #[schema(value_type = Option<FightSize>, inline)]
    #[param(value_type = Option<FightSize>, inline)]
    pub fight_at: Option<u32>,
    /// As for an invasion.
    #[serde(default, deserialize_with = "crate::count::optional")]
    #[schema(value_type = Option<RoundCount>, inline)]
    #[param(value_type = Option<RoundCount>, inline)]
    pub max_moves: Option<u32>,
    /// That of the first trial. Each further trial adds 1. Picked and recorded by default.
    #[schema(value_type = Option<Count>, inline)]
    #[param(value_type = Option<String>)]
    pub seed: Option<Decimal<u64>>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct TrialsSettings {
    #[serde(flatten)]
    pub plan: TrialPlan,
    /// The blob that holds the map as it was sent.
    pub map: BlobId,
    pub cities: u32,
    /// One sentence for each kind of oddity that the map has.
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct TrialsResult {
    #[serde(flatten)]
    pub plan: TrialPlan,
    #[serde(flatten)]
    pub report: TrialReport,
    #[serde(flatten)]
    pub extent: Extent,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = TrialsQuery)]
pub enum Query {
    Map,
    Layout,
    /// Answers [`CityChances`].
    Cities(CitiesQuery),
    /// Each city's chance of falling, with a column for each number of aliens.
    CitiesCsv,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, ToSchema)]
pub struct CitiesQuery {
    /// By default the number that a search has found, or else the largest so far.
    pub aliens: Option<u64>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct CityChances {
    pub aliens: u64,
    /// Done so far with that many aliens.
    pub trials: u64,
    /// Each city's chance of falling, from 0 to 1, in the order of the layout.
    pub chances: Vec<f64>,
}
