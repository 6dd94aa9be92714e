//! Well-known patterns, by name.

use serde::Serialize;
use utoipa::ToSchema;

use crate::error::Error;
use crate::files::{PatternFile, ReadOptions};
use crate::limits::Limits;
use crate::quote::quoted;
use crate::rules::Automaton;

/// How alike two names must be, from 0 to 1, for one to be offered in place of the other.
const MIN_LIKENESS: f64 = 0.8;

/// A pattern that comes with Warren. Serialises as all its fields.
#[derive(Debug, Serialize, ToSchema)]
#[schema(as = Pattern)]
pub struct BuiltIn {
    pub name: &'static str,
    pub title: &'static str,
    /// `still-life`, `oscillator`, `spaceship`, `methuselah`, `gun` or `growth`.
    pub kind: &'static str,
    pub description: &'static str,
    /// With its grid.
    pub rule: &'static str,
    /// Of its rule, as in the list of rules.
    pub family: &'static str,
    /// With no header.
    rle: &'static str,
}

impl BuiltIn {
    /// Those of Conway's Life.
    pub fn all() -> &'static [Self] {
        OF_LIFE
    }

    /// Those of Life, and then an example of each other family of rules.
    pub fn of_every_rule() -> impl Iterator<Item = &'static Self> {
        OF_LIFE.iter().chain(OF_OTHER_RULES)
    }

    /// Finds a pattern by its name or title, whatever the case, spaces and hyphens.
    pub fn find(name: &str) -> Option<&'static Self> {
        let name = normalised(name);
        Self::of_every_rule().find(|known| normalised(known.name) == name || normalised(known.title) == name)
    }

    /// The pattern that a misspelt name most likely means, if any is close.
    pub fn nearest(name: &str) -> Option<&'static Self> {
        let name = normalised(name);
        let likeness = |known: &Self| {
            let to = |spelling| strsim::jaro_winkler(&name, &normalised(spelling));
            to(known.name).max(to(known.title))
        };
        let nearest = Self::of_every_rule().max_by(|one, other| likeness(one).total_cmp(&likeness(other)));
        nearest.filter(|known| likeness(known) >= MIN_LIKENESS)
    }

    /// For a short text that is neither a name nor a pattern file: refuses it as a name, if it looks like one.
    pub fn refuse_misspelt(text: &str) -> Result<(), Error> {
        let name = text.trim();
        let is_words = name.chars().all(|char| char.is_alphanumeric() || [' ', '-', '\''].contains(&char));
        if !is_words || !name.starts_with(char::is_alphabetic) {
            return Ok(());
        }
        let advice = Self::nearest(name).map(|known| format!("; did you mean `{}`?", known.name)).unwrap_or_default();
        Err(Error::Invalid(format!("no built-in pattern is called {}{advice}", quoted(name))))
    }

    /// The pattern under its own rule, or under `rule`. It is placed as if it were read from an RLE file.
    pub fn open(&self, rule: Option<Automaton>) -> Result<PatternFile, Error> {
        let Self { title, rule: own_rule, rle, .. } = self;
        let file = format!("#N {title}\n#r {own_rule}\n{rle}\n");
        PatternFile::read(file.as_bytes(), &ReadOptions { rule, ..ReadOptions::new(Limits::default()) })
    }
}

fn normalised(name: &str) -> String {
    name.replace([' ', '-', '_'], "").to_lowercase()
}

const LIFE: BuiltIn =
    BuiltIn { name: "", title: "", kind: "", description: "", rule: "B3/S23", family: "life-like", rle: "" };

