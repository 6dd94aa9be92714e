//! The waits that the ledger and the workers must agree on.

use std::time::Duration;

#[derive(Clone, Copy, Debug)]
pub struct Timing {
    /// A job that is not done after this moves to the long queue. A slice of a job takes about half of this.
    pub short_turn: Duration,
    /// How often a worker renews a lease. A job keeps its slot for at least twice this, even while others wait.
    pub renewal: Duration,
    /// A lease lapses this long after its last renewal.
    pub lease: Duration,
    /// An unclaimed turn with no answer after this may be sent again. Doubles with each resend, up to four times this.
    pub overdue: Duration,
    /// How often the ledger looks for overdue turns.
    pub sweep: Duration,
    /// How long to wait for the ledger's answer.
    pub ledger_answer: Duration,
    /// Between tries, while something is down.
    pub retry: Duration,
}

impl Default for Timing {
    fn default() -> Self {
        Self {
            short_turn: Duration::from_millis(100),
            renewal: Duration::from_secs(1),
            lease: Duration::from_secs(5),
            overdue: Duration::from_secs(2),
            sweep: Duration::from_millis(500),
            ledger_answer: Duration::from_secs(8),
            retry: Duration::from_millis(250),
        }
    }
}
