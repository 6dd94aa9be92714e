//! A group of changes, applied in order to the rows that they name. Pure: the store fills it and writes it back.

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use warren_events::time::Millis;
use warren_events::{BlobId, Draft, Problem, Status};
use warren_protocol::{
    Action, ChainId, Change, CommandId, GameId, GiveBackReason, Next, Proposal, Receipt, TraceParent, Verdict, limits,
};

use crate::backlog::{Backlog, Fate};
use crate::effects::{Content, Effects, Inputs};
use crate::game_row::{GameRow, NewGame};
use crate::schedule::Stale;
use crate::stored_game::StoredGame;
use crate::turn_trace::{Cause, TurnTrace};

/// What the database held for the batch.
#[derive(Default)]
pub struct Loaded {
    pub games: BTreeMap<GameId, StoredGame>,
    /// The `updated_at` column of each game.
    pub updated_at: HashMap<GameId, Millis>,
    pub receipts: HashMap<CommandId, StoredReceipt>,
    pub blobs: HashSet<BlobId>,
}

pub struct StoredReceipt {
    pub game_id: GameId,
    pub fingerprint: Option<String>,
}

/// What the store is to write, beside the new events in [`Effects`].
#[derive(Default)]
pub struct Writes {
    pub changed_games: BTreeSet<GameId>,
    /// Games whose old row is to go, because they have been imported or created again.
    pub replaced_games: Vec<GameId>,
    pub receipts: Vec<(GameId, Receipt)>,
    /// In order.
    pub blob_uses: Vec<(GameId, BlobUse)>,
    pub dropped_chains: Vec<DroppedChain>,
    /// Imported chains that a game has now.
    pub adopted_chains: Vec<ChainId>,
    /// How far other games have been announced. They go along so that they need no sync of their own.
    pub marks: Vec<Backlog>,
}

/// A chain that no game has any longer.
pub struct DroppedChain {
    pub backlog: Backlog,
    /// Absent if its game's row was damaged.
    pub last_sequence: Option<u64>,
}

pub enum BlobUse {
    Keep(BlobId),
    Release(BlobId),
}

pub struct Batch {
    pub loaded: Loaded,
    pub inputs: Inputs,
    pub effects: Effects,
    pub writes: Writes,
    /// How many more games may start running.
    room: u64,
    pub started_games: u64,
    /// The queue and sending time of each turn that a worker has taken.
    pub taken_turns: Vec<(String, Millis)>,
    /// The kind of game of each proposal that came too late.
    pub stale_proposals: Vec<String>,
}

#[derive(Debug, PartialEq)]
pub enum Outcome {
    /// Holds the game concerned, which for a repeated creation is the one that was created first.
    Accepted(GameId),
    Stale,
    Deleted,
}

/// Refuses what no service should send, before it can reach a routing key or a chain. A turn's bad proposal is not
/// refused, but replaced by a change that fails its game.
pub fn check(change: Change) -> Result<Change, Problem> {
    if let Action::Rename { name: Some(name) } = &change.action {
        limits::check_display_name(name)?;
    }
    let Action::Append(proposal) = &change.action else { return Ok(change) };
    match (check_proposal(proposal), proposal.after, &proposal.command) {
        (Ok(()), ..) => Ok(change),
        // Playing the turn again would only bring the same proposal, so the turn is given back as impossible.
        (Err(problem), Some(head), None) => {
            let reason = GiveBackReason::Impossible { message: problem.detail };
            Ok(Change { action: Action::GiveBack { ticket: head.ticket, reason }, ..change })
        }
        (Err(problem), ..) => Err(problem),
    }
}

fn check_proposal(proposal: &Proposal) -> Result<(), Problem> {
    let update = &proposal.update;
    limits::check_name(&proposal.game)?;
    if let Next::Turn(turn) = &update.next {
        limits::check_name(&turn.service)?;
    }
    update.name.iter().try_for_each(|name| limits::check_display_name(name))?;
    limits::check_json("state", &update.state)?;
    update.settings.iter().try_for_each(|settings| limits::check_json("settings", settings))?;
    update.result.iter().try_for_each(|result| limits::check_json("result", result))?;
    if proposal.after.is_none() && (update.events.is_empty() || update.next == Next::Continue) {
        return Err(Problem::bad_input("a new game needs an event, and has no turn to continue"));
    }
    update.events.iter().try_for_each(Draft::check)
}

