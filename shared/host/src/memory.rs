//! The memory budget. Work reserves what it will need before it allocates, and is refused if that is not free.

use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::sync::Notify;
use tokio::time::Instant;
use warren_events::Problem;

use crate::MIB;

/// The cache of blobs gets one part in this many of the budget, up to [`LARGEST_CACHE`].
const CACHE_SHARE: u64 = 8;
const LARGEST_CACHE: u64 = 512 * MIB;
/// A reservation of more than one part in this many counts as large.
const LARGE_SHARE: u64 = 32;
/// After someone has found no room, memory counts as short for this long.
const SHORTAGE_LASTS: Duration = Duration::from_secs(2);

/// What memory is wanted for. Large work may fill three quarters of the budget, and small requests seven eighths.
/// So large work cannot shut out small work, and requests cannot stop the games that are running.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Purpose {
    Request,
    Turn,
    /// A shard of a study. It counts as large work, and no other work makes way for it.
    Shard,
}

impl Purpose {
    /// How long to wait for room. A turn soon goes back to its queue, where its waiting holds up no other game.
    fn patience(self) -> Duration {
        match self {
            Self::Request => Duration::from_secs(2),
            Self::Turn | Self::Shard => Duration::from_millis(250),
        }
    }
}

/// Clones share one budget.
#[derive(Clone)]
pub struct Memory(Arc<Budget>);

struct Budget {
    /// As configured, with the cache.
    total_bytes: u64,
    usage: Mutex<Usage>,
    freed: Notify,
    ran_short: Notify,
}

#[derive(Default)]
struct Usage {
    reserved_bytes: u64,
    last_shortage: Option<Instant>,
}

/// Gives its memory back to the budget when it is dropped.
pub struct Reservation {
    memory: Memory,
    purpose: Purpose,
    bytes: u64,
}

impl Memory {
    pub fn new(total_bytes: u64) -> Self {
        Self(Arc::new(Budget { total_bytes, usage: Mutex::default(), freed: Notify::new(), ran_short: Notify::new() }))
    }

    /// Waits briefly for room. Fails as overloaded if there is none, or as past the limit if there never can be.
    pub async fn reserve(&self, bytes: u64, purpose: Purpose) -> Result<Reservation, Problem> {
        let mut reservation = self.empty_reservation(purpose);
        reservation.grow(bytes).await?;
        Ok(reservation)
    }

    pub fn empty_reservation(&self, purpose: Purpose) -> Reservation {
        Reservation { memory: self.clone(), purpose, bytes: 0 }
    }

    /// The part of the budget that is set aside for the cache of blobs.
    pub fn cache_bytes(&self) -> u64 {
        (self.0.total_bytes / CACHE_SHARE).min(LARGEST_CACHE)
    }

    /// The most that one piece of work can ever reserve.
    pub fn largest_reservation(&self) -> u64 {
        self.reservable_bytes() / 4 * 3
    }

    /// The most that one piece of work could reserve now.
    pub fn free_bytes(&self) -> u64 {
        self.largest_reservation().saturating_sub(self.0.usage.lock().reserved_bytes)
    }

    /// Whether some work has recently had to wait for memory. Long work then makes way for it.
    pub fn is_short(&self) -> bool {
        self.0.usage.lock().last_shortage.is_some_and(|time| time.elapsed() < SHORTAGE_LASTS)
    }

    /// Returns when some work next has to wait for memory.
    pub async fn shortage(&self) {
        self.0.ran_short.notified().await;
    }

    /// The refusal of work that needs more than [`largest_reservation`](Self::largest_reservation).
    pub fn past_limit(&self) -> Problem {
        let largest = self.largest_reservation() / MIB;
        let total = self.0.total_bytes / MIB;
        Problem::past_limit(format!(
            "the work needs more than {largest} MiB of memory, which is all that a budget of {total} MiB allows \
             (WARREN_MEMORY_MB)"
        ))
    }

    fn reservable_bytes(&self) -> u64 {
        self.0.total_bytes - self.cache_bytes()
    }

    /// How full the budget may be once a reservation of this size has been granted.
    fn ceiling(&self, bytes: u64, purpose: Purpose) -> u64 {
        let reservable = self.reservable_bytes();
        match purpose {
            _ if bytes > reservable / LARGE_SHARE => self.largest_reservation(),
            Purpose::Request => reservable / 8 * 7,
            Purpose::Turn => reservable,
            Purpose::Shard => self.largest_reservation(),
        }
    }
}

