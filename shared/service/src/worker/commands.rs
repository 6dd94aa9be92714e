//! Obeying a command: decide and append, and if the game has moved on meanwhile, hold it still and decide again.

use std::sync::Arc;
use std::time::Duration;

use tracing::{info, instrument};
use uuid::Uuid;
use warren_events::ledger::{Action, Record, Request, Verdict};
use warren_events::service::Command;
use warren_events::{Problem, Summary, from_value, time};

use super::{Desk, GAME_LOCKS, Worker, standing};
use crate::Game;

/// Replicas that keep taking one game from each other wait up to this long, at random.
const MOST_JITTER_MS: u64 = 20;

impl<G: Game> Worker<G> {
    #[instrument(name = "command", skip_all, fields(service = self.role.service, game_id = %command.game_id))]
    pub(super) async fn obey(self: Arc<Self>, command: Command) -> Result<Summary, Problem> {
        match self.apply(&command).await {
            // A repeat is judged against its own effect, and so may be refused although it has worked.
            Err(refusal) if !refusal.is_passing() && !command.new_game => {
                let applied = self.client.read(Request::Applied { command: command.receipt.id }).await?;
                if applied { Ok(self.client.game(command.game_id).await?.summary) } else { Err(refusal) }
            }
            outcome => outcome,
        }
    }

    async fn apply(self: &Arc<Self>, command: &Command) -> Result<Summary, Problem> {
        let game_id = command.game_id;
        // Trying without a hold first means that a refused command never disturbs a running game.
        let record = if command.new_game { None } else { self.record(game_id).await? };
        if let Some(summary) = self.attempt(&self.command_desk(game_id, record.as_ref()), command, record).await? {
            return Ok(summary);
        }
        let _queued = self.game_locks[game_id.as_u128() as usize % GAME_LOCKS].lock().await;
        loop {
            let lease = Uuid::new_v4();
            let Verdict::Accepted(record) = self.client.change(game_id, Action::Hold { lease }).await? else {
                return Err(Problem::no_game(game_id));
            };
            let desk = self.command_desk(game_id, Some(&record));
            let outcome = self.under_lease(&desk, lease, self.attempt(&desk, command, Some(*record))).await;
            // Void if the command was appended. If it is lost, the hold lapses.
            self.client.post(game_id, Action::Release { lease }).await.ok();
            match outcome? {
                Some(summary) => return Ok(summary),
                None => tokio::time::sleep(Duration::from_millis(rand::random_range(0..MOST_JITTER_MS))).await,
            }
        }
    }

    fn command_desk(&self, game_id: Uuid, record: Option<&Record>) -> Arc<Desk> {
        Arc::new(Desk::new(&self.client, G::NAME, game_id, record.map(Record::head)))
    }

    /// `None` if the game moved on while we decided.
    async fn attempt(
        self: &Arc<Self>,
        desk: &Arc<Desk>,
        command: &Command,
        record: Option<Record>,
    ) -> Result<Option<Summary>, Problem> {
        let time_left = time::until(command.receipt.deadline);
        if time_left.is_zero() {
            return Err(Problem::interrupted());
        }
        let (unchanged, body) = (record.as_ref().map(|record| record.summary.clone()), command.body.clone());
        let deciding =
            self.think(desk, time_left, |game, context| game.command(from_value(body)?, standing(record)?, context));
        let decision = match deciding.await {
            Ok(Some(decision)) => decision,
            Ok(None) => return unchanged.map(Some).ok_or_else(|| Problem::no_game(command.game_id)),
            Err(problem) if problem == Problem::interrupted() && !time::until(command.receipt.deadline).is_zero() => {
                // The hold was lost, so the decision would have been stale.
                return Ok(None);
            }
            Err(problem) => return Err(problem),
        };
        let event = decision.events.first().map(|event| event.kind.clone());
        let mut proposal = desk.proposal(decision);
        proposal.command = Some(command.receipt.clone());
        match self.client.change(command.game_id, Action::Append(proposal)).await? {
            Verdict::Accepted(record) => {
                event.inspect(|event| info!(event, "recorded"));
                Ok(Some(record.summary))
            }
            Verdict::Stale => Ok(None),
            Verdict::Deleted => Err(Problem::conflict(format!("game {} has been deleted", command.game_id))),
        }
    }
}
