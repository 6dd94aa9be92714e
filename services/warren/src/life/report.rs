//! Results for people to read. An outcome is printed from its public form alone, wherever it was computed.

use std::fmt::Display;

use warren_life::{Outcome, OutcomeEnding, OutcomeStats};

use crate::terminal::{self, BOLD};

pub fn print(outcome: &Outcome) -> anyhow::Result<()> {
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
    line.replace(char::is_control, "")
}

fn statistics(stats: &OutcomeStats) -> [(&'static str, String); 8] {
    let rounded = |text: &str, factor: f64| {
        text.parse().map_or_else(|_| text.into(), |number: f64| grouped(format!("{:.2}", number * factor)))
    };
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

/// A run in one line, while it goes on.
pub fn status(generation: impl Display, population: impl Display) -> String {
    format!("Generation {}, population {}", grouped(generation), grouped(population))
}

/// A number that is not negative, with commas between its thousands.
pub fn grouped(number: impl Display) -> String {
    let mut text = number.to_string();
    let digits = text.bytes().take_while(u8::is_ascii_digit).count();
    (1..digits).rev().skip(2).step_by(3).for_each(|position| text.insert(position, ','));
    text
}
