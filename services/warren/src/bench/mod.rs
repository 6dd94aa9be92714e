//! `warren bench`: how fast a server plays Three, beside what its broker and its disk could do at best.
//!
//! The parts are measured one after another, so that they do not compete for the machine.

mod broker;
mod games;
mod report;

use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::Context;
use clap::{Args, value_parser};
use warren_service::QueueArgs;
use warren_three::{STARTS, parse_start};

use crate::progress::Progress;
use crate::server::ServerArgs;
use crate::terminal;
use report::{Percentiles, Report};

const SYNCS: usize = 200;
/// A page of the database.
const SYNC_BYTES: usize = 4096;

pub const EXAMPLES: &str = "\
Examples:
  warren bench --server http://127.0.0.1:8080
  warren bench --games 5000 --amqp-url amqp://warren:warren@127.0.0.1:5672 --sync-dir /var/lib/warren

The games stay in the server's ledger, so aim it at a server that you can throw away.";

#[derive(Args)]
pub struct BenchArgs {
    /// How many games to play under load
    #[arg(long, value_name = "N", default_value_t = 2_000, value_parser = value_parser!(u32).range(1..=10_000_000))]
    games: u32,
    /// How many of them run at once
    #[arg(long, value_name = "N", default_value_t = 200, value_parser = value_parser!(u16).range(1..=10_000))]
    in_flight: u16,
    /// How many games to play first, one at a time, for the latency of a lone game
    #[arg(long, value_name = "N", default_value_t = 50, value_parser = value_parser!(u32).range(1..=100_000))]
    lone_games: u32,
    /// Each game's start. The default gives the longest game, of 21 events
    #[arg(long, default_value_t = *STARTS.end(), value_parser = parse_start)]
    value: u32,
    /// No part of the run starts new work after this long
    #[arg(long, value_name = "S", default_value_t = 60, value_parser = value_parser!(u32).range(1..=86_400))]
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
    let time = Duration::from_secs(args.seconds.into());
    let server = args.server.named_or_usual()?;
    let progress = Progress::saying("Warming up".into());
    // What can be refused comes before what takes long.
    let urls = args.amqp_url.as_deref().filter(|urls| !urls.is_empty());
    let broker = urls.map(|urls| broker::Broker::connect(urls, &args.queues)).transpose()?;
    let fsync = args.sync_dir.as_deref().map(|folder| fsync(folder, time)).transpose()?;
    let table = games::Table::new(&server.address, args.value)?;
    let message = broker::message_like(&server, table.warm_up()?)?;

    let lone = table.play(args.lone_games, 1, time, &progress)?;
    let load = table.play(args.games, args.in_flight, time, &progress)?;
    progress.say("Measuring the broker".into());
    // As many messages as the games took.
    let broker = broker.map(|broker| broker.measure(&message, 2 * load.events, time)).transpose()?;
    drop(progress);

    let report = Report::new(table.events_per_game(), load, lone.game_ms, broker, fsync);
    if args.json { terminal::print_json(&report) } else { report.print() }?;
    Ok(ExitCode::SUCCESS)
}

/// Overwrites one page and waits for the disk, as a commit to a reused write-ahead log does.
fn fsync(folder: &Path, time: Duration) -> anyhow::Result<Percentiles> {
    let measure = || {
        let (mut file, mut times, deadline) = (tempfile::tempfile_in(folder)?, Vec::new(), Instant::now() + time);
        while times.is_empty() || times.len() < SYNCS && Instant::now() < deadline {
            let began = Instant::now();
            file.rewind()?;
            file.write_all(&[times.len() as u8; SYNC_BYTES])?;
            file.sync_all()?;
            times.push(began.elapsed());
        }
        std::io::Result::Ok(Percentiles::of(times))
    };
    measure().with_context(|| format!("cannot write in {}", terminal::printable(folder.display())))
}
