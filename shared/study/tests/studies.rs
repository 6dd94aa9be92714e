//! A study whose tally lists its plays, so that any gap, repeat or change of order shows.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use warren_study::{Cancelled, Coordinator, Plays, Study, play_shard, run};

type Tally = Vec<(u64, u64)>;

/// Like a search, it names its third batch only once the first two are complete.
#[derive(Clone)]
struct Listing {
    plays_per_batch: u64,
}

/// The index of a play that panics.
type Engine = Option<u64>;

impl Listing {
    fn all_plays(&self) -> Tally {
        (0..3).flat_map(|parameter| (10..10 + self.plays_per_batch).map(move |index| (parameter, index))).collect()
    }
}

impl Study for Listing {
    type Tally = Tally;
    type Engine = Engine;

    fn batches(&self, tally: &Tally) -> Vec<Plays> {
        let known = if Self::plays_in(tally) < 2 * self.plays_per_batch { 2 } else { 3 };
        (0..known).map(|parameter| Plays { parameter, indices: 10..10 + self.plays_per_batch }).collect()
    }

    fn expected_plays(&self, _: &Tally) -> u64 {
        3 * self.plays_per_batch
    }

    fn play(fatal_play: &mut Engine, plays: &Plays, tally: &mut Tally, cancel: &AtomicBool) -> Result<(), Cancelled> {
        assert!(fatal_play.is_none_or(|index| !plays.indices.contains(&index)));
        if cancel.load(Ordering::Relaxed) {
            return Err(Cancelled);
        }
        tally.extend(plays.indices.clone().map(|index| (plays.parameter, index)));
        Ok(())
    }

    fn merge(tally: &mut Tally, later: &Tally) {
        tally.extend(later);
    }

    fn plays_in(tally: &Tally) -> u64 {
        tally.len() as u64
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 64, failure_persistence: None, ..Default::default() })]

    #[test]
    fn the_tally_is_of_the_first_plays_whatever_the_order_speed_and_restarts(
        plays_per_batch in 1..300u64,
        threads in 1..5usize,
        fates in prop::collection::vec((any::<Index>(), 0..1500u64), 1..40),
        restart_at in 0..30usize,
    ) {
        let study = Listing { plays_per_batch };
        let all_plays = study.all_plays();
        let mut coordinator = Coordinator::new(study.clone(), Tally::new());
        let mut shards_out = Vec::new();
        for (step, (which, ms)) in fates.iter().cycle().enumerate() {
            if step == restart_at {
                coordinator = Coordinator::new(study.clone(), coordinator.into_tally());
                shards_out.clear();
            }
            if coordinator.is_finished() {
                break;
            }
            shards_out.extend(std::iter::from_fn(|| coordinator.next_shard(threads)));
            prop_assert!((1..=2 * threads).contains(&shards_out.len()));

            let shard = shards_out.remove(which.index(shards_out.len()));
            let time = Duration::from_millis(*ms);
            let tally = play_shard::<Listing>(&mut None, &shard.plays, &AtomicBool::new(false), || time).unwrap();
            coordinator.accept(&shard, tally, time / 100);
            prop_assert!(all_plays.starts_with(coordinator.tally()));
        }
        prop_assert_eq!(coordinator.into_tally(), all_plays);
    }
}

#[test]
fn a_shard_that_takes_too_long_is_cut_short() {
    let plays = Plays { parameter: 7, indices: 5..100 };
    let play = |elapsed| play_shard::<Listing>(&mut None, &plays, &AtomicBool::new(false), || elapsed).unwrap();
    assert_eq!(play(Duration::from_secs(5)), [(7, 5)]);
    assert_eq!(play(Duration::ZERO).len(), 95);
}

#[test]
fn any_number_of_threads_gives_the_same_tally_and_reports_its_progress() {
    let study = Listing { plays_per_batch: 5_000 };
    for threads in [0, 1, 3] {
        let mut progress = Vec::new();
        let tally = run(&study, || None, threads, &AtomicBool::new(false), |done, total| progress.push((done, total)));
        assert_eq!(tally, study.all_plays());
        assert!(progress.is_sorted());
        assert_eq!(progress.last(), Some(&(15_000, 15_000)));
    }
}

#[test]
fn a_cancelled_study_gives_its_first_plays() {
    let study = Listing { plays_per_batch: 5_000 };
    let cancel = AtomicBool::new(false);
    let tally = run(&study, || None, 2, &cancel, |done, _| cancel.store(done >= 100, Ordering::Relaxed));
    assert!((100..15_000).contains(&tally.len()));
    assert!(study.all_plays().starts_with(&tally));
}

#[test]
#[should_panic(expected = "a scoped thread panicked")]
fn a_panic_on_one_thread_ends_the_run() {
    run(&Listing { plays_per_batch: 100 }, || Some(50), 2, &AtomicBool::new(false), |_, _| {});
}
