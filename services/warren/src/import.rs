//! `warren import`: the games of an export, replayed here and then handed to a server one at a time.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Context;
use clap::Args;
use serde_json::json;
use warren_api::export::{ExportedGame, Imported};
use warren_events::Arrival;

use crate::progress::Progress;
use crate::server::{RequestError, Server, ServerArgs};
use crate::terminal::{self, BAD, counted, printable};
use crate::verify::{Chain, for_each_chain};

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
    /// Do not replay the rules, which takes as long as playing did. The server still checks links and hashes
    #[arg(long)]
    links_only: bool,
    /// Print a line of JSON for each game
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    server: ServerArgs,
}

pub fn run(args: &ImportArgs) -> anyhow::Result<ExitCode> {
    let server = args.server.named_or_default()?;
    let (mut games, mut refused) = (0u64, 0u64);
    let import = |chain: Chain| {
        let progress = Progress::saying(format!("Importing game {}", games + 1));
        let objection = if args.links_only { None } else { objection(&chain) };
        let game =
            chain.into_exported().context("it holds events alone, and only `warren export` saves whole games")?;
        let game_id = game.manifest.summary.game_id;
        let outcome = objection.map_or_else(|| send(&server, game), |reason| Ok(Err(reason)))?;
        drop(progress);
        games += 1;
        refused += u64::from(outcome.is_err());
        let printed = match (outcome, args.json) {
            (Ok(outcome), true) => terminal::print_json(&Imported { game_id, outcome }),
            (Err(reason), true) => {
                terminal::print_json(&json!({"gameId": game_id, "outcome": "refused", "reason": reason}))
            }
            (outcome, false) => terminal::print_line(format!("Game {game_id} {}.", predicate(outcome))),
        };
        terminal::ignore_closed_pipe(printed)
    };
    let read = for_each_chain(&args.file, import);
    if read.is_ok() || games > 0 {
        terminal::note(format_args!("{}, {refused} refused.", counted(games, "game", "games")));
    }
    read.with_context(|| format!("cannot import from {}", terminal::input_name(&args.file)))?;
    Ok(if refused == 0 { ExitCode::SUCCESS } else { ExitCode::from(terminal::NEGATIVE) })
}

fn objection(chain: &Chain) -> Option<String> {
    let finding = match chain.check() {
        Ok(finding) => finding,
        Err(problem) => return Some(not_replayed(&problem.detail)),
    };
    finding.verification.flaw.map(|flaw| flaw.to_string()).or(finding.not_replayed_because.as_deref().map(not_replayed))
}

fn not_replayed(cause: &str) -> String {
    format!("its rules cannot be replayed, which --links-only would skip: {cause}")
}

/// The inner error is the server's reason for refusing this game.
fn send(server: &Server, game: ExportedGame) -> anyhow::Result<Result<Arrival, String>> {
    let body: Vec<u8> = game.into_lines().flat_map(|line| line.to_bytes()).collect();
    match server.json::<Imported>(server.post("/games/import").body(body)).map_err(anyhow::Error::downcast) {
        Ok(imported) => Ok(Ok(imported.outcome)),
        Err(Ok(RequestError::Refused { status, detail })) if REFUSALS.contains(&status.as_u16()) => Ok(Err(detail)),
        Err(Ok(trouble)) => Err(trouble.into()),
        Err(Err(other)) => Err(other),
    }
}

fn predicate(outcome: Result<Arrival, String>) -> String {
    match outcome {
        Ok(Arrival::Added) => "was added".into(),
        Ok(Arrival::Extended) => "was there, and now has its later events too".into(),
        Ok(Arrival::Unchanged) => "was there already".into(),
        Err(reason) => format!("was {BAD}refused{BAD:#}: {}", printable(reason)),
    }
}
