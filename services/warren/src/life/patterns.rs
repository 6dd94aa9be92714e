//! `warren life patterns` and `rules`: what is built into this program, or into a server.

use anyhow::Context;
use serde_json::{Value, json};
use warren_life::{BuiltIn, NamedRule};

use super::arguments::ListArgs;
use crate::terminal::{self, BOLD, DIM, printable};

pub fn list(args: &ListArgs) -> anyhow::Result<()> {
    print(args, "/patterns", json!(Vec::from_iter(BuiltIn::of_every_rule())), "kind")
}

pub fn list_rules(args: &ListArgs) -> anyhow::Result<()> {
    print(args, "/rules", json!(NamedRule::all()), "rule")
}

/// The plain list shows each entry's name, its `second_field` and its description.
fn print(args: &ListArgs, route: &str, our_own: Value, second_field: &str) -> anyhow::Result<()> {
    let list = match args.server.named()? {
        Some(server) => server.json(server.get(route))?,
        None => our_own,
    };
    if args.json {
        return terminal::print_json(&list);
    }
    let row = |entry: &Value| {
        ["name", second_field, "description"].map(|field| printable(entry[field].as_str().unwrap_or_default()))
    };
    let rows: Vec<_> = list.as_array().context("the server's answer is not a list")?.iter().map(row).collect();
    let [first, second] = [0, 1].map(|column| rows.iter().map(|row| row[column].len()).max().unwrap_or(0));
    for [name, detail, description] in rows {
        terminal::print_line(format_args!("{BOLD}{name:first$}{BOLD:#}  {DIM}{detail:second$}{DIM:#}  {description}"))?;
    }
    Ok(())
}
