//! Names an object as Catagolue does. `files::apgcode` reads such a name.

use super::cycle::Cycle;
use crate::point::{Area, Point};
use crate::rules::Matrix;

/// An object that needs more characters is oversized. Its name says only its kind and its size or period.
const MAX_LENGTH: usize = 1_280;
/// Each character stands for a column of this many cells.
const STRIP_HEIGHT: i32 = 5;
/// The most empty columns that `y` and one more character stand for.
const LONGEST_GAP: u32 = 39;

/// The same for all `phases` and `symmetries`: the shortest of their codes, and the first in order among those.
pub(super) fn apgcode<'a>(
    object: &Cycle,
    phases: impl Iterator<Item = &'a Vec<Point>>,
    symmetries: &[Matrix],
) -> String {
    let kind = match object.period() {
        period if object.step != Point::ZERO => format!("q{period}"),
        1 => format!("s{}", object.phases[0].len()),
        period => format!("p{period}"),
    };
    let codes = phases.flat_map(|cells| symmetries.iter().filter_map(|&symmetry| encode(cells, symmetry)));
    match codes.min_by(|a, b| (a.len(), a).cmp(&(b.len(), b))) {
        Some(code) => format!("x{kind}_{code}"),
        None => format!("ov_{kind}"),
    }
}

/// `None` if the code would be too long.
fn encode(cells: &[Point], [a, b, c, d]: Matrix) -> Option<String> {
    if cells.len() > MAX_LENGTH * STRIP_HEIGHT as usize {
        return None;
    }
    let turned = cells.iter().map(|&Point { x, y }| Point { x: a * x + b * y, y: c * x + d * y });
    let corner = Area::around(turned.clone()).low;
    let strip_column_and_row = |cell: Point| (cell.y / STRIP_HEIGHT, cell.x, cell.y % STRIP_HEIGHT);
    let mut places: Vec<_> = turned.map(|cell| strip_column_and_row(cell - corner)).collect();
    places.sort_unstable();

    let mut code = String::new();
    let mut present_strip = 0;
    let mut next_x = 0;
    for column in places.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
        let (strip, x, _) = column[0];
        for _ in present_strip..strip {
            code.push('z');
            next_x = 0;
        }
        push_gap(&mut code, (x - next_x) as u32);
        code.push(digit(column.iter().map(|(_, _, row)| 1 << row).sum()));
        present_strip = strip;
        next_x = x + 1;
    }
    (code.len() <= MAX_LENGTH).then_some(code)
}

fn push_gap(code: &mut String, mut columns: u32) {
    while columns > LONGEST_GAP {
        code.push_str("yz");
        columns -= LONGEST_GAP;
    }
    match columns {
        0 => {}
        1 => code.push('0'),
        2 => code.push('w'),
        3 => code.push('x'),
        _ => code.extend(['y', digit(columns - 4)]),
    }
}

fn digit(value: u32) -> char {
    char::from_digit(value, 36).expect("a column or a gap is below 36")
}
