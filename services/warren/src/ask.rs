//! Questions for a person, asked again after a bad answer.

use std::io::{self, BufRead};
use std::path::PathBuf;

use anstyle::{AnsiColor, Style};
use anyhow::{Context, bail};

const QUESTION: Style = AnsiColor::Cyan.on_default().bold();
const COMPLAINT: Style = AnsiColor::Red.on_default();

pub fn until_accepted<T>(question: &str, accept: impl Fn(&str) -> anyhow::Result<T>) -> anyhow::Result<T> {
    loop {
        anstream::eprint!("{QUESTION}{question}{QUESTION:#} ");
        let mut answer = Vec::new();
        if io::stdin().lock().read_until(b'\n', &mut answer).context("cannot read the answer")? == 0 {
            anstream::eprintln!();
            bail!("the question was not answered");
        }
        // Arrow keys type escape sequences, which a complaint would quote.
        let answer = String::from_utf8_lossy(&answer).trim().replace(char::is_control, "\u{fffd}");
        match accept(&answer) {
            Ok(value) => return Ok(value),
            Err(error) => anstream::eprintln!("{COMPLAINT}{error:#}{COMPLAINT:#}"),
        }
    }
}

/// A path as it is typed for a shell, or dropped on a terminal: in quotes, with `\ ` for a space, or from `~/`.
pub fn path(answer: &str) -> anyhow::Result<PathBuf> {
    if answer.is_empty() {
        bail!("give the path of a map, such as examples/world.txt");
    }
    let path = answer.trim_matches(['"', '\'']).replace("\\ ", " ");
    Ok(match (path.strip_prefix("~/"), std::env::home_dir()) {
        (Some(rest), Some(home)) => home.join(rest),
        _ => path.into(),
    })
}
