//! `warren dead-letters`: the malformed messages that a server's services have set aside.

use std::process::ExitCode;

use anyhow::ensure;
use clap::{Args, Subcommand};
use reqwest::Method;
use warren_api::dead_letters::{DeadLetter, DeadLetters, Dropped, Replayed};
use warren_text::parse_count;

use crate::server::{Server, ServerArgs};
use crate::terminal::{self, BOLD, DIM, counted, printable};

pub const EXAMPLES: &str = "\
Examples:
  warren dead-letters list
  warren dead-letters replay 3fa85f645717           Once its service can read it
  warren dead-letters drop --all";

#[derive(Args)]
pub struct DeadLetterArgs {
    #[command(subcommand)]
    command: Command,
    /// Print the answer as JSON
    #[arg(long, global = true)]
    json: bool,
    #[command(flatten)]
    server: ServerArgs,
}

#[derive(Subcommand)]
enum Command {
    /// Show them, oldest first, each with its queue and the reason. They stay where they are
    List {
        /// Show no more than this many
        #[arg(long, value_name = "N", default_value_t = 100, value_parser = parse_count::<u32>)]
        limit: u32,
    },
    /// Send them back to their queues. One that is still malformed is set aside again
    Replay(Selection),
    /// Remove them for good
    Drop(Selection),
}

#[derive(Args)]
#[group(required = true, multiple = false)]
struct Selection {
    /// A letter's id, from the list
    #[arg(value_parser = parse_id)]
    id: Option<String>,
    /// Every letter
    #[arg(long)]
    all: bool,
}

/// An id becomes part of a path, where an empty one or `.` would mean every letter.
fn parse_id(text: &str) -> anyhow::Result<String> {
    let is_id = !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_hexdigit());
    ensure!(is_id, "a letter's id is the hex digits that `warren dead-letters list` shows");
    Ok(text.to_ascii_lowercase())
}

impl Selection {
    fn path(&self) -> String {
        match &self.id {
            Some(id) => format!("/dead-letters/{id}"),
            None => "/dead-letters".into(),
        }
    }
}

pub fn run(args: &DeadLetterArgs) -> anyhow::Result<ExitCode> {
    let server = args.server.named_or_default()?;
    match &args.command {
        Command::List { limit } => list(&server, *limit, args)?,
        Command::Replay(selection) => return replay(&server, selection, args),
        Command::Drop(selection) => drop_letters(&server, selection, args)?,
    }
    Ok(ExitCode::SUCCESS)
}

fn count_letters(count: u32) -> String {
    counted(count, "dead letter", "dead letters")
}

fn list(server: &Server, limit: u32, args: &DeadLetterArgs) -> anyhow::Result<()> {
    let list: DeadLetters = server.json(server.get(&format!("/dead-letters?limit={limit}")))?;
    if args.json {
        return terminal::print_json(&list);
    }
    for DeadLetter { id, queue, reason, bytes, body } in &list.letters {
        let [id, queue, reason, body] = [id, queue, reason, body].map(printable);
        let bytes = counted(*bytes as u64, "byte", "bytes");
        terminal::print_line(format_args!(
            "{BOLD}{id}{BOLD:#}  from {queue}: {reason}\n  {DIM}{bytes}:{DIM:#} {body}"
        ))?;
    }
    let advice = if list.letters.len() < list.total as usize { "; --limit shows more" } else { "" };
    terminal::note(format_args!("{}{advice}.", count_letters(list.total)));
    Ok(())
}

fn replay(server: &Server, selection: &Selection, args: &DeadLetterArgs) -> anyhow::Result<ExitCode> {
    let answer: Replayed = server.json(server.post(&format!("{}/replay", selection.path())))?;
    if args.json {
        terminal::print_json(&answer)?;
    } else {
        terminal::print_line(format_args!("Replayed {}.", count_letters(answer.replayed)))?;
    }
    if answer.kept == 0 {
        return Ok(ExitCode::SUCCESS);
    }
    terminal::note(format_args!("Kept {} whose queue is full or is not one of Warren's.", count_letters(answer.kept)));
    Ok(ExitCode::from(terminal::NEGATIVE))
}

fn drop_letters(server: &Server, selection: &Selection, args: &DeadLetterArgs) -> anyhow::Result<()> {
    let answer: Dropped = server.json(server.request(Method::DELETE, &selection.path()))?;
    if args.json {
        return terminal::print_json(&answer);
    }
    terminal::print_line(format_args!("Dropped {}.", count_letters(answer.dropped)))
}
