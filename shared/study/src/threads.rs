//! Runs a study on the threads of this process. The calling thread coordinates.

use std::num::NonZero;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, ScopedJoinHandle};
use std::time::{Duration, Instant};

use crate::coordinator::Coordinator;
use crate::shard::{Shard, play_shard};
use crate::study::Study;

const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);

struct Played<Tally> {
    shard: Shard,
    tally: Tally,
    time: Duration,
}

/// How many threads play shards when `setting` are asked for. 0 asks for one for each core.
pub fn thread_count(setting: usize) -> usize {
    if setting == 0 { thread::available_parallelism().map_or(1, NonZero::get) } else { setting }
}

/// Gives the tally of the whole study or, if it is cancelled, of its first plays.
///
/// `threads` is as for [`thread_count`]. `on_progress` gets the plays done and the plays expected, at least ten
/// times a second.
pub fn run<S: Study>(
    study: &S,
    new_engine: impl Fn() -> S::Engine + Sync,
    threads: usize,
    cancel: &AtomicBool,
    mut on_progress: impl FnMut(u64, u64),
) -> S::Tally {
    let threads = thread_count(threads);
    let mut coordinator = Coordinator::new(study.clone(), S::Tally::default());
    let (shard_sender, shards) = mpsc::channel();
    let shards = Mutex::new(shards);
    let (answer_sender, answers) = mpsc::channel();
    thread::scope(|scope| {
        let start_player = |_| scope.spawn(|| play_shards::<S>(&new_engine, &shards, &answer_sender, cancel));
        let players: Vec<_> = (0..threads).map(start_player).collect();
        // A player that ends early has been cancelled or has panicked, and its shard will never be answered.
        let must_stop = || cancel.load(Ordering::Relaxed) || players.iter().any(ScopedJoinHandle::is_finished);
        while !coordinator.is_finished() && !must_stop() {
            while let Some(shard) = coordinator.next_shard(threads) {
                shard_sender.send(shard).expect("the receiver outlives the threads");
            }
            if let Ok(Played { shard, tally, time }) = answers.recv_timeout(PROGRESS_INTERVAL) {
                coordinator.accept(&shard, tally, time);
            }
            on_progress(coordinator.done(), coordinator.expected_plays());
        }
        drop(shard_sender);
    });
    coordinator.into_tally()
}

fn play_shards<S: Study>(
    new_engine: impl Fn() -> S::Engine,
    shards: &Mutex<Receiver<Shard>>,
    answers: &Sender<Played<S::Tally>>,
    cancel: &AtomicBool,
) {
    let next_shard = || shards.lock().expect("no holder of the lock panics").recv();
    let mut engine = None;
    while let Ok(shard) = next_shard() {
        let engine = engine.get_or_insert_with(&new_engine);
        let began = Instant::now();
        let Ok(tally) = play_shard::<S>(engine, &shard.plays, cancel, || began.elapsed()) else { return };
        answers.send(Played { shard, tally, time: began.elapsed() }).expect("the receiver outlives the threads");
    }
}
