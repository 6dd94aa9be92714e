//! Prints the outcome of a run or a jump, for people or as JSON.

use std::fmt::Display;

use serde::Serialize;
use warren_life::{Outcome, OutcomeEnding, OutcomeStats};

use crate::terminal::{self, BOLD, grouped};

#[derive(Serialize)]
struct JsonReport<'a> {
    #[serde(flatten)]
    outcome: &'a Outcome,
    /// A string, since many JSON readers would round a number this large.
    #[serde(skip_serializing_if = "Option::is_none")]
    seed: Option<String>,
}

/// `seed` is that of a random first board.
pub fn print_json(outcome: &Outcome, seed: Option<u64>) -> anyhow::Result<()> {
    terminal::print_json(&JsonReport { outcome, seed: seed.map(|seed| seed.to_string()) })
}

pub fn print(outcome: &Outcome, last_row: Option<(&'static str, String)>) -> anyhow::Result<()> {
    let mut rows = vec![("Rule", outcome.rule.clone()), ("Generation", grouped(&outcome.generation))];
    match &outcome.stats {
        None => rows.push(("Population", grouped(&outcome.population))),
        Some(stats) => {
            terminal::print_line(format_args!("{BOLD}{}{BOLD:#}\n", headline(outcome)))?;
            rows.extend(statistics(stats));
        }
    }
    if let Some(bounds) = &outcome.bounds {
        let size = format!("{} x {}", grouped(&bounds.width), grouped(&bounds.height));
        rows.push(("Bounds", format!("{size}, from ({}, {})", bounds.x, bounds.y)));
    }
    rows.extend(last_row);
    terminal::print_facts(&rows)
}

fn headline(outcome: &Outcome) -> String {
    let at = grouped(&outcome.generation);
    let line = match &outcome.ending {
        None => format!("Stopped at generation {at}, before any ending."),
        Some(OutcomeEnding::Limit) => format!("Reached the limit at generation {at}."),
        Some(OutcomeEnding::Extinction) => format!("Extinction at generation {at}: nothing is alive."),
        Some(OutcomeEnding::StillLife { .. }) => format!("Still life at generation {at}: nothing changes any more."),
        Some(OutcomeEnding::Oscillator { period }) => {
            format!("Oscillator at generation {at}: the board repeats with period {}.", grouped(period))
        }
        Some(OutcomeEnding::Spaceship { period, dx, dy }) => {
            format!("Spaceship at generation {at}: it moves by ({dx}, {dy}) with period {}.", grouped(period))
        }
        Some(OutcomeEnding::Settled { since }) => {
            format!("Settled since generation {}: nothing that is left can ever meet again.", grouped(since))
        }
    };
    // The numbers are text, which may come from a server.
    line.replace(char::is_control, "")
}

fn statistics(stats: &OutcomeStats) -> [(&'static str, String); 8] {
    let total = |total, average| format!("{} ({} a generation)", grouped(total), rounded(average, 1.0));
    [
        ("Generations run", grouped(&stats.generations)),
        ("Initial population", grouped(&stats.initial_population)),
        ("Final population", grouped(&stats.final_population)),
        ("Peak population", grouped(&stats.peak_population)),
        ("Average population", rounded(&stats.average_population, 1.0)),
        ("Births", total(&stats.births, &stats.average_births)),
        ("Deaths", total(&stats.deaths, &stats.average_deaths)),
        ("Survival rate", format!("{}%", rounded(&stats.survival_rate, 100.0))),
    ]
}

/// A decimal number times `factor`, to two places. Text that is not a number is left as it is.
fn rounded(text: &str, factor: f64) -> String {
    match text.parse::<f64>() {
        Ok(number) => grouped(format!("{:.2}", number * factor)),
        Err(_) => text.to_owned(),
    }
}

/// Where a run stands, in one line.
pub fn status_line(generation: impl Display, population: impl Display) -> String {
    format!("Generation {}, population {}", grouped(generation), grouped(population))
}
