//! Decides what to publish when, so that every event reaches the broker at least once and in its chain's order. Pure:
//! the `announcer` does the publishing and the reading, and reports back.
//!
//! One rule gives the order. A message is published only if each one before it has been confirmed, or is on its way on
//! this ledger's own connection. So a game does not wait for confirmations while all is well. After a failure, after a
//! restart, or when another ledger had the game last, there is a gap, which is first filled from the database.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use warren_protocol::ChainId;

use crate::backlog::{Backlog, Fate};
use crate::outgoing::{LoneTurn, Outgoing};

const EVENTS_PER_READ: u32 = 128;
/// As many as the database has connections for reading.
const MOST_READS: usize = 4;
/// No more is read while this much that was read is unconfirmed. That bounds memory however long the backlogs are, and
/// keeps them from crowding out the turns of other games.
const MOST_BACKLOG_BYTES: usize = 1 << 20;
/// What a message counts for beside its body.
const MESSAGE_OVERHEAD_BYTES: usize = 1 << 10;
/// The broker refuses a message if one queue does, though all the others have it. So each further try gives those a
/// repeat, and after this many a chain's refusals count as confirmations.
const TRIES_AFTER_A_REFUSAL: u32 = 2;

#[derive(Default)]
pub struct Outbox {
    /// A chain is tracked until the database shows all of it as announced.
    chains: BTreeMap<ChainId, Chain>,
    /// Chains with a gap in front of a new event. They are read first.
    urgent: ChainQueue,
    /// Other chains with a gap. They take turns, a page at a time.
    waiting: ChainQueue,
    /// How many reads of the database are under way.
    reads: usize,
    /// Of the messages that were read from the database, and are on their way to the broker.
    backlog_bytes: usize,
    broker: Broker,
    /// No two chains share an epoch, so one that is forgotten and tracked again cannot repeat one.
    last_epoch: u64,
    steps: Vec<Step>,
    /// For the next commit to take along.
    marks: Vec<Backlog>,
}

/// First in, first out, and with no chain in it twice.
#[derive(Default)]
struct ChainQueue {
    order: VecDeque<ChainId>,
    members: BTreeSet<ChainId>,
}

#[derive(Default, PartialEq)]
enum Broker {
    #[default]
    Answers,
    /// A publish has timed out. A blocked broker still delivers it later, so retries would pile up repeats. Until the
    /// broker answers, only one event is sent at each tick.
    Silent { may_probe: bool },
}

struct Chain {
    /// What the database holds, as far as we know.
    stored: Backlog,
    /// The position to publish next.
    next: u64,
    unconfirmed: BTreeSet<u64>,
    /// Changes at each failure, so that the outcomes of earlier publishes are ignored.
    epoch: u64,
    /// How many publishes have been refused since the chain last moved forward by a confirmation.
    refusals: u32,
    gap: Gap,
    /// The latest new message, with its position, while it waits for the gap in front of it to be filled.
    held: Option<(u64, Outgoing)>,
    /// Whether it has had a new message since marks were last collected.
    has_moved: bool,
}

/// A gap is messages of a chain that must be read from the database before any later one can be published.
#[derive(PartialEq)]
enum Gap {
    None,
    /// It is queued at the next tick, or by the chain's next event.
    AfterFailure,
    /// It is queued only at the next tick, so that a fast game does not use up its tries at once.
    AfterRefusal,
    Queued,
    BeingRead,
}

pub enum Step {
    /// Report the outcome to [`Outbox::settle`].
    Publish(Attempt, Outgoing),
    SendTurn(LoneTurn),
}

pub struct Attempt {
    chain_id: ChainId,
    position: u64,
    epoch: u64,
    backlog_bytes: usize,
}

#[derive(Clone, Copy)]
pub enum Outcome {
    Confirmed,
    Refused,
    /// It may have arrived or not.
    Unknown,
}

/// Asks for the first messages of a backlog. Report them to [`Outbox::add_page`].
pub struct Read {
    pub backlog: Backlog,
    pub most_events: u32,
}

pub struct Page {
    /// With their positions. Events that are damaged or missing are left out.
    pub messages: Vec<(u64, Outgoing)>,
    /// The position after the last one that was looked for.
    pub end: u64,
}

impl ChainQueue {
    fn push_back(&mut self, chain_id: ChainId) {
        if self.members.insert(chain_id) {
            self.order.push_back(chain_id);
        }
    }

    fn pop_front(&mut self) -> Option<ChainId> {
        let chain_id = self.order.pop_front()?;
        self.members.remove(&chain_id);
        Some(chain_id)
    }
}

impl Chain {
    /// The broker has confirmed every position before this.
    fn confirmed(&self) -> u64 {
        self.unconfirmed.first().copied().unwrap_or(self.next)
    }

