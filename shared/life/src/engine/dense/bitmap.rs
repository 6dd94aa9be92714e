//! The dense engine's board: one bit for each cell of a finite grid.

use crate::engine::surface::{Surface, low_bits};

/// Rows of whole words. Bits past the east edge are 0.
pub(super) struct Bitmap {
    pub words: Vec<u64>,
    pub row_words: usize,
    pub surface: Surface,
}

impl Bitmap {
    /// Nothing for a row off the grid.
    pub fn row(&self, y: i64) -> &[u64] {
        let start = (y as usize).wrapping_mul(self.row_words);
        if (0..self.surface.height as i64).contains(&y) { &self.words[start..][..self.row_words] } else { &[] }
    }

    /// The 64 cells from (x, y) eastwards, dead where they are off the grid.
    pub fn span(&self, x: i64, y: i64) -> u64 {
        let row = self.row(y);
        let word = |index: i64| row.get(index as usize).map_or(0, |&word| u128::from(word));
        ((word((x >> 6) + 1) << 64 | word(x >> 6)) >> (x & 63)) as u64
    }

    /// As [`Self::span`], but across the edges of a torus.
    #[inline]
    pub fn wrapped_span(&self, x: i64, y: i64) -> u64 {
        let Surface { width, height, wraps, .. } = self.surface;
        if !wraps || (x >= 0 && x + 64 <= width as i64 && (0..height as i64).contains(&y)) {
            return self.span(x, y);
        }
        let pieces = self.surface.pieces(x.into(), y.into());
        pieces.fold(0, |span, it| span | (self.span(it.x as i64, it.y as i64) & low_bits(it.len)) << it.offset)
    }
}
