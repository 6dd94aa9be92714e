//! `warren export`: games from a server, in one file of the [export format](warren_api::export).

use std::io::{self, BufRead, BufReader, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, ensure};
use clap::Args;
use flate2::Compression;
use flate2::write::GzEncoder;
use reqwest::StatusCode;
use reqwest::blocking::Response;
use tempfile::SpooledTempFile;
use warren_api::classic::DEFAULT_GAME;
use warren_api::export::ExportLine;
use warren_protocol::GameId;

use crate::games;
use crate::output_file::OutputFile;
use crate::progress::Progress;
use crate::server::{RequestError, Server, ServerArgs, with_retries};
use crate::terminal::{self, counted};

/// A game larger than this waits on disk, not in memory, until it has arrived whole.
const SPOOL_BYTES: usize = 16 << 20;
/// An answer is cut short if a service restarts meanwhile, and every time if a part of the game cannot be read.
const ATTEMPTS: u32 = 3;

pub const EXAMPLES: &str = "\
Examples:
  warren export --out games.jsonl                   All but the classic default game
  warren export 019b5a3c-7e10-7c52-a0d4-3f1e8a6b9c20 --out game.jsonl.gz
  warren export | warren verify -

The exit status is 0 if every game was exported, 1 if a damaged one was left out, and 2 if there is no complete export.";

#[derive(Args)]
pub struct ExportArgs {
    /// The games to export [default: all but the classic default game, oldest first]
    #[arg(value_name = "ID")]
    ids: Vec<games::GameRef>,
    /// Write to this file, gzipped if it ends in .gz [default: standard output]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    server: ServerArgs,
}

#[derive(Default)]
struct Counts {
    exported: u64,
    damaged: u64,
}

enum Fetched {
    /// The game's lines, without the header and the end mark of its own export.
    Whole(SpooledTempFile),
    Damaged {
        cause: String,
    },
}

pub fn run(args: &ExportArgs) -> anyhow::Result<ExitCode> {
    let file = args.out.as_deref().filter(|&path| path != Path::new("-")).map(OutputFile::new).transpose()?;
    let server = args.server.named_or_default()?;
    let ids = if args.ids.is_empty() { list_games(&server)? } else { games::GameRef::resolve_all(&args.ids, &server)? };
    let progress = file.is_some().then(Progress::new);
    let export = Export { server: &server, ids: &ids, may_be_deleted: args.ids.is_empty(), progress };
    let is_gzip = args.out.as_deref().and_then(Path::extension).is_some_and(|extension| extension == "gz");
    let counts = match file {
        Some(file) if is_gzip => file.write_with(|file| {
            let mut packer = GzEncoder::new(file, Compression::fast());
            let counts = export.write_to(&mut packer)?;
            packer.try_finish()?;
            Ok(counts)
        })?,
        Some(file) => file.write_with(|file| export.write_to(file))?,
        None => export.write_to(&mut io::stdout().lock())?,
    };
    drop(export);
    let exported = counted(counts.exported, "game", "games");
    if counts.damaged > 0 {
        let damaged = counted(counts.damaged, "damaged game", "damaged games");
        terminal::note(format_args!("Exported {exported}, and left out {damaged}."));
        return Ok(ExitCode::from(terminal::NEGATIVE));
    }
    terminal::note(format_args!("Exported {exported}."));
    Ok(ExitCode::SUCCESS)
}

/// All but the classic default game, oldest first.
fn list_games(server: &Server) -> anyhow::Result<Vec<GameId>> {
    let mut ids = games::list(server, &games::Filter::default(), usize::MAX, |game| game.game_id)?;
    ids.reverse();
    if ids.contains(&GameId(DEFAULT_GAME)) {
        ids.retain(|id| id.0 != DEFAULT_GAME);
        terminal::note(format_args!("Left out the classic default game, {DEFAULT_GAME}: each Warren has its own."));
    }
    Ok(ids)
}

struct Export<'a> {
    server: &'a Server,
    ids: &'a [GameId],
    /// Whether to pass over a game that is gone. One from the server's list may have been deleted since.
    may_be_deleted: bool,
    progress: Option<Progress>,
}

impl Export<'_> {
    fn write_to(&self, out: &mut dyn Write) -> anyhow::Result<Counts> {
        let mut out = BufWriter::new(out);
        let mut counts = Counts::default();
        out.write_all(&ExportLine::HEADER.to_bytes())?;
        for &id in self.ids {
            if let Some(progress) = &self.progress {
                progress.say(format!("{} of {} games", counts.exported, self.ids.len()));
            }
            match fetch(self.server, id) {
                Ok(Fetched::Whole(mut lines)) => {
                    io::copy(&mut lines, &mut out)?;
                    counts.exported += 1;
                }
                Ok(Fetched::Damaged { cause }) => {
                    terminal::clear_stderr_line();
                    terminal::note(format_args!("Left out game {id}: {cause}."));
                    counts.damaged += 1;
                }
                Err(error) if self.may_be_deleted && has_status(&error, StatusCode::NOT_FOUND) => {}
                Err(error) => return Err(error.context(format!("cannot export game {id}"))),
            }
        }
        // An empty export must not replace an earlier one that may still hold these games.
        ensure!(counts.exported > 0 || counts.damaged == 0, "no game could be exported");
        out.write_all(&end_mark(counts.exported))?;
        out.flush()?;
        Ok(counts)
    }
}

fn end_mark(games: u64) -> Vec<u8> {
    let line: ExportLine = ExportLine::End { games };
    line.to_bytes()
}

fn has_status(error: &anyhow::Error, status: StatusCode) -> bool {
    error.downcast_ref::<RequestError>().is_some_and(|error| error.has_status(status))
}

fn fetch(server: &Server, id: GameId) -> anyhow::Result<Fetched> {
    for _ in 0..ATTEMPTS {
        let answer = match request_export(server, id) {
            Ok(answer) => answer,
            Err(error) if has_status(&error, StatusCode::CONFLICT) => {
                return Ok(Fetched::Damaged { cause: error.to_string() });
            }
            Err(error) => return Err(error),
        };
        if let Some(lines) = spool(server, answer)? {
            return Ok(Fetched::Whole(lines));
        }
    }
    let cause = format!("the server's answer was cut short {ATTEMPTS} times; `warren verify {id}` may say why");
    Ok(Fetched::Damaged { cause })
}

/// Waits for a server that is busy, but not for one that cannot be reached.
fn request_export(server: &Server, id: GameId) -> anyhow::Result<Response> {
    let request = || Ok(server.send(server.get(&format!("/games/{id}/export")))?);
    match request() {
        Err(error) if has_status(&error, StatusCode::TOO_MANY_REQUESTS) => with_retries(request),
        answer => answer,
    }
}

/// The lines between the header and the end mark, or `None` if the answer was cut short.
fn spool(server: &Server, answer: Response) -> anyhow::Result<Option<SpooledTempFile>> {
    let mut answer = BufReader::new(answer);
    let mut line = Vec::new();
    if answer.read_until(b'\n', &mut line).is_err() {
        return Ok(None);
    }
    let header = ExportLine::HEADER.to_bytes();
    ensure!(line == header, "{} exports in another format: use a `warren` of its version", server.address);
    let end = end_mark(1);
    let mut lines = SpooledTempFile::new(SPOOL_BYTES);
    line.clear();
    while answer.read_until(b'\n', &mut line).is_ok_and(|bytes| bytes > 0) {
        if line == end {
            lines.rewind()?;
            return Ok(Some(lines));
        }
        lines.write_all(&line).context("cannot write a temporary file")?;
        line.clear();
    }
    Ok(None)
}
