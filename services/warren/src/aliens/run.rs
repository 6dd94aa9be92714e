//! `warren aliens run`: from arguments and answers to an invasion that is played here or on a server.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, bail};
use clap::Args;
use serde::Serialize;
use warren_aliens::{Fight, Limits, Map, Outcome, Rules, Settings};

use super::{local, remote};
use crate::output_file::OutputFile;
use crate::server::ServerArgs;
use crate::{ask, terminal};

#[derive(Args)]
pub struct RunArgs {
    /// The map's file; `-`, or none in a pipe, is standard input
    #[arg(value_name = "MAP")]
    first: Option<PathBuf>,
    /// The same as `--aliens N`, but with rules 2 as the default
    #[arg(value_name = "alien=N")]
    second: Option<PathBuf>,
    /// How many aliens land
    #[arg(long, value_name = "N", value_parser = count, allow_negative_numbers = true)]
    aliens: Option<u64>,
    /// 1: aliens move one at a time, on the roads as written. 2: all at once, with return roads added [default: 1]
    #[arg(long, value_name = "1|2", value_parser = rules)]
    rules: Option<Rules>,
    /// This many aliens or more destroy a city [default: 2 under rules 1, 3 under rules 2]
    #[arg(long, value_name = "K")]
    fight_at: Option<u32>,
    /// Stop after this many rounds
    #[arg(long, value_name = "M", default_value_t = Settings::DEFAULT_MAX_MOVES)]
    max_moves: u32,
    /// Repeat an earlier run [default: random, and reported]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// Threads to use; they never change the result [default: one for each core]
    #[arg(long, value_name = "T", default_value_t = 0, hide_default_value = true)]
    pub threads: usize,
    /// Print every move
    #[arg(long)]
    pub moves: bool,
    /// Also write the surviving map to this file
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    server: ServerArgs,
}

fn count(text: &str) -> anyhow::Result<u64> {
    text.parse().map_err(|_| anyhow!("the number of aliens must be a whole number from 1 to {}", Limits::MAX.aliens))
}

fn rules(text: &str) -> anyhow::Result<Rules> {
    Ok(text.parse::<u64>().ok().context("the rules must be 1 or 2")?.try_into()?)
}

/// What the arguments say, in whichever order `MAP` and `alien=N` came.
struct Request<'a> {
    args: &'a RunArgs,
    map: Option<&'a Path>,
    aliens: Option<u64>,
    rules: Rules,
    seed: u64,
}

impl<'a> Request<'a> {
    fn new(args: &'a RunArgs) -> anyhow::Result<Self> {
        let (mut map, mut aliens, mut rules) = (None, args.aliens, Rules::AliensMove);
        for word in args.first.iter().chain(&args.second) {
            if let Some(("alien" | "aliens", number)) = word.to_str().and_then(|word| word.split_once('=')) {
                if aliens.replace(count(number)?).is_some() {
                    bail!("the number of aliens is given twice");
                }
                rules = Rules::CitiesMove;
            } else if map.replace(word.as_path()).is_some() {
                bail!("{word:?} would be a second map; give the number of aliens as --aliens N or alien=N");
            }
        }
        let (rules, seed) = (args.rules.unwrap_or(rules), args.seed.unwrap_or_else(rand::random));
        Ok(Self { args, map, aliens, rules, seed })
    }

    fn settings(&self, aliens: u64) -> anyhow::Result<Settings> {
        let defaults = Settings::new(aliens, self.rules, self.seed);
        let fight_at = self.args.fight_at.unwrap_or(defaults.fight_at);
        let settings = Settings { fight_at, max_moves: self.args.max_moves, ..defaults };
        settings.validate(&Limits::MAX)?;
        Ok(settings)
    }

    /// Reads the map, and asks for what is missing if there is someone to ask. Bad flags are refused first.
    fn complete<M>(&self, read_map: impl Fn(&Path) -> anyhow::Result<M>) -> anyhow::Result<(M, Settings)> {
        let interactive = io::stdin().is_terminal();
        let settings = self.settings(self.aliens.unwrap_or(1))?;
        if self.aliens.is_none() && !interactive {
            bail!("say how many aliens land, with --aliens N or alien=N");
        }
        let map = match self.map {
            None if interactive => ask::until_accepted("Path of the map:", |path| read_map(&ask::path(path)?))?,
            path => read_map(path.unwrap_or(Path::new("-")))?,
        };
        if self.aliens.is_some() {
            return Ok((map, settings));
        }
        Ok((map, ask::until_accepted("Number of aliens:", |answer| self.settings(count(answer)?))?))
    }

    fn parse(&self, text: &[u8], path: &Path) -> anyhow::Result<Map> {
        Map::parse(text, &Limits::MAX, self.args.threads).with_context(|| terminal::input_name(path))
    }
}

pub fn run(args: &RunArgs) -> anyhow::Result<()> {
    let (request, server) = (Request::new(args)?, args.server.named()?);
    let out = args.out.as_deref().map(OutputFile::new).transpose()?;
    let Some(server) = server else {
        let (map, settings) = request.complete(|path| request.parse(&terminal::read_input(path)?, path))?;
        return local::play(map, settings, args, out);
    };
    // A bad map is refused before it is sent, in the same words, and a person is asked for another.
    let (text, settings) = request.complete(|path| {
        let text = terminal::read_input(path)?;
        request.parse(&text, path).map(|_| text)
    })?;
    remote::play(&server, text, settings, args, out)
}

/// What `--json` prints.
#[derive(Serialize)]
pub struct Report<Moves> {
    #[serde(flatten)]
    pub outcome: Outcome,
    pub fights: Vec<Fight>,
    pub map: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub movements: Option<Moves>,
}
