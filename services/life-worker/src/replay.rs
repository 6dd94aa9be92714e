//! Playing a game again, to check its events and its checkpoint.

use std::collections::BTreeMap;

use async_trait::async_trait;
use warren_api::life::LifeEvent;
use warren_events::{BlobId, Problem};
use warren_game::{Context, Depth, Game, GameError, Replay, check_same};

use crate::allowance::Room;
use crate::board::Board;
use crate::model::Life;
use crate::state::generation_after;
use crate::stored_board::StoredBoard;

pub struct LifeReplay {
    life: Life,
    /// Absent at [`Depth::EventsOnly`].
    replayed: Option<Replayed>,
    claim: Claim,
}

/// What the events say about the board as it is after them.
enum Claim {
    Hash(BlobId),
    Population(String),
    /// The board has been edited since they last said anything.
    Nothing,
}

struct Replayed {
    board: Board,
    /// The earliest generation since the last reset.
    first_generation: u128,
    jump_to: Option<u128>,
    /// The generations of the stored game's landmarks, with the board's hash once the replay has reached them.
    landmarks: BTreeMap<u128, Option<BlobId>>,
}

impl LifeReplay {
    pub async fn start(
        life: &Life,
        first: &LifeEvent,
        stored: Option<&Game<Life>>,
        depth: Depth,
        context: &Context,
    ) -> Result<Self, GameError> {
        let LifeEvent::StartGame(opening) = first else { return Err(one_opening()) };
        let mut replay = Self { life: life.clone(), replayed: None, claim: Claim::Nothing };
        if depth == Depth::EventsOnly {
            return Ok(replay);
        }
        let first_board = StoredBoard::of_opening(life, opening, Room::Generous, context).await?;
        let board = context.compute(|| first_board.build()).await?;
        let first_generation = board.generation();
        let has_first_generation = opening.format.is_none() || opening.first_generation.0 == first_generation;
        if !has_first_generation || opening.rule != board.pattern().rule.to_string() {
            return Err(flaw("the first board does not have the rule and the generation that START_GAME gives"));
        }
        let jump_to = opening.jump.map(|jump| generation_after(first_generation, jump.0)).transpose()?;
        let landmarks = stored.iter().flat_map(|game| &game.checkpoint.history.landmarks);
        let landmarks = landmarks.map(|(generation, _)| (generation.0, None)).collect();
        replay.replayed = Some(Replayed { board, first_generation, jump_to, landmarks });
        Ok(replay)
    }
}

#[async_trait]
impl Replay<Life> for LifeReplay {
    fn check_event(&mut self, event: &LifeEvent) -> Result<(), GameError> {
        match event {
            LifeEvent::StartGame(_) => return Err(one_opening()),
            LifeEvent::Generation { population, .. } => self.claim = Claim::Population(population.clone()),
            LifeEvent::Jumped(report) | LifeEvent::EndGame(report) => self.claim = Claim::Hash(report.board.clone()),
            LifeEvent::Start { .. }
            | LifeEvent::Stop { .. }
            | LifeEvent::Jump { .. }
            | LifeEvent::Change { rule: None, .. } => {}
            _ => self.claim = Claim::Nothing,
        }
        self.replayed.as_mut().map_or(Ok(()), |replayed| replayed.check_event(event))
    }

    async fn check_checkpoint(&mut self, stored: &Game<Life>, context: &Context) -> Result<(), GameError> {
        if let Some(replayed) = self.replayed.take() {
            self.claim = Claim::Hash(context.compute(move || replayed.check_end(stored)).await?);
        }
        let saved = StoredBoard::of_game(&self.life, stored, Room::Modest, context).await?;
        let check_saved_board = || {
            let board = saved.build()?;
            let is_as_claimed = match &self.claim {
                Claim::Hash(hash) => board.hash() == *hash,
                Claim::Population(population) => board.pattern().cells.population().to_string() == *population,
                Claim::Nothing => true,
            };
            if !is_as_claimed || board.pattern().rule.to_string() != stored.state.rule {
                return Err(flaw("the saved board is not the one that the events lead to"));
            }
            check_result(stored, &board)
        };
        context.compute(check_saved_board).await
    }
}

