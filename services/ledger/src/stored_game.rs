//! What a row of `games` turns out to hold when it is read.

use serde_json::{Value, json};
use warren_events::time::{self, Millis};
use warren_events::{Problem, Status, excerpt};
use warren_protocol::{ChainId, GameId, GameRecord, GameSummary, Ticket, TurnHeader, limits};

use crate::backlog::{Backlog, Fate};
use crate::game_row::GameRow;
use crate::released;

/// No game gets this far, and below it a sequence is exact in JSON and in SQL.
const MOST_EVENTS: u64 = 1 << 53;

pub enum StoredGame {
    Live(Box<GameRow>),
    /// It counts as a failed game, and can only be deleted.
    Damaged(DamagedRow),
    /// A tombstone. Without it, a copy of the game's first proposal could bring the game back.
    Deleted,
}

/// The columns beside `data`.
pub struct Columns {
    pub game_id: GameId,
    pub game: String,
    pub created_at: Millis,
    pub updated_at: Millis,
    pub chain_id: ChainId,
    pub pinned: bool,
    /// Both are 0 in a row that release 0.1.0 wrote.
    pub announced: u64,
    pub recorded: u64,
}

pub struct DamagedRow {
    pub columns: Columns,
    cause: String,
}

impl StoredGame {
    pub fn read(columns: Columns, data: Option<&[u8]>) -> Self {
        let Some(data) = data else { return Self::Deleted };
        match parse(data).and_then(|row| check(row, columns.game_id, data.len())) {
            Ok(row) => {
                // A row that release 0.1.0 wrote has 0 of 0 here, and so counts as wholly announced.
                let has_backlog = columns.announced < columns.recorded.min(row.recorded());
                let announced = if has_backlog { columns.announced } else { row.recorded() };
                Self::Live(Box::new(GameRow { chain_id: columns.chain_id, pinned: columns.pinned, announced, ..row }))
            }
            Err(problem) => Self::Damaged(DamagedRow { columns, cause: excerpt(&problem.detail, 200) }),
        }
    }

    /// Moves the count of announced events on to what `confirmed` gives for the game's chain, if that is further.
    pub fn note_confirmed(&mut self, confirmed: impl Fn(ChainId) -> u64) {
        match self {
            Self::Live(row) => row.announced = row.announced.max(confirmed(row.chain_id)),
            Self::Damaged(DamagedRow { columns, .. }) => {
                columns.announced = columns.announced.max(confirmed(columns.chain_id));
            }
            Self::Deleted => {}
        }
    }

    /// `None` for a deleted game.
    pub fn record(&self, now: Millis) -> Option<GameRecord> {
        match self {
            Self::Live(row) => Some(row.record(now)),
            Self::Damaged(damaged) => Some(damaged.record()),
            Self::Deleted => None,
        }
    }
}

/// The row of a game that exists and can be read.
pub fn live_row(game_id: GameId, stored: Option<StoredGame>) -> Result<GameRow, Problem> {
    match stored {
        Some(StoredGame::Live(row)) => Ok(*row),
        Some(StoredGame::Damaged(damaged)) => Err(damaged.problem()),
        Some(StoredGame::Deleted) | None => Err(Problem::no_game(game_id.0)),
    }
}

impl DamagedRow {
    pub fn problem(&self) -> Problem {
        let (game_id, cause) = (self.columns.game_id, &self.cause);
        Problem::conflict(format!("the row of game {game_id} is damaged ({cause}); the game can only be deleted"))
    }

    pub fn backlog(&self) -> Backlog {
        let Columns { game_id, chain_id, announced, recorded, .. } = self.columns;
        Backlog { game_id, chain_id, announced: announced.min(recorded), recorded, fate: Fate::Kept }
    }

    fn record(&self) -> GameRecord {
        let columns = &self.columns;
        let summary = GameSummary {
            game_id: columns.game_id,
            game: excerpt(&columns.game, 64),
            name: None,
            status: Status::Failed,
            reason: Some(self.problem().detail),
            sequence: 0,
            hash: String::new(),
            created: time::format(columns.created_at),
            updated: time::format(columns.updated_at),
            settings: json!({}),
            result: json!({}),
            waiting_for: None,
            progress: None,
        };
        let turn = TurnHeader {
            ticket: Ticket::default(),
            attempts: 0,
            watched_at: 0,
            state: Value::Null,
            reports: 0,
            job_ms: 0,
            pinned: columns.pinned,
        };
        GameRecord { summary, turn }
    }
}

fn parse(data: &[u8]) -> Result<GameRow, Problem> {
    serde_json::from_slice(data).or_else(|error| released::read_row(data).ok_or_else(|| Problem::bad_input(error)))
}

/// Refuses a row that would make a message or a routing key that the broker, or another service, cannot take.
fn check(mut row: GameRow, game_id: GameId, data_bytes: usize) -> Result<GameRow, Problem> {
    if row.game_id() != game_id || row.head.sequence >= MOST_EVENTS {
        return Err(Problem::bad_input("its last event is not one of this game's"));
    }
    if (row.status == Status::Running) != row.schedule.timer().is_some() {
        return Err(Problem::bad_input("its status and its schedule disagree"));
    }
    limits::check_name(&row.head.game)?;
    if let Some(turn) = row.schedule.turn() {
        limits::check_name(&turn.service)?;
    }
    // Measuring each part would cost time on every move, and a small row cannot have a large part.
    let check_part = if data_bytes > limits::JSON_BYTES { limits::check_json } else { limits::check_depth };
    check_part("state", &row.state)?;
    check_part("settings", &row.settings)?;
    check_part("result", &row.result)?;
    row.name.iter().try_for_each(|name| limits::check_display_name(name))?;
    row.reason = row.reason.map(|reason| excerpt(&reason, limits::REASON_CHARS));
    if data_bytes > 2 * limits::EVENT_BYTES && json!(row).to_string().len() > 2 * limits::EVENT_BYTES {
        return Err(Problem::bad_input("it is too large"));
    }
    Ok(row)
}
