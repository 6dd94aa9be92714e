//! A run as bytes: a version byte, then [`Saved`] in the postcard format. The order of the fields is the format.

use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

use super::detector::{Board, CycleDetector, FingerprintTable, spacing};
use super::ending::Ending;
use super::repeat::RepeatCandidate;
use super::tally::Tally;
use super::{UniverseRun, varint};
use crate::engine::{EngineError, Options, Resources};
use crate::states::CellStates;
use crate::universe::Universe;

/// Covers the engines' hashes and the choice between them too, since the saved fingerprints are made of those.
const VERSION: u8 = 1;

/// No run lives this long, and below it no count can overflow.
const MAX_GENERATIONS: u64 = 1 << 62;

#[derive(Serialize, Deserialize)]
struct Saved {
    pattern: Vec<u8>,
    #[serde(with = "SavedTally")]
    tally: Tally,
    limit: u64,
    limit_from: u64,
    ending: Option<EndingField>,
    detector: Option<SavedDetector>,
}

#[derive(Serialize, Deserialize)]
struct SavedDetector {
    origin: Vec<u8>,
    age: u64,
    board: Option<Vec<u8>>,
    #[serde(with = "SavedTally")]
    tally: Tally,
    hash: u64,
    table: Vec<[u8; 8]>,
    candidates: Vec<(u64, u64)>,
    found: Option<(u64, EndingField)>,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Tally")]
struct SavedTally {
    generations: u64,
    #[serde(with = "varint")]
    initial_population: BigUint,
    #[serde(with = "varint")]
    final_population: BigUint,
    #[serde(with = "varint")]
    peak_population: BigUint,
    #[serde(with = "varint")]
    births: BigUint,
    #[serde(with = "varint")]
    deaths: BigUint,
    #[serde(with = "varint")]
    survivals: BigUint,
    #[serde(with = "varint")]
    last_births: BigUint,
    #[serde(with = "varint")]
    last_deaths: BigUint,
}

#[derive(Serialize, Deserialize)]
struct EndingField(#[serde(with = "SavedEnding")] Ending);

#[derive(Serialize, Deserialize)]
#[serde(remote = "Ending")]
enum SavedEnding {
    Extinction,
    StillLife,
    Oscillator { period: u64 },
    Spaceship { period: u64, dx: i64, dy: i64 },
    Limit,
    Settled { since: u128 },
}

impl UniverseRun {
    /// All that [`Self::restore`] needs: up to three boards and about 4 KiB, however old the run is.
    pub fn save(&self) -> Vec<u8> {
        let saved = Saved {
            pattern: self.universe.to_bytes(),
            tally: self.tally.clone(),
            limit: self.limit,
            limit_from: self.limit_from,
            ending: self.ending.map(EndingField),
            detector: self.detector.as_ref().map(save_detector),
        };
        postcard::to_extend(&saved, vec![VERSION]).expect("plain data can be written to memory")
    }

    /// A saved run, which goes on exactly as it would have.
    pub fn restore(bytes: &[u8], options: &Options) -> Result<Self, EngineError> {
        let saved: Saved = match bytes.split_first() {
            Some((&VERSION, rest)) => postcard::from_bytes(rest).map_err(unreadable)?,
            Some((version, _)) => return Err(unreadable(format!("its version is {version}, not {VERSION}"))),
            None => return Err(unreadable("it is empty")),
        };
        let run = Self {
            universe: read_board(&saved.pattern)?,
            tally: saved.tally,
            limit: saved.limit,
            limit_from: saved.limit_from,
            ending: saved.ending.map(|ending| ending.0),
            detector: saved.detector.map(restore_detector).transpose()?,
            resources: Resources::new(options),
        };
        if run.is_consistent() { Ok(run) } else { Err(unreadable("its parts do not agree")) }
    }

    fn is_consistent(&self) -> bool {
        let counts = |cells: &CellStates, tally: &Tally| {
            tally.generations < MAX_GENERATIONS && cells.population() == tally.final_population
        };
        let detector_agrees = |detector: &CycleDetector| {
            let Some(age) = self.universe.generation.checked_sub(detector.origin.generation) else { return false };
            detector.origin.rule == self.universe.rule
                && (age..MAX_GENERATIONS.into()).contains(&detector.age.into())
                && detector.table.fingerprints.len() as u64 == detector.age / spacing(detector.age)
                && detector.candidates.iter().all(|it| it.earlier < it.later && it.later <= detector.age)
                && detector.found.is_none_or(|(at, _)| age <= at.into())
                && if let Board::Stored(cells) = &detector.board { counts(cells, &detector.tally) } else { true }
        };
        counts(&self.universe.cells, &self.tally)
            && self.limit_from <= self.tally.generations
            && self.detector.as_ref().is_none_or(detector_agrees)
    }
}

fn save_detector(detector: &CycleDetector) -> SavedDetector {
    let cells = match &detector.board {
        Board::Stored(cells) => Some(cells.clone()),
        Board::Stepping(counter) => counter.cells().ok(),
        Board::Dropped => None,
    };
    SavedDetector {
        origin: detector.origin.to_bytes(),
        age: detector.age,
        board: cells.map(|cells| Universe { rule: detector.origin.rule.clone(), generation: 0, cells }.to_bytes()),
        tally: detector.tally.clone(),
        hash: detector.hash,
        table: detector.table.fingerprints.iter().map(|kept| kept.to_le_bytes()).collect(),
        candidates: detector.candidates.iter().map(|candidate| (candidate.earlier, candidate.later)).collect(),
        found: detector.found.map(|(age, ending)| (age, EndingField(ending))),
    }
}

fn restore_detector(saved: SavedDetector) -> Result<CycleDetector, EngineError> {
    let origin = read_board(&saved.origin)?;
    let board = match saved.board.as_deref().map(read_board).transpose()? {
        Some(board) if board.rule != origin.rule => return Err(unreadable("its boards have different rules")),
        Some(board) => Board::Stored(board.cells),
        None => Board::Dropped,
    };
    Ok(CycleDetector {
        origin,
        age: saved.age,
        board,
        tally: saved.tally,
        hash: saved.hash,
        table: FingerprintTable::new(saved.table.into_iter().map(u64::from_le_bytes).collect()),
        candidates: saved.candidates.into_iter().map(|(earlier, later)| RepeatCandidate { earlier, later }).collect(),
        found: saved.found.map(|(age, ending)| (age, ending.0)),
    })
}

fn read_board(bytes: &[u8]) -> Result<Universe, EngineError> {
    Universe::from_bytes(bytes).map_err(unreadable)
}

fn unreadable(cause: impl ToString) -> EngineError {
    EngineError::Unreadable(cause.to_string())
}
