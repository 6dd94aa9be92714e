//! The dense engine's kernel for jumps, which count nothing.
//!
//! A block is copied with its margins, and advanced in place. Each new cell is stored one up and one to the left, where
//! its north-west neighbour was. So a step reads only what lies ahead of it, the block drifts towards its top left
//! corner as the margins are used up, and it ends there on whole words.

use std::marker::PhantomData;
use std::ops::Range;

use super::bitmap::Bitmap;
use super::block::Band;
use crate::engine::error::EngineError;
use crate::engine::logic::{Form, Logic, RowSum, RuleKernel, Totalistic};
use crate::engine::positional::{self, Row, Rows};
use crate::engine::program::Program;
use crate::engine::simd::{LaneArray, Lanes};

/// The most words of a row that a block advances. With its margins it then takes 180 KiB, for the second-level cache.
const MAX_BLOCK_WORDS: usize = 71;

/// Advances a band block by block.
pub(super) struct DriftingBand<'a>(pub Band<'a>);

impl RuleKernel for DriftingBand<'_> {
    type Output = Result<(), EngineError>;

    #[inline(always)]
    fn run<V: Lanes>(self, logic: impl Logic) -> Self::Output {
        let Band { board, top, generations, output, resources } = self.0;
        let surface = board.surface;
        let own_rows = output.len() / board.row_words;
        let own_words = board.row_words.div_ceil(board.row_words.div_ceil(MAX_BLOCK_WORDS));
        let used_words = ((own_words * 64).min(surface.width as usize) + 2 * generations).div_ceil(64);
        let mut block = Block::<V::Register>::new(used_words, own_rows + 2 * generations);
        let mut row = vec![0; used_words];

        for first_word in (0..board.row_words).step_by(own_words) {
            resources.check_cancel()?;
            for y in 0..own_rows + 2 * generations {
                fill(&mut row, board, first_word, generations, (top + y) as i64 - generations as i64);
                block.set_row(y, &row);
            }
            let mut logic = logic;
            for margin in (0..generations).rev() {
                let mut rows = 0..own_rows + 2 * margin;
                if !surface.wraps {
                    rows = margin.saturating_sub(top)..rows.end.min(surface.height as usize + margin - top);
                }
                block.advance(rows.clone(), logic);
                logic = logic.following();
                if !surface.wraps {
                    let left = first_word as i64 * 64 - margin as i64;
                    block.clear_past_edges(rows, [-1 - left, surface.width as i64 - left]);
                }
            }
            let count = own_words.min(board.row_words - first_word);
            for (y, row) in output.chunks_exact_mut(board.row_words).enumerate() {
                block.copy_row(y, &mut row[first_word..][..count]);
            }
        }
        let last_word_mask = surface.mask((board.row_words as i128 - 1) * 64, 0);
        for row in output.chunks_exact_mut(board.row_words) {
            row[board.row_words - 1] &= last_word_mask;
        }
        Ok(())
    }
}

/// Copies row `y` of the board, starting `margin` cells before `first_word`.
#[inline(always)]
fn fill(words: &mut [u64], board: &Bitmap, first_word: usize, margin: usize, y: i64) {
    let row = board.row(y);
    let whole_words = if row.is_empty() { 0 } else { (board.surface.width as usize + margin) / 64 };
    let end = whole_words.min(row.len()).saturating_sub(first_word).clamp(1, words.len());
    if let Some(sources) = row.get(first_word..first_word + end) {
        for (word, pair) in words[1..end].iter_mut().zip(sources.windows(2)) {
            *word = pair[0] >> (64 - margin) | pair[1] << margin;
        }
    }
    for index in (0..1).chain(end..words.len()) {
        words[index] = board.wrapped_span((first_word + index) as i64 * 64 - margin as i64, y);
    }
}

/// Columns of registers, each from the top row down. A row runs through the first lane of every column, then through
/// the second, and so on, so the words to the east of a register are simply the next column's.
struct Block<R> {
    words: Vec<u64>,
    /// Where the first column starts: on a cache line, since a load across two is slow.
    start: usize,
    /// The words from one column to the next.
    column_words: usize,
    /// Not counting one more, which repeats the first a lane further on.
    columns: usize,
    /// Where each word of the top row is.
    top_row: Vec<usize>,
    register: PhantomData<R>,
}

impl<R: Lanes> Block<R> {
    fn new(row_words: usize, rows: usize) -> Self {
        const LINE_WORDS: usize = size_of::<LaneArray>() / size_of::<u64>();
        let columns = row_words.div_ceil(R::COUNT);
        // Rows go in pairs, so one more may be read.
        let column_words = (rows + 1) * R::COUNT;
        let words = vec![0; (columns + 1) * column_words + LINE_WORDS];
        let start = words.as_ptr().align_offset(align_of::<LaneArray>()).min(LINE_WORDS);
        let top_row = (0..row_words).map(|word| start + word % columns * column_words + word / columns).collect();
        Self { words, start, column_words, columns, top_row, register: PhantomData }
    }

