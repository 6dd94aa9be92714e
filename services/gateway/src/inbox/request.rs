//! Reads a message as the HTTP routes read a body, and sends the command that it asks for.

use std::time::Duration;

use bytes::Bytes;
use futures::FutureExt;
use futures::future::BoxFuture;
use serde_json::Value;
use warren_api::three::{self, PLAYER_1, PLAYER_2, Score, ThreeApi, ThreeCommand, service_of};
use warren_api::{GameVisitor, ListedGame, visit_games};
use warren_bus::Queue;
use warren_events::{Problem, Status};
use warren_host::Purpose;
use warren_messaging::{topology, with_reservation};
use warren_protocol::{GameId, GameSummary};

use crate::commands::{self, CreateOptions};
use crate::extract::{Creation, Named, SMALL_BODY_BYTES, game_of_event, read_fields};
use crate::gateway::Gateway;
use crate::waiting::Waiter;

/// A player's event has all of these, and the settings of a new game have none.
const EVENT_FIELDS: [&str; 4] = ["gameId", "player", "type", "moveValue"];
/// How long one try waits for an opponent's automatic move.
const OPPONENT_WAIT: Duration = Duration::from_secs(2);

type Outcome = Result<GameSummary, Problem>;

/// One game's inbox.
#[derive(Clone, Copy)]
pub struct Inbox {
    game: &'static str,
    /// What it takes, for the reason of a dead letter.
    pub hint: &'static str,
    /// [`create_game`], for this game's types.
    create_game: for<'a> fn(&'a Gateway, Bytes, &'a str) -> BoxFuture<'a, Outcome>,
}

struct Inboxes(Vec<Inbox>);

impl GameVisitor for Inboxes {
    fn visit_game<Api: ListedGame>(&mut self) {
        self.0.push(Inbox {
            game: Api::INFO.name,
            hint: Api::INBOX_HINT,
            create_game: |gateway, body, key| create_game::<Api>(gateway, body, key).boxed(),
        });
    }
}

impl Inbox {
    pub fn all() -> Vec<Self> {
        let mut inboxes = Inboxes(Vec::new());
        visit_games(&mut inboxes);
        inboxes.0
    }

    pub fn queue(self) -> Queue {
        topology::inbox(self.game)
    }

    /// Only Three's does. The others take only new games.
    pub fn takes_moves(self) -> bool {
        self.game == three::GAME
    }

    /// The game that a message is a move in, if it is one. This is quick, so that it can be asked in order of arrival.
    pub fn game_of_move(self, body: &[u8]) -> Option<GameId> {
        if !self.takes_moves() || body.len() > SMALL_BODY_BYTES {
            return None;
        }
        let event = serde_json::from_str(&warren_text::decode(body)).ok()?;
        game_of_event(&event).ok()
    }

    /// One try. It is safe to repeat with the same key.
    pub async fn send(self, gateway: &Gateway, body: &Bytes, idempotency_key: &str) -> Outcome {
        gateway.args.body_limit().check(body.len() as u64)?;
        refuse_blank(body)?;
        // Only until it has been read. Bodies that kept their memory while they waited could block each other for ever.
        let reservation = gateway.host().memory.reserve(body.len() as u64, Purpose::Request).await?;
        let body = with_reservation(body.clone(), reservation);
        if self.takes_moves() {
            let fields = read_fields(gateway.host(), body.clone()).await?;
            if EVENT_FIELDS.iter().any(|&name| fields.contains_key(name)) {
                // The move may wait for its opponent, and must not hold the body's memory meanwhile.
                drop(body);
                return send_move(gateway, fields.into()).await;
            }
        }
        (self.create_game)(gateway, body, idempotency_key).await
    }
}

async fn create_game<Api: ListedGame>(gateway: &Gateway, body: Bytes, idempotency_key: &str) -> Outcome {
    let Creation { settings: Named { name, settings }, file } = Creation::from_json(gateway.host(), body).await?;
    let options = CreateOptions { name, idempotency_key: Some(idempotency_key.into()), wait: Duration::ZERO };
    commands::create::<Api>(gateway, file, |file| Api::create(settings, file), options).await
}

/// An HTTP request without a body may have its settings in the query. A message without one is a slip.
fn refuse_blank(body: &[u8]) -> Result<(), Problem> {
    let start = &body[..body.len().min(SMALL_BODY_BYTES)];
    if warren_text::decode(start).trim_ascii().is_empty() {
        return Err(Problem::bad_input("the body is not a JSON object: it is empty"));
    }
    Ok(())
}

async fn send_move(gateway: &Gateway, event: Value) -> Outcome {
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
