//! Ctrl-C. It cancels the work in hand, if that can be cancelled. Otherwise, or the second time, it ends the process.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Once, OnceLock};

use crate::progress;

/// What shells report for a program that Ctrl-C ended.
pub const EXIT_STATUS: u8 = 130;

static CANCEL: OnceLock<Arc<AtomicBool>> = OnceLock::new();

/// From now on, Ctrl-C sets this flag. A process has one such flag.
pub fn cancels(flag: &Arc<AtomicBool>) {
    CANCEL.get_or_init(|| flag.clone());
    listen();
}

pub fn listen() {
    static LISTENING: Once = Once::new();
    let handler = || {
        if CANCEL.get().is_none_or(|cancel| cancel.swap(true, Ordering::Relaxed)) {
            progress::wipe();
            std::process::exit(EXIT_STATUS.into());
        }
    };
    // Without a handler, Ctrl-C still ends the process.
    LISTENING.call_once(|| drop(ctrlc::set_handler(handler)));
}
