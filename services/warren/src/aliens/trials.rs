//! `warren aliens trials`: many invasions of one map, here or on a server.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{ArgGroup, Args};
use warren_alien_sim::TrialsStudy;
use warren_aliens::{AlienCounts, Limits, Share, TrialChoices, TrialGoal, TrialPlan, Trials};
use warren_api::study::StudyApi;
use warren_api::trials::{TrialsApi, TrialsResult};
use warren_text::parse_count;

use super::arguments::InvasionArgs;
use super::map_file::MapFile;
use super::{printer, trials_report};
use crate::server::ServerArgs;
use crate::study::{self, CsvFile, Ending, Output, OutputArgs};
use crate::terminal::{self, counted};

pub const EXAMPLES: &str = "\
Examples:
  warren aliens trials examples/world.txt --aliens 20..200/20
  warren aliens trials examples/world.txt --destroy 50%      How many aliens does that take?
  warren aliens trials world.txt --aliens 500,4000 --trials 1000 --csv points.csv --cities cities.csv
  warren aliens trials world.txt --destroy 50% --server http://127.0.0.1:8080

Trial t, from 0, is `warren aliens run` with the seed S + t. Ctrl-C gives the result so far.";

#[derive(Args)]
#[command(group = ArgGroup::new("goal").args(["aliens", "destroy"]).required(true))]
pub struct TrialsArgs {
    /// The map's file; `-`, or none in a pipe, is standard input
    map: Option<PathBuf>,
    /// The numbers of aliens to try: 500,4000 or 1000..9000/1000. To mark thousands, separate them with spaces: "1,500 4,000"
    #[arg(long, value_name = "LIST", allow_negative_numbers = true)]
    aliens: Option<AlienCounts>,
    /// Search for the number of aliens that destroys this share of the cities, on average: 50% or 0.5
    #[arg(long, value_name = "SHARE", allow_negative_numbers = true)]
    destroy: Option<Share>,
    /// Invasions at each number of aliens
    #[arg(long, value_name = "N", default_value_t = TrialPlan::DEFAULT_TRIALS, value_parser = parse_count::<u64>)]
    #[arg(allow_negative_numbers = true)]
    trials: u64,
    #[command(flatten)]
    invasion: InvasionArgs,
    /// Write each city's chance of falling as CSV. Without FILE, or with `-`, print that in place of the table
    #[arg(long, value_name = "FILE", num_args = 0..=1, default_missing_value = "-")]
    cities: Option<PathBuf>,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    server: ServerArgs,
}

pub fn run(args: &TrialsArgs) -> anyhow::Result<ExitCode> {
    let server = args.server.named()?;
    let plan = make_plan(args)?;
    let cities_csv = CsvFile::new(args.cities.as_deref())?;
    let output = Output::new(&args.output, &cities_csv)?;
    if let Some(path) = &args.map {
        output.refuse_to_replace(path)?;
        cities_csv.refuse_to_replace(path)?;
    }
    let map = MapFile::open(args.map.as_deref(), args.invasion.threads)?;
    plan.validate_for(map.cities(), &Limits::MAX)?;
    printer::print_warnings(&Trials::new(map.map(), &plan).warnings(map.map()));
    let opening = describe_plan(&plan, map.cities());

    let Some(server) = server else {
        let map = map.into_map();
        let trials = TrialsStudy::new(plan.clone(), map.cities(), &Limits::MAX)?;
        let new_engine = || Trials::new(&map, &plan);
        let tally = study::play_here::<TrialsApi, _>(&opening, &trials, new_engine, args.invasion.threads);
        let mut result = trials.result(&tally);
        let ending = Ending::mark(&mut result.extent);
        return present(&result, ending, &output, &cities_csv, |out| tally.write_cities_csv(&map, out));
    };
    let creation = server.post("/trials?body=file").query(&as_query(&plan)).body(map.into_upload());
    let (game, result, ending) = study::play_on_server::<TrialsApi>(&opening, &server, creation)?;
    let cities = server.get(&format!("/trials/{}/cities?format=csv", game.id()));
    present(&result, ending, &output, &cities_csv, |out| server.copy(cities, out))
}

fn make_plan(args: &TrialsArgs) -> anyhow::Result<TrialPlan> {
    let InvasionArgs { rules, fight_at, max_moves, seed, .. } = args.invasion;
    let goal = TrialGoal::new(args.aliens.clone(), args.destroy)?;
    let choices = TrialChoices { rules, trials: Some(args.trials), fight_at, max_moves: Some(max_moves) };
    let plan = TrialPlan::with_choices(goal, choices, seed.unwrap_or_else(rand::random));
    plan.validate(&Limits::MAX)?;
    Ok(plan)
}

fn describe_plan(plan: &TrialPlan, cities: u32) -> String {
    let trials = counted(plan.trials, "trial", "trials");
    let cities = counted(cities, "city", "cities");
    let TrialPlan { seed, fight_at, .. } = plan;
    let rules = u64::from(plan.rules);
    // `2,500` may have been meant as one number, so say how a list was read.
    let numbers = match &plan.goal {
        TrialGoal::Aliens(counts) => match counts.as_slice() {
            [only] => format!("with {only} aliens"),
            [first, .., last] => {
                format!("for each of {} numbers of aliens, from {first} to {last},", counts.as_slice().len())
            }
            [] => unreachable!("a list has a number"),
        },
        TrialGoal::Destroy(_) => "for each number of aliens".into(),
    };
    format!("Rules {rules}, seed {seed}: {trials} {numbers} on {cities}, fighting at {fight_at}.")
}

fn as_query(plan: &TrialPlan) -> [(&'static str, String); 6] {
    let goal = match &plan.goal {
        TrialGoal::Aliens(counts) => ("aliens", counts.to_string()),
        TrialGoal::Destroy(share) => ("destroy", share.to_string()),
    };
    [
        goal,
        ("trials", plan.trials.to_string()),
        ("rules", u64::from(plan.rules).to_string()),
        ("fightAt", plan.fight_at.to_string()),
        ("maxMoves", plan.max_moves.to_string()),
        ("seed", plan.seed.to_string()),
    ]
}

fn present(
    result: &TrialsResult,
    ending: Ending,
    output: &Output,
    cities_csv: &CsvFile,
    write_cities: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> anyhow::Result<ExitCode> {
    let written = cities_csv.write(write_cities);
    let delivered = output.deliver(result, |out| result.report.write_csv(out), || trials_report::print(result));
    written.and(delivered)?;
    if result.report.out_of_reach {
        return Ok(ExitCode::from(terminal::NEGATIVE));
    }
    Ok(ending.report(&result.extent, TrialsApi::UNIT))
}
