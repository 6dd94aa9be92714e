//! A group of changes, judged in order against the rows that they name. Pure: the store fills it and writes it back.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::sync::LazyLock;

use prometheus::IntCounterVec;
use serde_json::Value;
use uuid::Uuid;
use warren_events::ledger::{Action, Change, MAX_STATE_BYTES, Next, Proposal, Receipt};
use warren_events::time::Millis;
use warren_events::{BlobId, Draft, Problem, ProblemKind, Status};
use warren_service::{admin, topology};

use crate::game_row::{Announcement, GameRow, Moment, Stale};

static STALE: LazyLock<IntCounterVec> =
    LazyLock::new(|| admin::counter("warren_stale_proposals_total", "Proposals that came too late", &["game"]));

/// What the database held for the batch.
#[derive(Default)]
pub struct Loaded {
    /// `None` is a tombstone.
    pub games: BTreeMap<Uuid, Option<GameRow>>,
    /// The game and fingerprint of each command that has been applied.
    pub receipts: HashMap<Uuid, (Uuid, Option<String>)>,
    pub blobs: HashSet<BlobId>,
}

pub struct Batch<'a> {
    pub loaded: Loaded,
    pub moment: Moment<'a>,
    /// How many more games may start.
    room: u64,
    pub started: u64,
    pub changed: BTreeSet<Uuid>,
    /// Deleted games that an import has brought back.
    pub revived: Vec<Uuid>,
    pub new_receipts: Vec<(Uuid, Receipt)>,
    /// In order: whether the game now keeps the blob.
    pub blob_uses: Vec<(Uuid, BlobId, bool)>,
    /// The queue and sending time of each turn that a worker has taken.
    pub taken: Vec<(String, Millis)>,
}

pub enum Outcome {
    /// Holds the game concerned, which for a repeated creation is the first one.
    Accepted(Uuid),
    Stale,
    Deleted,
}

/// Refuses what no service should send, before it can reach a routing key or a chain.
pub fn checked(change: Change) -> Result<Change, Problem> {
    let Action::Append(proposal) = &change.action else { return Ok(change) };
    match (check(proposal), proposal.after, &proposal.command) {
        (Ok(()), ..) => Ok(change),
        // Sending the turn again would only bring the same proposal.
        (Err(problem), Some(head), None) => {
            Ok(Change { action: Action::Fault { ticket: head.ticket, reason: problem.detail, fatal: true }, ..change })
        }
        (Err(problem), ..) => Err(problem),
    }
}

fn check(proposal: &Proposal) -> Result<(), Problem> {
    let decision = &proposal.decision;
    let service = if let Next::Turn(turn) = &decision.next { Some(turn.service.as_str()) } else { None };
    check_routable(&proposal.game, service, &decision.state)?;
    if proposal.after.is_none() && (decision.events.is_empty() || decision.next == Next::Continue) {
        return Err(Problem::bad_input("a new game needs an event, and has no turn to continue"));
    }
    decision.events.iter().try_for_each(Draft::check)
}

/// The names become words of a routing key, and the state a header.
pub fn check_routable(game: &str, service: Option<&str>, state: &Value) -> Result<(), Problem> {
    if !service.into_iter().chain([game]).all(topology::is_word) {
        return Err(Problem::bad_input("games and services are named in lower-case letters, digits and hyphens"));
    }
    if state.to_string().len() > MAX_STATE_BYTES {
        return Err(Problem::bad_input(format!("a game's state is at most {MAX_STATE_BYTES} bytes")));
    }
    Ok(())
}

impl<'a> Batch<'a> {
    pub fn new(loaded: Loaded, moment: Moment<'a>, room: u64) -> Self {
        let (changed, revived, new_receipts, blob_uses, taken) = Default::default();
        Self { loaded, moment, room, started: 0, changed, revived, new_receipts, blob_uses, taken }
    }

