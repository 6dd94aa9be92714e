//! The default game, which puts each of its generations in the classic queue.
//!
//! The queue is a second write beside the ledger, so a generation goes in only once it is committed, and may go in
//! twice. Each is tagged, and the game remembers which have been taken out, so that a repeat is dropped on the way out.

mod queue;

use std::ops::Range;
use std::time::Duration;

use anyhow::Context as _;
use clap::Args;
use serde::{Deserialize, Serialize};
use tokio::runtime::Handle;
use uuid::Uuid;
use warren_api::Decimal;
use warren_api::classic::{Command, Tag};
use warren_events::ledger::{Decision, Next, NextTurn};
use warren_events::{Problem, ProblemKind, Status, time};
use warren_life::{BoardSize, GameState, Grid, Limits, Pattern, Rule};
use warren_service::{Context, Node, Profile, Standing};

pub use self::queue::serve;
use crate::board::Board;
use crate::controls::Controls;
use crate::happening::{Happening, Opening, Origin, Soup};
use crate::state::State;
use crate::{Life, problem};

const USUAL_INTERVAL_MS: u32 = 2_000;
const TEST_INTERVAL_MS: u32 = 20;
const TEST_SEED: u64 = 1;
const FULL_QUEUE_WAIT: Duration = Duration::from_secs(1);
/// Keeps a state, at 16 bytes a cell, well within the largest message.
const MOST_CELLS: u64 = 250_000;
/// Gaps come only from clearing the queue, and the oldest are of no more use.
const MOST_TAKEN_RANGES: usize = 64;

#[derive(Args, Clone)]
pub struct DefaultGameArgs {
    /// The size of the default game's random board, from its next reset
    #[arg(long, env = "WARREN_DEFAULT_BOARD", default_value = "10x10", value_name = "WxH")]
    default_board: BoardSize,
    /// The default game's rule. Without a grid, it plays on a torus of the board's size
    #[arg(long, env = "WARREN_DEFAULT_RULE", default_value = "B3/S23", value_name = "RULE")]
    default_rule: Rule,
    /// The time between its generations [default: 2000; 20 in the test profile]
    #[arg(long, env = "WARREN_DEFAULT_INTERVAL_MS", value_name = "MS", value_parser = clap::value_parser!(u32).range(10..))]
    default_interval_ms: Option<u32>,
    /// The seed of its board [default: a new one at each reset; 1 in the test profile]
    #[arg(long, env = "WARREN_DEFAULT_SEED", value_name = "SEED")]
    default_seed: Option<u64>,
}

impl DefaultGameArgs {
    pub fn interval(&self, profile: Profile) -> Duration {
        let usual = if profile == Profile::Test { TEST_INTERVAL_MS } else { USUAL_INTERVAL_MS };
        Duration::from_millis(self.default_interval_ms.unwrap_or(usual).into())
    }

    /// A newly seeded board.
    pub fn pattern(&self, profile: Profile) -> Result<Pattern, Problem> {
        self.soup(profile).pattern(self.rule(), &Limits::default())
    }

    fn soup(&self, profile: Profile) -> Soup {
        let seed = self.default_seed.or((profile == Profile::Test).then_some(TEST_SEED));
        Soup::new(self.default_board, None, seed.map(Decimal))
    }

    fn rule(&self) -> Rule {
        let BoardSize { width, height } = self.default_board;
        match self.default_rule.grid {
            Grid::Unbounded => {
                Rule { grid: Grid::Torus { width, height, shift_x: 0, shift_y: 0 }, ..self.default_rule }
            }
            _ => self.default_rule,
        }
    }
}

pub struct Setup {
    args: DefaultGameArgs,
    node: Node,
    runtime: Handle,
}

impl Setup {
    pub fn new(args: &DefaultGameArgs, node: &Node) -> anyhow::Result<Self> {
        let (width, height) = args.rule().grid.size();
        anyhow::ensure!(
            (1..=MOST_CELLS).contains(&width.saturating_mul(height)),
            "the default game needs a finite grid of at most {MOST_CELLS} cells (WARREN_DEFAULT_BOARD, WARREN_DEFAULT_RULE)"
        );
        args.pattern(node.profile).context("WARREN_DEFAULT_BOARD does not suit WARREN_DEFAULT_RULE")?;
        Ok(Self { args: args.clone(), node: node.clone(), runtime: Handle::current() })
    }

    fn of(life: &Life) -> Result<&Self, Problem> {
        life.classic.as_ref().ok_or_else(|| Problem::internal("there is no default game without a service"))
    }
}

/// The default game's dealings with the queue.
#[derive(Serialize, Deserialize)]
pub struct Feeding {
    epoch: Uuid,
    /// Whether the present generation is in the queue.
    pub queued: bool,
    /// Ranges, not one mark, since two requests can take their states in one order and tell us in the other.
    taken: Vec<Range<u64>>,
}

impl Feeding {
    fn new() -> Self {
        Self { epoch: Uuid::new_v4(), queued: false, taken: vec![] }
    }

