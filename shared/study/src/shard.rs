//! The piece of a study that one thread plays at a time.

use std::sync::atomic::AtomicBool;
use std::time::Duration;

use crate::study::{Cancelled, Plays, Study};

/// Long enough that sending a shard and merging its tally cost next to nothing, and short enough that little is lost
/// with a worker, and that studies which share a queue take turns often.
pub(crate) const WANTED_TIME: Duration = Duration::from_millis(400);
/// A shard's size comes from what earlier plays cost, and its own may cost far more.
const TIME_TO_STOP: Duration = Duration::from_secs(1);

#[derive(Clone, Debug, PartialEq)]
pub struct Shard {
    /// Of its first play.
    pub position: u64,
    pub plays: Plays,
}

/// Gives the tally of all the plays, or only of the first ones if they take too long. It plays at least one.
///
/// `elapsed` is the time since the shard began.
pub fn play_shard<S: Study>(
    engine: &mut S::Engine,
    plays: &Plays,
    cancel: &AtomicBool,
    elapsed: impl Fn() -> Duration,
) -> Result<S::Tally, Cancelled> {
    let mut tally = S::Tally::default();
    S::play(engine, &plays.part(0, 1), &mut tally, cancel)?;
    let mut played = 1;
    while played < plays.count() && elapsed() < TIME_TO_STOP {
        // Doubling needs few calls, and at worst takes about twice the time allowed.
        let next = plays.part(played, played);
        S::play(engine, &next, &mut tally, cancel)?;
        played += next.count();
    }
    Ok(tally)
}
