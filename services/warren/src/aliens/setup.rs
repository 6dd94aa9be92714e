//! Works out the map and the settings of `warren aliens run` from its arguments, and asks a person for what is missing.

use std::fs;
use std::io::{self, IsTerminal, Read};
use std::path::Path;
use std::sync::atomic::AtomicBool;

use anyhow::{Context, bail};
use warren_aliens::{Limits, Map, Rules, Settings};

use super::arguments::{RunArgs, parse_alien_count};
use crate::{ask, terminal};

/// What the arguments say, in whichever order `MAP` and `alien=N` came.
pub struct Setup<'a> {
    args: &'a RunArgs,
    map_path: Option<&'a Path>,
    aliens: Option<u64>,
    rules: Rules,
    seed: u64,
}

impl<'a> Setup<'a> {
    pub fn new(args: &'a RunArgs) -> anyhow::Result<Self> {
        let mut map_path = None;
        let mut aliens = args.aliens;
        let mut default_rules = Rules::AliensMove;
        for word in args.first.iter().chain(&args.second) {
            if let Some(("alien" | "aliens", number)) = word.to_str().and_then(|word| word.split_once('=')) {
                let count = parse_alien_count(number)?;
                if aliens.is_some() {
                    bail!("the number of aliens is given twice");
                }
                aliens = Some(count);
                default_rules = Rules::CitiesMove;
            } else if map_path.is_none() {
                map_path = Some(word.as_path());
            } else {
                bail!("{word:?} would be a second map; give the number of aliens as --aliens N or alien=N");
            }
        }
        let rules = args.rules.unwrap_or(default_rules);
        let seed = args.seed.unwrap_or_else(rand::random);
        Ok(Self { args, map_path, aliens, rules, seed })
    }

    pub fn parsed_map_and_settings(&self) -> anyhow::Result<(Map, Settings)> {
        self.map_and_settings(|path| self.parse_map(&read_input(path)?, path))
    }

    /// The map as text, for a server. It is parsed here too, so that a bad map is refused in the same words as without
    /// a server, and a person can be asked for another.
    pub fn map_text_and_settings(&self) -> anyhow::Result<(Vec<u8>, Settings)> {
        self.map_and_settings(|path| {
            let text = read_input(path)?;
            self.parse_map(&text, path)?;
            Ok(text)
        })
    }

    fn map_and_settings<M>(&self, read_map: impl Fn(&Path) -> anyhow::Result<M>) -> anyhow::Result<(M, Settings)> {
        let is_interactive = io::stdin().is_terminal();
        // Bad flags are refused before anything is read or asked. One alien stands in for a number that is not known yet.
        let mut settings = self.settings(self.aliens.unwrap_or(1))?;
        if self.aliens.is_none() && !is_interactive {
            bail!("say how many aliens land, with --aliens N or alien=N");
        }
        let map = match self.map_path {
            Some(path) => read_map(path)?,
            None if is_interactive => {
                ask::until_accepted("Path of the map:", |answer| read_map(&ask::parse_path(answer)?))?
            }
            None => read_map(Path::new("-"))?,
        };
        if self.aliens.is_none() {
            settings = ask::until_accepted("Number of aliens:", |answer| self.settings(parse_alien_count(answer)?))?;
        }
        Ok((map, settings))
    }

    fn settings(&self, aliens: u64) -> anyhow::Result<Settings> {
        let defaults = Settings::new(aliens, self.rules, self.seed);
        let fight_at = self.args.fight_at.unwrap_or(defaults.fight_at);
        let settings = Settings { fight_at, max_moves: self.args.max_moves, ..defaults };
        settings.validate(&Limits::MAX)?;
        Ok(settings)
    }

    fn parse_map(&self, text: &[u8], path: &Path) -> anyhow::Result<Map> {
        let never_cancelled = AtomicBool::new(false);
        Map::parse_file(text, &Limits::MAX, self.args.threads, &never_cancelled)
            .with_context(|| terminal::input_name(path))
    }
}

/// Reads a file, or standard input for `-`.
fn read_input(path: &Path) -> anyhow::Result<Vec<u8>> {
    if path != Path::new("-") {
        return fs::read(path).with_context(|| format!("cannot read {}", terminal::input_name(path)));
    }
    let mut bytes = Vec::new();
    io::stdin().read_to_end(&mut bytes).context("cannot read standard input")?;
    Ok(bytes)
}
