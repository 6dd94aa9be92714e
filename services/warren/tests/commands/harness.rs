//! Running `warren`, as a command and as a server of a test's own.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::thread;
use std::time::Duration;

use serde_json::Value;

pub const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");
/// Only a command that hangs takes this long.
pub const COMMAND_TIMEOUT: Duration = Duration::from_secs(90);

#[derive(Debug, PartialEq)]
pub struct Output {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Output {
    /// Asserts that the command succeeded, and returns its standard output.
    #[track_caller]
    pub fn text(self) -> String {
        assert_eq!(self.code, 0, "{}", self.stderr);
        self.stdout
    }

    #[track_caller]
    pub fn json(self) -> Value {
        serde_json::from_str(&self.text()).unwrap()
    }

    /// Asserts the exit status, and that standard output or standard error contains `words`.
    #[track_caller]
    pub fn says(&self, code: i32, words: &str) {
        assert!(self.code == code && (self.stdout.contains(words) || self.stderr.contains(words)), "{words}: {self:?}");
    }

    /// The game that the command made on a server.
    #[track_caller]
    pub fn game_id(&self) -> String {
        let note = self.stderr.lines().find_map(|line| line.strip_prefix("Game "));
        note.unwrap_or_else(|| panic!("{self:?}")).split(' ').next().unwrap().into()
    }
}

pub fn json_lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// `warren` with these space-separated arguments, and none of the environment variables that would affect it.
pub fn command(words: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_warren"));
    for (name, _) in std::env::vars().filter(|(name, _)| name.starts_with("WARREN_") || name.contains("COLOR")) {
        command.env_remove(name);
    }
    command.current_dir(ROOT).args(words.split(' '));
    command
}

pub fn output(command: Command, stdin: impl Into<Vec<u8>>) -> Output {
    let output = assert_cmd::Command::from_std(command).write_stdin(stdin).timeout(COMMAND_TIMEOUT).output().unwrap();
    let text = |bytes: Vec<u8>| String::from_utf8_lossy(&bytes).into_owned();
    Output { code: output.status.code().expect("it hung"), stdout: text(output.stdout), stderr: text(output.stderr) }
}

/// Runs `warren` without a server.
pub fn warren(words: &str, stdin: impl Into<Vec<u8>>) -> Output {
    output(command(words), stdin)
}

#[cfg(unix)]
pub fn press_ctrl_c(child: &Child) {
    assert!(Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap().success());
}

/// A child process that is killed when dropped.
pub struct Running(pub Child);

impl Running {
    pub fn start(mut command: Command) -> Self {
        Self(command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap())
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

pub struct Server {
    pub url: String,
    _process: Option<Running>,
}

impl Server {
    pub fn start() -> Self {
        Self::with(&[])
    }

    /// Returns once every game can be played.
    pub fn with(settings: &[(&str, &str)]) -> Self {
        let mut serve = command("serve --profile test --listen 0 --log-format json");
        serve.envs(settings.iter().copied());
        let mut process = Running::start(serve);
        let mut log = BufReader::new(process.0.stderr.take().unwrap()).lines().map_while(Result::ok);
        let mut wait_for_log = |words: &str| log.find(|line| line.contains(words)).expect("the server ended early");
        let url = format!("http://{}", json_lines(&wait_for_log("\"listening\""))[0]["address"].as_str().unwrap());
        wait_for_log("Warren is ready");
        // The rest of the log is read and dropped, since a full pipe would block the server.
        thread::spawn(|| log.count());
        Self { url, _process: Some(process) }
    }

    /// A server that the test has started in some other way.
    pub fn at(url: String) -> Self {
        Self { url, _process: None }
    }

    pub fn command(&self, words: &str) -> Command {
        command(&format!("{words} --server {}", self.url))
    }

    pub fn run(&self, words: &str) -> Output {
        output(self.command(words), "")
    }
}
