//! Plays one game in memory, with no ledger, bus, process or clock, for tests that are told as given, when, then.

use std::sync::Arc;

use serde_json::Value;
use warren_api::GameApi;
use warren_events::{Draft, FAIL, Problem, Status, Verification, from_value};
use warren_host::Host;
use warren_protocol::{GameId, GameManifest, GameSummary, Next};

use crate::memory_archive::MemoryArchive;
use crate::{Answer, Context, Decision, Depth, Game, GameError, Job, Rules, Slice, TurnStart, verify};

/// Commands, queries and events are written as the JSON that they are on the wire.
pub struct Scenario<R: Rules> {
    rules: R,
    pub context: Context,
    archive: Arc<MemoryArchive>,
    /// The game as a ledger would have it. Absent until it has been created.
    manifest: Option<GameManifest>,
}

impl<R: Rules> Scenario<R> {
    pub fn new(rules: R) -> Self {
        let archive = Arc::new(MemoryArchive::default());
        let context = Context::new(GameId::default(), Host::offline(), archive.clone());
        Self { rules, context, archive, manifest: None }
    }

    /// Gives the events that the command leads to.
    pub async fn command(&mut self, command: Value) -> Result<Vec<Value>, Problem> {
        let command: <R::Api as GameApi>::Command = from_value(command)?;
        let game = self.game()?;
        let decide = |context| {
            let (rules, command, game) = (&self.rules, command.clone(), game.as_ref());
            async move { rules.decide(command, game, &context).await }
        };
        match self.context.with_enough_memory(decide).await? {
            Some(decision) => self.record(game.as_ref(), decision),
            None => Ok(Vec::new()),
        }
    }

    /// Plays a turn, and gives its events. A job is checkpointed after `slices` slices of `effort`, or when it ends.
    pub async fn turn(&mut self, slices: u32, effort: u64) -> Result<Vec<Value>, Problem> {
        let game = self.context.existing(self.game()?)?;
        let play = |context| {
            let (rules, game) = (&self.rules, &game);
            async move { play_turn(rules, game, slices, effort, &context).await }
        };
        let decision = self.context.with_enough_memory(play).await?;
        self.record(Some(&game), decision)
    }

    /// Gives the answer's bytes.
    pub async fn query(&self, query: Value) -> Result<Vec<u8>, Problem> {
        let query: <R::Api as GameApi>::Query = from_value(query)?;
        let game = self.game()?;
        let answer = |context| {
            let (query, game) = (query.clone(), game.as_ref());
            async move { self.rules.answer(query, game, &context).await }
        };
        match self.context.with_enough_memory(answer).await? {
            Answer::Bytes { pieces, .. } => Ok(pieces.concat()),
            Answer::Stored { blob, .. } => Ok(self.context.load(&blob).await?.into()),
        }
    }

    /// Fails the running game, as the ledger does when it gives up on a turn.
    pub fn fail(&mut self, reason: &str) {
        let draft = Draft::of(&serde_json::json!({"type": FAIL, "reason": reason}));
        let event = self.archive.append(R::Api::INFO.name, self.context.game_id, draft);
        let summary = &mut self.manifest_mut().summary;
        summary.status = Status::Failed;
        summary.reason = Some(reason.into());
        summary.sequence = event.sequence;
        summary.hash = event.hash;
    }

    pub async fn verify(&self, depth: Depth) -> Result<Verification, Problem> {
        verify(&self.rules, self.manifest.as_ref(), depth, &self.context).await
    }

    /// # Panics
    /// If the game has not been created.
    pub fn manifest(&self) -> &GameManifest {
        self.manifest.as_ref().expect("the game has been created")
    }

    /// For tampering with the stored game.
    ///
    /// # Panics
    /// If the game has not been created.
    pub fn manifest_mut(&mut self) -> &mut GameManifest {
        self.manifest.as_mut().expect("the game has been created")
    }

    fn game(&self) -> Result<Option<Game<R>>, Problem> {
        self.manifest.as_ref().map(|manifest| Game::read(&manifest.state, &manifest.summary)).transpose()
    }

    fn record(&mut self, before: Option<&Game<R>>, decision: Decision<R>) -> Result<Vec<Value>, Problem> {
        let (game, update) = Game::apply(before, decision)?;
        let events = update.events.iter().map(crate::game::json).collect();
        for draft in update.events {
            draft.check()?;
            self.archive.append(R::Api::INFO.name, self.context.game_id, draft);
        }
        let head = self.archive.last_event().expect("a game has an event");
        let (turn, reason) = match update.next {
            Next::Turn(turn) => (Some(turn), None),
            Next::Pause { reason } => (None, reason),
            _ => (None, None),
        };
        let summary = GameSummary {
            game_id: self.context.game_id,
            game: head.game,
            name: update.name.or_else(|| self.manifest.as_ref()?.summary.name.clone()),
            status: game.status,
            reason,
            sequence: head.sequence,
            hash: head.hash,
            created: head.created.clone(),
            updated: head.created,
            settings: game.settings_json(),
            result: game.result_json(),
            waiting_for: None,
            progress: update.progress,
        };
        let blobs = game.blobs().into_iter().collect();
        self.manifest = Some(GameManifest { summary, state: update.state, turn, blobs, keys: Vec::new() });
        Ok(events)
    }
}

async fn play_turn<R: Rules>(
    rules: &R,
    game: &Game<R>,
    slices: u32,
    effort: u64,
    context: &Context,
) -> Result<Decision<R>, GameError> {
    let mut job = match rules.start_turn(game, context).await? {
        TurnStart::Done(decision) => return Ok(decision),
        TurnStart::Job(job) => job,
    };
    let mut slices_done = 0;
    loop {
        slices_done += 1;
        match job.advance(game, effort, context).await? {
            Slice::NothingToSave => {}
            Slice::Advanced if slices_done < slices => {}
            Slice::Advanced | Slice::MustReport | Slice::Finished => return job.checkpoint(game, context).await,
        }
    }
}
