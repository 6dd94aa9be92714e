//! The Game of Three: add -1, 0 or 1 to the opponent's value and divide by three. Whoever reaches 1 wins.
//! Knows nothing of brokers, HTTP or SQL.

use std::fmt;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use warren_text::parse_count;

/// The values that a game may start with.
pub const STARTS: RangeInclusive<u32> = 1..=2_147_483_646;
/// The values that a random start is picked from. From 3 up, a game has at least one real division.
pub const RANDOM_STARTS: RangeInclusive<u32> = 3..=*STARTS.end();

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub enum Player {
    #[serde(rename = "PLAYER_1")]
    One,
    #[serde(rename = "PLAYER_2")]
    Two,
}

impl Player {
    pub fn opponent(self) -> Self {
        match self {
            Self::One => Self::Two,
            Self::Two => Self::One,
        }
    }
}

impl fmt::Display for Player {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(if *self == Self::One { "player 1" } else { "player 2" })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
#[schema(as = MoveType)]
pub enum Kind {
    StartGame,
    NextMove,
    EndGame,
}

/// A move, with the fields that it has in an event.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = ThreeMove)]
pub struct Move {
    #[serde(rename = "type")]
    pub kind: Kind,
    /// 0 in an opening, and where a client that took up a game in the middle did not say.
    pub previous_move_value: u32,
    pub player: Player,
    /// The value after the move.
    pub move_value: u32,
}

/// Why a start or a move breaks the rules.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    #[error("a start is a whole number from {first} to {last}, in decimal or hex (0x38), not `{0}`", first = STARTS.start(), last = STARTS.end())]
    BadStart(String),
    #[error("player 1 opens the game")]
    WrongOpener,
    #[error("the game has ended")]
    Ended,
    #[error("it is the turn of {0}")]
    NotYourTurn(Player),
    #[error("a player adds -1, 0 or 1, not {0}")]
    BadAddend(i64),
    #[error("{0} does not divide by three")]
    Indivisible(i64),
    #[error("the move after {from} is {expected}, not {given}")]
    WrongValue { from: u32, expected: u32, given: u32 },
    #[error("no move gives {0}")]
    Unreachable(u32),
    #[error("`previousMoveValue` should be {0}")]
    WrongPrevious(u32),
    #[error("`type` should be {}", if *.0 == Kind::EndGame { "END_GAME" } else { "NEXT_MOVE" })]
    WrongKind(Kind),
}

/// How much of a bad start the refusal quotes.
const EXCERPT_CHARS: usize = 40;

/// Reads a start as any count, or in hex after `0x`.
pub fn parse_start(text: &str) -> Result<u32, Refusal> {
    let text = text.trim();
    let number = match text.strip_prefix("0x").or(text.strip_prefix("0X")) {
        Some(hex) => u32::from_str_radix(hex, 16).ok(),
        None => parse_count(text).ok(),
    };
    match number {
        Some(start) if STARTS.contains(&start) => Ok(start),
        _ => Err(Refusal::BadStart(text.chars().take(EXCERPT_CHARS).flat_map(char::escape_debug).collect())),
    }
}

/// The one value that can follow. A start of 1 is already at the end.
fn next_value(value: u32) -> u32 {
    (value.saturating_add(1) / 3).max(1)
}

fn kind_for_value(value: u32) -> Kind {
    if value == 1 { Kind::EndGame } else { Kind::NextMove }
}

impl Move {
    pub fn opening(start: u32) -> Self {
        Self { kind: Kind::StartGame, previous_move_value: 0, player: Player::One, move_value: start }
    }

    /// The opponent's only legal move.
    pub fn reply(&self) -> Result<Self, Refusal> {
        if self.kind == Kind::EndGame {
            return Err(Refusal::Ended);
        }
        let move_value = next_value(self.move_value);
        Ok(Self {
            kind: kind_for_value(move_value),
            previous_move_value: self.move_value,
            player: self.player.opponent(),
            move_value,
        })
    }

    /// The reply of a person who chose `addend`.
    pub fn reply_adding(&self, addend: i64) -> Result<Self, Refusal> {
        if !(-1..=1).contains(&addend) {
            return Err(Refusal::BadAddend(addend));
        }
        let reply = self.reply()?;
        let sum = i64::from(self.move_value) + addend;
        if sum % 3 == 0 { Ok(reply) } else { Err(Refusal::Indivisible(sum)) }
    }

    /// Checks someone's reply, which may leave out its previous value, and gives it in full.
    pub fn accept(&self, given: &Self) -> Result<Self, Refusal> {
        let reply = self.reply()?;
        if given.player != reply.player {
            Err(Refusal::NotYourTurn(reply.player))
        } else if given.move_value != reply.move_value {
            Err(Refusal::WrongValue { from: self.move_value, expected: reply.move_value, given: given.move_value })
        } else if given.kind != reply.kind {
            Err(Refusal::WrongKind(reply.kind))
        } else if ![0, reply.previous_move_value].contains(&given.previous_move_value) {
            Err(Refusal::WrongPrevious(reply.previous_move_value))
        } else {
            Ok(reply)
        }
    }

    /// Checks that some game could hold this move. A chain's first event has no earlier move to be checked against.
    pub fn check_alone(&self) -> Result<(), Refusal> {
        let previous = self.previous_move_value;
        let value = self.move_value;
        match self.kind {
            Kind::StartGame if !STARTS.contains(&value) => Err(Refusal::BadStart(value.to_string())),
            Kind::StartGame if self.player != Player::One => Err(Refusal::WrongOpener),
            Kind::StartGame if previous != 0 => Err(Refusal::WrongPrevious(0)),
            Kind::StartGame => Ok(()),
            _ if !(1..=next_value(*STARTS.end())).contains(&value) => Err(Refusal::Unreachable(value)),
            _ if previous != 0 && next_value(previous) != value => {
                Err(Refusal::WrongValue { from: previous, expected: next_value(previous), given: value })
            }
            kind if kind != kind_for_value(value) => Err(Refusal::WrongKind(kind_for_value(value))),
            _ => Ok(()),
        }
    }

    /// This move and all that follow it.
    pub fn play_out(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |last| last.reply().ok())
    }
}

/// The move as a sentence, with its arithmetic.
impl fmt::Display for Move {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { kind, previous_move_value: previous, player, move_value: value } = *self;
        let addend = 3 * i64::from(value) - i64::from(previous);
        match kind {
            Kind::StartGame => return write!(formatter, "{player} starts with {value}"),
            _ if previous <= 1 => write!(formatter, "{player} has {value}")?,
            _ => write!(
                formatter,
                "{player}: ({previous} {} {}) / 3 = {value}",
                if addend < 0 { '-' } else { '+' },
                addend.abs()
            )?,
        }
        formatter.write_str(if kind == Kind::EndGame { ", and wins" } else { "" })
    }
}
