//! `warren life patterns`: the built-in patterns of this program, or of a server.

use anyhow::Context;
use serde::Deserialize;
use serde_json::json;
use warren_events::from_value;
use warren_life::BuiltIn;

use super::arguments::PatternsArgs;
use crate::terminal::{self, BOLD, DIM, printable};

/// The fields of a pattern that the plain list shows.
#[derive(Deserialize)]
struct Entry {
    name: String,
    kind: String,
    description: String,
}

pub fn list(args: &PatternsArgs) -> anyhow::Result<()> {
    let patterns = match args.server.named()? {
        Some(server) => server.json(server.get("/patterns"))?,
        None => json!(BuiltIn::all()),
    };
    if args.json {
        return terminal::print_json(&patterns);
    }
    let entries: Vec<Entry> = from_value(patterns).context("cannot read the list of patterns")?;
    let rows: Vec<_> =
        entries.iter().map(|entry| [&entry.name, &entry.kind, &entry.description].map(printable)).collect();
    let width = rows.iter().map(|[name, ..]| name.len()).max().unwrap_or(0);
    for [name, kind, description] in rows {
        terminal::print_line(format_args!("{BOLD}{name:width$}{BOLD:#}  {DIM}{kind:10}{DIM:#}  {description}"))?;
    }
    Ok(())
}
