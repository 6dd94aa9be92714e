//! The formats that spell out each cell: plaintext and Life 1.05 as rows of characters, Life 1.06 as coordinates.

use std::io::{self, Write};

use super::metadata::Metadata;
use super::notes::{LIFE_106_TAGS, Notes, PLAINTEXT_TAGS};
use super::output::Output;
use super::rows;
use super::source::Source;
use crate::canvas::Canvas;
use crate::error::Error;
use crate::limits::Limits;
use crate::line::{TextLine, split_tag};
use crate::rules::Automaton;
use crate::states::CellStates;
use crate::universe::Universe;

const DEAD: char = '.';
const LIVE: [char; 4] = ['O', '*', 'o', 'X'];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Dialect {
    Plaintext,
    /// With the corner of the first block.
    Life105((i128, i128)),
}

pub(super) fn is_row(line: &[u8]) -> bool {
    line.iter().map(|&byte| char::from(byte)).all(|char| char == DEAD || LIVE.contains(&char))
}

pub(super) fn is_point(line: &[u8]) -> bool {
    let numbers = String::from_utf8_lossy(line);
    numbers.split_whitespace().map(|number| number.parse::<i128>().is_ok()).eq([true, true])
}

/// Takes the rule from a comment such as `!Rule: B36/S23`. Other words after `Rule:` are only a remark.
pub(super) fn read_comment(line: &TextLine, metadata: &mut Metadata) {
    let rule = line.text().strip_prefix('!').and_then(|text| text.trim_start().strip_prefix("Rule:")).map(str::trim);
    match rule {
        Some(rule) if !rule.contains(' ') => metadata.set_rule(line, rule),
        _ => metadata.add_note(line.text()),
    }
}

pub(super) fn read(source: &mut Source, metadata: &mut Metadata, dialect: Dialect) -> Result<CellStates, Error> {
    let mut canvas = Canvas::new(metadata.budget);
    let (mut left, mut y) = if let Dialect::Life105(corner) = dialect { corner } else { (0, 0) };
    let mut width = 0;
    let mut height = 0;
    let mut indentation = None;
    loop {
        let blank_lines = source.skip_blank_lines()?;
        if dialect == Dialect::Plaintext {
            y = y.saturating_add(blank_lines.into());
        }
        let Some(line) = source.next_line()? else { break };
        let row = line.text();
        match split_tag(row) {
            ("#P", corner) if dialect != Dialect::Plaintext => {
                (left, y) = if corner.is_empty() { (0, 0) } else { line.point(corner)? };
            }
            ("#R", rule) if dialect != Dialect::Plaintext => metadata.set_rule(&line, rule),
            _ if row.starts_with(['!', '#']) => read_comment(&line, metadata),
            ("", _) => y = y.saturating_add((dialect == Dialect::Plaintext).into()),
            _ => {
                if source.position().0 == 1 && row.len() > 1 {
                    return Err(line.error(row, "this could be one row or several; end each row with a line break"));
                }
                // Spaces could stand for dead cells, unless every row has the same.
                let indent = line.indented_text().len() - row.len();
                let first_indent = *indentation.get_or_insert(indent);
                if indent != first_indent {
                    return Err(line.error(row, "this row is not indented like the first; write . for a dead cell"));
                }
                draw_row(&line, &mut canvas, left, y)?;
                y = y.saturating_add(1);
                width = width.max(row.len() as u128);
                height = y.unsigned_abs();
            }
        }
    }
    let cells = canvas.finish()?.into();
    if dialect == Dialect::Plaintext { metadata.place(&cells, width, height) } else { Ok(cells) }
}

fn draw_row(line: &TextLine, canvas: &mut Canvas, left: i128, y: i128) -> Result<(), Error> {
    let row = line.text();
    if let Some(stray) = row.matches(|char| char != DEAD && !LIVE.contains(&char)).next() {
        return Err(line.expected(". for a dead cell, or O or * for a live one", stray));
    }
    for (index, cells) in (0..).zip(row.as_bytes().chunks(64)) {
        let word = cells.iter().rev().fold(0, |word, &cell| word << 1 | u64::from(char::from(cell) != DEAD));
        canvas.draw(left.saturating_add(64 * index), y, word)?;
    }
    Ok(())
}

pub(super) fn read_life_106(source: &mut Source, metadata: &mut Metadata) -> Result<CellStates, Error> {
    let mut canvas = Canvas::new(metadata.budget);
    while let Some(line) = source.next_line_after_blanks()? {
        match split_tag(line.text()) {
            ("#R", rule) => metadata.set_rule(&line, rule),
            ("", _) => {}
            (tag, _) if tag.starts_with('#') => metadata.add_note(line.text()),
            _ => {
                let (x, y) = line.point(line.text())?;
                canvas.draw(x, y, 1)?;
            }
        }
    }
    Ok(canvas.finish()?.into())
}

/// Writes full rows. A bounded grid is written whole, so that the cells come back in their places.
pub(super) fn write(pattern: &Universe, notes: &Notes, limits: &Limits, out: &mut Output) -> Result<(), Error> {
    let frame = pattern.frame();
    limits.check_file((frame.width + 1).saturating_mul(frame.height)).map_err(rows::suggest_macrocell)?;
    rows::check_expansion(pattern.cells.live(), limits)?;
    notes.write(PLAINTEXT_TAGS, out)?;
    writeln!(out, "!Rule: {}", pattern.rule)?;

    let skip = |out: &mut Output, (mut x, y): (i128, i128), (to_x, to_y): (i128, i128)| {
        for _ in y..to_y {
            repeat(out, b'.', frame.width - x.abs_diff(frame.x))?;
            writeln!(out)?;
            x = frame.x;
        }
        repeat(out, b'.', to_x.abs_diff(x))
    };
    let mut next = (frame.x, frame.y);
    rows::for_each_run(pattern.cells.live(), |x, y, length| {
        skip(out, next, (x, y))?;
        next = (x + length as i128, y);
        repeat(out, b'O', length)
    })?;
    Ok(skip(out, next, (frame.x, frame.y + frame.height as i128))?)
}

fn repeat(out: &mut Output, cell: u8, count: u128) -> io::Result<()> {
    (0..count).try_for_each(|_| out.write_all(&[cell]))
}

pub(super) fn write_life_106(
    pattern: &Universe,
    notes: &Notes,
    limits: &Limits,
    out: &mut Output,
) -> Result<(), Error> {
    let least_bytes = u128::try_from(pattern.cells.population() * "0 0\n".len()).unwrap_or(u128::MAX);
    limits.check_file(least_bytes).map_err(rows::suggest_macrocell)?;
    rows::check_expansion(pattern.cells.live(), limits)?;
    writeln!(out, "#Life 1.06")?;
    notes.write(LIFE_106_TAGS, out)?;
    // Life 1.05's rule line is no part of 1.06, but without it the file would be run as Life.
    if pattern.rule != Automaton::default() {
        writeln!(out, "#R {}", pattern.rule)?;
    }
    rows::for_each_run(pattern.cells.live(), |left, y, length| {
        (left..left + length as i128).try_for_each(|x| writeln!(out, "{x} {y}"))
    })
}
