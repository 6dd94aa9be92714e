//! `warren life convert`: many pattern files into one format.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use clap::Args;
use warren_life::{Export, Format, ReadOptions, WriteOptions};

use super::arguments::ResourceArgs;
use super::destination::write_board;
use super::first_board;
use super::rule_args::RuleArgs;
use crate::output_file::OutputFile;
use crate::terminal::{self, counted};

pub const EXAMPLES: &str = "\
Examples:
  warren life convert Patterns --format rle --out-dir converted     A folder, with the folders in it
  warren life convert *.mcl --format png --out-dir pictures";

/// Other files in a folder, such as rules and scripts, are left alone.
const PATTERN_EXTENSIONS: [&str; 11] = ["rle", "cells", "lif", "life", "mc", "mcl", "l", "json", "txt", "gz", "zip"];

#[derive(Args)]
pub struct ConvertArgs {
    /// Pattern files, or folders of them
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// rle, plaintext, life106, macrocell, json, png or gif
    #[arg(long, value_name = "F", default_value_t)]
    format: Format,
    /// Where the new files go. It is made if need be
    #[arg(long, value_name = "DIR")]
    out_dir: PathBuf,
    #[command(flatten)]
    rule: RuleArgs,
    #[command(flatten)]
    resources: ResourceArgs,
}

struct Conversion {
    source: PathBuf,
    target: PathBuf,
}

/// A file that fails is named, and the rest are still converted.
pub fn run(args: &ConvertArgs) -> anyhow::Result<()> {
    let mut conversions = Vec::new();
    for path in &args.files {
        if path.is_dir() {
            add_folder(path, &args.out_dir, args.format, &mut conversions)?;
        } else {
            conversions.push(Conversion::new(path, &args.out_dir, args.format));
        }
    }
    let mut taken: HashSet<PathBuf> = conversions.iter().filter_map(|one| one.source.canonicalize().ok()).collect();
    let mut converted = 0;
    // `--rule` is read again for each folder, since a rule's name is looked up in the pattern's own folder first.
    for in_one_folder in conversions.chunk_by(|one, next| one.source.parent() == next.source.parent()) {
        let read_options = match args.rule.read_options(&in_one_folder[0].source, args.resources.limits()) {
            Ok(options) => options,
            Err(error) => {
                print_error(&error);
                continue;
            }
        };
        for conversion in in_one_folder {
            match conversion.convert(args, &read_options, &mut taken) {
                Ok(()) => converted += 1,
                Err(error) => print_error(&error),
            }
        }
    }
    let files = counted(conversions.len() as u64, "file", "files");
    terminal::print_line(format_args!("Converted {converted} of {files}."))?;
    let failures = conversions.len() - converted;
    ensure!(failures == 0, "{} could not be converted", counted(failures as u64, "file", "files"));
    Ok(())
}

fn print_error(error: &anyhow::Error) {
    terminal::note(format_args!("error: {}", terminal::printable(format!("{error:#}"))));
}

/// Does not follow links to folders, which could lead in a circle.
fn add_folder(folder: &Path, out_dir: &Path, format: Format, conversions: &mut Vec<Conversion>) -> anyhow::Result<()> {
    let entries = fs::read_dir(folder).and_then(Iterator::collect);
    let mut entries: Vec<_> = entries.with_context(|| format!("cannot read {folder:?}"))?;
    entries.sort_by_key(fs::DirEntry::file_name);
    for entry in entries {
        let path = entry.path();
        let extension = path.extension().unwrap_or_default();
        if entry.file_type()?.is_dir() {
            add_folder(&path, &out_dir.join(entry.file_name()), format, conversions)?;
        } else if PATTERN_EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known)) {
            conversions.push(Conversion::new(&path, out_dir, format));
        }
    }
    Ok(())
}

impl Conversion {
    fn new(source: &Path, out_dir: &Path, format: Format) -> Self {
        let is_compressed = source.extension().is_some_and(|extension| extension == "gz");
        let name = if is_compressed { source.file_stem() } else { source.file_name() };
        Self {
            source: source.into(),
            target: out_dir.join(name.unwrap_or("pattern".as_ref())).with_extension(format.extension()),
        }
    }

    /// `taken` has the files that are read or have been written, none of which may be replaced.
    fn convert(
        &self,
        args: &ConvertArgs,
        read_options: &ReadOptions,
        taken: &mut HashSet<PathBuf>,
    ) -> anyhow::Result<()> {
        let Self { source, target } = self;
        let file = first_board::open_with_options(source, read_options)?;
        let is_taken = target.canonicalize().is_ok_and(|target| taken.contains(&target));
        ensure!(
            !is_taken,
            "{source:?} would replace {target:?}, which is also read or written; rename one, or change --out-dir"
        );

        let limits = args.resources.limits();
        let options = WriteOptions { limits, engine: args.resources.engine_options(), ..WriteOptions::default() };
        let mut export = Export::new(args.format, options);
        export.notes = file.notes;
        export.loops = true;
        let folder = target.parent().unwrap_or(&args.out_dir);
        fs::create_dir_all(folder).with_context(|| format!("cannot make {folder:?}"))?;
        OutputFile::new(target)?.write(|out| write_board(&file.universe, &export, out))?;
        taken.insert(target.canonicalize()?);
        Ok(())
    }
}
