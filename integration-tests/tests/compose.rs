//! The shipped Dockerfile and compose file, on the base images that `scripts/base-images` provides.

use std::process::{Command, Output, Stdio};

use serde_json::{Value, json};
use warren_integration_tests::{Api, Broker, SERVICES, eventually, free_port, provided, report, repository};

const IMAGE: &str = "warren-test:local";

/// A project of its own, on free ports. Taken down, with its volumes, when dropped.
struct Project {
    name: String,
    port: u16,
    variables: Vec<(String, String)>,
}

#[track_caller]
fn succeeded(output: Output) -> (String, String) {
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    assert!(output.status.success(), "{out}\n{err}");
    (out, err)
}

fn docker(arguments: &str) -> String {
    succeeded(Command::new("docker").args(arguments.split(' ')).output().unwrap()).0.trim().into()
}

impl Project {
    fn new() -> Self {
        let (images, _) = succeeded(Command::new(repository("scripts/base-images")).output().unwrap());
        report(&format!("base images: {}", if images.is_empty() { "the official ones" } else { &images }));
        let port = free_port();
        let ports =
            ["WARREN_PORT", "WARREN_PLAYER1_PORT", "WARREN_PLAYER2_PORT", "WARREN_UI_PORT"].into_iter().zip(port..);
        let variables = images.lines().filter_map(|line| line.split_once('=')).chain([("WARREN_IMAGE", IMAGE)]);
        let variables = variables.map(|(name, value)| (name.into(), value.into()));
        let variables = variables.chain(ports.map(|(name, port)| (name.into(), port.to_string()))).collect();
        Self { name: format!("warren-test-{port}"), port, variables }
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(provided("WARREN_TEST_COMPOSE"));
        command.current_dir(repository("")).envs(self.variables.clone()).args(["--project-name", &self.name]);
        // Some versions warn, where buildx is missing, that they would rather have used it.
        command.env("COMPOSE_BAKE", "false").args(arguments.split(' '));
        command
    }

    #[track_caller]
    fn run(&self, arguments: &str) -> (String, String) {
        succeeded(self.command(arguments).output().unwrap())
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

async fn play_all_three(api: &Api) -> Vec<Value> {
    let example = |name| std::fs::read(repository("examples").join(name)).unwrap();
    let three = api.get("/player1/play/56").await.json();
    assert_eq!(three[4]["moveValue"], 1);
    let life = api.upload("/api/v1/life?generations=1103&wait=60", example("r-pentomino.rle")).await.json();
    assert_eq!(life["result"]["population"], "116");
    let aliens = api.upload("/api/v1/aliens?aliens=50&wait=60", example("world.txt")).await.json();
    assert_eq!((&aliens["status"], &aliens["result"]["cities"]), (&json!("finished"), &json!(144)));
    vec![three[0].clone(), life, aliens]
}

/// One test, since the image is built once and each part goes on from the one before.
#[tokio::test]
#[ignore = "needs Docker: run ./scripts/test"]
async fn compose_brings_up_a_warren_that_plays_all_three_games() {
    let project = Project::new();
    // As for a newcomer, `up` has to build the image.
    Command::new("docker").args(["image", "rm", "--no-prune", IMAGE]).output().unwrap();
    let (_, progress) = project.run("up --detach --wait --scale life-worker=3");
    let (api, broker) = (Api::new(project.port + 1, None), Broker::at(0, project.port + 3));
    let logs =
        eventually("the welcome", async || Some(project.run("logs").0).filter(|logs| logs.contains("warren / warren")))
            .await;
    assert!(logs.contains(&format!("http://localhost:{}", project.port)));
    let (progress, logs) = (progress.to_lowercase(), logs.to_lowercase());
    assert!(!progress.contains("warn"), "{progress}");
    assert!(!logs.contains("warn") && !logs.contains("error"), "{logs}");

    let games = play_all_three(&api).await;
    for (game, queue) in games.iter().zip(["recent.three", "recent.life", "recent.aliens"]) {
        let first = eventually(queue, async || broker.peek(queue).await.into_iter().next()).await;
        assert_eq!(first["payload"].as_str().unwrap().parse::<Value>().unwrap()["gameId"], game["gameId"]);
    }
    let system = Api::new(project.port + 2, None).get("/api/v1/system").await.json();
    assert!(system["services"].as_array().unwrap().contains(&json!({"name": "life-worker", "replicas": 3})));
    for service in SERVICES.into_iter().chain(["rabbitmq"]) {
        assert_ne!(project.run(&format!("exec -T {service} id -u")).0.trim(), "0");
        let container = project.run(&format!("ps --quiet {service}")).0;
        let container = container.lines().next().unwrap();
        assert_eq!(docker(&format!("inspect --format {{{{.HostConfig.ReadonlyRootfs}}}} {container}")), "true");
    }

    // A move that waits for player 2, and a classic state, outlast the containers.
    project.run("stop player2");
    let waiting = api.post("/api/v1/three", json!({"value": 56})).await.json();
    eventually("the move", async || (broker.peek("player2").await.len() == 1).then_some(())).await;
    let state = json!({"population": 0, "generation": 1, "grid": [[{"alive": false}]]});
    api.post("/queue", state.clone()).await.json();
    project.run("down");
    project.run("up --detach --wait");
    assert_eq!(api.at_rest(&waiting).await["status"], "finished");
    assert_eq!(api.get("/dequeue").await.json(), state);
    for game in &games {
        api.verified(game).await;
    }

    project.run("build cli");
    let map = std::fs::File::open(repository("examples/partial.txt")).unwrap();
    let piped =
        project.command("run --rm -T cli aliens run alien=100").stdin(map).stdout(Stdio::piped()).output().unwrap();
    assert!(succeeded(piped).0.contains("has been destroyed by"));
    assert!(project.run("run --rm -T cli life jump examples/glider.rle 4 --json").0.contains(r#""population":"5""#));

    // The image by itself is the single process.
    project.run("down");
    docker(&format!("run --detach --name {} --publish 127.0.0.1:{}:8080 {IMAGE}", project.name, project.port));
    let single = Api::new(project.port, None);
    single.until_ready().await;
    play_all_three(&single).await;
    docker(&format!("stop {}", project.name));
    assert_eq!(docker(&format!("inspect --format {{{{.State.ExitCode}}}} {}", project.name)), "0");
}
