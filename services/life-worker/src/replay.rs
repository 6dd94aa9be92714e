//! Playing a game again, to check its events and its checkpoint.

use std::collections::BTreeMap;

use async_trait::async_trait;
use warren_api::Decimal;
use warren_api::life::{LifeEvent, Restored};
use warren_events::{BlobId, Problem};
use warren_game::{Context, Depth, Game, GameError, Replay, check_same};
use warren_life::Universe;

use crate::allowance::Room;
use crate::board::Board;
use crate::checkpoint::Checkpoint;
use crate::game_rule::RuleDetails;
use crate::model::Life;
use crate::peak;
use crate::state::generation_after;
use crate::stored_board::StoredBoard;
use crate::timeline::{Arrival, Timeline, generation_of_edit};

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
    peak_before_jump: Option<String>,
    timeline: Timeline,
    first_board: Universe,
    /// The board as it was reached before the latest edits, so that undoing them need not play the game again.
    before_edits: Option<Universe>,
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
        replay.replayed = Some(Replayed {
            first_board: board.pattern().clone(),
            board,
            first_generation,
            jump_to,
            landmarks,
            peak_before_jump: None,
            timeline: Timeline::new(first.clone(), context),
            before_edits: None,
        });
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
            LifeEvent::Undo(restored) | LifeEvent::Redo(restored) | LifeEvent::Rewind(restored) => {
                self.claim = Claim::Hash(restored.board.clone());
            }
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
            let rule = &board.pattern().rule;
            let has_its_rule = rule.to_string() == stored.state.rule && RuleDetails::of(rule) == stored.checkpoint.rule;
            if !is_as_claimed || !has_its_rule {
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
            LifeEvent::Generation { step: Some(step), .. } => self.step(step.0)?,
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
            LifeEvent::Undo(restored) | LifeEvent::Redo(restored) | LifeEvent::Rewind(restored) => {
                return self.restore(recorded, restored);
            }
            input => return self.apply(input),
        };
        Ok(check_same(recorded, &computed)?)
    }

    fn apply(&mut self, input: &LifeEvent) -> Result<(), GameError> {
        match input {
            LifeEvent::Start { generation }
            | LifeEvent::Stop { generation, .. }
            | LifeEvent::Cells { generation, .. }
            | LifeEvent::Paste { generation, .. }
            | LifeEvent::Fill { generation, .. }
            | LifeEvent::Change { generation, .. }
            | LifeEvent::Jump { generation, .. } => self.check_generation(*generation)?,
            LifeEvent::Reset { from_generation, .. } | LifeEvent::Randomize { from_generation, .. } => {
                from_generation.map_or(Ok(()), |from| self.check_generation(from))?;
                self.first_generation = 0;
                self.peak_before_jump = None;
                self.retain_landmarks(|_| false);
            }
            _ => {}
        }
        if let LifeEvent::Jump { peak_before_jump: Some(recorded), .. } = input
            && *recorded != self.note_peak()
        {
            return Err(flaw("`peakBeforeJump` is not the highest population that the game had"));
        }
        if generation_of_edit(input).is_some_and(|generation| generation > self.timeline.generation_of_last_edit()) {
            self.before_edits = Some(self.board.pattern().clone());
        }
        self.jump_to = match input {
            LifeEvent::Jump { to, .. } => Some(to.0),
            _ => None,
        };
        self.timeline.add(input)?;
        self.board.apply(input)
    }

    fn check_generation(&self, generation: Decimal<u128>) -> Result<(), GameError> {
        if generation.0 != self.board.generation() {
            return Err(flaw(format!("the game was at generation {}", self.board.generation())));
        }
        Ok(())
    }

    /// For a jump that is about to begin.
    fn note_peak(&mut self) -> String {
        let peak = peak::before_jump(self.peak_before_jump.as_deref(), &self.board.outcome());
        self.peak_before_jump = Some(peak.clone());
        peak
    }

    /// A tick that is a jump.
    fn step(&mut self, generations: u128) -> Result<LifeEvent, GameError> {
        if generations == 0 {
            return Err(flaw("a `step` is at least 1"));
        }
        let peak = self.note_peak();
        self.board.step(generations)?;
        self.note_landmark();
        Ok(LifeEvent::Generation {
            generation: Decimal(self.board.generation()),
            population: self.board.pattern().cells.population().to_string(),
            births: None,
            deaths: None,
            step: Some(Decimal(generations)),
            peak_before_jump: Some(peak),
        })
    }

    /// `recorded` is what `event`, an undo, a redo or a rewind, says.
    fn restore(&mut self, event: &LifeEvent, recorded: &Restored) -> Result<(), GameError> {
        self.check_generation(recorded.from_generation)?;
        let from = self.board.generation();
        if matches!(event, LifeEvent::Rewind(_)) && recorded.generation.0 > from {
            return Err(flaw("a rewind cannot go forward"));
        }
        let arrival = self.timeline.add(event)?.expect("such an event leads somewhere");
        self.retain_landmarks(|generation| arrival.keeps_landmark(generation));
        self.go_to(&arrival)?;
        self.jump_to = None;
        self.peak_before_jump = None;
        Ok(check_same(recorded, &self.board.restored(from, self.first_generation))?)
    }

    fn go_to(&mut self, arrival: &Arrival) -> Result<(), GameError> {
        match (&self.before_edits, self.timeline.origin()) {
            (Some(board), _) => self.board.set_pattern(board.clone()),
            (None, LifeEvent::StartGame(_)) => self.board.set_pattern(self.first_board.clone()),
            (None, reset) => self.board.apply(reset)?,
        }
        if !arrival.has_same_origin() {
            self.first_generation = self.board.generation();
        }
        self.timeline.play(&mut self.board, arrival.generation)
    }

    /// Forgets the boards that were noted at all other generations.
    fn retain_landmarks(&mut self, is_kept: impl Fn(u128) -> bool) {
        self.before_edits.take_if(|board| !is_kept(board.generation));
        for (generation, hash) in &mut self.landmarks {
            hash.take_if(|_| !is_kept(*generation));
        }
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
        let Checkpoint { can_undo, can_redo, .. } = stored.checkpoint;
        if (can_undo && !self.timeline.can_undo()) || can_redo != self.timeline.can_redo() {
            return Err(flaw("`canUndo` and `canRedo` are not what the events give"));
        }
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
