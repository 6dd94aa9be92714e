//! HashLife with more threads than the machine may have cores, so that they are interrupted at any point.

use std::collections::BTreeSet;
use std::sync::atomic::Ordering;
use std::sync::{Arc, Barrier};
use std::thread;

use super::HashLife;
use super::chunks::{CHUNK_WORDS, Stop, places};
use super::leaf::Leaf;
use super::nodes::{Id, LEAF_LEVEL};
use super::solver::WORK_BEFORE_THREADS;
use super::store::Store;
use super::table::hash;
use crate::engine::tests::{ACORN, GLIDER, drawn, general, pattern, stepped};
use crate::engine::{EngineError, Method, Options, Resources};
use crate::{CellStates, Pattern};

fn resources(threads: usize, memory_bytes: u64) -> Resources {
    let pool = (threads > 1).then(|| Arc::new(rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap()));
    Resources { pool: Arc::new(pool.into()), ..Resources::new(&Options { memory_bytes, ..Options::default() }) }
}

/// Acorns that grow into each other.
fn orchard(rule: &str) -> Pattern {
    let acorn = |index: i128| drawn(ACORN, index % 12 * 71 + index * index % 13, index / 12 * 67 + index % 5);
    pattern(rule, (0..144).flat_map(acorn))
}

fn hashed(start: &Pattern, mut generations: u128, most_work: u64, with: &Resources) -> Result<HashLife, EngineError> {
    let mut life = HashLife::past_thread_threshold(&general(start), with)?;
    while generations > 0 {
        generations -= life.stride(generations, most_work)?.unwrap_or(0);
    }
    Ok(life)
}

/// Eight threads add the same keys at once, half of them backwards, and stop together whenever the table must grow.
fn check_contention(keys: u64, hash_of: fn(Leaf) -> u64) {
    const THREADS: usize = 8;
    let key = |number: u64| -> Leaf { std::array::from_fn(|word| if word == 3 { number + 1 } else { 0 }) };
    let mut store = Store::new(&resources(1, 64 << 20)).unwrap();
    store.admit(THREADS);
    // Growing places nodes by their real hash, so made-up hashes need a table that is large from the start.
    let is_real_hash = hash_of(key(0)) == hash(key(0));
    if !is_real_hash {
        store.grow_table(LEAF_LEVEL, None).unwrap();
    }
    let mut ids: [Vec<Id>; THREADS] = Default::default();
    loop {
        let start = Barrier::new(THREADS);
        thread::scope(|scope| {
            for (thread, ids) in ids.iter_mut().enumerate() {
                let (store, start) = (&store, &start);
                scope.spawn(move || {
                    start.wait();
                    for turn in ids.len() as u64..keys {
                        let key = key(if thread % 2 == 0 { turn } else { keys - 1 - turn });
                        match store.find_or_add(thread, LEAF_LEVEL, key, hash_of(key)) {
                            Ok(id) => ids.push(id),
                            Err(stop) => return assert_eq!((stop, is_real_hash), (Stop::Crowded(LEAF_LEVEL), true)),
                        }
                        assert_eq!(store.nodes().key(ids[turn as usize]), key);
                    }
                });
            }
        });
        if ids.iter().all(|ids| ids.len() as u64 == keys) {
            break;
        }
        store.grow_table(LEAF_LEVEL, None).unwrap();
    }

    ids.iter_mut().skip(1).step_by(2).for_each(|backwards| backwards.reverse());
    assert!(ids.iter().all(|other| *other == ids[0]), "two threads have different nodes for one key");
    let chunks = store.chunks().of_level[LEAF_LEVEL as usize].clone();
    let all_places = chunks.into_iter().flat_map(|chunk| places(chunk, LEAF_LEVEL));
    let stored = BTreeSet::from_iter(all_places.filter(|&id| store.nodes().key(id) != Leaf::default()));
    assert_eq!(stored.len() as u64, keys);
    assert_eq!(stored, BTreeSet::from_iter(ids[0].iter().copied()));
}

#[test]
fn threads_that_add_the_same_nodes_get_the_same_ids() {
    check_contention(100_000, hash);
}

#[test]
fn threads_that_fight_over_one_bucket_lose_nothing() {
    // The last bucket, so that the search wraps, and one tag, so that every node is looked at.
    for _ in 0..20 {
        check_contention(300, |_| u64::MAX);
    }
}

#[test]
fn threads_pauses_and_collections_change_nothing() {
    const AMPLE: u64 = 1 << 30;
    const SCARCE: u64 = 6 << 20;
    for (rule, generations) in [("B3/S23", 1024), ("B38/S23", 1023)] {
        let start = orchard(rule);
        let expected = CellStates::from(stepped(&start, Method::Tiles, generations, &resources(1, AMPLE)));
        for (threads, memory_bytes, most_work) in [(1, SCARCE, 1), (2, AMPLE, u64::MAX), (7, AMPLE, 1), (5, SCARCE, 1)]
        {
            let life = hashed(&start, generations.into(), most_work, &resources(threads, memory_bytes)).unwrap();
            assert_eq!(life.board().unwrap().cells, expected, "{rule}, {threads} threads, {memory_bytes} bytes");
            // So the runs with scarce memory had to collect.
            let used_bytes = (life.store.chunks().end * CHUNK_WORDS * 8) as u64;
            assert_eq!(used_bytes > SCARCE, memory_bytes == AMPLE, "{used_bytes} bytes");
        }
    }
}

#[test]
fn only_long_strides_start_threads() {
    let resources = Resources::new(&Options::default());
    hashed(&pattern("B3/S23", drawn(GLIDER, 0, 0)), 1 << 60, u64::MAX, &resources).unwrap();
    assert!(resources.pool.get().is_none());
    hashed(&orchard("B3/S23"), 512, u64::MAX, &resources).unwrap();
    assert!(resources.pool.get().is_some());
}

#[test]
fn a_short_jump_starts_no_threads() {
    let resources = Resources::new(&Options::default());
    let mut life = HashLife::new(&general(&orchard("B3/S23")), &resources).unwrap();
    life.next_step = 20;
    assert_eq!(life.stride(1 << 20, WORK_BEFORE_THREADS / 2), Ok(None));
    assert!(resources.pool.get().is_none());
    assert_eq!(life.stride(1 << 20, WORK_BEFORE_THREADS), Ok(None));
    assert!(resources.pool.get().is_some());
}

#[test]
fn threads_run_out_of_memory_as_one_does() {
    for threads in [1, 4] {
        let outcome = hashed(&orchard("B23/S23"), 1 << 40, u64::MAX, &resources(threads, 1 << 20));
        assert_eq!(outcome.err(), Some(EngineError::Memory { limit_bytes: 1 << 20 }));
    }
}

#[test]
fn threads_stop_in_mid_stride_when_cancelled() {
    let start = orchard("B23/S23");
    let resources = resources(4, 1 << 30);
    let mut life = HashLife::past_thread_threshold(&general(&start), &resources).unwrap();
    // This stride would fill the memory, and then be shortened, long before it could end.
    life.next_step = 20;
    assert_eq!(life.stride(1 << 20, 20_000), Ok(None));
    thread::scope(|scope| {
        let stride = scope.spawn(|| life.stride(1 << 20, u64::MAX));
        thread::sleep(std::time::Duration::from_millis(20));
        resources.options.cancel.store(true, Ordering::Relaxed);
        assert_eq!(stride.join().unwrap(), Err(EngineError::Cancelled));
    });
    assert_eq!(life.step, 20);
}
