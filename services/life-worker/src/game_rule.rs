//! A game's rule. One that comes from a file is stored with the game, so that it replays with no folder of rules.

use serde::{Deserialize, Serialize};
use warren_api::life::LifeSettings;
use warren_events::{BlobId, Problem};
use warren_game::Context;
use warren_life::{Automaton, RuleFolders};

use crate::error::problem;

/// What the name in a game's state does not tell. The checkpoint keeps it, so that nobody need load the board for it.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct RuleDetails {
    pub states: u32,
    pub colors: Option<Vec<String>>,
    pub file: Option<BlobId>,
}

impl Default for RuleDetails {
    fn default() -> Self {
        Self { states: LifeSettings::default_states(), colors: None, file: None }
    }
}

impl RuleDetails {
    pub fn of(rule: &Automaton) -> Self {
        let in_hex = |[red, green, blue]: &[u8; 3]| format!("#{red:02x}{green:02x}{blue:02x}");
        Self {
            states: rule.states(),
            colors: rule.colors().map(|colors| colors.iter().map(in_hex).collect()),
            file: file_to_record(rule).map(|file| BlobId::of(file.as_bytes())),
        }
    }

    /// Stores the file of a rule that is new to the game.
    pub async fn change_to(&mut self, rule: &Automaton, context: &Context) -> Result<(), Problem> {
        let details = Self::of(rule);
        if details.file.is_some() && details.file != self.file {
            context.store(rule.definition()).await?;
        }
        *self = details;
        Ok(())
    }

    /// The rule itself, which the game's state calls `name`.
    pub async fn load(&self, name: &str, context: &Context) -> Result<Automaton, Problem> {
        let Some(file) = &self.file else { return recorded(name, None) };
        let file = context.load(file).await?;
        context.compute(|| recorded(name, Some(&warren_text::decode(&file)))).await
    }
}

/// The rule that a request names, if it names one. Compiling a table takes a thread.
pub async fn requested(
    text: Option<&str>,
    folders: &RuleFolders,
    context: &Context,
) -> Result<Option<Automaton>, Problem> {
    let Some(text) = text else { return Ok(None) };
    context.compute(|| Automaton::parse(text, folders)).await.map(Some).map_err(problem)
}

/// The rule that an event gives.
pub fn recorded(name: &str, file: Option<&str>) -> Result<Automaton, Problem> {
    let rule: Automaton = file.unwrap_or(name).parse().map_err(problem)?;
    if file.is_some() && rule.to_string() != name {
        return Err(Problem::bad_input(format!("`ruleFile` is of the rule {rule}, which is not the event's `rule`")));
    }
    Ok(rule)
}

/// The `ruleFile` of an event that gives `rule`.
pub fn file_to_record(rule: &Automaton) -> Option<String> {
    rule.file().map(|_| rule.definition())
}