impl Batch {
    pub fn new(loaded: Loaded, inputs: Inputs, room: u64) -> Self {
        Self {
            loaded,
            inputs,
            effects: Effects::default(),
            writes: Writes::default(),
            room,
            started_games: 0,
            taken_turns: Vec::new(),
            stale_proposals: Vec::new(),
        }
    }

    pub fn apply(&mut self, Change { game_id, action, traceparent }: Change) -> Result<Outcome, Problem> {
        let cause = Cause::of(&action);
        let first_announcement = self.effects.announcements.len();
        let outcome = self.apply_action(game_id, action);
        self.carry_trace(game_id, cause, traceparent, first_announcement);
        outcome
    }

    fn apply_action(&mut self, game_id: GameId, action: Action) -> Result<Outcome, Problem> {
        // Only a retry needs this, but it cannot be asked once the row is borrowed.
        let room_check = self.check_room();
        let (row, action) = match (self.loaded.games.get_mut(&game_id), action) {
            (_, Action::Append(proposal)) => return self.append(game_id, *proposal),
            (None, _) | (Some(StoredGame::Deleted), Action::Delete) => return Err(Problem::no_game(game_id.0)),
            (Some(StoredGame::Deleted), _) => return Ok(Outcome::Deleted),
            (Some(_), Action::Delete) => {
                self.delete(game_id, "was deleted");
                return Ok(Outcome::Deleted);
            }
            (Some(StoredGame::Damaged(_)), Action::Claim { .. } | Action::Renew { .. }) => return Ok(Outcome::Stale),
            (Some(StoredGame::Damaged(damaged)), _) => return Err(damaged.problem()),
            (Some(StoredGame::Live(row)), action) => (row, action),
        };
        let (inputs, effects) = (&self.inputs, &mut self.effects);
        let applied = match action {
            Action::Claim { ticket, lease } => {
                let place_in_queue = row.schedule.place_in_queue();
                let claimed = row.claim(ticket, lease, inputs, effects);
                self.taken_turns.extend(place_in_queue.filter(|_| claimed.is_ok()));
                claimed
            }
            Action::Hold { lease } => {
                row.schedule.hold(lease, inputs);
                Ok(())
            }
            Action::Renew { lease } => row.schedule.renew(lease, inputs),
            Action::GiveBack { ticket, reason } => row.give_back(ticket, reason, inputs, effects),
            Action::Retry => {
                check_can_retry(row)?;
                room_check?;
                row.retry(inputs, effects);
                self.started_games += 1;
                Ok(())
            }
            Action::Watch => {
                row.watched_at = inputs.now;
                Ok(())
            }
            Action::Rename { name } => {
                row.name = name;
                Ok(())
            }
            Action::Append(_) | Action::Delete => unreachable!("handled above"),
        };
        // Even a stale change may have changed the count of attempts.
        self.writes.changed_games.insert(game_id);
        Ok(match applied {
            Ok(()) => Outcome::Accepted(game_id),
            Err(Stale) => Outcome::Stale,
        })
    }

    /// What to tell a sender that is waiting.
    pub fn verdict(&self, outcome: Outcome) -> Verdict {
        match outcome {
            Outcome::Accepted(game_id) => {
                let record = self.loaded.games.get(&game_id).and_then(|game| game.record(self.inputs.now));
                record.map_or(Verdict::Deleted, |record| Verdict::Accepted(record.into()))
            }
            Outcome::Stale => Verdict::Stale,
            Outcome::Deleted => Verdict::Deleted,
        }
    }

    /// Queues a game's turn again if it is still overdue. Returns whether it did.
    pub fn resend(&mut self, game_id: GameId) -> bool {
        // Writing the row also brings its columns up to date, so that the sweep meets a damaged one only once.
        self.writes.changed_games.insert(game_id);
        let Some(StoredGame::Live(row)) = self.loaded.games.get_mut(&game_id) else { return false };
        let first_announcement = self.effects.announcements.len();
        let resent = row.resend(&self.inputs, &mut self.effects);
        self.carry_trace(game_id, Cause::Scheduling, None, first_announcement);
        resent.is_ok()
    }

