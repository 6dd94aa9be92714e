//! An invasion on a server, told from its fights and moves once it is over.

use std::iter::Peekable;
use std::ops::ControlFlow;

use anyhow::{Context, ensure};
use serde::{Serialize, Serializer, ser::Error as _, ser::SerializeSeq};
use uuid::Uuid;
use warren_aliens::{Fight, Move, Outcome, Settings, from_utf16};
use warren_api::aliens::NewInvasion;
use warren_api::{Decimal, decode_text};
use warren_events::{Summary, from_value};

use super::run::{Report, RunArgs};
use super::story::{self, MOVES_SHOWN, Story};
use crate::output_file::OutputFile;
use crate::server::Server;
use crate::terminal;

/// The most that a gateway gives at once. It plays the invasion again for each page of moves.
const PAGE: u64 = 100_000;

pub fn play(
    server: &Server,
    map: Vec<u8>,
    settings: Settings,
    args: &RunArgs,
    out: Option<OutputFile>,
) -> anyhow::Result<()> {
    let summary = server.create(server.post("/aliens").query(&query(settings)).body(unmistakable(map)))?;
    let (game, before) = (Game { server, id: summary.game_id }, outcome(&summary)?);
    let warnings: Vec<String> = from_value(summary.settings["warnings"].clone()).unwrap_or_default();
    story::open(&settings, &before, &warnings.iter().map(terminal::printable).collect::<Vec<_>>());

    let mut story = Story::new();
    let summary = server.until_at_rest(summary, || {
        // A look that fails costs only an update of the progress line.
        if let Ok(now) = server.summary(game.id).and_then(|summary| outcome(&summary)) {
            story.progress(&now);
        }
        Ok(ControlFlow::Continue(()))
    })?;
    story.end_progress();
    ensure!(summary.result["cancelled"] != true, "the invasion was cancelled on the server");
    let outcome = outcome(&summary)?;
    let write_map = |out: &mut dyn std::io::Write| server.copy(server.get(&format!("/aliens/{}/map", game.id)), out);
    if let Some(out) = out {
        out.write(|file| write_map(file))?;
    }

    if args.json {
        let mut map = Vec::new();
        write_map(&mut map)?;
        let (fights, map) = (game.fights().collect::<Result<_, _>>()?, String::from_utf8(map)?);
        return terminal::print_json(&Report { outcome, fights, map, movements: args.moves.then_some(&game) });
    }
    tell(&game, &mut story, (before, &outcome), args.moves)?;
    Ok(story.close(&outcome, write_map)?)
}

fn query(settings: Settings) -> NewInvasion {
    NewInvasion {
        map: None,
        aliens: Some(Decimal(settings.aliens)),
        rules: Some(settings.rules.into()),
        fight_at: Some(settings.fight_at),
        max_moves: Some(settings.max_moves),
        seed: Some(Decimal(settings.seed)),
    }
}

/// A gateway takes a body that opens with `{` for settings, and suspects one without any line end of having lost them
/// on the way. An empty comment line in front settles both.
fn unmistakable(map: Vec<u8>) -> Vec<u8> {
    if map.contains(&b'\n') && !decode_text(&map).trim_ascii_start().starts_with(b"{") {
        return map;
    }
    [b"#\n", &from_utf16(&map)[..]].concat()
}

fn outcome(summary: &Summary) -> anyhow::Result<Outcome> {
    from_value(summary.result.clone()).context("cannot read the invasion's result")
}

/// Every fight, and as much of the movement as is wanted. `told` counts what has been shown move by move.
fn tell(game: &Game, story: &mut Story, (mut told, end): (Outcome, &Outcome), every_move: bool) -> anyhow::Result<()> {
    let mut fights = game.fights().peekable();
    let mut moves = game.moves(if every_move { PAGE } else { MOVES_SHOWN });
    let (mut next_move, mut round) = (None, 0);
    while round <= end.rounds && (every_move || story.has_room_for_moves(&told)) {
        while let Some(step) = next_move.take().map(Ok).or_else(|| moves.next()).transpose()? {
            if step.round > round {
                next_move = Some(step);
                break;
            }
            story.step(&step)?;
            told.moves += u64::from(step.from.is_some() && step.to.is_some());
            told.trapped += u32::from(step.to.is_none());
            told.survivors = told.survivors.saturating_sub(step.to.is_none().into());
        }
        told.survivors = told.survivors.saturating_sub(tell_fights(&mut fights, round, story)?);
        round += 1;
    }
    if round <= end.rounds {
        tell_fights(&mut fights, end.rounds, story)?;
        story.summary(round, &told, end)?;
    }
    Ok(())
}

/// Tells the fights up to the end of a round, and counts the aliens that died in them.
fn tell_fights(
    fights: &mut Peekable<impl Iterator<Item = anyhow::Result<Fight>>>,
    round: u32,
    story: &mut Story,
) -> anyhow::Result<u32> {
    let mut dead = 0;
    while let Some(fight) =
        fights.next_if(|fight| !fight.as_ref().is_ok_and(|fight| fight.round > round)).transpose()?
    {
        dead += fight.aliens.len() as u32;
        story.fights([fight].into_iter())?;
    }
    Ok(dead)
}

struct Game<'a> {
    server: &'a Server,
    id: Uuid,
}

impl Game<'_> {
    fn fights(&self) -> impl Iterator<Item = anyhow::Result<Fight>> {
        self.server.items(format!("/aliens/{}/fights?limit={PAGE}", self.id))
    }

    fn moves(&self, page: u64) -> impl Iterator<Item = anyhow::Result<Move>> {
        self.server.items(format!("/aliens/{}/moves?limit={page}", self.id))
    }
}

/// As the list of its moves, fetched as they are printed.
impl Serialize for Game<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut list = serializer.serialize_seq(None)?;
        for step in self.moves(PAGE) {
            list.serialize_element(&step.map_err(S::Error::custom)?)?;
        }
        list.end()
    }
}
