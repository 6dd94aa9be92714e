//! The shipped Dockerfile and compose file, on the base images that `scripts/base-images` provides.

use std::process::{Command, Stdio};

use serde_json::{Value, json};
use warren_integration_tests::{Api, Broker, IMAGE, Project, SERVICES, docker, eventually, repository, succeeded};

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
    let project = Project::new("docker-compose.yml");
    // As for a newcomer, `up` has to build the image.
    Command::new("docker").args(["image", "rm", "--no-prune", IMAGE]).output().unwrap();
    let (_, progress) = project.run("up --detach --wait --scale life-worker=3");
    let (api, broker) = (Api::new(project.port + 1, None), Broker::at(0, project.port + 3));
    let logs =
        eventually("the welcome", async || Some(project.run("logs").0).filter(|logs| logs.contains("warren / warren")))
            .await;
    assert!(logs.contains(&format!("http://localhost:{}", project.port)));
    let (progress, logs) = (progress.to_lowercase(), logs.to_lowercase());
    // Where buildx is missing, Compose warns of that, which is no fault of the file's.
    assert!(!progress.lines().any(|line| line.contains("warn") && !line.contains("buildx")), "{progress}");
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
        let container = &project.containers(service)[0];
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
