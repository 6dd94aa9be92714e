//! A board in memory, and what each event does to it.

use warren_api::Decimal;
use warren_api::life::CellEdits;
use warren_events::{BlobId, Problem};
use warren_life::{Limits, Options, Outcome, Pattern, Rule, Run};
use warren_service::Context;

use crate::happening::{Happening, Opening, Origin, Report};
use crate::{Life, problem};

pub struct Board {
    stage: Stage,
    /// Generations to run, or 0.
    limit: u64,
    endless: bool,
    /// The goal of the jump that is under way.
    pub jump_to: Option<u128>,
    options: Options,
    limits: Limits,
}

enum Stage {
    /// Not run since it was set up or jumped to. It may be far too large to run.
    Fresh(Pattern),
    Running(Box<Run>),
}

pub fn rule(text: &str) -> Result<Rule, Problem> {
    text.parse().map_err(problem)
}

impl Board {
    pub fn new(life: &Life, pattern: Pattern, limit: u64, endless: bool, context: &Context) -> Self {
        let (options, limits) = (life.options(context), life.limits);
        Self { stage: Stage::Fresh(pattern), limit, endless, jump_to: None, options, limits }
    }

    pub fn opened(life: &Life, opening: &Opening, context: &Context) -> Result<Self, Problem> {
        let pattern = match &opening.origin {
            Origin::File { board } => Pattern::from_bytes(&context.archive.load(board)?).map_err(problem)?,
            Origin::Random(soup) => soup.pattern(rule(&opening.rule)?, &life.limits)?,
        };
        Self::opened_with(life, opening, pattern, context)
    }

    pub fn opened_with(life: &Life, opening: &Opening, pattern: Pattern, context: &Context) -> Result<Self, Problem> {
        let mut board = Self::new(life, pattern, opening.generations.0, opening.endless, context);
        board.jump_to = opening.jump.map(|jump| generation_after(board.generation(), jump.0)).transpose()?;
        Ok(board)
    }

    /// The bytes, and whether they are a run's rather than a pattern's.
    pub fn save(&self) -> (Vec<u8>, bool) {
        match &self.stage {
            Stage::Fresh(pattern) => (pattern.to_bytes(), false),
            Stage::Running(run) => (run.save(), true),
        }
    }

    pub fn restore(&mut self, bytes: &[u8], is_run: bool) -> Result<(), Problem> {
        self.stage = if is_run {
            Stage::Running(Run::restore(bytes, &self.options).map_err(problem)?.into())
        } else {
            Stage::Fresh(Pattern::from_bytes(bytes).map_err(problem)?)
        };
        Ok(())
    }

    pub fn pattern(&self) -> &Pattern {
        match &self.stage {
            Stage::Fresh(pattern) => pattern,
            Stage::Running(run) => run.pattern(),
        }
    }

    pub fn generation(&self) -> u128 {
        self.pattern().generation
    }

    pub fn limit(&self) -> u64 {
        self.limit
    }

    pub fn has_ended(&self) -> bool {
        matches!(&self.stage, Stage::Running(run) if run.ending().is_some())
    }

    pub fn outcome(&self) -> Outcome {
        match &self.stage {
            Stage::Fresh(pattern) => Outcome::of(pattern),
            Stage::Running(run) => Outcome::of_run(run),
        }
    }

    pub fn report(&self) -> Report {
        Report { outcome: self.outcome(), board: BlobId::of(&self.pattern().to_bytes()) }
    }

    /// Runs up to `generations` more, counting and watching for an ending, and tells where that led.
    pub fn advance(&mut self, generations: u64) -> Result<Happening, Problem> {
        let run = match &mut self.stage {
            Stage::Running(run) => run,
            Stage::Fresh(pattern) => {
                let run = Run::new(pattern.clone(), self.limit, &self.options).map_err(problem)?.endless(self.endless);
                self.stage = Stage::Running(run.into());
                return self.advance(generations);
            }
        };
        if run.advance(generations).map_err(problem)?.is_some() {
            return Ok(Happening::EndGame(self.report()));
        }
        let (births, deaths) = run.last_tick();
        Ok(Happening::Generation {
            generation: Decimal(run.generation()),
            population: Decimal(run.population()),
            births: Decimal(births),
            deaths: Decimal(deaths),
        })
    }

    /// Statistics cannot cover generations that were skipped, so they start afresh.
    pub fn jump(&mut self, to: u128) -> Result<(), Problem> {
        let generations =
            to.checked_sub(self.generation()).ok_or_else(|| Problem::bad_input("a jump cannot go back"))?;
        let reached = warren_life::jump(self.pattern(), generations, &self.options, &mut |_| ()).map_err(problem)?;
        (self.stage, self.jump_to) = (Stage::Fresh(reached), None);
        Ok(())
    }

    /// Applies what a person did. What the rules then do is [`advance`](Self::advance) or [`jump`](Self::jump).
    pub fn apply(&mut self, happening: &Happening) -> Result<(), Problem> {
        match happening {
            Happening::Start { .. } if self.has_ended() => self.edit(self.pattern().clone())?,
            Happening::Stop { .. } => self.jump_to = None,
            Happening::Jump { to, .. } => self.jump_to = Some(to.0),
            Happening::Cells { edits, .. } => self.edit(edited(self.pattern().clone(), edits).map_err(problem)?)?,
            Happening::Change { generations, rule: new_rule, .. } => {
                if let Some(new_rule) = new_rule {
                    self.edit(self.pattern().with_rule(rule(new_rule)?))?;
                }
                if let Some(Decimal(limit)) = *generations {
                    self.limit = limit;
                    if let Stage::Running(run) = &mut self.stage {
                        run.set_limit(limit);
                    }
                }
            }
            Happening::Reset { rule: kept } => self.replace(Pattern { rule: rule(kept)?, ..Pattern::default() }),
            Happening::Randomize { rule: kept, soup } => self.replace(soup.pattern(rule(kept)?, &self.limits)?),
            _ => {}
        }
        Ok(())
    }

    fn edit(&mut self, pattern: Pattern) -> Result<(), Problem> {
        match &mut self.stage {
            Stage::Fresh(old) => *old = pattern,
            Stage::Running(run) => run.edit(pattern).map_err(problem)?,
        }
        Ok(())
    }

    fn replace(&mut self, pattern: Pattern) {
        (self.stage, self.jump_to) = (Stage::Fresh(pattern), None);
    }
}

pub fn generation_after(generation: u128, generations: u128) -> Result<u128, Problem> {
    generation
        .checked_add(generations)
        .ok_or_else(|| Problem::bad_input("that jump would pass the last generation, 2^128 - 1"))
}

fn edited(mut pattern: Pattern, edits: &CellEdits) -> Result<Pattern, warren_life::Error> {
    edits.alive.iter().try_for_each(|[x, y]| pattern.set(x.0, y.0, true))?;
    edits.dead.iter().try_for_each(|[x, y]| pattern.set(x.0, y.0, false))?;
    edits.toggle.iter().try_for_each(|[x, y]| pattern.toggle(x.0, y.0))?;
    Ok(pattern)
}
