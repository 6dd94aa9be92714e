//! `warren bench`: how fast a server plays Three, beside what its broker and its disk could do at best.
//!
//! The parts are measured one after another, so that they do not compete for the machine.
//!
//! - `games` times lone games, one at a time, from the request to the finished summary. It then plays many at once, for
//!   the throughput.
//! - `broker` times a *bare hop*, which is one message until it is both confirmed and consumed. It then keeps many in
//!   flight, for the broker's *ceiling*. Its scratch queue is removed afterwards, but the games stay in the ledger.
//! - `disk` times an fsync.
//! - `report` divides the events a second by the ceiling, and the median lone game by its *floor*: two hops and one
//!   fsync for each event.

mod broker;
mod disk;
mod games;
mod report;
mod sample_message;

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use clap::Args;
use warren_process::QueueArgs;
use warren_three::{STARTS, parse_start};

use crate::flags::count_in;
use crate::progress::Progress;
use crate::server::ServerArgs;
use crate::terminal;
use broker::BrokerBench;
use games::GameBench;
use report::Report;

pub const EXAMPLES: &str = "\
Examples:
  warren bench --server http://127.0.0.1:8080
  warren bench --games 5000 --amqp-url amqp://warren:warren@127.0.0.1:5672 --sync-dir /var/lib/warren

The games stay in the server's ledger, so aim it at a server that you can throw away.";

#[derive(Args)]
pub struct BenchArgs {
    /// How many games to play under load
    #[arg(long, value_name = "N", default_value_t = 2_000, value_parser = count_in::<u32>(1..=10_000_000))]
    games: u32,
    /// How many of them run at once
    #[arg(long, value_name = "N", default_value_t = 200, value_parser = count_in::<u16>(1..=10_000))]
    in_flight: u16,
    /// How many games to play first, one at a time, for the latency of a lone game
    #[arg(long, value_name = "N", default_value_t = 50, value_parser = count_in::<u32>(1..=100_000))]
    lone_games: u32,
    /// Each game's start. The default gives the longest game, of 21 events
    #[arg(long, default_value_t = *STARTS.end(), value_parser = parse_start)]
    value: u32,
    /// No part of the run starts new work after this long
    #[arg(long, value_name = "S", default_value_t = 60, value_parser = count_in::<u32>(1..=86_400))]
    seconds: u32,
    /// Also measure this broker's ceiling and one bare hop, on a queue that is removed afterwards
    #[arg(long, env = "WARREN_AMQP_URL", hide_env_values = true, value_name = "URL")]
    amqp_url: Option<String>,
    #[command(flatten)]
    queues: QueueArgs,
    /// Also measure an fsync in this folder, which should be on the ledger's disk
    #[arg(long, value_name = "FOLDER")]
    sync_dir: Option<PathBuf>,
    /// Print the figures as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    server: ServerArgs,
}

pub fn run(args: &BenchArgs) -> anyhow::Result<ExitCode> {
    let time_limit = Duration::from_secs(args.seconds.into());
    let server = args.server.named_or_default()?;
    let progress = Progress::saying("Warming up".into());
    // The broker and the folder are tried first, so that a bad flag is reported before the long part of the run.
    let broker_bench = match args.amqp_url.as_deref() {
        None | Some("") => None,
        Some(urls) => Some(BrokerBench::connect(urls, &args.queues)?),
    };
    let fsync = match &args.sync_dir {
        None => None,
        Some(folder) => Some(disk::measure_fsync(folder, time_limit)?),
    };
    let game_bench = GameBench::new(&server.address, args.value)?;
    let warm_up_game = game_bench.warm_up()?;
    let message = sample_message::from_game(&server, warm_up_game)?;

    let one_at_a_time = game_bench.measure(args.lone_games, 1, time_limit, &progress)?;
    let under_load = game_bench.measure(args.games, args.in_flight, time_limit, &progress)?;
    progress.say("Measuring the broker".into());
    // The broker gets as many messages as the games took.
    let messages = u64::from(report::MESSAGES_PER_EVENT) * under_load.events;
    let broker = match broker_bench {
        None => None,
        Some(bench) => Some(bench.measure(&message, messages, time_limit)?),
    };
    drop(progress);

    let report = Report::new(game_bench.events_per_game(), under_load, one_at_a_time.game_ms, broker, fsync);
    if args.json {
        terminal::print_json(&report)?;
    } else {
        report.print()?;
    }
    Ok(ExitCode::SUCCESS)
}