#[rustfmt::skip]
const OF_LIFE: &[BuiltIn] = &[
    BuiltIn { name: "block", title: "Block", kind: "still-life",
        description: "The commonest still life: 4 cells",
        rle: "2o$2o!", ..LIFE },
    BuiltIn { name: "beehive", title: "Beehive", kind: "still-life",
        description: "The second commonest still life: 6 cells",
        rle: "b2o$o2bo$b2o!", ..LIFE },
    BuiltIn { name: "loaf", title: "Loaf", kind: "still-life",
        description: "A still life of 7 cells",
        rle: "b2o$o2bo$bobo$2bo!", ..LIFE },
    BuiltIn { name: "boat", title: "Boat", kind: "still-life",
        description: "The only still life of 5 cells",
        rle: "2o$obo$bo!", ..LIFE },
    BuiltIn { name: "eater", title: "Eater 1", kind: "still-life",
        description: "A still life of 7 cells that can swallow a glider",
        rle: "2o$obo$2bo$2b2o!", ..LIFE },
    BuiltIn { name: "blinker", title: "Blinker", kind: "oscillator",
        description: "The smallest oscillator: period 2",
        rle: "3o!", ..LIFE },
    BuiltIn { name: "toad", title: "Toad", kind: "oscillator",
        description: "Two offset rows: period 2",
        rle: "b3o$3o!", ..LIFE },
    BuiltIn { name: "beacon", title: "Beacon", kind: "oscillator",
        description: "Two blocks whose inner corners flash: period 2",
        rle: "2o$2o$2b2o$2b2o!", ..LIFE },
    BuiltIn { name: "pulsar", title: "Pulsar", kind: "oscillator",
        description: "Large and fourfold symmetric: period 3",
        rle: "2b3o3b3o2$o4bobo4bo$o4bobo4bo$o4bobo4bo$2b3o3b3o2$2b3o3b3o$o4bobo4bo$o4bobo4bo$o4bobo4bo2$2b3o3b3o!", ..LIFE },
    BuiltIn { name: "figure-eight", title: "Figure eight", kind: "oscillator",
        description: "Two squares that touch at a corner: period 8",
        rle: "3o$3o$3o$3b3o$3b3o$3b3o!", ..LIFE },
    BuiltIn { name: "pentadecathlon", title: "Pentadecathlon", kind: "oscillator",
        description: "What a row of ten cells becomes: period 15",
        rle: "2bo4bo$2ob4ob2o$2bo4bo!", ..LIFE },
    BuiltIn { name: "queen-bee-shuttle", title: "Queen bee shuttle", kind: "oscillator",
        description: "Goes back and forth between two blocks: period 30",
        rle: "9bo$7bobo$6bobo$2o3bo2bo11b2o$2o4bobo11b2o$7bobo$9bo!", ..LIFE },
    BuiltIn { name: "glider", title: "Glider", kind: "spaceship",
        description: "Moves 1 cell diagonally every 4 generations",
        rle: "bo$2bo$3o!", ..LIFE },
    BuiltIn { name: "lwss", title: "Lightweight spaceship", kind: "spaceship",
        description: "Moves 2 cells sideways every 4 generations",
        rle: "bo2bo$o$o3bo$4o!", ..LIFE },
    BuiltIn { name: "mwss", title: "Middleweight spaceship", kind: "spaceship",
        description: "Moves 2 cells sideways every 4 generations",
        rle: "3bo$bo3bo$o$o4bo$5o!", ..LIFE },
    BuiltIn { name: "hwss", title: "Heavyweight spaceship", kind: "spaceship",
        description: "Moves 2 cells sideways every 4 generations",
        rle: "3b2o$bo4bo$o$o5bo$6o!", ..LIFE },
    BuiltIn { name: "loafer", title: "Loafer", kind: "spaceship",
        description: "Moves 1 cell sideways every 7 generations",
        rle: "b2o2bob2o$o2bo2b2o$bobo$2bo$8bo$6b3o$5bo$6bo$7b2o!", ..LIFE },
    BuiltIn { name: "copperhead", title: "Copperhead", kind: "spaceship",
        description: "Moves 1 cell upwards every 10 generations",
        rle: "b2o2b2o$3b2o$3b2o$obo2bobo$o6bo2$o6bo$b2o2b2o$2b4o2$3b2o$3b2o!", ..LIFE },
    BuiltIn { name: "diehard", title: "Diehard", kind: "methuselah",
        description: "7 cells that vanish at generation 130",
        rle: "6bo$2o$bo3b3o!", ..LIFE },
    BuiltIn { name: "pi-heptomino", title: "Pi-heptomino", kind: "methuselah",
        description: "7 cells that settle at generation 173",
        rle: "3o$obo$obo!", ..LIFE },
    BuiltIn { name: "r-pentomino", title: "R-pentomino", kind: "methuselah",
        description: "5 cells that settle at generation 1103",
        rle: "b2o$2o$bo!", ..LIFE },
    BuiltIn { name: "acorn", title: "Acorn", kind: "methuselah",
        description: "7 cells that settle at generation 5206",
        rle: "bo$3bo$2o2b3o!", ..LIFE },
    BuiltIn { name: "rabbits", title: "Rabbits", kind: "methuselah",
        description: "9 cells that settle at generation 17331",
        rle: "o3b3o$3o2bo$bo!", ..LIFE },
    BuiltIn { name: "lidka", title: "Lidka", kind: "methuselah",
        description: "13 cells that settle at generation 29055",
        rle: "bo$obo$bo8$8bo$6bobo$5b2obo2$4b3o!", ..LIFE },
    BuiltIn { name: "gosper-gun", title: "Gosper glider gun", kind: "gun",
        description: "Fires a glider every 30 generations",
        rle: "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o!", ..LIFE },
    BuiltIn { name: "simkin-gun", title: "Simkin glider gun", kind: "gun",
        description: "Fires a glider every 120 generations",
        rle: "2o5b2o$2o5b2o2$4b2o$4b2o5$22b2ob2o$21bo5bo$21bo6bo2b2o$21b3o3bo3b2o$26bo4$20b2o$20bo$21b3o$23bo!", ..LIFE },
    BuiltIn { name: "switch-engine", title: "Block-laying switch engine", kind: "growth",
        description: "10 cells that come to lay 8 blocks every 288 generations",
        rle: "6bo$4bob2o$4bobo$4bo$2bo$obo!", ..LIFE },
];

