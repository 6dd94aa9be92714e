//! The curve of a game's population. A flat-out run records few of its generations, so they are computed again.

use std::time::Duration;

use tokio::time::Instant;
use warren_api::life::{PopulationPoint, Populations, PopulationsQuery};
use warren_events::Problem;
use warren_game::{Answer, AnswerWriter, Context, Game, GameError};

use crate::board::Board;
use crate::model::Life;
use crate::past::{check_generation, nearest_board};
use crate::peak;
use crate::timeline::Timeline;

const DEFAULT_POINTS: u32 = 300;
const MOST_POINTS: u32 = 2_000;
/// A longer range has most likely been jumped, and visiting each of its generations would not end in time.
const LONGEST_EXACT_RANGE: u128 = 1 << 20;
/// A page asks for the curve whenever a run ends, so it gets what there is by then.
const TIME_LIMIT: Duration = Duration::from_secs(2);
const GENERATIONS_PER_TIME_CHECK: u128 = 256;

pub async fn answer(
    life: &Life,
    query: PopulationsQuery,
    game: &Game<Life>,
    context: &Context,
) -> Result<Answer, GameError> {
    let from = query.from.unwrap_or(game.state.first_generation).0;
    let to = query.to.unwrap_or(game.state.generation).0;
    check_generation(&game.state, from)?;
    check_generation(&game.state, to)?;
    if from > to {
        return Err(Problem::bad_input("`from` is after `to`").into());
    }
    let points = query.points.unwrap_or(DEFAULT_POINTS);
    if !(2..=MOST_POINTS).contains(&points) {
        return Err(Problem::bad_input(format!("`points` is from 2 to {MOST_POINTS}, not {points}")).into());
    }

    let timeline = Timeline::of_game(game, context).await?;
    let mut board = nearest_board(life, game, &timeline, &game.checkpoint.history, from, context).await?;
    let trace = || {
        timeline.play(&mut board, from)?;
        board.ignore_endings();
        let exact = to - from <= LONGEST_EXACT_RANGE;
        let tracer = Tracer { board, timeline: &timeline, exact, give_up_at: Instant::now() + TIME_LIMIT };
        Ok(AnswerWriter::new(context).json(&tracer.trace(to, points)?)?)
    };
    context.compute(trace).await
}

struct Tracer<'a> {
    board: Board,
    timeline: &'a Timeline,
    exact: bool,
    give_up_at: Instant,
}

impl Tracer<'_> {
    fn trace(mut self, to: u128, most_points: u32) -> Result<Populations, GameError> {
        let mut spacing = (to - self.board.generation()).div_ceil((most_points - 1).into());
        if !self.exact {
            // HashLife jumps fastest by a power of two.
            spacing = spacing.checked_next_power_of_two().unwrap_or(spacing);
        }
        let mut points = vec![self.point()];
        while self.board.generation() < to && self.has_time() {
            self.board.forget_statistics();
            self.advance(self.board.generation().saturating_add(spacing).min(to))?;
            points.push(self.point());
        }
        Ok(Populations { points, exact: self.exact, complete: self.board.generation() == to })
    }

    /// Stops short if the time is up.
    fn advance(&mut self, goal: u128) -> Result<(), GameError> {
        let timeline = self.timeline;
        let start = self.board.generation();
        for (at, edit) in timeline.edits().filter(|&(at, _)| at > start && at <= goal) {
            self.advance_unedited(at)?;
            if self.board.generation() < at {
                return Ok(());
            }
            self.board.apply_to_cells(edit)?;
        }
        self.advance_unedited(goal)
    }

    fn advance_unedited(&mut self, goal: u128) -> Result<(), GameError> {
        if !self.exact {
            return self.board.step(goal - self.board.generation());
        }
        while self.board.generation() < goal && self.has_time() {
            self.board.advance((goal - self.board.generation()).min(GENERATIONS_PER_TIME_CHECK) as u64)?;
        }
        Ok(())
    }

    fn has_time(&self) -> bool {
        Instant::now() < self.give_up_at
    }

    fn point(&self) -> PopulationPoint {
        let outcome = self.board.outcome();
        PopulationPoint {
            peak: peak::of(&outcome).into(),
            generation: outcome.generation,
            population: outcome.population,
        }
    }
}
