//! `docker-compose.yml`, from a newcomer's first `up` to one with a `.env` of their own.

use std::os::unix::fs::MetadataExt;
use std::process::Command;

use reqwest::Method;
use serde_json::{Value, json};
use warren_integration_tests::{
    Api, Broker, IMAGE, Process, Project, Reply, SERVICES, binary, docker, eventually, provided, succeeded,
};

use crate::{AWKWARD_PASSWORD, observability};

const UP: &str = "up --detach --wait --scale life-worker=3";
const TOKEN: &str = "open-sesame";
const MIB: u64 = 1 << 20;

/// One test, since the image is built once and each part goes on from the one before.
#[tokio::test]
#[ignore = "needs Docker: run ./scripts/test"]
async fn compose_brings_up_a_warren_that_plays_all_three_games() {
    let mut project = Project::new("docker-compose.yml");
    // As for a newcomer, `up` has to build the image.
    Command::new("docker").args(["image", "rm", "--no-prune", IMAGE]).output().unwrap();
    let (_, progress) = project.run(UP);
    let api = Api::new(project.port_of("WARREN_PLAYER1_PORT"), None);
    api.get("/readyz").await.text();
    the_start_is_quiet(&project, &progress).await;
    assert_eq!(the_banners_game(&project).await[4]["moveValue"], 1);
    let games = play_all_three(&project, &api).await;
    the_broker_shows_the_games_and_the_replicas(&project, &games).await;
    every_container_is_confined(&project);
    a_worker_that_joins_takes_part_in_a_running_census(&project, &api).await;

    // A move that waits for player 2, and a classic state, outlast the containers and a change of password.
    project.run("stop player2");
    the_gateway_is_healthy_by_itself(&project, &api).await;
    let waiting = api.post("/api/v1/three", json!({"value": 56})).await.json();
    let broker = Broker::at(0, project.port_of("WARREN_UI_PORT"));
    eventually("the move", async || (broker.peek("player2").await.len() == 1).then_some(())).await;
    let state = json!({"population": 0, "generation": 1, "grid": [[{"alive": false}]]});
    api.post("/queue", state.clone()).await.json();

    project.set("WARREN_RABBITMQ_PASSWORD", AWKWARD_PASSWORD);
    project.set("WARREN_TOKEN", TOKEN);
    project.set("WARREN_WORKER_LIMIT_MB", "512");
    project.set("WARREN_RABBITMQ_LIMIT_MB", "1000");
    project.set("WARREN_MAX_CITIES", "1000");
    project.set("COMPOSE_PROFILES", "observability");
    project.run(UP);
    let api = Api::new(project.port, Some(TOKEN.into()));
    api.get("/readyz").await.text();
    assert_eq!(api.at_rest(&waiting).await["status"], "finished");
    assert_eq!(api.get("/dequeue").await.json(), state);
    for game in &games {
        api.verified(game).await;
    }
    assert_eq!(manage(&project, "whoami", "warren").await.status, 401);
    api.without_token().get("/player1/play/56").await.refused(401, "WARREN_TOKEN");
    assert_eq!(the_banners_game(&project).await[4]["moveValue"], 1);
    let (logs, _) = project.run("logs");
    assert!(!logs.contains(TOKEN) && !logs.contains("k3/X"), "{logs}");

    the_limits_follow_the_settings(&project, &api).await;
    observability::prometheus_has_every_replica_and_every_metric_of_its_alerts(&project).await;
    observability::a_game_is_traced(&project, &api).await;
    the_command_line_finds_the_gateway(&project, &games[0]);
    a_player_outside_joins_through_the_amqp_port(&project, &api).await;

    project.run("down");
    the_command_line_plays_by_itself(&project);
    the_image_by_itself_is_the_single_process(&project).await;
}

async fn play_all_three(project: &Project, api: &Api) -> Vec<Value> {
    let example = |name| std::fs::read(project.path("examples").join(name)).unwrap();
    let three = api.get("/player1/play/56").await.json();
    assert_eq!(three[4]["moveValue"], 1);
    let life = api.upload("/api/v1/life?generations=1103&wait=60", example("r-pentomino.rle")).await.json();
    assert_eq!(life["result"]["population"], "116");
    let aliens = api.upload("/api/v1/aliens?aliens=50&wait=60", example("world.txt")).await.json();
    assert_eq!((&aliens["status"], &aliens["result"]["cities"]), (&json!("finished"), &json!(144)));
    vec![three[0].clone(), life, aliens]
}

