//! Pattern files. Reading goes by content, and both reading and writing are streams.

mod apgcode;
mod archive;
mod dblife;
mod decode;
mod export;
mod format;
mod frames;
mod game_state;
mod image;
mod input;
mod macrocell_reader;
mod macrocell_writer;
mod mcell;
mod metadata;
mod notes;
mod output;
mod pasted;
mod pattern_file;
mod plaintext;
mod recognise;
mod rle_header;
mod rle_reader;
mod rle_writer;
mod rows;
mod source;
mod write_options;

use std::io::{Read, Write};

use flate2::Compression;
use flate2::write::GzEncoder;

pub use export::Export;
pub use format::Format;
pub use game_state::GameState;
pub use notes::Notes;
pub use pattern_file::{PatternFile, ReadOptions};
pub use write_options::WriteOptions;

use crate::budget::Budget;
use crate::error::Error;
use crate::universe::Universe;
use archive::Archive;
use metadata::Metadata;
use output::{LimitedWriter, Output};
use source::Source;

impl PatternFile {
    /// Reads RLE, plaintext, Life 1.05 or 1.06, macrocell, MCell, dblife, an apgcode or a game state: as it is, gzipped,
    /// in a zip archive, or pasted with a message around it.
    pub fn read(input: impl Read, options: &ReadOptions) -> Result<Self, Error> {
        let mut metadata = Metadata::new(options);
        let (start, input) = input::peek(Box::new(input))?;
        if start != input::ZIP_MAGIC {
            return read_text(input, metadata);
        }
        let mut archive = Archive::open(input, metadata.budget)?;
        metadata.rule_files = archive.rule_files()?;
        let (pattern, warning) = archive.pattern()?;
        metadata.warnings.extend(warning);
        read_text(Box::new(pattern), metadata).map_err(|error| match error {
            Error::Io(error) => archive::damaged(error.into()),
            error => error,
        })
    }
}

fn read_text<'a>(input: Box<dyn Read + 'a>, mut metadata: Metadata<'a>) -> Result<PatternFile, Error> {
    let mut source = Source::open(input, metadata.budget)?;
    let cells = recognise::read(&mut source, &mut metadata).map_err(|error| source.add_line_end_hint(error))?;
    source.finish()?;
    metadata.finish(cells).map_err(|error| source.add_line_end_hint(error))
}

impl Export {
    /// What is too large for the format is refused before anything is expanded.
    pub fn write(&self, board: &Universe, mut output: impl Write) -> Result<(), Error> {
        if !self.options.gzip {
            return self.write_plain(board, &mut output);
        }
        let mut encoder = GzEncoder::new(output, Compression::default());
        self.write_plain(board, &mut encoder)?;
        Ok(encoder.finish()?.flush()?)
    }

    fn write_plain(&self, board: &Universe, output: &mut dyn Write) -> Result<(), Error> {
        let Self { format, options, area, .. } = self;
        let no_notes = Notes::default();
        let notes = if self.writes_notes() { &self.notes } else { &no_notes };
        let part = &area.map_or_else(|| board.clone(), |area| board.cropped(area));
        let mut limited = LimitedWriter::new(output, options);
        let limits = &options.limits;
        let budget = Budget { limits: *limits, cancel: &options.engine.cancel };
        let out = &mut Output::with_capacity(1 << 16, &mut limited);
        let written = match format {
            Format::Rle => rle_writer::write(part, notes, limits, out),
            Format::Macrocell => macrocell_writer::write(part, notes, budget, out),
            Format::Png => image::write_png(part, self, out),
            Format::Gif => image::write_gif(board, self, out),
            _ if part.cells.has_many_states() => Err(Error::Invalid(format!(
                "{format} holds only two states, and this board has more; use rle or macrocell"
            ))),
            _ if part.rule.alternates() && part.generation % 2 == 1 && *format != Format::Json => Err(Error::Invalid(
                format!("{format} holds no generation, which a rule with B0 needs; use rle or macrocell"),
            )),
            Format::Plaintext => plaintext::write(part, notes, limits, out),
            Format::Life106 => plaintext::write_life_106(part, notes, limits, out),
            Format::Json => game_state::write(part, limits, out),
        };
        written.and_then(|()| Ok(out.flush()?)).map_err(|error| match error {
            Error::Io(error) => error.downcast().unwrap_or_else(Error::Io),
            error => error,
        })
    }
}