    fn update_stored(&mut self, backlog: Backlog) {
        self.stored.announced = self.stored.announced.max(backlog.announced);
        self.stored.recorded = self.stored.recorded.max(backlog.recorded);
        if backlog.fate != Fate::Kept {
            self.stored.fate = backlog.fate;
        }
        // Another ledger may have got further than we have.
        self.next = self.next.max(backlog.announced);
        self.unconfirmed.retain(|&position| position >= backlog.announced);
    }

    fn publish(&mut self, position: u64, outgoing: Outgoing, backlog_bytes: usize) -> Step {
        if position >= self.next {
            self.unconfirmed.insert(position);
            self.next = position + 1;
        }
        Step::Publish(Attempt { chain_id: self.stored.chain_id, position, epoch: self.epoch, backlog_bytes }, outgoing)
    }

    /// Lets the turn go ahead alone. Its event is read from the database when its time comes.
    fn release_turn(&mut self) -> Option<Step> {
        let (_, outgoing) = self.held.take()?;
        outgoing.into_turn().map(Step::SendTurn)
    }

    fn mark(&self) -> Option<Backlog> {
        let announced = self.confirmed();
        (announced > self.stored.announced).then(|| Backlog { announced, ..self.stored.clone() })
    }
}

/// Publishing.
impl Outbox {
    /// Takes a message that has just been committed. It is the last of its backlog.
    pub fn add_message(&mut self, backlog: Backlog, outgoing: Outgoing) {
        let chain_id = backlog.chain_id;
        let position = backlog.end() - 1;
        let chain = Self::track(&mut self.chains, &mut self.last_epoch, backlog);
        chain.has_moved = true;
        if position <= chain.next {
            self.steps.push(chain.publish(position, outgoing, 0));
            return;
        }
        // A later event makes the turn of an earlier one useless.
        if chain.held.as_ref().is_none_or(|(held, _)| *held < position) {
            chain.held = Some((position, outgoing));
        }
        match chain.gap {
            Gap::BeingRead => {}
            Gap::AfterRefusal => self.steps.extend(chain.release_turn()),
            Gap::None | Gap::AfterFailure | Gap::Queued => {
                chain.gap = Gap::Queued;
                self.urgent.push_back(chain_id);
            }
        }
    }

    /// Takes a backlog that may have been left by a ledger that died.
    pub fn add_backlog(&mut self, backlog: Backlog) {
        let chain = Self::track(&mut self.chains, &mut self.last_epoch, backlog);
        if chain.gap == Gap::None && chain.next < chain.stored.end() {
            chain.gap = Gap::Queued;
            self.waiting.push_back(chain.stored.chain_id);
        }
    }

    /// Tries again what has failed, and sees to it that no turn is held for long.
    pub fn tick(&mut self) {
        for (&chain_id, chain) in &mut self.chains {
            self.steps.extend(chain.release_turn());
            if matches!(chain.gap, Gap::AfterFailure | Gap::AfterRefusal) {
                chain.gap = Gap::Queued;
                self.waiting.push_back(chain_id);
            }
        }
        if let Broker::Silent { may_probe } = &mut self.broker {
            *may_probe = self.reads == 0 && self.backlog_bytes == 0;
        }
    }

    pub fn next_read(&mut self) -> Option<Read> {
        if self.backlog_bytes >= MOST_BACKLOG_BYTES || self.broker == (Broker::Silent { may_probe: false }) {
            self.stop_holding_turns();
            return None;
        }
        while self.reads < MOST_READS {
            let chain_id = self.urgent.pop_front().or_else(|| self.waiting.pop_front())?;
            let Some(chain) = self.chains.get_mut(&chain_id).filter(|chain| chain.gap == Gap::Queued) else { continue };
            chain.gap = Gap::BeingRead;
            self.reads += 1;
            let mut most_events = EVENTS_PER_READ;
            if let Broker::Silent { may_probe } = &mut self.broker {
                *may_probe = false;
                most_events = 1;
            }
            return Some(Read { backlog: Backlog { announced: chain.next, ..chain.stored.clone() }, most_events });
        }
        None
    }

    /// `page` is `None` if the database failed.
    pub fn add_page(&mut self, read: &Read, page: Option<Page>) {
        self.reads -= 1;
        let chain_id = read.backlog.chain_id;
        // A failure during the read may have opened a gap in front of the page.
        let still_fits = |chain: &&mut Chain| chain.gap == Gap::BeingRead && read.backlog.announced <= chain.next;
        let Some(chain) = self.chains.get_mut(&chain_id).filter(still_fits) else { return };
        let Some(page) = page else {
            chain.gap = Gap::AfterFailure;
            self.steps.extend(chain.release_turn());
            return;
        };

        for (position, stored) in page.messages {
            if position < chain.next {
                continue;
            }
            let held = chain.held.take_if(|(held, _)| *held == position);
            let outgoing = held.map_or(stored, |(_, held)| held);
            let bytes = outgoing.message.body.len() + MESSAGE_OVERHEAD_BYTES;
            self.backlog_bytes += bytes;
            self.steps.push(chain.publish(position, outgoing, bytes));
        }
        chain.next = chain.next.max(page.end);
        if let Some((position, outgoing)) = chain.held.take_if(|(held, _)| *held <= chain.next) {
            self.steps.push(chain.publish(position, outgoing, 0));
        }
        self.steps.extend(chain.release_turn());
        if chain.next < chain.stored.end() {
            chain.gap = Gap::Queued;
            self.waiting.push_back(chain_id);
        } else {
            chain.gap = Gap::None;
        }
    }

