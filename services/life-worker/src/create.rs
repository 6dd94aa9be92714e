//! Creating a game.

use warren_api::life::{INTERVALS_MS, LARGEST_STEP, LifeEvent, LifeSetup, Opening, Origin};
use warren_api::{Decimal, FORMAT};
use warren_events::{BlobId, Payload, Problem};
use warren_game::{Context, Decision, GameError};
use warren_life::{Automaton, Notes, PatternFile};

use crate::allowance::{Allowance, Room};
use crate::board::Board;
use crate::checkpoint::Checkpoint;
use crate::error::problem;
use crate::model::Life;
use crate::{game_rule, pattern_file, soup};

pub async fn create(
    life: &Life,
    settings: LifeSetup,
    file: Option<Payload>,
    context: &Context,
) -> Result<Decision<Life>, GameError> {
    let generations = settings.generations.unwrap_or_default();
    let interval_ms = check_interval(settings.interval_ms.unwrap_or(0), context)?;
    let step_size = settings.step_size.map(check_step_size).transpose()?;
    let start = settings.start.unwrap_or(true);
    let endless = settings.endless.unwrap_or(false);
    if settings.jump.is_some() && (generations.0 > 0 || endless || interval_ms > 0 || !start) {
        return refuse(
            "`jump` goes straight to its end, and takes no `generations`, `endless`, `intervalMs` or `start`",
        );
    }
    let rule = game_rule::requested(settings.rule.as_deref(), &life.rule_folders, context).await?;
    let (source, board_bytes) = match (file, &settings.random) {
        (None, Some(size)) => {
            let size = size.parse().map_err(problem)?;
            let soup = soup::describe(size, settings.density, settings.seed, &context.host.random);
            (Source::Soup(soup), size.memory_bytes())
        }
        (Some(_), None) if settings.density.is_some() || settings.seed.is_some() => {
            return refuse("`density` and `seed` are for a `random` board, not for a pattern");
        }
        (Some(file), None) => {
            let file = context.unpack(&file).await?;
            let board_bytes = pattern_file::board_bytes(&file);
            (Source::File(file), board_bytes)
        }
        (Some(_), Some(_)) => return refuse("give a pattern or `random`, not both"),
        (None, None) => return refuse("give a pattern file as the body, or `pattern`, or `random` such as 160x90"),
    };

    let allowance = Allowance::reserve(life, board_bytes, Room::Modest, context).await?;
    let mut board = Board::empty(generations.0, endless, allowance);
    let build = || {
        let PatternFile { universe, notes, warnings, .. } = source.read(rule, life, &board.allowance)?;
        board.set_pattern(universe);
        Ok::<_, GameError>((board.snapshot(), notes, warnings))
    };
    let (snapshot, notes, warnings) = context.compute(build).await?;
    let mut checkpoint = Checkpoint::new(snapshot, context).await?;
    checkpoint.is_from_file = matches!(source, Source::File(_));
    let rule_file = if checkpoint.is_from_file { None } else { game_rule::file_to_record(&board.pattern().rule) };
    let origin = match (source, &checkpoint.board.bytes) {
        (Source::Soup(soup), _) => Origin::Random(soup),
        (Source::File(_), Payload::Blob(board)) => Origin::File { board: board.clone() },
        (Source::File(_), Payload::Inline(bytes)) => Origin::File { board: context.store(bytes.0.clone()).await? },
    };
    let opening = Opening {
        origin,
        rule: board.pattern().rule.to_string(),
        rule_file,
        generations,
        interval_ms,
        jump: settings.jump,
        endless,
        format: Some(FORMAT),
        start,
        first_generation: Decimal(board.generation()),
        step_size: step_size.filter(|size| size.0 > 1),
        title: pattern_file::title(&notes),
        notes: store_notes(&notes, context).await?,
        warnings,
    };
    Ok(Decision { events: vec![LifeEvent::StartGame(opening)], checkpoint })
}

async fn store_notes(notes: &Notes, context: &Context) -> Result<Option<BlobId>, Problem> {
    if *notes == Notes::default() {
        return Ok(None);
    }
    context.store(serde_json::to_vec(notes).map_err(Problem::internal)?).await.map(Some)
}

/// The pace of a pinned game is the operator's choice.
pub fn check_interval(interval_ms: u32, context: &Context) -> Result<u32, Problem> {
    if interval_ms == 0 || INTERVALS_MS.contains(&interval_ms) || context.pinned {
        return Ok(interval_ms);
    }
    let (least, most) = INTERVALS_MS.into_inner();
    Err(Problem::bad_input(format!("`intervalMs` is from {least} to {most}, or 0 for flat out, not {interval_ms}")))
}

pub fn check_step_size(size: Decimal<u128>) -> Result<Decimal<u128>, Problem> {
    if (1..=LARGEST_STEP).contains(&size.0) {
        return Ok(size);
    }
    Err(Problem::bad_input(format!("`stepSize` is from 1 to 2^{}, not {}", LARGEST_STEP.ilog2(), size.0)))
}

enum Source {
    Soup(warren_api::life::Soup),
    /// A pattern file, or the name of a built-in pattern.
    File(bytes::Bytes),
}

impl Source {
    fn read(&self, rule: Option<Automaton>, life: &Life, allowance: &Allowance) -> Result<PatternFile, GameError> {
        match self {
            Self::Soup(soup) => {
                let pattern =
                    soup::pattern(soup, &rule.unwrap_or_default(), &allowance.limits, allowance.cancel_flag());
                pattern.map(PatternFile::from).map_err(|error| allowance.explain(error))
            }
            Self::File(file) => pattern_file::read(file, rule, &life.rule_folders, allowance),
        }
    }
}

fn refuse<T>(detail: &str) -> Result<T, GameError> {
    Err(Problem::bad_input(detail).into())
}