    /// False for a repeat, and for a state from before a reset.
    fn take(&mut self, Tag { epoch, generation }: Tag) -> bool {
        if epoch != self.epoch || self.taken.iter().any(|range| range.contains(&generation)) {
            return false;
        }
        let place = self.taken.partition_point(|range| range.start < generation);
        self.taken.insert(place, generation..generation.saturating_add(1));
        let mut too_many = self.taken.len() > MOST_TAKEN_RANGES;
        self.taken.dedup_by(|later, earlier| {
            let merge = earlier.end == later.start || std::mem::take(&mut too_many);
            if merge {
                earlier.end = later.end;
            }
            merge
        });
        true
    }
}

pub fn decide(
    life: &Life,
    command: Command,
    game: Option<Standing<State>>,
    context: &Context,
) -> Result<Decision, Problem> {
    let Setup { args, node, .. } = Setup::of(life)?;
    let interval_ms = args.interval(node.profile).as_millis() as u32;
    let not_running = || Problem::bad_input("the default game is not running");
    let taken_already = || Problem::conflict("that state has been taken already");
    let Some(game) = game else {
        let (origin, rule) = (Origin::Random(args.soup(node.profile)), args.rule().to_string());
        let opening = Opening { origin, rule, generations: Decimal(0), interval_ms, jump: None, endless: true };
        return match command {
            Command::Start | Command::Reset => create(life, opening, matches!(command, Command::Start), context),
            Command::Stop => Err(not_running()),
            Command::Take(_) => Err(taken_already()),
        };
    };
    let mut controls = Controls::new(life, game, context);
    controls.state.interval_ms = interval_ms;
    match command {
        Command::Start => controls.start()?.ok_or_else(|| Problem::bad_input("the default game is running already")),
        Command::Stop => controls.stop()?.ok_or_else(not_running),
        Command::Reset => {
            (controls.status, controls.state.feeding) = (Status::Paused, Some(Feeding::new()));
            controls.begin_again(Happening::Randomize { rule: args.rule().to_string(), soup: args.soup(node.profile) })
        }
        Command::Take(tags) => {
            let feeding = controls.state.feeding.as_mut().ok_or_else(taken_already)?;
            tags.into_iter().all(|tag| feeding.take(tag)).then_some(()).ok_or_else(taken_already)?;
            let next = match controls.next() {
                Next::Turn(turn) if !controls.state.feeding.as_ref().is_some_and(|feeding| feeding.queued) => {
                    Next::Turn(NextTurn { due_at: None, ..turn })
                }
                next => next,
            };
            controls.state.decision(&[], None, next)
        }
    }
}

fn create(life: &Life, opening: Opening, start: bool, context: &Context) -> Result<Decision, Problem> {
    let board = Board::opened(life, &opening, context)?;
    let mut state = State::opened(&opening, &board, context)?;
    state.feeding = Some(Feeding::new());
    let next = if start { Next::Turn(state.turn()) } else { Next::Pause { reason: None } };
    state.decision(&[Happening::StartGame(opening)], Some(board.outcome()), next)
}

/// The turn that follows each committed generation. While the queue is full, the game waits.
pub fn feed_queue(life: &Life, mut state: State, context: &Context) -> Result<Decision, Problem> {
    let setup = Setup::of(life)?;
    let json = GameState::of(state.board(life, context)?.pattern(), &life.limits).map_err(problem)?;
    let json = serde_json::to_vec(&json).map_err(Problem::internal)?;
    let feeding = state.feeding.as_mut().ok_or_else(|| Problem::internal("only the default game feeds the queue"))?;
    let tag = Tag { epoch: feeding.epoch, generation: state.generation.0 as u64 };
    match setup.runtime.block_on(queue::put(&setup.node, json.into(), Some(tag))) {
        Ok(()) => feeding.queued = true,
        Err(problem) if problem.kind == ProblemKind::Overloaded => {
            state.due_at = time::after(time::now(), FULL_QUEUE_WAIT)
        }
        Err(problem) => return Err(problem),
    }
    // After a start or a wait, the next generation is a whole interval after this one went in.
    if feeding.queued && state.due_at <= time::now() {
        state.due_at = time::after(time::now(), Duration::from_millis(state.interval_ms.into()));
    }
    let next = Next::Turn(state.turn());
    state.decision(&[], None, next)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_generation_is_taken_once_in_any_order_and_only_in_its_epoch() {
        let mut feeding = Feeding::new();
        let epoch = feeding.epoch;
        let taken = [1, 0, 1, 3, 2, 0, 3].map(|generation| feeding.take(Tag { epoch, generation }));
        assert_eq!(taken, [true, true, false, true, true, false, false]);
        assert_eq!(feeding.taken.len(), 1);
        assert!(!feeding.take(Tag { epoch: Uuid::new_v4(), generation: 9 }));
    }

    #[test]
    fn gaps_do_not_pile_up() {
        let mut feeding = Feeding::new();
        let epoch = feeding.epoch;
        assert!((0..1_000).all(|step| feeding.take(Tag { epoch, generation: 2 * step })));
        assert_eq!(feeding.taken.len(), MOST_TAKEN_RANGES);
        assert!(!feeding.take(Tag { epoch, generation: 0 }));
    }
}
