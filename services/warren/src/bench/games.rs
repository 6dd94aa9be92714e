//! Playing games through a gateway: one request for each, answered when the game has finished.

use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use futures::{StreamExt, stream};
use serde_json::{Value, json};
use tokio::runtime::Runtime;
use uuid::Uuid;
use warren_events::{Status, Summary};
use warren_player::Score;
use warren_three::Move;

use super::report::{Load, Percentiles};
use crate::progress::Progress;
use crate::server::Address;

/// A game that takes longer than this is stuck, and ends the run.
const GAME_SECONDS: u64 = 60;
const GAMES_PER_UPDATE: usize = 64;

pub struct Table<'a> {
    address: &'a Address,
    /// On one thread, which leaves the rest of the machine to what is being measured.
    runtime: Runtime,
    client: reqwest::Client,
    path: String,
    moves: u32,
    /// What the rules give. A quick wrong answer is not counted.
    result: Value,
}

impl<'a> Table<'a> {
    pub fn new(address: &'a Address, start: u32) -> anyhow::Result<Self> {
        let (moves, last) = (0..).zip(Move::opening(start).play_out()).last().expect("a game has an opening");
        Ok(Self {
            address,
            runtime: tokio::runtime::Builder::new_current_thread().enable_all().build()?,
            client: address.client().timeout(Duration::from_secs(2 * GAME_SECONDS)).build()?,
            path: format!("/three?value={start}&wait={GAME_SECONDS}"),
            moves,
            result: json!(Score::new(start, moves, last)),
        })
    }

    pub fn events_per_game(&self) -> u32 {
        self.moves + 1
    }

    /// Plays a game that is not timed, and gives its id.
    pub fn warm_up(&self) -> anyhow::Result<Uuid> {
        self.runtime.block_on(self.play_one())
    }

    /// Plays `games`, or as many as can be started within `time`.
    pub fn play(&self, games: u32, in_flight: u16, time: Duration, progress: &Progress) -> anyhow::Result<Load> {
        let began = Instant::now();
        let starts = (0..games).take_while(|&game| game == 0 || began.elapsed() < time);
        let timed = async |_| {
            let began = Instant::now();
            self.play_one().await.map(|_| began.elapsed())
        };
        let mut finishing = stream::iter(starts).map(timed).buffer_unordered(in_flight.into());
        let mut times = Vec::new();
        self.runtime.block_on(async {
            while let Some(time) = finishing.next().await {
                if times.len() % GAMES_PER_UPDATE == 0 {
                    progress.say(format!("{} of {games} games, {in_flight} at a time", times.len()));
                }
                times.push(time.with_context(|| format!("after {} games", times.len()))?);
            }
            anyhow::Ok(())
        })?;
        let (games, seconds) = (times.len() as u64, began.elapsed().as_secs_f64());
        let events = games * u64::from(self.events_per_game());
        Ok(Load {
            games,
            events,
            in_flight,
            seconds,
            games_per_second: games as f64 / seconds,
            events_per_second: events as f64 / seconds,
            game_ms: Percentiles::of(times),
        })
    }

    async fn play_one(&self) -> anyhow::Result<Uuid> {
        let no_answer = |error| self.address.no_answer(error);
        let response = self.client.post(self.address.of(&self.path)).send().await.map_err(no_answer)?;
        let (status, body) = (response.status(), response.bytes().await.map_err(no_answer)?);
        let summary = serde_json::from_slice(&body).map_err(|_| self.address.refusal(status, &body))?;
        let Summary { game_id, status, sequence, result, .. } = summary;
        ensure!(status == Status::Finished, "game {game_id} is {} and has not finished in time", status.as_str());
        ensure!(sequence == u64::from(self.moves) && result == self.result, "game {game_id} has the wrong result");
        Ok(game_id)
    }
}
