//! A shipped compose file, on the base images that `scripts/base-images` provides.

use std::process::{Command, Output};

use crate::{free_port, provided, report, repository};

pub const IMAGE: &str = "warren-test:local";
/// They take a project's ports, in this order.
const PORTS: [&str; 5] =
    ["WARREN_PORT", "WARREN_PLAYER1_PORT", "WARREN_PLAYER2_PORT", "WARREN_UI_PORT", "WARREN_SECOND_PORT"];

/// A project of its own, on free ports. Taken down, with its volumes, when dropped.
pub struct Project {
    pub name: String,
    /// The first of its ports.
    pub port: u16,
    file: &'static str,
    variables: Vec<(String, String)>,
}

/// Standard output and standard error.
#[track_caller]
pub fn succeeded(output: Output) -> (String, String) {
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    assert!(output.status.success(), "{out}\n{err}");
    (out, err)
}

pub fn docker(arguments: &str) -> String {
    succeeded(Command::new("docker").args(arguments.split(' ')).output().unwrap()).0.trim().into()
}

impl Project {
    pub fn new(file: &'static str) -> Self {
        let (images, _) = succeeded(Command::new(repository("scripts/base-images")).arg(file).output().unwrap());
        report(&format!("base images: {}", if images.is_empty() { "the official ones" } else { &images }));
        let port = free_port();
        let variables = images.lines().filter_map(|line| line.split_once('=')).chain([("WARREN_IMAGE", IMAGE)]);
        let variables = variables.map(|(name, value)| (name.into(), value.into()));
        let ports = PORTS.into_iter().zip(port..).map(|(name, port)| (name.into(), port.to_string()));
        Self { name: format!("warren-test-{port}"), port, file, variables: variables.chain(ports).collect() }
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(provided("WARREN_TEST_COMPOSE"));
        command.current_dir(repository("")).envs(self.variables.clone());
        command.args(["--file", self.file, "--project-name", &self.name]).args(arguments.split(' '));
        command
    }

    #[track_caller]
    pub fn run(&self, arguments: &str) -> (String, String) {
        succeeded(self.command(arguments).output().unwrap())
    }

    /// The ids of a service's running containers.
    pub fn containers(&self, service: &str) -> Vec<String> {
        self.run(&format!("ps --quiet {service}")).0.lines().map(String::from).collect()
    }
}

impl Drop for Project {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.command("logs --tail 20").status().ok();
        }
        Command::new("docker").args(["rm", "--force", &self.name]).output().ok();
        self.command("--profile cli down --volumes --rmi local --timeout 1").output().ok();
    }
}
