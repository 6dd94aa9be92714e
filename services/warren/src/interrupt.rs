//! Ctrl-C. The first one cancels the work in hand, if the command has set a cancel flag. Otherwise it ends the process.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Once, OnceLock};

use crate::terminal;

/// What shells report for a program that Ctrl-C ended.
pub const EXIT_STATUS: u8 = 130;

static CANCEL_FLAG: OnceLock<Arc<AtomicBool>> = OnceLock::new();

/// From now on, Ctrl-C sets this flag. Only the first call in a process has an effect.
pub fn set_cancel_flag(flag: &Arc<AtomicBool>) {
    CANCEL_FLAG.get_or_init(|| flag.clone());
    install_handler();
}

/// May be called more than once.
pub fn install_handler() {
    static INSTALLED: Once = Once::new();
    INSTALLED.call_once(|| {
        // If the handler cannot be installed, Ctrl-C still ends the process.
        let _ = ctrlc::set_handler(on_ctrl_c);
    });
}

fn on_ctrl_c() {
    if let Some(flag) = CANCEL_FLAG.get() {
        let was_cancelled = flag.swap(true, Ordering::Relaxed);
        if !was_cancelled {
            return;
        }
    }
    // `exit` runs no destructors, so a progress line would stay on the screen.
    terminal::clear_stderr_line();
    std::process::exit(EXIT_STATUS.into());
}
