//! Where the first board comes from: a file, standard input, a name, an apgcode or chance.

use std::fs::File;
use std::io::{self, BufRead, ErrorKind, IsTerminal, Read};
use std::path::Path;

use anyhow::{Context, anyhow, bail};
use warren_life::{BoardSize, BuiltIn, Error, Grid, Pattern};

use super::arguments::{CommonArgs, RunArgs};
use crate::progress::Progress;
use crate::terminal;

/// The recipe of a random board.
#[derive(Clone, Copy)]
pub struct Soup {
    pub size: BoardSize,
    pub density: f64,
    pub seed: u64,
}

/// The pattern that a run starts from, and its recipe if it is random.
pub fn choose(args: &RunArgs) -> anyhow::Result<(Pattern, Option<Soup>)> {
    let wants_random = args.random.is_some() || args.density.is_some() || args.seed.is_some();
    let (mut pattern, soup) = match &args.file {
        Some(file) => (open(file, &args.common)?, None),
        None if !wants_random && is_piped_in()? => (open(Path::new("-"), &args.common)?, None),
        None => random(args).map(|(pattern, soup)| (pattern, Some(soup)))?,
    };
    if args.unbounded {
        pattern.rule.grid = Grid::Unbounded;
    }
    Ok((pattern, soup))
}

fn is_piped_in() -> anyhow::Result<bool> {
    Ok(!io::stdin().is_terminal() && !io::stdin().lock().fill_buf().context("cannot read standard input")?.is_empty())
}

fn random(args: &RunArgs) -> anyhow::Result<(Pattern, Soup)> {
    let rule = args.common.rule.unwrap_or_default();
    let size = args.random.unwrap_or(BoardSize::usual_for(rule.grid));
    let seed = args.seed.unwrap_or_else(rand::random);
    let density = args.density.unwrap_or(Pattern::DEFAULT_DENSITY);
    let pattern = Pattern::random(size, density, seed, rule, &args.common.limits()).map_err(with_advice)?;
    if args.seed.is_none() {
        terminal::note(format_args!("A random board of {size}, with seed {seed}."));
    }
    Ok((pattern, Soup { size, density, seed }))
}

/// A file of that name comes first, so that new built-in patterns never hide one.
pub fn open(path: &Path, args: &CommonArgs) -> anyhow::Result<Pattern> {
    let read = |input: &mut dyn Read| warren_life::read(input, args.rule, &args.limits()).map_err(with_advice);
    if path == Path::new("-") {
        return read(&mut io::stdin().lock()).context("standard input");
    }
    let name = path.to_string_lossy();
    let shown = terminal::input_name(path);
    let built_in = BuiltIn::find(&name).filter(|_| !path.exists() || path.is_dir());
    match (built_in, File::open(path)) {
        (Some(built_in), _) => Ok(built_in.pattern(args.rule)?),
        (_, Ok(mut file)) => {
            let _progress = Progress::saying(format!("Reading {shown}"));
            read(&mut file).context(shown)
        }
        _ if is_apgcode(&name) => read(&mut name.as_bytes()).context("the apgcode"),
        (_, Err(error)) if error.kind() == ErrorKind::NotFound => {
            bail!("{shown} is neither a file nor a built-in pattern; `warren life patterns` lists those")
        }
        (_, Err(error)) => Err(error).context(format!("cannot read {shown}")),
    }
}

fn is_apgcode(name: &str) -> bool {
    matches!(name.as_bytes(), [b'x', b's' | b'p' | b'q', b'0'..=b'9', ..]) && name.contains('_') && !name.contains('.')
}

fn with_advice(error: Error) -> anyhow::Error {
    match error {
        Error::Limit(cause) => anyhow!("{cause} (--memory raises the limits on size)"),
        error => error.into(),
    }
}
