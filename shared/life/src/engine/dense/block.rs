//! The dense engine's kernel for runs, which counts and hashes each generation.
//!
//! A block, one vector wide, is copied with a margin into the first-level cache and run for many generations there.
//! Edges are dealt with in the copy, so the inner loop knows nothing of them.

use std::ops::Range;

use super::bitmap::Bitmap;
use crate::engine::error::EngineError;
use crate::engine::logic::{Form, Logic, RowSum, RuleKernel, Totalistic};
use crate::engine::positional::{self, Row};
use crate::engine::resources::Resources;
use crate::engine::simd::{LaneArray, Lanes};
use crate::engine::tick::Tick;

/// The most generations in a pass, and so the margin of a block: half a word on either side.
pub(super) const MAX_PASS: usize = 32;

/// With its margins, a block takes 20 KiB. Hashes in saved runs depend on this and on `BLOCK_WORDS`.
pub(super) const BAND_ROWS: usize = 256;

/// The words of a row that a block advances. The eighth lane is its margins.
const BLOCK_WORDS: usize = 7;

/// The cells of a block's row that are not margin.
const INSIDE: [u64; 8] = [!0 << 32, !0, !0, !0, !0, !0, !0, !0 >> 32];

/// A random key for each row of a block, for the NH hash.
const ROW_KEYS: [u64; BAND_ROWS] = {
    let mut keys = [0; BAND_ROWS];
    let mut y = 0;
    while y < BAND_ROWS {
        keys[y] = scramble(y as u64);
        y += 1;
    }
    keys
};

/// The output function of SplitMix64.
const fn scramble(word: u64) -> u64 {
    let word = word.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let word = (word ^ word >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let word = (word ^ word >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    word ^ word >> 31
}

/// One thread's share of a pass: the rows from `top`, to be advanced by 1 to [`MAX_PASS`] generations into `output`.
pub(super) struct Band<'a> {
    pub board: &'a Bitmap,
    pub top: usize,
    pub generations: usize,
    pub output: &'a mut [u64],
    pub resources: &'a Resources,
}

/// Advances a band block by block, and gives a tick for each generation.
pub(super) struct CountedBand<'a>(pub Band<'a>);

impl RuleKernel for CountedBand<'_> {
    type Output = Result<[Tick; MAX_PASS], EngineError>;

    #[inline(always)]
    fn run<V: Lanes>(self, logic: impl Logic) -> Self::Output {
        let Band { board, top, generations, output, resources } = self.0;
        let surface = board.surface;
        let margin = generations;
        let own = margin..margin + output.len() / board.row_words;
        let mut block = [LaneArray::default(); BAND_ROWS + 2 * MAX_PASS];
        let block = &mut block[..own.end + margin];
        let on_grid = margin.saturating_sub(top)..margin + surface.height as usize - top;
        let rows_with_life = if surface.wraps { 0..block.len() } else { on_grid };
        let mut ticks = [Tick::default(); MAX_PASS];

        for first_word in (0..board.row_words).step_by(BLOCK_WORDS) {
            resources.check_cancel()?;
            fill::<V>(block, board, first_word, top as i64 - margin as i64);
            let left = first_word as i128 * 64 - 32;
            let columns = V::load(&std::array::from_fn::<_, 8, _>(|lane| surface.mask(left + lane as i128 * 64, 0)));
            let may_live = if surface.wraps { V::splat(!0) } else { columns };
            let inside = columns & V::load(&INSIDE);

            let mut logic = logic;
            for (stale_rows, tick) in (1..=generations).zip(&mut ticks) {
                let rows = rows_with_life.start.max(stale_rows)..rows_with_life.end.min(block.len() - stale_rows);
                let mut sweep = Sweep::starting(block, rows.start, may_live);
                sweep.rows(block, rows.start..own.start, logic);
                let [births, population, hashes] = sweep.counted_rows(block, own.clone(), inside, logic);
                sweep.rows(block, own.end..rows.end, logic);
                logic = logic.following();
                tick.births += births.0.iter().sum::<u64>();
                tick.population += population.0.iter().sum::<u64>();
                let place = scramble((top * board.row_words + first_word) as u64);
                tick.hash = tick.hash.wrapping_add(combine(place, &hashes));
            }

            for (line, row) in block[own.clone()].iter().zip(output.chunks_exact_mut(board.row_words)) {
                let cells = V::load(&line.0) & inside;
                let words = (cells.shr(32) | cells.next_lanes(V::splat(0)).shl(32)).to_array().0;
                match row[first_word..].first_chunk_mut::<BLOCK_WORDS>() {
                    Some(whole) => whole.copy_from_slice(&words[..BLOCK_WORDS]),
                    None => row[first_word..].iter_mut().zip(words).for_each(|(word, new)| *word = new),
                }
            }
        }
        Ok(ticks)
    }
}

