//! Questions for a person, asked again after a bad answer.

use std::io::{self, BufRead};
use std::path::PathBuf;

use anstyle::{AnsiColor, Style};
use anyhow::{Context, bail};

const QUESTION: Style = AnsiColor::Cyan.on_default().bold();
const ERROR: Style = AnsiColor::Red.on_default();

/// Asks on standard error until `accept` takes the answer. The end of standard input is an error.
pub fn until_accepted<T>(question: &str, accept: impl Fn(&str) -> anyhow::Result<T>) -> anyhow::Result<T> {
    loop {
        anstream::eprint!("{QUESTION}{question}{QUESTION:#} ");
        let mut answer = Vec::new();
        io::stdin().lock().read_until(b'\n', &mut answer).context("cannot read the answer")?;
        if answer.is_empty() {
            anstream::eprintln!();
            bail!("the question was not answered");
        }
        // Arrow keys type escape sequences, which an error message would echo to the terminal.
        let answer = String::from_utf8_lossy(&answer).trim().replace(char::is_control, "\u{fffd}");
        match accept(&answer) {
            Ok(value) => return Ok(value),
            Err(error) => anstream::eprintln!("{ERROR}{error:#}{ERROR:#}"),
        }
    }
}

/// A path as it is typed for a shell, or dropped on a terminal: in quotes, with `\ ` for a space, or from `~/`.
pub fn parse_path(answer: &str) -> anyhow::Result<PathBuf> {
    if answer.is_empty() {
        bail!("give the path of a map, such as examples/world.txt");
    }
    let path = answer.trim_matches(['"', '\'']).replace("\\ ", " ");
    if let Some(rest) = path.strip_prefix("~/")
        && let Some(home) = std::env::home_dir()
    {
        return Ok(home.join(rest));
    }
    Ok(path.into())
}
