//! A board in memory, and what each event does to it. Playing a game and replaying it both go through here.

use warren_api::Decimal;
use warren_api::life::{LifeEvent, Report, Restored, Soup};
use warren_events::{BlobId, Problem};
use warren_game::GameError;
use warren_life::{Automaton, Jump, Outcome, Universe, UniverseRun};

use crate::allowance::Allowance;
use crate::checkpoint::Snapshot;
use crate::{edits, game_rule, soup};

pub struct Board {
    stage: Stage,
    /// Generations to run, or 0.
    limit: u64,
    endless: bool,
    /// The engine of the latest [`step`](Self::step), for as long as it has the present board.
    last_step: Option<Box<Jump>>,
    pub allowance: Allowance,
}

enum Stage {
    /// Not run since it was set up or jumped to.
    Fresh(Universe),
    Running(Box<UniverseRun>),
}

impl Board {
    pub fn empty(limit: u64, endless: bool, allowance: Allowance) -> Self {
        Self { stage: Stage::Fresh(Universe::default()), limit, endless, last_step: None, allowance }
    }

    pub fn set_pattern(&mut self, pattern: Universe) {
        self.stage = Stage::Fresh(pattern);
        self.last_step = None;
    }

    pub fn forget_statistics(&mut self) {
        self.stage = Stage::Fresh(self.pattern().clone());
    }

    /// From now on, neither a limit nor a dead end stops [`advance`](Self::advance).
    pub fn ignore_endings(&mut self) {
        self.set_limit(0);
        self.set_endless(true);
    }

    pub fn set_soup(&mut self, soup: &Soup, rule: &Automaton) -> Result<(), GameError> {
        let pattern = soup::pattern(soup, rule, &self.allowance.limits, self.allowance.cancel_flag());
        self.set_pattern(pattern.map_err(|error| self.allowance.explain(error))?);
        Ok(())
    }

    /// Takes the bytes of a [`snapshot`](Self::snapshot).
    pub fn restore(&mut self, bytes: &[u8], is_run: bool) -> Result<(), GameError> {
        let allowance = &self.allowance;
        self.stage = if is_run {
            let run =
                UniverseRun::restore(bytes, &allowance.engine_options()).map_err(|error| allowance.explain(error))?;
            Stage::Running(run.into())
        } else {
            Stage::Fresh(Universe::from_bytes(bytes).map_err(|error| allowance.explain(error))?)
        };
        Ok(())
    }

    pub fn snapshot(&self) -> Snapshot {
        let (bytes, is_run) = match &self.stage {
            Stage::Fresh(pattern) => (pattern.to_bytes(), false),
            Stage::Running(run) => (run.save(), true),
        };
        Snapshot { bytes, is_run, outcome: self.outcome(), rule: self.pattern().rule.clone() }
    }

    pub fn pattern(&self) -> &Universe {
        match &self.stage {
            Stage::Fresh(pattern) => pattern,
            Stage::Running(run) => run.universe(),
        }
    }

    pub fn generation(&self) -> u128 {
        self.pattern().generation
    }

    pub fn has_ended(&self) -> bool {
        matches!(&self.stage, Stage::Running(run) if run.ending().is_some())
    }

    pub fn outcome(&self) -> Outcome {
        match &self.stage {
            Stage::Fresh(pattern) => pattern.outcome(),
            Stage::Running(run) => run.outcome(),
        }
    }

    /// The hash of the cells, the rule and the generation.
    pub fn hash(&self) -> BlobId {
        BlobId::of(&self.pattern().to_bytes())
    }

    pub fn report(&self) -> Report {
        Report { outcome: self.outcome(), board: self.hash() }
    }

    pub fn restored(&self, from_generation: u128, first_generation: u128) -> Restored {
        let pattern = self.pattern();
        Restored {
            from_generation: Decimal(from_generation),
            generation: Decimal(pattern.generation),
            first_generation: Decimal(first_generation),
            rule: pattern.rule.to_string(),
            population: pattern.cells.population().to_string(),
            board: self.hash(),
        }
    }

