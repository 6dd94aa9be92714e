//! Live cells in reading order, for the writers of formats that list them.

use crate::bits::set_bits;
use crate::cells::Cells;
use crate::error::Error;
use crate::limits::Limits;
use crate::states::{CellStates, unpack_row};

/// Calls `visit(x, y, length)` for each longest run of live cells, from left to right and from top to bottom.
/// This expands shared nodes, so call [`check_expansion`] first.
pub(super) fn for_each_run(
    cells: &Cells,
    mut visit: impl FnMut(i128, i128, u128) -> std::io::Result<()>,
) -> Result<(), Error> {
    let mut tiles: Vec<_> = cells.tiles().collect();
    tiles.sort_unstable_by_key(|&(x, y, _)| (y, x));
    for band in tiles.chunk_by(|a, b| a.1 == b.1) {
        for row in 0..64 {
            let y = band[0].1 * 64 + row as i128;
            // The current run, which may go on in the next tile.
            let mut start = 0;
            let mut end = 0;
            for &(tile_x, _, rows) in band {
                let word = rows[row];
                for (first, last) in set_bits(word & !(word << 1)).zip(set_bits(word & !(word >> 1))) {
                    let x = tile_x * 64 + i128::from(first);
                    if x != end {
                        if start != end {
                            visit(start, y, end.abs_diff(start))?;
                        }
                        start = x;
                    }
                    end = tile_x * 64 + i128::from(last) + 1;
                }
            }
            if start != end {
                visit(start, y, end.abs_diff(start))?;
            }
        }
    }
    Ok(())
}

/// As [`for_each_run`], for runs of one state, which `visit` gets last.
pub(super) fn for_each_run_of_states(
    cells: &CellStates,
    mut visit: impl FnMut(i128, i128, u128, u8) -> std::io::Result<()>,
) -> Result<(), Error> {
    if !cells.has_many_states() {
        return for_each_run(cells.live(), |x, y, length| visit(x, y, length, 1));
    }
    let root = cells.root();
    let mut tiles = Vec::from_iter(root.square().tiles(cells.live().level()));
    tiles.sort_unstable_by_key(|&(x, y, _)| (y, x));
    let mut runs: Vec<(i128, u128, u8)> = Vec::new();
    for band in tiles.chunk_by(|a, b| a.1 == b.1) {
        for row in 0..64 {
            for (left, _, tile) in band {
                unpack_row(tile.row(row), |x, state| match runs.last_mut() {
                    Some((start, length, same)) if (*start + *length as i128, *same) == (left + x as i128, state) => {
                        *length += 1
                    }
                    _ => runs.push((left + x as i128, 1, state)),
                });
            }
            runs.drain(..).try_for_each(|(x, length, state)| visit(x, band[0].1 + row as i128, length, state))?;
        }
    }
    Ok(())
}

/// Refuses cells that would pass the memory limit once their shared nodes are expanded.
pub(super) fn check_expansion(cells: &Cells, limits: &Limits) -> Result<(), Error> {
    limits.check_tiles(cells.tile_count().into()).map_err(suggest_macrocell)
}

pub(super) fn suggest_macrocell(error: Error) -> Error {
    Error::Limit(format!("in this format {error}; macrocell (.mc) holds patterns of any size"))
}