    fn set_row(&mut self, y: usize, row: &[u64]) {
        let words = &mut self.words[y * R::COUNT..];
        self.top_row.iter().zip(row).for_each(|(&at, &word)| words[at] = word);
    }

    fn copy_row(&self, y: usize, row: &mut [u64]) {
        let words = &self.words[y * R::COUNT..];
        self.top_row.iter().zip(row).for_each(|(&at, word)| *word = words[at]);
    }

    /// Kills what has been born in `columns` and in the row after `rows`, which lie just off a grid with dead edges.
    fn clear_past_edges(&mut self, rows: Range<usize>, columns: [i64; 2]) {
        self.top_row.iter().for_each(|at| self.words[at + rows.end * R::COUNT] = 0);
        for x in columns.into_iter().filter_map(|x| usize::try_from(x).ok()) {
            let Some(&at) = self.top_row.get(x / 64) else { continue };
            for word in self.words[at..][rows.start * R::COUNT..rows.end * R::COUNT].iter_mut().step_by(R::COUNT) {
                *word &= !(1 << (x % 64));
            }
        }
    }

    /// Computes `rows` of the next generation, and one more if their number is odd.
    #[inline(always)]
    fn advance(&mut self, rows: Range<usize>, logic: impl Logic) {
        let length = (rows.len().next_multiple_of(2) + 2) * R::COUNT;
        let words = &mut self.words[self.start + rows.start * R::COUNT..];
        let (first, extra) = words.split_at_mut(self.columns * self.column_words);
        for (from, to) in first[..length].chunks_exact(R::COUNT).zip(extra.chunks_exact_mut(R::COUNT)) {
            R::load(from).next_lanes(R::splat(0)).store(to);
        }
        for column in 0..self.columns {
            let (own, east) = words[column * self.column_words..].split_at_mut(self.column_words);
            match logic.form() {
                Form::Totalistic(logic) => sweep::<R>(&mut own[..length], &east[..length], logic),
                Form::Positional(program) => sweep_by_program::<R>(&mut own[..length], &east[..length], program),
            }
        }
    }
}

/// Advances one column. Two rows go at a time, since both need the sum of the same two.
#[inline(always)]
fn sweep<R: Lanes>(own: &mut [u64], east: &[u64], logic: impl Totalistic) {
    let (_, mut above) = read::<R>(own, east);
    let (mut upper_cells, mut upper) = read::<R>(&own[R::COUNT..], &east[R::COUNT..]);
    let (mut previous_pair, rest) = own.split_at_mut(2 * R::COUNT);
    for (pair, east) in rest.chunks_exact_mut(2 * R::COUNT).zip(east[2 * R::COUNT..].chunks_exact(2 * R::COUNT)) {
        let (lower_cells, lower) = read::<R>(pair, east);
        logic.next(upper_cells, [upper, lower, above]).store(previous_pair);
        let (below_cells, below) = read::<R>(&pair[R::COUNT..], &east[R::COUNT..]);
        logic.next(lower_cells, [upper, lower, below]).store(&mut previous_pair[R::COUNT..]);
        above = lower;
        upper = below;
        upper_cells = below_cells;
        previous_pair = pair;
    }
}

/// As [`sweep`]. A program is quickest on eight rows at a time.
#[inline(always)]
fn sweep_by_program<R: Lanes>(own: &mut [u64], east: &[u64], program: &Program) {
    let last_row = own.len() / R::COUNT - 1;
    for top in (0..last_row - 1).step_by(8) {
        let next = positional::step::<R, 8>(&RowsFrom { own, east, top, last_row }, program);
        for (y, new) in (top..last_row - 1).zip(next) {
            new.store(&mut own[y * R::COUNT..]);
        }
    }
}

/// A column's rows from `top` on. Past its end, the last is repeated.
struct RowsFrom<'a> {
    own: &'a [u64],
    east: &'a [u64],
    top: usize,
    last_row: usize,
}

impl<R: Lanes> Rows<R> for RowsFrom<'_> {
    #[inline(always)]
    fn row(&self, y: usize) -> Row<R> {
        let start = (self.top + y).min(self.last_row) * R::COUNT;
        read_row(&self.own[start..], &self.east[start..])
    }
}

/// The first row of a column. The block drifts, so what is stored here is the western neighbours of the cells.
#[inline(always)]
fn read_row<R: Lanes>(own: &[u64], east: &[u64]) -> Row<R> {
    let west = R::load(own);
    let further = R::load(east);
    Row { west, cells: west.shr(1) | further.shl(63), east: west.shr(2) | further.shl(62) }
}

#[inline(always)]
fn read<R: Lanes>(own: &[u64], east: &[u64]) -> (R, RowSum<R>) {
    let Row { west, cells, east } = read_row(own, east);
    (cells, RowSum::of(west, cells, east))
}
