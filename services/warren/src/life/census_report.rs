//! Prints a census for people.

use warren_api::census::{CensusResult, CensusSettings};
use warren_life::{CensusObject, CensusReport, PatternKind, Rule, Symmetry};

use crate::terminal::{self, BOLD, DIM, counted, grouped, percentage, printable};

/// A longer table is cut down to its two ends, which are what people look for.
const COMMONEST_SHOWN: usize = 30;
const RAREST_SHOWN: usize = 20;
const SOUPS_SHOWN: usize = 5;
/// A rule is called explosive if at least one soup in this many does not settle. In Life it is one in 20,000.
const EXPLOSIVE_ONE_IN: u64 = 4;

pub fn print(result: &CensusResult, all_objects: bool) -> anyhow::Result<()> {
    let CensusResult { settings, report, .. } = result;
    terminal::print_line(format_args!("{BOLD}{}{BOLD:#}", printable(headline(settings, report))))?;
    if report.soups_done == 0 {
        return Ok(());
    }
    if !report.objects.is_empty() {
        terminal::print_line("")?;
        print_objects(report, all_objects)?;
    }
    terminal::print_line("")?;
    terminal::print_facts(&facts(report))?;

    let rarest = report.objects.last().and_then(|object| object.samples.first().copied());
    let index = rarest.or(report.unsettled.first().map(|soup| soup.index)).unwrap_or(settings.first);
    let command = printable(soup_command(settings, index));
    terminal::print_line(format_args!("\n{DIM}To watch a soup:{DIM:#} {command} | warren life run --watch"))
}

fn headline(settings: &CensusSettings, report: &CensusReport) -> String {
    let soups = counted(report.soups_done, "soup", "soups");
    let objects = counted(report.total_objects, "object", "objects");
    let kinds = counted(report.objects.len() as u64, "kind", "kinds");
    let unsettled = report.unsettled_total;
    if unsettled == 0 || unsettled < report.soups_done.div_ceil(EXPLOSIVE_ONE_IN) {
        return format!("{soups} left {objects} of {kinds}.");
    }
    let rest =
        if unsettled < report.soups_done { format!(" The rest left {objects} of {kinds}.") } else { String::new() };
    format!("{} looks explosive: {} of {soups} did not settle.{rest}", settings.rule, grouped(unsettled))
}

fn print_objects(report: &CensusReport, all_objects: bool) -> anyhow::Result<()> {
    let row = |object: &CensusObject| {
        [
            grouped(object.count),
            percentage(object.count as f64, report.total_objects as f64),
            rarity(object.count, report.soups_done.saturating_sub(report.unsettled_total)),
            object.samples.first().map(u64::to_string).unwrap_or_default(),
            object.name.clone().unwrap_or_default(),
            object.apgcode.clone(),
        ]
    };
    let mut rows: Vec<_> = report.objects.iter().map(row).collect();
    let hidden = COMMONEST_SHOWN..rows.len().saturating_sub(RAREST_SHOWN);
    if !all_objects && hidden.len() > 1 {
        let gap = format!("{} more kinds; --all or --json lists them", grouped(hidden.len()));
        rows.splice(hidden, [["…", "", "", "", "", &gap].map(String::from)]);
    }
    terminal::print_figures(["Count", "Share", "Rarity", "Soup", "Object", "Apgcode"], 4, rows)
}

/// Such as `6.6 a soup` or `1 in 1,250 soups`.
fn rarity(count: u64, soups: u64) -> String {
    let per_soup = count as f64 / soups as f64;
    if per_soup >= 0.1 {
        format!("{} a soup", grouped(format!("{per_soup:.2}")))
    } else {
        format!("1 in {} soups", grouped(per_soup.recip().round()))
    }
}

fn facts(report: &CensusReport) -> Vec<(&'static str, String)> {
    let mut facts = Vec::new();
    let longest: Vec<String> = (report.longest.iter().take(SOUPS_SHOWN))
        .map(|soup| format!("soup {} ({})", soup.index, grouped(soup.lifespan)))
        .collect();
    if !longest.is_empty() {
        facts.push(("Longest-lived", longest.join(", ")));
    }
    let mut unsettled: Vec<String> = (report.unsettled.iter().take(SOUPS_SHOWN))
        .map(|soup| {
            let fate = if soup.kind == PatternKind::LinearGrowth { "grows for ever" } else { "over budget" };
            format!("soup {} ({fate})", soup.index)
        })
        .collect();
    let unshown = report.unsettled_total.saturating_sub(unsettled.len() as u64);
    if unshown > 0 {
        unsettled.push(format!("and {} more", grouped(unshown)));
    }
    facts.push(("Unsettled", if unsettled.is_empty() { "none".into() } else { unsettled.join(", ") }));
    if report.unlisted_objects > 0 {
        let objects = counted(report.unlisted_objects, "object", "objects");
        facts.push(("Not listed", format!("{objects}, past the limit on kinds")));
    }
    facts
}

/// The command that prints a soup, ready to be pasted into a shell.
fn soup_command(settings: &CensusSettings, index: u64) -> String {
    let mut command = String::from("warren life soup");
    if settings.rule != Rule::default().to_string() {
        command += &format!(" --rule {}", shell_words::quote(&settings.rule));
    }
    if settings.symmetry != Symmetry::default() {
        command += &format!(" --symmetry {}", settings.symmetry);
    }
    if settings.seed.starts_with('-') {
        command += " --";
    }
    format!("{command} {} {index}", shell_words::quote(&settings.seed))
}
