//! The service's flags, and starting it.

use std::path::PathBuf;

use clap::Args;
use warren_api::life::SERVICE;
use warren_host::MIB;
use warren_life::{Limits, RuleFolders};
use warren_messaging::{Client, ServiceContext};
use warren_text::parse_count;
use warren_worker::WorkerArgs;

use crate::census::CensusGame;
use crate::classic::{self, DefaultGameArgs};
use crate::model::Life;

#[derive(Args, Clone)]
pub struct LifeArgs {
    /// Memory for one board, and as much again for the engine that works on it
    #[arg(long, env = "WARREN_LIFE_MEMORY_MB", default_value_t = 2_048, value_name = "MIB")]
    #[arg(value_parser = parse_count::<u32>)]
    pub life_memory_mb: u32,
    /// The largest pattern file to read (after decompression) or write
    #[arg(long, env = "WARREN_MAX_PATTERN_MB", default_value_t = 1_024, value_name = "MIB")]
    #[arg(value_parser = parse_count::<u32>)]
    pub max_pattern_mb: u32,
    /// A game pauses when it has played for this long with nobody watching
    #[arg(long, env = "WARREN_UNWATCHED_SECONDS", default_value_t = 600, value_name = "SECONDS")]
    #[arg(value_parser = parse_count::<u32>)]
    pub unwatched_seconds: u32,
    /// Folders of Golly's .rule files, with colons between them [default: those of an installed Golly]
    #[arg(long, env = "WARREN_RULES_DIR", value_name = "DIR", value_delimiter = ':')]
    rules_dir: Vec<PathBuf>,
    #[command(flatten)]
    pub default_game: DefaultGameArgs,
}

/// Serves until the service is stopped.
pub async fn run(context: ServiceContext, args: &LifeArgs, worker_args: &WorkerArgs) -> anyhow::Result<()> {
    args.default_game.check(context.profile)?;
    let limits =
        Limits { memory_bytes: u64::from(args.life_memory_mb) * MIB, file_bytes: u64::from(args.max_pattern_mb) * MIB };
    let rule_folders = RuleFolders::or_gollys(&args.rules_dir);
    let life = Life { limits, rule_folders, threads: worker_args.threads, unwatched_seconds: args.unwatched_seconds };
    let client = Client::new(context.clone());
    tokio::join!(
        warren_worker::run(context.clone(), life, SERVICE, worker_args),
        warren_worker::run_study(context, CensusGame, worker_args),
        classic::serve(client, &args.default_game),
    );
    Ok(())
}
