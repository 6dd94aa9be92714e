//! Manners that every command shares: where input comes from, and how output is shown.

use std::fmt::Display;
use std::io::{self, Read, Write};
use std::path::Path;

use anstyle::{AnsiColor, Style};
use anyhow::Context;
use console::Term;
use indicatif::HumanCount;
use serde::Serialize;
use warren_events::excerpt;

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const BAD: Style = AnsiColor::Red.on_default().bold();

/// The exit status of a negative answer, such as a broken chain.
pub const NEGATIVE: u8 = 1;

/// Longer than any sentence of Warren's own.
const LONGEST_TEXT: usize = 2_000;

/// Reads a file, or standard input for `-`.
pub fn read_input(path: &Path) -> anyhow::Result<Vec<u8>> {
    if path != Path::new("-") {
        return std::fs::read(path).with_context(|| format!("cannot read {}", input_name(path)));
    }
    let mut bytes = Vec::new();
    io::stdin().read_to_end(&mut bytes).context("cannot read standard input")?;
    Ok(bytes)
}

pub fn input_name(path: &Path) -> String {
    if path == Path::new("-") { "standard input".into() } else { printable(path.display()) }
}

/// Text from a file or a server, with nothing in it that a terminal would act on.
pub fn printable(text: impl Display) -> String {
    excerpt(&text.to_string(), LONGEST_TEXT)
}

pub fn print_json(value: &impl Serialize) -> anyhow::Result<()> {
    let mut out = io::BufWriter::new(io::stdout().lock());
    serde_json::to_writer(&mut out, value).map_err(io::Error::from)?;
    writeln!(out)?;
    Ok(out.flush()?)
}

/// Unlike `println!`, this gives a closed pipe as an error, and drops styles where colour is not wanted.
pub fn print_line(text: impl Display) -> anyhow::Result<()> {
    Ok(anstream::stdout().write_all(format!("{text}\n").as_bytes())?)
}

/// Rows in aligned columns. The first row is their headings.
pub fn print_table<const COLUMNS: usize>(
    headings: [&str; COLUMNS],
    rows: impl IntoIterator<Item = [String; COLUMNS]>,
) -> anyhow::Result<()> {
    let rows: Vec<_> = std::iter::once(headings.map(String::from)).chain(rows).map(|row| row.map(printable)).collect();
    let widths: [usize; COLUMNS] =
        std::array::from_fn(|column| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0));
    rows.iter().enumerate().try_for_each(|(index, row)| {
        let line: String = row.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}  ")).collect();
        let style = if index == 0 { DIM } else { Style::new() };
        print_line(format_args!("{style}{}{style:#}", line.trim_end()))
    })
}

/// Labels, and their values in a column.
pub fn print_facts(facts: &[(&str, String)]) -> anyhow::Result<()> {
    let width = facts.iter().map(|(label, _)| label.len()).max().unwrap_or(0);
    facts
        .iter()
        .try_for_each(|(label, value)| print_line(format_args!("{DIM}{label:width$}{DIM:#}  {}", printable(value))))
}

/// A line on standard error. A command does not fail for want of someone to read it.
pub fn note(text: impl Display) {
    _ = anstream::stderr().write_all(format!("{text}\n").as_bytes());
}

pub fn counted(count: impl Into<u64>, one: &str, many: &str) -> String {
    let count = count.into();
    format!("{} {}", HumanCount(count), if count == 1 { one } else { many })
}

/// Whether what has been written there can be wiped and drawn again.
pub fn can_redraw(term: &Term) -> bool {
    term.is_term() && std::env::var_os("TERM").is_none_or(|name| name != "dumb")
}

/// Whether the reader of our output went away, as `head` does.
pub fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.chain().filter_map(|cause| cause.downcast_ref::<io::Error>()).any(|io| io.kind() == io::ErrorKind::BrokenPipe)
}

/// For output that is not the point of the work, which goes on when the reader has gone.
pub fn even_if_unread(printed: anyhow::Result<()>) -> anyhow::Result<()> {
    printed.or_else(|error| if is_closed_pipe(&error) { Ok(()) } else { Err(error) })
}
