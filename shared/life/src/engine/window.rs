//! A 64x64 square that is stepped in registers, for tiles and for the leaves of HashLife.
//!
//! Nothing outside is known, so each generation spoils one more cell along every edge.

use super::logic::{Form, Logic, RowSum, Totalistic};
use super::positional::{self, WithinLanes};
use super::simd::{LaneArray, LaneWise, Lanes, prefetch};

/// Row y is lane y / 8 of line y % 8, so that the rows above and below a line are simply the lines beside it.
#[derive(Clone, Copy, Default)]
pub(super) struct Window(pub [LaneArray; 8]);

impl Window {
    pub const EMPTY: Self = Self([LaneArray([0; 8]); 8]);

    pub fn row(&self, y: usize) -> u64 {
        self.0[y % 8].0[y / 8]
    }

    pub const fn row_mut(&mut self, y: usize) -> &mut u64 {
        &mut self.0[y % 8].0[y / 8]
    }

    pub fn is_empty(&self) -> bool {
        self.0.iter().flat_map(|line| line.0).fold(0, |all, row| all | row) == 0
    }

    #[inline(always)]
    pub fn prefetch(&self) {
        for line in &self.0 {
            prefetch(line);
        }
    }

    #[inline(always)]
    pub fn load<V: Lanes>(&self) -> [V; 8] {
        let mut lines = [V::splat(0); 8];
        for (vector, line) in lines.iter_mut().zip(&self.0) {
            *vector = V::load(&line.0);
        }
        lines
    }

    #[inline(always)]
    pub fn store<V: Lanes>(&mut self, lines: &[V; 8]) {
        for (vector, line) in lines.iter().zip(&mut self.0) {
            vector.store(&mut line.0);
        }
    }
}

/// The next generation of a loaded window.
#[inline(always)]
pub(super) fn step<V: Lanes>(lines: &[V; 8], logic: impl Logic) -> [V; 8] {
    let zero = V::splat(0);
    let logic = match logic.form() {
        Form::Totalistic(logic) => logic,
        Form::Positional(program) => {
            let rows = WithinLanes(lines[7].previous_lanes(zero), lines, lines[0].next_lanes(zero));
            return positional::step(&rows, program);
        }
    };
    let (first, last) = (sum(lines[0]), sum(lines[7]));
    let before = RowSum { ones: last.ones.previous_lanes(zero), twos: last.twos.previous_lanes(zero) };
    let after = RowSum { ones: first.ones.next_lanes(zero), twos: first.twos.next_lanes(zero) };
    let outer = [before.ones, before.twos, first.ones, first.twos, last.ones, last.twos, after.ones, after.twos];
    V::by_register(NextLines(logic), *lines, outer)
}

/// Takes a window's lines, and the sums of the two outermost lines at either end.
#[derive(Clone, Copy)]
struct NextLines<L>(L);

impl<L: Totalistic> LaneWise for NextLines<L> {
    #[inline(always)]
    fn apply<R: Lanes>(self, lines: [R; 8], outer: [R; 8]) -> [R; 8] {
        let Self(logic) = self;
        let before = RowSum { ones: outer[0], twos: outer[1] };
        let first = RowSum { ones: outer[2], twos: outer[3] };
        let last = RowSum { ones: outer[4], twos: outer[5] };
        let after = RowSum { ones: outer[6], twos: outer[7] };
        // Written out, since a loop that is not unrolled would keep the window in memory. Each sum is taken just
        // before it is needed. Each pair of lines starts with the same two sums, so that the compiler adds those once.
        let mut next = lines;
        let second = sum(lines[1]);
        next[0] = logic.next(lines[0], [first, second, before]);
        let third = sum(lines[2]);
        next[1] = logic.next(lines[1], [first, second, third]);
        let fourth = sum(lines[3]);
        next[2] = logic.next(lines[2], [third, fourth, second]);
        let fifth = sum(lines[4]);
        next[3] = logic.next(lines[3], [third, fourth, fifth]);
        let sixth = sum(lines[5]);
        next[4] = logic.next(lines[4], [fifth, sixth, fourth]);
        let seventh = sum(lines[6]);
        next[5] = logic.next(lines[5], [fifth, sixth, seventh]);
        next[6] = logic.next(lines[6], [seventh, last, sixth]);
        next[7] = logic.next(lines[7], [seventh, last, after]);
        next
    }
}

#[inline(always)]
fn sum<V: Lanes>(rows: V) -> RowSum<V> {
    RowSum::of(rows.shl(1), rows, rows.shr(1))
}
