//! `warren games`: list, show, watch, delete and retry a server's games, of any kind.

use std::process::ExitCode;

use anyhow::anyhow;
use clap::{Args, Subcommand};
use reqwest::Method;
use serde::Serialize;
use serde_json::Value;
use uuid::Uuid;
use warren_events::ledger::GamePage;
use warren_events::{GameEvent, Summary, excerpt};

use crate::server::{Server, ServerArgs};
use crate::terminal::{self, BOLD, DIM, printable};

/// The most that a gateway gives at once.
const PAGE: usize = 500;
/// An event's fields are cut to this, which is a few lines of a terminal. `--json` has them whole.
const FIELD_CHARS: usize = 300;

pub const EXAMPLES: &str = "\
Examples:
  warren games list --game life --status running
  warren games watch 019b5a3c-7e10-7c52-a0d4-3f1e8a6b9c20
  warren games list --status failed --json | jq -r '.[].gameId' | xargs -n1 warren games retry";

#[derive(Args)]
pub struct GamesArgs {
    #[command(subcommand)]
    command: Command,
    /// Print JSON: a summary, an array of them, or an event on each line
    #[arg(long, global = true)]
    json: bool,
    #[command(flatten)]
    server: ServerArgs,
}

#[derive(Subcommand)]
enum Command {
    /// List games, newest first
    List {
        #[command(flatten)]
        filter: Filter,
        /// List no more than this many; 0 is all
        #[arg(long, value_name = "N", default_value_t = 50)]
        limit: usize,
    },
    /// Show a game's status, settings and result
    Show(Game),
    /// Print a game's events from the first, and new ones as they happen, until it ends
    Watch(Game),
    /// Delete games, and all that only they use
    Delete {
        #[arg(value_name = "ID", required = true, value_parser = id)]
        ids: Vec<Uuid>,
    },
    /// Try a failed game's turn again
    Retry(Game),
}

#[derive(Args)]
struct Game {
    #[arg(value_parser = id)]
    id: Uuid,
}

#[derive(Args, Default, Serialize)]
pub struct Filter {
    /// Only `three`, `life` or `aliens`
    #[arg(long)]
    game: Option<String>,
    /// Only `running`, `paused`, `waiting`, `finished` or `failed`
    #[arg(long)]
    status: Option<String>,
}

pub fn id(text: &str) -> anyhow::Result<Uuid> {
    text.trim().parse().map_err(|_| anyhow!("a game's id is a UUID, as `warren games list` shows"))
}

pub fn run(args: &GamesArgs) -> anyhow::Result<ExitCode> {
    let server = args.server.named_or_usual()?;
    let show = |summary: Summary| if args.json { terminal::print_json(&summary) } else { print_summary(summary) };
    match &args.command {
        Command::List { filter, limit } => {
            match list(&server, filter, if *limit == 0 { usize::MAX } else { *limit })? {
                games if args.json => terminal::print_json(&games),
                games => print_list(games),
            }
        }
        Command::Show(Game { id }) => show(server.summary(*id)?),
        Command::Retry(Game { id }) => show(server.json(server.post(&format!("/games/{id}/retry")))?),
        Command::Watch(Game { id }) if args.json => server.follow(*id, |event| terminal::print_json(&event)),
        Command::Watch(Game { id }) => server.follow(*id, |event| print_event(&event)),
        Command::Delete { ids } => ids.iter().try_for_each(|id| {
            server.send(server.request(Method::DELETE, &format!("/games/{id}")))?;
            terminal::note(format_args!("Deleted game {id}."));
            Ok(())
        }),
    }?;
    Ok(ExitCode::SUCCESS)
}

/// Newest first.
pub fn list(server: &Server, filter: &Filter, limit: usize) -> anyhow::Result<Vec<Summary>> {
    let (mut games, mut cursor) = (Vec::new(), None);
    loop {
        let request = server.get(&format!("/games?limit={}", PAGE.min(limit - games.len())));
        let page: GamePage = server.json(request.query(filter).query(&[("cursor", cursor)]))?;
        games.extend(page.games);
        cursor = page.next;
        if cursor.is_none() || games.len() >= limit {
            return Ok(games);
        }
    }
}

fn print_list(games: Vec<Summary>) -> anyhow::Result<()> {
    if games.is_empty() {
        terminal::note("No games.");
        return Ok(());
    }
    let row = |game: Summary| {
        [game.game_id.to_string(), game.game, game.status.as_str().into(), events(game.sequence), game.updated]
    };
    terminal::print_table(["Id", "Game", "Status", "Events", "Updated"], games.into_iter().map(row))
}

fn events(last_sequence: u64) -> String {
    last_sequence.saturating_add(1).to_string()
}

fn print_summary(summary: Summary) -> anyhow::Result<()> {
    let status = summary.status.as_str();
    terminal::print_facts(&[
        ("Id", summary.game_id.to_string()),
        ("Game", summary.game),
        ("Status", summary.reason.map_or(status.into(), |reason| format!("{status}: {reason}"))),
        ("Events", events(summary.sequence)),
        ("Last hash", summary.hash),
        ("Created", summary.created),
        ("Updated", summary.updated),
        ("Settings", in_words(&summary.settings)),
        ("Result", in_words(&summary.result)),
    ])
}

fn print_event(event: &GameEvent) -> anyhow::Result<()> {
    let GameEvent { sequence, created, kind, .. } = event;
    let fields = excerpt(&in_words(&event.fields.clone().into()), FIELD_CHARS);
    let (created, kind) = (printable(created), printable(kind));
    terminal::print_line(format_args!("{sequence:>4}  {DIM}{created}{DIM:#}  {BOLD}{kind:10}{BOLD:#}  {fields}"))
}

/// JSON without its quotes or its empty fields, so that any game's can be shown.
fn in_words(value: &Value) -> String {
    let part = |value: &Value| match value {
        Value::Array(_) | Value::Object(_) => format!("({})", in_words(value)),
        _ => in_words(value),
    };
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(part).collect::<Vec<_>>().join(", "),
        Value::Object(fields) => {
            let filled =
                fields.iter().filter(|(_, value)| !value.is_null() && !value.as_array().is_some_and(Vec::is_empty));
            filled.map(|(name, value)| format!("{name} {}", part(value))).collect::<Vec<_>>().join(", ")
        }
        plain => plain.to_string(),
    }
}
