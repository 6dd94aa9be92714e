//! What the events of a game of Life add up to. The cells are not here: they are in the checkpoint.

use serde::{Deserialize, Serialize};
use warren_api::Decimal;
use warren_api::life::{LifeEvent, LifeSettings, Opening, Origin, Report};
use warren_events::{BlobId, Problem, Status};
use warren_life::{Outcome, OutcomeEnding, Rule};

use crate::soup;

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct State {
    pub generation: Decimal<u128>,
    /// The earliest generation since the last reset.
    pub first_generation: Decimal<u128>,
    pub rule: String,
    /// Generations to run, or 0.
    pub limit: Decimal<u64>,
    pub endless: bool,
    /// 0 for flat out.
    pub interval_ms: u32,
    pub jump: Option<JumpUnderWay>,
    pub ending: Option<Ending>,
    /// The first board, which verification needs for as long as the game exists.
    pub input: Option<BlobId>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct JumpUnderWay {
    pub to: Decimal<u128>,
    /// The game was created for this jump, and finishes with it.
    pub finishes: bool,
}

/// Why the run is over. A new limit lets it go on after the first, but not after the second.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Ending {
    Limit,
    DeadEnd,
}

impl Ending {
    pub fn of(outcome: &Outcome) -> Option<Self> {
        outcome.ending.as_ref().map(|ending| if *ending == OutcomeEnding::Limit { Self::Limit } else { Self::DeadEnd })
    }
}

impl State {
    pub fn begin(opening: &Opening) -> Result<(Self, Status), Problem> {
        let generation = opening.first_generation;
        let jump_to = opening.jump.map(|jump| generation_after(generation.0, jump.0)).transpose()?;
        let state = Self {
            generation,
            first_generation: generation,
            rule: opening.rule.clone(),
            limit: opening.generations,
            endless: opening.endless,
            interval_ms: opening.interval_ms,
            jump: jump_to.map(|to| JumpUnderWay { to: Decimal(to), finishes: true }),
            ending: None,
            input: match &opening.origin {
                Origin::File { board } => Some(board.clone()),
                Origin::Random(_) => None,
            },
        };
        Ok((state, if opening.start { Status::Running } else { Status::Paused }))
    }

    pub fn evolve(&mut self, status: Status, event: &LifeEvent) -> Status {
        if status == Status::Failed {
            // Only a retry, which is the ledger's own event, takes up a failed jump again.
            self.jump = None;
        }
        let running_or_paused = if status == Status::Running { Status::Running } else { Status::Paused };
        match event {
            LifeEvent::StartGame(_) => status,
            LifeEvent::Start { .. } => {
                self.ending = None;
                Status::Running
            }
            LifeEvent::Stop { .. } => {
                self.jump = None;
                Status::Paused
            }
            LifeEvent::Generation { generation, .. } => {
                self.generation = *generation;
                running_or_paused
            }
            LifeEvent::Cells { .. } => {
                self.ending = None;
                running_or_paused
            }
            LifeEvent::Change { interval_ms, generations, rule, .. } => {
                self.change(*interval_ms, *generations, rule.as_deref());
                let changes_board = generations.is_some() || rule.is_some();
                let is_finished = if changes_board { self.ending.is_some() } else { status == Status::Finished };
                if is_finished && status != Status::Running { Status::Finished } else { running_or_paused }
            }
            LifeEvent::Reset { rule } => {
                self.start_over(rule.clone());
                Status::Paused
            }
            LifeEvent::Randomize { rule, soup } => {
                let was_jumping = self.jump.is_some();
                self.start_over(soup::rule_of(soup, rule));
                if was_jumping { Status::Paused } else { running_or_paused }
            }
            LifeEvent::Jump { to, .. } => {
                self.jump = Some(JumpUnderWay { to: *to, finishes: false });
                Status::Running
            }
            LifeEvent::Jumped(report) => {
                self.arrive(report);
                Status::Paused
            }
            LifeEvent::EndGame(report) => {
                self.arrive(report);
                Status::Finished
            }
        }
    }

    pub fn settings(&self) -> LifeSettings {
        LifeSettings {
            rule: self.rule.clone(),
            grid: self.rule.parse::<Rule>().unwrap_or_default().grid.into(),
            interval_ms: self.interval_ms,
            generations: self.limit,
            first_generation: self.first_generation,
            jumping_to: self.jump.map(|jump| jump.to),
        }
    }

    fn change(&mut self, interval_ms: Option<u32>, limit: Option<Decimal<u64>>, rule: Option<&str>) {
        self.interval_ms = interval_ms.unwrap_or(self.interval_ms);
        if let Some(rule) = rule {
            self.rule = rule.into();
            self.ending = None;
        }
        if let Some(limit) = limit {
            self.limit = limit;
            self.ending = self.ending.filter(|&ending| ending != Ending::Limit);
        }
    }

    fn start_over(&mut self, rule: String) {
        self.rule = rule;
        self.generation = Decimal(0);
        self.first_generation = Decimal(0);
        self.jump = None;
        self.ending = None;
    }

    fn arrive(&mut self, report: &Report) {
        // Verification refuses a report whose generation is not a number.
        self.generation = report.outcome.generation.parse().map_or(self.generation, Decimal);
        self.jump = None;
        self.ending = Ending::of(&report.outcome);
    }
}

pub fn generation_after(generation: u128, generations: u128) -> Result<u128, Problem> {
    generation
        .checked_add(generations)
        .ok_or_else(|| Problem::bad_input("that jump would pass the last generation, 2^128 - 1"))
}
