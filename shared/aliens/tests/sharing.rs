//! Invasions share the threads of the process.

mod common;

use std::sync::Barrier;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::channel;
use std::thread;
use std::time::Duration;

use common::{finish, generated, square, start};
use warren_aliens::{Rules, Settings};

const THREADS: usize = 2;

#[test]
fn endless_slices_do_not_hold_up_another_invasion() {
    let map = generated(square(20, 1));
    let peaceful = |max_moves| Settings { fight_at: u32::MAX, max_moves, ..Settings::new(8192, Rules::CitiesMove, 1) };
    let cancel = AtomicBool::new(false);
    let ready = Barrier::new(THREADS + 1);
    let (sender, finished) = channel();
    let outcome = thread::scope(|scope| {
        for _ in 0..THREADS {
            scope.spawn(|| {
                let mut endless = start(&map, peaceful(1_000_000_000), THREADS);
                ready.wait();
                endless.advance(u32::MAX, &cancel)
            });
        }
        ready.wait();
        // Long enough to need the pool several times.
        scope.spawn(|| sender.send(finish(start(&map, peaceful(2000), THREADS)).outcome()));
        let outcome = finished.recv_timeout(Duration::from_secs(60));
        cancel.store(true, Ordering::Relaxed);
        outcome
    });
    assert_eq!(outcome.unwrap().rounds, 2000);
}