impl Reservation {
    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    /// Reserves more, waiting briefly for room.
    pub async fn grow(&mut self, more_bytes: u64) -> Result<(), Problem> {
        let budget = self.memory.0.clone();
        let give_up_at = Instant::now() + self.purpose.patience();
        loop {
            // Listen before looking, so that memory freed in between is not missed.
            let mut freed = pin!(budget.freed.notified());
            freed.as_mut().enable();
            match self.try_grow(more_bytes) {
                Err(no_room) if no_room.is_retryable() => {
                    tokio::time::timeout_at(give_up_at, freed).await.map_err(|_| no_room)?;
                }
                outcome => return outcome,
            }
        }
    }

    /// Reserves more if there is room now.
    pub fn try_grow(&mut self, more_bytes: u64) -> Result<(), Problem> {
        let wanted = self.bytes.saturating_add(more_bytes);
        if wanted > self.memory.largest_reservation() {
            return Err(self.memory.past_limit());
        }
        let budget = &self.memory.0;
        let mut usage = budget.usage.lock();
        if more_bytes > 0 && usage.reserved_bytes + more_bytes > self.memory.ceiling(wanted, self.purpose) {
            if self.purpose != Purpose::Shard {
                usage.last_shortage = Some(Instant::now());
                budget.ran_short.notify_waiters();
            }
            return Err(Problem::overloaded("there is not enough memory free (WARREN_MEMORY_MB); try again soon"));
        }
        usage.reserved_bytes += more_bytes;
        self.bytes = wanted;
        Ok(())
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        if self.bytes > 0 {
            self.memory.0.usage.lock().reserved_bytes -= self.bytes;
            self.memory.0.freed.notify_waiters();
        }
    }
}

#[cfg(test)]
mod tests {
    use warren_events::ProblemKind;

    use super::*;

    /// 896 MiB can be reserved, 672 of them by large work.
    fn budget() -> Memory {
        Memory::new(1024 * MIB)
    }

    async fn refusal(memory: &Memory, mib: u64, purpose: Purpose) -> Option<ProblemKind> {
        memory.reserve(mib * MIB, purpose).await.err().map(|problem| problem.kind)
    }

    #[tokio::test(start_paused = true)]
    async fn work_waits_for_memory_that_is_freed_soon() {
        let memory = budget();
        let first = memory.reserve(600 * MIB, Purpose::Request).await.unwrap();
        tokio::spawn(async move {
            tokio::time::sleep(Duration::from_secs(1)).await;
            drop(first);
        });
        assert_eq!(refusal(&memory, 600, Purpose::Request).await, None);
        assert!(memory.is_short());
        tokio::time::sleep(SHORTAGE_LASTS).await;
        assert!(!memory.is_short());
    }

    #[tokio::test(start_paused = true)]
    async fn work_that_can_never_fit_is_refused_at_once() {
        let began = Instant::now();
        assert_eq!(refusal(&budget(), 673, Purpose::Request).await, Some(ProblemKind::PastLimit));
        assert_eq!(began.elapsed(), Duration::ZERO);
    }

    #[tokio::test(start_paused = true)]
    async fn shards_leave_room_for_games_and_make_nothing_give_way() {
        let memory = budget();
        let _held = memory.reserve(672 * MIB, Purpose::Shard).await.unwrap();
        assert_eq!(refusal(&memory, 1, Purpose::Shard).await, Some(ProblemKind::Overloaded));
        assert!(!memory.is_short());
        assert_eq!(refusal(&memory, 1, Purpose::Turn).await, None);
    }

    #[tokio::test(start_paused = true)]
    async fn large_work_leaves_room_for_small_requests_and_those_leave_room_for_turns() {
        let memory = budget();
        let mut held = vec![memory.reserve(672 * MIB, Purpose::Turn).await.unwrap()];
        assert_eq!(refusal(&memory, 100, Purpose::Turn).await, Some(ProblemKind::Overloaded));

        while let Ok(small) = memory.reserve(4 * MIB, Purpose::Request).await {
            held.push(small);
        }
        assert_eq!(held.len(), 1 + 28);
        assert_eq!(refusal(&memory, 4, Purpose::Turn).await, None);
    }
}
