//! The keys that commands take on a terminal, which util-linux's `script` provides.

use std::io::{BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Instant;

use crate::harness::{COMMAND_TIMEOUT, ROOT};

struct Terminal {
    script: Child,
    output: Receiver<u8>,
}

impl Terminal {
    fn running(arguments: &str) -> Self {
        let mut script = Command::new("script")
            .args(["--quiet", "--return", "--command", &format!("\"$PROGRAM\" {arguments}"), "/dev/null"])
            .env_clear()
            .envs([("PROGRAM", env!("CARGO_BIN_EXE_warren")), ("TERM", "xterm"), ("NO_COLOR", "1")])
            .current_dir(ROOT)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let stdout = script.stdout.take().unwrap();
        let (sender, output) = mpsc::channel();
        thread::spawn(move || {
            for byte in BufReader::new(stdout).bytes().map_while(Result::ok) {
                sender.send(byte).ok();
            }
        });
        Self { script, output }
    }

    /// Reads on until `words` have been shown.
    #[track_caller]
    fn shows(&self, words: &str) {
        let deadline = Instant::now() + COMMAND_TIMEOUT;
        let mut shown = Vec::new();
        while !shown.ends_with(words.as_bytes()) {
            let Ok(byte) = self.output.recv_timeout(deadline.saturating_duration_since(Instant::now())) else {
                panic!("`{words}` is not in {:?}", String::from_utf8_lossy(&shown));
            };
            shown.push(byte);
        }
    }

    fn press(&mut self, keys: &str) {
        self.script.stdin.as_mut().unwrap().write_all(keys.as_bytes()).unwrap();
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        self.script.kill().ok();
        self.script.wait().ok();
    }
}

#[test]
fn space_pauses_a_watched_run_and_q_ends_it() {
    let mut terminal = Terminal::running("life run glider --watch --endless --generations 1000");
    terminal.shows("Space pauses");
    terminal.press(" ");
    terminal.shows("Paused");
    terminal.press(" ");
    terminal.shows("Space pauses");
    terminal.press("q");
    terminal.shows("before any ending");
    assert!(terminal.script.wait().unwrap().success());
}

#[test]
fn a_misspelt_map_is_brought_back_with_the_arrow_and_completed_with_tab() {
    const UP: &str = "\x1b[A";
    const BACKSPACE: &str = "\x7f";
    let mut terminal = Terminal::running("aliens run --aliens 2 --seed 1 --quiet");
    terminal.shows("Path of the map");
    terminal.press("examples/worldx\r");
    terminal.shows("cannot read examples/worldx");
    terminal.shows("Path of the map");
    terminal.press(&format!("{UP}{BACKSPACE}\t"));
    terminal.shows("examples/world.txt");
    terminal.press("\r");
    terminal.shows("Rules 1, seed 1");
    assert!(terminal.script.wait().unwrap().success());
}
