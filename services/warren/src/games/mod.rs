//! `warren games`: list, show, watch, name, cancel, delete and retry a server's games, of any kind.

mod game_ref;
mod list;
mod print;

use std::process::ExitCode;

use anyhow::ensure;
use clap::{Args, Subcommand};
use reqwest::Method;
use serde_json::json;
use warren_api::{aliens, census, trials};
use warren_protocol::GameSummary;
use warren_text::parse_count;

use crate::server::{ServerArgs, follow_events};
use crate::terminal;
pub use game_ref::GameRef;
pub use list::{Filter, list};
use print::{print_event, print_list, print_summary};

pub const EXAMPLES: &str = "\
Examples:
  warren games list --game life --status running
  warren games watch 019b5a3c-7e10-7c52-a0d4-3f1e8a6b9c20
  warren games rename 8a6b9c20 'Two gliders'        The last 8 digits of an id will do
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
    /// Give a game a name
    Rename {
        #[command(flatten)]
        game: GameIdArg,
        /// An empty one takes the name away
        name: String,
    },
    /// End an invasion or a study where it stands, and keep its result so far
    Cancel(GameIdArg),
    /// Delete games, and all that only they use
    Delete {
        #[arg(value_name = "ID", required = true)]
        ids: Vec<GameRef>,
    },
    /// Try a failed game's turn again
    Retry(GameIdArg),
}

#[derive(Args)]
struct GameIdArg {
    /// The game's id, or its last 8 digits
    id: GameRef,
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
        Command::Show(GameIdArg { id }) => show(server.summary(id.resolve(&server)?)?)?,
        Command::Rename { game, name } => {
            let request = server.request(Method::PATCH, &format!("/games/{}", game.id.resolve(&server)?));
            show(server.json(request.json(&json!({"name": name})))?)?;
        }
        Command::Cancel(GameIdArg { id }) => {
            let game = server.summary(id.resolve(&server)?)?;
            let can_be_cancelled = [aliens::GAME, census::GAME, trials::GAME].contains(&game.game.as_str());
            ensure!(
                can_be_cancelled,
                "only an invasion or a study can be cancelled; `warren games delete` ends any game"
            );
            show(server.cancel(&game)?)?;
        }
        Command::Retry(GameIdArg { id }) => {
            let summary = server.json(server.post(&format!("/games/{}/retry", id.resolve(&server)?)))?;
            show(summary)?;
        }
        Command::Watch(GameIdArg { id }) if args.json => {
            follow_events(&server, id.resolve(&server)?, |event| terminal::print_json(&event))?
        }
        Command::Watch(GameIdArg { id }) => follow_events(&server, id.resolve(&server)?, |event| print_event(&event))?,
        Command::Delete { ids } => {
            for id in GameRef::resolve_all(ids, &server)? {
                server.send(server.request(Method::DELETE, &format!("/games/{id}")))?;
                terminal::note(format_args!("Deleted game {id}."));
            }
        }
    }
    Ok(ExitCode::SUCCESS)
}
