//! `warren life identify`: what a pattern is or becomes.

use std::path::PathBuf;

use clap::Args;
use warren_life::{Identity, PatternKind};

use super::arguments::ResourceArgs;
use super::rule_args::RuleArgs;
use super::{first_board, remote};
use crate::flags::count_in;
use crate::progress::Progress;
use crate::server::ServerArgs;
use crate::terminal::{self, BOLD, grouped, printable};

pub const EXAMPLES: &str = "\
Examples:
  warren life identify r-pentomino                 What is left of it, and after how long?
  warren life identify gosper-gun                  The period of a gun
  warren life identify pattern.rle --generations 1e6 --json";

#[derive(Args)]
pub struct IdentifyArgs {
    /// A pattern file, a built-in pattern's name, an apgcode, or `-` for standard input
    file: PathBuf,
    #[command(flatten)]
    rule: RuleArgs,
    /// Give up after this many generations
    #[arg(long, value_name = "N", default_value_t = Identity::DEFAULT_GENERATIONS, allow_negative_numbers = true)]
    #[arg(value_parser = count_in(1..=Identity::MAX_GENERATIONS))]
    generations: u64,
    #[command(flatten)]
    resources: ResourceArgs,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    server: ServerArgs,
}

pub fn run(args: &IdentifyArgs) -> anyhow::Result<()> {
    let server = args.server.named()?;
    let limits = args.resources.limits();
    let pattern = first_board::open(&args.file, &args.rule, &limits)?;
    let progress = Progress::saying("Identifying".into());
    let identity = match server {
        None => warren_life::identify(&pattern.universe, args.generations, &args.resources.engine_options())?,
        Some(server) => {
            let request = server.post(&format!("/identify?body=file&generations={}", args.generations));
            server.json(request.body(remote::as_upload(&pattern, limits)?))?
        }
    };
    drop(progress);
    if args.json { terminal::print_json(&identity) } else { print(&identity) }
}

fn print(identity: &Identity) -> anyhow::Result<()> {
    terminal::print_line(format_args!("{BOLD}{}{BOLD:#}\n", printable(headline(identity))))?;
    let step = identity.dx.zip(identity.dy).filter(|&step| step != (0, 0));
    let facts = [
        ("Rule", Some(identity.rule.clone())),
        ("Name", identity.name.clone()),
        ("Apgcode", identity.apgcode.clone()),
        ("Period", identity.period.map(grouped)),
        ("Speed", identity.speed.clone()),
        ("Moves by", step.map(|(dx, dy)| format!("({dx}, {dy})"))),
        ("Lifespan", identity.lifespan.map(grouped)),
        ("No objects", identity.reason.clone().filter(|_| identity.kind != PatternKind::Unknown)),
    ];
    let known: Vec<_> = facts.into_iter().filter_map(|(label, value)| Some((label, value?))).collect();
    terminal::print_facts(&known)?;
    // A single object has been named above.
    if identity.apgcode.is_some() || identity.objects.is_empty() {
        return Ok(());
    }
    terminal::print_line("")?;
    let rows = identity
        .objects
        .iter()
        .map(|object| [grouped(object.count), object.name.clone().unwrap_or_default(), object.apgcode.clone()]);
    terminal::print_figures(["Count", "Object", "Apgcode"], 1, rows)
}

fn headline(identity: &Identity) -> String {
    let verb = if identity.lifespan.is_some_and(|lifespan| lifespan > 0) { "becomes" } else { "is" };
    match identity.kind {
        PatternKind::Extinction => "It dies out.".into(),
        PatternKind::StillLife => format!("It {verb} a still life."),
        PatternKind::Oscillator => format!("It {verb} an oscillator."),
        PatternKind::Spaceship => format!("It {verb} a spaceship."),
        PatternKind::Settled => "It settles into objects that never meet again.".into(),
        PatternKind::LinearGrowth => "It grows for ever at a steady rate, as a gun or a puffer does.".into(),
        _ => format!("Unknown: {}.", identity.reason.as_deref().unwrap_or("it has not settled")),
    }
}
