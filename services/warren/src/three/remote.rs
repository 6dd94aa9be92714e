//! A game of Three that is played on a server.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use anyhow::Context;
use warren_api::three::{NewGame, PersonsMove, Setup};
use warren_events::GameEvent;

use super::source::{GameState, ThreeSource};
use crate::server::{RemoteGame, Server};

/// How long after a move is due we look for it, since it takes a moment to be recorded.
const LOOK_DELAY: Duration = Duration::from_millis(200);

pub fn create_game(server: &Server, start: u32, setup: Setup) -> anyhow::Result<RemoteGame<'_>> {
    let mut settings = NewGame::new(Some(start.into()), setup.player1, setup.player2);
    settings.interval_ms = setup.interval_ms;
    RemoteGame::create(server, server.post("/three").json(&settings))
}

pub struct RemoteThree<'a> {
    game: RemoteGame<'a>,
    /// The pause before each automatic move, if there is one.
    interval: Option<Duration>,
    /// The sequence of the last event that has been passed on.
    last_sequence: Option<u64>,
}

impl<'a> RemoteThree<'a> {
    pub fn new(game: RemoteGame<'a>, setup: Setup) -> Self {
        let interval = setup.interval_ms.map(|interval_ms| Duration::from_millis(interval_ms.into()));
        Self { game, interval, last_sequence: None }
    }
}

impl ThreeSource for RemoteThree<'_> {
    fn play(&mut self, mut on_event: impl FnMut(&GameEvent) -> anyhow::Result<()>) -> anyhow::Result<GameState> {
        let mut next_look = Instant::now() + LOOK_DELAY;
        self.game.wait_while_running(|game| {
            // A paced game is shown move by move.
            if let Some(interval) = self.interval
                && Instant::now() >= next_look
            {
                next_look += interval;
                pass_on_new_events(game, &mut self.last_sequence, &mut on_event)?;
            }
            Ok(ControlFlow::Continue(()))
        })?;
        pass_on_new_events(&self.game, &mut self.last_sequence, &mut on_event)?;
        if !self.game.is_finished() {
            return Ok(GameState::WaitingForPerson);
        }
        let score = self.game.result().context("cannot read the game's result")?;
        Ok(GameState::Finished(score))
    }

    fn make_move(&mut self, addend: i64) -> anyhow::Result<()> {
        let request = self.game.server.post(&format!("/three/{}/moves", self.game.id()));
        self.game.send_command(request.json(&PersonsMove { add: addend }))
    }
}

fn pass_on_new_events(
    game: &RemoteGame,
    last_sequence: &mut Option<u64>,
    mut on_event: impl FnMut(&GameEvent) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    let path = match last_sequence {
        None => format!("/games/{}/events", game.id()),
        Some(sequence) => format!("/games/{}/events?after={sequence}", game.id()),
    };
    for event in game.server.paged_items(path) {
        let event: GameEvent = event?;
        on_event(&event)?;
        *last_sequence = Some(event.sequence);
    }
    Ok(())
}
