//! An invasion that is played right here, and told as it goes.

use std::io;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use serde::{Serialize, Serializer, ser::Error as _, ser::SerializeSeq};
use warren_aliens::{Fight, Invasion, Limits, Map, Settings};

use super::run::{Report, RunArgs};
use super::story::{self, Story};
use crate::output_file::OutputFile;
use crate::terminal;

/// Moves between two updates of the progress line: some tens of milliseconds.
const MOVES_PER_SLICE: u32 = 4_000_000;

/// Ctrl-C ends the whole process, so nothing here cancels an invasion.
static NEVER: AtomicBool = AtomicBool::new(false);

pub fn play(map: Map, settings: Settings, args: &RunArgs, out: Option<OutputFile>) -> anyhow::Result<()> {
    let map = Arc::new(map);
    let start = || Invasion::new(map.clone(), settings, &Limits::MAX, args.threads);
    let mut invasion = start()?;
    story::open(&settings, &invasion.outcome(), &invasion.warnings());

    let mut story = Story::new();
    let told = if args.json { Ok(()) } else { tell(&mut invasion, &mut story, args.moves) };
    if told.is_ok() || out.is_some() {
        // The file is owed even if the reader of the story has gone.
        play_until(u32::MAX, &mut invasion, &mut story, |_, _| Ok(()))?;
    }
    if let Some(out) = out {
        out.write(|file| invasion.write_map(file))?;
    }
    told?;

    if args.json {
        story.end_progress();
        let mut map = Vec::new();
        invasion.write_map(&mut map)?;
        return terminal::print_json(&Report {
            outcome: invasion.outcome(),
            fights: invasion.fights_after(0).collect(),
            map: String::from_utf8(map)?,
            movements: args.moves.then_some(Replay(&start)),
        });
    }
    Ok(story.close(&invasion.outcome(), |out| invasion.write_map(out))?)
}

/// Plays to the end, with every fight, and with as much of the movement as is wanted.
fn tell(invasion: &mut Invasion, story: &mut Story, every_move: bool) -> anyhow::Result<()> {
    while !invasion.is_finished() && (every_move || story.has_room_for_moves(&invasion.outcome())) {
        let (round, told) = (invasion.next_round(), invasion.outcome().destroyed);
        for step in invasion.moves(round..round + 1, &NEVER) {
            story.step(&step?)?;
        }
        story.fights(invasion.fights_after(told))?;
        story.progress(&invasion.outcome());
    }
    while !invasion.is_finished() {
        // A summary after the landing, and after rounds 10, 100, 1,000 and so on.
        let (first, before) = (invasion.next_round(), invasion.outcome());
        let last = first.checked_ilog10().map_or(0, |digits| 10u32.saturating_pow(digits + 1));
        play_until(last, invasion, story, |story, fights| story.fights(fights))?;
        story.summary(first, &before, &invasion.outcome())?;
    }
    Ok(())
}

/// Plays to the end of round `last`, showing progress and handing over the fights of each slice.
fn play_until(
    last: u32,
    invasion: &mut Invasion,
    story: &mut Story,
    on_fights: impl Fn(&mut Story, &mut dyn Iterator<Item = Fight>) -> io::Result<()>,
) -> anyhow::Result<()> {
    while !invasion.is_finished() && invasion.next_round() <= last {
        let told = invasion.outcome().destroyed;
        let left = (last - invasion.next_round()).saturating_add(1);
        invasion.advance(invasion.rounds_within(MOVES_PER_SLICE).min(left), &NEVER)?;
        on_fights(story, &mut invasion.fights_after(told))?;
        story.progress(&invasion.outcome());
    }
    Ok(())
}

/// Every move, played again as it is printed, since there can be more than memory holds.
struct Replay<'a>(&'a dyn Fn() -> Result<Invasion, warren_aliens::Error>);

impl Serialize for Replay<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut list = serializer.serialize_seq(None)?;
        for step in self.0().map_err(S::Error::custom)?.moves(0..u32::MAX, &NEVER) {
            list.serialize_element(&step.map_err(S::Error::custom)?)?;
        }
        list.end()
    }
}
