//! The ledger's flags and variables.

use clap::Args;
use warren_text::parse_count;

#[derive(Args, Clone)]
pub struct LedgerArgs {
    /// sqlite://PATH or postgres://…, whose password may be in WARREN_DATABASE_PASSWORD instead [default: warren.db in
    /// your data folder]
    #[arg(long, env = "WARREN_DATABASE_URL", hide_env_values = true, value_name = "URL")]
    pub database_url: Option<String>,
    /// While this many games are running, no more can start
    #[arg(long, env = "WARREN_MAX_RUNNING_GAMES", default_value_t = 10_000, value_name = "GAMES")]
    #[arg(value_parser = parse_count::<u64>)]
    pub max_running_games: u64,
    /// Delete games that have not run for this long [default: keep them]
    #[arg(long, env = "WARREN_RETENTION_DAYS", value_name = "DAYS", value_parser = clap::value_parser!(u16).range(1..))]
    pub retention_days: Option<u16>,
}
