//! The controls of a game that exists: each records what was asked, and says whether the game runs on.

use std::ops::RangeInclusive;
use std::time::Duration;

use warren_api::Decimal;
use warren_api::life::{CellEdits, Jump, LifeChanges, Randomize};
use warren_events::ledger::{Decision, Next};
use warren_events::time::{self, Millis};
use warren_events::{Problem, Status};
use warren_life::{BoardSize, Pattern};
use warren_service::{Context, Standing};

use crate::board::{self, Board, generation_after};
use crate::happening::{Happening, Soup};
use crate::state::{History, JumpUnderWay, State};
use crate::{Life, problem};

const PACES_MS: RangeInclusive<u32> = 10..=6_000;
/// The edits are recorded in an event, and an event should stay a small message.
const MOST_CELLS: usize = 20_000;

pub fn pace(interval_ms: u32) -> Result<u32, Problem> {
    let (least, most) = (PACES_MS.start(), PACES_MS.end());
    let refusal =
        || Problem::bad_input(format!("`intervalMs` is from {least} to {most}, or 0 for flat out, not {interval_ms}"));
    (interval_ms == 0 || PACES_MS.contains(&interval_ms)).then_some(interval_ms).ok_or_else(refusal)
}

pub struct Controls<'a> {
    life: &'a Life,
    context: &'a Context<'a>,
    pub state: State,
    pub status: Status,
}

impl<'a> Controls<'a> {
    pub fn new(life: &'a Life, game: Standing<State>, context: &'a Context<'a>) -> Self {
        let (mut state, status) = (game.state, game.summary.status);
        // A jump that failed is over, unless the game is retried.
        state.jump.take_if(|_| status != Status::Running);
        Self { life, context, state, status }
    }

    pub fn start(mut self) -> Result<Option<Decision>, Problem> {
        if self.status == Status::Running {
            return Ok(None);
        }
        (self.status, self.state.due_at) = (Status::Running, time::now());
        let start = Happening::Start { generation: self.state.generation };
        if self.state.ended { self.record_on_board(start) } else { self.record(start) }.map(Some)
    }

    /// Never touches the board, so that it answers at once whatever is running.
    pub fn stop(mut self) -> Result<Option<Decision>, Problem> {
        if self.status != Status::Running {
            return Ok(None);
        }
        (self.status, self.state.jump) = (Status::Paused, None);
        let stop = Happening::Stop { generation: self.state.generation, reason: None };
        self.record(stop).map(Some)
    }

    pub fn step(mut self) -> Result<Decision, Problem> {
        let (mut board, generation) = (self.board()?, self.state.generation);
        let mut happenings = Vec::new();
        if self.state.ended {
            happenings.push(Happening::Start { generation });
            board.apply(&happenings[0])?;
        }
        happenings.push(board.advance(1)?);
        if !board.has_ended() && (self.status == Status::Running || self.state.ended) {
            happenings.push(Happening::Stop { generation: Decimal(board.generation()), reason: None });
        }
        self.status = Status::Paused;
        self.finish(&happenings, &board)
    }

    pub fn reset(mut self) -> Result<Decision, Problem> {
        self.status = Status::Paused;
        let reset = Happening::Reset { rule: self.state.rule.clone() };
        self.begin_again(reset)
    }

    pub fn randomize(self, wanted: Randomize) -> Result<Decision, Problem> {
        let size = match &wanted.random {
            Some(size) => size.parse().map_err(problem)?,
            None => BoardSize::usual_for(board::rule(&self.state.rule)?.grid),
        };
        let randomize =
            Happening::Randomize { rule: self.state.rule.clone(), soup: Soup::new(size, wanted.density, wanted.seed) };
        self.begin_again(randomize)
    }

    /// For what replaces the board, which then need not be loaded.
    pub fn begin_again(mut self, happening: Happening) -> Result<Decision, Problem> {
        if self.state.jump.take().is_some() {
            self.status = Status::Paused;
        }
        let mut board = self.state.board_of(Pattern::default(), self.life, self.context);
        board.apply(&happening)?;
        self.state.history = History::default();
        self.finish(&[happening], &board)
    }

