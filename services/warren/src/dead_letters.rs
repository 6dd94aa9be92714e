//! `warren dead-letters`: the malformed messages that a server's services have set aside.

use std::process::ExitCode;

use anyhow::ensure;
use clap::{Args, Subcommand};
use reqwest::Method;
use warren_api::dead_letters::{DeadLetter, DeadLetters, Dropped, Replayed};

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
        #[arg(long, value_name = "N", default_value_t = 100)]
        limit: u32,
    },
    /// Send them back to their queues. One that is still malformed is set aside again
    Replay(Choice),
    /// Remove them for good
    Drop(Choice),
}

#[derive(Args)]
#[group(required = true, multiple = false)]
struct Choice {
    /// A letter's id, from the list
    #[arg(value_parser = id)]
    id: Option<String>,
    /// Every letter
    #[arg(long)]
    all: bool,
}

/// An id becomes part of a path, where an empty one or `.` would mean every letter.
fn id(text: &str) -> anyhow::Result<String> {
    let is_id = !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_hexdigit());
    ensure!(is_id, "a letter's id is the hex digits that `warren dead-letters list` shows");
    Ok(text.to_ascii_lowercase())
}

impl Choice {
    fn path(&self) -> String {
        self.id.as_ref().map_or("/dead-letters".into(), |id| format!("/dead-letters/{id}"))
    }
}

pub fn run(args: &DeadLetterArgs) -> anyhow::Result<ExitCode> {
    let server = args.server.named_or_usual()?;
    match &args.command {
        Command::List { limit } => list(&server, *limit, args.json)?,
        Command::Replay(choice) => return replay(&server, choice, args.json),
        Command::Drop(choice) => match server.json::<Dropped>(server.request(Method::DELETE, &choice.path()))? {
            answer if args.json => terminal::print_json(&answer)?,
            answer => terminal::print_line(format_args!("Dropped {}.", letters(answer.dropped)))?,
        },
    }
    Ok(ExitCode::SUCCESS)
}

fn letters(count: u32) -> String {
    counted(count, "dead letter", "dead letters")
}

fn list(server: &Server, limit: u32, json: bool) -> anyhow::Result<()> {
    let list: DeadLetters = server.json(server.get(&format!("/dead-letters?limit={limit}")))?;
    if json {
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
    terminal::note(format_args!("{}{advice}.", letters(list.total)));
    Ok(())
}

fn replay(server: &Server, choice: &Choice, json: bool) -> anyhow::Result<ExitCode> {
    let answer: Replayed = server.json(server.post(&format!("{}/replay", choice.path())))?;
    if json {
        terminal::print_json(&answer)?;
    } else {
        terminal::print_line(format_args!("Replayed {}.", letters(answer.replayed)))?;
    }
    if answer.kept == 0 {
        return Ok(ExitCode::SUCCESS);
    }
    terminal::note(format_args!("Kept {} whose queue is full or is not one of Warren's.", letters(answer.kept)));
    Ok(ExitCode::from(terminal::NEGATIVE))
}