    pub fn take_steps(&mut self) -> Vec<Step> {
        std::mem::take(&mut self.steps)
    }

    /// False if an earlier message has failed since the attempt was decided on. It must then not be made.
    pub fn is_current(&self, attempt: &Attempt) -> bool {
        self.chains.get(&attempt.chain_id).is_some_and(|chain| chain.epoch == attempt.epoch)
    }

    pub fn settle(&mut self, attempt: Attempt, outcome: Outcome) {
        self.backlog_bytes -= attempt.backlog_bytes;
        let Some(chain) = self.chains.get_mut(&attempt.chain_id).filter(|chain| chain.epoch == attempt.epoch) else {
            return;
        };
        let is_done = match outcome {
            Outcome::Confirmed => {
                if attempt.position == chain.confirmed() {
                    chain.refusals = 0;
                }
                true
            }
            Outcome::Refused => {
                chain.refusals = chain.refusals.saturating_add(1);
                chain.refusals > TRIES_AFTER_A_REFUSAL
            }
            Outcome::Unknown => false,
        };
        self.broker = match outcome {
            Outcome::Confirmed | Outcome::Refused => Broker::Answers,
            Outcome::Unknown => Broker::Silent { may_probe: false },
        };
        if is_done {
            chain.unconfirmed.remove(&attempt.position);
            return;
        }
        self.last_epoch += 1;
        chain.epoch = self.last_epoch;
        chain.next = chain.confirmed();
        chain.unconfirmed.clear();
        // A chain that is in line for a read keeps its place.
        if chain.gap != Gap::Queued {
            chain.gap = if matches!(outcome, Outcome::Refused) { Gap::AfterRefusal } else { Gap::AfterFailure };
        }
        self.steps.extend(chain.release_turn());
    }

    fn stop_holding_turns(&mut self) {
        while let Some(chain_id) = self.urgent.pop_front() {
            self.steps.extend(self.chains.get_mut(&chain_id).and_then(Chain::release_turn));
            self.waiting.push_back(chain_id);
        }
    }

    fn track<'a>(chains: &'a mut BTreeMap<ChainId, Chain>, last_epoch: &mut u64, backlog: Backlog) -> &'a mut Chain {
        let chain = chains.entry(backlog.chain_id).or_insert_with(|| {
            *last_epoch += 1;
            Chain {
                stored: backlog.clone(),
                next: backlog.announced,
                unconfirmed: BTreeSet::new(),
                epoch: *last_epoch,
                refusals: 0,
                gap: Gap::None,
                held: None,
                has_moved: false,
            }
        });
        chain.update_stored(backlog);
        chain
    }
}

/// Telling the database, by marks.
impl Outbox {
    /// For a row that is being written anyway.
    pub fn confirmed(&self, chain_id: ChainId) -> u64 {
        self.chains.get(&chain_id).map_or(0, Chain::confirmed)
    }

    /// Forgets the chains that are done, and collects the marks of those with no new message since the last call. A
    /// busy chain needs no mark, since its count is saved with its next event.
    pub fn collect_marks(&mut self) {
        self.chains.retain(|_, chain| chain.has_moved || chain.held.is_some() || !chain.stored.is_empty());
        self.marks.clear();
        for chain in self.chains.values_mut() {
            if !chain.has_moved {
                self.marks.extend(chain.mark());
            }
            chain.has_moved = false;
        }
    }

    pub fn has_marks(&self) -> bool {
        !self.marks.is_empty()
    }

    /// If they are not saved after all, they are collected again.
    pub fn take_marks(&mut self) -> Vec<Backlog> {
        std::mem::take(&mut self.marks)
    }

    pub fn note_saved(&mut self, marks: Vec<Backlog>) {
        for mark in marks {
            if let Some(chain) = self.chains.get_mut(&mark.chain_id) {
                chain.update_stored(mark);
            }
        }
    }

    /// For a ledger that is stopping.
    pub fn all_marks(&self) -> Vec<Backlog> {
        self.chains.values().filter_map(Chain::mark).collect()
    }
}

#[cfg(test)]
mod tests;
