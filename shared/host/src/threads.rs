//! The thread budget: how many computations run at once, and which of them wait for each other.

use std::num::NonZero;
use std::sync::Arc;
use std::time::Duration;

use thread_priority::ThreadPriority;
use tokio::runtime::{Handle, RuntimeFlavor};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::{Cancel, CancelReason};

/// A computation that is still running after this long is slow work.
const QUICK_TIME: Duration = Duration::from_millis(100);
const SLOW_SLOTS_PER_CORE: usize = 4;
/// On a scale from 0 to 99. On Linux it is `nice` 10, which gets a tenth of a core that other work wants too.
const LOW_PRIORITY: u8 = 22;

/// A kind of work. Each has its own slots, so work of one kind never waits for work of another.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Lane {
    /// Commands and queries.
    Request,
    /// Turns that are done in one go, such as a generation of a paced game.
    Turn,
    /// The first slices of a job, which may turn out to be short.
    NewJob,
    /// Slices of long jobs. The worker limits how many of those it has.
    LongJob,
    /// Shards of studies. The worker limits how many of those it has.
    Shard,
    /// Hashing and compressing one chunk of a blob.
    Blob,
}

/// Clones share their slots.
#[derive(Clone)]
pub struct Threads(Arc<Kind>);

enum Kind {
    Real { request: Slots, turn: Slots, new_job: Slots, blob: Slots },
    Simulated { computation_time: Duration, database_runtime: Handle },
    Callers,
}

/// Every computation starts in a quick slot. If it proves slow, it moves to a slow slot or is cancelled, so a quick
/// slot is always free again soon.
struct Slots {
    quick: Arc<Semaphore>,
    slow: Arc<Semaphore>,
}

impl Threads {
    pub(crate) fn real() -> Self {
        let cores = std::thread::available_parallelism().map_or(1, NonZero::get).max(2);
        let slots = || Slots {
            quick: Arc::new(Semaphore::new(cores)),
            slow: Arc::new(Semaphore::new(SLOW_SLOTS_PER_CORE * cores)),
        };
        Self(Arc::new(Kind::Real { request: slots(), turn: slots(), new_job: slots(), blob: slots() }))
    }

    pub(crate) fn simulated(computation_time: Duration, database_runtime: Handle) -> Self {
        Self(Arc::new(Kind::Simulated { computation_time, database_runtime }))
    }

    pub(crate) fn callers() -> Self {
        Self(Arc::new(Kind::Callers))
    }

    /// Waits for a slot, and runs `work`, which should poll `cancel`.
    ///
    /// The calling task does nothing else meanwhile, so timers that cancel the work belong in another task.
    pub async fn compute<T>(&self, lane: Lane, cancel: &Cancel, work: impl FnOnce() -> T) -> T {
        let slots = match (&*self.0, lane) {
            (Kind::Callers, _) => return work(),
            (Kind::Simulated { computation_time, .. }, _) => {
                tokio::time::sleep(*computation_time).await;
                return work();
            }
            (Kind::Real { .. }, Lane::LongJob | Lane::Shard) => return block_this_thread(work),
            (Kind::Real { request, .. }, Lane::Request) => request,
            (Kind::Real { turn, .. }, Lane::Turn) => turn,
            (Kind::Real { new_job, .. }, Lane::NewJob) => new_job,
            (Kind::Real { blob, .. }, Lane::Blob) => blob,
        };
        let quick_slot = slots.quick.clone().acquire_owned().await.expect("the semaphore is never closed");
        let holder = tokio::spawn(hold_slot(quick_slot, slots.slow.clone(), cancel.clone()));
        let _free_the_slot = tokio_util::task::AbortOnDropHandle::new(holder);
        block_this_thread(work)
    }

    /// Runs a shard so that the operating system prefers any other work to it.
    pub async fn compute_at_low_priority<T: Send>(&self, cancel: &Cancel, work: impl FnOnce() -> T + Send) -> T {
        match &*self.0 {
            Kind::Real { .. } => block_this_thread(|| on_low_priority_thread(work)),
            Kind::Simulated { .. } | Kind::Callers => self.compute(Lane::Shard, cancel, work).await,
        }
    }

    /// Awaits work that is done on the database driver's threads. A simulation stands still until it is done, so that
    /// the speed of those threads has no say in what happens next.
    pub async fn wait_for_database<T>(&self, work: impl Future<Output = T>) -> T {
        match &*self.0 {
            Kind::Simulated { database_runtime, .. } => {
                let _entered = database_runtime.enter();
                futures::executor::block_on(tokio::task::unconstrained(work))
            }
            Kind::Real { .. } | Kind::Callers => work.await,
        }
    }
}

/// Holds a slot until it is aborted, swapping the quick one for a slow one when the time comes.
async fn hold_slot(mut slot: OwnedSemaphorePermit, slow_slots: Arc<Semaphore>, cancel: Cancel) {
    tokio::time::sleep(QUICK_TIME).await;
    match slow_slots.try_acquire_owned() {
        Ok(slow_slot) => slot = slow_slot,
        Err(_) => cancel.cancel(CancelReason::NoThread),
    }
    std::future::pending::<()>().await;
    drop(slot);
}

/// It takes a thread of its own, since a thread may not raise its priority again.
fn on_low_priority_thread<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    let priority = ThreadPriority::Crossplatform(LOW_PRIORITY.try_into().expect("it is on the scale"));
    let lower_priority_and_work = || {
        // This fails if the whole process has a lower priority still, which is as good.
        priority.set_for_current().ok();
        work()
    };
    std::thread::scope(|scope| scope.spawn(lower_priority_and_work).join())
        .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

/// Tokio moves its other tasks to another thread first, so heartbeats and timers go on.
fn block_this_thread<T>(work: impl FnOnce() -> T) -> T {
    match Handle::current().runtime_flavor() {
        RuntimeFlavor::MultiThread => tokio::task::block_in_place(work),
        _ => work(),
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    /// The 19th field of `stat`, of which the second is the thread's name in brackets.
    fn niceness() -> i32 {
        let stat = std::fs::read_to_string("/proc/thread-self/stat").unwrap();
        stat.rsplit_once(") ").unwrap().1.split(' ').nth(16).unwrap().parse().unwrap()
    }

    #[tokio::test]
    async fn only_the_shard_has_a_low_priority() {
        let before = niceness();
        assert_eq!(Threads::real().compute_at_low_priority(&Cancel::default(), niceness).await, before.max(10));
        assert_eq!(niceness(), before);
    }
}
