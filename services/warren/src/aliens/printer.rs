//! The text that an invasion prints, and its progress line.
//!
//! A pipe gets the fights and then the map, and moves only with `--moves`. A terminal also gets colour and summaries.

use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, Stdout, Write};
use std::time::{Duration, Instant};

use anstream::{AutoStream, ColorChoice};
use anstyle::{AnsiColor, Style};
use indicatif::HumanCount;
use warren_aliens::{Fight, Move, Outcome, Settings};

use crate::progress::Progress;
use crate::terminal::{counted, note, percentage};

const MOVEMENT: Style = AnsiColor::Cyan.on_default();
const TRAPPED: Style = AnsiColor::Yellow.on_default();
const DESTRUCTION: Style = AnsiColor::Red.on_default().bold();
const STANDING: Style = AnsiColor::Green.on_default().bold();
const WARNING: Style = AnsiColor::Yellow.on_default().bold();

/// Without `--moves`, a terminal gets each move only while they all fit in a couple of screens.
pub const MAX_MOVES_BY_DEFAULT: u64 = 60;

/// The progress line appears once nothing has been shown for this long, so a quick run has none.
const PROGRESS_DELAY: Duration = Duration::from_millis(300);
const OUTPUT_BUFFER_BYTES: usize = 64 << 10;

/// Says what is about to be played, so that the seed is known even if the run is interrupted.
pub fn print_opening(settings: &Settings, counts: &Outcome) {
    let Settings { aliens, rules, fight_at, seed, .. } = *settings;
    let aliens = counted(aliens, "alien", "aliens");
    let cities = counted(counts.cities, "city", "cities");
    note(format_args!("Rules {}, seed {seed}: {aliens} on {cities}, fighting at {fight_at}.", u64::from(rules)));
}

pub fn print_warnings(warnings: &[String]) {
    for warning in warnings {
        note(format_args!("{WARNING}warning:{WARNING:#} {warning}"));
    }
}

pub struct Printer {
    out: BufWriter<Stdout>,
    is_terminal: bool,
    use_colour: bool,
    /// When a line was last shown on the terminal, or else when printing began.
    last_shown_at: Instant,
    progress: Option<Progress>,
}

impl Printer {
    pub fn new() -> Self {
        let stdout = io::stdout();
        Self {
            is_terminal: stdout.is_terminal(),
            // Decided once, since a stream that strips colours would have to scan every byte of a large map.
            use_colour: AutoStream::choice(&stdout) != ColorChoice::Never,
            out: BufWriter::with_capacity(OUTPUT_BUFFER_BYTES, stdout),
            last_shown_at: Instant::now(),
            progress: None,
        }
    }

    /// Whether the output is a terminal, and one more round would stay within [`MAX_MOVES_BY_DEFAULT`].
    pub fn has_room_for_moves(&self, counts: &Outcome) -> bool {
        let landings = u64::from(counts.aliens);
        let next_round_moves = u64::from(counts.survivors);
        self.is_terminal && landings + counts.moves + next_round_moves <= MAX_MOVES_BY_DEFAULT
    }

    pub fn print_move(&mut self, alien_move: &Move) -> io::Result<()> {
        let style = if alien_move.to.is_some() { MOVEMENT } else { TRAPPED };
        self.print_line(style, alien_move)
    }

    pub fn print_fight(&mut self, fight: &Fight) -> io::Result<()> {
        self.print_line(DESTRUCTION, fight)
    }

    /// Sums up the rounds from `first_round` on, given the counts before and after them. Only a terminal gets this.
    pub fn print_summary(&mut self, first_round: u32, before: &Outcome, after: &Outcome) -> io::Result<()> {
        if !self.is_terminal {
            return Ok(());
        }
        let moves = counted(after.moves - before.moves, "move", "moves");
        let rounds = match after.rounds {
            0 => format!("Landing: {}", counted(after.aliens, "alien", "aliens")),
            last_round if last_round == first_round => format!("Round {first_round}: {moves}"),
            last_round => format!("Rounds {first_round} to {last_round}: {moves}"),
        };
        let trapped = HumanCount((after.trapped - before.trapped).into());
        let survivors = HumanCount(after.survivors.into());
        self.print_line(MOVEMENT, format_args!("{rounds}, {trapped} trapped, {survivors} left"))
    }

    /// Prints the standing cities, which `write_map` writes, and then the final counts.
    pub fn print_ending(
        mut self,
        counts: &Outcome,
        write_map: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<()> {
        if self.is_terminal {
            let all_destroyed = counts.destroyed == counts.cities;
            let heading = if all_destroyed { "\nNo city is left standing." } else { "\nCities still standing:" };
            self.print_line(STANDING, heading)?;
        }
        write_map(&mut self.out)?;
        self.out.flush()?;
        self.clear_progress();
        let gap = if self.is_terminal { "\n" } else { "" };
        note(format_args!("{gap}{}", closing_line(counts)));
        Ok(())
    }

    pub fn update_progress(&mut self, counts: &Outcome) {
        if self.last_shown_at.elapsed() >= PROGRESS_DELAY {
            let progress = self.progress.get_or_insert_with(Progress::new);
            progress.say(describe_counts(counts));
        }
    }

    pub fn clear_progress(&mut self) {
        self.progress = None;
    }

    fn print_line(&mut self, style: Style, text: impl Display) -> io::Result<()> {
        let style = if self.use_colour { style } else { Style::new() };
        if self.is_terminal {
            // The progress line is on the same screen, and would be mixed up with this line.
            self.clear_progress();
            self.last_shown_at = Instant::now();
        }
        writeln!(self.out, "{style}{text}{style:#}")?;
        if self.is_terminal {
            self.out.flush()?;
        }
        Ok(())
    }
}

pub fn closing_line(counts: &Outcome) -> String {
    format!("Rules {}, seed {}: {}.", u64::from(counts.rules), counts.seed, describe_counts(counts))
}

fn describe_counts(counts: &Outcome) -> String {
    format!(
        "{}, {}, {} destroyed ({}), {} trapped ({}), {} alive ({})",
        counted(counts.rounds, "round", "rounds"),
        counted(counts.moves, "move", "moves"),
        counted(counts.destroyed, "city", "cities"),
        percentage(counts.destroyed, counts.cities),
        counted(counts.trapped, "alien", "aliens"),
        percentage(counts.trapped, counts.aliens),
        HumanCount(counts.survivors.into()),
        percentage(counts.survivors, counts.aliens),
    )
}