    pub fn apply(&mut self, Change { game_id, action }: Change) -> Result<Outcome, Problem> {
        let moment = &mut self.moment;
        let (row, action) = match (self.loaded.games.get_mut(&game_id), action) {
            (_, Action::Append(proposal)) => return self.append(game_id, *proposal),
            (None, _) | (Some(None), Action::Delete) => return Err(Problem::no_game(game_id)),
            (Some(None), _) => return Ok(Outcome::Deleted),
            (Some(Some(row)), action) => (row, action),
        };
        self.changed.insert(game_id);
        let done = match action {
            Action::Claim { ticket, lease } => {
                let waiting = in_queue(row);
                row.claim(ticket, lease, moment).map(|()| self.taken.extend(waiting))
            }
            Action::Renew { lease } => row.renew(lease, moment),
            Action::Release { lease } => row.release(lease, moment),
            Action::Promote { ticket } => row.promote(ticket, moment),
            Action::Fault { ticket, reason, fatal } => row.fault(ticket, reason, fatal, moment),
            Action::Resend { ticket } => row.resend(ticket, moment),
            Action::Retry => Ok(row.retry(moment)?),
            Action::Hold { lease } => {
                row.lease(lease, moment);
                Ok(())
            }
            Action::Watch => {
                row.attend(moment.now);
                Ok(())
            }
            Action::Delete => {
                moment.announcements.push(Announcement::Deleted { game: row.head.game.clone(), game_id });
                self.loaded.games.insert(game_id, None);
                Ok(())
            }
            Action::Append(_) => unreachable!("handled above"),
        };
        Ok(done.map_or(Outcome::Stale, |()| Outcome::Accepted(game_id)))
    }

    fn append(&mut self, game_id: Uuid, proposal: Proposal) -> Result<Outcome, Problem> {
        let Proposal { game, after, command, mut decision } = proposal;
        if let Some(receipt) = &command
            && let Some(first) = self.first_time(receipt)?
        {
            return Ok(Outcome::Accepted(first));
        }
        let was_running = match self.loaded.games.get(&game_id) {
            Some(None) => return Ok(Outcome::Deleted),
            Some(Some(row)) => row.status == Status::Running,
            None => false,
        };
        let starts = command.is_some() && !was_running && decision.next.status() == Status::Running;
        self.admit(starts, &decision.keep)?;
        let (keep, release) = (std::mem::take(&mut decision.keep), std::mem::take(&mut decision.release));
        let appended = match (self.loaded.games.get_mut(&game_id).and_then(Option::as_mut), after) {
            (Some(row), Some(after)) => {
                let waiting = in_queue(row).filter(|_| command.is_none());
                if command.is_some() {
                    row.attend(self.moment.now);
                }
                row.append(after, decision, &mut self.moment).map(|()| self.taken.extend(waiting))
            }
            (None, None) => GameRow::open(&game, game_id, decision, &mut self.moment)
                .map(|row| drop(self.loaded.games.insert(game_id, Some(row))))
                .ok_or(Stale),
            _ => Err(Stale),
        };
        if appended.is_err() {
            STALE.with_label_values(&[&game]).inc();
            return Ok(Outcome::Stale);
        }
        self.changed.insert(game_id);
        self.started += u64::from(starts);
        let (kept, released) = (keep.into_iter().map(|id| (id, true)), release.into_iter().map(|id| (id, false)));
        self.blob_uses.extend(kept.chain(released).map(|(id, kept)| (game_id, id, kept)));
        if let Some(receipt) = command {
            self.loaded.receipts.insert(receipt.id, (game_id, receipt.fingerprint.clone()));
            self.new_receipts.push((game_id, receipt));
        }
        Ok(Outcome::Accepted(game_id))
    }

    /// Refuses a game that would start past the limit, or keep a blob that has been collected.
    pub fn admit(&self, starts: bool, keep: &[BlobId]) -> Result<(), Problem> {
        if starts && self.started >= self.room {
            let detail = "as many games are running as the limit allows (WARREN_MAX_RUNNING_GAMES); try again soon";
            return Err(Problem::new(ProblemKind::Overloaded, detail));
        }
        match keep.iter().find(|id| !self.loaded.blobs.contains(id)) {
            Some(missing) => Err(Problem::unavailable(format!("the upload {missing} is no longer there; try again"))),
            None => Ok(()),
        }
    }

    /// The game that this command was applied to before, if it was.
    fn first_time(&self, receipt: &Receipt) -> Result<Option<Uuid>, Problem> {
        match self.loaded.receipts.get(&receipt.id) {
            Some((game_id, fingerprint)) if *fingerprint == receipt.fingerprint => Ok(Some(*game_id)),
            Some((game_id, _)) => Err(Problem::conflict(format!(
                "this Idempotency-Key was used for another request, which made game {game_id}"
            ))),
            None if self.moment.now > receipt.deadline => Err(Problem::interrupted()),
            None => Ok(None),
        }
    }
}

fn in_queue(row: &GameRow) -> Option<(String, Millis)> {
    row.turn().filter(|turn| !turn.leased).map(|turn| (turn.queue(), turn.sent_at))
}
