//! Reads a message as the HTTP routes read a body, and sends the command that it asks for.

use std::time::Duration;

use bytes::Bytes;
use serde_json::Value;
use warren_api::GAMES;
use warren_api::aliens::{self, AliensApi};
use warren_api::census::{self, CensusApi};
use warren_api::life::{self, LifeApi};
use warren_api::study::StudyCommand;
use warren_api::three::{self, PLAYER_1, PLAYER_2, Score, ThreeApi, ThreeCommand, service_of};
use warren_api::trials::{self, TrialsApi};
use warren_bus::Queue;
use warren_events::{Fields, Problem, Status};
use warren_host::Purpose;
use warren_messaging::{topology, with_reservation};
use warren_protocol::{GameId, GameSummary};

use crate::commands::{self, CreateOptions};
use crate::extract::{Creation, Named, SMALL_BODY_BYTES, game_of_event, read_fields, settings_of};
use crate::gateway::Gateway;
use crate::waiting::Waiter;

/// A player's event has all of these, and the settings of a new game have none.
const EVENT_FIELDS: [&str; 4] = ["gameId", "player", "type", "moveValue"];
/// How long one try waits for an opponent's automatic move.
const OPPONENT_WAIT: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, PartialEq)]
pub enum Inbox {
    Three,
    Life,
    Aliens,
    Census,
    Trials,
}

impl Inbox {
    pub const ALL: [Self; GAMES.len()] = [Self::Three, Self::Life, Self::Aliens, Self::Census, Self::Trials];

    pub fn queue(self) -> Queue {
        topology::inbox(match self {
            Self::Three => three::GAME,
            Self::Life => life::GAME,
            Self::Aliens => aliens::GAME,
            Self::Census => census::GAME,
            Self::Trials => trials::GAME,
        })
    }

    /// What it takes, for the reason of a dead letter.
    pub fn expected(self) -> &'static str {
        match self {
            Self::Three => {
                r#"a new game, such as {"value": 56}, or a move, such as {"gameId": "ID", "player": "PLAYER_2", "type": "NEXT_MOVE", "moveValue": 19}"#
            }
            Self::Life => r#"a new game, such as {"pattern": "acorn"}"#,
            Self::Aliens => r#"a new game, such as {"map": "Ash east=Birch", "aliens": 2}"#,
            Self::Census => r#"a new study, such as {"soups": 100}"#,
            Self::Trials => r#"a new study, such as {"map": "Ash east=Birch", "aliens": [2, 3]}"#,
        }
    }

    /// The game that a message is a move in, if it is one. This is quick, so that it can be asked in order of arrival.
    pub fn game_of_move(self, body: &[u8]) -> Option<GameId> {
        if self != Self::Three || body.len() > SMALL_BODY_BYTES {
            return None;
        }
        let event = serde_json::from_str(&warren_text::decode(body)).ok()?;
        game_of_event(&event).ok()
    }

    /// One try. It is safe to repeat with the same key.
    pub async fn send(self, gateway: &Gateway, body: &Bytes, idempotency_key: &str) -> Result<GameSummary, Problem> {
        gateway.args.body_limit().check(body.len() as u64)?;
        refuse_blank(body)?;
        // Only until it has been read. Bodies that kept their memory while they waited could block each other for ever.
        let reservation = gateway.host().memory.reserve(body.len() as u64, Purpose::Request).await?;
        let body = with_reservation(body.clone(), reservation);
        let options =
            |name| CreateOptions { name, idempotency_key: Some(idempotency_key.into()), wait: Duration::ZERO };
        match self {
            Self::Three => send_to_three(gateway, read_fields(gateway.host(), body).await?, options).await,
            Self::Life => {
                let Creation { settings: Named { name, settings }, file } =
                    Creation::from_json(gateway.host(), body).await?;
                let command = |file| life::LifeCommand::Create { settings, file };
                commands::create::<LifeApi>(gateway, file, command, options(name)).await
            }
            Self::Aliens => {
                let Creation { settings: Named { name, settings }, file } =
                    Creation::from_json(gateway.host(), body).await?;
                let command = |file| aliens::Command::Create { settings, file };
                commands::create::<AliensApi>(gateway, file, command, options(name)).await
            }
            Self::Census => {
                let Named { name, settings } = settings_of(read_fields(gateway.host(), body).await?)?;
                let command = |file| StudyCommand::Create { settings, file };
                commands::create::<CensusApi>(gateway, None, command, options(name)).await
            }
            Self::Trials => {
                let Creation { settings: Named { name, settings }, file } =
                    Creation::from_json(gateway.host(), body).await?;
                let command = |file| StudyCommand::Create { settings, file };
                commands::create::<TrialsApi>(gateway, file, command, options(name)).await
            }
        }
    }
}

/// An HTTP request without a body may have its settings in the query. A message without one is a slip.
fn refuse_blank(body: &[u8]) -> Result<(), Problem> {
    let start = &body[..body.len().min(SMALL_BODY_BYTES)];
    if warren_text::decode(start).trim_ascii().is_empty() {
        return Err(Problem::bad_input("the body is not a JSON object: it is empty"));
    }
    Ok(())
}

async fn send_to_three(
    gateway: &Gateway,
    fields: Fields,
    options: impl FnOnce(Option<String>) -> CreateOptions,
) -> Result<GameSummary, Problem> {
    if EVENT_FIELDS.iter().any(|&name| fields.contains_key(name)) {
        return send_move(gateway, fields.into()).await;
    }
    let Named { name, settings } = settings_of(fields)?;
    commands::create::<ThreeApi>(gateway, None, |_| ThreeCommand::Create(settings), options(name)).await
}

async fn send_move(gateway: &Gateway, event: Value) -> Result<GameSummary, Problem> {
    let game_id = game_of_event(&event)?;
    // Either service refuses a `player` that is neither.
    let opponent = if event["player"] == "PLAYER_1" { PLAYER_2 } else { PLAYER_1 };
    wait_for_opponent(gateway, game_id, opponent).await?;
    commands::change_through::<ThreeApi>(gateway, opponent, game_id, ThreeCommand::Post(event), Duration::ZERO).await
}

/// A program may publish its next move before an `auto` opponent has answered the last one. It is early, not wrong.
async fn wait_for_opponent(gateway: &Gateway, game_id: GameId, opponent: &str) -> Result<(), Problem> {
    let is_opponent_moving = |game: &GameSummary| {
        let turn = game.result_as::<Score>().ok().and_then(|score| score.turn);
        game.status == Status::Running && turn.map(service_of) == Some(opponent)
    };
    let waiter = Waiter::new(gateway, game_id, OPPONENT_WAIT).await;
    let Some(record) = gateway.client.find_game(game_id).await? else { return Ok(()) };
    if is_opponent_moving(&record.summary) && is_opponent_moving(&waiter.until_stopped(record.summary).await?) {
        return Err(Problem::unavailable("the opponent has not moved yet"));
    }
    Ok(())
}
