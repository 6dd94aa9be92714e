//! Pattern files. Reading goes by content, and both reading and writing are streams.

mod apgcode;
mod decode;
mod format;
mod game_state;
mod image;
mod input;
mod line;
mod macrocell_reader;
mod macrocell_writer;
mod metadata;
mod output;
mod plaintext;
mod recognise;
mod rle_reader;
mod rle_writer;
mod rows;
mod source;
mod write_options;

use std::io::{Read, Write};
use std::sync::atomic::AtomicBool;

use flate2::Compression;
use flate2::write::GzEncoder;

pub use format::Format;
pub use game_state::GameState;
pub use write_options::WriteOptions;

use crate::budget::{Budget, NEVER_CANCELLED};
use crate::error::Error;
use crate::limits::Limits;
use crate::pattern::Pattern;
use crate::rule::Rule;
use metadata::Metadata;
use output::{LimitedWriter, Output};
use source::Source;

/// Reads RLE, plaintext, Life 1.05 or 1.06, macrocell, an apgcode or a game state, gzipped or not.
///
/// `rule` replaces the file's own, grid included, before the cells are placed.
pub fn read(input: impl Read, rule: Option<Rule>, limits: &Limits) -> Result<Pattern, Error> {
    read_cancellable(input, rule, limits, &NEVER_CANCELLED)
}

/// As [`read`], but gives [`Error::Cancelled`] soon after `cancel` is set, unless `input` itself blocks.
pub fn read_cancellable(
    input: impl Read,
    rule: Option<Rule>,
    limits: &Limits,
    cancel: &AtomicBool,
) -> Result<Pattern, Error> {
    let budget = Budget { limits: *limits, cancel };
    let mut source = Source::open(Box::new(input), budget)?;
    let mut metadata = Metadata::new(rule, budget);
    let cells = recognise::read(&mut source, &mut metadata).map_err(|error| source.add_line_end_hint(error))?;
    source.finish()?;
    metadata.finish(cells)
}

/// Writes a pattern. What is too large for the format is refused before anything is expanded.
pub fn write(pattern: &Pattern, format: Format, options: &WriteOptions, mut output: impl Write) -> Result<(), Error> {
    if !options.gzip {
        return write_plain(pattern, format, options, &mut output);
    }
    let mut encoder = GzEncoder::new(output, Compression::default());
    write_plain(pattern, format, options, &mut encoder)?;
    Ok(encoder.finish()?.flush()?)
}

fn write_plain(pattern: &Pattern, format: Format, options: &WriteOptions, output: &mut dyn Write) -> Result<(), Error> {
    let mut limited = LimitedWriter::new(output, options);
    let limits = &options.limits;
    let out = &mut Output::with_capacity(1 << 16, &mut limited);
    let written = match format {
        Format::Rle => rle_writer::write(pattern, limits, out),
        Format::Plaintext => plaintext::write(pattern, limits, out),
        Format::Life106 => plaintext::write_life_106(pattern, limits, out),
        Format::Macrocell => {
            macrocell_writer::write(pattern, Budget { limits: *limits, cancel: &options.engine.cancel }, out)
        }
        Format::Json => game_state::write(pattern, limits, out),
        Format::Png => image::write_png(pattern, options, out),
        Format::Gif => image::write_gif(pattern, options, out),
    };
    written.and_then(|()| Ok(out.flush()?)).map_err(|error| match error {
        Error::Io(error) => error.downcast().unwrap_or_else(Error::Io),
        error => error,
    })
}
