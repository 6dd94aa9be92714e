//! Reads apgcodes, the names that Catagolue gives to objects: `xq4_153` is the glider.

use super::metadata::Metadata;
use super::source::Source;
use crate::bits::set_bits;
use crate::canvas::Canvas;
use crate::error::Error;
use crate::states::CellStates;

/// The prefixes of codes that hold cells, and of those that only name a kind of object.
const WITH_CELLS: [&str; 3] = ["xs", "xp", "xq"];
const WITHOUT_CELLS: [&str; 3] = ["yl", "ov_", "zz_"];

/// Each character stands for a column of this many cells.
const STRIP_HEIGHT: i128 = 5;

/// In Catagolue's addresses, the code comes after this, and the rule after the code.
const OBJECT_PATH: &str = "/object/";

pub(super) fn is_code(line: &[u8]) -> bool {
    let line = String::from_utf8_lossy(line);
    let line = without_address(&line).as_bytes();
    line.contains(&b'_') && WITH_CELLS.iter().chain(&WITHOUT_CELLS).any(|prefix| line.starts_with(prefix.as_bytes()))
}

fn without_address(line: &str) -> &str {
    line.split_once(OBJECT_PATH).filter(|(site, _)| !site.contains(' ')).map_or(line, |(_, code)| code)
}

pub(super) fn read(source: &mut Source, metadata: &mut Metadata) -> Result<CellStates, Error> {
    let line = source.next_line()?.ok_or_else(|| source.error("expected an apgcode"))?;
    let text = without_address(line.text());
    let (code, rule) = text.split_once('/').unwrap_or((text, ""));
    let Some((prefix, strips)) = code.split_once('_').filter(|_| WITH_CELLS.iter().any(|it| code.starts_with(it)))
    else {
        return Err(line.error(code, "only apgcodes that start with xs, xp or xq hold cells"));
    };
    let number: u64 = line.parse("a population or period", &prefix[2..])?;
    metadata.set_rule(&line, rule);
    if let Some(stray) = strips.matches(|char| !matches!(char, '0'..='9' | 'a'..='z')).next() {
        return Err(line.expected("a digit or a small letter", stray));
    }

    let mut canvas = Canvas::new(metadata.budget);
    let mut x = 0;
    let mut top = 0;
    let mut symbols = strips.chars().filter_map(|char| char.to_digit(36));
    while let Some(symbol) = symbols.next() {
        match char::from_digit(symbol, 36) {
            Some('w') => x += 2,
            Some('x') => x += 3,
            Some('y') => {
                let more = symbols.next().ok_or_else(|| line.expected("a length after y", &strips[strips.len()..]))?;
                x += 4 + i128::from(more);
            }
            Some('z') => {
                x = 0;
                top += STRIP_HEIGHT;
            }
            _ => {
                for row in set_bits(symbol.into()) {
                    canvas.draw(x, top + i128::from(row), 1)?;
                }
                x += 1;
            }
        }
    }
    let cells = canvas.finish()?;
    if prefix.starts_with("xs") && cells.population() != number.into() {
        return Err(line.error(code, format!("the apgcode says {number} cells but holds {}", cells.population())));
    }
    while let Some(extra) = source.next_line_after_blanks()? {
        if !extra.text().is_empty() && !extra.text().starts_with('#') {
            return Err(extra.expected("nothing after the apgcode", extra.text()));
        }
    }
    metadata.place_by_extent(&cells.into())
}