    /// Runs up to `generations` more, counting and watching for an ending, and tells where that led.
    pub fn advance(&mut self, generations: u64) -> Result<LifeEvent, GameError> {
        self.last_step = None;
        let allowance = &self.allowance;
        let run = match &mut self.stage {
            Stage::Running(run) => run,
            Stage::Fresh(pattern) => {
                let run = UniverseRun::new(pattern.clone(), self.limit, &allowance.engine_options());
                self.stage = Stage::Running(run.endless(self.endless).into());
                return self.advance(generations);
            }
        };
        let ending = run.advance(generations).map_err(|error| allowance.explain(error))?;
        if ending.is_some() {
            return Ok(LifeEvent::EndGame(self.report()));
        }
        let (births, deaths) = run.last_tick();
        Ok(LifeEvent::Generation {
            generation: Decimal(run.generation()),
            population: run.universe().cells.population().to_string(),
            births: Some(births.to_string()),
            deaths: Some(deaths.to_string()),
            step: None,
            peak_before_jump: None,
        })
    }

    /// Jumps in one go. Statistics cannot cover generations that were skipped, so they start afresh.
    pub fn jump(&mut self, to: u128) -> Result<(), GameError> {
        let generations =
            to.checked_sub(self.generation()).ok_or_else(|| Problem::bad_input("a jump cannot go back"))?;
        self.last_step = None;
        let reached = self.pattern().jump(generations, &self.allowance.engine_options(), &mut |_| ());
        self.set_pattern(reached.map_err(|error| self.allowance.explain(error))?);
        Ok(())
    }

    /// As [`jump`](Self::jump), for one of many short jumps in a row, which share an engine.
    pub fn step(&mut self, generations: u128) -> Result<(), GameError> {
        let last_step = self.last_step.take();
        let step = || {
            let mut jump = match last_step {
                Some(mut jump) => jump.extend(generations).map(|()| jump)?,
                None => Jump::new(self.pattern().clone(), generations, &self.allowance.engine_options())?.into(),
            };
            while !jump.is_finished() {
                jump.advance(u64::MAX)?;
            }
            jump.universe().map(|reached| (reached, jump))
        };
        let (reached, jump) = step().map_err(|error| self.allowance.explain(error))?;
        self.set_pattern(reached);
        self.last_step = Some(jump);
        Ok(())
    }

    /// Applies what a person did. What the rules then do is [`advance`](Self::advance) or [`jump`](Self::jump).
    pub fn apply(&mut self, event: &LifeEvent) -> Result<(), GameError> {
        self.apply_to_cells(event)?;
        if let LifeEvent::Change { generations, endless, .. } = event {
            if let Some(limit) = generations {
                self.set_limit(limit.0);
            }
            if let Some(endless) = endless {
                self.set_endless(*endless);
            }
        }
        Ok(())
    }

    /// As [`apply`](Self::apply), but the limit and `endless` stay as they are.
    pub fn apply_to_cells(&mut self, event: &LifeEvent) -> Result<(), GameError> {
        let pattern = self.pattern();
        let edited = match event {
            // An edit that changes no cell still clears the ending.
            LifeEvent::Start { .. } if self.has_ended() => Ok(pattern.clone()),
            LifeEvent::Cells { edits, .. } => edits::set_cells(pattern.clone(), edits),
            LifeEvent::Paste { pasted, .. } => edits::paste(pattern, pasted, &self.allowance),
            LifeEvent::Fill { filled, .. } => edits::fill(pattern, filled, &self.allowance),
            LifeEvent::Change { rule: Some(rule), rule_file, .. } => {
                Ok(pattern.with_rule(game_rule::recorded(rule, rule_file.as_deref())?))
            }
            LifeEvent::Reset { rule, rule_file, .. } => {
                let rule = game_rule::recorded(rule, rule_file.as_deref())?;
                self.set_pattern(Universe { rule, ..Universe::default() });
                return Ok(());
            }
            LifeEvent::Randomize { rule, rule_file, soup, .. } => {
                return self.set_soup(soup, &game_rule::recorded(rule, rule_file.as_deref())?);
            }
            _ => return Ok(()),
        };
        self.edit(edited.map_err(|error| self.allowance.explain(error))?);
        Ok(())
    }

    fn edit(&mut self, pattern: Universe) {
        self.last_step = None;
        match &mut self.stage {
            Stage::Fresh(old) => *old = pattern,
            Stage::Running(run) => run.edit(pattern),
        }
    }

    fn set_limit(&mut self, limit: u64) {
        self.limit = limit;
        if let Stage::Running(run) = &mut self.stage {
            run.set_limit(limit);
        }
    }

    fn set_endless(&mut self, endless: bool) {
        self.endless = endless;
        if let Stage::Running(run) = &mut self.stage {
            run.set_endless(endless);
        }
    }
}