    /// Deletes a game if retention still applies to it, now that its row is locked. Returns whether it did.
    pub fn expire(&mut self, game_id: GameId, cutoff: Millis) -> bool {
        let is_spared = match self.loaded.games.get(&game_id) {
            Some(StoredGame::Live(row)) => row.pinned || row.status == Status::Running,
            Some(StoredGame::Damaged(damaged)) => damaged.columns.pinned,
            Some(StoredGame::Deleted) | None => true,
        };
        let has_expired = !is_spared && self.loaded.updated_at[&game_id] < cutoff;
        if has_expired {
            self.delete(game_id, "was deleted, being past its retention");
        }
        has_expired
    }

    /// Fails a game whose next event collides with one that is stored already.
    pub fn fail_broken_chain(&mut self, game_id: GameId, reason: &str) {
        if let Some(StoredGame::Live(row)) = self.loaded.games.get_mut(&game_id) {
            row.fail_without_event(reason, &self.inputs, &mut self.effects);
            self.writes.changed_games.insert(game_id);
        }
    }

    /// Refuses to start another game past the limit.
    pub fn check_room(&self) -> Result<(), Problem> {
        if self.started_games < self.room {
            return Ok(());
        }
        Err(Problem::overloaded(
            "as many games are running as the limit allows (WARREN_MAX_RUNNING_GAMES); try again soon",
        ))
    }

    /// Refuses to keep a blob that has been cleaned up.
    pub fn check_blobs(&self, keep: &[BlobId]) -> Result<(), Problem> {
        match keep.iter().find(|id| !self.loaded.blobs.contains(id)) {
            Some(missing) => Err(Problem::unavailable(format!("the upload {missing} is no longer there; try again"))),
            None => Ok(()),
        }
    }

    /// Does nothing if there is a receipt with that id.
    pub fn add_receipt(&mut self, game_id: GameId, receipt: Receipt) {
        if let Entry::Vacant(entry) = self.loaded.receipts.entry(receipt.id) {
            entry.insert(StoredReceipt { game_id, fingerprint: receipt.fingerprint.clone() });
            self.writes.receipts.push((game_id, receipt));
        }
    }

    fn append(&mut self, game_id: GameId, proposal: Proposal) -> Result<Outcome, Problem> {
        if let Some(receipt) = &proposal.command
            && let Some(game_id) = self.applied_before(receipt)?
        {
            return Ok(Outcome::Accepted(game_id));
        }
        let was_running = match self.loaded.games.get(&game_id) {
            Some(StoredGame::Live(row)) => row.status == Status::Running,
            Some(StoredGame::Damaged(damaged)) => return Err(damaged.problem()),
            Some(StoredGame::Deleted) if !proposal.pin => return Ok(Outcome::Deleted),
            Some(StoredGame::Deleted) | None => false,
        };
        let starts = proposal.command.is_some() && !was_running && proposal.update.next.status() == Status::Running;
        if starts {
            self.check_room()?;
        }
        self.check_blobs(&proposal.update.keep)?;

        let game = proposal.game.clone();
        let receipt = proposal.command.clone();
        let kept = proposal.update.keep.iter().cloned().map(BlobUse::Keep);
        let released = proposal.update.release.iter().cloned().map(BlobUse::Release);
        let blob_uses: Vec<_> = kept.chain(released).map(|blob_use| (game_id, blob_use)).collect();
        if self.append_to_row(game_id, proposal).is_err() {
            self.stale_proposals.push(game);
            return Ok(Outcome::Stale);
        }
        self.writes.changed_games.insert(game_id);
        self.writes.blob_uses.extend(blob_uses);
        self.started_games += u64::from(starts);
        if let Some(receipt) = receipt {
            self.add_receipt(game_id, receipt);
        }
        Ok(Outcome::Accepted(game_id))
    }

