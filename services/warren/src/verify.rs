//! `warren verify`: check chains in a file right here, or have a server check one of its games.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::Context;
use clap::Args;
use warren_events::Flaw;
use warren_game::Depth;
use warren_protocol::GameId;

use crate::games::GameRef;
use crate::progress::Progress;
use crate::saved::{self, Finding, SavedGame};
use crate::server::{Server, ServerArgs};
use crate::terminal::{self, BAD, GOOD, counted, printable};

pub const EXAMPLES: &str = "\
Examples:
  curl -s localhost:8080/player1/play/56 | warren verify -
  warren verify games.jsonl                         Every game of an export
  warren verify 019b5a3c-7e10-7c52-a0d4-3f1e8a6b9c20 --server http://127.0.0.1:8080

The exit status is 0 if every chain is valid, 1 if one is broken, and 2 if the check could not be made.";

#[derive(Args)]
pub struct VerifyArgs {
    /// An export, a JSON array of events or JSON lines; `-` for standard input; or the id of a game on the server
    #[arg(value_name = "FILE|ID")]
    source: PathBuf,
    /// Play all of a study again, and not only a sample. That takes as long as it did on one thread
    #[arg(long)]
    all: bool,
    /// Print a line of JSON for each game
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    server: ServerArgs,
}

pub fn run(args: &VerifyArgs) -> anyhow::Result<ExitCode> {
    let depth = if args.all { Depth::ReplayAll } else { Depth::Replay };
    let mut games = 0u64;
    let mut broken = 0u64;
    let mut report = |finding: Finding| {
        games += 1;
        broken += u64::from(!finding.verification.valid);
        terminal::ignore_closed_pipe(if args.json {
            terminal::print_json(&finding)
        } else {
            terminal::print_line(sentence(&finding))
        })
    };
    match args.source.to_string_lossy().parse::<GameRef>() {
        // A file wins over a game of the same name.
        Ok(game) if !args.source.exists() => {
            let server = args.server.named_or_default()?;
            report(check_on_server(&server, game.resolve(&server)?, depth)?)?;
        }
        _ => check_file(&args.source, depth, report)?,
    }
    if games != 1 {
        terminal::note(format_args!("{}, {broken} broken.", counted(games, "game", "games")));
    }
    Ok(if broken == 0 { ExitCode::SUCCESS } else { ExitCode::from(terminal::NEGATIVE) })
}

fn check_file(path: &Path, depth: Depth, mut report: impl FnMut(Finding) -> anyhow::Result<()>) -> anyhow::Result<()> {
    let check = |game: SavedGame| {
        let progress = Progress::saying("Checking".into());
        let finding = saved::check(&Arc::new(game), depth)?;
        drop(progress);
        report(finding)
    };
    saved::for_each_game(path, check).with_context(|| terminal::input_name(path))
}

fn check_on_server(server: &Server, id: GameId, depth: Depth) -> anyhow::Result<Finding> {
    let _progress = Progress::saying("Checking".into());
    let game = server.summary(id)?.game;
    let sampled = saved::is_sampled(&game, depth);
    let all = matches!(depth, Depth::ReplayAll).then_some(true);
    let verification = server.json(server.get(&format!("/games/{id}/verify")).query(&[("all", all)]))?;
    Ok(Finding {
        game_id: Some(id),
        game: Some(game),
        verification,
        replayed: true,
        sampled,
        not_replayed_because: None,
    })
}

fn sentence(finding: &Finding) -> String {
    let subject = match (&finding.game, finding.game_id) {
        (Some(game), Some(id)) => format!("Game {id} ({})", printable(game)),
        _ => "The chain".into(),
    };
    let events = counted(finding.verification.events, "event", "events");
    match (&finding.verification.flaw, &finding.not_replayed_because) {
        (Some(Flaw { sequence, reason }), _) => {
            format!("{subject} is {BAD}broken{BAD:#} at event {sequence}: {}.", printable(reason))
        }
        (None, Some(cause)) => {
            format!("{subject} has sound links and hashes in {events}. The rules were not replayed: {cause}.")
        }
        (None, None) if finding.sampled => format!(
            "{subject} is {GOOD}valid{GOOD:#}: links, hashes, sums and a sample of its plays agree in {events}; \
             --all replays the whole study."
        ),
        (None, None) => format!("{subject} is {GOOD}valid{GOOD:#}: links, hashes and rules agree in {events}."),
    }
}
