//! All that a file has said beside its cells, as far as it has been read, and where that puts the cells.
//!
//! The rule is looked up last, since its file may follow the pattern.

use super::notes::{MAX_NOTES_BYTES, Notes};
use super::pattern_file::{PatternFile, ReadOptions};
use crate::budget::Budget;
use crate::error::Error;
use crate::grid::Grid;
use crate::line::TextLine;
use crate::rules::{Automaton, RuleText, Topology, find_rule, split_grid};
use crate::states::CellStates;
use crate::universe::Universe;

/// In LifeHistory and LifeSuper, odd states are alive and even ones dead, but this one kills its neighbours.
const BOUNDARY: u8 = 6;

/// Each ending of a rule's name that adds states which only annotate the board, and the last of those states.
const ANNOTATED: [(&str, u8); 2] = [("history", 6), ("super", 25)];

/// A line and a column.
pub(super) type Position = (u64, u64);

pub(super) struct Metadata<'a> {
    pub budget: Budget<'a>,
    options: &'a ReadOptions<'a>,
    /// As the file gives it.
    rule: Option<(String, Position)>,
    pub rule_files: Vec<RuleText>,
    /// By state: where a cell first has it. 0 and 1 are not looked for.
    first_in_state: [Option<Position>; 256],
    pub generation: u128,
    /// The top left corner, if the file gives one.
    pub corner: Option<(i128, i128)>,
    notes: Notes,
    notes_bytes: usize,
    pub warnings: Vec<String>,
}

impl<'a> Metadata<'a> {
    pub fn new(options: &'a ReadOptions<'a>) -> Self {
        Self {
            budget: Budget { limits: options.limits, cancel: options.cancel },
            options,
            rule: None,
            rule_files: Vec::new(),
            first_in_state: [None; 256],
            generation: 0,
            corner: None,
            notes: Notes::default(),
            notes_bytes: 0,
            warnings: Vec::new(),
        }
    }

    /// Takes the rule that stands in `part` of `line`.
    pub fn set_rule(&mut self, line: &TextLine, part: &str) {
        self.set_rule_at(part.trim(), line.position(part.trim()));
    }

    pub fn set_rule_at(&mut self, rule: &str, position: Position) {
        if !rule.is_empty() {
            self.rule = Some((rule.into(), position));
        }
    }

    /// As [`Notes::add`].
    pub fn add_note(&mut self, line: &str) {
        let had_room = self.notes_bytes <= MAX_NOTES_BYTES;
        self.notes_bytes = self.notes_bytes.saturating_add(line.len() + size_of::<String>());
        if self.notes_bytes <= MAX_NOTES_BYTES {
            self.notes.add(line);
        } else if had_room {
            self.warnings.push(format!("comments past the first {} MiB are left out", MAX_NOTES_BYTES >> 20));
        }
    }

    /// Whether any cell has been said to be in this state.
    pub fn has_seen(&self, state: u8) -> bool {
        self.first_in_state[usize::from(state)].is_some()
    }

    /// Must be told of each state above 1, so that one which the rule lacks can be pointed out.
    pub fn see_state(&mut self, state: u8, position: Position) {
        self.first_in_state[usize::from(state)].get_or_insert(position);
    }

    /// A malformed grid counts as unbounded here. It is refused later, when the rule is looked up.
    fn grid(&self) -> Grid {
        match (&self.options.rule, &self.rule) {
            (Some(rule), _) => rule.grid(),
            (None, Some((rule, _))) => Topology::of_rule(rule).grid,
            (None, None) => Grid::Unbounded,
        }
    }

    /// The top left corner for a pattern of this size: the file's own, or else the origin on the unbounded plane. On a
    /// bounded grid, a pattern that fits is centred and any other starts in the grid's corner.
    pub fn corner_for(&self, width: u128, height: u128) -> (i128, i128) {
        self.corner.unwrap_or_else(|| match self.grid() {
            Grid::Unbounded => (0, 0),
            grid if width.min(height) > 0 && grid.holds(width, height) => (-(width as i128 / 2), -(height as i128 / 2)),
            grid => grid.corner(),
        })
    }

