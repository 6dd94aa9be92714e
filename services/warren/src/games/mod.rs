//! `warren games`: list, show, watch, cancel, delete and retry a server's games, of any kind.

mod print;

use std::process::ExitCode;

use anyhow::{anyhow, ensure};
use clap::{Args, Subcommand};
use reqwest::Method;
use serde::Serialize;
use warren_api::{aliens, census, trials};
use warren_protocol::{GameId, GamePage, GameSummary};
use warren_text::parse_count;

use crate::server::{Server, ServerArgs, follow_events};
use crate::terminal;
use print::{print_event, print_list, print_summary};

/// The most games that a gateway lists at once.
const MAX_PAGE_SIZE: usize = 500;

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
        #[arg(long, value_name = "N", default_value_t = 50, value_parser = parse_count::<usize>)]
        limit: usize,
    },
    /// Show a game's status, settings and result
    Show(GameIdArg),
    /// Print a game's events from the first, and new ones as they happen, until it ends
    Watch(GameIdArg),
    /// End an invasion or a study where it stands, and keep its result so far
    Cancel(GameIdArg),
    /// Delete games, and all that only they use
    Delete {
        #[arg(value_name = "ID", required = true, value_parser = id)]
        ids: Vec<GameId>,
    },
    /// Try a failed game's turn again
    Retry(GameIdArg),
}

#[derive(Args)]
struct GameIdArg {
    #[arg(value_parser = id)]
    id: GameId,
}

#[derive(Args, Default, Serialize)]
pub struct Filter {
    /// Only `three`, `life`, `aliens`, `census` or `trials`
    #[arg(long)]
    game: Option<String>,
    /// Only `running`, `paused`, `waiting`, `finished` or `failed`
    #[arg(long)]
    status: Option<String>,
}

/// Parses a game's id on the command line.
pub fn id(text: &str) -> anyhow::Result<GameId> {
    text.trim().parse().map_err(|_| anyhow!("a game's id is a UUID, as `warren games list` shows"))
}

pub fn run(args: &GamesArgs) -> anyhow::Result<ExitCode> {
    let server = args.server.named_or_default()?;
    let show = |summary: GameSummary| if args.json { terminal::print_json(&summary) } else { print_summary(summary) };
    match &args.command {
        Command::List { filter, limit } => {
            let limit = if *limit == 0 { usize::MAX } else { *limit };
            // One more than is shown tells whether any are left out.
            let mut games = list(&server, filter, limit.saturating_add(1), |summary| summary)?;
            let has_more = games.len() > limit;
            games.truncate(limit);
            if args.json {
                terminal::print_json(&games)?;
            } else {
                print_list(games)?;
            }
            if has_more {
                terminal::note(format_args!("There are more games than these {limit}; --limit 0 lists all."));
            }
        }
        Command::Show(GameIdArg { id }) => show(server.summary(*id)?)?,
        Command::Cancel(GameIdArg { id }) => {
            let game = server.summary(*id)?;
            let can_be_cancelled = [aliens::GAME, census::GAME, trials::GAME].contains(&game.game.as_str());
            ensure!(
                can_be_cancelled,
                "only an invasion or a study can be cancelled; `warren games delete` ends any game"
            );
            show(server.cancel(&game)?)?;
        }
        Command::Retry(GameIdArg { id }) => {
            let summary = server.json(server.post(&format!("/games/{id}/retry")))?;
            show(summary)?;
        }
        Command::Watch(GameIdArg { id }) if args.json => {
            follow_events(&server, *id, |event| terminal::print_json(&event))?
        }
        Command::Watch(GameIdArg { id }) => follow_events(&server, *id, |event| print_event(&event))?,
        Command::Delete { ids } => {
            for id in ids {
                server.send(server.request(Method::DELETE, &format!("/games/{id}")))?;
                terminal::note(format_args!("Deleted game {id}."));
            }
        }
    }
    Ok(ExitCode::SUCCESS)
}

/// Fetches up to `limit` games, newest first. Only what `keep` takes from each stays in memory.
pub fn list<T>(server: &Server, filter: &Filter, limit: usize, keep: fn(GameSummary) -> T) -> anyhow::Result<Vec<T>> {
    let mut games = Vec::new();
    let mut cursor = None;
    loop {
        let page_size = MAX_PAGE_SIZE.min(limit - games.len());
        let request = server.get(&format!("/games?limit={page_size}"));
        let page: GamePage = server.json(request.query(filter).query(&[("cursor", cursor)]))?;
        games.extend(page.games.into_iter().map(keep));
        cursor = page.next;
        if cursor.is_none() || games.len() >= limit {
            return Ok(games);
        }
    }
}
