//! The flags that choose a rule, and say where rule files are.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::Context;
use clap::Args;
use warren_life::{Automaton, Limits, ReadOptions, RuleFolders};

#[derive(Args)]
pub struct RuleArgs {
    /// The rule and grid, in place of the file's: B36/S23, B2-a/S12, 345/2/4, WireWorld or a .rule file; add :T160,90
    /// for a torus, or :P160,90 for dead edges
    #[arg(long, value_name = "R")]
    rule: Option<String>,
    /// Folders of .rule files, with colons between them. A pattern's own folder comes first [default: those of an
    /// installed Golly]
    #[arg(long, env = "WARREN_RULES_DIR", value_name = "DIR", value_delimiter = ':')]
    rules_dir: Vec<PathBuf>,
}

impl RuleArgs {
    /// The options are the same for every pattern in one folder.
    pub fn read_options(&self, pattern: &Path, limits: Limits) -> anyhow::Result<ReadOptions<'static>> {
        let mut options = ReadOptions::new(limits);
        options.folders = self.folders(Some(pattern));
        options.rule = self.rule(&options.folders)?;
        Ok(options)
    }

    pub fn folders(&self, pattern: Option<&Path>) -> RuleFolders {
        let folders = RuleFolders::or_gollys(&self.rules_dir);
        match pattern.and_then(Path::parent) {
            Some(folder) if folder == Path::new("") => folders.after(Path::new(".")),
            Some(folder) => folders.after(folder),
            None => folders,
        }
    }

    pub fn rule(&self, folders: &RuleFolders) -> anyhow::Result<Option<Automaton>> {
        self.rule.as_deref().map(|text| parse(text, folders)).transpose().context("--rule")
    }
}

fn parse(text: &str, folders: &RuleFolders) -> anyhow::Result<Automaton> {
    let (path, grid) = text.split_at(text.rfind(':').unwrap_or(text.len()));
    let is_path = path.to_lowercase().ends_with(".rule") || (path.contains('.') && Path::new(path).is_file());
    if !is_path {
        return Ok(Automaton::parse(text, folders)?);
    }
    let file = File::open(path).with_context(|| format!("cannot read {path:?}"))?;
    let mut bytes = Vec::new();
    file.take(Automaton::MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
    let rule = Automaton::from_file(&bytes, grid).with_context(|| format!("{path:?}"))?;
    Ok(rule)
}
