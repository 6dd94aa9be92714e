//! Prints an invasion from its reports alone, so it does not matter where it was played.
//!
//! A pipe gets the fights and then the map, and moves only if asked. A terminal also gets colour and summaries.

use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, Stdout, Write};
use std::time::{Duration, Instant};

use anstream::{AutoStream, ColorChoice};
use anstyle::{AnsiColor, Style};
use indicatif::HumanCount;
use warren_aliens::{Fight, Move, Outcome, Settings};

use crate::progress::Progress;
use crate::terminal::{counted, note};

const MOVEMENT: Style = AnsiColor::Cyan.on_default();
const TRAPPED: Style = AnsiColor::Yellow.on_default();
const DESTRUCTION: Style = AnsiColor::Red.on_default().bold();
const STANDING: Style = AnsiColor::Green.on_default().bold();
const WARNING: Style = AnsiColor::Yellow.on_default().bold();

/// Unasked, a terminal gets each move only while they all fit in a couple of screens.
pub const MOVES_SHOWN: u64 = 60;

/// A run that is over sooner shows no progress line.
const QUIET_TIME: Duration = Duration::from_millis(300);

/// Says what is about to be played, before it can be interrupted.
pub fn open(settings: &Settings, outcome: &Outcome, warnings: &[String]) {
    let Settings { aliens, rules, fight_at, seed, .. } = *settings;
    let (aliens, cities) = (counted(aliens, "alien", "aliens"), counted(outcome.cities, "city", "cities"));
    note(format_args!("Rules {}, seed {seed}: {aliens} on {cities}, fighting at {fight_at}.", u64::from(rules)));
    for warning in warnings {
        note(format_args!("{WARNING}warning:{WARNING:#} {warning}"));
    }
}

pub struct Story {
    out: BufWriter<Stdout>,
    watched: bool,
    coloured: bool,
    /// When the last thing was shown to someone watching.
    quiet_since: Instant,
    progress: Option<Progress>,
}

impl Story {
    pub fn new() -> Self {
        let out = io::stdout();
        // Asked once, since a stream that strips colours would have to scan every byte of a large map.
        let coloured = AutoStream::choice(&out) != ColorChoice::Never;
        let watched = out.is_terminal();
        let out = BufWriter::with_capacity(64 * 1024, out);
        Self { out, watched, coloured, quiet_since: Instant::now(), progress: None }
    }

    /// Whether a person reads along, and one more round of moves would still fit.
    pub fn has_room_for_moves(&self, so_far: &Outcome) -> bool {
        self.watched && u64::from(so_far.aliens) + u64::from(so_far.survivors) + so_far.moves <= MOVES_SHOWN
    }

    pub fn step(&mut self, step: &Move) -> io::Result<()> {
        self.line(if step.to.is_some() { MOVEMENT } else { TRAPPED }, step)
    }

    pub fn fights(&mut self, mut fights: impl Iterator<Item = Fight>) -> io::Result<()> {
        fights.try_for_each(|fight| self.line(DESTRUCTION, fight))
    }

    /// Sums up the movement from round `first` on, for someone watching.
    pub fn summary(&mut self, first: u32, before: &Outcome, after: &Outcome) -> io::Result<()> {
        if !self.watched {
            return Ok(());
        }
        let moves = counted(after.moves - before.moves, "move", "moves");
        let span = match after.rounds {
            0 => format!("Landing: {}", counted(after.aliens, "alien", "aliens")),
            last if last == first => format!("Round {first}: {moves}"),
            last => format!("Rounds {first} to {last}: {moves}"),
        };
        let (trapped, left) = (HumanCount((after.trapped - before.trapped).into()), HumanCount(after.survivors.into()));
        self.line(MOVEMENT, format_args!("{span}, {trapped} trapped, {left} left"))
    }

    pub fn progress(&mut self, outcome: &Outcome) {
        if self.quiet_since.elapsed() >= QUIET_TIME {
            self.progress.get_or_insert_with(Progress::new).say(counts(outcome));
        }
    }

    pub fn end_progress(&mut self) {
        self.progress = None;
    }

    /// Ends with the standing cities, which `write_map` writes, and the counts.
    pub fn close(
        mut self,
        outcome: &Outcome,
        write_map: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<()> {
        if self.watched {
            let none_left = outcome.destroyed == outcome.cities;
            self.line(STANDING, if none_left { "\nNo city is left standing." } else { "\nCities still standing:" })?;
        }
        write_map(&mut self.out)?;
        self.out.flush()?;
        self.end_progress();
        let gap = if self.watched { "\n" } else { "" };
        note(format_args!("{gap}Rules {}, seed {}: {}.", u64::from(outcome.rules), outcome.seed, counts(outcome)));
        Ok(())
    }

    fn line(&mut self, style: Style, text: impl Display) -> io::Result<()> {
        let style = if self.coloured { style } else { Style::new() };
        if self.watched {
            // The progress line shares the screen, and comes back when there is nothing else to see.
            self.end_progress();
            self.quiet_since = Instant::now();
        }
        writeln!(self.out, "{style}{text}{style:#}")?;
        if self.watched { self.out.flush() } else { Ok(()) }
    }
}

fn counts(outcome: &Outcome) -> String {
    format!(
        "{}, {}, {} destroyed, {} trapped, {} alive",
        counted(outcome.rounds, "round", "rounds"),
        counted(outcome.moves, "move", "moves"),
        counted(outcome.destroyed, "city", "cities"),
        counted(outcome.trapped, "alien", "aliens"),
        HumanCount(outcome.survivors.into()),
    )
}
