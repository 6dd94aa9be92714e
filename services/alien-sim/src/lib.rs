//! The alien invasion as a service. A map, settings and a seed decide an invasion, so it needs no checkpoints: a worker
//! that takes one over plays it again from the landing, and tells only what has not been told.

mod queries;
mod story;

use std::sync::Arc;
use std::time::{Duration, Instant};

use clap::Args;
use serde::{Deserialize, Serialize};
use serde_json::json;
use warren_aliens::{Cancelled, Invasion, Limits, Map, Outcome, Rules, Settings};
use warren_api::aliens::{Command, GAME, NewInvasion, Query, SERVICE};
use warren_events::ledger::{Decision, Next, NextTurn};
use warren_events::{BlobId, Draft, GameEvent, Payload, Problem, Status};
use warren_service::worker::{self, Role, WorkerArgs};
use warren_service::{Answer, Context, Game, Node, Standing};

use crate::story::{Ending, Happening, Opening, Progress};

const REPORT_EVERY: Duration = Duration::from_millis(250);
/// About a tenth of a second of play.
const MOVES_PER_SLICE: u32 = 4_000_000;
/// A map with more cities takes longer to read than a short turn may.
const SHORT_TURN_CITIES: u32 = 100_000;
/// Events in one proposal, which is one message.
const MOST_EVENTS_AT_ONCE: usize = 64;

#[derive(Args, Clone)]
pub struct AlienArgs {
    /// The most cities on a map, read or generated
    #[arg(long, env = "WARREN_MAX_CITIES", default_value_t = 10_000_000, value_name = "CITIES")]
    pub max_cities: u32,
    /// The most aliens in an invasion
    #[arg(long, env = "WARREN_MAX_ALIENS", default_value_t = 10_000_000, value_name = "ALIENS")]
    pub max_aliens: u32,
}

/// Serves until the node is stopped.
pub async fn run(node: Node, args: &AlienArgs, worker_args: &WorkerArgs) {
    let aliens =
        Aliens { limits: Limits { cities: args.max_cities, aliens: args.max_aliens }, threads: worker_args.threads };
    worker::run(node, aliens, Role { service: SERVICE, has_long_turns: true }, worker_args).await;
}

pub struct Aliens {
    /// For new games. One that has been accepted goes on if they are lowered.
    limits: Limits,
    threads: usize,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct State {
    map: BlobId,
    settings: Settings,
    /// The rounds that the chain has told of, the landing among them.
    rounds_told: u32,
    counts: Outcome,
    /// Stored at the end, so that reading them costs no replay.
    reports: Option<Reports>,
}

#[derive(Serialize, Deserialize)]
struct Reports {
    map: BlobId,
    /// One JSON object on each line.
    fights: BlobId,
}

impl Aliens {
    /// For verifying a chain with no service running.
    pub fn offline() -> Self {
        Self { limits: Limits::MAX, threads: 0 }
    }

    fn map(&self, id: &BlobId, context: &Context) -> Result<Map, Problem> {
        Map::parse(&context.archive.load(id)?, &Limits::MAX, self.threads).map_err(problem)
    }

    fn before_landing(&self, map: &BlobId, settings: Settings, context: &Context) -> Result<Invasion, Problem> {
        Invasion::new(Arc::new(self.map(map, context)?), settings, &Limits::MAX, self.threads).map_err(problem)
    }

    /// The invasion as far as its chain has told.
    fn as_told(&self, state: &State, context: &Context) -> Result<Invasion, Problem> {
        let mut invasion = self.before_landing(&state.map, state.settings, context)?;
        invasion.advance(state.rounds_told, &context.cancel).map_err(cancelled)?;
        Ok(invasion)
    }

    fn create(&self, wanted: NewInvasion, file: Option<Payload>, context: &Context) -> Result<Decision, Problem> {
        let settings = settings(&wanted)?;
        settings.validate(&self.limits).map_err(problem)?;
        let file = file.ok_or_else(|| Problem::bad_input("give a map as the body, or as `map`"))?;
        let text = context.unpack(&file)?;
        let map = Map::parse_upload(&text, &self.limits, self.threads).map_err(problem)?;
        let invasion = Invasion::new(Arc::new(map), settings, &self.limits, self.threads).map_err(problem)?;
        let map = file.blob().cloned().map_or_else(|| context.archive.store(text), Ok)?;

        let counts = invasion.outcome();
        let opening = Opening { map: map.clone(), settings, cities: counts.cities, roads: counts.roads };
        let mut described = json!(settings);
        described["warnings"] = json!(invasion.warnings());
        let state = State { map: map.clone(), settings, rounds_told: 0, counts, reports: None };
        let next =
            Next::Turn(NextTurn { service: SERVICE.into(), long: counts.cities > SHORT_TURN_CITIES, due_at: None });
        let decision = Decision::new(vec![Draft::of(&Happening::StartGame(opening))], &state, next);
        Ok(Decision { keep: vec![map], ..decision.with_settings(&described).with_result(&counts) })
    }
}

impl Game for Aliens {
    const NAME: &'static str = GAME;
    type State = State;
    type Command = Command;
    type Query = Query;
    type Replay = story::Replay;

