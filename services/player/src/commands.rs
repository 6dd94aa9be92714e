//! The events that each command, and a player's own turn, lead to.

use serde_json::Value;
use warren_api::FORMAT;
use warren_api::three::{LONGEST_INTERVAL_MS, NewGame, Seat, Setup, ThreeEvent, service_of};
use warren_events::{GameEvent, Problem};
use warren_game::Context;
use warren_three::{Move, Player, RANDOM_STARTS, parse_start};

use crate::posted::PostedEvent;
use crate::refusal::refused;
use crate::state::State;

pub fn create(settings: NewGame, context: &Context) -> Result<Vec<ThreeEvent>, Problem> {
    let start = match settings.value {
        None => random_start(context),
        Some(Value::String(text)) => parse_start(&text).map_err(refused)?,
        Some(number) => parse_start(&number.to_string()).map_err(refused)?,
    };
    let player1 = settings.player1.unwrap_or_default();
    let player2 = settings.player2.unwrap_or_default();
    let interval_ms = settings.interval_ms.filter(|&interval_ms| interval_ms > 0);
    check_interval(interval_ms)?;
    let setup = Setup { format: FORMAT, player1, player2, interval_ms };
    let opening = Move::opening(start);
    let mut events = vec![ThreeEvent { setup: Some(setup), ..event_of(opening) }];
    if start == 1 && player2 == Seat::Manual {
        // There is nothing for a person to choose.
        events.push(automatic_move(opening)?);
    }
    Ok(events)
}

pub fn check_interval(interval_ms: Option<u32>) -> Result<(), Problem> {
    match interval_ms {
        Some(given) if given > LONGEST_INTERVAL_MS => {
            Err(Problem::bad_input(format!("`intervalMs` is from 0 to {LONGEST_INTERVAL_MS}, not {given}")))
        }
        _ => Ok(()),
    }
}

pub fn automatic_move(last: Move) -> Result<ThreeEvent, Problem> {
    last.reply().map(event_of).map_err(refused)
}

pub fn persons_move(state: &State, addend: i64) -> Result<ThreeEvent, Problem> {
    let player = state.last.reply().map_err(refused)?.player;
    if state.seat(player) == Seat::Auto {
        return Err(Problem::conflict(format!("it is the turn of {player}, which moves by itself")));
    }
    state.last.reply_adding(addend).map(event_of).map_err(refused)
}

/// Gives the opponent's move if it is new, and the reply of `me` if that has not been made yet.
pub async fn reply(
    me: Player,
    posted: &PostedEvent,
    state: Option<&State>,
    context: &Context,
) -> Result<Vec<ThreeEvent>, Problem> {
    let Exchange { new_move, reply } = exchange(me, posted, state, context).await?;
    if reply.is_some() && state.is_some_and(|state| state.seat(me) == Seat::Manual) {
        return Err(Problem::conflict(format!("a person plays {me} in this game")));
    }
    Ok(new_move.into_iter().chain(reply).collect())
}

/// Like [`reply`], but only an `asked` seat replies at once. A person, or the service in its turn, replies later.
pub async fn post(
    me: Player,
    posted: &PostedEvent,
    state: Option<&State>,
    context: &Context,
) -> Result<Vec<ThreeEvent>, Problem> {
    let Exchange { new_move, reply } = exchange(me, posted, state, context).await?;
    let is_asked = state.is_none_or(|state| state.seat(me) == Seat::Asked);
    Ok(new_move.into_iter().chain(reply.filter(|_| is_asked)).collect())
}

/// What a posted event can add to a game.
struct Exchange {
    /// The posted move, unless it is in the game already.
    new_move: Option<ThreeEvent>,
    /// The answer to it, unless that is in the game already or the game has ended.
    reply: Option<ThreeEvent>,
}

async fn exchange(
    me: Player,
    posted: &PostedEvent,
    state: Option<&State>,
    context: &Context,
) -> Result<Exchange, Problem> {
    if posted.played.player == me {
        let opponent = service_of(me.opponent());
        return Err(Problem::bad_input(format!("this is a move of {me}: post it to /{opponent}")));
    }
    let Some(state) = state else { return create_from_posted(posted) };

    let recorded = recorded_events(context).await?;
    Ok(match posted.position_in(&recorded) {
        Some(position) if position + 1 < recorded.len() => Exchange { new_move: None, reply: None },
        Some(_) => Exchange { new_move: None, reply: automatic_move(state.last).ok() },
        None => {
            let played = state.last.accept(&posted.played).map_err(refused)?;
            posted.check_id_is_new(&recorded)?;
            Exchange { new_move: Some(posted.to_event(played)), reply: automatic_move(played).ok() }
        }
    })
}

/// All the moves of the game so far.
pub async fn recorded_events(context: &Context) -> Result<Vec<GameEvent>, Problem> {
    let mut events = Vec::new();
    let mut next_page = Some(0);
    while let Some(from) = next_page {
        let (page, next) = context.events(from, None).await?;
        events.extend(page);
        next_page = next;
    }
    Ok(events)
}

/// A client may post any move of a game that Warren has never seen. The chain then starts with that move.
fn create_from_posted(posted: &PostedEvent) -> Result<Exchange, Problem> {
    posted.played.check_alone().map_err(refused)?;
    let setup = Setup { format: FORMAT, player1: Seat::Asked, player2: Seat::Asked, interval_ms: None };
    let first = ThreeEvent { setup: Some(setup), ..posted.to_event(posted.played) };
    Ok(Exchange { new_move: Some(first), reply: automatic_move(posted.played).ok() })
}

fn random_start(context: &Context) -> u32 {
    let count = RANDOM_STARTS.end() - RANDOM_STARTS.start() + 1;
    RANDOM_STARTS.start() + context.host.random.below(count)
}

fn event_of(played: Move) -> ThreeEvent {
    ThreeEvent { played, setup: None, event_id: None }
}