fn inspect(container: &str) -> Value {
    docker(&format!("inspect {container}")).parse::<Value>().unwrap()[0].take()
}

/// Asks RabbitMQ's management API.
async fn manage(project: &Project, path: &str, password: &str) -> Reply {
    let request = Api::new(project.port_of("WARREN_UI_PORT"), None).request(Method::GET, &format!("/api/{path}"));
    Reply::to(request.basic_auth("warren", Some(password))).await
}

async fn banner(project: &Project) -> String {
    eventually("the welcome", async || Some(project.run("logs gateway").0).filter(|log| log.contains("amqp://"))).await
}

async fn the_start_is_quiet(project: &Project, progress: &str) {
    assert!(banner(project).await.contains(&format!("http://localhost:{}", project.port)));
    let progress = progress.to_lowercase();
    // Where buildx is missing, Compose warns of that, which is no fault of the file's.
    assert!(!progress.lines().any(|line| line.contains("warn") && !line.contains("buildx")), "{progress}");
    let logs = project.run("logs").0.to_lowercase();
    assert!(!logs.contains("warn") && !logs.contains("error"), "{logs}");
}

/// Runs the banner's `curl` in a shell that has no token.
async fn the_banners_game(project: &Project) -> Value {
    let banner = banner(project).await;
    let (_, command) = banner.lines().find_map(|line| line.split_once("A first game")).unwrap();
    // Compose may be installed as a program of its own, and not as part of `docker`.
    let script = format!(r#"docker() {{ "$0" "${{@:2}}"; }}; {command}"#);
    let mut shell = project.program("bash");
    shell.env("no_proxy", "*").args(["-c", &script, &provided("WARREN_TEST_COMPOSE")]);
    succeeded(shell.output().unwrap()).0.parse().unwrap()
}

async fn the_broker_shows_the_games_and_the_replicas(project: &Project, games: &[Value]) {
    let broker = Broker::at(0, project.port_of("WARREN_UI_PORT"));
    for (game, queue) in games.iter().zip(["recent.three", "recent.life", "recent.aliens"]) {
        let id = game["gameId"].as_str().unwrap();
        let is_of_game = |message: &Value| message["payload"].as_str().unwrap().contains(id);
        eventually(queue, async || broker.peek(queue).await.into_iter().find(is_of_game)).await;
    }
    let replicas = project.containers("life-worker");
    assert_eq!(replicas.len(), 3);
    for container in replicas {
        let host = docker(&format!("exec {container} cat /etc/hostname"));
        eventually(&format!("a connection named for {host}"), async || {
            let connections = manage(project, "connections", "warren").await.json();
            let mut names = connections.as_array()?.iter().filter_map(|one| one["user_provided_name"].as_str());
            names.any(|name| name.contains("life-worker") && name.contains(&host)).then_some(())
        })
        .await;
    }
}

async fn a_worker_that_joins_takes_part_in_a_running_census(project: &Project, api: &Api) {
    let census = api.post("/api/v1/census", json!({"soups": "1e9"})).await.json();
    let workers = |summary: &Value| summary["progress"]["workers"].as_array().map_or(0, Vec::len);
    api.until(&census, |summary| workers(summary) == 3).await;
    project.run("up --detach --wait --scale life-worker=4");
    api.until(&census, |summary| workers(summary) == 4).await;

    let cancelled = api.post(&Api::path_of(&census, "census", "/cancel"), Value::Null).await.json();
    assert!(cancelled["result"]["objects"].as_array().unwrap().iter().any(|object| object["apgcode"] == "xs4_33"));
    api.verified(&census).await;
    project.run(UP);
}

fn every_container_is_confined(project: &Project) {
    for service in SERVICES.into_iter().chain(["rabbitmq"]) {
        assert_ne!(project.run(&format!("exec -T {service} id -u")).0.trim(), "0");
        let container = inspect(&project.containers(service)[0]);
        let settings = &container["HostConfig"];
        assert_eq!(settings["ReadonlyRootfs"], true, "{service}");
        assert!(settings["Memory"].as_u64().unwrap() > 0, "{service}");
        assert_eq!(settings["LogConfig"]["Config"]["max-size"], "10m", "{service}");
        assert!(container["Mounts"].as_array().unwrap().iter().all(|mount| mount["Type"] != "bind"), "{service}");
        for bindings in settings["PortBindings"].as_object().into_iter().flat_map(|ports| ports.values()) {
            assert!(bindings.as_array().unwrap().iter().all(|binding| binding["HostIp"] == "127.0.0.1"), "{service}");
        }
    }
}

async fn the_gateway_is_healthy_by_itself(project: &Project, api: &Api) {
    eventually("player 2 to be missed", async || (api.get("/readyz").await.status == 503).then_some(())).await;
    let gateway = &project.containers("gateway")[0];
    let check: Vec<String> = serde_json::from_value(inspect(gateway)["Config"]["Healthcheck"]["Test"].take()).unwrap();
    docker(&format!("exec {gateway} {}", check[1..].join(" ")));
}

async fn the_limits_follow_the_settings(project: &Project, api: &Api) {
    assert_eq!(inspect(&project.containers("life-worker")[0])["HostConfig"]["Memory"], 512 * MIB);
    // This board alone is 429 MiB, so the worker refuses it if its budget follows its container.
    api.post("/api/v1/life", json!({"random": "60000x60000", "start": false})).await.refused(413, "WARREN_MEMORY_MB");
    let map: String = (0..1_001).map(|city| format!("City{city}\n")).collect();
    api.upload("/api/v1/aliens?aliens=1", map).await.refused(413, "WARREN_MAX_CITIES");

    let watermark = eventually("the broker's statistics", async || {
        manage(project, "nodes", AWKWARD_PASSWORD).await.json()[0]["mem_limit"].as_u64()
    });
    assert_eq!(watermark.await, 600 * MIB, "RabbitMQ's alarm is at 60% of what it believes it has");
}

fn the_command_line_finds_the_gateway(project: &Project, game: &Value) {
    assert!(project.run("run --rm -T cli status").0.contains("life-worker"));
    project.run("run --rm -T cli export --out games.jsonl");
    let export = std::fs::read_to_string(project.path("games.jsonl")).unwrap();
    assert!(export.contains(game["gameId"].as_str().unwrap()));
    let owner = |name| project.path(name).metadata().map(|file| (file.uid(), file.gid())).unwrap();
    assert_eq!(owner("games.jsonl"), owner("README.md"));
}

async fn a_player_outside_joins_through_the_amqp_port(project: &Project, api: &Api) {
    project.run("stop player2");
    let game = api.post("/api/v1/three", json!({"value": 56})).await.json();
    let url = format!("amqp://warren@127.0.0.1:{}", project.port_of("WARREN_AMQP_PORT"));
    let mut player = binary("player2");
    player.env("WARREN_AMQP_URL", url).env("WARREN_AMQP_PASSWORD", AWKWARD_PASSWORD);
    let _player = Process::spawn(&mut player, &project.path("player2.log"));
    assert_eq!(api.at_rest(&game).await["status"], "finished");
}

/// With no gateway running.
fn the_command_line_plays_by_itself(project: &Project) {
    let map = std::fs::File::open(project.path("examples/partial.txt")).unwrap();
    let piped = project.command("run --rm -T cli aliens run alien=100").stdin(map).output().unwrap();
    assert!(succeeded(piped).0.contains("has been destroyed by"));
    assert!(project.run("run --rm -T cli life jump examples/glider.rle 4 --json").0.contains(r#""population":"5""#));
    assert_eq!(project.run("ps --quiet").0.trim(), "", "the command line started other containers");
    assert_eq!(project.run("config --images cli").0.trim(), IMAGE);
}

async fn the_image_by_itself_is_the_single_process(project: &Project) {
    docker(&format!("run --detach --name {} --publish 127.0.0.1:{}:8080 {IMAGE}", project.name, project.port));
    let single = Api::new(project.port, None);
    single.until_ready().await;
    play_all_three(project, &single).await;
    docker(&format!("stop {}", project.name));
    assert_eq!(inspect(&project.name)["State"]["ExitCode"], 0);
}
