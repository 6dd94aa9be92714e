//! A shipped compose file, on the base images that `scripts/base-images` provides.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::{Command, Output};
use std::sync::Mutex;

use tempfile::TempDir;

use crate::{free_port, provided, report, repository};

pub const IMAGE: &str = "warren-test:local";
/// These variables get [`Project::port`] and the ports after it, in this order.
const PORTS: [&str; 5] =
    ["WARREN_PORT", "WARREN_PLAYER1_PORT", "WARREN_PLAYER2_PORT", "WARREN_UI_PORT", "WARREN_SECOND_PORT"];
/// These get a second block of free ports.
const OTHER_PORTS: [&str; 3] = ["WARREN_AMQP_PORT", "WARREN_JAEGER_PORT", "WARREN_PROMETHEUS_PORT"];

/// Copies the repository `$0` to the folder `$1`, as a clone under umask 027 would be. Root gives it to another user.
const COPY_SCRIPT: &str = r#"
    set -o pipefail
    umask 027
    mkdir "$1"
    tar --directory "$0" --create --exclude={target,.git,.env,docker-compose.override.yml} . |
        tar --directory "$1" --extract --no-same-permissions --no-same-owner
    if [ "$EUID" = 0 ]; then chown -R 4321:4321 "$1"; fi
"#;

/// A project of its own, in its own copy of the repository, on free ports. Taken down, with its volumes, when dropped.
pub struct Project {
    pub name: String,
    /// The first of its ports.
    pub port: u16,
    file: &'static str,
    /// What its `.env` holds.
    variables: BTreeMap<String, String>,
    folder: TempDir,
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

/// The variables that name the stand-ins, if the official images cannot be pulled.
fn base_images(file: &str) -> String {
    // Two tests would otherwise both build the same stand-in.
    static BUILDING: Mutex<()> = Mutex::new(());
    let _building = BUILDING.lock();
    let (images, _) = succeeded(Command::new(repository("scripts/base-images")).arg(file).output().unwrap());
    report(&format!("base images: {}", if images.is_empty() { "the official ones" } else { &images }));
    images
}

impl Project {
    pub fn new(file: &'static str) -> Self {
        let images = base_images(file);
        let port = free_port();
        let folder = tempfile::tempdir().unwrap();
        let mut project = Self { name: format!("warren-test-{port}"), port, file, variables: BTreeMap::new(), folder };
        let mut copy = Command::new("bash");
        copy.args(["-ec", COPY_SCRIPT]).arg(repository("")).arg(project.path(""));
        succeeded(copy.output().unwrap());

        project.set("WARREN_IMAGE", IMAGE);
        for (name, image) in images.lines().filter_map(|line| line.split_once('=')) {
            project.set(name, image);
        }
        for (name, port) in PORTS.into_iter().zip(port..).chain(OTHER_PORTS.into_iter().zip(free_port()..)) {
            project.set(name, &port.to_string());
        }
        project
    }

    /// A path within its copy of the repository.
    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join("clone").join(name)
    }

    /// Puts a variable in `.env`, quoted as `.env.example` says.
    pub fn set(&mut self, name: &str, value: &str) {
        self.variables.insert(name.into(), value.into());
        let escape = |value: &str| value.replace('\\', r"\\").replace('"', r#"\""#).replace('$', r"\$");
        let lines = self.variables.iter().map(|(name, value)| format!("{name}=\"{}\"\n", escape(value)));
        std::fs::write(self.path(".env"), lines.collect::<String>()).unwrap();
    }

    pub fn variable(&self, name: &str) -> Option<&str> {
        self.variables.get(name).map(String::as_str)
    }

    /// The port that a variable such as `WARREN_UI_PORT` publishes.
    pub fn port_of(&self, variable: &str) -> u16 {
        self.variables[variable].parse().unwrap()
    }

    /// Any program, in the copy's folder. Compose, if the program calls it, finds this project and only its `.env`.
    pub fn program(&self, name: &str) -> Command {
        let mut command = Command::new(name);
        for (name, _) in std::env::vars() {
            if ["WARREN_", "COMPOSE_", "OTEL_"].iter().any(|start| name.starts_with(start)) {
                command.env_remove(name);
            }
        }
        command.current_dir(self.path("")).env("COMPOSE_FILE", self.file).env("COMPOSE_PROJECT_NAME", &self.name);
        command
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = self.program(&provided("WARREN_TEST_COMPOSE"));
        command.args(arguments.split(' '));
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
        self.command("--profile * down --volumes --timeout 1").output().ok();
    }
}
