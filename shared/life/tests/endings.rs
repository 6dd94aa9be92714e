//! Runs of known patterns against their recorded endings, statistics and lifespans.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use serde_json::Value;
use warren_life::{Limits, Options, Outcome, Run};

type Row = HashMap<String, String>;

/// Each row of a folder's `expected.tsv`, with the outcome of running its file.
fn outcomes(folder: &str) -> Vec<(Row, Value)> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases").join(folder);
    let table = fs::read_to_string(folder.join("expected.tsv")).unwrap();
    let mut lines = table.lines().map(|line| line.split('\t').map(String::from));
    let heading = lines.next().unwrap();
    let outcomes = Vec::from_iter(lines.map(|fields| {
        let row = Row::from_iter(heading.clone().zip(fields));
        let file = fs::File::open(folder.join(&row["file"])).unwrap();
        let pattern = warren_life::read(file, None, &Limits::default()).unwrap();
        let limit = row.get("limit").map_or(0, |limit| limit.parse().unwrap());
        let mut run = Run::new(pattern, limit, &Options::default()).unwrap();
        run.advance(1_000_000).unwrap();
        (row, serde_json::to_value(Outcome::of_run(&run)).unwrap())
    }));
    assert!(!outcomes.is_empty());
    outcomes
}

#[test]
fn endings_and_statistics_are_exact() {
    for (row, outcome) in outcomes("life-endings") {
        let file = &row["file"];
        for key in ["kind", "period", "dx", "dy"] {
            assert_eq!(outcome["ending"][key].as_str().unwrap_or("0"), row[key], "{key} of {file}");
        }
        for key in ["generations", "initialPopulation", "finalPopulation", "peakPopulation", "births", "deaths"] {
            assert_eq!(outcome["stats"][key], row[key], "{key} of {file}");
        }
        let survival_rate = outcome["stats"]["survivalRate"].as_str().unwrap();
        assert_eq!(survival_rate.parse::<f64>(), row["survivalRate"].parse(), "survivalRate of {file}");
    }
}

#[test]
fn lifespans_are_exact() {
    for (row, outcome) in outcomes("lifespans") {
        let at = outcome["ending"].get("since").unwrap_or(&outcome["generation"]);
        assert_eq!(outcome["ending"]["kind"], row["kind"], "{}", row["file"]);
        assert_eq!(*at, row["at"], "{}", row["file"]);
    }
}