impl Replayed {
    fn check_event(&mut self, recorded: &LifeEvent) -> Result<(), GameError> {
        let computed = match recorded {
            LifeEvent::Generation { generation, .. } => self.run_to(generation.0)?,
            LifeEvent::Jumped(report) | LifeEvent::EndGame(report) => match self.jump_to.take() {
                // Only a run has an ending. If one follows a JUMP, the jump had failed and the game was started.
                Some(to) if report.outcome.ending.is_none() => {
                    let has_moved = to > self.board.generation();
                    self.board.jump(to)?;
                    if has_moved {
                        self.note_landmark();
                    }
                    return Ok(check_same(report, &self.board.report())?);
                }
                _ => self.run_to(report.outcome.generation.parse().map_err(Problem::bad_input)?)?,
            },
            input => return self.apply(input),
        };
        Ok(check_same(recorded, &computed)?)
    }

    fn apply(&mut self, input: &LifeEvent) -> Result<(), GameError> {
        match input {
            LifeEvent::Start { generation }
            | LifeEvent::Stop { generation, .. }
            | LifeEvent::Cells { generation, .. }
            | LifeEvent::Change { generation, .. }
            | LifeEvent::Jump { generation, .. } => {
                if generation.0 != self.board.generation() {
                    return Err(flaw(format!("the game was at generation {}", self.board.generation())));
                }
            }
            // A reset or a new soup.
            _ => {
                self.first_generation = 0;
                self.landmarks.values_mut().for_each(|hash| *hash = None);
            }
        }
        self.jump_to = match input {
            LifeEvent::Jump { to, .. } => Some(to.0),
            _ => None,
        };
        self.board.apply(input)
    }

    /// Stops at each landmark on the way.
    fn run_to(&mut self, generation: u128) -> Result<LifeEvent, GameError> {
        loop {
            let now = self.board.generation();
            let next_landmark = self.landmarks.keys().copied().find(|&landmark| landmark > now);
            let goal = next_landmark.map_or(generation, |landmark| landmark.min(generation));
            // A run can end without moving, as when its limit is lowered. It is still asked for one generation then.
            let generations = goal.saturating_sub(now).clamp(1, u64::MAX.into()) as u64;
            let reached = self.board.advance(generations)?;
            if self.board.generation() > now {
                self.note_landmark();
            }
            if self.board.generation() >= generation || self.board.has_ended() {
                return Ok(reached);
            }
        }
    }

    fn note_landmark(&mut self) {
        if let Some(hash) = self.landmarks.get_mut(&self.board.generation()) {
            *hash = Some(self.board.hash());
        }
    }

    /// Gives the hash that the saved board must have.
    fn check_end(self, stored: &Game<Life>) -> Result<BlobId, GameError> {
        check_result(stored, &self.board)?;
        if stored.state.first_generation.0 != self.first_generation {
            return Err(flaw(format!("the game's first generation is {}", self.first_generation)));
        }
        for (generation, hash) in &stored.checkpoint.history.landmarks {
            if self.landmarks.get(&generation.0).and_then(Option::as_ref) != Some(hash) {
                return Err(flaw(format!("the board kept from generation {} is not the game's", generation.0)));
            }
        }
        Ok(self.board.hash())
    }
}

fn check_result(stored: &Game<Life>, board: &Board) -> Result<(), GameError> {
    check_same(&stored.checkpoint.outcome, &board.outcome())
        .map_err(|difference| flaw(format!("in the stored result, {}", difference.detail)))
}

fn one_opening() -> GameError {
    flaw("a chain opens with one START_GAME")
}

fn flaw(reason: impl std::fmt::Display) -> GameError {
    Problem::bad_input(reason).into()
}
