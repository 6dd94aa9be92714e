//! A file's rule, generation and position, as far as it has been read, and where those put its cells.

use super::line::TextLine;
use crate::budget::Budget;
use crate::cells::Cells;
use crate::error::Error;
use crate::grid::Grid;
use crate::pattern::Pattern;
use crate::rule::Rule;

pub(super) struct Metadata<'a> {
    pub budget: Budget<'a>,
    pub rule: Rule,
    /// The caller chose the rule, so the file's is not even checked.
    is_overridden: bool,
    /// The file uses the extra states of LifeHistory.
    is_history: bool,
    pub generation: u128,
    /// The top left corner, if the file gives one.
    pub corner: Option<(i128, i128)>,
}

impl<'a> Metadata<'a> {
    pub fn new(rule: Option<Rule>, budget: Budget<'a>) -> Self {
        let is_overridden = rule.is_some();
        let rule = rule.unwrap_or_default();
        Self { budget, rule, is_overridden, is_history: false, generation: 0, corner: None }
    }

    /// Takes the rule that stands in `part` of `line`.
    pub fn set_rule(&mut self, line: &TextLine, part: &str) -> Result<(), Error> {
        let part = part.trim();
        let (name, grid) = part.split_at(part.find(':').unwrap_or(part.len()));
        let plain = name.trim_end().strip_suffix("History").or_else(|| name.trim_end().strip_suffix("history"));
        self.is_history = plain.is_some();
        if !self.is_overridden && !part.is_empty() {
            self.rule = format!("{}{grid}", plain.unwrap_or(name)).parse().map_err(|error| line.error(part, error))?;
        }
        Ok(())
    }

    /// Whether a numbered state is alive, or why the file cannot have it.
    pub fn is_alive(&self, state: u32) -> Result<bool, String> {
        match state {
            0 | 1 => Ok(state == 1),
            2..=5 if self.is_history => Ok(state % 2 == 1),
            6 if self.is_history => Err("LifeHistory's boundary cells (state 6, F) have no equivalent in Life".into()),
            _ => Err(format!("a cell has state {state}, but only patterns with two states are supported")),
        }
    }

    /// The top left corner for a pattern of this size: the file's own, or else the origin on the unbounded plane. On a
    /// bounded grid, a pattern that fits is centred and any other starts in the grid's corner.
    pub fn corner_for(&self, width: u128, height: u128) -> (i128, i128) {
        self.corner.unwrap_or_else(|| match self.rule.grid {
            Grid::Unbounded => (0, 0),
            grid if width.min(height) > 0 && grid.holds(width, height) => (-(width as i128 / 2), -(height as i128 / 2)),
            grid => grid.corner(),
        })
    }

    /// Places cells that were drawn from the origin because their size was not known beforehand.
    pub fn place(&self, cells: &Cells, width: u128, height: u128) -> Result<Cells, Error> {
        let (x, y) = self.corner_for(width, height);
        cells.moved(x, y, self.budget)
    }

    /// As [`Self::place`], for a format that gives no size at all.
    pub fn place_by_extent(&self, cells: &Cells) -> Result<Cells, Error> {
        let Some(bounds) = cells.bounds() else { return Ok(Cells::default()) };
        self.place(cells, bounds.x.unsigned_abs() + bounds.width, bounds.y.unsigned_abs() + bounds.height)
    }

    pub fn finish(self, cells: Cells) -> Result<Pattern, Error> {
        let Self { rule, generation, .. } = self;
        let on_grid = cells.cropped(rule.grid.area());
        if on_grid.is_empty()
            && let Some(bounds) = cells.bounds()
        {
            let (x, y) = (bounds.x, bounds.y);
            return Err(Error::Invalid(format!("the pattern, at ({x}, {y}), lies wholly off the grid of {rule}")));
        }
        Ok(Pattern { rule, generation, cells: on_grid })
    }
}
