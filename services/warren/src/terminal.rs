//! How every command prints: styles, tables, numbers, untrusted text and closed pipes.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;

use anstyle::{AnsiColor, Style};
use console::{Alignment, Term, pad_str};
use indicatif::HumanCount;
use serde::Serialize;
use warren_events::excerpt;

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const BAD: Style = AnsiColor::Red.on_default().bold();

/// The exit status of a negative answer, such as a broken chain.
pub const NEGATIVE: u8 = 1;

/// Where untrusted text is cut off. No message of Warren's own is this long.
const MAX_PRINTABLE_CHARS: usize = 2_000;

/// How to name an input file in a message.
pub fn input_name(path: &Path) -> String {
    if path == Path::new("-") { "standard input".into() } else { printable(path.display()) }
}

/// Makes text from a file or a server safe to print: control characters are replaced, and its length is limited.
pub fn printable(text: impl Display) -> String {
    excerpt(&text.to_string(), MAX_PRINTABLE_CHARS)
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

/// Prints headings and rows in aligned columns.
pub fn print_table<const COLUMNS: usize>(
    headings: [&str; COLUMNS],
    rows: impl IntoIterator<Item = [String; COLUMNS]>,
) -> anyhow::Result<()> {
    print_figures(headings, 0, rows)
}

/// Like [`print_table`], but the first `figure_columns` are aligned to the right.
pub fn print_figures<const COLUMNS: usize>(
    headings: [&str; COLUMNS],
    figure_columns: usize,
    rows: impl IntoIterator<Item = [String; COLUMNS]>,
) -> anyhow::Result<()> {
    let mut table = vec![headings.map(printable)];
    table.extend(rows.into_iter().map(|row| row.map(printable)));
    let widths: [usize; COLUMNS] =
        std::array::from_fn(|column| table.iter().map(|row| row[column].chars().count()).max().unwrap_or(0));
    for (index, row) in table.iter().enumerate() {
        let padded = |column: usize| {
            let alignment = if column < figure_columns { Alignment::Right } else { Alignment::Left };
            pad_str(&row[column], widths[column], alignment, None)
        };
        let line = (0..COLUMNS).map(padded).collect::<Vec<_>>().join("  ");
        let style = if index == 0 { DIM } else { Style::new() };
        print_line(format_args!("{style}{}{style:#}", line.trim_end()))?;
    }
    Ok(())
}

/// Prints a label and a value on each line, with the values aligned.
pub fn print_facts(facts: &[(&str, String)]) -> anyhow::Result<()> {
    let width = facts.iter().map(|(label, _)| label.len()).max().unwrap_or(0);
    for (label, value) in facts {
        print_line(format_args!("{DIM}{label:width$}{DIM:#}  {}", printable(value)))?;
    }
    Ok(())
}

/// Prints a line on standard error. A failure is ignored, since a note is never the result of a command.
pub fn note(text: impl Display) {
    _ = anstream::stderr().write_all(format!("{text}\n").as_bytes());
}

/// A count with its noun, such as "1 city" or "2,000 cities".
pub fn counted(count: impl Into<u64>, one: &str, many: &str) -> String {
    let count = count.into();
    format!("{} {}", HumanCount(count), if count == 1 { one } else { many })
}

/// Such as `12.5%`. Only nothing is `0%`, and only all is `100%`.
pub fn percentage(part: impl Into<f64>, whole: impl Into<f64>) -> String {
    let percent = 100.0 * part.into() / whole.into().max(1.0);
    match percent {
        0.0 | 100.0 => format!("{percent}%"),
        ..0.05 => "<0.1%".into(),
        99.95.. => ">99.9%".into(),
        _ => format!("{percent:.1}%"),
    }
}

/// A number that is not negative, with commas between its thousands. It may have any length, and a fraction.
pub fn grouped(number: impl Display) -> String {
    let mut text = number.to_string();
    let mut ungrouped_digits = text.bytes().take_while(u8::is_ascii_digit).count();
    while ungrouped_digits > 3 {
        ungrouped_digits -= 3;
        text.insert(ungrouped_digits, ',');
    }
    text
}

/// Clears the line that a progress line would be on.
pub fn clear_stderr_line() {
    let term = Term::stderr();
    if can_redraw(&term) {
        term.clear_line().ok();
    }
}

/// Whether what has been written there can be cleared and drawn again.
pub fn can_redraw(term: &Term) -> bool {
    term.is_term() && std::env::var_os("TERM").is_none_or(|name| name != "dumb")
}

/// Whether the reader of our output went away, as `head` does.
pub fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.chain().filter_map(|cause| cause.downcast_ref::<io::Error>()).any(|io| io.kind() == io::ErrorKind::BrokenPipe)
}

/// Treats a closed pipe as success, for commands whose work must go on when nobody reads their output.
pub fn ignore_closed_pipe(printed: anyhow::Result<()>) -> anyhow::Result<()> {
    match printed {
        Err(error) if is_closed_pipe(&error) => Ok(()),
        other => other,
    }
}
