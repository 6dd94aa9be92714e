//! Where the last board goes. This is checked before the work starts, so that a bad path does not waste a long run.

use std::io::{self, IsTerminal};
use std::path::Path;
use std::sync::atomic::Ordering;

use anyhow::{Context, bail, ensure};
use warren_life::{EngineError, Error, Format, Options, Pattern, WriteOptions};

use super::arguments::CommonArgs;
use crate::output_file::OutputFile;
use crate::progress::Progress;

enum Target {
    StandardOutput,
    File(OutputFile),
}

pub struct Destination {
    /// `None` if the board is not wanted.
    target: Option<Target>,
    format: Format,
    options: WriteOptions,
    /// Kept only for a GIF, which animates the generations from the first board to the last.
    first_board: Option<Pattern>,
}

impl Destination {
    pub fn new(args: &CommonArgs, engine: &Options) -> anyhow::Result<Self> {
        let path = args.out.as_deref().filter(|&path| path != Path::new("-"));
        let format = match args.format {
            Some(format) => format,
            None => format_of(path)?,
        };
        let is_picture = matches!(format, Format::Png | Format::Gif);
        ensure!(is_picture || args.scale.is_none(), "--scale is for pictures; add --out with a .png or .gif file");
        let target = match path {
            Some(path) => Some(Target::File(OutputFile::new(path)?)),
            None if args.out.is_none() && args.format.is_none() => None,
            None => {
                ensure!(!args.json, "--json and the board cannot both go to standard output; add --out FILE");
                ensure!(!(is_picture && io::stdout().is_terminal()), "a terminal cannot show {format}; add --out FILE");
                Some(Target::StandardOutput)
            }
        };
        let options = WriteOptions {
            limits: args.resources.limits(),
            gzip: path.and_then(Path::extension).is_some_and(|extension| extension == "gz"),
            scale: args.scale,
            frame_interval: args.interval(),
            engine: engine.clone(),
            ..WriteOptions::default()
        };
        Ok(Self { target, format, options, first_board: None })
    }

    pub fn is_standard_output(&self) -> bool {
        matches!(self.target, Some(Target::StandardOutput))
    }

    pub fn set_first_board(&mut self, pattern: &Pattern) {
        if self.format == Format::Gif {
            self.first_board = Some(pattern.clone());
        }
    }

    /// Calls `get_last_board` only if the board is wanted, since it may have to be downloaded.
    pub fn write(self, get_last_board: impl FnOnce() -> anyhow::Result<Pattern>) -> anyhow::Result<()> {
        let Some(target) = self.target else { return Ok(()) };
        let last_board = get_last_board()?;
        let board = self.first_board.as_ref().unwrap_or(&last_board);
        let options = WriteOptions { generations: last_board.generation - board.generation, ..self.options };
        let written = match target {
            Target::StandardOutput => {
                write_board(board, self.format, &options, &mut io::stdout().lock()).map_err(anyhow::Error::from)
            }
            Target::File(file) => {
                let _progress = Progress::saying("Writing the board".into());
                file.write(|file| write_board(board, self.format, &options, file))
            }
        };
        // Ctrl-C makes the writing fail, but is reported as an interruption.
        if written.is_err() && options.engine.cancel.load(Ordering::Relaxed) {
            bail!(EngineError::Cancelled);
        }
        written
    }
}

/// The format that a file's extension names, or RLE if there is no file or no extension.
fn format_of(path: Option<&Path>) -> anyhow::Result<Format> {
    match path {
        Some(path) if path.extension().is_some() => Format::of_path(path).with_context(|| {
            let known = Format::ALL.map(Format::extension).join(", .");
            format!("cannot tell the format of {path:?}; end it in .{known}, or give --format")
        }),
        _ => Ok(Format::Rle),
    }
}

/// An I/O error is unwrapped from the library's error, so that a closed pipe is still recognized as one.
pub fn write_board(board: &Pattern, format: Format, options: &WriteOptions, out: &mut dyn io::Write) -> io::Result<()> {
    warren_life::write(board, format, options, out).map_err(|error| match error {
        Error::Io(error) => error,
        error => io::Error::other(error),
    })
}
