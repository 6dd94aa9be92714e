//! `docker-compose.cluster.yml`, losing one part after another. `scripts/cluster` runs it.

use std::cell::Cell;
use std::time::Duration;

use futures::FutureExt;
use reqwest::Method;
use serde_json::Value;
use warren_integration_tests::{Api, Broker, Project, docker, eventually, report};

use crate::workload::Workload;

const RESUME_WITHIN: Duration = Duration::from_secs(30);
/// Longer than the cluster takes to give a node up, so that it has to be taken back.
const ABSENCE: Duration = Duration::from_secs(20);

struct Drill {
    project: Project,
    gateways: [Api; 2],
    /// The UI of the first node.
    broker: Broker,
    workload: Workload,
    slowest: Cell<Duration>,
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "takes five minutes: run ./scripts/cluster"]
async fn a_cluster_in_compose_has_no_single_point_of_failure() {
    let drill = Drill::start().await;
    drill.kill("rabbitmq1", "A broker node killed").await;
    drill.cut("rabbitmq2", &["default", "nodes"], "A broker node cut off").await;
    drill.cut("rabbitmq3", &["nodes"], "A broker node cut from its peers but not its clients").await;
    drill.kill("ledger", "A ledger killed").await;
    drill.kill("gateway1", "A gateway killed").await;
    for worker in ["player1", "player2", "life-worker", "alien-sim"] {
        for container in drill.project.containers(worker) {
            docker(&format!("restart {container}"));
            drill.rejoin(&format!("One {worker} restarted")).await;
        }
    }
    let played = drill.workload.finish_and_check().await;
    report(&format!("{played} games: none lost, forked or wrong."));
    let slowest = drill.slowest.get();
    assert!(slowest < RESUME_WITHIN, "play took {slowest:?} to resume");
}

impl Drill {
    async fn start() -> Self {
        let project = Project::new("docker-compose.cluster.yml");
        project.run("up --build --detach --wait");
        let gateways = [project.port, project.port_of("WARREN_SECOND_PORT")].map(|port| Api::new(port, None));
        let (broker, workload) = (Broker::at(0, project.port_of("WARREN_UI_PORT")), Workload::start(&gateways).await);
        let drill = Self { project, gateways, broker, workload, slowest: Cell::default() };
        drill.until_whole().await;
        report("The longest wait until every running game had moved and a new one was accepted:");
        drill
    }

    async fn kill(&self, service: &str, what: &str) {
        let container = self.project.containers(service).remove(0);
        docker(&format!("kill {container}"));
        self.play_during(what, tokio::time::sleep(ABSENCE)).await;
        docker(&format!("start {container}"));
        self.rejoin("  and started again").await;
    }

    async fn cut(&self, service: &str, networks: &[&str], what: &str) {
        let (project, container) = (&self.project.name, self.project.containers(service).remove(0));
        for network in networks {
            docker(&format!("network disconnect {project}_{network} {container}"));
        }
        self.play_during(what, tokio::time::sleep(ABSENCE)).await;
        for &network in networks {
            let alias = if network == "nodes" { service.replace("rabbitmq", "node") } else { service.into() };
            docker(&format!("network connect --alias {alias} {project}_{network} {container}"));
        }
        self.rejoin("  and healed").await;
    }

    async fn rejoin(&self, what: &str) {
        self.play_during(what, self.until_whole()).await;
    }

    /// Measures again and again, since a stall may come late, as when a node rejoins.
    async fn play_during(&self, what: &str, stretch: impl Future<Output = ()>) {
        let is_over = Cell::new(false);
        let measuring = async {
            let mut longest = self.workload.until_all_have_moved().await;
            while !is_over.get() {
                longest = longest.max(self.workload.until_all_have_moved().await);
            }
            longest
        };
        let (longest, ()) = tokio::join!(measuring, stretch.map(|()| is_over.set(true)));
        report(&format!("  {:5.1} s  {what}", longest.as_secs_f64()));
        self.slowest.update(|slowest| slowest.max(longest));
    }

    /// Until every queue could lose a node, and both replicas of every service are connected.
    async fn until_whole(&self) {
        let ask = async |path| self.broker.manage(Method::GET, path, Value::Null).await;
        eventually("three members in every queue", async || {
            ask("health/checks/node-is-quorum-critical").await?;
            let queues = ask("queues").await?;
            let mut durable = queues.as_array()?.iter().filter(|queue| queue["durable"] == true).peekable();
            durable.peek()?;
            durable.all(|queue| queue["members"].as_array().is_some_and(|members| members.len() == 3)).then_some(())
        })
        .await;
        for gateway in &self.gateways {
            gateway.until_ready().await;
            eventually("two of every service", async || {
                let system = gateway.get("/api/v1/system").await.json();
                system["services"].as_array()?.iter().all(|service| service["replicas"] == 2).then_some(())
            })
            .await;
        }
        self.workload.until_accepted(0).await;
    }
}
