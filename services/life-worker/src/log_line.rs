//! Each event as a line for the log.

use warren_api::life::{LifeEvent, Origin, Report};
use warren_life::OutcomeEnding;

pub fn of(event: &LifeEvent) -> String {
    match event {
        LifeEvent::Generation { generation, population, .. } => {
            format!("generation {}, population {population}", generation.0)
        }
        LifeEvent::StartGame(opening) => match &opening.origin {
            Origin::File { .. } => format!("Life begins with a pattern, in {}", opening.rule),
            Origin::Random(soup) => format!("Life begins with a random {} board, in {}", soup.random, opening.rule),
        },
        LifeEvent::Start { generation } => format!("started at generation {}", generation.0),
        LifeEvent::Stop { generation, reason: None } => format!("stopped at generation {}", generation.0),
        LifeEvent::Stop { generation, reason: Some(reason) } => {
            format!("stopped at generation {}: {reason}", generation.0)
        }
        LifeEvent::Cells { generation, .. } => format!("cells edited at generation {}", generation.0),
        LifeEvent::Paste { generation, .. } => format!("a pattern pasted at generation {}", generation.0),
        LifeEvent::Fill { generation, .. } => format!("a rectangle filled at generation {}", generation.0),
        LifeEvent::Undo(restored) => format!("undone, to generation {}", restored.generation.0),
        LifeEvent::Redo(restored) => format!("redone, to generation {}", restored.generation.0),
        LifeEvent::Rewind(restored) => format!("rewound to generation {}", restored.generation.0),
        LifeEvent::Change { generation, .. } => format!("settings changed at generation {}", generation.0),
        LifeEvent::Reset { .. } => "reset to an empty board".into(),
        LifeEvent::Randomize { soup, .. } => format!("replaced by a random {} board", soup.random),
        LifeEvent::Jump { generation, to, .. } => format!("jumping from generation {} to {}", generation.0, to.0),
        LifeEvent::Jumped(report) => format!("jumped to {}", position(report)),
        LifeEvent::EndGame(report) => format!("Life ends at {}{}", position(report), ending(report)),
    }
}

fn position(Report { outcome, .. }: &Report) -> String {
    format!("generation {}, population {}", outcome.generation, outcome.population)
}

fn ending(report: &Report) -> String {
    match &report.outcome.ending {
        None => String::new(),
        Some(OutcomeEnding::Extinction) => ": extinction".into(),
        Some(OutcomeEnding::StillLife { .. }) => ": a still life".into(),
        Some(OutcomeEnding::Oscillator { period }) => format!(": an oscillator of period {period}"),
        Some(OutcomeEnding::Spaceship { period, .. }) => format!(": a spaceship of period {period}"),
        Some(OutcomeEnding::Limit) => ": the limit".into(),
        Some(OutcomeEnding::Settled { since }) => format!(": settled since generation {since}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reset_is_said_to_empty_the_board() {
        let reset = LifeEvent::Reset { rule: "B3/S23".into(), rule_file: None, from_generation: None };
        assert_eq!(of(&reset), "reset to an empty board");
    }
}
