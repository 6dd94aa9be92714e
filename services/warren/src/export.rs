//! `warren export`: games from a server, in one file of the [export format](warren_api::export).

use std::io::{self, BufRead, BufReader, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, bail, ensure};
use clap::Args;
use flate2::Compression;
use flate2::write::GzEncoder;
use tempfile::SpooledTempFile;
use uuid::Uuid;
use warren_api::classic::DEFAULT_GAME;
use warren_api::export::Line;

use crate::games;
use crate::output_file::OutputFile;
use crate::progress::Progress;
use crate::server::{RequestError, Server, ServerArgs};
use crate::terminal::{self, counted};

/// A game larger than this waits on disk, not in memory, until it has arrived whole.
const SPOOL_BYTES: usize = 16 << 20;
/// A running game may release a checkpoint while it is being sent, which cuts the answer short.
const ATTEMPTS: u32 = 3;

pub const EXAMPLES: &str = "\
Examples:
  warren export --out games.jsonl                   All but the classic default game
  warren export 019b5a3c-7e10-7c52-a0d4-3f1e8a6b9c20 --out game.jsonl.gz
  warren export | warren verify -";

#[derive(Args)]
pub struct ExportArgs {
    /// The games to export [default: all but the classic default game, oldest first]
    #[arg(value_name = "ID", value_parser = games::id)]
    ids: Vec<Uuid>,
    /// Write to this file, gzipped if it ends in .gz [default: standard output]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    server: ServerArgs,
}

pub fn run(args: &ExportArgs) -> anyhow::Result<ExitCode> {
    let file = args.out.as_deref().filter(|&path| path != Path::new("-")).map(OutputFile::new).transpose()?;
    let server = args.server.named_or_default()?;
    let mut ids = args.ids.clone();
    if ids.is_empty() {
        ids = games::list(&server, &games::Filter::default(), usize::MAX)?
            .iter()
            .rev()
            .map(|game| game.game_id)
            .collect();
        if ids.contains(&DEFAULT_GAME) {
            ids.retain(|&id| id != DEFAULT_GAME);
            terminal::note(format_args!("Left out the classic default game, {DEFAULT_GAME}: each Warren has its own."));
        }
    }
    let progress = file.is_some().then(Progress::new);
    let mut games = 0;
    let mut write = |out: &mut dyn Write| {
        let mut out = BufWriter::new(out);
        out.write_all(&Line::HEADER.to_bytes())?;
        for &id in &ids {
            if let Some(progress) = &progress {
                progress.say(format!("{games} of {} games", ids.len()));
            }
            match fetch(&server, id) {
                // It was deleted after it was listed.
                Err(error) if args.ids.is_empty() && error.downcast_ref().is_some_and(RequestError::is_not_found) => {
                    continue;
                }
                lines => io::copy(&mut lines.with_context(|| format!("cannot export game {id}"))?, &mut out)?,
            };
            games += 1;
        }
        out.write_all(&Line::End { games }.to_bytes())?;
        anyhow::Ok(out.flush()?)
    };
    let gzip = args.out.as_deref().and_then(Path::extension).is_some_and(|extension| extension == "gz");
    match file {
        Some(file) if gzip => file.write_with(|file| {
            let mut packer = GzEncoder::new(file, Compression::fast());
            write(&mut packer)?;
            Ok(packer.try_finish()?)
        })?,
        Some(file) => file.write_with(|file| write(file))?,
        None => write(&mut io::stdout().lock())?,
    }
    drop(progress);
    terminal::note(format_args!("Exported {}.", counted(games, "game", "games")));
    Ok(ExitCode::SUCCESS)
}

/// One game's lines, without the header and the end mark of its own export.
fn fetch(server: &Server, id: Uuid) -> anyhow::Result<SpooledTempFile> {
    let (header, end) = (Line::HEADER.to_bytes(), Line::End { games: 1 }.to_bytes());
    for _ in 0..ATTEMPTS {
        let mut answer = BufReader::new(server.send(server.get(&format!("/games/{id}/export")))?);
        let (mut line, mut lines) = (Vec::new(), SpooledTempFile::new(SPOOL_BYTES));
        if answer.read_until(b'\n', &mut line).is_err() {
            continue;
        }
        ensure!(line == header, "{} exports in another format: use a `warren` of its version", server.address);
        line.clear();
        while answer.read_until(b'\n', &mut line).is_ok_and(|bytes| bytes > 0) {
            if line == end {
                lines.rewind()?;
                return Ok(lines);
            }
            lines.write_all(&line).context("cannot write a temporary file")?;
            line.clear();
        }
    }
    bail!("the server's answer was cut short {ATTEMPTS} times; if the game is running, stop it first")
}
