//! The commands of a game that exists. Each gives the events that record what was asked.

use warren_api::Decimal;
use warren_api::life::{
    Area, CellChanges, Fill, Filled, Filling, Jump, LifeEvent, MOST_CELLS, Paste, Randomize, Rewind, SettingChanges,
};
use warren_events::{Payload, Problem, Status};
use warren_game::{Context, Decision, Game, GameError};
use warren_life::{Automaton, BoardSize};

use crate::allowance::{Allowance, Room};
use crate::board::Board;
use crate::checkpoint::Checkpoint;
use crate::create::{check_interval, check_step_size};
use crate::error::problem;
use crate::game_rule::RuleDetails;
use crate::model::Life;
use crate::state::generation_after;
use crate::stored_board::StoredBoard;
use crate::timeline::is_undoable;
use crate::{game_rule, paste, peak, restore, soup};

/// `None` if there is nothing to change.
type Decided = Result<Option<Decision<Life>>, GameError>;

pub struct Commands<'a> {
    pub life: &'a Life,
    pub game: &'a Game<Life>,
    pub context: &'a Context,
}

impl Commands<'_> {
    pub async fn start(&self) -> Decided {
        if self.is_running() {
            return Ok(None);
        }
        let start = LifeEvent::Start { generation: self.game.state.generation };
        if self.game.state.ending.is_some() { self.apply_to_board(start).await } else { self.record(start) }
    }

    /// Never touches the board, so that it answers at once whatever is running.
    pub fn stop(&self) -> Decided {
        if !self.is_running() {
            return Ok(None);
        }
        self.record(LifeEvent::Stop { generation: self.game.state.generation, reason: None })
    }

    /// Leaves the game paused, or finished. A step of several generations is a jump, which pauses when it arrives.
    pub async fn step(&self) -> Decided {
        if self.game.state.step_size.0 > 1 {
            return self.jump(Jump { generations: Some(self.game.state.step_size), to: None });
        }
        let had_ended = self.game.state.ending.is_some();
        let step = |board: &mut Board| {
            let mut events = Vec::new();
            if had_ended {
                let start = LifeEvent::Start { generation: self.game.state.generation };
                board.apply(&start)?;
                events.push(start);
            }
            events.push(board.advance(1)?);
            if !board.has_ended() && (had_ended || self.is_running()) {
                events.push(LifeEvent::Stop { generation: Decimal(board.generation()), reason: None });
            }
            Ok(events)
        };
        self.work_on_board(step).await
    }

    pub async fn reset(&self) -> Decided {
        let from_generation = Some(self.game.state.generation);
        let rule_file = game_rule::file_to_record(&self.rule().await?);
        self.start_over(LifeEvent::Reset { rule: self.game.state.rule.clone(), rule_file, from_generation }, 0).await
    }

    pub async fn randomize(&self, wanted: Randomize) -> Decided {
        let rule = self.rule().await?;
        let rule_file = game_rule::file_to_record(&rule);
        let size = match &wanted.random {
            Some(size) => size.parse().map_err(problem)?,
            None => BoardSize::usual_for(rule.grid()),
        };
        let soup = soup::describe(size, wanted.density, wanted.seed, &self.context.host.random);
        let from_generation = Some(self.game.state.generation);
        let event = LifeEvent::Randomize { rule: rule.to_string(), rule_file, from_generation, soup };
        self.start_over(event, size.memory_bytes()).await
    }

    pub async fn edit(&self, edits: CellChanges) -> Decided {
        match edits.alive.len() + edits.dead.len() + edits.toggle.len() + edits.states.len() {
            0 => Ok(None),
            count if count > MOST_CELLS => {
                Err(Problem::past_limit(format!("one request sets at most {MOST_CELLS} cells, not {count}")).into())
            }
            _ => self.apply_to_board(LifeEvent::Cells { generation: self.game.state.generation, edits }).await,
        }
    }

    pub async fn paste(&self, paste: Paste, file: Option<Payload>) -> Decided {
        let pasted = paste::describe(self.life, paste, file, &self.rule().await?, self.context).await?;
        self.apply_to_board(LifeEvent::Paste { generation: self.game.state.generation, pasted }).await
    }

    pub async fn fill(&self, fill: Fill) -> Decided {
        let filling = match (fill.state, fill.density, fill.seed) {
            (state, None, None) => Filling::Solid { state: state.unwrap_or(1) },
            (None, Some(density), seed) => {
                let seed = seed.unwrap_or_else(|| Decimal(self.context.host.random.value()));
                Filling::Random { density: Decimal(density), seed }
            }
            _ => return Err(Problem::bad_input("give either `state`, or `density` and perhaps `seed`").into()),
        };
        let filled = Filled { area: Area { x: fill.x, y: fill.y, width: fill.width, height: fill.height }, filling };
        self.apply_to_board(LifeEvent::Fill { generation: self.game.state.generation, filled }).await
    }

    pub async fn undo(&self) -> Decided {
        restore::undo(self.life, self.game, self.context).await.map(Some)
    }

    pub async fn redo(&self) -> Decided {
        restore::redo(self.life, self.game, self.context).await.map(Some)
    }

    pub async fn rewind(&self, rewind: Rewind) -> Decided {
        restore::rewind(self.life, self.game, rewind.generation.map(|generation| generation.0), self.context).await
    }

    pub fn jump(&self, jump: Jump) -> Decided {
        self.refuse_during_jump()?;
        let generation = self.game.state.generation;
        let to = match (jump.generations, jump.to) {
            (Some(generations), None) => Decimal(generation_after(generation.0, generations.0)?),
            (None, Some(to)) if to >= generation => to,
            (None, Some(_)) => {
                let now = generation.0;
                let detail =
                    format!("the game is at generation {now}; for an earlier board, ask for `board?generation=`");
                return Err(Problem::conflict(detail).into());
            }
            _ => return Err(Problem::bad_input("give either `generations` or `to`").into()),
        };
        let peak = peak::before_jump(self.game.state.peak_before_jump.as_deref(), &self.game.checkpoint.outcome);
        self.record(LifeEvent::Jump { generation, to, peak_before_jump: Some(peak) })
    }

    /// The event holds only what differs from before.
    pub async fn change(&self, changes: SettingChanges) -> Decided {
        self.refuse_during_jump()?;
        let state = &self.game.state;
        let rule = game_rule::requested(changes.rule.as_deref(), &self.life.rule_folders, self.context).await?;
        // Names are not enough to compare, since a new rule file may have the same name as the old one.
        let rule =
            rule.filter(|rule| rule.to_string() != state.rule || RuleDetails::of(rule) != self.game.checkpoint.rule);
        let rule_file = rule.as_ref().and_then(game_rule::file_to_record);
        let rule = rule.map(|rule| rule.to_string());
        let interval_ms = changes.interval_ms.map(|interval| check_interval(interval, self.context)).transpose()?;
        let interval_ms = interval_ms.filter(|&interval| interval != state.interval_ms);
        let generations = changes.generations.filter(|&limit| limit != state.limit);
        let endless = changes.endless.filter(|&endless| endless != state.endless);
        let step_size = changes.step_size.map(check_step_size).transpose()?.filter(|&size| size != state.step_size);
        let changes_board = rule.is_some() || generations.is_some() || endless.is_some();
        let changes_pace = interval_ms.is_some() || step_size.is_some();
        let generation = state.generation;
        let change = LifeEvent::Change { generation, interval_ms, generations, rule, rule_file, endless, step_size };
        match (changes_board, changes_pace) {
            (true, _) => self.apply_to_board(change).await,
            (false, true) => self.record(change),
            (false, false) => Ok(None),
        }
    }

    async fn rule(&self) -> Result<Automaton, Problem> {
        self.game.checkpoint.rule.load(&self.game.state.rule, self.context).await
    }

    fn is_running(&self) -> bool {
        self.game.status == Status::Running
    }

    fn refuse_during_jump(&self) -> Result<(), Problem> {
        let Some(jump) = self.game.state.jump.filter(|_| self.is_running()) else { return Ok(()) };
        Err(Problem::conflict(format!("the game is jumping to generation {}: wait, or stop it", jump.to.0)))
    }

    /// Any command that is accepted ends the jump before it, whether that was running or had failed.
    fn checkpoint(&self) -> Checkpoint {
        Checkpoint { jump_progress: None, ..self.game.checkpoint.clone() }
    }

    /// For an event that leaves the board as it is.
    fn record(&self, event: LifeEvent) -> Decided {
        Ok(Some(Decision { events: vec![event], checkpoint: self.checkpoint() }))
    }

    async fn apply_to_board(&self, event: LifeEvent) -> Decided {
        self.work_on_board(|board| board.apply(&event).map(|()| vec![event])).await
    }

    async fn work_on_board(&self, work: impl FnOnce(&mut Board) -> Result<Vec<LifeEvent>, GameError>) -> Decided {
        self.refuse_during_jump()?;
        let stored = StoredBoard::of_game(self.life, self.game, Room::Modest, self.context).await?;
        let compute = || {
            let mut board = stored.build()?;
            let events = work(&mut board)?;
            Ok::<_, GameError>((events, board.snapshot(), board.allowance))
        };
        let (events, snapshot, _allowance) = self.context.compute(compute).await?;
        let mut checkpoint = self.checkpoint();
        if events.iter().any(|event| matches!(event, LifeEvent::Change { rule: Some(_), .. })) {
            checkpoint.rule.change_to(&snapshot.rule, self.context).await?;
        }
        checkpoint.replace_board(snapshot, self.context).await?;
        Ok(Some(decision_on_board(events, checkpoint)))
    }

    /// For an event that replaces the board, which therefore need not be loaded.
    async fn start_over(&self, event: LifeEvent, board_bytes: u64) -> Decided {
        let allowance = Allowance::reserve(self.life, board_bytes, Room::Modest, self.context).await?;
        let mut board = Board::empty(self.game.state.limit.0, self.game.state.endless, allowance);
        let snapshot = self.context.compute(|| board.apply(&event).map(|()| board.snapshot())).await?;
        Ok(Some(decision_on_board(vec![event], Checkpoint::new(snapshot, self.context).await?)))
    }
}

fn decision_on_board(events: Vec<LifeEvent>, mut checkpoint: Checkpoint) -> Decision<Life> {
    if events.iter().any(is_undoable) {
        checkpoint.can_undo = true;
        checkpoint.can_redo = false;
    }
    Decision { events, checkpoint }
}
