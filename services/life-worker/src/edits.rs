//! What each edit does to a board's cells.

use warren_api::life::{CellChanges, Filled, Filling, PasteMode, Pasted};
use warren_life::{Automaton, BoardSize, CellStates, Error, Grid, PatternFile, Rect, Universe};

use crate::allowance::Allowance;

pub fn set_cells(mut pattern: Universe, edits: &CellChanges) -> Result<Universe, Error> {
    edits.alive.iter().try_for_each(|[x, y]| pattern.set(x.0, y.0, 1))?;
    edits.dead.iter().try_for_each(|[x, y]| pattern.set(x.0, y.0, 0))?;
    edits.toggle.iter().try_for_each(|[x, y]| pattern.toggle(x.0, y.0))?;
    edits.states.iter().try_for_each(|(x, y, state)| pattern.set(x.0, y.0, state.0))?;
    Ok(pattern)
}

/// The rule to read pasted cells under, so that no grid cuts them before they are placed. A rule that fills empty
/// space needs a grid, so another with as many states stands in for it.
pub fn without_grid(rule: &Automaton) -> Automaton {
    let stand_in = || format!("/2/{}", rule.states()).parse().unwrap_or_default();
    rule.on(Grid::Unbounded).unwrap_or_else(|_| stand_in())
}

/// Cells that land off the grid are dropped.
pub fn paste(pattern: &Universe, pasted: &Pasted, allowance: &Allowance) -> Result<Universe, Error> {
    let file = format!("#CXRLE Pos=0,0\nx = 0, y = 0\n{}\n", pasted.rle);
    let options = allowance.read_options(Some(without_grid(&pattern.rule)));
    let at_origin = PatternFile::read(file.as_bytes(), &options)?.universe;
    let new = at_origin.cells.moved_by(pasted.x.0, pasted.y.0, &allowance.limits, allowance.cancel_flag())?;
    let covered = match new.bounds() {
        Some(bounds) => on_grid(pattern, bounds)?,
        None => CellStates::default(),
    };
    let old = match pasted.clear {
        Some(area) => pattern.cells.without(&on_grid(pattern, area.into())?),
        None => pattern.cells.clone(),
    };
    let cells = match pasted.mode {
        PasteMode::Or => old.covered_by(&new),
        PasteMode::Xor => old.without(&new).covered_by(&new.without(&old)),
        PasteMode::And => old.without(&covered.without(&new)),
        PasteMode::Copy => old.without(&covered).covered_by(&new),
    };
    Ok(with_cells(pattern, cells))
}

pub fn fill(pattern: &Universe, filled: &Filled, allowance: &Allowance) -> Result<Universe, Error> {
    let area = Rect::from(filled.area);
    let covered = on_grid(pattern, area)?;
    let cells = match filled.filling {
        Filling::Solid { state } => {
            pattern.check_state(state)?;
            pattern.cells.without(&covered).covered_by(&CellStates::filled(area, state))
        }
        Filling::Random { density, seed } => {
            pattern.cells.without(&covered).covered_by(&soup(area, density.0, seed.0, allowance)?)
        }
    };
    Ok(with_cells(pattern, cells))
}

fn soup(area: Rect, density: f64, seed: u64, allowance: &Allowance) -> Result<CellStates, Error> {
    let [width, height] = [area.width, area.height].map(|side| side.try_into().unwrap_or(u64::MAX));
    let limits = &allowance.limits;
    let cancel = allowance.cancel_flag();
    let soup = Universe::random(BoardSize { width, height }, density, seed, &Automaton::default(), limits, cancel)?;
    let (left, top) = soup.rule.grid().corner();
    soup.cells.moved_by(area.x.saturating_sub(left), area.y.saturating_sub(top), limits, cancel)
}

/// Every cell of `area` that is on the pattern's grid. Refuses an area that has none.
fn on_grid(pattern: &Universe, area: Rect) -> Result<CellStates, Error> {
    let Rect { x, y, width, height } = area;
    if width == 0 || height == 0 {
        return Err(Error::Invalid("`width` and `height` are at least 1".into()));
    }
    let cells = with_cells(pattern, CellStates::filled(area, 1)).cells;
    if cells.is_empty() {
        let rule = &pattern.rule;
        return Err(Error::Invalid(format!("{width}x{height} cells at ({x}, {y}) lie wholly off the grid of {rule}")));
    }
    Ok(cells)
}

fn with_cells(pattern: &Universe, cells: CellStates) -> Universe {
    Universe { cells, ..pattern.clone() }.cropped(pattern.rule.grid().area())
}
