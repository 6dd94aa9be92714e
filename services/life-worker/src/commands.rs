//! Creating a game, and handing every other command to its controls.

use warren_api::classic::DEFAULT_GAME;
use warren_api::life::{Command, NewLife};
use warren_events::ledger::{Decision, Next};
use warren_events::{Payload, Problem, time};
use warren_life::{BuiltIn, Pattern, Rule};
use warren_service::{Context, Standing};

use crate::board::{self, Board};
use crate::controls::{Controls, pace};
use crate::happening::{Happening, Opening, Origin, Soup};
use crate::state::State;
use crate::{Life, classic, problem};

/// No name of a built-in pattern is longer.
const LONGEST_NAME: usize = 64;

pub fn decide(
    life: &Life,
    command: Command,
    game: Option<Standing<State>>,
    context: &Context,
) -> Result<Option<Decision>, Problem> {
    let controls = |game| {
        if context.game_id == DEFAULT_GAME {
            return Err(Problem::conflict("the default game is controlled by POST /start, /stop and /reset"));
        }
        Ok(Controls::new(life, context.existing(game)?, context))
    };
    match command {
        Command::Create { settings, file } => create(life, settings, file, context).map(Some),
        Command::Classic(command) => classic::decide(life, command, game, context).map(Some),
        Command::Start => controls(game)?.start(),
        Command::Stop => controls(game)?.stop(),
        Command::Step => controls(game)?.step().map(Some),
        Command::Reset => controls(game)?.reset().map(Some),
        Command::Randomize(wanted) => controls(game)?.randomize(wanted).map(Some),
        Command::Cells(edits) => controls(game)?.edit(edits),
        Command::Jump(jump) => controls(game)?.jump(jump).map(Some),
        Command::Change(changes) => controls(game)?.change(changes),
    }
}

fn create(life: &Life, settings: NewLife, file: Option<Payload>, context: &Context) -> Result<Decision, Problem> {
    let (generations, interval_ms) =
        (settings.generations.unwrap_or_default(), pace(settings.interval_ms.unwrap_or(0))?);
    let (start, endless) = (settings.start.unwrap_or(true), settings.endless.unwrap_or(false));
    if settings.jump.is_some() && (generations.0 > 0 || endless || interval_ms > 0 || !start) {
        return Err(Problem::bad_input(
            "`jump` goes straight to its end, and takes no `generations`, `endless`, `intervalMs` or `start`",
        ));
    }
    let rule = settings.rule.as_deref().map(board::rule).transpose()?;
    let (origin, pattern) = match (file, &settings.random) {
        (None, Some(size)) => {
            let soup = Soup::new(size.parse().map_err(problem)?, settings.density, settings.seed);
            let pattern = soup.pattern(rule.unwrap_or_default(), &life.limits)?;
            (Origin::Random(soup), pattern)
        }
        (Some(_), None) if settings.density.is_some() || settings.seed.is_some() => {
            return Err(Problem::bad_input("`density` and `seed` are for a `random` board, not for a pattern"));
        }
        (Some(file), None) => {
            let pattern = read(life, &context.unpack(&file)?, rule)?;
            (Origin::File { board: context.archive.store(pattern.to_bytes().into())? }, pattern)
        }
        (Some(_), Some(_)) => return Err(Problem::bad_input("give a pattern or `random`, not both")),
        (None, None) => {
            return Err(Problem::bad_input(
                "give a pattern file as the body, or `pattern`, or `random` such as 160x90",
            ));
        }
    };
    let opening =
        Opening { origin, rule: pattern.rule.to_string(), generations, interval_ms, jump: settings.jump, endless };
    let board = Board::opened_with(life, &opening, pattern, context)?;
    let mut state = State::opened(&opening, &board, context)?;
    state.due_at = time::now();
    let next = if start { Next::Turn(state.turn()) } else { Next::Pause { reason: None } };
    state.decision(&[Happening::StartGame(opening)], Some(board.outcome()), next)
}

fn read(life: &Life, file: &[u8], rule: Option<Rule>) -> Result<Pattern, Problem> {
    let name = str::from_utf8(file).ok().filter(|_| file.len() <= LONGEST_NAME);
    match name.and_then(|name| BuiltIn::find(name.trim())) {
        Some(built_in) => built_in.pattern(rule),
        None => warren_life::read(file, rule, &life.limits),
    }
    .map_err(problem)
}