    fn append_to_row(&mut self, game_id: GameId, proposal: Proposal) -> Result<(), Stale> {
        let Proposal { game, after, command, update, pin } = proposal;
        let (inputs, effects) = (&self.inputs, &mut self.effects);
        let chain_id = match (self.loaded.games.get_mut(&game_id), after) {
            (Some(StoredGame::Live(row)), Some(after)) => {
                let taken_turn = row.schedule.place_in_queue().filter(|_| command.is_none());
                row.pinned |= pin;
                if command.is_some() {
                    row.watched_at = inputs.now;
                }
                row.append(after, update, inputs, effects)?;
                self.taken_turns.extend(taken_turn);
                return Ok(());
            }
            (None, None) => ChainId(game_id.0),
            (Some(StoredGame::Deleted), None) => {
                self.writes.replaced_games.push(game_id);
                // Some of the deleted game's events may still be there, under the game's id.
                ChainId(inputs.random.uuid())
            }
            _ => return Err(Stale),
        };
        let row = GameRow::create(NewGame { game: &game, game_id, chain_id, pinned: pin }, update, inputs, effects);
        self.loaded.games.insert(game_id, StoredGame::Live(row.into()));
        Ok(())
    }

    /// `what_happened` is for the log.
    fn delete(&mut self, game_id: GameId, what_happened: &str) {
        let (game, backlog, last_sequence) = match self.loaded.games.insert(game_id, StoredGame::Deleted) {
            Some(StoredGame::Live(row)) => (row.head.game.clone(), row.backlog(), Some(row.head.sequence)),
            Some(StoredGame::Damaged(damaged)) => ("damaged".into(), damaged.backlog(), None),
            Some(StoredGame::Deleted) | None => return,
        };
        let backlog = Backlog { fate: Fate::Deleted { game: game.clone() }, ..backlog };
        self.writes.changed_games.insert(game_id);
        self.writes.dropped_chains.push(DroppedChain { backlog: backlog.clone(), last_sequence });
        let subject = if last_sequence.is_some() { format!("a game of {game}") } else { "a damaged game".into() };
        self.effects.log(game_id, format!("{subject} {what_happened}"));
        self.effects.announce(Content::Deleted { backlog, game });
    }

    /// Puts a change's trace on the announcements that it has made, which start at `first`, and on its game's turn.
    fn carry_trace(&mut self, game_id: GameId, cause: Cause, mut traceparent: Option<TraceParent>, first: usize) {
        let announcements = &mut self.effects.announcements[first..];
        // A change that was stale, or a repeat, has made none, and leaves the trace alone.
        if announcements.is_empty() {
            return;
        }
        if let Some(StoredGame::Live(row)) = self.loaded.games.get_mut(&game_id) {
            let trace = TurnTrace::after(row.trace.take(), cause, traceparent);
            // A worker that keeps its turn also keeps its trace, so a trace can only end where a turn begins.
            let begins_turn = announcements.iter().any(|announcement| announcement.turn_queue().is_some());
            let trace = trace.filter(|trace| !(begins_turn && trace.has_lapsed()));
            traceparent = trace.as_ref().map(|trace| trace.traceparent.clone());
            row.trace = trace.filter(|_| row.status == Status::Running);
        }
        for announcement in announcements {
            announcement.traceparent = traceparent.clone();
        }
    }

    /// The game that this command has been applied to, if it has.
    fn applied_before(&self, receipt: &Receipt) -> Result<Option<GameId>, Problem> {
        match self.loaded.receipts.get(&receipt.id) {
            Some(stored) if stored.fingerprint == receipt.fingerprint => Ok(Some(stored.game_id)),
            Some(StoredReceipt { game_id, .. }) => Err(Problem::conflict(format!(
                "this Idempotency-Key was used for another request, which made game {game_id}"
            ))),
            None if self.inputs.now > receipt.deadline => Err(Problem::interrupted()),
            None => Ok(None),
        }
    }
}

fn check_can_retry(row: &GameRow) -> Result<(), Problem> {
    if row.status == Status::Failed && row.schedule.turn().is_some() {
        return Ok(());
    }
    let (game_id, status) = (row.game_id(), row.status.as_str());
    Err(Problem::conflict(format!("game {game_id} is {status}; only a failed game can be retried")))
}

#[cfg(test)]
mod tests;
