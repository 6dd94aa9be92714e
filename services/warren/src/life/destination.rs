//! Where the last board goes. It is settled before the work starts, so that no long run ends in a bad path.

use std::io::{self, IsTerminal};
use std::path::Path;
use std::sync::atomic::Ordering;

use anyhow::{Context, ensure};
use warren_life::{EngineError, Error, Format, Options, Pattern, WriteOptions};

use super::arguments::CommonArgs;
use crate::output_file::OutputFile;
use crate::progress::Progress;

enum Target {
    StandardOutput,
    File(OutputFile),
}

pub struct Destination {
    target: Option<Target>,
    format: Format,
    options: WriteOptions,
    /// Kept only for an animation, which starts there.
    first: Option<Pattern>,
}

impl Destination {
    pub fn new(args: &CommonArgs, engine: &Options) -> anyhow::Result<Self> {
        let path = args.out.as_deref().filter(|&path| path != Path::new("-"));
        let format = match (args.format, path) {
            (Some(format), _) => format,
            (None, Some(path)) if path.extension().is_some() => Format::of_path(path).with_context(|| {
                let known = Format::ALL.map(Format::extension).join(", .");
                format!("cannot tell the format of {path:?}; end it in .{known}, or give --format")
            })?,
            (None, _) => Format::Rle,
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
            limits: args.limits(),
            gzip: path.and_then(Path::extension).is_some_and(|extension| extension == "gz"),
            scale: args.scale,
            frame_interval: args.interval(),
            engine: engine.clone(),
            ..WriteOptions::default()
        };
        Ok(Self { target, format, options, first: None })
    }

    pub fn is_standard_output(&self) -> bool {
        matches!(self.target, Some(Target::StandardOutput))
    }

    pub fn start_from(&mut self, pattern: &Pattern) {
        self.first = (self.format == Format::Gif).then(|| pattern.clone());
    }

    /// Asks for the board only if it goes somewhere, since it may have to be fetched.
    pub fn write(self, last: impl FnOnce() -> anyhow::Result<Pattern>) -> anyhow::Result<()> {
        let Some(target) = self.target else { return Ok(()) };
        let last = last()?;
        let first = self.first.as_ref().unwrap_or(&last);
        let options = WriteOptions { generations: last.generation - first.generation, ..self.options };
        // A failure to write stays an `io::Error`, so that a closed pipe is known for one.
        let write = |out: &mut dyn io::Write| {
            warren_life::write(first, self.format, &options, out).map_err(|error| match error {
                Error::Io(error) => error,
                error => io::Error::other(error),
            })
        };
        let written = match target {
            Target::StandardOutput => write(&mut io::stdout().lock()).map_err(Into::into),
            Target::File(file) => {
                let _progress = Progress::saying("Writing the board".into());
                file.write(|file| write(file))
            }
        };
        ensure!(written.is_ok() || !options.engine.cancel.load(Ordering::Relaxed), EngineError::Cancelled);
        written
    }
}
