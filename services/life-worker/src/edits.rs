//! What each edit does to a board's cells.

use warren_api::life::{CellChanges, Filled, Filling, PasteMode, Pasted};
use warren_life::{BoardSize, Cells, Error, Pattern, Rect, Rule};

use crate::allowance::Allowance;

pub fn set_cells(mut pattern: Pattern, edits: &CellChanges) -> Result<Pattern, Error> {
    edits.alive.iter().try_for_each(|[x, y]| pattern.set(x.0, y.0, true))?;
    edits.dead.iter().try_for_each(|[x, y]| pattern.set(x.0, y.0, false))?;
    edits.toggle.iter().try_for_each(|[x, y]| pattern.toggle(x.0, y.0))?;
    Ok(pattern)
}

/// Cells that land off the grid are dropped.
pub fn paste(pattern: &Pattern, pasted: &Pasted, allowance: &Allowance) -> Result<Pattern, Error> {
    let file = format!("x = 0, y = 0\n{}\n", pasted.rle);
    let at_origin = warren_life::read_cancellable(file.as_bytes(), None, &allowance.limits, allowance.cancel_flag())?;
    let new = at_origin.cells.moved_by(pasted.x.0, pasted.y.0, &allowance.limits, allowance.cancel_flag())?;
    let covered = match new.bounds() {
        Some(bounds) => on_grid(pattern, bounds)?,
        None => Cells::default(),
    };
    let old = match pasted.clear {
        Some(area) => pattern.cells.without(&on_grid(pattern, area.into())?),
        None => pattern.cells.clone(),
    };
    let cells = match pasted.mode {
        PasteMode::Or => old.union(&new),
        PasteMode::Xor => old.xor(&new),
        PasteMode::And => old.without(&covered.without(&new)),
        PasteMode::Copy => old.without(&covered).union(&new),
    };
    Ok(with_cells(pattern, cells))
}

pub fn fill(pattern: &Pattern, filled: &Filled, allowance: &Allowance) -> Result<Pattern, Error> {
    let area = Rect::from(filled.area);
    let covered = on_grid(pattern, area)?;
    let cells = match filled.filling {
        Filling::Solid { state: 0 } => pattern.cells.without(&covered),
        Filling::Solid { state: 1 } => pattern.cells.union(&covered),
        Filling::Solid { state } => return Err(Error::Invalid(format!("`state` is 0 or 1, not {state}"))),
        Filling::Random { density, seed } => {
            pattern.cells.without(&covered).union(&soup(area, density.0, seed.0, allowance)?)
        }
    };
    Ok(with_cells(pattern, cells))
}

fn soup(area: Rect, density: f64, seed: u64, allowance: &Allowance) -> Result<Cells, Error> {
    let [width, height] = [area.width, area.height].map(|side| side.try_into().unwrap_or(u64::MAX));
    let limits = &allowance.limits;
    let cancel = allowance.cancel_flag();
    let soup =
        Pattern::random_cancellable(BoardSize { width, height }, density, seed, Rule::default(), limits, cancel)?;
    let (left, top) = soup.rule.grid.corner();
    soup.cells.moved_by(area.x.saturating_sub(left), area.y.saturating_sub(top), limits, cancel)
}

/// Every cell of `area` that is on the pattern's grid. Refuses an area that has none.
fn on_grid(pattern: &Pattern, area: Rect) -> Result<Cells, Error> {
    let Rect { x, y, width, height } = area;
    if width == 0 || height == 0 {
        return Err(Error::Invalid("`width` and `height` are at least 1".into()));
    }
    let cells = with_cells(pattern, Cells::filled(area)).cells;
    if cells.is_empty() {
        let rule = &pattern.rule;
        return Err(Error::Invalid(format!("{width}x{height} cells at ({x}, {y}) lie wholly off the grid of {rule}")));
    }
    Ok(cells)
}

fn with_cells(pattern: &Pattern, cells: Cells) -> Pattern {
    Pattern { cells, ..*pattern }.cropped(pattern.rule.grid.area())
}
