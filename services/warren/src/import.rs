//! `warren import`: the games of an export, replayed here and then handed to a server one at a time.

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::Context;
use clap::Args;
use reqwest::blocking::Body;
use serde_json::json;
use warren_api::export::ImportResult;
use warren_events::Arrival;
use warren_game::Depth;
use warren_protocol::GameId;

use crate::progress::Progress;
use crate::saved::{self, SavedGame};
use crate::server::{RequestError, Server, ServerArgs};
use crate::terminal::{self, BAD, counted, printable};

/// The answers that find fault with one game, and so leave the others worth trying.
const REFUSALS: [u16; 4] = [400, 409, 413, 429];

pub const EXAMPLES: &str = "\
Examples:
  warren import games.jsonl --server http://127.0.0.1:8080
  warren export --server http://old:8080 | warren import - --server http://new:8080

It is safe to repeat. The exit status is 0 if every game is on the server, 1 if one was refused, and 2 if the import \
could not be finished.";

#[derive(Args)]
pub struct ImportArgs {
    /// An export, gzipped or not; `-` for standard input
    file: PathBuf,
    /// Do not replay the rules here, which takes as long as playing did. The server replays what it has time for
    #[arg(long)]
    links_only: bool,
    /// Print a line of JSON for each game
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    server: ServerArgs,
}

enum Outcome {
    Imported(ImportResult),
    Refused { reason: String },
}

pub fn run(args: &ImportArgs) -> anyhow::Result<ExitCode> {
    let server = args.server.named_or_default()?;
    let mut games = 0u64;
    let mut refused = 0u64;
    let read = saved::for_each_game(&args.file, |game| {
        let manifest = game.manifest.as_ref();
        let manifest = manifest.context("it holds events alone, and only `warren export` saves whole games")?;
        let game_id = manifest.summary.game_id;
        let progress = Progress::saying(format!("Importing game {}", games + 1));
        let outcome =
            if args.links_only { send(&server, game, "/games/import")? } else { replay_and_send(&server, game)? };
        drop(progress);
        games += 1;
        refused += u64::from(matches!(outcome, Outcome::Refused { .. }));
        terminal::ignore_closed_pipe(print_outcome(args, game_id, outcome))
    });
    if read.is_ok() || games > 0 {
        terminal::note(format_args!("{}, {refused} refused.", counted(games, "game", "games")));
    }
    read.with_context(|| format!("cannot import from {}", terminal::input_name(&args.file)))?;
    Ok(if refused == 0 { ExitCode::SUCCESS } else { ExitCode::from(terminal::NEGATIVE) })
}

/// A replay here has no deadline, and spares the server one of its own.
fn replay_and_send(server: &Server, game: SavedGame) -> anyhow::Result<Outcome> {
    let game = Arc::new(game);
    if let Some(reason) = reason_to_refuse(&game) {
        return Ok(Outcome::Refused { reason });
    }
    let game = Arc::into_inner(game).expect("the check is over");
    let mut outcome = send(server, game, "/games/import?replay=false")?;
    if let Outcome::Imported(result) = &mut outcome {
        result.replayed = true;
    }
    Ok(outcome)
}

fn reason_to_refuse(game: &Arc<SavedGame>) -> Option<String> {
    let not_replayed = |cause: &str| format!("its rules cannot be replayed, which --links-only would skip: {cause}");
    let finding = match saved::check(game, Depth::Replay) {
        Ok(finding) => finding,
        Err(problem) => return Some(not_replayed(&problem.detail)),
    };
    if let Some(flaw) = finding.verification.flaw {
        return Some(flaw.to_string());
    }
    finding.not_replayed_because.as_deref().map(not_replayed)
}

fn send(server: &Server, game: SavedGame, path: &str) -> anyhow::Result<Outcome> {
    let (export, length) = game.into_export()?;
    let error = match server.json(server.post(path).body(Body::sized(export, length))) {
        Ok(result) => return Ok(Outcome::Imported(result)),
        Err(error) => error,
    };
    match error.downcast_ref() {
        Some(RequestError::Refused { status, detail }) if REFUSALS.contains(&status.as_u16()) => {
            Ok(Outcome::Refused { reason: detail.clone() })
        }
        _ => Err(error),
    }
}

fn print_outcome(args: &ImportArgs, game_id: GameId, outcome: Outcome) -> anyhow::Result<()> {
    match outcome {
        Outcome::Imported(result) if args.json => terminal::print_json(&result),
        Outcome::Refused { reason } if args.json => {
            terminal::print_json(&json!({"gameId": game_id, "outcome": "refused", "reason": reason}))
        }
        Outcome::Imported(result) => terminal::print_line(match result.outcome {
            Arrival::Added => format!("Game {game_id} was added."),
            Arrival::Extended => format!("Game {game_id} was there, and now has its later events too."),
            Arrival::Unchanged => format!("Game {game_id} was there already."),
        }),
        Outcome::Refused { reason } => {
            terminal::print_line(format!("Game {game_id} was {BAD}refused{BAD:#}: {}.", printable(reason)))
        }
    }
}
