//! A Warren of a test's own: one process, or one for each service.

use std::collections::BTreeMap;
use std::path::PathBuf;

use tempfile::TempDir;

use crate::{Api, Broker, Process, binary, free_port};

pub const SERVICES: [&str; 6] = ["gateway", "player1", "player2", "life-worker", "alien-sim", "ledger"];

pub struct Warren {
    pub api: Api,
    /// Set when it runs on the shared RabbitMQ, where it has a virtual host of its own.
    pub broker: Option<Broker>,
    /// For the processes that are started from now on.
    pub settings: BTreeMap<String, String>,
    processes: BTreeMap<String, Process>,
    folder: TempDir,
}

impl Warren {
    /// With nothing started yet.
    pub fn new(settings: &[(&str, &str)]) -> Self {
        let (folder, port) = (tempfile::tempdir().unwrap(), free_port());
        let database = format!("sqlite://{}", folder.path().join("warren.db").display());
        let usual = [("WARREN_LISTEN", port.to_string()), ("WARREN_DATABASE_URL", database)];
        let settings = usual.into_iter().chain(settings.iter().map(|&(name, value)| (name, value.into())));
        let settings: BTreeMap<String, String> = settings.map(|(name, value)| (name.into(), value)).collect();
        let api = Api::new(port, settings.get("WARREN_TOKEN").cloned());
        Self { api, broker: None, settings, processes: BTreeMap::new(), folder }
    }

    /// `warren`, on the embedded bus, and ready.
    pub async fn single(settings: &[(&str, &str)]) -> Self {
        let mut warren = Self::new(settings);
        warren.start("warren");
        warren.api.until_ready().await;
        warren
    }

    /// Every service by itself, and ready. They use the shared RabbitMQ unless the settings name another.
    pub async fn separate(settings: &[(&str, &str)]) -> Self {
        let mut warren = Self::new(settings);
        if !warren.settings.contains_key("WARREN_AMQP_URL") {
            let broker = Broker::shared().await;
            warren.settings.insert("WARREN_AMQP_URL".into(), broker.url());
            warren.broker = Some(broker);
        }
        SERVICES.into_iter().for_each(|service| warren.start(service));
        warren.api.until_ready().await;
        warren
    }

    /// `name` is a binary, or for a replica, a binary and a tag: `ledger#2`.
    pub fn start(&mut self, name: &str) {
        self.start_with(name, &[]);
    }

    /// With settings for this process alone.
    pub fn start_with(&mut self, name: &str, settings: &[(&str, &str)]) {
        let mut command = binary(name.split('#').next().unwrap());
        command.envs(&self.settings).envs(settings.iter().copied());
        let process = Process::spawn(&mut command, &self.file(&format!("{name}.log")));
        assert!(self.processes.insert(name.into(), process).is_none(), "{name} was running");
    }

    /// `kill -9`.
    pub fn kill(&mut self, name: &str) {
        self.processes.remove(name).unwrap_or_else(|| panic!("{name} is not running"));
    }

    /// Sends SIGTERM, and expects a clean exit.
    pub async fn stop(&mut self, name: &str) {
        let mut process = self.processes.remove(name).unwrap_or_else(|| panic!("{name} is not running"));
        process.signal("TERM");
        assert!(process.exit_status().await.success(), "{name} did not stop cleanly");
    }

    pub fn process(&self, name: &str) -> &Process {
        &self.processes[name]
    }

    /// The process that runs `service`.
    pub fn host_of<'a>(&self, service: &'a str) -> &'a str {
        if self.processes.contains_key("warren") { "warren" } else { service }
    }

    /// A path in a folder that lasts as long as this does. The ledger's file is `warren.db`.
    pub fn file(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }
}
