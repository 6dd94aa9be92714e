//! Works out the map and the settings of `warren aliens run` from its arguments, and asks a person for what is missing.

use std::io::{self, IsTerminal};
use std::path::Path;

use anyhow::bail;
use warren_aliens::{Limits, Rules, Settings};

use super::alien_count::AlienCount;
use super::arguments::RunArgs;
use super::map_file::MapFile;
use crate::ask;

/// What the arguments say, in whichever order `MAP` and `alien=N` came.
pub struct Setup<'a> {
    args: &'a RunArgs,
    map_path: Option<&'a Path>,
    aliens: Option<AlienCount>,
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
                let count = number.parse()?;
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
        let rules = args.invasion.rules.unwrap_or(default_rules);
        let seed = args.invasion.seed.unwrap_or_else(rand::random);
        Ok(Self { args, map_path, aliens, rules, seed })
    }

    pub fn map_and_settings(&self) -> anyhow::Result<(MapFile, Settings)> {
        // Bad flags are refused before anything is read or asked. 1 stands in for the numbers that are not known yet.
        self.settings(self.aliens.unwrap_or(AlienCount::Exactly(1)), 1)?;
        if self.aliens.is_none() && !io::stdin().is_terminal() {
            bail!("say how many aliens land, with --aliens N or alien=N");
        }
        let map = MapFile::open(self.map_path, self.args.invasion.threads)?;
        let settings = match self.aliens {
            Some(aliens) => self.settings(aliens, map.cities())?,
            None => ask::until_accepted("Number of aliens:", |answer| self.settings(answer.parse()?, map.cities()))?,
        };
        Ok((map, settings))
    }

    fn settings(&self, aliens: AlienCount, cities: u32) -> anyhow::Result<Settings> {
        let defaults = Settings::new(aliens.on_map_of(cities), self.rules, self.seed);
        let fight_at = self.args.invasion.fight_at.unwrap_or(defaults.fight_at);
        let settings = Settings { fight_at, max_moves: self.args.invasion.max_moves, ..defaults };
        settings.validate(&Limits::MAX)?;
        Ok(settings)
    }
}