    /// Places cells that were drawn from the origin because their size was not known beforehand.
    pub fn place(&self, cells: &CellStates, width: u128, height: u128) -> Result<CellStates, Error> {
        let (x, y) = self.corner_for(width, height);
        cells.try_map(|plane| plane.moved(x, y, self.budget))
    }

    /// As [`Self::place`], for a format that gives no size at all.
    pub fn place_by_extent(&self, cells: &CellStates) -> Result<CellStates, Error> {
        let Some(bounds) = cells.bounds() else { return Ok(CellStates::default()) };
        self.place(cells, bounds.x.unsigned_abs() + bounds.width, bounds.y.unsigned_abs() + bounds.height)
    }

    pub fn finish(self, cells: CellStates) -> Result<PatternFile, Error> {
        let (rule, cells) = self.rule_and_cells(cells)?;
        let on_grid = cells.cropped(rule.grid().area());
        if on_grid.is_empty()
            && let Some(bounds) = cells.bounds()
        {
            let (x, y) = (bounds.x, bounds.y);
            return Err(Error::Invalid(format!("the pattern, at ({x}, {y}), lies wholly off the grid of {rule}")));
        }
        let universe = Universe { rule, generation: self.generation, cells: on_grid };
        Ok(PatternFile { universe, notes: self.notes, warnings: self.warnings })
    }

    /// A pattern of LifeHistory or LifeSuper loses its annotations and becomes Life, unless it has a boundary cell.
    fn rule_and_cells(&self, cells: CellStates) -> Result<(Automaton, CellStates), Error> {
        let (text, position) = self.rule.as_ref().map_or(("Life", (1, 1)), |(text, position)| (text, *position));
        let find = |text: &str| match &self.options.rule {
            Some(rule) => Ok(rule.clone()),
            None => find_rule(text, &self.rule_files, &self.options.folders).map_err(|error| match error {
                Error::Invalid(cause) => error_at(position, cause),
                error => error,
            }),
        };
        let (name, grid) = split_grid(text);
        let has_own_file = self.rule_files.iter().any(|file| file.name() == Some(name));
        let annotated = plain_rule_of(name).filter(|_| !has_own_file);
        let plain = annotated.and_then(|(plain, last)| Some((find(&format!("{plain}{grid}")).ok()?, last)));
        let rule = match plain.filter(|(plain, _)| plain.states() == 2) {
            None => find(text)?,
            Some((plain, last_state)) => {
                let Some(boundary) = self.first_in_state[usize::from(BOUNDARY)] else {
                    self.check_states(u32::from(last_state) + 1, name)?;
                    let is_plain = !cells.has_many_states();
                    return Ok((plain, if is_plain { cells } else { cells.with_states(|state| state % 2) }));
                };
                if self.options.rule.is_some() || plain != Automaton::default().on(plain.topology())? {
                    return Err(error_at(
                        boundary,
                        format!("boundary cells (state 6, F) have no equivalent in {plain}"),
                    ));
                }
                find(&format!("LifeHistory{grid}"))?
            }
        };
        self.check_states(rule.states(), &rule.to_string())?;
        Ok((rule, cells))
    }

    fn check_states(&self, states: u32, rule: &str) -> Result<(), Error> {
        let strays = (0..).zip(self.first_in_state).skip(states as usize);
        let first = strays.filter_map(|(state, position): (u32, _)| Some((position?, state))).min();
        let Some((position, state)) = first else { return Ok(()) };
        Err(error_at(position, format!("a cell has state {state}, but {rule} has only states 0 to {}", states - 1)))
    }
}

/// For `LifeHistory`, `B36/S23History` or `LifeSuper`: the rule without annotations, and the last state.
fn plain_rule_of(name: &str) -> Option<(&str, u8)> {
    ANNOTATED.into_iter().find_map(|(ending, last_state)| {
        let (plain, rest) = name.split_at_checked(name.len().checked_sub(ending.len())?)?;
        rest.eq_ignore_ascii_case(ending).then_some((if plain.is_empty() { "Life" } else { plain }, last_state))
    })
}

fn error_at((line, column): Position, cause: String) -> Error {
    Error::File { line, column, cause }
}
