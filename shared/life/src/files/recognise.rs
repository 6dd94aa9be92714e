//! Reads the comments that open a file, tells its format from what follows, and hands it to that format's reader.

use super::line::{TextLine, split_tag};
use super::metadata::Metadata;
use super::plaintext::{self, Dialect};
use super::source::Source;
use super::{apgcode, game_state, macrocell_reader, rle_reader};
use crate::cells::Cells;
use crate::error::Error;
use crate::quote::quoted;

pub(super) fn read(source: &mut Source, metadata: &mut Metadata) -> Result<Cells, Error> {
    // `#P` and `#R` lines are mere remarks before RLE, but before rows of cells they give a block and a rule.
    let mut block = None;
    let mut rule_line = None::<TextLine>;
    let mut is_blank = true;
    loop {
        source.skip_blank_lines()?;
        let ahead = source.peek()?;
        let line = first_line(ahead).trim_ascii();
        match line {
            [] | [b'#' | b'!', ..] | [b'[', b'M', b'2', b']', ..] => {}
            [b'{', ..] => return game_state::read(source, metadata),
            _ if rle_reader::is_header(line) => return rle_reader::read(source, metadata),
            _ if apgcode::is_code(line) => return apgcode::read(source, metadata),
            // A title or a greeting that was pasted along with RLE.
            _ if !rle_reader::is_body(line) && has_rle_header(ahead) => {}
            _ if plaintext::is_row(line) => {
                if let Some(line) = rule_line {
                    metadata.set_rule(&line, split_tag(line.text()).1)?;
                }
                return plaintext::read(source, metadata, block.map_or(Dialect::Plaintext, Dialect::Life105));
            }
            _ if plaintext::is_point(line) => return plaintext::read_life_106(source, metadata),
            _ if rle_reader::is_body(line) => return rle_reader::read_headerless(source, metadata),
            _ => {
                let found = quoted(&String::from_utf8_lossy(line));
                return Err(source.error(format!(
                    "{found} does not start a pattern in RLE, plaintext, Life 1.05 or 1.06, macrocell, apgcode or JSON"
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
            "#MCell" => return Err(refuse_mcell(source, metadata, &line)?),
            "#CXRLE" => rle_reader::read_extension(&line, rest, metadata)?,
            "#r" => metadata.set_rule(&line, rest)?,
            "#P" => block = Some(line.point(rest).unwrap_or_default()),
            "#R" => rule_line = Some(line),
            _ => plaintext::read_comment(&line, metadata)?,
        }
    }
}

fn first_line(text: &[u8]) -> &[u8] {
    &text[..memchr::memchr(b'\n', text).unwrap_or(text.len())]
}

/// How many lines of other text may stand before an RLE header: a short message.
const MAX_TITLE_LINES: usize = 20;

fn has_rle_header(ahead: &[u8]) -> bool {
    ahead.split(|&byte| byte == b'\n').take(MAX_TITLE_LINES).any(|line| rle_reader::is_header(line.trim_ascii()))
}

/// Nearly all MCell files are for rules that we do not run, and then that is the more useful thing to say.
fn refuse_mcell(source: &mut Source, metadata: &mut Metadata, header: &TextLine) -> Result<Error, Error> {
    while let Some(line) = source.next_line_after_blanks()? {
        if let ("#GOLLY" | "#RULE", rule) = split_tag(line.text()) {
            metadata.set_rule(&line, rule)?;
        }
    }
    Ok(header.error(header.text(), "the MCell format is not supported; save the pattern as RLE"))
}
