//! Pattern files. Reading goes by content, and both reading and writing are streams.

mod apgcode;
mod decode;
mod draft;
mod format;
mod game_state;
mod image;
mod input;
mod macrocell;
mod plaintext;
mod recognise;
mod rle_reader;
mod rle_writer;
mod rows;
mod source;

use std::io::{self, BufWriter, Read, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use flate2::Compression;
use flate2::write::GzEncoder;

pub use format::Format;
pub use game_state::GameState;

use crate::budget::{Budget, NEVER_CANCELLED};
use crate::{Error, Limits, Options, Pattern, Rule};
use draft::Draft;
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
    let mut draft = Draft::new(rule, budget);
    let cells = recognise::read(&mut source, &mut draft).map_err(|error| source.explain(error))?;
    source.finish()?;
    draft.finish(cells)
}

/// How to write a pattern.
#[derive(Debug, Clone)]
pub struct WriteOptions {
    pub limits: Limits,
    pub gzip: bool,
    /// Pixels along a cell's side in a picture. By default small patterns are enlarged and huge ones reduced.
    pub scale: Option<u32>,
    /// How many generations a GIF goes on for, in at most 300 frames. By default 60, which most periods divide.
    pub generations: u128,
    /// The time from one frame of a GIF to the next.
    pub frame_interval: Duration,
    /// For computing a GIF's frames. Its `cancel` flag ends the writing of any format.
    pub engine: Options,
}

impl Default for WriteOptions {
    fn default() -> Self {
        let (limits, engine, frame_interval) = (Limits::default(), Options::default(), Duration::from_millis(100));
        Self { limits, gzip: false, scale: None, generations: 60, frame_interval, engine }
    }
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
    let mut metered = Metered { output, options, written: 0 };
    let (limits, out) = (&options.limits, &mut Output::with_capacity(1 << 16, &mut metered));
    let written = match format {
        Format::Rle => rle_writer::write(pattern, limits, out),
        Format::Plaintext => plaintext::write(pattern, limits, out),
        Format::Life106 => plaintext::write_life_106(pattern, limits, out),
        Format::Macrocell => macrocell::write(pattern, Budget { limits: *limits, cancel: &options.engine.cancel }, out),
        Format::Json => game_state::write(pattern, limits, out),
        Format::Png => image::write_png(pattern, options, out),
        Format::Gif => image::write_gif(pattern, options, out),
    };
    written.and_then(|()| Ok(out.flush()?)).map_err(|error| match error {
        Error::Io(error) => error.downcast().unwrap_or_else(Error::Io),
        error => error,
    })
}

/// Where writers write: a concrete type, so that small writes are inlined.
type Output<'a> = BufWriter<&'a mut dyn Write>;

/// Fails, with an [`Error`] inside the `io::Error`, once a file grows past its limit or the work is cancelled.
struct Metered<'a> {
    output: &'a mut dyn Write,
    options: &'a WriteOptions,
    written: u128,
}

impl Write for Metered<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.options.engine.cancel.load(Ordering::Relaxed) {
            return Err(io::Error::other(Error::Cancelled));
        }
        self.written += bytes.len() as u128;
        self.options.limits.check_file(self.written).map_err(io::Error::other)?;
        self.output.write_all(bytes).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.output.flush()
    }
}
