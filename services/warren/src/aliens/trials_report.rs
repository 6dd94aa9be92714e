//! Prints trials for people: a table, a chart, and the answer of a search.

use warren_aliens::{Share, TrialGoal, TrialPoint, TrialReport};
use warren_api::trials::TrialsResult;

use crate::terminal::{self, BOLD, DIM, counted, grouped, percentage};

const CHART_COLUMNS: f64 = 50.0;

pub fn print(result: &TrialsResult) -> anyhow::Result<()> {
    let report = &result.report;
    if report.points.is_empty() {
        return terminal::print_line("No trial has been played.");
    }
    let headings = ["Aliens", "Trials", "Destroyed", "SD", "5% to 95%", "Trapped", "Survivors", "Rounds"];
    terminal::print_figures(headings, headings.len(), report.points.iter().map(row))?;
    print_chart(report)?;
    if let TrialGoal::Destroy(share) = result.plan.goal {
        terminal::print_line(format_args!("\n{BOLD}{}{BOLD:#}", answer(report, share)))?;
    }
    Ok(())
}

fn row(point: &TrialPoint) -> [String; 8] {
    let to_one_place = |number: f64| grouped(format!("{number:.1}"));
    let destroyed = &point.destroyed;
    [
        grouped(point.aliens),
        grouped(point.trials),
        to_one_place(destroyed.mean),
        destroyed.sd.map_or("-".into(), to_one_place),
        format!("{} to {}", grouped(destroyed.p5.round()), grouped(destroyed.p95.round())),
        to_one_place(point.trapped.mean),
        to_one_place(point.survivors.mean),
        to_one_place(point.rounds.mean),
    ]
}

/// A bar for each point, scaled so that the longest fills the chart.
fn print_chart(report: &TrialReport) -> anyhow::Result<()> {
    let bar_end = |point: &TrialPoint| point.destroyed.p95.max(point.destroyed.mean);
    let longest = report.points.iter().map(bar_end).fold(1.0, f64::max);
    let columns = |cities: f64| (cities / longest * CHART_COLUMNS).round() as usize;
    let width = report.points.iter().map(|point| grouped(point.aliens).len()).max().unwrap_or(0);
    let cities = counted(report.cities, "city", "cities");
    terminal::print_line(format_args!(
        "\n{DIM}Destroyed, of {cities}: █ on average, ░ up to the 95th percentile{DIM:#}"
    ))?;
    for point in &report.points {
        let mean = columns(point.destroyed.mean);
        let bar = "█".repeat(mean) + &"░".repeat(columns(bar_end(point)) - mean);
        let share = percentage(point.destroyed.mean, report.cities);
        terminal::print_line(format_args!("{:>width$} │{bar} {share}", grouped(point.aliens)))?;
    }
    Ok(())
}

fn answer(report: &TrialReport, share: Share) -> String {
    if let Some(needed) = report.needed {
        let margin = report.needed_between.map_or(String::new(), |[low, high]| {
            format!(" Other seeds may put it between {} and {}.", grouped(low), grouped(high))
        });
        return format!("It takes {} aliens to destroy {share} of the cities, on average.{margin}", grouped(needed));
    }
    match report.points.last() {
        Some(point) if report.out_of_reach => {
            format!("{share} is out of reach: even {} aliens fall short of it.", grouped(point.aliens))
        }
        _ => format!("The search for {share} has not ended."),
    }
}
