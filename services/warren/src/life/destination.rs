//! Where the last board goes. This is checked before the work starts, so that a bad path does not waste a long run.

use std::io::{self, IsTerminal};
use std::path::Path;
use std::sync::atomic::Ordering;

use anyhow::{Context, bail, ensure};
use warren_life::{EngineError, Error, Export, Format, Options, PatternFile, Universe, WriteOptions};

use super::arguments::CommonArgs;
use crate::output_file::OutputFile;
use crate::progress::Progress;
use crate::terminal;

enum Target {
    StandardOutput,
    File(OutputFile),
}

pub struct Destination {
    /// `None` if the board is not wanted.
    target: Option<Target>,
    export: Export,
    /// The generations that a GIF leaves out at its start.
    skipped: u128,
    /// Kept only for a GIF, which animates the generations from the first board to the last.
    first_board: Option<Universe>,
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
        let has_gif_flags = args.from.is_some() || args.step.is_some();
        ensure!(format == Format::Gif || !has_gif_flags, "--from and --step are for a GIF; add --out with a .gif file");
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
        ensure!(target.is_some() || args.area.is_none(), "--area is for the board that is written; add --out FILE");
        let mut export = Export::new(format, options);
        export.area = args.area;
        export.step = args.step;
        Ok(Self { target, export, skipped: args.from.unwrap_or(0), first_board: None })
    }

    pub fn is_standard_output(&self) -> bool {
        matches!(self.target, Some(Target::StandardOutput))
    }

    pub fn set_first_board(&mut self, file: &PatternFile) {
        if self.export.format == Format::Gif {
            self.first_board = Some(file.universe.clone());
        }
        self.export.notes = file.notes.clone();
    }

    /// Makes a GIF of an oscillator or a spaceship one period long, however long the run is.
    pub fn loop_if_periodic(&mut self) {
        self.export.loops = true;
    }

    /// Calls `get_last_board` only if the board is wanted, since it may have to be downloaded.
    pub fn write(self, get_last_board: impl FnOnce() -> anyhow::Result<Universe>) -> anyhow::Result<()> {
        let Some(target) = self.target else { return Ok(()) };
        let last_board = get_last_board()?;
        let mut export = self.export;
        let generations = self.first_board.as_ref().map_or(0, |first| last_board.generation - first.generation);
        let past_the_end = || {
            format!("--from is past the end, which came after {generations} generations; a run goes on with --endless")
        };
        export.options.generations = generations.checked_sub(self.skipped).with_context(past_the_end)?;
        let board = &match self.first_board {
            Some(first_board) => first_board.jump(self.skipped, &export.options.engine, &mut |_| ())?,
            None => last_board,
        };
        let written = match target {
            Target::StandardOutput => {
                write_board(board, &export, &mut io::stdout().lock()).map_err(anyhow::Error::from)
            }
            Target::File(file) => {
                let _progress = Progress::saying("Writing the board".into());
                file.write(|file| write_board(board, &export, file))
            }
        };
        // Ctrl-C makes the writing fail, but is reported as an interruption.
        if written.is_err() && export.options.engine.cancel.load(Ordering::Relaxed) {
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
pub fn write_board(board: &Universe, export: &Export, out: &mut dyn io::Write) -> io::Result<()> {
    if board.rule.file().is_some() && !matches!(export.format, Format::Rle | Format::Png | Format::Gif) {
        let format = export.format;
        terminal::note(format_args!(
            "warning: {format} only names the rule {}; keep its .rule file, or use rle",
            board.rule
        ));
    }
    export.write(board, out).map_err(|error| match error {
        Error::Io(error) => error,
        error => io::Error::other(error),
    })
}
