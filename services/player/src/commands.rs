//! The events that each command, and a player's own turn, lead to.

use serde_json::Value;
use warren_api::FORMAT;
use warren_api::three::{NewThree, Seat, Seats, ThreeEvent, service_of};
use warren_events::{GameEvent, Problem};
use warren_game::Context;
use warren_three::{Move, Player, RANDOM_STARTS, parse_start};

use crate::posted::PostedEvent;
use crate::refusal::refused;
use crate::state::State;

pub fn create(settings: NewThree, context: &Context) -> Result<Vec<ThreeEvent>, Problem> {
    let start = match settings.value {
        None => random_start(context),
        Some(Value::String(text)) => parse_start(&text).map_err(refused)?,
        Some(number) => parse_start(&number.to_string()).map_err(refused)?,
    };
    let player1 = settings.player1.unwrap_or_default();
    let player2 = settings.player2.unwrap_or_default();
    let opening = Move::opening(start);
    let mut events = vec![ThreeEvent { seats: Some(Seats { format: FORMAT, player1, player2 }), ..event_of(opening) }];
    if start == 1 && player2 == Seat::Manual {
        // There is nothing for a person to choose.
        events.push(automatic_move(opening)?);
    }
    Ok(events)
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
    if posted.played.player == me {
        let opponent = service_of(me.opponent());
        return Err(Problem::bad_input(format!("this is a move of {me}: post it to /{opponent}")));
    }
    let Some(state) = state else { return create_from_posted(posted) };

    let recorded = recorded_events(context).await?;
    let mut events = Vec::new();
    let last = match posted.position_in(&recorded) {
        Some(position) if position + 1 < recorded.len() => return Ok(events),
        Some(_) => state.last,
        None => {
            let played = state.last.accept(&posted.played).map_err(refused)?;
            posted.check_id_is_new(&recorded)?;
            events.push(posted.to_event(played));
            played
        }
    };
    if let Ok(reply) = last.reply() {
        if state.seat(me) == Seat::Manual {
            return Err(Problem::conflict(format!("a person plays {me} in this game")));
        }
        events.push(event_of(reply));
    }
    Ok(events)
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
fn create_from_posted(posted: &PostedEvent) -> Result<Vec<ThreeEvent>, Problem> {
    posted.played.check_alone().map_err(refused)?;
    let seats = Seats { format: FORMAT, player1: Seat::Asked, player2: Seat::Asked };
    let mut events = vec![ThreeEvent { seats: Some(seats), ..posted.to_event(posted.played) }];
    if let Ok(reply) = posted.played.reply() {
        events.push(event_of(reply));
    }
    Ok(events)
}

fn random_start(context: &Context) -> u32 {
    let count = RANDOM_STARTS.end() - RANDOM_STARTS.start() + 1;
    RANDOM_STARTS.start() + context.host.random.below(count)
}

fn event_of(played: Move) -> ThreeEvent {
    ThreeEvent { played, seats: None, event_id: None }
}