/// One hash for a block, from those of its lanes and from where it is.
fn combine(place: u64, lanes: &LaneArray) -> u64 {
    let keyed = lanes.0.iter().zip(ROW_KEYS).map(|(lane, key)| scramble(lane ^ key ^ place));
    keyed.fold(0, u64::wrapping_add)
}

/// Copies the rows from `top`, starting half a word before `first_word`.
#[inline(always)]
fn fill<V: Lanes>(block: &mut [LaneArray], board: &Bitmap, first_word: usize, top: i64) {
    let left = first_word as i64 * 64 - 32;
    let clear_of_edges = first_word > 0 && left + 512 <= board.surface.width as i64;
    let lanes_needed = (board.row_words - first_word + 1).min(8);
    for (y, line) in (top..).zip(block) {
        let row = board.row(y);
        if clear_of_edges && !row.is_empty() {
            (V::load(&row[first_word - 1..]).shr(32) | V::load(&row[first_word..]).shl(32)).store(&mut line.0);
        } else {
            *line = LaneArray::default();
            for lane in 0..lanes_needed {
                line.0[lane] = board.wrapped_span(left + lane as i64 * 64, y);
            }
        }
    }
}

/// One generation on its way down a block, in place. It remembers what it needs of the rows that it overwrites.
struct Sweep<V> {
    above: RowSum<V>,
    own: RowSum<V>,
    cells_above: V,
    cells: V,
    may_live: V,
}

impl<V: Lanes> Sweep<V> {
    #[inline(always)]
    fn starting(block: &[LaneArray], y: usize, may_live: V) -> Self {
        let cells = V::load(&block[y].0);
        let cells_above = V::load(&block[y - 1].0);
        Self { above: sum(cells_above), own: sum(cells), cells_above, cells, may_live }
    }

    /// Advances row `y`, and returns it as it was and as it is.
    #[inline(always)]
    fn row(&mut self, block: &mut [LaneArray], y: usize, logic: impl Logic) -> (V, V) {
        let old = self.cells;
        let cells_below = V::load(&block[y + 1].0);
        let below = sum(cells_below);
        let new = match logic.form() {
            Form::Totalistic(logic) => logic.next(old, [self.above, self.own, below]),
            Form::Positional(program) => {
                positional::step::<V, 1>(&[across(self.cells_above), across(old), across(cells_below)], program)[0]
            }
        };
        let new = new & self.may_live;
        new.store(&mut block[y].0);
        self.above = self.own;
        self.own = below;
        self.cells_above = old;
        self.cells = cells_below;
        (old, new)
    }

    #[inline(always)]
    fn rows(&mut self, block: &mut [LaneArray], rows: Range<usize>, logic: impl Logic) {
        for y in rows {
            self.row(block, y, logic);
        }
    }

    /// Returns each lane's births, population and hash.
    #[inline(always)]
    fn counted_rows(
        &mut self,
        block: &mut [LaneArray],
        rows: Range<usize>,
        inside: V,
        logic: impl Logic,
    ) -> [LaneArray; 3] {
        let [mut births, mut population, mut hash] = [V::splat(0); 3];
        for (y, &key) in rows.zip(&ROW_KEYS) {
            let (old, new) = self.row(block, y, logic);
            let new = new & inside;
            births = births.add(new.without(old).count_ones());
            population = population.add(new.count_ones());
            hash = hash.add(new.add(V::splat(key)).multiply_halves());
        }
        [births.to_array(), population.to_array(), hash.to_array()]
    }
}

/// A row that runs through all eight lanes.
#[inline(always)]
fn across<V: Lanes>(cells: V) -> Row<V> {
    let zero = V::splat(0);
    let west = cells.shl(1) | cells.previous_lanes(zero).shr(63);
    let east = cells.shr(1) | cells.next_lanes(zero).shl(63);
    Row { west, cells, east }
}

#[inline(always)]
fn sum<V: Lanes>(cells: V) -> RowSum<V> {
    let Row { west, cells, east } = across(cells);
    RowSum::of(west, cells, east)
}
