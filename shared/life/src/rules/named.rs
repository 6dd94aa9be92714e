//! The rules that are known by name.

use serde::Serialize;
use utoipa::ToSchema;

/// A rule that can be asked for by its name, whatever the case, spaces and punctuation.
#[derive(Debug, Serialize, ToSchema)]
#[non_exhaustive]
pub struct NamedRule {
    pub name: &'static str,
    /// As results and files give it.
    pub rule: &'static str,
    /// `life-like`, `non-totalistic`, `hexagonal`, `von-neumann`, `one-dimensional`, `generations`, `larger-than-life`
    /// or `table`.
    pub family: &'static str,
    pub description: &'static str,
}

/// Our own files for the rules that have no notation, by the name that Golly's have.
const FILES: [(&str, &str); 3] = [
    ("WireWorld", include_str!("built_in/WireWorld.rule")),
    ("Langtons-Ant", include_str!("built_in/Langtons-Ant.rule")),
    ("LifeHistory", include_str!("built_in/LifeHistory.rule")),
];

const OTHER_NAMES_OF_LIFE: [&str; 3] = ["conway", "conwayslife", "gameoflife"];

impl NamedRule {
    pub fn all() -> &'static [Self] {
        ALL
    }

    pub(super) fn find(name: &str) -> Option<&'static Self> {
        let name = normalised(name);
        let name = if OTHER_NAMES_OF_LIFE.contains(&&*name) { "life" } else { &name };
        ALL.iter().find(|known| normalised(known.name) == name)
    }

    pub(super) fn file(&self) -> Option<&'static str> {
        FILES.into_iter().find(|(name, _)| *name == self.rule).map(|(_, file)| file)
    }
}

fn normalised(name: &str) -> String {
    name.replace('&', "and").replace([' ', '-', '_', '\'', '’'], "").to_lowercase()
}

const fn named(name: &'static str, rule: &'static str, family: &'static str, description: &'static str) -> NamedRule {
    NamedRule { name, rule, family, description }
}

const ALL: &[NamedRule] = &[
    named("Life", "B3/S23", "life-like", "Conway's own rule"),
    named("HighLife", "B36/S23", "life-like", "Like Life, with a small replicator"),
    named("Seeds", "B2/S", "life-like", "Every cell dies at once, and yet nearly everything explodes"),
    named("Day & Night", "B3678/S34678", "life-like", "Live and dead cells behave alike"),
    named("Life without Death", "B3/S012345678", "life-like", "Ink blots, with ladders"),
    named("Maze", "B3/S12345", "life-like", "Grows into corridors"),
    named("Diamoeba", "B35678/S5678", "life-like", "Large diamonds with restless edges"),
    named("Replicator", "B1357/S1357", "life-like", "Every pattern copies itself"),
    named("2x2", "B36/S125", "life-like", "Blocks of 2x2 cells stay blocks"),
    named("Morley", "B368/S245", "life-like", "Slow spaceships"),
    named("Anneal", "B4678/S35678", "life-like", "Soup gathers into smooth patches"),
    named("tlife", "B3/S2-i34q", "non-totalistic", "Life with two changes, in which the T-tetromino flies"),
    named("Just Friends", "B2-a/S12", "non-totalistic", "A birth needs two parents that do not share a side"),
    named("Hexagonal Life", "B2/S34H", "hexagonal", "Each cell has six neighbours"),
    named("Fredkin", "B13/S13V", "von-neumann", "Four neighbours, and every pattern copies itself"),
    named("Rule 30", "W30", "one-dimensional", "One row a generation, and chaos from a single cell"),
    named("Rule 110", "W110", "one-dimensional", "One row a generation, and able to compute"),
    named("Brian's Brain", "/2/3", "generations", "Cells fire, rest and die, and nearly everything flies"),
    named("Star Wars", "345/2/4", "generations", "Fortresses that fire spaceships"),
    named("Bosco", "R5,C0,M1,S34..58,B34..45,NM", "larger-than-life", "Hollow bugs that crawl"),
    named("Majority", "R4,C0,M1,S41..81,B41..81,NM", "larger-than-life", "Each cell joins the majority around it"),
    named("WireWorld", "WireWorld", "table", "Electrons on wires: 1 is a head, 2 a tail and 3 wire"),
    named("Langton's ant", "Langtons-Ant", "table", "An ant that turns by the colour under it: states 2 to 9"),
    named("LifeHistory", "LifeHistory", "table", "Life that marks where it has been, with boundary cells as state 6"),
];
