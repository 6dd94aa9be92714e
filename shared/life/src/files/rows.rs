//! Live cells in reading order, for the writers of formats that list them.

use crate::bits::set_bits;
use crate::cells::Cells;
use crate::error::Error;
use crate::limits::Limits;

/// Calls `visit(x, y, length)` for each longest run of live cells, from left to right and from top to bottom.
/// A pattern that would be past the limit once its shared parts are expanded is refused first.
pub(super) fn for_each_run(
    cells: &Cells,
    limits: &Limits,
    mut visit: impl FnMut(i128, i128, u128) -> std::io::Result<()>,
) -> Result<(), Error> {
    check_expansion(cells, limits)?;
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

pub(super) fn check_expansion(cells: &Cells, limits: &Limits) -> Result<(), Error> {
    limits.check_tiles(cells.tile_count().into()).map_err(suggest_macrocell)
}

pub(super) fn suggest_macrocell(error: Error) -> Error {
    Error::Limit(format!("in this format {error}; macrocell (.mc) holds patterns of any size"))
}
