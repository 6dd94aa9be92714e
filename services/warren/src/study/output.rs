//! Where a study's result goes. This is checked before the work starts, so that a bad path does not waste a long study.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::ensure;
use clap::Args;
use serde::Serialize;

use crate::output_file::OutputFile;
use crate::terminal;

#[derive(Args)]
pub struct OutputArgs {
    /// Also write the table as CSV. Without FILE, or with `-`, print that in its place
    #[arg(long, value_name = "FILE", num_args = 0..=1, default_missing_value = "-")]
    csv: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub enum CsvFile {
    Unwanted,
    StandardOutput,
    File(OutputFile),
}

impl CsvFile {
    pub fn new(path: Option<&Path>) -> anyhow::Result<Self> {
        Ok(match path {
            None => Self::Unwanted,
            Some(path) if path == Path::new("-") => Self::StandardOutput,
            Some(path) => Self::File(OutputFile::new(path)?),
        })
    }

    /// Calls `contents` only if the file is wanted.
    pub fn write(&self, contents: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> anyhow::Result<()> {
        match self {
            Self::Unwanted => Ok(()),
            Self::File(file) => file.write(|file| contents(file)),
            Self::StandardOutput => {
                // The CSV writer wraps errors, which would hide that a pipe was closed.
                let mut text = Vec::new();
                contents(&mut text)?;
                Ok(io::stdout().write_all(&text)?)
            }
        }
    }

    /// For a file that the command also reads or writes.
    pub fn refuse_to_replace(&self, path: &Path) -> anyhow::Result<()> {
        let replaces = matches!(self, Self::File(file) if file.replaces(path));
        ensure!(!replaces, "{} is named twice, and a table would replace what it holds", path.display());
        Ok(())
    }

    fn is_standard_output(&self) -> bool {
        matches!(self, Self::StandardOutput)
    }
}

pub struct Output {
    csv: CsvFile,
    json: bool,
    wants_text: bool,
}

impl Output {
    /// `other_csv` is a further table that the command writes by itself.
    pub fn new(args: &OutputArgs, other_csv: &CsvFile) -> anyhow::Result<Self> {
        let csv = CsvFile::new(args.csv.as_deref())?;
        if let Some(path) = &args.csv {
            other_csv.refuse_to_replace(path)?;
        }
        let printed = [args.json, csv.is_standard_output(), other_csv.is_standard_output()];
        let printed_count = printed.into_iter().filter(|&is_printed| is_printed).count();
        ensure!(printed_count <= 1, "only one of --json and the CSV tables can go to standard output; name a file");
        Ok(Self { csv, json: args.json, wants_text: printed_count == 0 })
    }

    pub fn refuse_to_replace(&self, path: &Path) -> anyhow::Result<()> {
        self.csv.refuse_to_replace(path)
    }

    /// The result is printed even if the file cannot be written, so that long work is not lost.
    pub fn deliver(
        &self,
        result: &impl Serialize,
        write_csv: impl FnOnce(&mut dyn Write) -> io::Result<()>,
        print_text: impl FnOnce() -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        let written = self.csv.write(write_csv);
        let printed = if self.json {
            terminal::print_json(result)
        } else if self.wants_text {
            print_text()
        } else {
            Ok(())
        };
        written.and(printed)
    }
}
