//! Reads the comments that open a file, tells its format from what follows, and hands it to that format's reader.

use super::metadata::Metadata;
use super::plaintext::{self, Dialect};
use super::source::Source;
use super::{apgcode, dblife, game_state, macrocell_reader, mcell, pasted, rle_header, rle_reader};
use crate::error::Error;
use crate::line::{TextLine, split_tag};
use crate::quote::quoted;
use crate::states::CellStates;

pub(super) fn read(source: &mut Source, metadata: &mut Metadata) -> Result<CellStates, Error> {
    // `#P` and `#R` lines are mere remarks before RLE, but before rows of cells they give a block and a rule.
    let mut block = None;
    let mut rule_line = None::<TextLine>;
    let mut is_blank = true;
    let mut is_unwrapped = false;
    redraw_picture(source)?;
    loop {
        source.skip_blank_lines()?;
        let ahead = source.peek()?;
        let line = first_line(ahead).trim_ascii();
        match line {
            [] | [b'#' | b'!', ..] | [b'[', b'M', b'2', b']', ..] => {}
            [b'{', ..] => return game_state::read(source, metadata),
            _ if rle_header::is_header(line) => return rle_reader::read(source, metadata),
            _ if apgcode::is_code(line) => return apgcode::read(source, metadata),
            _ if split_tag(&String::from_utf8_lossy(line)).0 == "@RULE" => {
                return Err(
                    source.error("this is a rule's file, not a pattern; give it as the rule, or after the pattern")
                );
            }
            _ if !is_unwrapped && !is_cells(line) && first_lines(ahead).any(pasted::is_wrapping) => {
                is_unwrapped = true;
                remove_wrapping(source, metadata)?;
                continue;
            }
            // A title or a greeting that was pasted along with RLE.
            _ if !rle_reader::is_body(line) && first_lines(ahead).any(rle_header::is_header) => {}
            _ if plaintext::is_row(line) => {
                if let Some(line) = rule_line {
                    metadata.set_rule(&line, split_tag(line.text()).1);
                }
                return plaintext::read(source, metadata, block.map_or(Dialect::Plaintext, Dialect::Life105));
            }
            _ if plaintext::is_point(line) => return plaintext::read_life_106(source, metadata),
            _ if dblife::is_start(line) => return dblife::read(source, metadata),
            _ if rle_reader::is_body(line) => return rle_reader::read_headerless(source, metadata),
            _ => {
                let found = quoted(&String::from_utf8_lossy(line));
                return Err(source.error(format!(
                    "{found} does not start a pattern in RLE, plaintext, Life 1.05 or 1.06, macrocell, MCell, dblife, \
                     apgcode or JSON"
                )));
            }
        }
        let Some(line) = source.next_line()? else {
            return Err(source.error(if is_blank { "the file is empty" } else { "the file has only comments" }));
        };
        is_blank &= line.text().is_empty();
        if !line.is_ended {
            continue;
        }
        let (tag, rest) = split_tag(line.text());
        match tag {
            _ if tag.starts_with("[M2]") => return macrocell_reader::read(source, metadata),
            "#Life" | "#LIFE" | "#life" if rest.starts_with("1.05") => {
                return plaintext::read(source, metadata, Dialect::Life105((0, 0)));
            }
            "#Life" | "#LIFE" | "#life" if rest.starts_with("1.06") => {
                return plaintext::read_life_106(source, metadata);
            }
            "#MCell" => return mcell::read(source, metadata),
            "#CXRLE" => rle_header::read_extension(&line, rest, metadata)?,
            "#r" => metadata.set_rule(&line, rest),
            "#P" => block = Some(line.point(rest).unwrap_or_default()),
            "#R" => rule_line = Some(line),
            _ if tag.starts_with(['#', '!']) => plaintext::read_comment(&line, metadata),
            _ => {}
        }
    }
}

fn first_line(text: &[u8]) -> &[u8] {
    &text[..memchr::memchr(b'\n', text).unwrap_or(text.len())]
}

/// How many lines of other text may stand before an RLE header or a block of code: a short message.
const MAX_TITLE_LINES: usize = 20;

fn first_lines(ahead: &[u8]) -> impl Iterator<Item = &[u8]> {
    ahead.split(|&byte| byte == b'\n').take(MAX_TITLE_LINES).map(<[u8]>::trim_ascii)
}

fn is_cells(line: &[u8]) -> bool {
    plaintext::is_row(line) || plaintext::is_point(line) || rle_reader::is_body(line) || dblife::is_start(line)
}

/// Leaves only the block of code, or the quotation, of a pasted message.
fn remove_wrapping(source: &mut Source, metadata: &mut Metadata) -> Result<(), Error> {
    source.change_rest(|text| {
        let (block, has_more_blocks) = pasted::unwrapped(text);
        if has_more_blocks {
            metadata.warnings.push("the text has several blocks of code, and only the first was read".into());
        }
        block
    })?;
    redraw_picture(source)
}

fn redraw_picture(source: &mut Source) -> Result<(), Error> {
    match source.short_rest()?.and_then(pasted::picture) {
        Some(picture) => source.change_rest(|_| picture),
        None => Ok(()),
    }
}
