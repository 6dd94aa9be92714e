//! The flags of `warren life run`, `jump`, `patterns` and `rules`, and their help.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, bail};
use clap::Args;
use warren_life::{BoardSize, Format, Limits, Options, Rect};
use warren_text::parse_count;

use super::rule_args::RuleArgs;
use crate::flags::count_in;
use crate::server::ServerArgs;

pub const RUN_EXAMPLES: &str = "\
Examples:
  warren life run acorn                            How long does it take to settle?
  warren life run gosper-gun --watch               Animate it: Space pauses, and q quits
  warren life run pattern.rle --generations 1000 --out later.rle
  warren life run --random 160x90 --seed 7 --rule B36/S23:T160,90
  warren life run --random 80x40 --rule \"Brian's Brain\" --watch
  warren life run pulsar --out pulsar.gif          One period, which loops
  warren life run acorn --server http://127.0.0.1:8080";

pub const JUMP_EXAMPLES: &str = "\
Examples:
  warren life jump gosper-gun 2^40                 The population after a trillion generations
  warren life jump r-pentomino 1103 --out ash.png
  warren life jump acorn 500 --from 300 --step 2 --area=-60,-40,120,80 --out acorn.gif";

#[derive(Args)]
pub struct RunArgs {
    /// A pattern file, a built-in pattern's name, an apgcode, or `-` for standard input [default: what is piped in, or
    /// else a random board of 160x90]
    #[arg(conflicts_with_all = ["random", "density", "seed"])]
    pub file: Option<PathBuf>,
    /// Start from a random board. Its edges are dead unless the rule names a grid
    #[arg(long, value_name = "WxH")]
    pub random: Option<BoardSize>,
    /// The share of a random board that is alive, from 0 to 1 [default: 0.5]
    #[arg(long, value_name = "D", allow_negative_numbers = true)]
    pub density: Option<f64>,
    /// Repeat an earlier random board [default: random, and reported]
    #[arg(long, value_name = "S", value_parser = parse_count::<u64>, allow_negative_numbers = true)]
    pub seed: Option<u64>,
    /// Run on the unbounded plane, whatever grid the board has
    #[arg(long)]
    pub unbounded: bool,
    /// Stop after this many generations; 0 is no limit
    #[arg(long, value_name = "N", default_value = "0", value_parser = parse_count::<u64>, allow_negative_numbers = true)]
    pub generations: u64,
    /// Go on past dead ends, to the limit or Ctrl-C
    #[arg(long)]
    pub endless: bool,
    /// Animate the run in the terminal
    #[arg(long)]
    pub watch: bool,
    #[command(flatten)]
    pub common: CommonArgs,
}

#[derive(Args)]
pub struct JumpArgs {
    /// A pattern file, a built-in pattern's name, an apgcode, or `-` for standard input
    pub file: PathBuf,
    /// How many generations: 5000, 1e9 or 2^63
    #[arg(value_name = "N", value_parser = parse_count::<u128>, allow_negative_numbers = true)]
    pub generations: u128,
    #[command(flatten)]
    pub common: CommonArgs,
}

#[derive(Args)]
pub struct ListArgs {
    /// Print the list as JSON
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub server: ServerArgs,
}

#[derive(Args)]
pub struct CommonArgs {
    #[command(flatten)]
    pub rule: RuleArgs,
    /// Write the last board to a file (.rle, .cells, .lif, .mc, .json or .png; .gif animates the way there; a further
    /// .gz compresses), or to standard output with `-`
    #[arg(long, value_name = "FILE")]
    pub out: Option<PathBuf>,
    /// Write rle, plaintext, life106, macrocell, json, png or gif, whatever the extension. Without --out, print it
    #[arg(long, value_name = "F")]
    pub format: Option<Format>,
    /// Pixels along a cell's side in a picture [default: to fit]
    #[arg(long, value_name = "PIXELS", value_parser = count_in(1..=u32::MAX))]
    pub scale: Option<u32>,
    /// Write only this rectangle of cells; a picture shows exactly it [default: the whole pattern]
    #[arg(long, value_name = "X,Y,W,H", value_parser = parse_area, allow_hyphen_values = true)]
    pub area: Option<Rect>,
    /// Begin a GIF this many generations after the first board
    #[arg(long, value_name = "N", value_parser = parse_count::<u128>)]
    pub from: Option<u128>,
    /// Generations from one frame of a GIF to the next [default: as few as keep it to 300 frames]
    #[arg(long, value_name = "N", value_parser = parse_count::<u128>)]
    pub step: Option<u128>,
    /// Milliseconds from one frame of an animation to the next
    #[arg(long, value_name = "MS", default_value_t = 100, value_parser = parse_count::<u32>, allow_negative_numbers = true)]
    interval_ms: u32,
    #[command(flatten)]
    pub resources: ResourceArgs,
    /// Print the result as JSON
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub server: ServerArgs,
}

impl CommonArgs {
    pub fn interval(&self) -> Duration {
        Duration::from_millis(self.interval_ms.into())
    }
}

#[derive(Args)]
pub struct ResourceArgs {
    /// Threads to use; they never change the result [default: one for each core]
    #[arg(long, value_name = "T", default_value_t = 0, hide_default_value = true, value_parser = parse_count::<usize>)]
    threads: usize,
    /// The most memory for a pattern, and again for the engine: 512M, 8G, or a number of MiB [default: 2G]
    #[arg(long, value_name = "SIZE", value_parser = parse_memory_size)]
    memory: Option<u64>,
}

impl ResourceArgs {
    /// The limit on files grows with the one on memory, so that one flag lifts both.
    pub fn limits(&self) -> Limits {
        let default = Limits::default();
        let memory_bytes = self.memory.unwrap_or(default.memory_bytes);
        Limits { memory_bytes, file_bytes: default.file_bytes.max(memory_bytes.saturating_mul(2)) }
    }

    pub fn engine_options(&self) -> Options {
        Options { threads: self.threads, memory_bytes: self.limits().memory_bytes, ..Options::default() }
    }
}

fn parse_area(text: &str) -> anyhow::Result<Rect> {
    const EXPECTED: &str = "expected the top left cell and a size, such as -10,-10,40,30";
    let [x, y, width, height] = text.split(',').map(str::trim).collect::<Vec<_>>()[..] else { bail!(EXPECTED) };
    Ok(Rect {
        x: x.parse().context(EXPECTED)?,
        y: y.parse().context(EXPECTED)?,
        width: parse_count(width).ok().context(EXPECTED)?,
        height: parse_count(height).ok().context(EXPECTED)?,
    })
}

/// A size in bytes, from a number of MiB or GiB.
fn parse_memory_size(text: &str) -> anyhow::Result<u64> {
    const EXPECTED: &str = "expected a size such as 512M or 8G";
    let (number, unit) = text.split_at(text.trim_end_matches(|char: char| !char.is_ascii_digit()).len());
    let number: u64 = parse_count(number).ok().context(EXPECTED)?;
    let unit_bytes = match unit.trim().to_ascii_lowercase().as_str() {
        "" | "m" | "mb" | "mib" => 1 << 20,
        "g" | "gb" | "gib" => 1 << 30,
        _ => bail!(EXPECTED),
    };
    number.checked_mul(unit_bytes).filter(|&bytes| bytes > 0).context(EXPECTED)
}
