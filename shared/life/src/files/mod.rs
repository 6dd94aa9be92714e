//! Pattern files. Reading goes by content, and both reading and writing are streams.

mod apgcode;
mod decode;
mod draft;
mod format;
mod game_state;
mod image;
mod macrocell;
mod plaintext;
mod recognise;
mod rle_reader;
mod rle_writer;
mod rows;
mod source;

use std::io::{self, BufWriter, Read, Write};

pub use format::Format;
pub use game_state::{CellState, GameState};

use crate::{Error, Limits, Pattern, Rule};
use draft::Draft;
use source::Source;

/// Reads RLE, plaintext, Life 1.05 or 1.06, macrocell, an apgcode or a game state, gzipped or not.
///
/// `rule` replaces the file's own, grid included, before the cells are placed.
pub fn read(input: impl Read, rule: Option<Rule>, limits: &Limits) -> Result<Pattern, Error> {
    let mut source = Source::open(Box::new(input), limits)?;
    let mut draft = Draft::new(rule, limits);
    let cells = recognise::read(&mut source, &mut draft).map_err(|error| source.explain(error))?;
    source.finish()?;
    draft.finish(cells)
}

/// How to write a pattern.
#[derive(Debug, Clone, Default)]
pub struct WriteOptions {
    pub limits: Limits,
    /// Pixels along a cell's side in a picture. By default small patterns are enlarged and huge ones reduced.
    pub scale: Option<u32>,
}

/// Writes a pattern. What is too large for the format is refused before anything is expanded.
pub fn write(pattern: &Pattern, format: Format, options: &WriteOptions, output: impl Write) -> Result<(), Error> {
    let limits = &options.limits;
    let mut metered = Metered { output, limits, written: 0 };
    let mut buffered = BufWriter::with_capacity(1 << 16, &mut metered as &mut dyn Write);
    let out = &mut buffered;
    let written = match format {
        Format::Rle => rle_writer::write(pattern, limits, out),
        Format::Plaintext => plaintext::write(pattern, limits, out),
        Format::Life106 => plaintext::write_life_106(pattern, limits, out),
        Format::Macrocell => macrocell::write(pattern, limits, out),
        Format::Json => game_state::write(pattern, limits, out),
        Format::Png => image::write_png(pattern, options, out),
        Format::Gif => image::write_png(pattern, options, out),
    };
    let written = written.and_then(|()| Ok(buffered.flush()?));
    drop(buffered);
    limits.check_file(metered.written).and(written)
}

/// Where writers write: a concrete type, so that small writes are inlined.
type Output<'a> = BufWriter<&'a mut dyn Write>;

/// Fails once a file grows past its limit.
struct Metered<'a, W> {
    output: W,
    limits: &'a Limits,
    written: u128,
}

impl<W: Write> Write for Metered<'_, W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.written += bytes.len() as u128;
        self.limits.check_file(self.written).map_err(io::Error::other)?;
        self.output.write_all(bytes).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.output.flush()
    }
}