    pub fn edit(self, edits: CellEdits) -> Result<Option<Decision>, Problem> {
        match edits.alive.len() + edits.dead.len() + edits.toggle.len() {
            0 => Ok(None),
            count if count > MOST_CELLS => {
                Err(Problem::past_limit(format!("one request sets at most {MOST_CELLS} cells, not {count}")))
            }
            _ => {
                let generation = self.state.generation;
                self.record_on_board(Happening::Cells { generation, edits }).map(Some)
            }
        }
    }

    pub fn jump(mut self, jump: Jump) -> Result<Decision, Problem> {
        self.refuse_during_jump()?;
        let generation = self.state.generation;
        let to = match (jump.generations, jump.to) {
            (Some(generations), None) => Decimal(generation_after(generation.0, generations.0)?),
            (None, Some(to)) if to >= generation => to,
            (None, Some(_)) => {
                let detail = format!(
                    "the game is at generation {}; for an earlier board, ask for `board?generation=`",
                    generation.0
                );
                return Err(Problem::conflict(detail));
            }
            _ => return Err(Problem::bad_input("give either `generations` or `to`")),
        };
        (self.status, self.state.jump) = (Status::Running, Some(JumpUnderWay { to, finishes: false }));
        self.record(Happening::Jump { generation, to })
    }

    pub fn change(mut self, changes: LifeChanges) -> Result<Option<Decision>, Problem> {
        self.refuse_during_jump()?;
        let rule = changes.rule.as_deref().map(board::rule).transpose()?.map(|rule| rule.to_string());
        let rule = rule.filter(|rule| *rule != self.state.rule);
        let interval_ms = changes.interval_ms.map(pace).transpose()?.filter(|&pace| pace != self.state.interval_ms);
        let generations = changes.generations.filter(|&limit| limit != self.state.limit);
        if let Some(interval_ms) = interval_ms {
            self.state.interval_ms = interval_ms;
            self.state.due_at = due_at_new_pace(self.state.due_at, interval_ms, time::now());
        }
        let on_board = rule.is_some() || generations.is_some();
        let change = Happening::Change { generation: self.state.generation, interval_ms, generations, rule };
        match (on_board, interval_ms) {
            (true, _) => self.record_on_board(change).map(Some),
            (false, Some(_)) => self.record(change).map(Some),
            (false, None) => Ok(None),
        }
    }

    fn refuse_during_jump(&self) -> Result<(), Problem> {
        match self.state.jump {
            Some(jump) => {
                Err(Problem::conflict(format!("the game is jumping to generation {}: wait, or stop it", jump.to.0)))
            }
            None => Ok(()),
        }
    }

    fn board(&self) -> Result<Board, Problem> {
        self.refuse_during_jump()?;
        self.state.board(self.life, self.context)
    }

    fn record(mut self, happening: Happening) -> Result<Decision, Problem> {
        let next = self.next();
        self.state.decision(&[happening], None, next)
    }

    fn record_on_board(self, happening: Happening) -> Result<Decision, Problem> {
        let mut board = self.board()?;
        board.apply(&happening)?;
        self.finish(&[happening], &board)
    }

    fn finish(mut self, happenings: &[Happening], board: &Board) -> Result<Decision, Problem> {
        self.state.checkpoint(board, self.context)?;
        self.status = match self.status {
            Status::Running => Status::Running,
            _ if board.has_ended() => Status::Finished,
            _ => Status::Paused,
        };
        let next = self.next();
        self.state.decision(happenings, Some(board.outcome()), next)
    }

    pub fn next(&self) -> Next {
        match self.status {
            Status::Running => Next::Turn(self.state.turn()),
            Status::Finished => Next::Finish,
            _ => Next::Pause { reason: None },
        }
    }
}

/// A generation that was due sooner than one new interval from now keeps its time.
fn due_at_new_pace(due_at: Millis, interval_ms: u32, now: Millis) -> Millis {
    due_at.clamp(now, time::after(now, Duration::from_millis(interval_ms.into())))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_pace_takes_hold_within_one_of_its_intervals() {
        for (due_at, interval_ms, expected) in
            [(7_000, 100, 1_100), (1_050, 100, 1_050), (0, 100, 1_000), (7_000, 0, 1_000)]
        {
            assert_eq!(due_at_new_pace(due_at, interval_ms, 1_000), expected);
        }
    }
}
