//! Where the first board comes from: a file, standard input, a built-in pattern, an apgcode or a random seed.

use std::fs::File;
use std::io::{self, BufRead, ErrorKind, IsTerminal, Read};
use std::path::Path;
use std::sync::atomic::AtomicBool;

use anyhow::{Context, anyhow, bail};
use warren_life::{BoardSize, BuiltIn, Error, Grid, Limits, PatternFile, ReadOptions, Universe};

use super::arguments::RunArgs;
use super::rule_args::RuleArgs;
use crate::progress::Progress;
use crate::terminal;

pub struct FirstBoard {
    pub file: PatternFile,
    /// How the board was made, if it is random.
    pub random: Option<RandomSettings>,
}

#[derive(Clone, Copy)]
pub struct RandomSettings {
    pub size: BoardSize,
    pub density: f64,
    pub seed: u64,
}

pub fn for_run(args: &RunArgs) -> anyhow::Result<FirstBoard> {
    let wants_random = args.random.is_some() || args.density.is_some() || args.seed.is_some();
    let from_file = |path| open(path, &args.common.rule, &args.common.resources.limits());
    let mut board = match &args.file {
        Some(file) => FirstBoard { file: from_file(file.as_path())?, random: None },
        None if !wants_random && has_piped_input()? => FirstBoard { file: from_file(Path::new("-"))?, random: None },
        None => random_board(args)?,
    };
    if args.unbounded {
        let rule = &mut board.file.universe.rule;
        *rule = rule.on(Grid::Unbounded)?;
    }
    Ok(board)
}

/// Waits for the first bytes of a pipe, without consuming them.
fn has_piped_input() -> anyhow::Result<bool> {
    let mut stdin = io::stdin().lock();
    if stdin.is_terminal() {
        return Ok(false);
    }
    let first_bytes = stdin.fill_buf().context("cannot read standard input")?;
    Ok(!first_bytes.is_empty())
}

fn random_board(args: &RunArgs) -> anyhow::Result<FirstBoard> {
    let rule = args.common.rule.rule(&args.common.rule.folders(None))?.unwrap_or_default();
    let size = args.random.unwrap_or(BoardSize::usual_for(rule.grid()));
    let seed = args.seed.unwrap_or_else(rand::random);
    let density = args.density.unwrap_or(Universe::DEFAULT_DENSITY);
    let pattern =
        Universe::random(size, density, seed, &rule, &args.common.resources.limits(), &AtomicBool::new(false))
            .map_err(with_memory_advice)?;
    if args.seed.is_none() {
        terminal::note(format_args!("A random board of {size}, with seed {seed}."));
    }
    Ok(FirstBoard { file: pattern.into(), random: Some(RandomSettings { size, density, seed }) })
}

/// Reads the pattern that an argument names. A file wins over a built-in pattern of the same name, so that adding a
/// built-in pattern never changes what an existing command does.
pub fn open(path: &Path, rule_args: &RuleArgs, limits: &Limits) -> anyhow::Result<PatternFile> {
    open_with_options(path, &rule_args.read_options(path, *limits)?)
}

pub fn open_with_options(path: &Path, options: &ReadOptions) -> anyhow::Result<PatternFile> {
    let file = read_named(path, options)?;
    for warning in &file.warnings {
        terminal::note(format_args!("warning: {}: {}", terminal::input_name(path), terminal::printable(warning)));
    }
    Ok(file)
}

fn read_named(path: &Path, options: &ReadOptions) -> anyhow::Result<PatternFile> {
    let read = |input: &mut dyn Read| PatternFile::read(input, options).map_err(with_memory_advice);
    if path == Path::new("-") {
        return read(&mut io::stdin().lock()).context("standard input");
    }
    let name = path.to_string_lossy();
    let is_file = path.exists() && !path.is_dir();
    if !is_file && let Some(built_in) = BuiltIn::find(&name) {
        return Ok(built_in.open(options.rule.clone())?);
    }
    let printable_name = terminal::input_name(path);
    match File::open(path) {
        Ok(mut file) => {
            let _progress = Progress::saying(format!("Reading {printable_name}"));
            read(&mut file).context(printable_name)
        }
        Err(_) if is_apgcode(&name) => read(&mut name.as_bytes()).context("the apgcode"),
        Err(error) if error.kind() == ErrorKind::NotFound => {
            let advice = match BuiltIn::nearest(&name) {
                Some(built_in) => format!("did you mean `{}`?", built_in.name),
                None => "`warren life patterns` lists those".into(),
            };
            bail!("{printable_name} is neither a file nor a built-in pattern; {advice}")
        }
        Err(error) => Err(error).context(format!("cannot read {printable_name}")),
    }
}

/// An apgcode, such as `xq4_153`, is Catagolue's name for an object, and encodes its cells.
fn is_apgcode(name: &str) -> bool {
    matches!(name.as_bytes(), [b'x', b's' | b'p' | b'q', b'0'..=b'9', ..]) && name.contains('_') && !name.contains('.')
}

fn with_memory_advice(error: Error) -> anyhow::Error {
    if error.is_adjustable_limit() { anyhow!("{error} (--memory raises the limits on size)") } else { error.into() }
}
