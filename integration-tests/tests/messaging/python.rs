//! Runs the Python examples.

use std::process::Command;

use warren_integration_tests::{Process, Warren, eventually, provided, repository};

/// `arguments` are what follows `python` in the manual. The example's files go to the folder of `warren`.
pub async fn start_example(warren: &Warren, arguments: &str, variables: &[(&str, &str)]) -> Process {
    let mut words = arguments.split(' ');
    let mut command = Command::new(provided("WARREN_TEST_PYTHON"));
    command.arg(repository(words.next().unwrap())).args(words).current_dir(warren.file(""));
    command.env("WARREN_AMQP_URL", &warren.settings["WARREN_AMQP_URL"]).env_remove("WARREN_AMQP_PASSWORD");
    command.envs(variables.iter().copied());
    let process = Process::spawn(&mut command, &warren.file(&format!("{}.log", uuid::Uuid::new_v4())));
    until_printed(&process, "Waiting for").await;
    process
}

pub async fn until_printed(process: &Process, words: &str) {
    eventually(&format!("`{words}` to be printed"), async || process.log().contains(words).then_some(())).await;
}
