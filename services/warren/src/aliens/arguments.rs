//! The flags of `warren aliens run` and `generate`, and their help.

use std::path::PathBuf;

use anyhow::anyhow;
use clap::Args;
use warren_aliens::{Rules, Settings};
use warren_text::parse_count;

use super::alien_count::AlienCount;
use crate::server::ServerArgs;

pub const RUN_EXAMPLES: &str = "\
Examples:
  warren aliens run examples/world.txt --aliens 20
  warren aliens run alien=40 < examples/partial.txt          Rules 2
  warren aliens run world.txt --aliens 10% --quiet           Only the final counts
  warren aliens run world.txt --aliens 20 --seed 7 --moves --out left.txt
  warren aliens run world.txt --aliens 20 --server http://127.0.0.1:8080";

pub const GENERATE_EXAMPLES: &str = "\
Examples:
  warren aliens generate 100 --seed 7 > world.txt
  warren aliens generate 10 --partial | warren aliens run alien=40";

#[derive(Args)]
pub struct GenerateArgs {
    /// Cities along each side
    #[arg(value_parser = parse_count::<u64>)]
    pub side: u64,
    /// Write each road from one end only, for rules 2 to complete
    #[arg(long)]
    pub partial: bool,
    /// The share of roads to leave out, from 0 to 1
    #[arg(long, value_name = "SHARE", default_value_t = 0.0, allow_negative_numbers = true)]
    pub missing: f64,
    /// Repeat an earlier map [default: random, and reported]
    #[arg(long, value_name = "S", value_parser = parse_count::<u64>)]
    pub seed: Option<u64>,
    #[command(flatten)]
    pub server: ServerArgs,
}

#[derive(Args)]
pub struct RunArgs {
    /// The map's file; `-`, or none in a pipe, is standard input
    #[arg(value_name = "MAP")]
    pub first: Option<PathBuf>,
    /// The same as `--aliens N`, but with rules 2 as the default
    #[arg(value_name = "alien=N")]
    pub second: Option<PathBuf>,
    /// How many aliens land: 500, or 10% of the number of cities
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub aliens: Option<AlienCount>,
    #[command(flatten)]
    pub invasion: InvasionArgs,
    /// Print only the final counts, without the fights or the map
    #[arg(long, short, conflicts_with = "moves")]
    pub quiet: bool,
    /// Print every move
    #[arg(long)]
    pub moves: bool,
    /// Also write the surviving map to this file
    #[arg(long, value_name = "FILE")]
    pub out: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub server: ServerArgs,
}

#[derive(Args)]
pub struct InvasionArgs {
    /// 1: aliens move one at a time, on the roads as written. 2: all at once, with return roads added [default: 1]
    #[arg(long, value_name = "1|2", value_parser = parse_rules)]
    pub rules: Option<Rules>,
    /// This many aliens or more destroy a city [default: 2 under rules 1, 3 under rules 2]
    #[arg(long, value_name = "K", value_parser = parse_count::<u32>)]
    pub fight_at: Option<u32>,
    /// Stop after this many rounds
    #[arg(long, value_name = "M", default_value_t = Settings::DEFAULT_MAX_MOVES, value_parser = parse_count::<u32>)]
    pub max_moves: u32,
    /// Repeat an earlier run [default: random, and reported]
    #[arg(long, value_name = "S", value_parser = parse_count::<u64>)]
    pub seed: Option<u64>,
    /// Threads to use; they never change the result [default: one for each core]
    #[arg(long, value_name = "T", default_value_t = 0, hide_default_value = true, value_parser = parse_count::<usize>)]
    pub threads: usize,
}

fn parse_rules(text: &str) -> anyhow::Result<Rules> {
    let number: u64 = parse_count(text).map_err(|_| anyhow!("the rules must be 1 or 2"))?;
    Ok(Rules::try_from(number)?)
}
