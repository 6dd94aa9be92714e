//! A game of Three that is played on a server.

use std::ops::ControlFlow;

use anyhow::Context;
use warren_api::three::{NewThree, PersonsMove};
use warren_events::GameEvent;

use super::arguments::Seats;
use super::source::{GameState, ThreeSource};
use crate::server::{RemoteGame, Server};

pub fn create_game(server: &Server, start: u32, seats: Seats) -> anyhow::Result<RemoteGame<'_>> {
    let settings = NewThree {
        value: Some(start.into()),
        player1: Some(seats.player1.into()),
        player2: Some(seats.player2.into()),
    };
    RemoteGame::create(server, server.post("/three").json(&settings))
}

pub struct RemoteThree<'a> {
    game: RemoteGame<'a>,
    /// The sequence of the last event that has been passed on.
    last_sequence: Option<u64>,
}

impl<'a> RemoteThree<'a> {
    pub fn new(game: RemoteGame<'a>) -> Self {
        Self { game, last_sequence: None }
    }
}

impl ThreeSource for RemoteThree<'_> {
    fn play(&mut self, mut on_event: impl FnMut(&GameEvent) -> anyhow::Result<()>) -> anyhow::Result<GameState> {
        self.game.wait_while_running(|_| Ok(ControlFlow::Continue(())))?;
        let path = match self.last_sequence {
            None => format!("/games/{}/events", self.game.id()),
            Some(sequence) => format!("/games/{}/events?after={sequence}", self.game.id()),
        };
        for event in self.game.server.paged_items(path) {
            let event: GameEvent = event?;
            on_event(&event)?;
            self.last_sequence = Some(event.sequence);
        }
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
