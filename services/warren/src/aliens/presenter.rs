//! Drives an invasion from the landing to its end, and decides what is printed on the way.

use warren_aliens::Settings;

use super::arguments::RunArgs;
use super::json_report;
use super::printer::{self, Printer};
use super::source::InvasionSource;
use crate::output_file::OutputFile;
use crate::terminal;

pub fn present(
    mut source: impl InvasionSource,
    settings: &Settings,
    args: &RunArgs,
    mut map_file: Option<OutputFile>,
) -> anyhow::Result<()> {
    if !args.quiet {
        printer::print_opening(settings, &source.counts());
    }
    printer::print_warnings(&source.warnings());
    let mut printer = Printer::new();
    source.wait_until_readable(|counts| printer.update_progress(counts))?;
    printer.clear_progress();

    // The file is written as early as the source allows, since printing every move can take long.
    if !source.is_live()
        && let Some(file) = map_file.take()
    {
        file.write(|file| source.write_final_map(file))?;
    }
    let printed = if args.json || args.quiet { Ok(()) } else { print_rounds(&mut source, &mut printer, args) };
    // The file is still wanted if printing has failed, as it does when the output is piped into `head`.
    if printed.is_ok() || map_file.is_some() {
        skip_to_end(&mut source, &mut printer)?;
    }
    if let Some(file) = map_file {
        file.write(|file| source.write_final_map(file))?;
    }
    printed?;

    if !args.json && !args.quiet {
        return Ok(printer.print_ending(&source.counts(), |out| source.write_final_map(out))?);
    }
    printer.clear_progress();
    if !args.quiet {
        json_report::print(source, args)
    } else if args.json {
        terminal::print_json(&source.counts())
    } else {
        terminal::print_line(printer::closing_line(&source.counts()))
    }
}

/// Prints every fight. Rounds are printed move by move for as long as that is wanted, and summed up after that.
fn print_rounds(source: &mut impl InvasionSource, printer: &mut Printer, args: &RunArgs) -> anyhow::Result<()> {
    while !source.is_finished() && (args.moves || printer.has_room_for_moves(&source.counts())) {
        source.read_round(|alien_move| printer.print_move(&alien_move))?;
        source.read_new_fights(|fight| printer.print_fight(&fight))?;
        update_progress(source, printer);
    }
    while !source.is_finished() {
        let first_round = source.next_round();
        let last_round = next_summary_round(first_round);
        let counts_before = source.counts();
        while !source.is_finished() && source.next_round() <= last_round {
            source.skip_towards(last_round)?;
            source.read_new_fights(|fight| printer.print_fight(&fight))?;
            update_progress(source, printer);
        }
        printer.print_summary(first_round, &counts_before, &source.counts())?;
    }
    Ok(())
}

/// A summary is due after the landing, and after rounds 10, 100, 1,000 and so on.
fn next_summary_round(first_round: u32) -> u32 {
    match first_round.checked_ilog10() {
        None => 0,
        Some(exponent) => 10u32.saturating_pow(exponent + 1),
    }
}

fn skip_to_end(source: &mut impl InvasionSource, printer: &mut Printer) -> anyhow::Result<()> {
    while !source.is_finished() {
        source.skip_towards(u32::MAX)?;
        update_progress(source, printer);
    }
    Ok(())
}

/// A source that is not live has shown its progress already, while it was waited for.
fn update_progress(source: &impl InvasionSource, printer: &mut Printer) {
    if source.is_live() {
        printer.update_progress(&source.counts());
    }
}
