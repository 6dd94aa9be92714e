//! Decides whether a message that has failed is tried again, and how soon.

use std::time::Duration;

use tokio::time::Instant;
use warren_events::{Problem, ProblemKind};

const FIRST_PAUSE: Duration = Duration::from_millis(250);
const LONGEST_PAUSE: Duration = Duration::from_secs(2);
/// Work that outlasts its deadline this often is too long in itself, and would hold its place in the inbox for ever.
const MOST_TIMEOUTS: u32 = 3;
/// Longer than any pause, so that another gateway has tried the moves that it holds.
const OTHER_GATEWAYS_TIME: Duration = Duration::from_secs(3);

#[derive(Default)]
pub struct Retries {
    last_pause: Duration,
    timeouts: u32,
    /// The latest refusal of a move, and since when it has been given.
    refusal: Option<(Problem, Instant)>,
}

impl Retries {
    /// `None` if the problem is final.
    pub fn pause_after(&mut self, problem: &Problem) -> Option<Duration> {
        if problem.kind == ProblemKind::Interrupted {
            self.timeouts += 1;
        }
        if !problem.is_retryable() || self.timeouts >= MOST_TIMEOUTS {
            return None;
        }
        self.refusal = None;
        self.last_pause = (self.last_pause * 2).clamp(FIRST_PAUSE, LONGEST_PAUSE);
        Some(self.last_pause)
    }

    /// For a refused move, when another gateway may still hold the move before it. The refusal names the game's last
    /// value, so one that stays the same shows that the game has stood still, and is final.
    pub fn pause_for_other_gateways(&mut self, problem: &Problem) -> Option<Duration> {
        self.refusal.take_if(|(refusal, _)| refusal != problem);
        let (_, since) = self.refusal.get_or_insert_with(|| (problem.clone(), Instant::now()));
        (since.elapsed() < OTHER_GATEWAYS_TIME).then_some(FIRST_PAUSE)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pauses_ms(problem: &Problem, tries: usize) -> Vec<Option<u128>> {
        let mut retries = Retries::default();
        (0..tries).map(|_| retries.pause_after(problem).map(|pause| pause.as_millis())).collect()
    }

    #[test]
    fn an_outage_is_waited_out_but_a_refusal_or_a_third_timeout_is_final() {
        let growing = [250, 500, 1_000, 2_000, 2_000].map(Some);
        assert_eq!(pauses_ms(&Problem::unavailable("down"), 5), growing);
        assert_eq!(pauses_ms(&Problem::overloaded("busy"), 5), growing);
        assert_eq!(pauses_ms(&Problem::interrupted(), 3), [Some(250), Some(500), None]);
        assert_eq!(pauses_ms(&Problem::bad_input("wrong"), 1), [None]);
    }

    #[tokio::test(start_paused = true)]
    async fn a_move_is_tried_again_for_as_long_as_its_game_moves_on() {
        let mut retries = Retries::default();
        for value in [100, 33, 11] {
            let refusal = Problem::bad_input(format!("the move after {value} is another"));
            assert!(retries.pause_for_other_gateways(&refusal).is_some());
            tokio::time::advance(OTHER_GATEWAYS_TIME).await;
            assert_eq!(retries.pause_for_other_gateways(&refusal), None);
        }
    }
}
