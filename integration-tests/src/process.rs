//! Child processes that never outlive their test.

use std::fs::File;
use std::net::TcpListener;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::atomic::{AtomicU32, Ordering};

use crate::eventually;

/// One of Warren's binaries, from the same build as the running test.
pub fn binary(name: &str) -> Command {
    let this = std::env::current_exe().unwrap();
    let path = this.ancestors().nth(2).unwrap().join(name);
    assert!(path.exists(), "{} has not been built: run ./scripts/test", path.display());
    let mut command = Command::new(path);
    for (name, _) in std::env::vars().filter(|(name, _)| name.starts_with("WARREN_")) {
        command.env_remove(name);
    }
    command
}

/// The first of five free ports in a row. They lie below those that the system hands out, so they stay free while a
/// server that uses them is down.
pub fn free_port() -> u16 {
    static GIVEN: AtomicU32 = AtomicU32::new(0);
    loop {
        // Test programs that run side by side start from different blocks of ports.
        let block = std::process::id() * 97 + GIVEN.fetch_add(1, Ordering::Relaxed);
        let first = 20_000 + (block % 2_000) as u16 * 5;
        if (first..first + 5).all(|port| TcpListener::bind(("127.0.0.1", port)).is_ok()) {
            return first;
        }
    }
}

/// Killed when dropped, with all that it has started.
pub struct Process {
    child: Child,
    log: PathBuf,
    ended: bool,
}

impl Process {
    /// Its output is added to the file `log`.
    pub fn spawn(command: &mut Command, log: &Path) -> Self {
        let file = File::options().create(true).append(true).open(log).unwrap();
        command.stdin(Stdio::null()).stdout(file.try_clone().unwrap()).stderr(file).process_group(0);
        let child = command.spawn().unwrap_or_else(|error| panic!("cannot start {command:?}: {error}"));
        Self { child, log: log.into(), ended: false }
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    /// `name` is `TERM`, `STOP` and so on.
    pub fn signal(&self, name: &str) {
        if !self.ended {
            let group = format!("-{}", self.child.id());
            Command::new("bash")
                .args(["-c", r#"kill -s "$0" -- "$1""#, name, &group])
                .stderr(Stdio::null())
                .status()
                .unwrap();
        }
    }

    pub async fn exit_status(&mut self) -> ExitStatus {
        let status = eventually("a process to end", async || self.child.try_wait().unwrap()).await;
        self.ended = true;
        status
    }

    pub fn log(&self) -> String {
        String::from_utf8_lossy(&std::fs::read(&self.log).unwrap_or_default()).into_owned()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.signal("KILL");
        self.child.wait().ok();
        if std::thread::panicking() {
            let log = self.log();
            let last: Vec<&str> = log.lines().filter(|line| !line.contains(" recorded ")).rev().take(25).collect();
            eprintln!("--- the end of {}", self.log.display());
            last.iter().rev().for_each(|line| eprintln!("{line}"));
        }
    }
}
