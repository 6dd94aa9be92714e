//! The keys that control an animation. They come from the terminal itself, since standard input may be the pattern.

use std::fs::File;
use std::io::Read;

#[cfg(unix)]
use nix::sys::termios::{LocalFlags, SetArg, SpecialCharacterIndices, Termios, tcgetattr, tcsetattr};
#[cfg(unix)]
use nix::unistd::{getpgrp, tcgetpgrp};

pub enum Key {
    Pause,
    Quit,
}

/// While it lives, keys arrive one by one and are not shown. Ctrl-C works as ever.
pub struct Keyboard {
    terminal: File,
    #[cfg(unix)]
    usual_mode: Termios,
}

impl Keyboard {
    /// `None` without a terminal, or in the background, where touching the terminal would stop the process.
    #[cfg(unix)]
    pub fn open() -> Option<Self> {
        let terminal = File::open("/dev/tty").ok()?;
        if tcgetpgrp(&terminal).ok()? != getpgrp() {
            return None;
        }
        let usual_mode = tcgetattr(&terminal).ok()?;
        let mut mode = usual_mode.clone();
        mode.local_flags.remove(LocalFlags::ICANON | LocalFlags::ECHO);
        // With both at 0, a read never waits.
        mode.control_chars[SpecialCharacterIndices::VMIN as usize] = 0;
        mode.control_chars[SpecialCharacterIndices::VTIME as usize] = 0;
        tcsetattr(&terminal, SetArg::TCSANOW, &mode).ok()?;
        Some(Self { terminal, usual_mode })
    }

    #[cfg(not(unix))]
    pub fn open() -> Option<Self> {
        None
    }

    /// The next key that has been pressed and means something.
    pub fn pressed(&mut self) -> Option<Key> {
        let mut byte = [0];
        while self.terminal.read(&mut byte).ok()? == 1 {
            match byte[0] {
                b' ' => return Some(Key::Pause),
                b'q' | b'Q' => return Some(Key::Quit),
                _ => {}
            }
        }
        None
    }
}

#[cfg(unix)]
impl Drop for Keyboard {
    fn drop(&mut self) {
        // If this fails, there is no terminal left to restore.
        let _ = tcsetattr(&self.terminal, SetArg::TCSANOW, &self.usual_mode);
    }
}
