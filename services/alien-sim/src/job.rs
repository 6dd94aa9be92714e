//! Plays an invasion in slices.
//!
//! A slice is a run of steps, and a step is a run of rounds. Where a step ends depends only on the invasion, so the
//! events that tell of deaths are the same however it is sliced. Each report adds one event with the counts so far.

use async_trait::async_trait;
use warren_aliens::Outcome;
use warren_api::aliens::InvasionEvent;
use warren_events::Problem;
use warren_game::{Context, Decision, Game, GameError, Job, Slice};
use warren_host::Cancel;

use crate::load::{LoadedInvasion, Loader, play_until};
use crate::model::Aliens;
use crate::state::{Checkpoint, SavedInvasion};
use crate::{events, reports};

/// About a tenth of a second of play.
const MOST_MOVES_PER_STEP: u32 = 4_000_000;
/// A few milliseconds of play, so that a small invasion is over in its first slice.
const MOVES_PER_EFFORT: u64 = 100_000;
/// Events in one proposal, which is one message.
const MOST_PENDING_EVENTS: usize = 64;

pub struct InvasionJob {
    loaded: LoadedInvasion,
    /// How many rounds the recorded and the pending events cover. The invasion is behind this while it catches up on
    /// what an earlier worker told but did not save.
    rounds_told: u32,
    /// The invasion's counts at `rounds_told`, once it has caught up.
    counts_told: Outcome,
    pending_events: Vec<InvasionEvent>,
}

impl InvasionJob {
    pub(crate) async fn start(aliens: &Aliens, game: &Game<Aliens>, context: &Context) -> Result<Self, Problem> {
        let rounds_told = game.state.rounds_told;
        let loader = Loader { threads: aliens.threads, context };
        let loaded = loader.at_or_before(rounds_told, &game.state, game.checkpoint.saved.as_ref()).await?;
        let counts_told = loaded.invasion.outcome();
        Ok(Self { loaded, rounds_told, counts_told, pending_events: Vec::new() })
    }

    fn play_slice(&mut self, wanted_moves: u64, cancel: &Cancel) -> Result<Slice, Problem> {
        let mut moves = 0;
        while !self.loaded.invasion.is_finished() {
            if self.pending_events.len() >= MOST_PENDING_EVENTS {
                return Ok(Slice::MustReport);
            }
            if moves >= wanted_moves {
                return Ok(Slice::Advanced);
            }
            moves += self.play_step(cancel)?;
        }
        Ok(Slice::Finished)
    }

    /// Gives about how many moves the step took.
    fn play_step(&mut self, cancel: &Cancel) -> Result<u64, Problem> {
        let invasion = &mut self.loaded.invasion;
        let first_round = invasion.next_round();
        let survivors = invasion.outcome().survivors;
        let most_rounds = invasion.rounds_within(MOST_MOVES_PER_STEP);
        let is_catching_up = first_round < self.rounds_told;
        let rounds = if is_catching_up {
            most_rounds.min(self.rounds_told - first_round)
        } else {
            // Early rounds are the eventful ones, and are told one by one.
            (first_round / 4).clamp(1, most_rounds)
        };
        play_until(invasion, first_round + rounds, cancel)?;

        let counts = invasion.outcome();
        if is_catching_up {
            self.counts_told = counts;
        } else if first_round == 0 || counts.survivors < survivors {
            self.tell_new_rounds();
        }
        Ok(u64::from(rounds) * u64::from(survivors))
    }

    fn tell_new_rounds(&mut self) {
        let invasion = &self.loaded.invasion;
        if invasion.next_round() > self.rounds_told {
            self.pending_events.push(InvasionEvent::Rounds(events::rounds(invasion, self.counts_told.destroyed)));
            self.rounds_told = invasion.next_round();
            self.counts_told = invasion.outcome();
        }
    }

    fn take_pending_events(&mut self, checkpoint: Checkpoint) -> Decision<Aliens> {
        Decision { events: std::mem::take(&mut self.pending_events), checkpoint }
    }

    async fn save(&mut self, game: &Game<Aliens>, context: &Context) -> Result<Decision<Aliens>, Problem> {
        let invasion = &self.loaded.invasion;
        let bytes = context.compute(|| invasion.save()).await;
        let saved = SavedInvasion { round: invasion.next_round(), blob: context.store(bytes).await? };
        self.tell_new_rounds();
        Ok(self.take_pending_events(Checkpoint { saved: Some(saved), ..game.checkpoint.clone() }))
    }

    async fn finish(&mut self, game: &Game<Aliens>, context: &Context) -> Result<Decision<Aliens>, Problem> {
        let invasion = &self.loaded.invasion;
        let write_files = || -> Result<_, Problem> {
            let map = reports::map_text(invasion, &context.cancel)?;
            let fights = reports::fight_lines(invasion.fights_after(0), &context.cancel)?;
            Ok((map, fights))
        };
        let (map, fights) = context.compute(write_files).await?;
        let map = context.store(map).await?;
        let fights = context.store(fights).await?;
        self.pending_events.push(InvasionEvent::EndGame(events::played_out(invasion.outcome(), map)));
        Ok(self.take_pending_events(Checkpoint { fights: Some(fights), saved: None, ..game.checkpoint.clone() }))
    }
}

#[async_trait]
impl Job<Aliens> for InvasionJob {
    async fn advance(&mut self, _: &Game<Aliens>, effort: u64, context: &Context) -> Result<Slice, GameError> {
        let wanted_moves = effort.saturating_mul(MOVES_PER_EFFORT);
        Ok(context.compute(|| self.play_slice(wanted_moves, &context.cancel)).await?)
    }

    fn report(&mut self, game: &Game<Aliens>) -> Option<Decision<Aliens>> {
        self.tell_new_rounds();
        if self.pending_events.is_empty() {
            return None;
        }
        Some(self.take_pending_events(game.checkpoint.clone()))
    }

    async fn checkpoint(&mut self, game: &Game<Aliens>, context: &Context) -> Result<Decision<Aliens>, GameError> {
        if self.loaded.invasion.is_finished() {
            Ok(self.finish(game, context).await?)
        } else {
            Ok(self.save(game, context).await?)
        }
    }

    fn has_time_limit(&self) -> bool {
        true
    }

    /// Starting again means reading the map again.
    fn is_worth_keeping(&self) -> bool {
        true
    }
}
