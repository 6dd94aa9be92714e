//! `warren life census` and `warren life soup`: many random soups, and one of them.

use std::io;
use std::process::ExitCode;

use clap::Args;
use warren_api::Decimal;
use warren_api::census::{CensusApi, CensusSettings, NewCensus};
use warren_api::study::StudyApi;
use warren_life::{Automaton, Export, Format, Soups, Symmetry, WriteOptions};
use warren_life_worker::CensusStudy;
use warren_text::parse_count;

use super::census_report;
use super::destination::write_board;
use crate::server::ServerArgs;
use crate::study::{self, CsvFile, Ending, Output, OutputArgs};
use crate::terminal::{counted, printable};

pub const CENSUS_EXAMPLES: &str = "\
Examples:
  warren life census                               What does Life leave behind?
  warren life census --soups 1e6 --seed mine --csv objects.csv
  warren life census --rule B36/S23 --symmetry D4_+2
  warren life census --soups 1e7 --server http://127.0.0.1:8080

Ctrl-C gives the result so far.";

pub const SOUP_EXAMPLES: &str = "\
Examples:
  warren life soup mine 42 | warren life run --watch
  warren life soup mine 42 | warren life identify -";

#[derive(Args)]
pub struct CensusArgs {
    /// How many soups
    #[arg(long, value_name = "N", default_value_t = CensusSettings::DEFAULT_SOUPS, value_parser = parse_count::<u64>)]
    #[arg(allow_negative_numbers = true)]
    soups: u64,
    /// Any text; the same one gives the same soups [default: random, and reported]
    #[arg(long, value_name = "TEXT")]
    seed: Option<String>,
    /// The index of the first soup
    #[arg(long, value_name = "I", default_value_t = 0, value_parser = parse_count::<u64>, allow_negative_numbers = true)]
    first: u64,
    #[command(flatten)]
    kind: SoupKindArgs,
    /// Threads to use; they never change the result [default: one for each core]
    #[arg(long, value_name = "T", default_value_t = 0, hide_default_value = true, value_parser = parse_count::<usize>)]
    threads: usize,
    /// List every kind of object in the table, and not only the commonest and the rarest
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    server: ServerArgs,
}

#[derive(Args)]
pub struct SoupArgs {
    /// The census's seed
    seed: String,
    /// Which of its soups, from 0
    #[arg(value_parser = parse_count::<u64>, allow_negative_numbers = true)]
    index: u64,
    #[command(flatten)]
    kind: SoupKindArgs,
    #[command(flatten)]
    server: ServerArgs,
}

#[derive(Args)]
struct SoupKindArgs {
    /// A two-state rule, on the unbounded plane
    #[arg(long, value_name = "R", default_value_t)]
    rule: Automaton,
    /// The soups' symmetry, by apgsearch's name for it, such as C2_4, D2_x or D8_1
    #[arg(long, value_name = "S", default_value_t)]
    symmetry: Symmetry,
}

pub fn take_census(args: &CensusArgs) -> anyhow::Result<ExitCode> {
    let server = args.server.named()?;
    let output = Output::new(&args.output, &CsvFile::Unwanted)?;
    let mut request = NewCensus {
        soups: Some(Decimal(args.soups)),
        seed: args.seed.clone(),
        first: Some(Decimal(args.first)),
        rule: Some(args.kind.rule.to_string()),
        symmetry: Some(args.kind.symmetry),
    };
    // Made even when a server will do the work, so that bad flags are refused in the same words.
    let census = CensusStudy::new(&request, rand::random())?;
    let CensusSettings { seed, rule, symmetry, .. } = census.settings();
    request.seed = Some(seed.clone());
    let soups = counted(args.soups, "soup", "soups");
    let opening = format!("Seed {}: {soups} under {rule}, with symmetry {symmetry}.", printable(seed));

    let (result, ending) = match &server {
        None => {
            let tally = study::play_here::<CensusApi, _>(&opening, &census, || census.engine(), args.threads);
            let mut result = census.result(&tally);
            let ending = Ending::mark(&mut result.extent);
            (result, ending)
        }
        Some(server) => {
            let creation = server.post("/census").json(&request);
            let (_, result, ending) = study::play_on_server::<CensusApi>(&opening, server, creation)?;
            (result, ending)
        }
    };
    output.deliver(&result, |out| result.write_csv(out), || census_report::print(&result, args.all))?;
    Ok(ending.report(&result.extent, CensusApi::UNIT))
}

pub fn print_soup(args: &SoupArgs) -> anyhow::Result<()> {
    let SoupKindArgs { ref rule, symmetry } = args.kind;
    // Made even when a server will do the work, so that bad flags are refused in the same words.
    let soups = Soups::new(&args.seed, rule.clone(), symmetry)?;
    let out = &mut io::stdout().lock();
    match args.server.named()? {
        None => write_board(&soups.soup(args.index), &Export::new(Format::Rle, WriteOptions::default()), out)?,
        Some(server) => {
            let query = [
                ("seed", args.seed.clone()),
                ("index", args.index.to_string()),
                ("rule", rule.to_string()),
                ("symmetry", symmetry.to_string()),
            ];
            server.copy(server.get("/soups").query(&query), out)?;
        }
    }
    Ok(())
}
