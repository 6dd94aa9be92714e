//! Measures games of Three through a gateway. Each is one request, answered when the game has finished.

use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use futures::{StreamExt, stream};
use tokio::runtime::Runtime;
use warren_api::three::Score;
use warren_events::{Status, from_value};
use warren_protocol::{GameId, GameSummary};
use warren_three::Move;

use super::report::{GameFigures, Percentiles};
use crate::progress::Progress;
use crate::server::Address;

/// A game that takes longer than this is stuck, and ends the run.
const GAME_TIMEOUT_SECONDS: u64 = 60;
const GAMES_PER_PROGRESS_UPDATE: usize = 64;

pub struct GameBench<'a> {
    address: &'a Address,
    /// Single-threaded, which leaves the rest of the machine to what is being measured.
    runtime: Runtime,
    client: reqwest::Client,
    path: String,
    /// How every game must end. Each is checked, so that a server cannot look fast by being wrong.
    expected: Score,
}

impl<'a> GameBench<'a> {
    pub fn new(address: &'a Address, start: u32) -> anyhow::Result<Self> {
        let (moves, last_move) = Move::opening(start).play_out().enumerate().last().expect("a game has an opening");
        Ok(Self {
            address,
            runtime: tokio::runtime::Builder::new_current_thread().enable_all().build()?,
            client: address.client_builder().timeout(Duration::from_secs(2 * GAME_TIMEOUT_SECONDS)).build()?,
            path: format!("/three?value={start}&wait={GAME_TIMEOUT_SECONDS}"),
            expected: Score::new(start, moves as u32, last_move),
        })
    }

    pub fn events_per_game(&self) -> u32 {
        self.expected.moves + 1
    }

    /// Plays a game that is not timed, and returns its id.
    pub fn warm_up(&self) -> anyhow::Result<GameId> {
        self.runtime.block_on(self.play_one())
    }

    /// Plays `games` games, `in_flight` at a time, or as many as can be started within `time_limit` (at least one).
    pub fn measure(
        &self,
        games: u32,
        in_flight: u16,
        time_limit: Duration,
        progress: &Progress,
    ) -> anyhow::Result<GameFigures> {
        let started_at = Instant::now();
        let indices = (0..games).take_while(|&index| index == 0 || started_at.elapsed() < time_limit);
        let mut results = stream::iter(indices).map(|_| self.time_one()).buffer_unordered(in_flight.into());
        let mut times = Vec::new();
        self.runtime.block_on(async {
            while let Some(result) = results.next().await {
                if times.len() % GAMES_PER_PROGRESS_UPDATE == 0 {
                    progress.say(format!("{} of {games} games, {in_flight} at a time", times.len()));
                }
                let time = result.with_context(|| format!("after {} games", times.len()))?;
                times.push(time);
            }
            anyhow::Ok(())
        })?;
        let seconds = started_at.elapsed().as_secs_f64();
        let games = times.len() as u64;
        let events = games * u64::from(self.events_per_game());
        Ok(GameFigures {
            games,
            events,
            in_flight,
            seconds,
            games_per_second: games as f64 / seconds,
            events_per_second: events as f64 / seconds,
            game_ms: Percentiles::of(times),
        })
    }

    async fn time_one(&self) -> anyhow::Result<Duration> {
        let started_at = Instant::now();
        self.play_one().await?;
        Ok(started_at.elapsed())
    }

    async fn play_one(&self) -> anyhow::Result<GameId> {
        let no_answer = |error| self.address.no_answer(error);
        let response = self.client.post(self.address.api_url(&self.path)).send().await.map_err(no_answer)?;
        let http_status = response.status();
        let body = response.bytes().await.map_err(no_answer)?;
        let summary = serde_json::from_slice(&body).map_err(|_| self.address.refusal(http_status, &body))?;
        let GameSummary { game_id, status, sequence, result, .. } = summary;
        ensure!(status == Status::Finished, "game {game_id} is {} and has not finished in time", status.as_str());
        let has_expected_score = from_value(result).is_ok_and(|score| self.is_expected(&score));
        ensure!(
            has_expected_score && sequence == u64::from(self.expected.moves),
            "game {game_id} has the wrong result"
        );
        Ok(game_id)
    }

    fn is_expected(&self, score: &Score) -> bool {
        let Score { start, value, moves, turn, winner } = self.expected;
        score.start == start
            && score.value == value
            && score.moves == moves
            && score.turn == turn
            && score.winner == winner
    }
}