#[rustfmt::skip]
const OF_OTHER_RULES: &[BuiltIn] = &[
    BuiltIn { name: "t-ship", title: "T-ship", kind: "spaceship",
        description: "In tlife, the T-tetromino moves 1 cell every 5 generations",
        rule: "B3/S2-i34q", family: "non-totalistic",
        rle: "3o$bo!" },
    BuiltIn { name: "hex-48", title: "Hexagonal oscillator", kind: "oscillator",
        description: "Seven cells on a hexagonal grid: period 48",
        rule: "B2/S34H", family: "hexagonal",
        rle: "obo$2o$2o2$2bo!" },
    BuiltIn { name: "fredkin-copies", title: "Fredkin copies", kind: "growth",
        description: "A letter that copies itself, again and again",
        rule: "B13/S13V", family: "von-neumann",
        rle: "3o$o$2o$o$o!" },
    BuiltIn { name: "rule-30", title: "Rule 30", kind: "growth",
        description: "One cell, and a new row of chaos in each generation",
        rule: "W30", family: "one-dimensional",
        rle: "o!" },
    BuiltIn { name: "b0-oscillator", title: "B0 oscillator", kind: "oscillator",
        description: "In a rule where empty space flashes: period 16",
        rule: "B026/S1", family: "life-like",
        rle: "o4bo3$o2$4bo$o!" },
    BuiltIn { name: "klein-glider", title: "Glider on a Klein bottle", kind: "oscillator",
        description: "Comes back mirrored, and then as it was: period 160",
        rule: "B3/S23:K20*,20", family: "life-like",
        rle: "bo$2bo$3o!" },
    BuiltIn { name: "brain-ship", title: "Brian's Brain ship", kind: "spaceship",
        description: "Moves at the speed of light: period 1",
        rule: "/2/3", family: "generations",
        rle: "2A$2B!" },
    BuiltIn { name: "star-wars-spark", title: "Star Wars spark", kind: "oscillator",
        description: "A spark that runs round a cross: period 12",
        rule: "345/2/4", family: "generations",
        rle: ".CBA$2.A$.3A$2.A!" },
    BuiltIn { name: "bosco-bug", title: "Bosco's bug", kind: "spaceship",
        description: "A hollow blob that crawls diagonally: period 16",
        rule: "R5,C0,M1,S34..58,B34..45,NM", family: "larger-than-life",
        rle: "4b3o$2b6o$b5o2bo$5o4bo$4o5b2o$4o4b3o$4o3b4o$b9o$2b8o$3b6o$4b4o!" },
    BuiltIn { name: "wireworld-clock", title: "WireWorld clock", kind: "oscillator",
        description: "Sends an electron down a wire every 12 generations",
        rule: "WireWorld", family: "table",
        rle: ".BA3C$C5.7CB$.5C!" },
    BuiltIn { name: "langtons-ant", title: "Langton's ant", kind: "growth",
        description: "Wanders for some ten thousand steps, and then builds a highway",
        rule: "Langtons-Ant", family: "table",
        rle: "B$!" },
    BuiltIn { name: "fenced-blinker", title: "Fenced blinker", kind: "oscillator",
        description: "Marks where it has been, inside boundary cells: period 2",
        rule: "LifeHistory", family: "table",
        rle: "7F$F5.F$F2.B2.F$F.3A.F$F2.B2.F$F5.F$7F!" },
];
