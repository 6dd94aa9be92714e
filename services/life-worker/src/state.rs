//! What the events of a game of Life add up to. The cells are not here: they are in the checkpoint.

use serde::{Deserialize, Serialize};
use warren_api::Decimal;
use warren_api::life::{LifeEvent, LifeSettings, Opening, Origin, Report, Restored};
use warren_events::{BlobId, Problem, Status};
use warren_life::{Outcome, OutcomeEnding};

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
    /// Generations in each paced tick.
    #[serde(default = "LifeSettings::default_step_size")]
    pub step_size: Decimal<u128>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub peak_before_jump: Option<String>,
    /// The name, author and comments of the game's file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub notes: Option<BlobId>,
    /// About the game's file.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct JumpUnderWay {
    pub to: Decimal<u128>,
    /// The game was created for this jump, and finishes with it.
    pub finishes: bool,
}

/// Why the run is over.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Ending {
    /// A new limit lets the run go on.
    Limit,
    /// Setting `endless` lets the run go on.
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
            step_size: opening.step_size.unwrap_or_else(LifeSettings::default_step_size),
            peak_before_jump: None,
            notes: opening.notes.clone(),
            warnings: opening.warnings.clone(),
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
            LifeEvent::Generation { generation, peak_before_jump, .. } => {
                self.generation = *generation;
                self.note_peak(peak_before_jump);
                running_or_paused
            }
            LifeEvent::Cells { .. } | LifeEvent::Paste { .. } | LifeEvent::Fill { .. } => {
                self.ending = None;
                running_or_paused
            }
            LifeEvent::Undo(restored) | LifeEvent::Redo(restored) | LifeEvent::Rewind(restored) => {
                self.restore(restored);
                Status::Paused
            }
            LifeEvent::Change { interval_ms, generations, rule, endless, step_size, .. } => {
                self.interval_ms = interval_ms.unwrap_or(self.interval_ms);
                self.step_size = step_size.unwrap_or(self.step_size);
                self.change_run(*generations, rule.as_deref(), *endless);
                let changes_board = generations.is_some() || rule.is_some() || endless.is_some();
                let is_finished = if changes_board { self.ending.is_some() } else { status == Status::Finished };
                if is_finished && status != Status::Running { Status::Finished } else { running_or_paused }
            }
            LifeEvent::Reset { rule, .. } => {
                self.start_over(rule.clone());
                Status::Paused
            }
            LifeEvent::Randomize { rule, soup, .. } => {
                let was_jumping = self.jump.is_some();
                self.start_over(soup::rule_of(soup, rule));
                if was_jumping { Status::Paused } else { running_or_paused }
            }
            LifeEvent::Jump { to, peak_before_jump, .. } => {
                self.note_peak(peak_before_jump);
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

    /// Whether each tick is a jump.
    pub fn ticks_are_jumps(&self) -> bool {
        self.interval_ms > 0 && self.step_size.0 > 1
    }

    /// Where a game whose ticks are jumps reaches its limit. Jumps keep no count, so it counts from the first board.
    pub fn last_generation_of_ticks(&self) -> Option<u128> {
        (self.limit.0 > 0).then(|| self.first_generation.0.saturating_add(self.limit.0.into()))
    }

    fn change_run(&mut self, limit: Option<Decimal<u64>>, rule: Option<&str>, endless: Option<bool>) {
        if let Some(endless) = endless {
            self.endless = endless;
            self.ending = self.ending.filter(|&ending| ending != Ending::DeadEnd);
        }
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
        self.peak_before_jump = None;
    }

    fn restore(&mut self, restored: &Restored) {
        self.start_over(restored.rule.clone());
        self.generation = restored.generation;
        self.first_generation = restored.first_generation;
    }

    fn note_peak(&mut self, peak_before_jump: &Option<String>) {
        if peak_before_jump.is_some() {
            self.peak_before_jump.clone_from(peak_before_jump);
        }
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
