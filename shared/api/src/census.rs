//! The soup census: a study of what random patterns of Life leave behind.

use serde_json::Value;
use std::io::{self, Write};
use warren_events::Payload;

use serde::{Deserialize, Deserializer, Serialize};
use utoipa::{IntoParams, ToSchema};
use warren_life::{CensusReport, Symmetry};

use crate::decimal::Decimal;
use crate::description::{FileSettings, GameApi, GameInfo, ListedGame};
use crate::life::SERVICE;
use crate::ranges::{Count, CountBetween};
use crate::study::{BriefResult, Extent, StudyApi, StudyCommand, StudyEvent};

pub const GAME: &str = "census";

pub type Command = StudyCommand<NewCensus>;

type SoupCount = CountBetween<1, { CensusSettings::MAX_SOUPS as u32 }>;

pub struct CensusApi;

impl GameApi for CensusApi {
    const INFO: GameInfo = GameInfo { name: GAME, services: &[SERVICE], has_long_turns: true, is_study: true };
    type Command = Command;
    type Query = Query;
    type Event = StudyEvent<CensusSettings>;
    type Settings = CensusSettings;
    type Result = BriefResult;
}

impl ListedGame for CensusApi {
    type NewGame = NewCensus;
    const PURPOSE: &'static str = "Count the objects that random soups leave";
    const CREATE_OPERATION: &'static str = "create_census";
    const INBOX_HINT: &'static str = r#"a new study, such as {"soups": 100}"#;

    fn create(settings: NewCensus, file: Option<Payload>) -> Self::Command {
        Command::Create { settings, file }
    }

    fn example_events() -> [Value; 2] {
        crate::study::example_events()
    }
}

impl FileSettings for NewCensus {}

impl StudyApi for CensusApi {
    const UNIT: &'static str = "soups";
    type New = NewCensus;
    type WholeResult = CensusResult;

    fn copy_labels(from: CensusResult, to: &mut CensusResult) {
        for (from, to) in from.report.objects.into_iter().zip(&mut to.report.objects) {
            to.name = from.name;
        }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
#[schema(example = json!({"soups": 20, "seed": "warren"}))]
pub struct NewCensus {
    /// 10000 by default.
    #[schema(value_type = Option<SoupCount>, inline)]
    #[param(value_type = Option<SoupCount>, inline)]
    pub soups: Option<Decimal<u64>>,
    /// Any text of up to 256 bytes. Picked and recorded by default.
    #[serde(default, deserialize_with = "text_or_digits")]
    pub seed: Option<String>,
    /// The index of the first soup. 0 by default.
    #[schema(value_type = Option<Count>, inline)]
    #[param(value_type = Option<String>)]
    pub first: Option<Decimal<u64>>,
    /// B3/S23 by default.
    pub rule: Option<String>,
    /// C1, which is none, by default.
    pub symmetry: Option<Symmetry>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct CensusSettings {
    pub soups: u64,
    pub seed: String,
    /// The index of the first soup.
    pub first: u64,
    pub rule: String,
    pub symmetry: Symmetry,
}

impl CensusSettings {
    pub const DEFAULT_SOUPS: u64 = 10_000;
    pub const MAX_SOUPS: u64 = 1_000_000_000;
    /// Keeps every index far below 2^53, so that it is exact as a JSON number.
    pub const MAX_FIRST: u64 = 1_000_000_000_000_000;
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct CensusResult {
    #[serde(flatten)]
    pub settings: CensusSettings,
    #[serde(flatten)]
    pub report: CensusReport,
    #[serde(flatten)]
    pub extent: Extent,
}

impl CensusResult {
    /// Writes a row for each kind of object, commonest first.
    pub fn write_csv(&self, out: impl Write) -> io::Result<()> {
        let mut table = csv::Writer::from_writer(out);
        table.write_record(["apgcode", "name", "count", "samples"])?;
        for object in &self.report.objects {
            // An import could bring any text here, and a spreadsheet runs a cell that starts like a formula.
            let apgcode = object.apgcode.trim_start_matches(|start: char| !start.is_ascii_alphanumeric());
            let name = object.name.as_deref().unwrap_or_default();
            let samples: Vec<_> = object.samples.iter().map(u64::to_string).collect();
            table.write_record([apgcode, name, &object.count.to_string(), &samples.join(" ")])?;
        }
        table.flush()
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = CensusQuery)]
pub enum Query {
    ObjectsCsv,
}

/// `"seed": 7` means what `--seed 7` does.
fn text_or_digits<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<String>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "expected text, or a whole number")]
    enum Seed {
        Text(String),
        Number(u64),
    }

    Ok(Option::deserialize(deserializer)?.map(|seed| match seed {
        Seed::Text(text) => text,
        Seed::Number(number) => number.to_string(),
    }))
}
