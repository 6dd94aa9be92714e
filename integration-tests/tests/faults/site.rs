//! A Warren with a broker of its own, and the harm that can be done to them.

use std::io::Write;
use std::time::Duration;

use tempfile::TempDir;
use tokio::time::sleep;
use warren_integration_tests::{Broker, PrivateBroker, SERVICES, Warren, eventually};

use crate::proxy::Proxy;

/// Long enough for messages to be lost and for requests to fail.
const BRIEF: Duration = Duration::from_secs(1);
/// Longer than a lease, and than the heartbeats take to notice.
const LASTING: Duration = Duration::from_secs(8);

#[derive(Clone, Copy, Debug)]
pub enum Fault {
    Kill(&'static str),
    KillBroker,
    BrokerComesBackEmpty,
    Purge(&'static str),
    DeleteQueue(&'static str),
    FrozenWorker,
    CutConnections,
    BlackHole,
    MemoryAlarm,
    FullDisk,
}

pub struct Site {
    pub warren: Warren,
    node: PrivateBroker,
    network: Proxy,
    /// The ledger's folder, on a disk that is small enough to fill. Without one, `scripts/test` reports that fault as not run.
    small_disk: Option<TempDir>,
}

impl Site {
    pub async fn start() -> Self {
        let mut node = PrivateBroker::default();
        node.start().await;
        let network = Proxy::to(node.broker.port).await;
        let small_disk = std::env::var_os("WARREN_TEST_SMALL_DISK").map(|disk| tempfile::tempdir_in(disk).unwrap());
        let url = node.broker.url_through(network.port);
        let database = small_disk.as_ref().map(|folder| format!("sqlite://{}/warren.db", folder.path().display()));
        let settings = [("WARREN_AMQP_URL", Some(&url)), ("WARREN_DATABASE_URL", database.as_ref())];
        let settings: Vec<_> = settings.into_iter().filter_map(|(name, value)| Some((name, value?.as_str()))).collect();
        let mut warren = Warren::separate(&settings).await;
        warren.start("life-worker#2");
        Self { warren, node, network, small_disk }
    }

    pub fn broker(&self) -> &Broker {
        &self.node.broker
    }

    pub fn faults(&self) -> Vec<Fault> {
        use Fault::*;
        let others = [KillBroker, Purge("player2"), Purge("ledger"), DeleteQueue("alien-sim")];
        let more =
            [DeleteQueue("ledger"), DeleteQueue("census.shards"), FrozenWorker, CutConnections, BlackHole, MemoryAlarm];
        // This takes a subscriber's queue with it, so it comes first, and the subscriber is there for all the others.
        [BrokerComesBackEmpty]
            .into_iter()
            .chain(SERVICES.map(Kill))
            .chain(others)
            .chain(more)
            .chain(self.small_disk.as_ref().map(|_| FullDisk))
            .collect()
    }

    /// Returns at the moment of recovery.
    pub async fn suffer(&mut self, fault: Fault) {
        match fault {
            Fault::Kill(service) => {
                self.warren.kill(service);
                sleep(BRIEF).await;
                self.warren.start(service);
            }
            Fault::KillBroker | Fault::BrokerComesBackEmpty => {
                self.node.kill().await;
                if matches!(fault, Fault::BrokerComesBackEmpty) {
                    self.node.lose_disk();
                }
                self.node.start().await;
            }
            Fault::Purge(service) => {
                // With its service away, the queue has something in it to lose.
                self.warren.kill(service);
                sleep(BRIEF).await;
                self.node.broker.purge(queue_of(service)).await;
                self.warren.start(service);
            }
            Fault::DeleteQueue(service) => self.node.broker.delete(queue_of(service)).await,
            Fault::FrozenWorker => {
                self.warren.process("life-worker").signal("STOP");
                sleep(LASTING).await;
                self.warren.process("life-worker").signal("CONT");
            }
            Fault::CutConnections => self.network.cut(),
            Fault::BlackHole => {
                self.network.black_hole();
                sleep(LASTING).await;
                self.network.heal();
            }
            Fault::MemoryAlarm => {
                self.node.ctl(&["set_vm_memory_high_watermark", "absolute", "1"]).await;
                sleep(LASTING / 2).await;
                self.node.ctl(&["set_vm_memory_high_watermark", "0.6"]).await;
            }
            Fault::FullDisk => self.fill_disk_for_a_while().await,
        }
    }

    async fn fill_disk_for_a_while(&self) {
        let mut ballast = tempfile::tempfile_in(self.small_disk.as_ref().unwrap()).unwrap();
        let block = vec![1; 1 << 20];
        let is_refusing = async || {
            while ballast.write_all(&block).is_ok() {}
            let reply = self.warren.api.get("/readyz").await;
            String::from_utf8_lossy(&reply.body).contains("disk is full").then_some(())
        };
        eventually("the ledger to run out of disk", is_refusing).await;
        sleep(BRIEF).await;
    }
}

fn queue_of(service: &str) -> &str {
    if service == "ledger" { "ledger.append" } else { service }
}