    fn command(
        &self,
        command: Command,
        game: Option<Standing<State>>,
        context: &Context,
    ) -> Result<Option<Decision>, Problem> {
        let Command::Create { settings, file } = command else { return cancel(context.existing(game)?).map(Some) };
        self.create(settings, file, context).map(Some)
    }

    fn turn(&self, mut state: State, context: &Context) -> Result<Decision, Problem> {
        let mut invasion = self.as_told(&state, context)?;
        let (mut events, mut reported) = (Vec::new(), Instant::now());
        while !invasion.is_finished() {
            // Early rounds are the eventful ones, and are told one by one.
            let rounds = (invasion.next_round() / 4).clamp(1, invasion.rounds_within(MOVES_PER_SLICE));
            invasion.advance(rounds, &context.cancel).map_err(cancelled)?;
            let report_is_due = reported.elapsed() > REPORT_EVERY || events.len() >= MOST_EVENTS_AT_ONCE;
            if report_is_due || state.rounds_told == 0 || invasion.outcome().survivors < state.counts.survivors {
                events.push(Draft::of(&Happening::Rounds(Progress::of(&invasion, state.counts.destroyed))));
                (state.rounds_told, state.counts) = (invasion.next_round(), invasion.outcome());
            }
            if report_is_due && !invasion.is_finished() {
                let progress = Decision::new(std::mem::take(&mut events), &state, Next::Continue);
                context.archive.report(progress.with_result(&state.counts))?;
                reported = Instant::now();
            }
        }
        let store = |bytes: Vec<u8>| context.archive.store(bytes.into());
        let reports =
            Reports { map: store(queries::map_text(&invasion)?)?, fights: store(queries::fight_lines(&invasion))? };
        let keep = vec![reports.map.clone(), reports.fights.clone()];
        (state.rounds_told, state.counts) = (invasion.next_round(), invasion.outcome());
        events.push(Draft::of(&Happening::EndGame(Ending {
            counts: state.counts,
            map: Some(reports.map.clone()),
            cancelled: false,
        })));
        state.reports = Some(reports);
        Ok(Decision { keep, ..Decision::new(events, &state, Next::Finish).with_result(&state.counts) })
    }

    fn query(&self, query: Query, game: Option<Standing<State>>, context: &Context) -> Result<Answer, Problem> {
        queries::answer(self, query, game.map(|game| game.state), context)
    }

    fn replay(&self, so_far: &mut story::Replay, event: &GameEvent, context: &Context) -> Result<(), Problem> {
        so_far.check(self, event.body()?, context)
    }
}

fn settings(wanted: &NewInvasion) -> Result<Settings, Problem> {
    let aliens = wanted.aliens.ok_or_else(|| Problem::bad_input("say how many `aliens` land"))?;
    let rules = wanted.rules.map(Rules::try_from).transpose().map_err(problem)?.unwrap_or_default();
    let usual = Settings::new(aliens.0, rules, wanted.seed.map_or_else(rand::random, |seed| seed.0));
    Ok(Settings {
        fight_at: wanted.fight_at.unwrap_or(usual.fight_at),
        max_moves: wanted.max_moves.unwrap_or(usual.max_moves),
        ..usual
    })
}

fn cancel(Standing { summary, state }: Standing<State>) -> Result<Decision, Problem> {
    if summary.status == Status::Finished {
        return Err(Problem::conflict(format!("game {} has already finished", summary.game_id)));
    }
    let ending = Ending { counts: state.counts, map: None, cancelled: true };
    Ok(Decision::new(vec![Draft::of(&Happening::EndGame(ending.clone()))], &state, Next::Finish).with_result(&ending))
}

fn problem(error: warren_aliens::Error) -> Problem {
    let setting = match error {
        warren_aliens::Error::Limit { what: "aliens", .. } => " (WARREN_MAX_ALIENS)",
        warren_aliens::Error::Limit { what, .. } if what.starts_with("cities") => " (WARREN_MAX_CITIES)",
        _ => "",
    };
    if error.is_limit() { Problem::past_limit(format!("{error}{setting}")) } else { Problem::bad_input(error) }
}

fn cancelled(_: Cancelled) -> Problem {
    Problem::interrupted()
}
