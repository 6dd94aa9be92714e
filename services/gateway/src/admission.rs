//! Limits the requests in flight, so that a crowd is told 429 soon and does not wait in ever longer queues.
//!
//! Each kind of request has its own slots, so one overloaded game leaves the others alone. Stops need no slot.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use warren_api::GAMES;
use warren_events::Problem;

const REQUESTS_IN_FLIGHT: usize = 512;
/// Each import has a thread of its own.
const IMPORTS_IN_FLIGHT: usize = 16;
/// Each export holds some memory for as long as its client takes to read it.
const EXPORTS_IN_FLIGHT: usize = 32;
const LONGEST_WAIT: Duration = Duration::from_secs(1);

pub struct Admission {
    games: Vec<Slots>,
    /// For requests that only the ledger answers.
    pub ledger: Slots,
    pub classic: Slots,
    pub imports: Slots,
    pub exports: Slots,
}

pub struct Slots {
    /// As the refusal names these requests.
    name: &'static str,
    free: Arc<Semaphore>,
}

/// Is given back when it is dropped.
pub type Slot = OwnedSemaphorePermit;

impl Admission {
    pub fn new() -> Self {
        Self {
            games: GAMES.iter().map(|game| Slots::new(game.name, REQUESTS_IN_FLIGHT)).collect(),
            ledger: Slots::new("ledger", REQUESTS_IN_FLIGHT),
            classic: Slots::new("classic", REQUESTS_IN_FLIGHT),
            imports: Slots::new("import", IMPORTS_IN_FLIGHT),
            exports: Slots::new("export", EXPORTS_IN_FLIGHT),
        }
    }

    /// Games that are not known here, which only an import can bring, share the ledger's slots.
    pub fn game(&self, name: &str) -> &Slots {
        self.games.iter().find(|slots| slots.name == name).unwrap_or(&self.ledger)
    }
}

impl Slots {
    fn new(name: &'static str, count: usize) -> Self {
        Self { name, free: Arc::new(Semaphore::new(count)) }
    }

    pub async fn take(&self) -> Result<Slot, Problem> {
        match tokio::time::timeout(LONGEST_WAIT, self.free.clone().acquire_owned()).await {
            Ok(slot) => Ok(slot.expect("the semaphore is never closed")),
            Err(_) => {
                Err(Problem::overloaded(format!("too many {} requests are under way; try again soon", self.name)))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use futures::future::try_join_all;
    use tokio::time::Instant;
    use warren_events::ProblemKind;

    use super::*;

    #[tokio::test(start_paused = true)]
    async fn a_full_game_refuses_after_a_short_wait_and_leaves_the_others_alone() {
        let admission = Admission::new();
        let mut taken = try_join_all((0..REQUESTS_IN_FLIGHT).map(|_| admission.game("life").take())).await.unwrap();

        let began = Instant::now();
        assert_eq!(admission.game("life").take().await.unwrap_err().kind, ProblemKind::Overloaded);
        assert_eq!(began.elapsed(), LONGEST_WAIT);
        assert!(admission.game("three").take().await.is_ok());

        taken.pop();
        assert!(admission.game("life").take().await.is_ok());
    }
}
