//! Prints summaries and events for people. Only a study's result has a form of its own, since it is a table.

use serde_json::{Value, json};
use warren_api::{census, trials};
use warren_events::{GameEvent, excerpt, from_value};
use warren_protocol::{GameSummary, Progress};

use crate::terminal::{self, BOLD, DIM, counted, printable};
use crate::{aliens, life};

/// An event's fields are cut to this, which is a few lines of a terminal. `--json` has them whole.
const MAX_FIELDS_CHARS: usize = 300;
/// A jump's count of generations may have hundreds of digits.
const MAX_COUNT_CHARS: usize = 40;

pub fn print_list(games: Vec<GameSummary>) -> anyhow::Result<()> {
    if games.is_empty() {
        terminal::note("No games.");
        return Ok(());
    }
    let row = |game: GameSummary| {
        let status = listed_status(&game);
        [
            game.game_id.to_string(),
            game.game,
            status,
            event_count(game.sequence),
            game.updated,
            game.name.unwrap_or_default(),
        ]
    };
    terminal::print_table(["Id", "Game", "Status", "Events", "Updated", "Name"], games.into_iter().map(row))
}

/// Such as `running, 5 of 80 generations, waiting for memory`.
fn listed_status(game: &GameSummary) -> String {
    let mut parts = vec![game.status.as_str().to_owned()];
    if game.result["cancelled"] == true {
        parts.push("cancelled".into());
    }
    parts.extend(game.progress.as_ref().map(progress_text));
    parts.extend(game.waiting_for.as_ref().map(|need| format!("waiting for {need}")));
    parts.join(", ")
}

fn progress_text(progress: &Progress) -> String {
    let done = excerpt(&progress.done, MAX_COUNT_CHARS);
    let total = excerpt(&progress.total, MAX_COUNT_CHARS);
    let mut parts = vec![format!("{done} of {total} {}", progress.unit)];
    parts.extend(progress.per_second.map(|rate| format!("{rate:.0} a second")));
    if !progress.workers.is_empty() {
        parts.push(counted(progress.workers.len() as u64, "worker", "workers"));
    }
    parts.join(", ")
}

fn event_count(last_sequence: u64) -> String {
    last_sequence.saturating_add(1).to_string()
}

pub fn print_summary(summary: GameSummary) -> anyhow::Result<()> {
    let status = match &summary.reason {
        Some(reason) => format!("{}: {reason}", summary.status.as_str()),
        None => summary.status.as_str().to_owned(),
    };
    let mut facts = vec![("Id", summary.game_id.to_string()), ("Game", summary.game.clone())];
    facts.extend(summary.name.map(|name| ("Name", name)));
    facts.push(("Status", status));
    facts.extend(summary.waiting_for.map(|need| ("Waiting for", need)));
    facts.extend(summary.progress.map(|progress| ("Progress", progress_text(&progress))));
    facts.extend([
        ("Events", event_count(summary.sequence)),
        ("Last hash", summary.hash),
        ("Created", summary.created),
        ("Updated", summary.updated),
        ("Settings", plain_text(&summary.settings)),
    ]);
    let mut print_facts_and_extent = |extent| {
        facts.push(("Result", plain_text(&json!(extent))));
        terminal::print_facts(&facts)?;
        terminal::print_line("")
    };
    // The answer to a command may have only a study's brief result, which is printed like that of any game.
    if summary.game == census::GAME
        && let Ok(result) = from_value::<census::CensusResult>(summary.result.clone())
    {
        print_facts_and_extent(result.extent)?;
        return life::print_census(&result, false);
    }
    if summary.game == trials::GAME
        && let Ok(result) = from_value::<trials::TrialsResult>(summary.result.clone())
    {
        print_facts_and_extent(result.extent)?;
        return aliens::print_trials(&result);
    }
    facts.push(("Result", plain_text(&summary.result)));
    terminal::print_facts(&facts)
}

pub fn print_event(event: &GameEvent) -> anyhow::Result<()> {
    let GameEvent { sequence, created, kind, .. } = event;
    let mut fields = event.fields.clone();
    // A study's shards are mostly hashes, which would bury its progress.
    if let Some(shards) = fields.get_mut("shards") {
        *shards = shards.as_array().map(Vec::len).into();
    }
    let fields = excerpt(&plain_text(&fields.into()), MAX_FIELDS_CHARS);
    let created = printable(created);
    let kind = printable(kind);
    terminal::print_line(format_args!("{sequence:>4}  {DIM}{created}{DIM:#}  {BOLD}{kind:10}{BOLD:#}  {fields}"))
}

/// JSON without its quotes or its empty fields.
fn plain_text(value: &Value) -> String {
    let parts: Vec<String> = match value {
        Value::String(text) => return text.clone(),
        Value::Null | Value::Bool(_) | Value::Number(_) => return value.to_string(),
        Value::Array(items) => items.iter().map(nested_plain_text).collect(),
        Value::Object(fields) => fields
            .iter()
            .filter(|(_, value)| !is_empty(value))
            .map(|(name, value)| format!("{name} {}", nested_plain_text(value)))
            .collect(),
    };
    parts.join(", ")
}

fn nested_plain_text(value: &Value) -> String {
    match value {
        Value::Array(_) | Value::Object(_) => format!("({})", plain_text(value)),
        _ => plain_text(value),
    }
}

fn is_empty(value: &Value) -> bool {
    value.is_null() || value.as_array().is_some_and(Vec::is_empty)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_says_how_far_a_game_has_got_and_what_it_waits_for() {
        let summary = json!({
            "gameId": uuid::Uuid::nil(), "game": "life", "status": "running", "sequence": 0, "hash": "",
            "created": "", "updated": "", "settings": {}, "result": {},
            "waitingFor": "memory", "progress": {"done": "5", "total": "80", "unit": "generations"},
        });
        let summary = serde_json::from_value(summary).unwrap();
        assert_eq!(listed_status(&summary), "running, 5 of 80 generations, waiting for memory");
    }
}
