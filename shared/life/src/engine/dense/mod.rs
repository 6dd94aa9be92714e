//! The dense engine: every cell of a finite grid, one bit each, swept in bands on several threads.

mod block;

use block::{BAND_ROWS, Band, MAX_PASS};

use super::logic::Machine;
use super::surface::{Surface, low_bits};
use super::{EngineError, Resources, Tick};
use crate::{Cells, Rule};

pub(crate) struct Dense {
    board: Bitmap,
    /// Where a pass writes, so that bands read each other's old rows and a cancelled pass changes nothing.
    spare: Vec<u64>,
    corner: (i64, i64),
    ticks: [Tick; MAX_PASS],
    machine: Machine,
    resources: Resources,
}

/// Rows of whole words. Bits past the east edge are 0.
struct Bitmap {
    words: Vec<u64>,
    row_words: usize,
    surface: Surface,
}

impl Bitmap {
    /// Nothing for a row off the grid.
    fn row(&self, y: i64) -> &[u64] {
        let start = (y as usize).wrapping_mul(self.row_words);
        if (0..self.surface.height as i64).contains(&y) { &self.words[start..][..self.row_words] } else { &[] }
    }

    /// The 64 cells from (x, y) eastwards, dead where they are off the grid.
    fn span(&self, x: i64, y: i64) -> u64 {
        let row = self.row(y);
        let word = |index: i64| row.get(index as usize).map_or(0, |&word| u128::from(word));
        ((word((x >> 6) + 1) << 64 | word(x >> 6)) >> (x & 63)) as u64
    }

    /// As [`Self::span`], but across the edges of a torus.
    #[inline]
    fn wrapped_span(&self, x: i64, y: i64) -> u64 {
        let Surface { width, height, wraps, .. } = self.surface;
        if !wraps || (x >= 0 && x + 64 <= width as i64 && (0..height as i64).contains(&y)) {
            return self.span(x, y);
        }
        let pieces = self.surface.pieces(x.into(), y.into());
        pieces.fold(0, |span, it| span | (self.span(it.x as i64, it.y as i64) & low_bits(it.len)) << it.offset)
    }
}

impl Dense {
    /// Both sides of the rule's grid must be finite.
    pub fn new(cells: &Cells, rule: Rule, resources: &Resources) -> Result<Self, EngineError> {
        let (width, height) = rule.grid.size();
        resources.check_memory(2 * 8 * u128::from(width.div_ceil(64)) * u128::from(height))?;
        let row_words = width.div_ceil(64) as usize;
        let mut words = vec![0; row_words * height as usize];
        let (left, top) = rule.grid.corner();
        for (tile_x, tile_y, rows) in cells.tiles() {
            resources.check_cancel()?;
            let x = (tile_x * 64 - left) as i64;
            for (y, &row) in ((tile_y * 64 - top) as i64..).zip(rows).filter(|(_, row)| **row != 0) {
                let halves = u128::from(row) << (x & 63);
                for (index, half) in [(x >> 6, halves as u64), ((x >> 6) + 1, (halves >> 64) as u64)] {
                    if half != 0 {
                        words[y as usize * row_words + index as usize] |= half;
                    }
                }
            }
        }
        Ok(Self {
            spare: vec![0; words.len()],
            board: Bitmap { words, row_words, surface: Surface::of(rule.grid) },
            corner: (left as i64, top as i64),
            ticks: [Tick::default(); MAX_PASS],
            machine: Machine::new(rule, resources.isa),
            resources: resources.clone(),
        })
    }

    /// Advances by up to `wanted` generations. The ticks are blank unless `COUNT` is set.
    pub fn pass<const COUNT: bool>(&mut self, wanted: u64) -> Result<&[Tick], EngineError> {
        let generations = wanted.min(MAX_PASS as u64) as usize;
        let (board, machine, resources) = (&self.board, &self.machine, &self.resources);
        let bands = resources.for_chunks(&mut self.spare, BAND_ROWS * board.row_words, |(index, output)| {
            machine.run(Band::<COUNT> { board, top: index * BAND_ROWS, generations, output, resources })
        });
        self.ticks = bands?.into_iter().fold([Tick::default(); MAX_PASS], |mut ticks, band| {
            for (tick, part) in ticks.iter_mut().zip(band) {
                tick.births += part.births;
                tick.population += part.population;
                tick.hash = tick.hash.wrapping_add(part.hash);
            }
            ticks
        });
        std::mem::swap(&mut self.board.words, &mut self.spare);
        Ok(&self.ticks[..generations])
    }

    pub fn cells(&self) -> Cells {
        let ((left, top), Surface { width, height, .. }) = (self.corner, self.board.surface);
        let tiles = |start: i64, length: i128| start >> 6..=(start + length as i64 - 1) >> 6;
        Cells::from_tiles(tiles(top, height).flat_map(|tile_y| {
            tiles(left, width).map(move |tile_x| {
                let row = |y: usize| self.board.span(tile_x * 64 - left, tile_y * 64 - top + y as i64);
                (tile_x.into(), tile_y.into(), std::array::from_fn::<u64, 64, _>(row))
            })
        }))
    }

    pub fn into_cells(mut self) -> Cells {
        self.spare = Vec::new();
        self.cells()
    }
}
