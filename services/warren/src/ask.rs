//! Questions for a person, asked again after a bad answer.

use std::io::{self, BufRead};
use std::path::{Path, PathBuf};

use anstyle::{AnsiColor, Style};
use anyhow::{Context, bail};
use console::Term;

use crate::path_editor::PathEditor;
use crate::terminal;

const QUESTION: Style = AnsiColor::Cyan.on_default().bold();
const ERROR: Style = AnsiColor::Red.on_default();

/// Asks on standard error until `accept` takes the answer. The end of standard input is an error.
pub fn until_accepted<T>(question: &str, accept: impl Fn(&str) -> anyhow::Result<T>) -> anyhow::Result<T> {
    repeat(|| read_plain_line(question), accept)
}

/// As [`until_accepted`]. On a terminal, Tab completes the path, and the arrow keys edit it or bring back the last try.
pub fn for_path<T>(question: &str, accept: impl Fn(&Path) -> anyhow::Result<T>) -> anyhow::Result<T> {
    let accept = |answer: &str| accept(&parse_path(answer)?);
    if !terminal::can_redraw(&Term::stderr()) {
        return until_accepted(question, accept);
    }
    let mut editor = PathEditor::open()?;
    repeat(|| editor.read_line(question, QUESTION), accept)
}

/// `read_line` gives `None` at the end of the input.
fn repeat<T>(
    mut read_line: impl FnMut() -> anyhow::Result<Option<String>>,
    accept: impl Fn(&str) -> anyhow::Result<T>,
) -> anyhow::Result<T> {
    loop {
        let answer = read_line().context("cannot read the answer")?.context("the question was not answered")?;
        // Arrow keys type escape sequences, which an error message would echo to the terminal.
        match accept(&answer.trim().replace(char::is_control, "\u{fffd}")) {
            Ok(value) => return Ok(value),
            Err(error) => anstream::eprintln!("{ERROR}{error:#}{ERROR:#}"),
        }
    }
}

fn read_plain_line(question: &str) -> anyhow::Result<Option<String>> {
    anstream::eprint!("{QUESTION}{question}{QUESTION:#} ");
    let mut answer = Vec::new();
    io::stdin().lock().read_until(b'\n', &mut answer)?;
    if answer.is_empty() {
        anstream::eprintln!();
        return Ok(None);
    }
    Ok(Some(String::from_utf8_lossy(&answer).into()))
}

/// A path as it is typed for a shell, or dropped on a terminal: in quotes, with `\ ` for a space, or from `~/`.
fn parse_path(answer: &str) -> anyhow::Result<PathBuf> {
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
